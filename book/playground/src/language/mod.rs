//! Reads programs in the notation that the book shows them in: a [`Program`]'s `Display`.

pub mod calls;
mod cursor;
mod steps;
pub mod tokens;

use std::collections::HashMap;
use std::ops::Range;

use conformance::{Kind, Program, Step};

use crate::{Fault, limits};

/// A program, and where its parts stand in the text.
#[derive(Debug)]
pub struct Parsed {
    pub program: Program,
    pub(crate) notes: Notes,
}

/// Reads a program.
///
/// # Errors
///
/// At the first thing that is not in the language, or is past a limit.
pub fn parse(text: &str) -> Result<Parsed, Fault> {
    let mut notes = Notes::default();
    let program = Program {
        steps: steps::block(&tokens::statements(text)?, 0, &mut notes)?,
        cancel_batch: false,
    };
    Ok(Parsed { program, notes })
}

/// The word for a scheduler.
pub fn word_for(kind: Kind) -> &'static str {
    match kind {
        Kind::Async => "async",
        Kind::Asap => "asap",
        Kind::Frame => "frame",
        Kind::Queue => "queue",
    }
}

/// A place where the text names a scheduler.
#[derive(Debug)]
pub struct Mention {
    pub bytes: Range<usize>,
    pub line: u32,
    /// The action, source or operator that uses it.
    pub user: String,
}

/// What the parser learns on the way.
#[derive(Debug, Default)]
pub struct Notes {
    pub mentions: Vec<Mention>,
    /// The first and last line of each step. Steps are behind an `Rc`, so they never move.
    pub lines: HashMap<*const Step, [u32; 2]>,
    parts: usize,
}

impl Notes {
    fn count_part(&mut self, line: u32) -> Result<(), Fault> {
        self.parts += 1;
        if self.parts <= limits::PARTS {
            return Ok(());
        }
        let limit = limits::PARTS;
        let message =
            format!("A program may have {limit} steps, sources, operators and events at most.");
        Err(Fault::at(line, message))
    }
}
