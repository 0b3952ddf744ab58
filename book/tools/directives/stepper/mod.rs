//! `{{#stepper FILE into FILES watch FIELDS}}`: a program to step through, recorded by running it now.

mod insertions;
mod inside;
mod probes;
mod source_probes;
mod table;
mod watches;

use anyhow::{Context, Result, ensure};
use html_escape::encode_double_quoted_attribute as attribute;
use recorder::{Recording, STEP_LIMIT};
use steps::Sources;

use super::Expansion;
use crate::page::{Claim, MAIN};
use crate::{Workspace, source};

/// The directive's arguments. Each part may be left out.
pub struct Stepper<'a> {
    file: Option<&'a str>,
    /// The files to step into.
    into: Vec<&'a str>,
    /// Such as `Batch.open`.
    watch: Vec<&'a str>,
}

impl<'a> Stepper<'a> {
    pub fn parse(arguments: &'a str) -> Self {
        let (rest, watch) = arguments.split_once(" watch ").unwrap_or((arguments, ""));
        let (file, into) = rest.split_once("into ").unwrap_or((rest, ""));
        Self {
            file: file.split_whitespace().next(),
            into: into.split_whitespace().collect(),
            watch: watch.split_whitespace().collect(),
        }
    }

    /// `latest` is the program above, and `built` the reader's crate at the chapter's end.
    pub fn expand(
        &self,
        workspace: &Workspace,
        latest: Option<&str>,
        built: Option<&Sources>,
    ) -> Result<Expansion> {
        let label = match built {
            Some(_) => MAIN,
            None => self.file.unwrap_or("The program above"),
        };
        let text = match self.file {
            Some(file) => source::cut(&workspace.read(file)?, None)?,
            None => (latest.map(str::to_owned))
                .context("this stepper names no file, and follows no program that succeeds")?,
        };
        let code = text
            .split("#[cfg(test)]")
            .next()
            .unwrap_or(&text)
            .trim_end();
        let recording = record(workspace, code)?;
        ensure!(
            schedules(&recording),
            "the program schedules nothing, so there is nothing to step through"
        );
        let mut data = format!("data-recording=\"{}\"", attribute(&recording.to_json()));
        if !self.into.is_empty() {
            let inside = inside::record(workspace, self, label, &recording, built)?;
            data += &format!(" data-inside=\"{}\"", attribute(&inside));
        }
        // On one line, since a blank line would end the HTML block.
        let (name, table) = (attribute(label), table::html(label, &recording));
        Ok(Expansion {
            markdown: format!(
                "<div class=\"stepper\" data-label=\"{name}\" {data}>{table}</div>\n"
            ),
            // Recording a program must not change what it prints.
            claim: Some(Claim::Recorded {
                source: on_virtual_time(code),
                output: recording.output.join("\n"),
            }),
        })
    }
}

/// Runs `code` on the library, and records what it schedules.
pub fn record(workspace: &Workspace, code: &str) -> Result<Recording> {
    let mut program = insertions::Insertions::of_program(&on_virtual_time(code))?;
    probes::insert(&mut program);
    let main = probes::main("::recorder::record(program).0.to_json()");
    let json = workspace.programs()?.stdout(&(program.apply() + &main))?;
    let mut recording: Recording =
        serde_json::from_str(&json).context("a stepper's program must print with `println!`")?;
    ensure!(
        !recording.cut_short,
        "the program takes more than {STEP_LIMIT} steps: give the stepper a shorter one"
    );
    recording.source = code.to_owned();
    Ok(recording)
}

pub fn schedules(recording: &Recording) -> bool {
    (recording.steps.iter()).any(|step| table::waiting(step).next().is_some())
}

fn on_virtual_time(code: &str) -> String {
    code.replace("EventLoop::new()", "EventLoop::virtual_time()")
}
