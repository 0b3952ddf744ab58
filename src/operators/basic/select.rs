//! `skip`, `take_while` and `distinct_until_changed`: which values are sent.

use super::BasicOperators;
use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, end, stateful};

/// The observable that [`skip`](BasicOperators::skip) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Skip<S> {
    pub(super) source: S,
    pub(super) count: usize,
}

impl<S: Observable> Observable for Skip<S> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let mut left = self.count;
        let is_past = move |_: &S::Item| {
            let is_past = left == 0;
            left = left.saturating_sub(1);
            is_past
        };
        self.source.filter(is_past).attach(observer, subscription);
    }
}

/// The observable that [`take_while`](BasicOperators::take_while) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct TakeWhile<S, F> {
    pub(super) source: S,
    pub(super) predicate: F,
    pub(super) inclusive: bool,
}

impl<S, F> TakeWhile<S, F> {
    /// Also sends the value that the predicate refuses.
    pub fn inclusive(mut self) -> Self {
        self.inclusive = true;
        self
    }
}

impl<S: Observable, F: FnMut(&S::Item) -> bool + 'static> Observable for TakeWhile<S, F> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let (mut predicate, inclusive) = (self.predicate, self.inclusive);
        let observer = stateful(
            Some(Guarded::new(observer, subscription)),
            move |slot, value| {
                let Some(out) = slot else { return };
                let accepted = predicate(&value);
                if accepted || inclusive {
                    out.on_next(value);
                }
                if let Some(out) = slot.take_if(|_| !accepted) {
                    out.on_complete();
                }
            },
            |slot, ending| {
                if let Some(out) = slot {
                    end(out, ending);
                }
            },
        );
        self.source.attach(observer, subscription);
    }
}

/// The observable that [`distinct_until_changed`](BasicOperators::distinct_until_changed) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct DistinctUntilChanged<S>(pub(super) S);

impl<S: Observable<Item: Clone + PartialEq>> Observable for DistinctUntilChanged<S> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let mut last = None;
        let is_new = move |value: &S::Item| {
            let is_new = last.as_ref() != Some(value);
            if is_new {
                last = Some(value.clone());
            }
            is_new
        };
        self.0.filter(is_new).attach(observer, subscription);
    }
}

debug_only!(TakeWhile<S, F> { source: S });
