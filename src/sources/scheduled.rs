use std::convert::Infallible;

use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, Pace};
use crate::scheduler::Scheduler;
use crate::subscription::{Container, Kind};

/// Sends each item from its own turn on `scheduler`, and completes in one more.
///
/// It takes an item only when its turn comes, so the iterator may be endless. After 128 items
/// it pauses whenever its consumer is behind.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.animate("-x-x-x-x");
///     m.expect(scheduled(1..=3, AnimationFrame)).to_be("-1-2-3-|");
/// });
/// ```
pub fn scheduled<I: IntoIterator, Sch: Scheduler>(items: I, scheduler: Sch) -> Scheduled<I, Sch> {
    Scheduled { items, scheduler }
}

/// The observable that [`scheduled`] returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Scheduled<I, Sch> {
    items: I,
    scheduler: Sch,
}

impl<I: IntoIterator + 'static, Sch: Scheduler> Observable for Scheduled<I, Sch> {
    type Item = I::Item;
    type Error = Infallible;

    fn attach(self, observer: impl Observer<I::Item, Infallible>, subscription: &Subscription) {
        let (mut items, mut pace) = (self.items.into_iter(), Pace::new());
        let stream = Container::of(subscription);
        let action = self.scheduler.action(move |action, mut out: Guarded<_>| {
            if let Some(gate) = pace.gate(&stream) {
                let action = action.clone();
                return (pace.pause(&stream))
                    .wait(&gate, Kind::Stream, move || action.schedule(out));
            }
            stream.protect(|| match items.next() {
                Some(item) => {
                    out.on_next(item);
                    action.schedule(out);
                }
                None => out.on_complete(),
            });
        });
        subscription.add(action.clone());
        trace!(subscription.scheduling_for("scheduled"));
        action.schedule(Guarded::new(observer, subscription));
    }
}
