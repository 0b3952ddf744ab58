//! Deciding which cases pass, and saying what is wrong with those that do not.

use std::process::Command;
use std::slice;
use std::time::Duration;

use anyhow::Result;
use conformance_core::Case;

use crate::report::{Failure, Report};
use crate::run::{Run, run};
use crate::worker::{Attempt, MEMORY_LIMIT_MIB, TIMED_OUT};

/// How long one case may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(3);

/// The last line of the trace of a program that was cut off.
pub const NEVER_IDLE: &str = "never idle";

/// Grades the reader's code on `cases`, smallest first.
///
/// `worker` must give a command that comes to [`work_if_asked`](crate::worker::work_if_asked).
///
/// # Errors
///
/// If the worker cannot be started, or its results cannot be read.
pub fn grade(
    mut cases: Vec<Case>,
    worker: impl Fn() -> Command,
    limit: Duration,
) -> Result<Report> {
    cases.sort_by_cached_key(|case| {
        let text = case.program.to_string();
        (text.lines().count() + case.expect.len(), text.len())
    });
    let all = run(&cases, worker(), limit)?;
    let finished = all.attempts.len();
    let attempts = cases.iter().zip(&all.attempts);
    let mut failures = attempts.filter_map(|(case, (attempt, panic))| {
        Some(Failure::new(
            case,
            &attempt.trace,
            fault(case, attempt, panic.as_deref())?,
        ))
    });
    let smallest = failures.next();
    let passed = finished - usize::from(smallest.is_some()) - failures.count();
    let fatal = cases
        .get(finished)
        .map(|case| Failure::new(case, &all.unfinished, cause_of_death(&all, limit)));
    let failures = Vec::from_iter(smallest.into_iter().chain(fatal));

    // Once more and alone, so that what the reader printed is about this case only.
    let printed = match failures.first() {
        Some(failure) if !(all.stdout.is_empty() && all.stderr.is_empty()) => {
            let alone = run(slice::from_ref(&failure.case), worker(), limit / 3)?;
            alone.stdout + &alone.stderr
        }
        _ => String::new(),
    };
    Ok(Report {
        passed,
        failed: cases.len() - passed,
        not_run: cases.len().saturating_sub(finished + 1),
        failures,
        printed,
        ..Report::default()
    })
}

fn fault(case: &Case, yours: &Attempt, panic: Option<&str>) -> Option<String> {
    if let Some(panic) = panic {
        return Some(format!("Your code {panic}"));
    }
    if yours.trace.last().is_some_and(|line| line == NEVER_IDLE) {
        let fault = "The event loop never went idle: an interval was not cleared, or work \
                     keeps scheduling more.";
        return Some(fault.to_owned());
    }
    if yours.trace != case.expect {
        return Some("Your trace is not the expected one.".to_owned());
    }
    let flaw = yours.flaw.as_ref()?;
    Some(format!("The trace is right, but {flaw}"))
}

fn cause_of_death(run: &Run, limit: Duration) -> String {
    if run.status.code() == Some(TIMED_OUT) {
        format!(
            "Your code was still running after {limit:?}.\n\
             Look for an endless loop, or an interval that is never cleared."
        )
    } else if run.stderr.contains("has overflowed its stack") {
        "Your code overflowed the stack. Look for endless recursion.".to_owned()
    } else if run.stderr.contains("memory allocation of") {
        format!(
            "Your code needed more than {MEMORY_LIMIT_MIB} MiB of memory.\n\
             Look for an endless loop, or an interval that is never cleared."
        )
    } else {
        format!(
            "Your code ended the process ({}).\n\
             A panic in a destructor does that, if another panic is under way.",
            run.status
        )
    }
}
