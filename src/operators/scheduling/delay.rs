use std::time::Duration;

use super::execute_schedule::end_with_host_of;
use super::SchedulingOperators;
use crate::observable::{Observable, Observer};
use crate::operators::junction::Junction;
use crate::operators::BasicOperators;
use crate::scheduler::{Async, Scheduler};
use crate::sources::timer;
use crate::Subscription;

/// The observable that [`delay`](SchedulingOperators::delay) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Delay<S, Sch = Async> {
    pub(super) source: S,
    pub(super) delay: Duration,
    pub(super) scheduler: Sch,
}

impl<S, Sch> Delay<S, Sch> {
    /// Uses `scheduler` in place of [`Async`].
    pub fn on<New: Scheduler>(self, scheduler: New) -> Delay<S, New> {
        Delay {
            source: self.source,
            delay: self.delay,
            scheduler,
        }
    }
}

impl<S: Observable, Sch: Scheduler> Observable for Delay<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        end_with_host_of(subscription, &self.scheduler, self.delay);
        let wait = timer(self.delay)
            .named("delay")
            .on(self.scheduler)
            .fallible();
        self.source
            .delay_when(move |_| wait.clone())
            .attach(observer, subscription);
    }
}

/// The observable that [`delay_when`](SchedulingOperators::delay_when) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct DelayWhen<S, F> {
    pub(super) source: S,
    pub(super) notifier: F,
}

impl<S, N, F> Observable for DelayWhen<S, F>
where
    S: Observable,
    N: Observable<Error = S::Error>,
    F: FnMut(&S::Item) -> N + 'static,
{
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let mut notifier = self.notifier;
        Junction::new(observer, subscription).join(self.source, move |junction, value| {
            let wait = notifier(&value).take(1);
            let mut value = Some(value);
            junction.join(wait, move |junction, _signal| {
                if let Some(value) = value.take() {
                    junction.next(value);
                }
            });
        });
    }
}

debug_only!(DelayWhen<S, F> { source: S });
