//! Puts a snippet from the menu where it belongs.

use serde::Serialize;

use crate::Fault;
use crate::language::tokens::{Statement, statements};

/// A changed text, and the first line that is new in it.
#[derive(Debug, Serialize)]
pub struct Edit {
    pub text: String,
    pub line: u32,
}

/// Adds a step after the statement on `line`, or an operator to the nearest subscription.
///
/// In the snippet, `{new}` becomes a name that is not in use, and `{old}` the nearest that is.
///
/// # Errors
///
/// If the text cannot be cut into statements, or an operator has no subscription to go on.
pub fn insert(text: &str, line: u32, snippet: &str) -> Result<Edit, Fault> {
    let all = statements(text)?;
    let split = all.partition_point(|statement| statement.lines()[0] <= line);
    let (above, below) = all.split_at(split);
    let nearest = |heads: &[&str]| {
        let mut candidates = above.iter().rev().chain(below);
        candidates.find(|statement| heads.contains(&statement.head()))
    };
    let (after, indent) = if snippet.starts_with('.') {
        let missing = || Fault::new("An operator needs a subscription. Add a source first.");
        let subscription = nearest(&["subscribe"]).ok_or_else(missing)?;
        (
            subscription.lines()[1],
            format!("{}  ", subscription.indent),
        )
    } else {
        place_for_step(above, below).unwrap_or((line, String::new()))
    };
    let old = nearest(&["schedule", "subscribe"]).and_then(|statement| statement.tokens.get(1));
    let snippet = snippet
        .replace("{new}", &unused_name(&all))
        .replace("{old}", old.map_or("a", |token| token.text));

    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    let after = lines.len().min(after as usize);
    lines.splice(
        after..after,
        snippet.lines().map(|line| format!("{indent}{line}")),
    );
    Ok(Edit {
        text: lines.join("\n") + "\n",
        line: after as u32 + 1,
    })
}

/// The line that a new step follows, and its indentation.
fn place_for_step(above: &[Statement], below: &[Statement]) -> Option<(u32, String)> {
    let Some(current) = above.last() else {
        return below
            .first()
            .map(|first| (first.lines()[0] - 1, first.indent.to_owned()));
    };
    let children = &below[..current.children_in(below)];
    Some(match (current.head(), children) {
        ("in" | "on", []) => (current.lines()[1], format!("{}  ", current.indent)),
        ("in" | "on", [first, ..]) => (current.lines()[1], first.indent.to_owned()),
        _ => (
            children.last().unwrap_or(current).lines()[1],
            current.indent.to_owned(),
        ),
    })
}

fn unused_name(statements: &[Statement]) -> String {
    let is_unused = |name: &String| {
        let second = |statement: &Statement| {
            statement
                .tokens
                .get(1)
                .is_some_and(|token| token.text == name)
        };
        !statements.iter().any(second)
    };
    let letters = ('a'..='w').map(String::from);
    let mut names = letters.chain((1..).map(|number| format!("a{number}")));
    names.find(is_unused).expect("there is no end to the names")
}
