//! `map`, `filter`, `filter_map` and `tap`: a closure between the source and the observer.

use crate::Subscription;
use crate::observable::{Observable, Observer, end, forward, stateful};

/// The observable that [`map`](super::BasicOperators::map) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Map<S, F> {
    pub(super) source: S,
    pub(super) project: F,
}

impl<S: Observable, U: 'static, F: FnMut(S::Item) -> U + 'static> Observable for Map<S, F> {
    type Item = U;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<U, S::Error>, subscription: &Subscription) {
        let mut project = self.project;
        let observer = forward(observer, move |out, value| out.on_next(project(value)));
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`filter`](super::BasicOperators::filter) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Filter<S, F> {
    pub(super) source: S,
    pub(super) predicate: F,
}

impl<S: Observable, F: FnMut(&S::Item) -> bool + 'static> Observable for Filter<S, F> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let mut predicate = self.predicate;
        let observer = forward(observer, move |out, value| {
            if predicate(&value) {
                out.on_next(value);
            }
        });
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`filter_map`](super::BasicOperators::filter_map) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct FilterMap<S, F> {
    pub(super) source: S,
    pub(super) project: F,
}

impl<S, U: 'static, F> Observable for FilterMap<S, F>
where
    S: Observable,
    F: FnMut(S::Item) -> Option<U> + 'static,
{
    type Item = U;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<U, S::Error>, subscription: &Subscription) {
        let mut project = self.project;
        let observer = forward(observer, move |out, value| {
            if let Some(value) = project(value) {
                out.on_next(value);
            }
        });
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`tap`](super::BasicOperators::tap) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Tap<S, F> {
    pub(super) source: S,
    pub(super) look: F,
}

impl<S: Observable, F: FnMut(&S::Item) + 'static> Observable for Tap<S, F> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let Self { source, mut look } = self;
        let project = move |value| {
            look(&value);
            value
        };
        Map { source, project }.attach(observer, subscription);
    }
}

/// The observable that [`tap_all`](super::BasicOperators::tap_all) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct TapAll<S, N, X, C> {
    pub(super) source: Tap<S, N>,
    pub(super) error: X,
    pub(super) complete: C,
}

impl<S, N, X, C> Observable for TapAll<S, N, X, C>
where
    S: Observable,
    N: FnMut(&S::Item) + 'static,
    X: FnOnce(&S::Error) + 'static,
    C: FnOnce() + 'static,
{
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let (error, complete) = (self.error, self.complete);
        let observer = stateful(observer, Observer::on_next, |out, ending| {
            ending.as_ref().map_or_else(error, |()| complete());
            end(out, ending);
        });
        self.source.attach(observer, subscription);
    }
}

debug_only!(Map<S, F> { source: S });
debug_only!(FilterMap<S, F> { source: S });
debug_only!(TapAll<S, N, X, C> { source: Tap<S, N> });
debug_only!(Filter<S, F> { source: S });
debug_only!(Tap<S, F> { source: S });
