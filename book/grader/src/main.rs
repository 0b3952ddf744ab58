//! What `cargo xtask check` runs: `check CHAPTER DIR [CASES]`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let args = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [chapter, dir, cases @ ..] = &args[..] else {
        bail!("usage: check CHAPTER DIR [CASES]");
    };
    let cases: Option<&Path> = cases.first().map(PathBuf::as_path);
    Ok(grader::check(&chapter.to_string_lossy(), dir, cases)?.print())
}
