//! `scan`, `reduce` and `collect`: folding the values into one.

use std::fmt;
use std::marker::PhantomData;

use super::flush;
use crate::Subscription;
use crate::observable::{Observable, Observer, forward, stateful};

/// The observable that [`scan`](super::BasicOperators::scan) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Scan<S, A, F> {
    pub(super) source: S,
    pub(super) seed: A,
    pub(super) fold: F,
}

impl<S, A, F> Observable for Scan<S, A, F>
where
    S: Observable,
    A: Clone + 'static,
    F: FnMut(A, S::Item) -> A + 'static,
{
    type Item = A;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<A, S::Error>, subscription: &Subscription) {
        let (mut total, mut fold) = (Some(self.seed), self.fold);
        let observer = forward(observer, move |out, value| {
            if let Some(before) = total.take() {
                out.on_next(total.insert(fold(before, value)).clone());
            }
        });
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`reduce`](super::BasicOperators::reduce) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Reduce<S, A, F> {
    pub(super) source: S,
    pub(super) seed: A,
    pub(super) fold: F,
}

impl<S, A, F> Observable for Reduce<S, A, F>
where
    S: Observable,
    A: 'static,
    F: FnMut(A, S::Item) -> A + 'static,
{
    type Item = A;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<A, S::Error>, subscription: &Subscription) {
        let mut fold = self.fold;
        let observer = stateful(
            Some(self.seed),
            move |total, value| *total = total.take().map(|before| fold(before, value)),
            |total, ending| flush(observer, total, ending),
        );
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`collect`](super::BasicOperators::collect) returns.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Collect<S, C>(pub(super) S, pub(super) PhantomData<fn() -> C>);

impl<S: Observable, C: Default + Extend<S::Item> + 'static> Observable for Collect<S, C> {
    type Item = C;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<C, S::Error>, subscription: &Subscription) {
        let collector = stateful(
            C::default(),
            |all, value| all.extend([value]),
            |all, ending| flush(observer, [all], ending),
        );
        self.0.attach(collector, subscription);
    }
}

impl<S: Clone, C> Clone for Collect<S, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<S: fmt::Debug, C> fmt::Debug for Collect<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Collect").field(&self.0).finish()
    }
}

debug_only!(Scan<S, A, F> { source: S });
debug_only!(Reduce<S, A, F> { source: S });
