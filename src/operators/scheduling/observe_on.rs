use std::time::Duration;

use super::delivery::DeliveryTask;
use crate::Subscription;
use crate::observable::{Notification, Observable, Observer, stateful};
use crate::scheduler::Scheduler;

/// The observable that [`observe_on`](super::SchedulingOperators::observe_on) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ObserveOn<S, Sch> {
    pub(super) source: S,
    pub(super) scheduler: Sch,
    pub(super) delay: Duration,
}

impl<S, Sch> ObserveOn<S, Sch> {
    /// Holds each notification for `delay`.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl<S: Observable, Sch: Scheduler> Observable for ObserveOn<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let task = DeliveryTask::new(observer, subscription, self.scheduler, self.delay);
        let source = task.source();
        let observer = stateful(
            task,
            #[inline(always)]
            |task, value| {
                task.send(Notification::Next(value));
                task.pause_after_burst();
            },
            |task, ending| match ending {
                Ok(()) => task.send(Notification::Complete),
                Err(error) => task.send(Notification::Error(error)),
            },
        );
        self.source.attach(observer, &source);
    }
}
