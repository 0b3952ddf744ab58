//! The interpreter's parameter: whose schedulers it runs.

use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::{AnyScheduler, CancelBatch};

use crate::streams::Stream;
use crate::{Handle, Kind, Work};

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
        let run = move |action: &Action<()>, ()| work(Rc::new(Scheduled(action.clone())));
        Rc::new(Scheduled(scheduler.schedule_with(delay, (), run)))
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

struct Scheduled(Action<()>);

impl Handle for Scheduled {
    fn reschedule(&self, delay: Duration) {
        self.0.schedule_after(delay, ());
    }

    fn cancel(&self) {
        self.0.unsubscribe();
    }
}
