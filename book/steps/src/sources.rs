//! The files of the reader's crate at one point in the book.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::step::{Edit, Kind, Step, count_code};

/// What `cargo new` writes, and a line that lets the crate lie inside another's folder.
const MANIFEST: &str = r#"[package]
name = "rx-scheduler"
version = "0.1.0"
edition = "2024"

[dependencies]

[workspace]
"#;

/// Each file's lines, by its path from the crate's root.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources(BTreeMap<String, Vec<String>>);

impl Sources {
    /// Each file's path and text.
    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        (self.0.iter()).map(|(file, lines)| (file.as_str(), lines.join("\n") + "\n"))
    }

    /// The text of one file, if the crate has it.
    pub fn text(&self, file: &str) -> Option<String> {
        Some(self.files().find(|(name, _)| *name == file)?.1)
    }

    /// How many lines of code there are in all the files.
    pub fn lines_of_code(&self) -> usize {
        self.0.values().map(|lines| count_code(lines)).sum()
    }

    /// Takes a step. Each edit that it returns has the whole file above and below it.
    pub fn apply(&mut self, step: &Step) -> Result<Vec<Edit>> {
        let file = &step.file;
        let lines = self.0.entry(file.clone()).or_default();
        match (&step.kind, lines.is_empty()) {
            (Kind::New(added), true) => Ok(vec![splice(lines, 0, 0, added)]),
            (Kind::New(_), false) => bail!("{file} exists already"),
            (_, true) => bail!("no earlier step has made {file}"),
            (Kind::Append(added), false) => {
                lines.push(String::new());
                Ok(vec![splice(lines, lines.len(), 0, added)])
            }
            (Kind::Change(edits), false) => {
                let change = |edit: &Edit| {
                    let start = find(lines, edit).with_context(|| format!("in {file}"))?;
                    Ok(splice(lines, start, edit.removed.len(), &edit.added))
                };
                edits.iter().map(change).collect()
            }
        }
    }

    /// Writes the crate into `folder`, which must be empty or not exist yet.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let name = folder.display();
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {name}"))?;
        ensure!(
            fs::read_dir(folder)?.next().is_none(),
            "{name} is not empty, so nothing was written: name a new folder"
        );
        let fixed = [("Cargo.toml", MANIFEST), (".gitignore", "/target\n")];
        let fixed = fixed.map(|(file, text)| (file, text.to_owned()));
        for (file, text) in self.files().chain(fixed) {
            let path = folder.join(file);
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(&path, text))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// Where an edit begins. A reader could not tell which of two places was meant, so neither do we.
fn find(lines: &[String], edit: &Edit) -> Result<usize> {
    let old = [&edit.above[..], &edit.removed, &edit.below].concat();
    let starts = (0..=lines.len()).filter(|&start| lines[start..].starts_with(&old));
    match Vec::from_iter(starts)[..] {
        [start] => Ok(start + edit.above.len()),
        ref all => bail!("{} places have these lines:\n{}", all.len(), old.join("\n")),
    }
}

fn splice(lines: &mut Vec<String>, start: usize, count: usize, added: &[String]) -> Edit {
    Edit {
        above: lines[..start].to_vec(),
        below: lines[start + count..].to_vec(),
        removed: lines.splice(start..start + count, added.to_vec()).collect(),
        added: added.to_vec(),
    }
}
