//! `merge` and `concat`: a list of sources, all at once or one at a time.

use std::convert::{Infallible, identity};

use super::{CombiningOperators, Either};
use crate::Subscription;
use crate::observable::{List, Observable, Observer, Plan, Shape, Source};
use crate::operators::BasicOperators;
use crate::sources::from_iter;
use crate::subscription::Container;

/// Subscribes to every source at once, and sends their values as they come.
///
/// It completes when they all have. Sources of different types need
/// [`boxed`](Observable::boxed), or the method [`merge`](CombiningOperators::merge).
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(merge([m.cold("-a---c|"), m.cold("---b---d|")])).to_be("-a-b-c-d|");
/// });
/// ```
#[doc(alias = "mergeAll")]
pub fn merge<I: IntoIterator<Item: Observable>>(sources: I) -> MergeAll<I> {
    let in_turn = false;
    MergeAll { sources, in_turn }
}

/// Subscribes to each source when the one before it has completed.
///
/// A list that may have more than 1,024 sources is read only as their turns come, so it may be
/// endless. The last source may be another `concat`, as in paging: that takes no more stack, and no
/// more time per value.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(concat([m.cold("-a-b|"), m.cold("-c-d|")])).to_be("-a-b-c-d|");
///     m.expect(concat((1..).map(|n| of([n]))).take(3)).to_be("(123|)");
/// });
/// ```
#[doc(alias = "concatAll")]
pub fn concat<I: IntoIterator<Item: Observable>>(sources: I) -> MergeAll<I> {
    let in_turn = true;
    MergeAll { sources, in_turn }
}

/// The observable that the functions [`merge`] and [`concat()`] return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct MergeAll<I> {
    sources: I,
    in_turn: bool,
}

impl<S: Observable, I: IntoIterator<Item = S> + 'static> Observable for MergeAll<I> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        if self.in_turn {
            return self.into_plan().attach(observer, subscription);
        }
        Unpaused(self.sources.into_iter())
            .fallible()
            .merge_map(identity)
            .attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<S::Item, S::Error> {
        Plan(match self.in_turn {
            true => Shape::Concat(plans_of(self.sources.into_iter().map(S::into_source))),
            false => Shape::Source(Source::new(self)),
        })
    }
}

/// A list that is read to its end, if it is known to have one, since a subject in it cannot wait.
struct Unpaused<I>(I);

impl<I: Iterator + 'static> Observable for Unpaused<I> {
    type Item = I::Item;
    type Error = Infallible;

    fn attach(self, observer: impl Observer<I::Item, Infallible>, subscription: &Subscription) {
        if self.0.size_hint().1.is_some() {
            Container::of(subscription).ignore_gates_above();
        }
        from_iter(self.0).attach(observer, subscription);
    }
}

/// A short list is read at once, so that a subject that waits in it is only a source.
fn plans_of<S: Observable>(list: impl Iterator<Item = S> + 'static) -> List<S::Item, S::Error> {
    match list.size_hint().1 {
        Some(..=MOST_AT_ONCE) => Box::new(Vec::from_iter(list).into_iter().map(S::into_plan)),
        _ => Box::new(list.map(S::into_plan)),
    }
}

const MOST_AT_ONCE: usize = 1024;

/// The observable that the methods [`merge`](CombiningOperators::merge) and
/// [`concat`](CombiningOperators::concat) return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Merge<A, B>(MergeAll<[Either<A, B>; 2]>);

impl<A, B> Merge<A, B> {
    pub(super) fn new(first: A, second: B, in_turn: bool) -> Self {
        let sources = [Either::First(first), Either::Second(second)];
        Self(MergeAll { sources, in_turn })
    }
}

impl<A: Observable, B: Observable<Item = A::Item, Error = A::Error>> Observable for Merge<A, B> {
    type Item = A::Item;
    type Error = A::Error;

    fn attach(self, observer: impl Observer<A::Item, A::Error>, subscription: &Subscription) {
        self.0.attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<A::Item, A::Error> {
        self.0.into_plan()
    }
}
