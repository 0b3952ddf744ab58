//! Turns a chapter as written into the chapter as shown, and collects its claims.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{bail, ensure, Context, Error, Result};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::fence::Fence;
use crate::markdown::{line_at, OPTIONS};
use crate::programs::Ending;
use crate::{directives, Workspace};

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^([ >]*)\{\{#(\w+)(.*)\}\} *$").unwrap());

/// Something on a page that the book's test verifies.
pub enum Claim {
    Program {
        source: String,
        ending: Ending,
        output: Option<String>,
    },
    /// This file compiles in the form in which listings show it.
    Listing(String),
}

#[derive(Default)]
pub struct Page {
    pub markdown: String,
    /// Each with the line of the chapter that makes it.
    pub claims: Vec<(usize, Claim)>,
    pub faults: Faults,
}

/// What is wrong with a chapter, by line.
#[derive(Default)]
pub struct Faults(Vec<(usize, Error)>);

impl Faults {
    pub fn note(&mut self, line: usize, result: Result<()>) {
        self.0.extend(result.err().map(|error| (line, error)));
    }

    /// Fails with every fault, each under the chapter's name.
    pub fn report(mut self, chapter: &Path) -> Result<()> {
        self.0.sort_by_key(|(line, _)| *line);
        let name = chapter.display();
        let faults = self
            .0
            .iter()
            .map(|(line, error)| format!("{name}:{line}: {error:#}"));
        let faults: Vec<String> = faults.collect();
        ensure!(faults.is_empty(), faults.join("\n\n"));
        Ok(())
    }
}

/// A stretch of a chapter that needs attention.
enum Piece {
    Block { tags: String, code: String },
    Directive,
    ApiLink(String),
}

impl Page {
    pub fn expand(workspace: &Workspace, text: &str) -> Self {
        let mut page = Self::default();
        let mut copied = 0;
        for (range, piece) in pieces(text) {
            let line = line_at(text, range.start);
            let written = &text[range.clone()];
            let shown = match piece {
                Piece::Block { tags, code } => page.block(line, &tags, &code, written),
                Piece::Directive => page.directive(line, workspace, written),
                Piece::ApiLink(path) => workspace.api().and_then(|api| api.resolve(&path)),
            };
            let result = shown.map(|shown| {
                page.markdown += &text[copied.min(range.start)..range.start];
                page.markdown += &shown;
                copied = range.end;
            });
            page.faults.note(line, result);
        }
        page.markdown += &text[copied..];
        page
    }

    fn block(&mut self, line: usize, tags: &str, code: &str, written: &str) -> Result<String> {
        match Fence::parse(tags, code)? {
            Fence::Program { source, ending } => {
                self.claims.push((
                    line,
                    Claim::Program {
                        source,
                        ending,
                        output: None,
                    },
                ));
                // mdBook would make a CSS class of each word of a reason.
                let plain = tags.split('=').next().unwrap_or(tags);
                return Ok(written.replacen(tags, plain, 1));
            }
            Fence::Output(text) => *self.awaited_output()? = Some(text),
            Fence::Prose => {}
        }
        Ok(written.to_owned())
    }

    /// The empty place for the output of the latest program.
    fn awaited_output(&mut self) -> Result<&mut Option<String>> {
        let latest = self
            .claims
            .iter_mut()
            .rev()
            .find_map(|(_, claim)| match claim {
                Claim::Program { ending, output, .. } => Some((ending, output)),
                Claim::Listing(_) => None,
            });
        match latest {
            Some((Ending::Success | Ending::Panic(_), output @ None)) => Ok(output),
            _ => bail!("this output follows no program of its own that runs"),
        }
    }

    fn directive(&mut self, line: usize, workspace: &Workspace, written: &str) -> Result<String> {
        let parts = DIRECTIVE
            .captures(written)
            .context("a directive stands on a line of its own")?;
        let expansion = directives::expand(workspace, &parts[2], parts[3].trim())?;
        self.claims
            .extend(expansion.claim.map(|claim| (line, claim)));
        // The margin keeps the expansion inside its list item or quotation.
        let markdown = format!("\n{}\n", expansion.markdown);
        Ok(markdown
            .lines()
            .map(|text| format!("{}{text}\n", &parts[1]))
            .collect())
    }
}

/// The pieces of a chapter, in order.
fn pieces(text: &str) -> Vec<(Range<usize>, Piece)> {
    let mut pieces = Vec::new();
    let mut quoted = Vec::new();
    let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let tags = match kind {
                    CodeBlockKind::Fenced(tags) => tags.to_string(),
                    CodeBlockKind::Indented => String::new(),
                };
                let mut code = String::new();
                for (event, _) in events.by_ref() {
                    match event {
                        Event::Text(text) => code += &text,
                        Event::End(TagEnd::CodeBlock) => break,
                        _ => {}
                    }
                }
                quoted.push(range.clone());
                pieces.push((range, Piece::Block { tags, code }));
            }
            Event::Code(_) => quoted.push(range),
            _ => {}
        }
    }

    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(?:\]\(|\]: +)(api:([\w:./]*))|\{\{ *#").unwrap());
    for mark in MARK.captures_iter(text) {
        let start = mark.get_match().start();
        if quoted.iter().any(|range| range.contains(&start)) {
            continue;
        }
        pieces.push(match mark.get(1) {
            Some(link) => (link.range(), Piece::ApiLink(mark[2].to_owned())),
            None => (line_around(text, start), Piece::Directive),
        });
    }
    pieces.sort_by_key(|(range, _)| range.start);
    pieces
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[offset..]
        .find('\n')
        .map_or(text.len(), |length| offset + length);
    start..end
}
