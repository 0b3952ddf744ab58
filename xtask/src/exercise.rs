use std::path::{self, PathBuf};
use std::{env, process};

use anyhow::{Context, Result};
use exercise_folder::{Exercise, Folder};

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
    let Some(name) = args.name else {
        println!("{}", Exercise::list());
        return Ok(());
    };
    let parent = args
        .folder
        .unwrap_or_else(|| xtask::root().join("my-exercises"));
    let folder = Folder::prepare(&path::absolute(parent)?, Exercise::find(&name)?)?;
    let work = folder.work.strip_prefix(env::current_dir()?);
    let work = work.unwrap_or(&folder.work).display();
    if folder.is_new {
        println!("Copied the skeleton to {work}");
        println!("Fill it in, and run this command again as you go.\n");
    } else {
        println!("Grading {work}\n");
    }
    let status = folder.command().status().context("cannot run cargo")?;
    // The grader has said what is wrong, and its counts should be the last line.
    process::exit(i32::from(!status.success()))
}
