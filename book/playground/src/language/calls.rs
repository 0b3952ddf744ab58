//! Reads observables, such as `of([1, 2]).observe_on(asap)`, by way of their serialised form.

use conformance::Millis;
use conformance::streams::Pipeline;
use serde_json::{Map, Number, Value};

use super::cursor::Cursor;
use super::word_for;
use crate::Fault;

/// A source or an operator.
pub struct Call {
    pub name: &'static str,
    /// The fields that its arguments fill, in order. `argument` knows how to read each.
    fields: &'static [&'static str],
    /// The labels of the arguments that may follow those, such as `period: 5 ms`.
    options: &'static [&'static str],
    arguments_example: &'static str,
}

type Names = &'static [&'static str];

const fn call(
    name: &'static str,
    fields: Names,
    options: Names,
    arguments_example: &'static str,
) -> Call {
    Call {
        name,
        fields,
        options,
        arguments_example,
    }
}

const TIMED: Names = &["on", "ms"];
const TWO_SOURCES: &str = "[of([1, 2]), timer(async, 10 ms)]";

#[rustfmt::skip]
pub const SOURCES: [Call; 16] = [
    call("of", &["values"], &[], "[1, 2, 3]"),
    call("scheduled", &["values", "on"], &[], "[1, 2, 3], asap"),
    call("interval", TIMED, &[], "async, 10 ms"),
    call("timer", TIMED, &["period"], "async, 10 ms"),
    call("animation_frames", &[], &[], ""),
    call("subject", &["name"], &[], "x"),
    call("cold", &["events"], &[], "[[10, next, 1], [20, next, 2], [50, complete]]"),
    call("merge", &["sources"], &[], TWO_SOURCES),
    call("concat", &["sources"], &[], TWO_SOURCES),
    call("combine_latest", &["sources"], &[], TWO_SOURCES),
    call("zip", &["sources"], &[], TWO_SOURCES),
    call("fork_join", &["sources"], &[], TWO_SOURCES),
    call("race", &["sources"], &[], TWO_SOURCES),
    call("empty", &[], &[], ""),
    call("never", &[], &[], ""),
    call("throw", &["text"], &[], "\"boom\""),
];

#[rustfmt::skip]
pub const OPERATORS: [Call; 30] = [
    call("subscribe_on", TIMED, &[], "asap"),
    call("observe_on", TIMED, &[], "asap"),
    call("delay", TIMED, &[], "async, 10 ms"),
    call("debounce_time", TIMED, &[], "async, 30 ms"),
    call("throttle_time", TIMED, &["leading", "trailing"], "async, 30 ms, trailing: true"),
    call("audit_time", TIMED, &[], "async, 30 ms"),
    call("sample_time", TIMED, &[], "async, 30 ms"),
    call("buffer_time", TIMED, &["every", "max_size"], "async, 30 ms"),
    call("window_time", TIMED, &["every", "max_size"], "async, 30 ms"),
    call("timeout", TIMED, &["first", "fall_back"], "async, 30 ms"),
    call("timestamp", &[], &[], ""),
    call("time_interval", &[], &[], ""),
    call("retry", &["count"], &["after"], "2, after: 10 ms"),
    call("repeat", &["count"], &["after"], "2"),
    call("take", &["count"], &[], "3"),
    call("skip", &["count"], &[], "1"),
    call("start_with", &["value"], &[], "0"),
    call("collect", &[], &[], ""),
    call("pairwise", &[], &[], ""),
    call("buffer_count", &["size"], &["step"], "2"),
    call("buffer", &["inner"], &[], "timer(async, 15 ms)"),
    call("skip_until", &["inner"], &[], "timer(async, 15 ms)"),
    call("exhaust_map", &["inner"], &[], "timer(async, 15 ms)"),
    call("expand", &["inner"], &["limit"], "empty()"),
    call("take_until", &["inner"], &[], "timer(async, 50 ms)"),
    call("switch_map", &["inner"], &[], "timer(async, 15 ms)"),
    call("merge_map", &["inner"], &["limit"], "timer(async, 15 ms)"),
    call("concat_map", &["inner"], &[], "timer(async, 15 ms)"),
    call("with_latest_from", &["inner"], &[], "of([a])"),
    call("catch_error", &["inner"], &[], "of([0])"),
];

impl Call {
    pub fn example(&self) -> String {
        format!("{}({})", self.name, self.arguments_example)
    }

