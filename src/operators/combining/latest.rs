//! `combine_latest` and `with_latest_from`: tagged values queue up for one owner of the latest.

use super::Either::{self, First, Second};
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, forward, stateful};
use crate::operators::BasicOperators;
use crate::operators::junction::Junction;

/// Sends the latest value of every source whenever one sends, once they all have.
///
/// It completes when they all have. For two sources of different types, there is the method
/// [`combine_latest`](super::CombiningOperators::combine_latest).
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let latest = combine_latest([m.cold("a---b|"), m.cold("--1--|")]);
///     m.expect(latest).to_be("--x-y|").values([('x', vec!['a', '1']), ('y', vec!['b', '1'])]);
/// });
/// ```
#[doc(alias = "combineLatest")]
pub fn combine_latest<S>(sources: impl IntoIterator<Item = S>) -> CombineLatestAll<S>
where
    S: Observable<Item: Clone>,
{
    CombineLatestAll(sources.into_iter().map(S::into_source).collect())
}

/// The observable that the function [`combine_latest`] returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct CombineLatestAll<S>(Vec<S>);

impl<S: Observable<Item: Clone>> Observable for CombineLatestAll<S> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let mut latest = vec![None; self.0.len()];
        let mut missing = latest.len();
        let combiner = forward(observer, move |out, (index, value): (usize, S::Item)| {
            missing -= usize::from(latest[index].replace(value).is_none());
            if missing == 0 {
                out.on_next(latest.iter().flatten().cloned().collect());
            }
        });
        let junction = Junction::expecting(self.0.len(), combiner, subscription);
        for (index, source) in self.0.into_iter().enumerate() {
            junction.connect(source.map(move |value| (index, value)));
        }
    }
}

/// The observable that the method [`combine_latest`](super::CombiningOperators::combine_latest)
/// returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct CombineLatest<A, B>(pub(super) A, pub(super) B);

impl<A, B> Observable for CombineLatest<A, B>
where
    A: Observable<Item: Clone>,
    B: Observable<Item: Clone, Error = A::Error>,
{
    type Item = (A::Item, B::Item);
    type Error = A::Error;

    fn attach(self, observer: impl Observer<Self::Item, A::Error>, subscription: &Subscription) {
        let (mut first, mut second) = (None, None);
        let combiner = forward(observer, move |out, value: Either<A::Item, B::Item>| {
            match value {
                First(value) => first = Some(value),
                Second(value) => second = Some(value),
            }
            if let (Some(first), Some(second)) = (&first, &second) {
                out.on_next((first.clone(), second.clone()));
            }
        });
        let junction = Junction::expecting(2, combiner, subscription);
        junction.connect(self.0.map(First));
        junction.connect(self.1.map(Second));
    }
}

/// The observable that [`with_latest_from`](super::CombiningOperators::with_latest_from) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct WithLatestFrom<S, B> {
    pub(super) source: S,
    pub(super) other: B,
}

impl<S, B> Observable for WithLatestFrom<S, B>
where
    S: Observable,
    B: Observable<Item: Clone, Error = S::Error>,
{
    type Item = (S::Item, B::Item);
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let mut latest: Option<B::Item> = None;
        let pairer = forward(observer, move |out, value| match (value, &latest) {
            (First(value), Some(latest)) => out.on_next((value, latest.clone())),
            (First(_), None) => {}
            (Second(value), _) => latest = Some(value),
        });
        let out = Subscriber::new(pairer, subscription);
        // Its values fill no queue, so it is never paused.
        let part = subscription.unpaused_child();
        watch(self.other, &out, &part, |out, value| {
            out.next(Second(value))
        });
        self.source.map(First).attach(out, &subscription.child());
    }
}

/// Subscribes to an input whose error ends the stream, and whose completion does not.
pub(super) fn watch<T, S: Observable>(
    input: S,
    out: &Subscriber<T, S::Error>,
    part: &Subscription,
    next: impl FnMut(&mut Subscriber<T, S::Error>, S::Item) + 'static,
) {
    let observer = stateful(out.clone(), next, |out, ending| {
        if let Err(error) = ending {
            out.error(error);
        }
    });
    input.attach(observer, part);
}
