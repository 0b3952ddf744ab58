use anyhow::Result;

/// Writes the book and the library's rustdoc to target/book.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    crate::cargo(&["run", "--package=book", "--", "build"])
}