    fn read_arguments(&self, cursor: &mut Cursor) -> Result<Map<String, Value>, Fault> {
        let mut object = Map::new();
        cursor.expect("(")?;
        for (index, &field) in self.fields.iter().enumerate() {
            let value = match field {
                "ms" if cursor.peek() == ")" => 0.into(),
                _ if index > 0 && !cursor.eat(",") => return Err(cursor.expected("`,`")),
                _ => argument(cursor, field, self.name)?,
            };
            object.insert(field.to_owned(), value);
        }
        if self.name == "throttle_time" {
            object.insert("leading".to_owned(), true.into());
            object.insert("trailing".to_owned(), false.into());
        }
        let mut options = self.options.to_vec();
        while !options.is_empty() && cursor.eat(",") {
            let labels = format!("`{}:`", options.join(":` or `"));
            let index = cursor.take(&labels, |text| options.iter().position(|it| *it == text))?;
            cursor.expect(":")?;
            let field = match options.remove(index) {
                "after" => "ms",
                "fall_back" => "inner",
                label => label,
            };
            object.insert(field.to_owned(), argument(cursor, field, self.name)?);
        }
        cursor.expect(")")?;
        Ok(object)
    }
}

pub(super) fn pipeline(cursor: &mut Cursor) -> Result<Pipeline, Fault> {
    let json = observable(cursor)?;
    serde_json::from_value(json)
        .map_err(|error| cursor.fault(format!("Cannot build this: {error}.")))
}

fn observable(cursor: &mut Cursor) -> Result<Value, Fault> {
    let mut source = one_of(&SOURCES, "a source", "from", cursor)?;
    let mut pipe = Vec::new();
    while cursor.eat(".") {
        pipe.push(one_of(&OPERATORS, "an operator", "op", cursor)?);
    }
    source["pipe"] = pipe.into();
    Ok(source)
}

fn one_of(calls: &[Call], noun: &str, tag: &str, cursor: &mut Cursor) -> Result<Value, Fault> {
    const EXAMPLE: &str = " For example: ";
    cursor.count_part()?;
    let Some(call) = calls.iter().find(|call| cursor.eat(call.name)) else {
        return Err(cursor.expected(&wanted(calls, noun, cursor.peek())));
    };
    let mut object = call.read_arguments(cursor).map_err(|mut fault| {
        // Only the innermost call gives its example.
        if !fault.message.contains(EXAMPLE) {
            fault.message += &format!("{EXAMPLE}`{}`.", call.example());
        }
        fault
    })?;
    object.insert(tag.to_owned(), call.name.into());
    Ok(object.into())
}

/// The call that `found` spells in another way, or else all of them.
fn wanted(calls: &[Call], noun: &str, found: &str) -> String {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let names = Vec::from_iter(calls.iter().map(|call| call.name));
    match names.iter().find(|name| plain(name) == plain(found)) {
        Some(meant) => format!("`{meant}`"),
        None => format!("{noun} ({})", names.join(", ")),
    }
}

fn argument(cursor: &mut Cursor, field: &str, user: &str) -> Result<Value, Fault> {
    // Not `usize`, which is smaller on WebAssembly.
    let count =
        |least: u32| move |text: &str| text.parse().ok().filter(|count: &u32| *count >= least);
    Ok(match field {
        "on" => word_for(cursor.scheduler(user)?).into(),
        "ms" | "period" | "every" | "first" => Number::from(cursor.time()?).into(),
        "name" => cursor.name()?.into(),
        "text" => cursor.quoted()?.into(),
        "count" => cursor.take("a whole number", count(0))?.into(),
        "limit" | "max_size" | "size" | "step" => {
            cursor.take("a whole number above 0", count(1))?.into()
        }
        "leading" | "trailing" => cursor
            .take("`true` or `false`", |text| text.parse::<bool>().ok())?
            .into(),
        "values" => cursor.list(Cursor::value)?,
        "events" => cursor.list(event)?,
        "sources" => cursor.list(observable)?,
        "inner" => observable(cursor)?,
        _ => cursor.value()?,
    })
}

/// `[10, next, 1]`, `[10, error, boom]` or `[10, complete]`.
fn event(cursor: &mut Cursor) -> Result<Value, Fault> {
    cursor.count_part()?;
    cursor.expect("[")?;
    let is_time = |ms: &Number| Millis::try_from(ms.clone()).is_ok();
    let ms = cursor.take("a number of milliseconds", |text| {
        text.parse().ok().filter(is_time)
    })?;
    cursor.expect(",")?;
    let known = |text| matches!(text, "next" | "error" | "complete").then_some(text);
    let kind = cursor.take("`next`, `error` or `complete`", known)?;
    let mut event = vec![ms.into(), kind.into()];
    if kind != "complete" {
        cursor.expect(",")?;
        event.push(cursor.value()?);
    }
    cursor.expect("]")?;
    Ok(event.into())
}
