//! Operators with more than one source, or more than one subscriber.
//!
//! The compiler quotes the line of a bound that is not met, so a comment there is a hint to users.

mod latest;
mod merge;
mod merge_map;
mod share;
mod switch_map;
mod take_until;

use crate::observable::Observable;
pub use latest::{combine_latest, CombineLatest, CombineLatestAll, WithLatestFrom};
pub use merge::{concat, merge, Merge, MergeAll};
pub use merge_map::MergeMap;
pub use share::Share;
pub use switch_map::SwitchMap;
pub use take_until::TakeUntil;

/// One of two sources, or a value from one of them.
#[derive(Clone, Debug)]
enum Either<A, B> {
    First(A),
    Second(B),
}

/// Operators with more than one source, or more than one subscriber.
///
/// The sources have one error type, and an error from any of them ends the stream. To join one
/// that cannot fail to one that can, call [`fallible`](super::BasicOperators::fallible) on it.
pub trait CombiningOperators: Observable {
    /// Sends the values of both sources as they come, and completes when both have.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a---c|").merge(m.cold("---b---d|"))).to_be("-a-b-c-d|");
    /// });
    /// ```
    #[doc(alias = "mergeWith")]
    fn merge<B>(self, other: B) -> Merge<Self, B>
    where
        B: Observable<Item = Self::Item, Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Merge::new(self.into_source(), other.into_source(), false)
    }

    /// Subscribes to `other` when this source has completed.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-b|").concat(m.cold("-c-#"))).to_be("-a-b-c-#");
    /// });
    /// ```
    #[doc(alias = "concatWith", alias = "chain")]
    fn concat<B>(self, other: B) -> Merge<Self, B>
    where
        B: Observable<Item = Self::Item, Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Merge::new(self.into_source(), other.into_source(), true)
    }

    /// Sends the latest pair whenever either source sends, once both have.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let pairs = m.cold("a---b|").combine_latest(m.cold("--1--|"));
    ///     m.expect(pairs).to_be("--x-y|").values([('x', ('a', '1')), ('y', ('b', '1'))]);
    /// });
    /// ```
    #[doc(alias = "combineLatestWith")]
    fn combine_latest<B>(self, other: B) -> CombineLatest<Self, B>
    where
        Self::Item: Clone,
        B: Observable<Item: Clone, Error = Self::Error>, // See `fallible` and `map_err`.
    {
        CombineLatest(self.into_source(), other.into_source())
    }

    /// Pairs each value with the latest from `other`, and drops those that come before its first.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let pairs = m.cold("a---b|").with_latest_from(m.cold("-12--|"));
    ///     m.expect(pairs).to_be("----x|").values([('x', ('b', '2'))]);
    /// });
    /// ```
    #[doc(alias = "withLatestFrom")]
    fn with_latest_from<B>(self, other: B) -> WithLatestFrom<Self, B>
    where
        B: Observable<Item: Clone, Error = Self::Error>, // See `fallible` and `map_err`.
    {
        WithLatestFrom {
            source: self.into_source(),
            other: other.into_source(),
        }
    }

    /// Completes when `notifier` sends a value. The notifier's own completion changes nothing.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-a-b-c-d|");
    ///     let stop = m.cold("  ----x");
    ///     m.expect(source.take_until(stop)).to_be("-a-b|");
    /// });
    /// ```
    #[doc(alias = "takeUntil")]
    fn take_until<N>(self, notifier: N) -> TakeUntil<Self, N>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
    {
        TakeUntil {
            source: self.into_source(),
            notifier: notifier.into_source(),
        }
    }

    /// Subscribes to `project(value)` for each value, and unsubscribes from the one before it.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let queries = m.cold("a-b-----c---|");
    ///     let expected = "      -----b-----c|";
    ///     let wait = m.time("---|");
    ///     let answers = queries.switch_map(move |query| of([query]).delay(wait).fallible());
    ///     m.expect(answers).to_be(expected);
    /// });
    /// ```
    ///
    /// A closure of the wrong type is reported at the call, here as "the trait `Observable` is not
    /// implemented for `u32`":
    ///
    /// ```compile_fail,E0277
    /// use rx_scheduler::prelude::*;
    ///
    /// let _ = of([1_u32]).switch_map(|n| n + 1);
    /// ```
    #[doc(alias = "switchMap")]
    fn switch_map<N, F>(self, project: F) -> SwitchMap<Self, F>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        SwitchMap {
            source: self.into_source(),
            project,
        }
    }

    /// Subscribes to `project(value)` for each value, and sends all their values as they come.
    ///
    /// [`limit`](MergeMap::limit) says how many may run at once.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let wait = m.time("-----|");
    ///     let download = move |file| of([file]).delay(wait);
    ///     m.expect(from_iter(1..=5).merge_map(download).limit(2)).to_be("-----(12)-(34)-(5|)");
    /// });
    /// ```
    #[doc(alias = "mergeMap", alias = "flat_map")]
    fn merge_map<N, F>(self, project: F) -> MergeMap<Self, F>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        MergeMap {
            source: self.into_source(),
            project,
            limit: usize::MAX,
        }
    }

    /// Like [`merge_map`](Self::merge_map), one at a time and in order. While one runs, a source
    /// that can wait is paused.
    ///
    /// As in RxJS, the next inner observable starts inside the completion of the last. After 16
    /// such starts the stack unwinds first, so any number of them can complete at once.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    /// use std::time::Duration;
    ///
    /// marbles(|m| {
    ///     let after_that_long = |n| of([n]).delay(Duration::from_millis(n));
    ///     m.expect(of([3, 1, 2]).concat_map(after_that_long)).to_be("---31-(2|)");
    /// });
    /// ```
    #[doc(alias = "concatMap")]
    fn concat_map<N, F>(self, project: F) -> MergeMap<Self, F>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        self.merge_map(project).limit(1)
    }

    /// Lets every clone of the result share one subscription to the source.
    ///
    /// The first subscriber starts the source and the last to leave stops it. After that, or after
    /// an ending, the next subscriber starts it anew. A panic unsubscribes them all.
    ///
    /// A source that can wait is paused when every subscriber is behind, or when 1,024 values are
    /// queuing for one. That limit does not hold for a `concat_map` or `limit` while one of its inner
    /// streams is itself a subscriber, since that may be waiting for any later value.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-a-b-c|");
    ///     let shared = source.clone().share();
    ///     m.expect(shared.clone()).to_be("-a-b-c|");
    ///     m.expect_during(shared, "--^").to_be("---b-c|");
    ///     m.expect_subscriptions(&source, ["^-----!"]);
    /// });
    /// ```
    fn share(self) -> Share<Self>
    where
        Self: Clone + Observable<Item: Clone, Error: Clone>,
    {
        Share::new(self.into_source())
    }
}

impl<S: Observable> CombiningOperators for S {}
