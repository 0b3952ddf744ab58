//! Write the asap scheduler's batch. Grade it with `cargo xtask exercise asap`.
//!
//! The library's actions bring you their undelayed runs as tasks. Delays never reach you.
//!
//! # Rules
//!
//! 1. Tasks join the open batch, and run in order. The first asks the host for one microtask.
//! 2. A batch closes when it starts to run. A task that comes after that opens the next batch.
//! 3. A recycled task does not run, even if its batch has started.
//! 4. If the open batch empties, its microtask is withdrawn.
//! 5. If a task panics the rest still run, and then the first panic goes on to the host. Under
//!    `OnFailure::CancelTheRest`, the rest get `abandon` instead of `execute`.
//!
//! Hints are at the end of the file.

// Delete this when nothing is left to write.
#![allow(dead_code, unused_imports, unused_variables)]

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rx_scheduler::host::{Host, MicrotaskId, Task};
use rx_scheduler::scheduler::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};

/// Add the fields that you need.
pub struct MyAsap {
    host: Rc<dyn Host>,
    on_failure: OnFailure,
    /// `self.this.upgrade()` gives the `Rc` that the host takes as a task.
    this: Weak<Self>,
}

/// Makes the policy, with no batch open. The grader calls this once for each program.
pub fn asap(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyAsap> {
    Rc::new_cyclic(|this| MyAsap {
        host,
        on_failure,
        this: this.clone(),
    })
}

impl Policy for MyAsap {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    /// Returns `Place::Line` with a ticket that no other task has had.
    fn request(&self, task: Rc<dyn Task>) -> Place {
        todo!("`request` must add the task to the open batch, and see that it has a microtask")
    }

    /// Called when a waiting action is cancelled or rescheduled.
    fn recycle(&self, ticket: Ticket) {
        todo!("`recycle` must remove the task, and withdraw a microtask that nobody needs")
    }
}

impl Task for MyAsap {
    /// The microtask. RxJS calls this `flush`.
    fn execute(self: Rc<Self>) {
        todo!("`execute` must close the open batch and run its tasks")
    }
}

// Hints. Each gives away more than the last.
//
// 1. A `Line<Rc<dyn Task>>` is a queue with tickets: `push_back` gives one, and `remove` takes it.
//    Keep the id from `self.host.queue_microtask` for `cancel_microtask`.
//
// 2. A running task calls `request` and `recycle`, so hold no borrow while it runs. Beware that
//    `while let Some(task) = line.borrow_mut().pop_front()` holds one for the whole body.
//
// 3. Tickets count up. To close the batch, forget its request and note `next_ticket()`, then
//    `pop_before` that. In `recycle`, only tickets from there on count towards the open batch.
//    `self.on_failure.execute_all(FirstPanic::default(), tasks).resume()` follows rule 5.
