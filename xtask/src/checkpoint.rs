use std::path::PathBuf;

use anyhow::Result;

/// Writes the reader's crate as it stands at the end of a chapter.
#[derive(clap::Args)]
pub struct Args {
    /// The file name of the chapter's page, such as `asap`.
    chapter: PathBuf,
    /// A folder that is empty or does not exist yet.
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    xtask::hand_over("steps", [args.chapter, args.dir])
}
