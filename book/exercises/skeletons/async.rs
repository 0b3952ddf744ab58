//! Write the async scheduler's action. Grade it with `cargo xtask exercise async`.
//!
//! An action is some work, and at most one interval of the host's that will run it.
//!
//! # Rules
//!
//! 1. `schedule` asks the host for an interval, even for a delay of zero. The interval is cleared
//!    after the run, unless the action was rescheduled.
//! 2. There is at most one pending run. Rescheduling withdraws it, then schedules anew.
//! 3. The interval is kept if the first reschedule inside the run has the same delay.
//! 4. A cancelled action never runs again and ignores `schedule`. A finished one can be scheduled.
//! 5. If the work panics, the action is cancelled and the panic goes on to the host.
//!
//! Hints are at the end of the file.

// Delete this when nothing is left to write.
#![allow(dead_code, unused_imports, unused_variables)]

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use exercises::{AsyncAction, Work};
use rx_scheduler::host::{Host, Task, TimerId};
use rx_scheduler::scheduler::FirstPanic;

/// Add the fields that you need.
pub struct MyAction {
    host: Rc<dyn Host>,
    /// A boxed closure that takes this action: `work(&self)`.
    work: Cell<Option<Work<Self>>>,
}

/// Makes an action that is not scheduled yet. The grader calls this.
pub fn async_action(host: Rc<dyn Host>, work: Work<MyAction>) -> Rc<MyAction> {
    let work = Cell::new(Some(work));
    Rc::new(MyAction { host, work })
}

impl AsyncAction for MyAction {
    /// Called for the first run and for every later one, from inside the work or outside it.
    fn schedule(self: &Rc<Self>, delay: Duration) {
        todo!("`schedule` must request an interval, or keep the one that it has")
    }

    /// Called at any time, even from inside the work, and perhaps twice.
    fn cancel(&self) {
        todo!("`cancel` must recycle the interval, and close the action for good")
    }
}

impl Task for MyAction {
    /// The host calls this at each tick of the interval.
    fn execute(self: Rc<Self>) {
        todo!("`execute` must run the work, then recycle the interval unless it is needed again")
    }
}

// Hints. Each gives away more than the last.
//
// 1. The action is a `Task`, so `self.host.set_interval(delay, self.clone())` requests its run.
//    `clear_interval` recycles the id, and `period` tells you the delay that it was set with.
//
// 2. Take the work out of its cell to call it, and put it back afterwards. By then it may have
//    rescheduled or cancelled the action. `FirstPanic::catch` holds a panic until you `resume` it.
//
// 3. Keep one enum in a `Cell`: Idle, Pending(TimerId), Running(TimerId) or Cancelled. Only a
//    Running action may keep its interval. One that is still Running after the work must clear it.
