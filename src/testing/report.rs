//! Explaining how two streams differ.

use std::fmt::Debug;
use std::time::Duration;

use super::draw::{Row, aligned, spell};
use super::source::Span;
use crate::observable::Notification;

/// A notification with its value or error as text, and its time.
pub(super) type Shown = (Duration, Notification<String, String>);

/// How many notifications are drawn on each side of the first difference.
const CONTEXT: usize = 30;

/// The `Debug` text of `value`, less the quotes around a single character.
pub(super) fn show(value: &impl Debug) -> String {
    let text = format!("{value:?}");
    let mut characters = text.chars();
    match [(); 5].map(|()| characters.next()) {
        [Some('\'' | '"'), Some(only), Some('\'' | '"'), None, _]
        | [
            Some('\'' | '"'),
            Some('\\'),
            Some(only @ ('\'' | '"' | '\\')),
            Some(_),
            None,
        ] => only.into(),
        _ => text,
    }
}

/// Where two lists first differ, if they do.
pub(super) fn first_difference<A, B>(
    left: &[A],
    right: &[B],
    same: impl Fn(&A, &B) -> bool,
) -> Option<usize> {
    let agreed = left
        .iter()
        .zip(right)
        .take_while(|(a, b)| same(a, b))
        .count();
    (agreed < left.len().max(right.len())).then_some(agreed)
}

/// Draws both streams around their first difference, which is at `index`.
///
/// `names` are the symbols that the test has given to values.
pub(super) fn streams(sides: [&[Shown]; 2], index: usize, names: Vec<(char, String)>) -> String {
    let skipped = index.saturating_sub(CONTEXT);
    let mut legend = Legend {
        names,
        used: Vec::new(),
    };
    let rows = sides.map(|side| {
        let near = side.iter().skip(skipped).take(2 * CONTEXT);
        Row::from_iter(near.map(|(time, event)| (*time, legend.symbol(event))))
    });
    let start = if skipped > 0 {
        rows[0][0].0
    } else {
        Duration::ZERO
    };
    let differing = sides.map(|side| side.get(index));
    let first = differing.iter().flatten().map(|(time, _)| *time).min();
    let mut report = pair(&rows, start, first);
    let [expected, actual] = differing.map(describe);
    report += &format!("first difference: expected {expected}, got {actual}\n");
    if expected == actual {
        report += "(they print alike, but are not equal)\n";
    }
    for (symbol, text) in legend
        .used
        .iter()
        .filter(|(c, text)| *text != c.to_string())
    {
        report += &format!("  {symbol} = {text}\n");
    }
    if sides
        .iter()
        .any(|side| side.len() > rows[0].len().max(rows[1].len()))
    {
        let ([expected, actual], start) = (sides.map(<[_]>::len), spell(start));
        report += &format!("(part of {expected} expected and {actual} actual, from {start})\n");
    }
    report
}

/// Draws the first subscription that differs, if one does.
pub(super) fn subscriptions(expected: &[Span], actual: &[Span]) -> Option<String> {
    let index = first_difference(expected, actual, PartialEq::eq)?;
    let rows = [expected, actual].map(|spans| match spans.get(index) {
        Some((start, Some(end))) => vec![(*start, '^'), (*end, '!')],
        Some((start, None)) => vec![(*start, '^')],
        None => Vec::new(),
    });
    Some(format!(
        "subscription {} differs ({} expected, {} made)\n{}",
        index + 1,
        expected.len(),
        actual.len(),
        pair(&rows, Duration::ZERO, None),
    ))
}

/// The expected row above the actual one, with a caret under the time `point_at`.
fn pair(rows: &[Row; 2], start: Duration, point_at: Option<Duration>) -> String {
    let drawing = aligned(rows, start);
    let row = |index: usize| match drawing.rows[index].trim_end() {
        "" => "-",
        row => row,
    };
    let mut text = format!("expected: {}\n  actual: {}\n", row(0), row(1));
    if let Some((_, column)) = drawing
        .columns
        .iter()
        .find(|(time, _)| Some(*time) == point_at)
    {
        text += &format!("          {}^\n", " ".repeat(*column));
    }
    if !drawing.to_scale {
        text += "(not to scale: some events are closer together than a marble can show)\n";
    }
    text
}

pub(super) fn describe(event: Option<&Shown>) -> String {
    match event {
        None => "nothing more".to_owned(),
        Some((time, Notification::Next(value))) => format!("{value} at {}", spell(*time)),
        Some((time, Notification::Error(error))) => format!("error {error} at {}", spell(*time)),
        Some((time, Notification::Complete)) => format!("completion at {}", spell(*time)),
    }
}

/// Gives each distinct value one symbol.
struct Legend {
    names: Vec<(char, String)>,
    used: Vec<(char, String)>,
}

impl Legend {
    fn symbol(&mut self, event: &Notification<String, String>) -> char {
        let text = match event {
            Notification::Next(text) => text,
            Notification::Error(_) => return '#',
            Notification::Complete => return '|',
        };
        let find = |names: &[(char, String)]| Some(names.iter().find(|name| name.1 == *text)?.0);
        find(&self.used).unwrap_or_else(|| {
            let symbol = find(&self.names).unwrap_or_else(|| self.unused_symbol(text));
            self.used.push((symbol, text.clone()));
            symbol
        })
    }

    /// The value itself if it is one character, or else a spare letter.
    fn unused_symbol(&self, text: &str) -> char {
        let itself = text.parse().ok().filter(|c| !" -|#()^!".contains(*c));
        let mut candidates = itself.into_iter().chain('A'..='Z').chain('À'..='ʯ');
        let taken = |c: char| self.names.iter().chain(&self.used).any(|name| name.0 == c);
        candidates.find(|c| !taken(*c)).unwrap_or('?')
    }
}
