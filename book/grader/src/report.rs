//! What the reader is told.

use std::fmt::{self, Formatter};
use std::process::ExitCode;

use conformance_core::Case;

use crate::diagnosis::{broken_rule, first_difference};
use crate::rules::Rule;
use crate::scenarios::Scenario;

/// How many lines of a trace are shown past the expected one's end, and of what was printed.
const EXTRA_TRACE_LINES: usize = 3;
const PRINTED_LINES: usize = 20;
/// Where a line of the reader's trace is cut.
const LINE_CHARS: usize = 40;

/// The grader's verdict. `Display` gives the text for the reader.
#[derive(Debug, Default)]
pub struct Report {
    pub passed: usize,
    /// The cases that apply and did not pass, including any that could not be run.
    pub failed: usize,
    pub not_applicable: usize,
    pub(crate) not_run: usize,
    /// Why the reader's crate could not be built.
    pub(crate) unbuilt: Option<String>,
    /// The smallest failure, and the one that ended the run if that is another.
    pub(crate) failures: Vec<Failure>,
    /// What the reader's code printed during the smallest.
    pub(crate) printed: String,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) case: Case,
    program: Vec<String>,
    trace: Vec<String>,
    fault: String,
    rule: Option<Rule>,
}

impl Report {
    /// Whether some case applies, and every one that does passes.
    pub fn is_pass(&self) -> bool {
        self.passed > 0 && self.failed == 0
    }

    /// Prints the report, and gives the status to exit with.
    pub fn print(&self) -> ExitCode {
        print!("{self}");
        ExitCode::from(u8::from(!self.is_pass()))
    }

    pub(crate) fn unbuilt(applicable: usize, why: String) -> Self {
        Self {
            failed: applicable,
            unbuilt: Some(why),
            ..Self::default()
        }
    }

    fn write_failures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((smallest, fatal)) = self.failures.split_first() else {
            return Ok(());
        };
        let name = &smallest.case.name;
        write!(f, "The smallest failing case is \"{name}\":\n\n{smallest}")?;
        let printed = Vec::from_iter(self.printed.trim().lines());
        if !printed.is_empty() {
            writeln!(f, "Printed during that case:\n")?;
            indented(f, &printed[printed.len().saturating_sub(PRINTED_LINES)..])?;
        }
        for failure in fatal {
            write!(
                f,
                "Grading stopped in \"{}\":\n\n{failure}",
                failure.case.name
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(why) = &self.unbuilt {
            writeln!(f, "{why}\n")?;
        }
        self.write_failures(f)?;
        if self.not_run > 0 {
            writeln!(
                f,
                "{} larger cases were not run, and count as failed.\n",
                self.not_run
            )?;
        }
        let (passed, failed, others) = (self.passed, self.failed, self.not_applicable);
        if passed + failed == 0 {
            writeln!(
                f,
                "No case applies to this chapter, so nothing was graded.\n"
            )?;
        }
        writeln!(
            f,
            "{passed} passed, {failed} failed, {others} not applicable"
        )
    }
}

impl Failure {
    pub(crate) fn new(case: &Case, trace: &[String], fault: String) -> Self {
        let (program, rule) = match Scenario::of(case) {
            Some(scenario) => (scenario.program.join("\n"), Some(scenario.rule)),
            None => (case.program.to_string(), broken_rule(case, trace)),
        };
        Self {
            case: case.clone(),
            program: program.lines().map(str::to_owned).collect(),
            trace: trace.to_vec(),
            fault,
            rule,
        }
    }

    /// Rewords it for `event-loop`, where a `schedule` step stands for a bare interval.
    pub(crate) fn before_actions(&mut self) {
        for line in &mut self.program {
            *line = match line.split_whitespace().next() {
                Some("schedule") => line
                    .replacen("schedule", "set interval", 1)
                    .replace("on async after", "every"),
                Some("cancel") => line.replacen("cancel", "clear interval", 1),
                _ => continue,
            };
        }
        if let Some(Rule::Numbered(_)) = self.rule {
            self.rule = Some(Rule::TIMERS);
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        indented(f, &self.program)?;
        indented(f, side_by_side(&self.case.expect, &self.trace))?;
        writeln!(f, "{}\n", self.fault)?;
        self.rule.iter().try_for_each(|rule| writeln!(f, "{rule}"))
    }
}

fn side_by_side(expected: &[String], yours: &[String]) -> Vec<String> {
    let length = expected.len().max(yours.len());
    let shown = length.min(expected.len() + EXTRA_TRACE_LINES);
    let difference = first_difference(expected, yours);
    let yours = Vec::from_iter(yours.iter().map(|line| shorten(line)));
    let yours = &yours[..];
    let width = |lines: &[String]| lines.iter().map(String::len).fold(8, usize::max);
    let (left, right) = (width(expected), width(&yours[..shown.min(yours.len())]));
    let line = |expected: &str, yours: &str, note: &str| {
        let line = format!("{expected:left$} | {yours:right$}  {note}");
        line.trim_end().to_owned()
    };

    let mut lines = vec![line("expected", "yours", "")];
    for row in 0..shown {
        let [expected, yours] =
            [expected, yours].map(|all| all.get(row).map_or("", String::as_str));
        let note = (difference == Some(row)).then_some("<- first difference");
        lines.push(line(expected, yours, note.unwrap_or_default()));
    }
    if shown < length {
        lines.push(line("", &format!("and {} more", length - shown), ""));
    }
    lines
}

/// Only a panic's message makes a line so long, and the fault below the traces has it in full.
fn shorten(line: &str) -> String {
    let line = line.replace('\n', " ");
    match line.char_indices().nth(LINE_CHARS) {
        Some((cut, _)) => format!("{}...", &line[..cut]),
        None => line,
    }
}

/// Writes a block and the blank line after it.
fn indented(f: &mut Formatter<'_>, lines: impl IntoIterator<Item: fmt::Display>) -> fmt::Result {
    for line in lines {
        writeln!(f, "    {line}")?;
    }
    writeln!(f)
}
