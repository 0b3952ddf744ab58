//! What the book's test verifies.

pub mod checkpoints;
pub(crate) mod links;
mod listings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mdbook_driver::MDBook;
use steps::CHAPTERS;
use walkdir::WalkDir;

use crate::page::{Claim, Page, Program};
use crate::programs::{Ending, TIME_LIMIT, plain};
use crate::{Workspace, source, twin};

/// The chapters that `SUMMARY.md` lists, as paths from the root.
pub fn chapters(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let book = MDBook::load(workspace.root())?.book;
    let files = book
        .chapters()
        .filter_map(|chapter| chapter.source_path.as_ref());
    Ok(files.map(|file| Path::new(CHAPTERS).join(file)).collect())
}

/// Fails if a Markdown file among the chapters is not in `SUMMARY.md`.
pub fn summary(workspace: &Workspace) -> Result<()> {
    let listed = chapters(workspace)?;
    for entry in WalkDir::new(workspace.root().join(CHAPTERS)) {
        let entry = entry?;
        let file = entry.path().strip_prefix(workspace.root())?;
        if file.extension().is_some_and(|end| end == "md") && !file.ends_with("SUMMARY.md") {
            let name = file.display();
            ensure!(
                listed.iter().any(|chapter| chapter == file),
                "{name} is missing from SUMMARY.md"
            );
            ensure!(
                entry.depth() == 1,
                "{name} is in a folder, where its `api:` links would break"
            );
        }
    }
    Ok(())
}

/// Fails if the annotated source lacks a file of the core, or one that a listing quotes.
pub fn annotated(workspace: &Workspace) -> Result<()> {
    const CORE: [&str; 4] = ["subscription", "host", "scheduler", "operators/scheduling"];
    let texts = chapters(workspace)?
        .into_iter()
        .map(|it| workspace.read(it));
    let book = texts.collect::<Result<String>>()?;
    for file in source::library_files(workspace)? {
        let is_core = CORE
            .iter()
            .any(|it| file.starts_with(&format!("src/{it}/")));
        let is_wanted = is_core || book.contains(&format!("#listing {file}"));
        ensure!(
            !is_wanted || workspace.annotated()?.contains_key(&file),
            "{file} is missing from the annotated source"
        );
    }
    Ok(())
}

/// Verifies a Markdown file, and fails with each of its faults by name and line.
pub fn chapter(workspace: &Workspace, file: &Path) -> Result<()> {
    let text = workspace.read(file)?;
    let Page {
        claims, mut faults, ..
    } = Page::expand(workspace, file, &text);
    links::check(workspace, file, &text, &mut faults);
    let mut listed = BTreeSet::new();
    for (line, claim) in &claims {
        let result = match claim {
            Claim::Program(program) => run(workspace, program),
            Claim::Compiles(sources) => plain::joined(sources, &[])
                .and_then(|text| workspace.programs()?.compile(&text))
                .context("the reader's crate, with the steps up to here"),
            Claim::Recorded { source, output } => workspace
                .programs()
                .and_then(|programs| {
                    programs.verify(source, &Ending::Success, Some(output), TIME_LIMIT)
                })
                .map(drop),
            Claim::Twin { source, twin } => twin::check(workspace, source, twin),
            Claim::Listing(file) if listed.insert(file) => listings::check(workspace, file),
            Claim::Listing(_) => Ok(()),
        };
        faults.note(*line, result);
    }
    faults.report(file)
}

fn run(workspace: &Workspace, program: &Program) -> Result<()> {
    let (programs, output) = (workspace.programs()?, program.output.as_deref());
    let verify = |source: &str| programs.verify(source, &program.ending, output, TIME_LIMIT);
    if program.on_library {
        verify(&program.source)?;
    }
    for sources in &program.crates {
        verify(&plain::joined(sources, &[&program.source])?).context("on the reader's crate")?;
    }
    Ok(())
}
