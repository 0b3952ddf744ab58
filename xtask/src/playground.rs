use anyhow::{Result, ensure};

/// Adds the playground's WebAssembly to target/book. Unlike `book`, it fails without the wasm target.
#[derive(clap::Args)]
pub struct Args {}

pub const NO_TARGET: &str = "the playground needs the wasm target: \
    run `rustup target add wasm32-unknown-unknown`, then `cargo xtask book`";

pub fn run(_: Args) -> Result<()> {
    ensure!(xtask::has_wasm_target()?, NO_TARGET);
    xtask::hand_over("xtask-web", ["playground"])
}
