//! `{{#traces FILE "NAME"}}`: a conformance case, with our trace beside RxJS's.

use anyhow::{bail, Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::Expansion;
use crate::{markdown::labelled, Workspace};

#[derive(Deserialize)]
struct Case {
    name: String,
    program: Value,
    #[serde(default)]
    cancel_batch: bool,
    expect: Vec<String>,
    rxjs: Option<Vec<String>>,
}

pub fn expand(workspace: &Workspace, arguments: &str) -> Result<Expansion> {
    let (file, name) = arguments
        .split_once(' ')
        .context("expected FILE \"NAME\"")?;
    let case = find(workspace, file, name.trim().trim_matches('"'))?;
    let trace = |label: &str, lines: &[String]| labelled(label, "text", &lines.join("\n"));
    let traces = match &case.rxjs {
        Some(rxjs) => trace("rx-scheduler", &case.expect) + &trace("RxJS", rxjs),
        None => trace("rx-scheduler and RxJS", &case.expect),
    };
    let label = if case.cancel_batch {
        "Program, where a failure cancels its batch"
    } else {
        "Program"
    };
    let program = labelled(label, "text", &steps(&case.program)?);
    Ok(format!("{program}<div class=\"traces\">\n{traces}</div>\n").into())
}

fn find(workspace: &Workspace, file: &str, name: &str) -> Result<Case> {
    let cases = workspace.read(format!("conformance/cases/{file}"))?;
    for case in serde_json::Deserializer::from_str(&cases).into_iter::<Case>() {
        let case = case?;
        if case.name == name {
            return Ok(case);
        }
    }
    bail!("no case has that name")
}

fn steps(list: &Value) -> Result<String> {
    items(list).iter().map(step).collect()
}

fn step(step: &Value) -> Result<String> {
    let field = |name: &str| plain(&step[name]);
    let delay = if step["ms"] == 0 {
        String::new()
    } else {
        format!(" after {} ms", step["ms"])
    };
    let mut text = match field("do").as_str() {
        "log" => format!("log {}", step["text"]),
        "fail" => format!("fail with {}", step["text"]),
        "schedule" => format!("schedule {} on {}{delay}", field("id"), field("on")),
        "reschedule" => format!("reschedule {}{delay}", field("id")),
        "cancel" => format!("cancel {}", field("id")),
        "microtask" => "in a microtask:".to_owned(),
        "timeout" => format!("in a timer, after {} ms:", step["ms"]),
        "subscribe" => format!("subscribe {} to {}", field("id"), observable(&step["to"])),
        "next" => format!("push {} into {}", step["value"], field("name")),
        other => bail!("unknown step `{other}`"),
    } + "\n";
    text += &textwrap::indent(&steps(&step["body"])?, "  ");
    let occasion = if step["do"] == "subscribe" {
        "value"
    } else {
        "run"
    };
    for (index, run) in items(&step["runs"]).iter().enumerate() {
        if !items(run).is_empty() {
            text += &format!("  on {occasion} {}:\n", index + 1);
            text += &textwrap::indent(&steps(run)?, "    ");
        }
    }
    Ok(text)
}

/// Such as `of([1, 2]).observe_on(asap, 0 ms)`.
fn observable(source: &Value) -> String {
    let operators = items(&source["pipe"])
        .iter()
        .map(|operator| call(operator, "op"));
    let calls: Vec<String> = [call(source, "from")]
        .into_iter()
        .chain(operators)
        .collect();
    calls.join(".")
}

fn call(object: &Value, head: &str) -> String {
    let fields = object.as_object().into_iter().flatten();
    let arguments: Vec<String> = fields
        .filter(|(key, _)| *key != head && *key != "pipe")
        .map(|(key, value)| match key.as_str() {
            "ms" => format!("{value} ms"),
            "period" | "leading" | "trailing" => format!("{key}: {value}"),
            _ => plain(value),
        })
        .collect();
    format!("{}({})", plain(&object[head]), arguments.join(", "))
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => format!(
            "[{}]",
            values.iter().map(plain).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(_) => observable(value),
        _ => value.to_string(),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
