//! What `cargo xtask exercise` runs: `exercise FOLDER [NAME]`.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use exercises::{Exercise, Folder};

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let mut args = env::args_os().skip(1);
    let parent = PathBuf::from(args.next().context("usage: exercise FOLDER [NAME]")?);
    let Some(name) = args.next() else {
        println!("{}", Exercise::list());
        return Ok(ExitCode::SUCCESS);
    };
    let folder = Folder::prepare(&parent, Exercise::find(&name.to_string_lossy())?)?;
    let work = folder.work.strip_prefix(env::current_dir()?);
    let work = work.unwrap_or(&folder.work).display();
    if folder.is_new {
        println!("Copied the skeleton to {work}");
        println!("Fill it in, and run this command again as you go.\n");
    } else {
        println!("Grading {work}\n");
    }
    let status = folder.command().status().context("cannot run cargo")?;
    Ok(ExitCode::from(u8::from(!status.success())))
}
