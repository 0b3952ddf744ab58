//! Following a program while it runs, as the book's playground does.

use serde_json::Value;

use crate::{Millis, Step};

/// Sees what [`run_watched`](crate::run_watched) does, and can stop it.
pub trait Watcher {
    /// Must call `perform` once, which performs `step`.
    fn step(&self, step: &Step, perform: &dyn Fn());

    /// Gets each line of the trace but the final `idle`. Returns whether the program may go on.
    fn line(&self, now: Millis, text: &str) -> bool;

    /// Gets each value that leaves a source or an operator. Returns whether the program may go on.
    fn value(&self, value: &Value) -> bool;

    /// Called as the program passes any limit. What follows is only the winding up.
    fn stopped(&self);
}
