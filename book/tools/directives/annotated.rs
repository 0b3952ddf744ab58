//! `{{#annotated FILE CHAPTER RXJS…}}`: a file of the library, with its comments beside its code.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use steps::CHAPTERS;

use super::Expansion;
use crate::checks::{self, links};
use crate::markdown::fenced;
use crate::{Workspace, source};

const RXJS: &str = "https://github.com/ReactiveX/rxjs/blob/7.8.2/src/internal";

pub fn expand(workspace: &Workspace, arguments: &str) -> Result<Expansion> {
    let mut words = arguments.split_whitespace();
    let (file, chapter) = (words.next().zip(words.next())).context("expected FILE CHAPTER")?;
    links::follow(workspace, &Path::new(CHAPTERS).join("source.md"), chapter)?;
    let text = workspace.read(Path::new(CHAPTERS).join(chapter.split('#').next().unwrap_or("")))?;
    let title = text.lines().next().unwrap_or("").trim_start_matches("# ");
    let mut guide = format!("In the book: [{title}]({chapter}).");
    let theirs = Vec::from_iter(words.map(|path| format!("[`{path}`]({RXJS}/{path})")));
    if !theirs.is_empty() {
        guide += &format!(" In RxJS: {}.", theirs.join(", "));
    }
    let text = workspace.read(file)?;
    let lines = source::without_examples(&text);
    // The comment on the file as a whole is about no line of it, and gets the page's width.
    let (summary, rest) =
        lines.split_at(lines.iter().take_while(|it| it.starts_with("//!")).count());
    let summary = prose(summary.iter().filter_map(|line| source::comment(line)));
    let rows = rows(rest);
    let rows = String::from_iter(rows.iter().map(|row| row.markdown(file)));
    let (name, id) = (file.trim_start_matches("src/"), id(file, None));
    Ok(format!(
        "## {name} {{#{id}}}\n\n{guide}\n\n{summary}\n<div class=\"annotated\">\n{rows}</div>\n"
    )
    .into())
}

/// The page that annotates each file.
pub fn pages(workspace: &Workspace) -> Result<BTreeMap<String, String>> {
    let mut pages = BTreeMap::new();
    for chapter in checks::chapters(workspace)? {
        let page = chapter.file_stem().unwrap_or_default().to_string_lossy();
        let text = workspace.read(&chapter)?;
        let files =
            (text.lines()).filter_map(|it| it.strip_prefix("{{#annotated ")?.split(' ').next());
        pages.extend(files.map(|file| (file.to_owned(), page.to_string())));
    }
    Ok(pages)
}

/// The address of a file or of an anchor in it, if some page annotates the file.
pub fn address(workspace: &Workspace, file: &str, anchor: Option<&str>) -> Result<Option<String>> {
    let page = workspace.annotated()?.get(file);
    Ok(page.map(|page| format!("{page}.html#{}", id(file, anchor))))
}

fn id(file: &str, anchor: Option<&str>) -> String {
    let file = file.trim_start_matches("src/").trim_end_matches(".rs");
    Vec::from_iter(file.split('/').chain(anchor)).join("-")
}

/// A comment, and the code from there to the next.
#[derive(Default)]
struct Row {
    anchors: Vec<String>,
    comment: Vec<String>,
    code: Vec<String>,
}

fn rows(lines: &[&str]) -> Vec<Row> {
    let (mut rows, mut row) = (Vec::new(), Row::default());
    for &line in lines.iter().skip_while(|line| line.is_empty()) {
        let (anchor, comment) = match source::marker_in(line) {
            Some(("ANCHOR", name)) => (Some(name), None),
            Some(_) => continue,
            None => (None, source::comment(line)),
        };
        if (anchor.is_some() || comment.is_some()) && !row.code.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
        match (anchor, comment) {
            (Some(name), _) => row.anchors.push(name.to_owned()),
            (_, Some(text)) => row.comment.push(text),
            _ => row.code.push(line.to_owned()),
        }
    }
    rows.push(row);
    rows
}

impl Row {
    fn markdown(&self, file: &str) -> String {
        let anchor = |name: &String| format!("<span id=\"{}\"></span>", id(file, Some(name)));
        let anchors = String::from_iter(self.anchors.iter().map(anchor));
        let code = self.code.join("\n");
        let code = fenced("rust", code.trim_matches('\n').lines());
        format!(
            "<div>{anchors}\n\n{}\n</div>\n\n{code}\n",
            prose(self.comment.iter().cloned())
        )
    }
}

/// Rustdoc's headings would be taken for the page's, and its bare fences are Rust.
fn prose(comment: impl Iterator<Item = String>) -> String {
    let mut in_code = false;
    let line = |line: String| {
        in_code ^= line.starts_with("```");
        match line.strip_prefix("# ") {
            Some(heading) if !in_code => format!("**{heading}**\n"),
            _ if in_code && line == "```" => "```rust\n".to_owned(),
            _ => line + "\n",
        }
    };
    comment.map(line).collect()
}
