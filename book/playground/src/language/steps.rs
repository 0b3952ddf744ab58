//! Reads steps, and what is indented under them.

use std::rc::Rc;

use conformance::{Millis, Step, Steps};

use super::cursor::Cursor;
use super::tokens::Statement;
use super::{Notes, calls};
use crate::{Fault, limits};

const NO_FAIL: &str = "The playground has no `fail` step. A failure is a panic, and WebAssembly \
    cannot catch one, so the program could not go on as it does natively.";

const ANY_STEP: &str = "a step: `log`, `schedule`, `reschedule`, `cancel`, `subscribe`, `push`, \
    `in a microtask:` or `in a timer, after 10 ms:`";

/// A statement, and all that is indented under it.
type Family<'a> = (&'a Statement<'a>, &'a [Statement<'a>]);

fn families<'a>(mut rest: &'a [Statement<'a>], level: usize) -> Result<Vec<Family<'a>>, Fault> {
    let mut families: Vec<Family> = Vec::new();
    while let Some((parent, following)) = rest.split_first() {
        let [line, _] = parent.lines();
        if level > limits::NESTING {
            let message = format!("Steps may be indented {} levels at most.", limits::NESTING);
            return Err(Fault::at(line, message));
        }
        if families
            .first()
            .is_some_and(|(first, _)| first.depth() != parent.depth())
        {
            return Err(Fault::at(
                line,
                "This line is not indented like any above it.",
            ));
        }
        let children;
        (children, rest) = following.split_at(parent.children_in(following));
        families.push((parent, children));
    }
    Ok(families)
}

pub fn block(statements: &[Statement], level: usize, notes: &mut Notes) -> Result<Steps, Fault> {
    let families = families(statements, level)?;
    let steps = families.iter().map(|family| step(*family, level, notes));
    let steps: Steps = steps.collect::<Result<_, _>>()?;
    for (step, (statement, _)) in steps.iter().zip(families) {
        notes.lines.insert(step, statement.lines());
    }
    Ok(steps)
}

fn step((statement, children): Family, level: usize, notes: &mut Notes) -> Result<Step, Fault> {
    let mut cursor = Cursor::new(statement, notes);
    cursor.count_part()?;
    let mut step = headline(&mut cursor)?;
    cursor.end()?;
    match (&mut step, children.first()) {
        (_, None) => {}
        (Step::Schedule { runs, .. }, _) => *runs = occasions("run", children, level + 1, notes)?,
        (Step::Subscribe { runs, .. }, _) => {
            *runs = occasions("value", children, level + 1, notes)?
        }
        (Step::Microtask { body } | Step::Timeout { body, .. }, _) => {
            *body = block(children, level + 1, notes)?;
        }
        (_, Some(child)) => {
            let message = format!("Nothing can be indented under `{}`.", statement.head());
            return Err(Fault::at(child.lines()[0], message));
        }
    }
    Ok(step)
}

/// A step without what is indented under it. Fields are read in the order written here.
fn headline(cursor: &mut Cursor) -> Result<Step, Fault> {
    Ok(if cursor.eat("log") {
        let text = cursor.quoted()?;
        Step::Log { text }
    } else if cursor.eat("schedule") {
        let id = cursor.name()?;
        cursor.expect("on")?;
        Step::Schedule {
            id: id.into(),
            on: cursor.scheduler(id)?,
            ms: delay(cursor)?,
            runs: Rc::default(),
        }
    } else if cursor.eat("reschedule") {
        Step::Reschedule {
            id: cursor.name()?.into(),
            ms: delay(cursor)?,
        }
    } else if cursor.eat("cancel") {
        let id = cursor.name()?.into();
        Step::Cancel { id }
    } else if cursor.eat("subscribe") {
        let id = cursor.name()?.into();
        cursor.expect("to")?;
        let (to, runs) = (calls::pipeline(cursor)?, Rc::default());
        Step::Subscribe { id, to, runs }
    } else if cursor.eat("push") {
        let value = cursor.value()?;
        cursor.expect("into")?;
        let name = cursor.name()?.into();
        Step::Next { name, value }
    } else if cursor.eat("in") {
        host_callback(cursor)?
    } else {
        return Err(match cursor.peek() {
            "fail" => cursor.fault(NO_FAIL),
            "on" => cursor.fault("Indent this line under a `schedule` or a `subscribe`."),
            _ => cursor.expected(ANY_STEP),
        });
    })
}

fn delay(cursor: &mut Cursor) -> Result<Millis, Fault> {
    match cursor.eat("after") {
        true => cursor.time(),
        false if cursor.peek().is_empty() => Ok(Millis::default()),
        false => Err(cursor.expected("`after 10 ms` or the end of the line")),
    }
}

fn host_callback(cursor: &mut Cursor) -> Result<Step, Fault> {
    let body = Rc::default();
    cursor.expect("a")?;
    let step = if cursor.eat("microtask") {
        Step::Microtask { body }
    } else if cursor.eat("timer") {
        if !(cursor.eat(",") && cursor.eat("after")) {
            return Err(cursor.expected("a delay, as in `in a timer, after 10 ms:`"));
        }
        let ms = cursor.time()?;
        Step::Timeout { ms, body }
    } else {
        return Err(cursor.expected("`microtask` or `timer`"));
    };
    cursor.expect(":")?;
    Ok(step)
}

/// The blocks `on run 1:`, `on run 2:` and so on, or the same for values.
fn occasions(
    noun: &str,
    statements: &[Statement],
    level: usize,
    notes: &mut Notes,
) -> Result<Rc<[Steps]>, Fault> {
    let mut runs: Vec<Option<Steps>> = Vec::new();
    for (statement, children) in families(statements, level)? {
        let number = occasion(noun, &mut Cursor::new(statement, notes))?;
        runs.resize(runs.len().max(number), None);
        let steps = block(children, level + 1, notes)?;
        if runs[number - 1].replace(steps).is_some() {
            let message = format!("There is already an `on {noun} {number}:` above.");
            return Err(Fault::at(statement.lines()[0], message));
        }
    }
    Ok(runs.into_iter().map(Option::unwrap_or_default).collect())
}

fn occasion(noun: &str, cursor: &mut Cursor) -> Result<usize, Fault> {
    if !cursor.eat("on") {
        return Err(cursor.expected(&format!("`on {noun} 1:`, with steps indented under it")));
    }
    cursor.expect(noun)?;
    let read = |text: &str| {
        text.parse()
            .ok()
            .filter(|number| (1..=limits::OCCASION).contains(number))
    };
    let number = cursor.take(&format!("a number from 1 to {}", limits::OCCASION), read)?;
    cursor.expect(":")?;
    cursor.end()?;
    Ok(number)
}
