use crate::Subscription;
use crate::observable::{Observable, Observer, OnceObservable, Plan, Shape};

/// Calls `make` when it is subscribed to, and subscribes to the result.
///
/// Each attempt of a `retry` runs a fresh clone of the closure. So state that must last from one to
/// the next goes behind an `Rc`.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let time = defer(|| of([Async.now().as_millis()]));
///     m.expect_during(time, "-----^").to_be("-----(5|)");
/// });
/// ```
pub fn defer<S: Observable, F: FnOnce() -> S>(make: F) -> Defer<F> {
    Defer(make)
}

/// The observable that [`defer`] returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Defer<F>(F);

impl<S: Observable, F: FnOnce() -> S + 'static> Observable for Defer<F> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        (self.0)().attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<S::Item, S::Error> {
        Plan(Shape::Later(OnceObservable::lazy(self.0)))
    }
}

debug_only!(Defer<F> {});
