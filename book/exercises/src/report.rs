//! What the reader is told.

use std::fmt::{self, Formatter};

use conformance::Case;

/// How many lines of a trace are shown past the expected one's end, and of what was printed.
const EXTRA_TRACE_LINES: usize = 3;
const PRINTED_LINES: usize = 20;
/// Where a line of the reader's trace is cut.
const LINE_CHARS: usize = 40;

/// The grader's verdict. `Display` gives the text for the reader.
#[derive(Debug)]
pub struct Report {
    /// How many cases apply.
    pub total: usize,
    /// How many of them pass.
    pub passed: usize,
    pub(crate) not_run: usize,
    /// The smallest failure, and the one that ended the run if that is another.
    pub(crate) failures: Vec<Failure>,
    /// What the reader's code printed during the smallest.
    pub(crate) printed: String,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) case: Case,
    pub(crate) fault: String,
    /// `None` if the worker died.
    pub(crate) trace: Option<Vec<String>>,
}

impl Report {
    /// Whether every case passes.
    pub fn is_pass(&self) -> bool {
        self.passed == self.total
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((smallest, fatal)) = self.failures.split_first() else {
            return writeln!(f, "All {} cases pass.", self.total);
        };
        writeln!(
            f,
            "The smallest failing case is \"{}\":\n",
            smallest.case.name
        )?;
        smallest.fmt(f)?;
        let printed = Vec::from_iter(self.printed.trim().lines());
        if !printed.is_empty() {
            writeln!(f, "Printed during that case:\n")?;
            indented(f, &printed[printed.len().saturating_sub(PRINTED_LINES)..])?;
        }
        for failure in fatal {
            writeln!(f, "Grading stopped in \"{}\":\n", failure.case.name)?;
            failure.fmt(f)?;
        }
        write!(f, "{} of {} cases pass", self.passed, self.total)?;
        match self.not_run {
            0 => writeln!(f, "."),
            count => writeln!(f, ", and {count} were not run."),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        indented(f, self.case.program.to_string().lines())?;
        if let Some(trace) = &self.trace {
            indented(f, side_by_side(&self.case.expect, trace))?;
        }
        writeln!(f, "{}\n", self.fault)
    }
}

fn side_by_side(expected: &[String], yours: &[String]) -> Vec<String> {
    let length = expected.len().max(yours.len());
    let shown = length.min(expected.len() + EXTRA_TRACE_LINES);
    let difference = (0..length).find(|&row| expected.get(row) != yours.get(row));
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
