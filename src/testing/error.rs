//! What is wrong with a marble, and where.

use std::fmt;

use super::draw::width;

/// A marble that cannot be read. It prints with a caret under the character at fault.
#[derive(Debug)]
pub(super) struct MarbleError {
    problem: String,
    /// The position of the character at fault, in `char`s from zero.
    pub(super) index: usize,
    before: String,
    from: String,
}

/// How many characters are quoted on each side of the fault.
const CONTEXT: usize = 50;

impl MarbleError {
    pub(super) fn new(marble: &str, index: usize, problem: impl Into<String>) -> Self {
        let start = index.saturating_sub(CONTEXT);
        let quote = |start, count| -> String {
            let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
            let characters = marble.chars().skip(start).take(count);
            characters.map(visible).collect()
        };
        let ellipsis = |cut: bool| if cut { "…" } else { "" };
        let goes_on = marble.chars().nth(index + CONTEXT).is_some();
        Self {
            problem: problem.into(),
            index,
            before: ellipsis(start > 0).to_owned() + &quote(start, index - start),
            from: quote(index, CONTEXT) + ellipsis(goes_on),
        }
    }
}

impl fmt::Display for MarbleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, indent) = (self.index + 1, " ".repeat(width(&self.before)));
        writeln!(f, "bad marble at character {column}: {}", self.problem)?;
        write!(f, "    {}{}\n    {indent}^", self.before, self.from)
    }
}

/// Fails the test at the caller's line if the marble was bad.
#[track_caller]
pub(super) fn or_fail<T>(result: Result<T, MarbleError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
