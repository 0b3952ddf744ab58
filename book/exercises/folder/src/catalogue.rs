//! The five exercises.

use anyhow::{Context, Result};

/// One thing for the reader to build.
#[derive(Debug)]
pub struct Exercise {
    /// Its name on the command line.
    pub name: &'static str,
    /// The file that the reader starts from.
    pub skeleton: &'static str,
    /// The function that the file must have. `exercises::Submission` has its namesake.
    pub(crate) entry: &'static str,
    task: &'static str,
}

/// Every exercise, in the order of the book.
pub static EXERCISES: [Exercise; 5] = [
    Exercise {
        name: "async",
        skeleton: include_str!("../../skeletons/async.rs"),
        entry: "async_action",
        task: "an action that requests, keeps and recycles an interval",
    },
    Exercise {
        name: "asap",
        skeleton: include_str!("../../skeletons/asap.rs"),
        entry: "asap",
        task: "a batch behind one microtask",
    },
    Exercise {
        name: "animation-frame",
        skeleton: include_str!("../../skeletons/animation_frame.rs"),
        entry: "animation_frame",
        task: "a batch behind one frame callback",
    },
    Exercise {
        name: "queue",
        skeleton: include_str!("../../skeletons/queue.rs"),
        entry: "queue",
        task: "a trampoline that runs work at once, but never recursively",
    },
    Exercise {
        name: "observe-on",
        skeleton: include_str!("../../skeletons/observe_on.rs"),
        entry: "observe_on",
        task: "an operator that delivers through any scheduler",
    },
];

impl Exercise {
    /// The exercise of that name, which may have `_` for `-`. `frame` is `animation-frame`.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists the exercises.
    pub fn find(name: &str) -> Result<&'static Self> {
        let wanted = match name {
            "frame" => "animation-frame".to_owned(),
            _ => name.replace('_', "-"),
        };
        let found = EXERCISES.iter().find(|exercise| exercise.name == wanted);
        found.with_context(|| format!("no exercise is called `{name}`\n\n{}", Self::list()))
    }

    /// The exercises, as a help text.
    pub fn list() -> String {
        let line = |exercise: &Self| format!("\n  {:17}{}", exercise.name, exercise.task);
        let lines: String = EXERCISES.iter().map(line).collect();
        format!("Run `cargo xtask exercise NAME` with one of these:\n{lines}")
    }

    pub(crate) fn file_name(&self) -> String {
        format!("{}.rs", self.name.replace('-', "_"))
    }
}
