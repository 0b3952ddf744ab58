use anyhow::Result;

use crate::playground;

/// Writes the book, its playground and the library's rustdoc to target/book.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    xtask::cargo(&["run", "--package=book", "--", "build"])?;
    if xtask::has_wasm_target()? {
        return playground::run(playground::Args {});
    }
    eprintln!("The rest is built, but {}.", playground::NO_TARGET);
    Ok(())
}
