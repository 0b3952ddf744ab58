use std::time::Duration;

use super::execute_schedule;
use crate::Subscription;
use crate::observable::{Observable, Observer};
use crate::scheduler::Scheduler;

/// The observable that [`subscribe_on`](super::SchedulingOperators::subscribe_on) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SubscribeOn<S, Sch> {
    pub(super) source: S,
    pub(super) scheduler: Sch,
    pub(super) delay: Duration,
}

impl<S, Sch> SubscribeOn<S, Sch> {
    /// Waits for `delay` before subscribing.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl<S: Observable, Sch: Scheduler> Observable for SubscribeOn<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let (source, later) = (self.source, subscription.clone());
        trace!(subscription.scheduling_for("subscribe_on"));
        execute_schedule(subscription, &self.scheduler, self.delay, move || {
            source.attach(observer, &later);
        });
    }
}
