//! Write the `observe_on` operator. Grade it with `cargo xtask exercise observe-on`.
//!
//! You know nothing of the scheduler but its trait, and the grader tries all four.
//!
//! # Rules
//!
//! 1. The source is subscribed to at once.
//! 2. Each notification is scheduled on its own, after `delay`. Errors and completion are too.
//! 3. Notifications that are waiting when the source ends are still delivered.
//! 4. When `subscription` closes, the source stops and every waiting action is cancelled.
//! 5. The observer is never re-entered, and `subscription` closes after its last notification.
//!
//! Hints are at the end of the file.

// Delete this when nothing is left to write.
#![allow(dead_code, unused_imports, unused_variables)]

use std::time::Duration;

use rx_scheduler::observable::{Notification, observer};
use rx_scheduler::prelude::*;

/// The pipeline so far, and how to deliver what comes out of it.
#[derive(Clone)]
pub struct MyObserveOn<S, Sch> {
    source: S,
    delay: Duration,
    scheduler: Sch,
}

/// Applies the operator. The grader calls this.
pub fn observe_on<S, Sch>(source: S, scheduler: Sch, delay: Duration) -> MyObserveOn<S, Sch> {
    MyObserveOn {
        source,
        delay,
        scheduler,
    }
}

impl<S: Observable, Sch: Scheduler> Observable for MyObserveOn<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    /// Called once for each subscriber.
    fn attach(self, destination: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        todo!("`attach` must attach an observer to the source that schedules each notification")
    }
}

// Hints. Each gives away more than the last.
//
// 1. Many actions must share one observer. `Subscriber::new(destination, subscription)` gives a
//    handle that you can clone, and sees to rule 5. Its `notify` takes any `Notification`.
//
// 2. `observer(next, error, complete)` makes the source's observer from three closures, which can
//    share one `send`. Or write a struct that holds the subscriber, the scheduler and the delay,
//    and implement `Observer` for it. Its type parameters for values and errors must be `'static`.
//
// 3. A source closes the subscription that it was given when it ends, so give it
//    `subscription.child()`. `add` each action to `subscription` itself.
