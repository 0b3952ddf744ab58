use anyhow::{ensure, Result};

use crate::{root, wasm};

/// Adds the playground's WebAssembly to target/book. Unlike `book`, it fails without the wasm target.
#[derive(clap::Args)]
pub struct Args {}

pub const NO_TARGET: &str = "the playground needs the wasm target: \
    run `rustup target add wasm32-unknown-unknown`, then `cargo xtask book`";

pub fn run(_: Args) -> Result<()> {
    ensure!(wasm::has_target()?, NO_TARGET);
    let folder = root().join("target/book/playground/wasm");
    let package = ["--package=playground", "--lib", "--profile=small"];
    wasm::build(&package, "playground", &folder)
}
