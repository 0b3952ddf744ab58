//! The book's exercises: a folder for the reader to work in, and a grader for what they write.
//!
//! | Folder | Holds |
//! |---|---|
//! | `skeletons` | What the reader starts from |
//! | `solutions` | Files that can take a skeleton's place, and pass |
//! | `tests` | The grader's verdict on both, and on typical mistakes |

#![forbid(unsafe_code)]

mod attempt;
mod catalogue;
mod folder;
mod grader;
mod report;
mod spy;
mod submission;
mod worker;

use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

pub use catalogue::{Exercise, EXERCISES};
pub use folder::Folder;
pub use grader::{grade, TIME_LIMIT};
pub use report::Report;
pub use submission::Submission;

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
pub fn main(submission: Submission) -> anyhow::Result<ExitCode> {
    let report = grade(&submission, &[], TIME_LIMIT)?;
    print!("{report}");
    Ok(ExitCode::from(u8::from(!report.is_pass())))
}
