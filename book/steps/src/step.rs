//! One block on a page, which makes a file of the reader's crate or changes it.

use anyhow::{Result, bail, ensure};

/// What a block does to one file.
#[derive(Debug)]
pub struct Step {
    pub file: String,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    New(Vec<String>),
    Append(Vec<String>),
    Change(Vec<Edit>),
}

/// A change at one place in a file, between lines that stay.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub above: Vec<String>,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    pub below: Vec<String>,
}

impl Step {
    /// The step that a fenced block stands for, if it is one.
    pub fn parse(tags: &str, code: &str) -> Result<Option<Self>> {
        let lines = || code.lines().map(str::to_owned).collect();
        let (kind, file) = match tags.split_once('=') {
            Some(("rust,new", file)) => (Kind::New(lines()), file),
            Some(("rust,append", file)) => (Kind::Append(lines()), file),
            Some(("diff,change", file)) => {
                let edits = code.split("@@\n").map(Edit::parse);
                (Kind::Change(edits.collect::<Result<_>>()?), file)
            }
            _ => return Ok(None),
        };
        ensure!(!code.trim().is_empty(), "empty block");
        ensure!(
            file.starts_with("src/") && file.ends_with(".rs") && !file.contains(".."),
            "a step's file is a Rust file under src/, and `{file}` is not"
        );
        let file = file.to_owned();
        Ok(Some(Self { file, kind }))
    }

    /// How many lines of code the reader types.
    pub fn lines_of_code(&self) -> usize {
        match &self.kind {
            Kind::New(lines) | Kind::Append(lines) => count_code(lines),
            Kind::Change(edits) => edits.iter().map(|edit| count_code(&edit.added)).sum(),
        }
    }
}

impl Edit {
    fn parse(diff: &str) -> Result<Self> {
        let mut edit = Self::default();
        for line in diff.lines() {
            let (mark, text) = line.split_at_checked(1).unwrap_or((" ", line));
            let part = match mark {
                " " if edit.is_empty() => &mut edit.above,
                " " => &mut edit.below,
                "-" if edit.added.is_empty() && edit.below.is_empty() => &mut edit.removed,
                "+" if edit.below.is_empty() => &mut edit.added,
                "-" | "+" => bail!("one place at a time: put a line `@@` before `{line}`"),
                _ => bail!("`{line}` does not start with a space, `-` or `+`"),
            };
            part.push(text.to_owned());
        }
        ensure!(!edit.is_empty(), "this changes nothing:\n{diff}");
        Ok(edit)
    }

    fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }
}

/// Blank lines and comments are not code.
pub(crate) fn count_code(lines: &[String]) -> usize {
    let lines = lines.iter().map(|line| line.trim_start());
    let code = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    code.count()
}
