//! Grades a reader's code on conformance cases. `README.md` in this package says how.

#![forbid(unsafe_code)]

mod build;
mod cases;
mod chapter;
mod diagnosis;
mod diagnostics;
mod grade;
mod report;
mod rules;
mod run;
mod scenarios;
pub mod worker;

use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub use cases::built_in_cases;
pub use chapter::CHAPTERS;
pub use conformance_core as programs;
pub use grade::{NEVER_IDLE, TIME_LIMIT, grade};
pub use report::Report;
pub use scenarios::scenario_name;

use chapter::Chapter;

/// Grades the crate in `dir` on what the book covers up to the end of `chapter`.
/// The file `cases` takes the place of the built-in cases.
///
/// # Errors
///
/// If there is no such chapter, crate or file of cases. A crate that does not build gets a report.
pub fn check(chapter: &str, dir: &Path, cases: Option<&Path>) -> Result<Report> {
    let chapter = Chapter::find(chapter)?;
    let dir = crate_folder(dir)?;
    let (cases, not_applicable) = cases::select(chapter, cases)?;
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut report = match build::driver(chapter, &dir, scratch.path())? {
        Ok(driver) => grade(cases, || Command::new(&driver), TIME_LIMIT)?,
        Err(why) => Report::unbuilt(cases.len(), why),
    };
    report.not_applicable = not_applicable;
    if chapter == Chapter::EventLoop {
        for failure in &mut report.failures {
            failure.before_actions();
        }
    }
    Ok(report)
}

fn crate_folder(dir: &Path) -> Result<PathBuf> {
    let shown = dir.display();
    ensure!(dir.is_dir(), "there is no folder `{shown}`");
    ensure!(
        dir.join("Cargo.toml").is_file(),
        "`{shown}` has no Cargo.toml: name the folder that `cargo new` made"
    );
    ensure!(
        dir.join("src/lib.rs").is_file(),
        "`{shown}` has no src/lib.rs: the grader uses your crate as a library"
    );
    Ok(path::absolute(dir)?)
}
