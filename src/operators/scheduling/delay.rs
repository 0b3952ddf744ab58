use std::time::Duration;

use super::delivery::DeliveryTask;
use crate::Subscription;
use crate::observable::{Notification, Observable, Observer, stateful};
use crate::operators::BasicOperators;
use crate::operators::junction::Junction;
use crate::scheduler::{Async, Scheduler};

/// The observable that [`delay`](super::SchedulingOperators::delay) returns.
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
        let task = DeliveryTask::new(observer, subscription, self.scheduler, self.delay);
        trace!(task.is_delay.set(true));
        let source = task.source();
        let observer = stateful(
            task,
            |task, value| task.send(Notification::Next(value)),
            |task, ending| match ending {
                Ok(()) => task.complete_when_empty(),
                Err(error) => task.out.error(error),
            },
        );
        self.source.attach(observer, &source);
    }
}

/// The observable that [`delay_when`](super::SchedulingOperators::delay_when) returns.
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
