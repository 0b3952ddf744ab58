//! The reader's crate, made by applying the steps on the book's pages to an empty one.
//!
//! `book/README.md` says how a step is written.

#![forbid(unsafe_code)]

mod sources;
mod step;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub use sources::Sources;
pub use step::{Edit, Step};

/// The folder of the chapters.
pub const CHAPTERS: &str = "book/src";

/// A chapter that has steps, and the crate on either side of it.
pub struct Checkpoint {
    /// The page's file name without `.md`.
    pub chapter: String,
    pub before: Sources,
    pub after: Sources,
    /// Each with its line on the page.
    pub steps: Vec<(usize, Step)>,
}

/// The root of this repository.
pub fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("it is in book/steps")
}

/// Every checkpoint of the book under `root`, in the order of `SUMMARY.md`.
pub fn checkpoints(root: &Path) -> Result<Vec<Checkpoint>> {
    let read = |page: &str| {
        let text = fs::read_to_string(root.join(CHAPTERS).join(page));
        let text = text.with_context(|| format!("cannot read {page}"))?;
        anyhow::Ok(text.replace("\r\n", "\n"))
    };
    let (mut checkpoints, mut sources) = (Vec::new(), Sources::default());
    for page in links(&read("SUMMARY.md")?) {
        let (before, mut steps) = (sources.clone(), Vec::new());
        for (line, tags, code) in blocks(&read(&page)?) {
            let place = || format!("{page}:{line}");
            if let Some(step) = Step::parse(&tags, &code).with_context(place)? {
                sources.apply(&step).with_context(place)?;
                steps.push((line, step));
            }
        }
        if !steps.is_empty() {
            checkpoints.push(Checkpoint {
                chapter: page.trim_end_matches(".md").to_owned(),
                before,
                after: sources.clone(),
                steps,
            });
        }
    }
    Ok(checkpoints)
}

fn links(markdown: &str) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    };
    Parser::new(markdown).filter_map(target).collect()
}

/// The line, tags and text of each fenced block.
fn blocks(markdown: &str) -> Vec<(usize, String, String)> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tags))) = event {
            let code = events.by_ref().map_while(|(event, _)| match event {
                Event::Text(text) => Some(text.to_string()),
                _ => None,
            });
            let line = markdown[..range.start].matches('\n').count() + 1;
            blocks.push((line, tags.to_string(), code.collect()));
        }
    }
    blocks
}
