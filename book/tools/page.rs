//! Turns a chapter as written into the chapter as shown, and collects its claims.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{bail, ensure, Context, Error, Result};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::directives::{self, Expansion};
use crate::fence::Fence;
use crate::markdown::{line_at, OPTIONS};
use crate::programs::Ending;
use crate::Workspace;

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^([ >]*)\{\{#(\w+)(.*)\}\} *$").unwrap());

/// Something on a page that the book's test verifies.
pub enum Claim {
    Program {
        source: String,
        ending: Ending,
        output: Option<String>,
    },
    /// A stepper shows this output for this program.
    Recorded { source: String, output: String },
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
                Piece::Block { tags, code } => {
                    page.block(line, &tags, &code, written, &text[..range.start])
                }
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

    fn block(
        &mut self,
        line: usize,
        tags: &str,
        code: &str,
        written: &str,
        before: &str,
    ) -> Result<String> {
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
            Fence::Question(text) => {
                ensure!(
                    before.rfind("<details") > before.rfind("</details>"),
                    "a question's output goes inside <details>, with its explanation"
                );
                *self.awaited_output()? = Some(text);
            }
            Fence::Prose => {}
        }
        Ok(written.to_owned())
    }

    /// The empty place for the output of the latest program.
    fn awaited_output(&mut self) -> Result<&mut Option<String>> {
        match self.latest_program() {
            Some(Claim::Program {
                ending: Ending::Success | Ending::Panic(_),
                output: output @ None,
                ..
            }) => Ok(output),
            _ => bail!("this output follows no program of its own that runs"),
        }
    }

    fn latest_program(&mut self) -> Option<&mut Claim> {
        let mut claims = self.claims.iter_mut().map(|(_, claim)| claim);
        claims.rfind(|claim| matches!(claim, Claim::Program { .. }))
    }

    /// `{{#stepper}}` with no file.
    fn step_through_latest(&mut self, workspace: &Workspace) -> Result<Expansion> {
        match self.latest_program() {
            Some(Claim::Program {
                source,
                ending: Ending::Success,
                ..
            }) => {
                directives::stepper::of_program(workspace, "The program above", source.trim_end())
            }
            _ => bail!("this stepper names no file, and follows no program that succeeds"),
        }
    }

    fn directive(&mut self, line: usize, workspace: &Workspace, written: &str) -> Result<String> {
        let parts = DIRECTIVE
            .captures(written)
            .context("a directive stands on a line of its own")?;
        let expansion = match (&parts[2], parts[3].trim()) {
            ("stepper", "") => self.step_through_latest(workspace)?,
            (name, arguments) => directives::expand(workspace, name, arguments)?,
        };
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
