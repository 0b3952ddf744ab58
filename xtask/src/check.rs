use std::path::PathBuf;

use anyhow::Result;

/// Grades your crate on what the book has covered up to the end of a chapter.
#[derive(clap::Args)]
pub struct Args {
    /// The file name of the chapter's page, such as `asap`.
    chapter: PathBuf,
    /// Your crate's folder.
    dir: PathBuf,
    /// Conformance cases to use in place of the built-in ones.
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    xtask::hand_over(
        "grader",
        [args.chapter, args.dir].into_iter().chain(args.cases),
    )
}
