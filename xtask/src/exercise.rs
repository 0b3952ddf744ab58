use std::path::{self, PathBuf};
use std::process::{self, Command};

use anyhow::Result;

use crate::root;

/// Gives you an exercise's skeleton to fill in, and grades your work.
#[derive(clap::Args)]
pub struct Args {
    /// The exercise; without one, lists them.
    name: Option<String>,
    /// Where your work is kept [default: my-exercises in the repository].
    #[arg(long)]
    folder: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let folder = args.folder.unwrap_or_else(|| root().join("my-exercises"));
    let status = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--package=exercises", "--manifest-path"])
        .arg(root().join("Cargo.toml"))
        .arg("--")
        .arg(path::absolute(folder)?)
        .args(args.name)
        .status()?;
    // The grader has said what is wrong, and its count should be the last line.
    process::exit(status.code().unwrap_or(1))
}
