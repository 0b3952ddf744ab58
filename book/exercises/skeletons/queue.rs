//! Write the queue scheduler's trampoline. Grade it with `cargo xtask exercise queue`.
//!
//! An action calls `request`, notes its place, and then calls `flush`. A delayed action sets its
//! own timer, and calls `fire` when that is due. You need ask the host for nothing.
//!
//! # Rules
//!
//! 1. A task runs at once, in `flush`, unless queue work is running. Then it waits its turn.
//! 2. The outermost call returns only when the line is empty.
//! 3. A recycled task does not run.
//! 4. Delayed work is queue work too: what it schedules waits until it returns.
//! 5. If work panics the rest of the line still runs, and then the first panic goes on to the
//!    outermost caller. Under `OnFailure::CancelTheRest`, the rest get `abandon` instead of
//!    `execute`. Either way, the queue works again afterwards.
//!
//! Hints are at the end of the file.

// Delete this when nothing is left to write.
#![allow(dead_code, unused_imports, unused_variables)]

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rx_scheduler::host::{Host, Task};
use rx_scheduler::scheduler::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};

/// Add the fields that you need.
pub struct MyQueue {
    host: Rc<dyn Host>,
    on_failure: OnFailure,
}

/// Makes the policy, with an empty line. The grader calls this once for each program.
pub fn queue(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyQueue> {
    Rc::new(MyQueue { host, on_failure })
}

impl Policy for MyQueue {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    /// Returns `Place::Line` with a ticket that no other task has had. Runs nothing.
    fn request(&self, task: Rc<dyn Task>) -> Place {
        todo!("`request` must put the task at the end of the line")
    }

    /// Called when a waiting action is cancelled or rescheduled.
    fn recycle(&self, ticket: Ticket) {
        todo!("`recycle` must take the task out of the line")
    }

    /// Called after every `request`, from inside queue work or outside it.
    fn flush(&self) {
        todo!("`flush` must drain the line, unless an outer call is doing so")
    }

    /// Called from a timer, so never inside other work.
    fn fire(&self, run: &dyn Fn()) {
        todo!("`fire` must call `run` as queue work, then drain the line")
    }
}

// Hints. Each gives away more than the last.
//
// 1. You need a `Line<Rc<dyn Task>>`, which is a queue with tickets, and a flag that says whether
//    a call further up the stack is draining it.
//
// 2. A running task calls `request`, so end the borrow of the line before you `execute` one. A
//    panic must not leave the flag set: `FirstPanic::catch` holds it until you `resume` it.
//
// 3. Write `fire` first: set the flag, catch `run`, pass the line to `on_failure.execute_all` with
//    `std::iter::from_fn`, clear the flag, resume. `flush` is then `fire` with nothing to run.
