//! The interpreter's parameter: whose schedulers it runs.

use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::{AnyScheduler, CancelBatch};

use crate::streams::Stream;
use crate::Kind;

/// An action's work. It gets a handle to its own action.
pub type Work = Box<dyn FnMut(Rc<dyn Handle>)>;

/// What a program can do with an id.
pub trait Handle {
    fn reschedule(&self, delay: Duration);
    fn cancel(&self);
}

/// The parts under test. Each defaults to the library's, so override only those that you wrote.
///
/// Every method is called with the program's host current.
pub trait Schedulers: 'static {
    /// The scheduler that `kind` names, asked for once in each program.
    fn scheduler(&self, kind: Kind, cancel_batch: bool) -> AnyScheduler {
        match (kind, cancel_batch) {
            (Kind::Async, _) => AnyScheduler::new(Async),
            (Kind::Asap, false) => AnyScheduler::new(Asap),
            (Kind::Asap, true) => AnyScheduler::new(CancelBatch(Asap)),
            (Kind::Frame, false) => AnyScheduler::new(AnimationFrame),
            (Kind::Frame, true) => AnyScheduler::new(CancelBatch(AnimationFrame)),
            (Kind::Queue, false) => AnyScheduler::new(Queue),
            (Kind::Queue, true) => AnyScheduler::new(CancelBatch(Queue)),
        }
    }

    /// Performs a `schedule` step. Override this to try an action type of your own.
    fn schedule(
        &self,
        _kind: Kind,
        scheduler: &AnyScheduler,
        delay: Duration,
        mut work: Work,
    ) -> Rc<dyn Handle> {
        Rc::new(scheduler.schedule_with(delay, (), move |action, ()| work(Rc::new(action.clone()))))
    }

    /// Applies an `observe_on` operator.
    fn observe_on(&self, source: Stream, scheduler: AnyScheduler, delay: Duration) -> Stream {
        source.observe_on(scheduler).after(delay).boxed()
    }
}

/// The library's own schedulers.
#[derive(Clone, Copy, Debug)]
pub struct Library;

impl Schedulers for Library {}

impl Handle for Action<()> {
    fn reschedule(&self, delay: Duration) {
        self.schedule_after(delay, ());
    }

    fn cancel(&self) {
        self.unsubscribe();
    }
}

impl Handle for Subscription {
    fn reschedule(&self, _delay: Duration) {}

    fn cancel(&self) {
        self.unsubscribe();
    }
}
