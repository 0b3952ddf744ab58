//! Shows the steps of the reader's crate: each among the lines round it, and then whole files.

use std::sync::LazyLock;

use anyhow::Result;
use html_escape::encode_text;
use regex::Regex;
use steps::{Edit, Sources};

use crate::Workspace;
use crate::directives::annotated;
use crate::markdown::{fenced, labelled};

/// How many lines that are not blank stand on either side of an edit.
const ABOVE: usize = 3;
const BELOW: usize = 2;

/// A step under its file's name. Only new lines are in a block that can be copied.
pub fn show(file: &str, edits: &[Edit]) -> String {
    let edits: String = edits.iter().map(show_edit).collect();
    format!(
        "<figure class=\"listing step\">\n<figcaption>{}</figcaption>\n{edits}</figure>\n",
        encode_text(file)
    )
}

/// Each file that differs between `before` and `after`, folded.
pub fn changed_files(workspace: &Workspace, before: &Sources, after: &Sources) -> Result<String> {
    let changed = (after.files()).filter(|(file, text)| before.text(file).as_ref() != Some(text));
    let folded = changed.map(|(file, text)| {
        let (name, listing) = (encode_text(file), labelled(file, "rust", &text));
        let ours = annotated::address(workspace, file, None)?;
        let ours = ours.map(|it| format!("Compare [the library's file]({it}).\n\n"));
        let ours = ours.unwrap_or_default();
        Ok(format!(
            "<details class=\"file\"><summary>{name}</summary>\n\n{ours}{listing}\n</details>\n"
        ))
    });
    folded.collect()
}

fn show_edit(edit: &Edit) -> String {
    let above = &edit.above[edit.above.len() - reach(edit.above.iter().rev(), ABOVE)..];
    let below = &edit.below[..reach(edit.below.iter(), BELOW)];
    let block = |element: &str, tags: &str, lines: &[String]| match lines {
        [] => String::new(),
        _ => format!("<{element}>\n\n{}\n</{element}>\n", fenced(tags, lines)),
    };
    format!(
        "<div class=\"edit\">\n<p>{}</p>\n{}{}{}{}</div>\n",
        instruction(edit),
        block("div", "text", above),
        block("del", "text", &edit.removed),
        block("ins", "rust", &edit.added),
        block("div", "text", below),
    )
}

/// How many of `lines` it takes to see `count` that are not blank.
fn reach<'a>(lines: impl Iterator<Item = &'a String>, count: usize) -> usize {
    let filled = lines.enumerate().filter(|(_, line)| !line.is_empty());
    filled.take(count).last().map_or(0, |(index, _)| index + 1)
}

fn instruction(edit: &Edit) -> String {
    let verb = match (edit.removed.is_empty(), edit.added.is_empty()) {
        (true, _) => "Add",
        (_, true) => "Delete",
        _ => "Replace",
    };
    match (edit.above.is_empty(), edit.below.is_empty(), owner(edit)) {
        (true, true, _) if verb == "Add" => "A new file".to_owned(),
        (true, _, _) => format!("{verb}, at the top"),
        (_, true, None) => format!("{verb}, at the end"),
        (_, _, None) => verb.to_owned(),
        (_, _, Some(item)) => format!("{verb}, in <code>{}</code>", encode_text(item)),
    }
}

/// The head of the innermost item that is open where the edit begins, such as `fn run`.
fn owner(edit: &Edit) -> Option<&str> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^ *(?:pub\S* )?((?:fn|struct|enum|trait) \w+|impl\b.*\S(?-u:\b)>*)").unwrap()
    });
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut changed = edit.removed.iter().chain(&edit.added);
    let mut limit = depth(changed.find(|line| !line.is_empty())?);
    // A signature that spans lines ends at its own depth, with `)`, `where` or `{`.
    let opens = |line: &&String| !line.is_empty() && !line.trim().starts_with([')', 'w', '{']);
    edit.above.iter().rev().filter(opens).find_map(|line| {
        let is_outer = depth(line) < limit;
        limit = limit.min(depth(line));
        Some(HEAD.captures(line).filter(|_| is_outer)?.get(1)?.as_str())
    })
}
