//! `timestamp` and `time_interval`: reading the clock for each value.

use std::time::Duration;

use crate::observable::{Observable, Observer};
use crate::operators::BasicOperators;
use crate::scheduler::{Async, Scheduler};
use crate::{Subscription, host};

/// A value and when it came. Sent by [`timestamp`](super::TimeOperators::timestamp).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamped<T> {
    /// The source's value.
    pub value: T,
    /// The time on the scheduler's clock.
    pub timestamp: Duration,
}

/// A value and how long it took. Sent by [`time_interval`](super::TimeOperators::time_interval).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timed<T> {
    /// The source's value.
    pub value: T,
    /// The time since the value before it, or since subscribing.
    pub interval: Duration,
}

/// The observable that [`timestamp`](super::TimeOperators::timestamp) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Timestamp<S, Sch = Async> {
    pub(super) source: S,
    pub(super) scheduler: Sch,
}

choose_scheduler!(Timestamp<S> { source });

impl<S: Observable, Sch: Scheduler> Observable for Timestamp<S, Sch> {
    type Item = Stamped<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        host::end_with_host(subscription);
        let stamp = move |value| Stamped {
            value,
            timestamp: self.scheduler.now(),
        };
        self.source.map(stamp).attach(observer, subscription);
    }
}

/// The observable that [`time_interval`](super::TimeOperators::time_interval) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct TimeInterval<S, Sch = Async>(pub(super) Timestamp<S, Sch>);

impl<S, Sch> TimeInterval<S, Sch> {
    /// Uses `scheduler` in place of [`Async`].
    pub fn on<New: Scheduler>(self, scheduler: New) -> TimeInterval<S, New> {
        TimeInterval(self.0.on(scheduler))
    }
}

impl<S: Observable, Sch: Scheduler> Observable for TimeInterval<S, Sch> {
    type Item = Timed<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let mut last = self.0.scheduler.now();
        let measure = move |Stamped { value, timestamp }| Timed {
            value,
            interval: timestamp.saturating_sub(std::mem::replace(&mut last, timestamp)),
        };
        self.0.map(measure).attach(observer, subscription);
    }
}
