//! Programs as steps that people can read.
//!
//! The text comes from the serialised form, so a new source or operator needs nothing here.

use std::fmt::{self, Formatter};

use serde_json::Value;

use crate::Program;

/// One step a line, with what it leads to indented under it.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.cancel_batch {
            writeln!(f, "(a failure cancels its batch)")?;
        }
        let steps = serde_json::to_value(&self.steps).map_err(|_| fmt::Error)?;
        write_steps(f, &steps, "")
    }
}

fn write_steps(f: &mut Formatter<'_>, steps: &Value, indent: &str) -> fmt::Result {
    for step in items(steps) {
        writeln!(f, "{indent}{}", headline(step))?;
        write_steps(f, &step["body"], &format!("{indent}  "))?;
        let subscribes = step["do"] == "subscribe";
        let occasion = if subscribes { "value" } else { "run" };
        for (number, run) in (1..).zip(items(&step["runs"])) {
            if !items(run).is_empty() {
                writeln!(f, "{indent}  on {occasion} {number}:")?;
                write_steps(f, run, &format!("{indent}    "))?;
            }
        }
    }
    Ok(())
}

fn headline(step: &Value) -> String {
    let field = |name: &str| plain(&step[name]);
    let delay = match &step["ms"] {
        ms if ms == 0 => String::new(),
        ms => format!(" after {ms} ms"),
    };
    match field("do").as_str() {
        "log" => format!("log {}", step["text"]),
        "fail" => format!("fail with {}", step["text"]),
        "schedule" => format!("schedule {} on {}{delay}", field("id"), field("on")),
        "reschedule" => format!("reschedule {}{delay}", field("id")),
        "cancel" => format!("cancel {}", field("id")),
        "microtask" => "in a microtask:".to_owned(),
        "timeout" => format!("in a timer, after {} ms:", step["ms"]),
        "subscribe" => format!("subscribe {} to {}", field("id"), field("to")),
        "next" => format!("push {} into {}", step["value"], field("name")),
        _ => step.to_string(),
    }
}

/// Such as `of([1, 2]).observe_on(asap, 0 ms)`.
fn observable(source: &Value) -> String {
    let operators = items(&source["pipe"]).iter().map(|op| call(op, "op"));
    let calls = Vec::from_iter([call(source, "from")].into_iter().chain(operators));
    calls.join(".")
}

/// The arguments that need no label, in the order in which they are shown.
const POSITIONAL: [&str; 9] = [
    "values", "events", "sources", "inner", "name", "count", "size", "on", "ms",
];

fn call(object: &Value, head: &str) -> String {
    let fields = object.as_object().into_iter().flatten();
    let mut fields = Vec::from_iter(fields.filter(|(key, _)| *key != head && *key != "pipe"));
    // The order of a JSON object's keys depends on serde_json's features.
    let position = |key: &str| POSITIONAL.iter().position(|known| *known == key);
    fields.sort_by_key(|(key, _)| (position(key).unwrap_or(usize::MAX), *key));
    let argument = |(key, value): (&String, &Value)| match key.as_str() {
        "ms" => format!("{value} ms"),
        "period" => format!("period: {value} ms"),
        _ if position(key).is_some() => plain(value),
        _ => format!("{key}: {}", plain(value)),
    };
    let arguments = Vec::from_iter(fields.into_iter().map(argument));
    format!("{}({})", plain(&object[head]), arguments.join(", "))
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(plain)).join(", ")),
        Value::Object(fields) if fields.contains_key("from") => observable(value),
        _ => value.to_string(),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    #[test]
    fn every_step_reads_as_a_line() {
        let json = r#"{"cancel_batch":true,"program":[
            {"do":"schedule","id":"a","on":"asap","ms":0,"runs":[[],[
                {"do":"reschedule","id":"a","ms":1.5},{"do":"fail","text":"boom"}]]},
            {"do":"timeout","ms":0,"body":[{"do":"microtask","body":[{"do":"log","text":"hi"}]}]},
            {"do":"subscribe","id":"s","runs":[[{"do":"cancel","id":"s"}]],"to":{"from":"timer",
                "ms":5,"on":"async","period":2,"pipe":[{"op":"take","count":3}]}},
            {"do":"next","name":"x","value":1}]}"#;
        let program: crate::Program = serde_json::from_str(json).unwrap();
        let text = r#"(a failure cancels its batch)
schedule a on asap
  on run 2:
    reschedule a after 1.5 ms
    fail with "boom"
in a timer, after 0 ms:
  in a microtask:
    log "hi"
subscribe s to timer(async, 5 ms, period: 2 ms).take(3)
  on value 1:
    cancel s
push 1 into x
"#;
        assert_eq!(program.to_string(), text);
    }
}
