//! Write the animation-frame scheduler's batch. Grade it with `cargo xtask exercise frame`.
//!
//! The mechanism is asap's, but the next batch is now a whole frame away. A task in the wrong
//! batch shows as 16 ms in the trace, and so does a frame that nobody withdrew.
//!
//! # Rules
//!
//! 1. All the tasks for one frame share one frame callback, and run in the order that they came.
//! 2. A task that comes during the callback waits for the next frame, and is never lost.
//! 3. A recycled task does not run, even if its frame has begun.
//! 4. When the last task for the next frame is recycled, that frame's callback is withdrawn.
//!    Recycling a task of the running frame leaves it alone.
//! 5. A panic waits until the frame's other tasks have run, and the first one then goes on to the
//!    host. Under `OnFailure::CancelTheRest`, they get `abandon` instead of `execute`.
//!
//! Hints are at the end of the file.

// Delete this when nothing is left to write.
#![allow(dead_code, unused_imports, unused_variables)]

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rx_scheduler::host::{FrameId, Host, Task};
use rx_scheduler::scheduler::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};

/// Add the fields that you need.
pub struct MyFrames {
    /// `self.this.upgrade()` gives the `Rc` that the host takes as a frame callback.
    this: Weak<Self>,
    host: Rc<dyn Host>,
    on_failure: OnFailure,
}

/// Makes the policy, with no frame requested. The grader calls this once for each program.
pub fn animation_frame(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyFrames> {
    Rc::new_cyclic(|this| MyFrames {
        this: this.clone(),
        host,
        on_failure,
    })
}

impl Policy for MyFrames {
    /// Returns `Place::Line` with a ticket that no other task has had.
    fn request(&self, task: Rc<dyn Task>) -> Place {
        todo!("`request` must keep the task for the next frame, and see that one is coming")
    }

    /// Called when a waiting action is cancelled or rescheduled.
    fn recycle(&self, ticket: Ticket) {
        todo!("`recycle` must remove the task, and withdraw a frame that nobody needs")
    }

    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }
}

impl Task for MyFrames {
    /// The frame callback.
    fn execute(self: Rc<Self>) {
        todo!("`execute` must run the tasks that were waiting when the frame began")
    }
}

// Hints. Each gives away more than the last.
//
// 1. The host's side is `request_frame` and `cancel_frame`. If you have solved asap, find the
//    lines there that name a microtask. How few are they? Could one type serve for both?
//
// 2. During a frame there are two batches: the rest of this one, and the next. Only the next has
//    a request. Forget the spent id before the first task runs, not after the last.
//
// 3. Keep both in one `Line`, with the first ticket and the length of the next batch beside it.
//    "The line is empty" is the wrong test for withdrawing, since this frame's tasks are in it too.
