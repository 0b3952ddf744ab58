//! Each checkpoint passes its chapter's check, and fails the next one's.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use steps::Checkpoint;

use crate::{WORKSPACE, trial};

pub fn trials() -> Result<Vec<Trial>> {
    let checkpoints = WORKSPACE.checkpoints()?;
    let chapters = checkpoints.iter().map(|it| it.chapter.as_str());
    ensure!(
        chapters.eq(grader::CHAPTERS),
        "the chapters with steps are not those that the grader knows"
    );
    let graded = |(index, it): (usize, &'static Checkpoint)| {
        let next = grader::CHAPTERS.get(index + 1).copied();
        trial(&format!("checkpoints::{}", it.chapter), move || {
            grade(it, next)
        })
    };
    Ok(checkpoints.iter().enumerate().map(graded).collect())
}

fn grade(checkpoint: &Checkpoint, next: Option<&str>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    checkpoint.after.write(folder.path())?;
    let report = grader::check(&checkpoint.chapter, folder.path(), None)?;
    ensure!(report.is_pass(), "{report}");
    if let Some(next) = next {
        let report = grader::check(next, folder.path(), None)?;
        ensure!(report.failed > 0, "it passes `{next}` already:\n{report}");
    }
    Ok(())
}
