use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, forward};
use crate::operators::execute_schedule_repeat;
use crate::scheduler::{Async, Scheduler};

/// The observable that [`sample_time`](super::TimeOperators::sample_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SampleTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) period: Duration,
    pub(super) scheduler: Sch,
}

choose_scheduler!(SampleTime<S> { source, period });

impl<S: Observable, Sch: Scheduler> Observable for SampleTime<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let latest = Rc::new(Cell::new(None));
        let slot = latest.clone();
        let keep = forward(out.clone(), move |_, value| slot.set(Some(value)));
        self.source.attach(keep, &subscription.patient_child());
        trace!(subscription.scheduling_for("sample_time"));
        execute_schedule_repeat(subscription, &self.scheduler, self.period, move || {
            if let Some(value) = latest.take() {
                out.next(value);
            }
        });
    }
}
