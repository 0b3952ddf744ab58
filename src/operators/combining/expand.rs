//! `expand`: a `merge_map` whose inner values come round again.

use std::cell::Cell;
use std::rc::Rc;

use super::Either;
use super::merge_map::{Route, checked_limit, merge_into};
use crate::Subscription;
use crate::observable::{Observable, Observer, Pace, RUN_AHEAD, Subscriber};
use crate::subscription::{Container, Kind};

/// The observable that [`expand`](super::CombiningOperators::expand) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Expand<S, F> {
    pub(super) source: S,
    pub(super) project: F,
    pub(super) limit: usize,
}

impl<S, F> Expand<S, F> {
    /// Runs at most `limit` inner observables at once. A value is sent when its turn comes.
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    #[track_caller]
    #[doc(alias = "concurrent")]
    pub fn limit(self, limit: usize) -> Self {
        let limit = checked_limit(limit);
        Self { limit, ..self }
    }
}

impl<S, N, F> Observable for Expand<S, F>
where
    S: Observable<Item: Clone>,
    N: Observable<Item = S::Item, Error = S::Error>,
    F: FnMut(S::Item) -> N + 'static,
{
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let (sent, mut project, mut count) = (out.clone(), self.project, 0);
        let has_listened = Rc::<Cell<bool>>::default();
        let project = move |value: S::Item| {
            sent.next(value.clone());
            count += 1;
            Step {
                inner: (!sent.is_closed()).then(|| project(value)),
                may_wait: count > RUN_AHEAD && !has_listened.get(),
                has_listened: has_listened.clone(),
            }
        };
        merge_into::<Back, _, _>(self.source, project, self.limit, out);
    }
}

struct Back;

impl<T> Route<T, T> for Back {
    fn route(value: T) -> Either<T, T> {
        Either::First(value)
    }
}

/// An inner observable that is not subscribed to while the consumer is behind.
struct Step<N> {
    inner: Option<N>,
    may_wait: bool,
    /// A step that listens to a subject would miss values if it waited.
    has_listened: Rc<Cell<bool>>,
}

impl<N: Observable> Observable for Step<N> {
    type Item = N::Item;
    type Error = N::Error;

    fn attach(self, observer: impl Observer<N::Item, N::Error>, subscription: &Subscription) {
        let part = Container::of(subscription);
        if let Some(gate) = part.closed_gate(Kind::Iterator).filter(|_| self.may_wait) {
            let subscription = subscription.clone();
            let resume = move || self.attach(observer, &subscription);
            return Pace::new().pause(&part).wait(&gate, Kind::Iterator, resume);
        }
        if let Some(inner) = self.inner {
            inner.attach(observer, subscription);
            self.has_listened.set(part.listens());
        }
    }
}

debug_only!(Expand<S, F> { source: S });
