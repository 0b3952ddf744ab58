use anyhow::Result;

use crate::{playground, wasm};

/// Writes the book, its playground and the library's rustdoc to target/book.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    crate::cargo(&["run", "--package=book", "--", "build"])?;
    if wasm::has_target()? {
        return playground::run(playground::Args {});
    }
    eprintln!("The rest is built, but {}.", playground::NO_TARGET);
    Ok(())
}
