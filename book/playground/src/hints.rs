//! Advice on a program that runs. A hint refuses nothing, so a saved link keeps its meaning.

use std::collections::BTreeSet;

use crate::Fault;
use crate::language::tokens::Statement;

/// The first step that names something which no step makes.
pub fn unknown_name(statements: &[Statement]) -> Option<Fault> {
    statements.iter().find_map(|statement| {
        let tokens = &statement.tokens;
        let (name, known, nothing) = match statement.head() {
            "cancel" => (
                tokens[1],
                made_by(&["schedule", "subscribe"], statements),
                "Nothing",
            ),
            "reschedule" => (tokens[1], made_by(&["schedule"], statements), "No action"),
            "push" => (*tokens.last()?, subjects(statements), "No subject"),
            _ => return None,
        };
        if known.contains(name.text) {
            return None;
        }
        let mut message = format!("{nothing} is called `{}`, so this does nothing.", name.text);
        if !known.is_empty() {
            let some = Vec::from_iter(known.iter().copied().take(5));
            message += &format!(" The program has `{}`.", some.join("`, `"));
        }
        Some(Fault::at(name.line, message))
    })
}

fn made_by<'a>(heads: &[&str], statements: &[Statement<'a>]) -> BTreeSet<&'a str> {
    let makers = statements.iter().filter(|it| heads.contains(&it.head()));
    makers.map(|it| it.tokens[1].text).collect()
}

fn subjects<'a>(statements: &[Statement<'a>]) -> BTreeSet<&'a str> {
    let triples = statements.iter().flat_map(|it| it.tokens.windows(3));
    let calls = triples.filter(|it| it[0].text == "subject" && it[1].text == "(");
    calls.map(|it| it[2].text).collect()
}

/// What to do about a program that was stopped at a limit.
pub fn why_stopped(statements: &[Statement]) -> Fault {
    let endless = statements.iter().find(|statement| {
        let has = |words: &[&str]| {
            let mut pairs = statement.tokens.windows(2);
            pairs.any(|it| words.contains(&it[0].text) && matches!(it[1].text, "(" | ":"))
        };
        has(&["interval", "animation_frames", "period", "expand"]) && !has(&["take", "take_until"])
    });
    match endless {
        Some(statement) => Fault::at(
            statement.lines()[0],
            "Nothing ends this stream. Try `.take(3)` straight after the part that repeats.",
        ),
        None => Fault::new(
            "Try smaller counts, and see that each stream ends before an operator waits for its end.",
        ),
    }
}
