//! `{{#stepper FILE}}`: a program to step through, recorded by running it now.

mod probes;

use std::fmt::Write;

use anyhow::{ensure, Context, Result};
use html_escape::{encode_double_quoted_attribute, encode_text};
use recorder::{Item, Recording, Step, STEP_LIMIT};

use super::Expansion;
use crate::page::Claim;
use crate::{source, Workspace};

pub fn expand(workspace: &Workspace, file: &str) -> Result<Expansion> {
    let code = source::cut(&workspace.read(file)?, None)?;
    of_program(workspace, file, &code)
}

/// The stepper for `code`, and the claim that recording it did not change what it prints.
pub fn of_program(workspace: &Workspace, label: &str, code: &str) -> Result<Expansion> {
    let on_virtual_time = code.replace("EventLoop::new()", "EventLoop::virtual_time()");
    let json = workspace
        .programs()?
        .stdout(&probes::insert(&on_virtual_time)?)?;
    let mut recording: Recording =
        serde_json::from_str(&json).context("a stepper's program must print with `println!`")?;
    ensure!(
        !recording.cut_short,
        "the program takes more than {STEP_LIMIT} steps: give the stepper a shorter one"
    );
    ensure!(
        recording
            .steps
            .iter()
            .any(|step| waiting(step).next().is_some()),
        "the program schedules nothing, so there is nothing to step through"
    );
    recording.source = code.to_owned();
    Ok(Expansion {
        markdown: html(label, &recording)?,
        claim: Some(Claim::Recorded {
            source: on_virtual_time,
            output: recording.output.join("\n"),
        }),
    })
}

/// On one line, since a blank line would end the HTML block. The script replaces the table.
fn html(label: &str, recording: &Recording) -> Result<String> {
    let mut html = format!(
        "<div class=\"stepper\" data-label=\"{}\" data-recording=\"{}\">\
         <table class=\"stepper-table\"><caption>{}, step by step</caption><thead><tr>\
         <th>Time</th><th>Line</th><th>What happens</th><th>What is waiting</th>\
         </tr></thead><tbody>",
        encode_double_quoted_attribute(label),
        encode_double_quoted_attribute(&recording.to_json()),
        encode_text(label),
    );
    for step in &recording.steps {
        write!(
            html,
            "<tr><td>{} ms</td><td>{}</td><td>{}</td><td>{}</td></tr>",
            step.now_ms,
            step.at.map_or(String::new(), |[line, _]| line.to_string()),
            encode_text(&step.says),
            Vec::from_iter(waiting(step)).join("<br>"),
        )?;
    }
    Ok(html + "</tbody></table></div>\n")
}

/// Each line or queue that is not empty, as HTML.
fn waiting(step: &Step) -> impl Iterator<Item = String> + '_ {
    let lines = step.lines.iter().map(|line| {
        let items = [&line.closed[..], &line.waiting].concat();
        (line.scheduler.as_str(), items)
    });
    let host = [
        ("Microtasks", step.microtasks.clone()),
        ("Timers", step.timers.clone()),
        ("Frames", step.frames.clone()),
    ];
    let all = lines.chain(host).filter(|(_, items)| !items.is_empty());
    all.map(|(title, items)| {
        let items = Vec::from_iter(items.iter().map(describe)).join(", ");
        format!("<b>{}:</b> {}", encode_text(title), encode_text(&items))
    })
}

fn describe(item: &Item) -> String {
    match &item.note {
        Some(note) => format!("{} ({note})", item.label),
        None => item.label.clone(),
    }
}
