use std::time::Duration;

use super::spans::{collect_in_spans, Collector, Plan};
use crate::observable::{end, BoxObservable, Guarded, Observable, Observer, Subject};
use crate::scheduler::{Async, Scheduler};
use crate::Subscription;

/// The observable that [`window_time`](super::TimeOperators::window_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct WindowTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) plan: Plan,
    pub(super) scheduler: Sch,
}

choose_scheduler!(WindowTime<S> { source, plan });

impl<S, Sch> WindowTime<S, Sch> {
    /// Completes a window early when it has had `max_size` values.
    ///
    /// # Panics
    ///
    /// If `max_size` is zero.
    #[track_caller]
    #[doc(alias = "maxWindowSize")]
    pub fn max_size(mut self, max_size: usize) -> Self {
        self.plan.set_max_size(max_size);
        self
    }

    /// Opens a window every `period`, not as the last one ends. They may overlap or leave gaps.
    #[doc(alias = "windowCreationInterval")]
    pub fn every(mut self, period: Duration) -> Self {
        self.plan.every = Some(period);
        self
    }
}

impl<S: Observable<Item: Clone, Error: Clone>, Sch: Scheduler> Observable for WindowTime<S, Sch> {
    type Item = BoxObservable<S::Item, S::Error>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let windows = Windows(Guarded::new(observer, subscription));
        collect_in_spans(
            self.source,
            self.plan,
            self.scheduler,
            windows,
            subscription,
        );
    }
}

struct Windows<O>(O);

impl<T, E, O> Collector<T, E> for Windows<O>
where
    T: Clone + 'static,
    E: Clone + 'static,
    O: Observer<BoxObservable<T, E>, E>,
{
    type Contents = Subject<T, E>;

    fn open(&mut self) -> Subject<T, E> {
        let window = Subject::new();
        self.0.on_next(window.clone().boxed());
        window
    }

    fn copy(&self, value: &T) -> T {
        value.clone()
    }

    #[inline]
    fn add(window: &mut Subject<T, E>, value: T) {
        window.next(value);
    }

    fn finish(&mut self, window: Subject<T, E>) {
        window.complete();
    }

    fn end(self, open: impl Iterator<Item = Subject<T, E>>, ending: Result<(), E>) {
        open.for_each(|window| end(window, ending.clone()));
        end(self.0, ending);
    }
}
