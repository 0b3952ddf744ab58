//! What `cargo xtask checkpoint` runs: `checkpoint CHAPTER DIR`.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let [chapter, folder] = &Vec::from_iter(env::args_os().skip(1))[..] else {
        bail!("usage: checkpoint CHAPTER DIR");
    };
    let (chapter, folder) = (chapter.to_string_lossy(), Path::new(folder));
    let wanted = chapter.trim_end_matches(".md").replace('_', "-");
    let all = steps::checkpoints(steps::repository())?;
    let Some(checkpoint) = all.iter().find(|it| it.chapter == wanted) else {
        let names = Vec::from_iter(all.iter().map(|it| it.chapter.as_str())).join("\n  ");
        bail!("no chapter called `{chapter}` builds the crate. These do:\n  {names}");
    };
    checkpoint.after.write(folder)?;
    println!("Wrote the crate as it stands at the end of `{wanted}`.");
    println!(
        "To run a program on it, save that as {}.",
        folder.join("src/main.rs").display()
    );
    Ok(())
}
