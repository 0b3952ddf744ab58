//! Runs a stepper's program again, on a copy of the crate that has probes. The crate is not touched.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use recorder::{Recording, inside::Inside};
use steps::Sources;

use super::insertions::Insertions;
use super::{Stepper, on_virtual_time, probes, source_probes, watches};
use crate::programs::plain;
use crate::{Workspace, source};

/// The run's [`Inside`], as JSON. It is on the crate that the chapter has `built`, or on the library.
pub fn record(
    workspace: &Workspace,
    stepper: &Stepper,
    label: &str,
    overview: &Recording,
    built: Option<&Sources>,
) -> Result<String> {
    let files = match built {
        Some(sources) => (sources.files().map(|(file, text)| (file.into(), text))).collect(),
        None => library(workspace)?,
    };
    let folder = tempfile::tempdir()?;
    for (file, text) in &files {
        let mut text = Insertions::new(text).with_context(|| file.clone())?;
        let number = stepper.into.iter().position(|it| it == file);
        source_probes::insert(&mut text, number.map(|index| index + 1));
        // The library's types are `Debug` already, but for the private ones.
        if built.is_some() || number.is_some() {
            watches::insert(&mut text, &stepper.watch);
        }
        let path = folder.path().join(file);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, text.apply())?;
    }
    let source = plain::join(folder.path(), &[&program(stepper, overview)?])?;
    let mut inside: Inside = serde_json::from_str(&workspace.programs()?.stdout(&source)?)?;

    inside.files = vec![(label.to_owned(), overview.source.clone())];
    for file in &stepper.into {
        let text = (files.get(*file)).with_context(|| format!("the crate has no {file}"))?;
        inside
            .files
            .push((file.to_string(), text.trim_end().into()));
    }
    check(&inside, stepper, overview)?;
    Ok(serde_json::to_string(&inside)?)
}

/// Each file as listings show it.
fn library(workspace: &Workspace) -> Result<BTreeMap<String, String>> {
    let read = |file: String| {
        let text = source::cut(&source::shown(&workspace.read(&file)?), None)?;
        Ok((file, text))
    };
    source::library_files(workspace)?
        .into_iter()
        .map(read)
        .collect()
}

fn program(stepper: &Stepper, overview: &Recording) -> Result<String> {
    let mut program = Insertions::of_program(&on_virtual_time(&overview.source))?;
    probes::insert(&mut program);
    source_probes::insert(&mut program, Some(0));
    watches::insert(&mut program, &stepper.watch);
    let run = format!(
        "::recorder::inside::record(&{:?}, program)",
        overview.actions
    );
    Ok(program.apply() + &probes::main(&run))
}

fn check(inside: &Inside, stepper: &Stepper, overview: &Recording) -> Result<()> {
    ensure!(
        inside.output == overview.output
            && inside.steps.last().map(|it| it.mark) == overview.steps.last().map(|it| it.mark),
        "the program takes another course on the crate with probes"
    );
    for (number, (file, _)) in inside.files.iter().enumerate() {
        let runs = inside.steps.iter().any(|step| step.file == number);
        ensure!(runs, "no line of {file} runs");
    }
    for watch in &stepper.watch {
        let noun = watches::noun(watch.split_once('.').context("watch `Type.field`")?.0);
        let is_seen = (inside.states.iter().flatten()).any(|it| it.title.starts_with(noun));
        ensure!(is_seen, "no `Rc::new` that runs makes the owner of {watch}");
    }
    Ok(())
}
