use std::process::Command;

use anyhow::Result;
use xtask::WASM_TARGET;

use crate::playground::NO_TARGET;

/// Builds the book and serves it on loopback. It asks rustup for the wasm target if that is missing.
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one.
    #[arg(long, default_value_t = 3000)]
    port: u16,
}

pub fn run(args: Args) -> Result<()> {
    if !xtask::has_wasm_target()? {
        add_wasm_target();
    }
    xtask::hand_over("xtask-web", ["book", &args.port.to_string()])
}

/// The chapters are worth serving without the playground, so a failure here stops nothing.
fn add_wasm_target() {
    eprintln!("The playground needs the wasm target. Running `rustup target add {WASM_TARGET}`.");
    let mut rustup = Command::new("rustup");
    rustup.args(["target", "add", WASM_TARGET]);
    let status = rustup.current_dir(xtask::root()).status();
    if !status.is_ok_and(|status| status.success()) {
        eprintln!("That failed. The book is built all the same, but {NO_TARGET}.");
    }
}
