//! Finds the parts of a chapter that are expanded or checked.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::markdown::OPTIONS;

/// A stretch of a chapter that needs attention.
pub enum Piece {
    Block { tags: String, code: String },
    Heading,
    Directive,
    ApiLink(String),
}

/// The pieces of a chapter, in order.
pub fn pieces(text: &str) -> Vec<(Range<usize>, Piece)> {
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
            Event::Start(Tag::Heading { .. }) => {
                pieces.push((range.start..range.start, Piece::Heading));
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
