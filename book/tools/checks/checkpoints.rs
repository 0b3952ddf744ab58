//! What the first part promises about the reader's crate as a whole.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pretty_assertions::StrComparison;
use steps::{CHAPTERS, Sources};

use crate::page::{Claim, Page};
use crate::programs::{Ending, plain};
use crate::{Workspace, source};

/// The most lines of code in the finished crate, and in one step.
const LINES_IN_ALL: usize = 1200;
const LINES_IN_A_STEP: usize = 35;

/// The files that end up as the library's own.
const SHARED: [&str; 6] = [
    "src/scheduler/async.rs",
    "src/scheduler/asap.rs",
    "src/scheduler/animation_frame.rs",
    "src/scheduler/queue.rs",
    "src/scheduler/batch.rs",
    "src/operators/scheduling/subscribe_on.rs",
];

/// Fails if a step, or the whole crate, would be too much to type.
pub fn size(workspace: &Workspace) -> Result<()> {
    for checkpoint in workspace.checkpoints()? {
        for (line, step) in &checkpoint.steps {
            let (chapter, count) = (&checkpoint.chapter, step.lines_of_code());
            ensure!(
                count <= LINES_IN_A_STEP,
                "{chapter}.md:{line}: a step of {count} lines is too long"
            );
        }
    }
    let total = finished(workspace)?.lines_of_code();
    ensure!(total <= LINES_IN_ALL, "{total} lines are too many to type");
    Ok(())
}

/// Fails unless the finished crate has the library's text, as listings show it, for `SHARED`.
pub fn same_text(workspace: &Workspace) -> Result<()> {
    for file in SHARED {
        let ours = source::shown(&workspace.read(file)?);
        let theirs = finished(workspace)?.text(file).unwrap_or_default();
        ensure!(
            ours == theirs,
            "{file} differs (left: the library, right: the steps)\n{}",
            StrComparison::new(&ours, &theirs)
        );
    }
    Ok(())
}

/// Fails if a chapter ends with code that none of the programs so far needs.
pub fn nothing_unused(workspace: &Workspace) -> Result<()> {
    let mut programs = Vec::new();
    for checkpoint in workspace.checkpoints()? {
        let file = Path::new(CHAPTERS).join(format!("{}.md", checkpoint.chapter));
        for (_, claim) in Page::expand(workspace, &file, &workspace.read(&file)?).claims {
            match claim {
                Claim::Program(program) if !program.crates.is_empty() => {
                    let compiles = !matches!(program.ending, Ending::CompileError(_));
                    programs.extend(compiles.then_some(program.source));
                }
                _ => {}
            }
        }
        let programs = Vec::from_iter(programs.iter().map(String::as_str));
        // Rustc takes whatever a crate exports to be in use.
        let private = plain::joined(&checkpoint.after, &programs)?.replace("pub ", "pub(crate) ");
        (workspace.programs()?)
            .compile(&format!("#![deny(dead_code)]\n{private}"))
            .with_context(|| format!("at the end of {}", file.display()))?;
    }
    Ok(())
}

fn finished(workspace: &Workspace) -> Result<&Sources> {
    Ok(&workspace.checkpoints()?.last().context("no steps")?.after)
}
