//! Source files as the book shows them, and whole crates as one text.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use proc_macro2::TokenStream;
use regex::Regex;

use crate::workspace::{Workspace, read};

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?://|#|/\*)\s*(ANCHOR|ANCHOR_END):\s*([\w-]+)").unwrap());
static CLUTTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*(#\[(doc\(alias|diagnostic::|inline|cold|must_use|track_caller|cfg_attr\(\s*feature = "tracing")|trace!\((?s:.*)\);\s*$)"#)
        .unwrap()
});
static DOC_LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[(`[^`]+`)\](?:\([^)]+\))?").unwrap());
static MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?:#\[path = "(.+)"\]\n)?((?:pub(?:\(.+\))? )?mod (?:r#)?(\w+));"#).unwrap()
});

/// The lines between an anchor's markers, or the whole text, dedented and without markers.
pub fn cut(text: &str, anchor: Option<&str>) -> Result<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    if let Some(anchor) = anchor {
        let (start, end) = (
            marker(&lines, "ANCHOR", anchor)?,
            marker(&lines, "ANCHOR_END", anchor)?,
        );
        ensure!(start < end, "anchor `{anchor}` ends before it starts");
        lines = lines[start..end].to_vec();
    }
    lines.retain(|line| !MARKER.is_match(line));
    let code = textwrap::dedent(&lines.join("\n"));
    ensure!(!code.trim().is_empty(), "empty block");
    Ok(code.trim_matches('\n').to_owned())
}

/// The kind and the name of the marker on a line.
pub fn marker_in(line: &str) -> Option<(&str, &str)> {
    let (_, [kind, name]) = MARKER.captures(line)?.extract();
    Some((kind, name))
}

/// The Markdown in a line that is all comment.
pub fn comment(line: &str) -> Option<String> {
    let text = line
        .trim_start()
        .strip_prefix("//")?
        .trim_start_matches(['/', '!']);
    let text = text.strip_prefix(' ').unwrap_or(text);
    Some(DOC_LINK.replace_all(text, "$1").into_owned())
}

fn marker(lines: &[&str], kind: &str, anchor: &str) -> Result<usize> {
    let mut found =
        (0..lines.len()).filter(|&index| marker_in(lines[index]) == Some((kind, anchor)));
    let first = found
        .next()
        .with_context(|| format!("missing anchor: no `{kind}: {anchor}`"))?;
    ensure!(found.next().is_none(), "`{kind}: {anchor}` appears twice");
    Ok(first)
}

/// A Rust file without what would distract a reader of the book.
pub fn shown(text: &str) -> String {
    let mut kept = Vec::new();
    let mut lines = without_examples(text).into_iter();
    while let Some(line) = lines.next() {
        let mut unit = match rustdoc(line) {
            Some(_) => DOC_LINK.replace_all(line, "$1").into_owned(),
            None => line.to_owned(),
        };
        if ["#[", "trace!("]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
        {
            // It ends on the line where its brackets balance.
            while unit.parse::<TokenStream>().is_err() {
                let Some(next) = lines.next() else { break };
                unit = format!("{unit}\n{next}");
            }
        }
        if !CLUTTER.is_match(&unit) {
            kept.push(unit);
        }
    }
    kept.join("\n") + "\n"
}

/// The lines of a file, less the `# Examples` sections of its rustdoc.
pub fn without_examples(text: &str) -> Vec<&str> {
    let mut kept: Vec<&str> = Vec::new();
    let (mut in_examples, mut in_code) = (false, false);
    for line in text.lines() {
        match rustdoc(line) {
            None => {
                if in_examples && kept.last().is_some_and(|last| rustdoc(last) == Some("")) {
                    kept.pop();
                }
                (in_examples, in_code) = (false, false);
            }
            Some(doc) if doc.starts_with("```") => in_code = !in_code,
            Some(doc) if doc.starts_with("# ") && !in_code => {
                in_examples = doc.starts_with("# Example")
            }
            Some(_) => {}
        }
        if !in_examples {
            kept.push(line);
        }
    }
    kept
}

fn rustdoc(line: &str) -> Option<&str> {
    let line = line.trim_start();
    line.strip_prefix("///")
        .or(line.strip_prefix("//!"))
        .map(str::trim)
}

/// A crate with each `mod x;` replaced by its file, since skeptic takes one text.
pub struct Inlined {
    pub text: String,
    pub files: Vec<PathBuf>,
}

impl Inlined {
    /// Reads the crate whose root is `file` under `root`, passing each of its files through `edit`.
    pub fn read(root: &Path, file: &str, edit: fn(&str) -> String) -> Result<Self> {
        let mut inlined = Self {
            text: String::new(),
            files: Vec::new(),
        };
        let file = Path::new(file);
        inlined.append(root, file, &file.with_file_name(""), edit)?;
        Ok(inlined)
    }

    /// Appends `file`, whose own modules are in the folder `children`.
    fn append(
        &mut self,
        root: &Path,
        file: &Path,
        children: &Path,
        edit: fn(&str) -> String,
    ) -> Result<()> {
        let folder = root.join(file).with_file_name("");
        let absolute = format!(
            "include_str!(concat!({:?}, \"/\", $1))",
            folder.display().to_string().replace('$', "$$")
        );
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"include_str!\(("[^"]+")\)"#).unwrap());
        let text = edit(&read(root, file)?);
        let text = INCLUDE.replace_all(&text, absolute);
        self.files.push(file.to_owned());

        let mut copied = 0;
        for module in MODULE.captures_iter(&text) {
            let folder = children.join(&module[3]);
            let (child, folder) = match module.get(1).map(|path| file.with_file_name(path.as_str()))
            {
                Some(child) => (child.clone(), child.with_file_name("")),
                None if root.join(&folder).join("mod.rs").exists() => {
                    (folder.join("mod.rs"), folder)
                }
                None => (folder.with_extension("rs"), folder),
            };
            self.text += &text[copied..module.get_match().start()];
            self.text += &format!("{} {{\n", &module[2]);
            self.append(root, &child, &folder, edit)?;
            self.text += "\n}";
            copied = module.get_match().end();
        }
        self.text += &text[copied..];
        Ok(())
    }
}

/// The program whose `main` is in `file`, as one text.
pub fn program(workspace: &Workspace, file: &str) -> Result<String> {
    Ok(Inlined::read(workspace.root(), file, str::to_owned)?.text)
}

/// The library's files, named as directives name them.
pub fn library_files(workspace: &Workspace) -> Result<Vec<String>> {
    let files = Inlined::read(workspace.root(), "src/lib.rs", str::to_owned)?.files;
    let names = files
        .iter()
        .map(|file| file.to_string_lossy().replace('\\', "/"));
    Ok(names.collect())
}
