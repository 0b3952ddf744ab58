//! The book's exercises: grading one part that the reader wrote, with the library as the rest.
//!
//! | Folder | Holds |
//! |---|---|
//! | `folder` | The package that lists the exercises and writes the reader's folder |
//! | `skeletons` | What the reader starts from |
//! | `solutions` | Files that can take a skeleton's place, and pass |
//! | `tests` | The grader's verdict on both, and on typical mistakes |

#![forbid(unsafe_code)]

mod attempt;
mod flaws;
mod spy;
mod submission;

use std::env;
use std::process::{Command, ExitCode};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use conformance::Program;
use grader::worker::{self, Allocator, Attempt};

use attempt::Outcome;
pub use grader::Report;
pub use submission::Submission;

#[global_allocator]
static ALLOCATOR: Allocator = worker::allocator();

/// An action's work. It gets its own action, to reschedule or cancel.
pub type Work<A> = Box<dyn FnMut(&Rc<A>)>;

/// What the `async` exercise asks for.
pub trait AsyncAction: 'static {
    /// Schedules a run after `delay`, in place of any pending one.
    fn schedule(self: &Rc<Self>, delay: Duration);

    /// Cancels the action for good.
    fn cancel(&self);
}

/// The whole of a reader's program: grades `submission` and prints the report.
///
/// # Errors
///
/// If the grader cannot start its worker or read the results.
pub fn main(submission: Submission) -> Result<ExitCode> {
    Ok(grade(&submission, &[], grader::TIME_LIMIT)?.print())
}

/// Grades `submission` on the cases that reach it, each within `limit`, in a process of its own.
///
/// That process is this executable, started with `args`, and must come to this same call.
///
/// # Errors
///
/// If the process cannot be started, or its results cannot be read.
pub fn grade(submission: &Submission, args: &[&str], limit: Duration) -> Result<Report> {
    worker::work_if_asked(&ALLOCATOR, |program| attempt(submission, program));
    let executable = env::current_exe()?;
    let worker = || {
        let mut command = Command::new(&executable);
        command.args(args);
        command
    };
    let (cases, others) = submission.cases();
    let mut report = grader::grade(cases, worker, limit)?;
    report.not_applicable = others.len();
    Ok(report)
}

fn attempt(submission: &Submission, program: &Program) -> Attempt {
    let yours = Outcome::run(program, Some(&submission.0));
    Attempt {
        flaw: flaws::flaw(&yours, &Outcome::run(program, None)),
        trace: yours.trace,
    }
}
