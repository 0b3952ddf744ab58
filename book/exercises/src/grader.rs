//! Deciding which cases pass, and saying what is wrong with those that do not.

use std::time::Duration;

use anyhow::Result;
use conformance::Case;

use crate::attempt::{Attempt, NEVER_IDLE};
use crate::report::{Failure, Report};
use crate::spy::Usage;
use crate::worker::{self, Run, MEMORY_LIMIT_MIB};
use crate::Submission;

/// How long all the cases of an exercise may take together.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

/// Grades `submission` on the cases that reach it, in a process of its own.
///
/// That process is this executable, started with `args`, and must come to this same call.
///
/// # Errors
///
/// If the process cannot be started, or its results cannot be read.
pub fn grade(submission: &Submission, args: &[&str], limit: Duration) -> Result<Report> {
    worker::work_if_asked(&submission.0)?;
    let cases = submission.cases();
    let run = worker::run(&cases, args, limit)?;
    let finished = run.attempts.len();
    let fatal = cases.get(finished).map(|case| Failure {
        case: case.clone(),
        fault: cause_of_death(&run, limit),
        trace: None,
    });
    let mut failures = Vec::from_iter(cases.iter().zip(run.attempts).filter_map(judge));
    let passed = finished - failures.len();
    failures.truncate(1);
    failures.extend(fatal);

    // Once more and alone, so that what the reader printed is about this case only.
    let printed = match failures.first() {
        Some(failure) => {
            let alone = worker::run(std::slice::from_ref(&failure.case), args, limit / 5)?;
            alone.stdout + &alone.stderr
        }
        None => String::new(),
    };
    Ok(Report {
        total: cases.len(),
        passed,
        not_run: cases.len().saturating_sub(finished + 1),
        failures,
        printed,
    })
}

fn judge((case, attempt): (&Case, Attempt)) -> Option<Failure> {
    Some(Failure {
        fault: fault(case, &attempt)?,
        case: case.clone(),
        trace: Some(attempt.trace),
    })
}

fn fault(case: &Case, yours: &Attempt) -> Option<String> {
    if let Some(panic) = &yours.panic {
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
    let library = Attempt::run(&case.program, None);
    if let Some(waste) = waste(yours.usage, library.usage) {
        return Some(format!("The trace is right, but {waste}"));
    }
    let leak =
        "The trace is right, but your code was not freed afterwards. Look for an `Rc` cycle.";
    (yours.leaked && !library.leaked).then(|| leak.to_owned())
}

fn waste(yours: Usage, needed: Usage) -> Option<String> {
    let counts = |usage: Usage| {
        [
            usage.intervals,
            usage.microtasks,
            usage.frames,
            usage.callbacks,
        ]
    };
    let advice = [
        (
            "`set_interval` calls",
            "Keep an interval that can serve again.",
        ),
        (
            "`queue_microtask` calls",
            "One microtask serves a whole batch.",
        ),
        (
            "`request_frame` calls",
            "One callback serves a whole batch.",
        ),
        (
            "callbacks from the host",
            "Withdraw a request that nobody waits for.",
        ),
    ];
    let mut rows = counts(yours).into_iter().zip(counts(needed)).zip(advice);
    let ((yours, needed), (what, advice)) = rows.find(|((yours, needed), _)| yours != needed)?;
    let advice = match yours > needed {
        true => advice,
        false => "Use the host or scheduler that you were given.",
    };
    Some(format!(
        "the number of {what} is {yours}, not {needed}.\n{advice}"
    ))
}

fn cause_of_death(run: &Run, limit: Duration) -> String {
    match run.status {
        None => format!("Your code was still running after {limit:?}. Look for an endless loop."),
        Some(_) if run.stderr.contains("has overflowed its stack") => {
            "Your code overflowed the stack. Look for endless recursion.".to_owned()
        }
        Some(_) if run.stderr.contains("memory allocation of") => {
            format!("Your code needed more than {MEMORY_LIMIT_MIB} MiB of memory.")
        }
        Some(status) => format!(
            "Your code ended the process ({status}).\n\
             A panic in a destructor does that, if another panic is under way."
        ),
    }
}
