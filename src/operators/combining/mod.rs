//! Operators with more than one source, or more than one subscriber.
//!
//! The compiler quotes the line of a bound that is not met, so a comment there is a hint to users.

mod either;
mod expand;
mod group;
mod group_by;
mod latest;
mod merge;
mod merge_map;
mod race;
mod share;
mod signals;
mod switch_map;
mod zip;

use std::hash::Hash;
use std::time::Duration;

use crate::observable::{Observable, Reusable};
use crate::scheduler::Async;
use either::Either;
pub use expand::Expand;
pub use group::Group;
pub use group_by::GroupBy;
pub use latest::{CombineLatest, CombineLatestAll, WithLatestFrom, combine_latest};
pub use merge::{Merge, MergeAll, concat, merge};
pub use merge_map::MergeMap;
#[cfg(feature = "futures")]
pub(crate) use merge_map::checked_limit;
pub use race::{Race, RaceAll, race};
pub use share::{Share, ShareReplay};
pub use signals::{Buffer, SkipUntil, TakeUntil};
pub use switch_map::{ExhaustMap, SwitchMap};
pub use zip::{Last, Zip, ZipAll, fork_join, zip};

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

    /// Pairs the first values of both sources, then the second, and so on. It completes when one has
    /// completed and all its values are used. One that is 16 values ahead is paused, if it can be.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let pairs = m.cold("-a---b|").zip(from_iter(1..).fallible());
    ///     m.expect(pairs).to_be("-x---y|").values([('x', ('a', 1)), ('y', ('b', 2))]);
    /// });
    /// ```
    #[doc(alias = "zipWith")]
    fn zip<B>(self, other: B) -> Zip<Self, B>
    where
        B: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Zip(self.into_source(), other.into_source())
    }

    /// Waits for both sources to complete, and sends their last values as a pair. If one completes
    /// without a value, so does this, at once.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let both = m.cold("-a-b|").fork_join(of([1]).fallible());
    ///     m.expect(both).to_be("----(x|)").values([('x', ('b', 1))]);
    /// });
    /// ```
    #[doc(alias = "forkJoin", alias = "join")]
    fn fork_join<B>(self, other: B) -> Zip<Last<Self>, Last<B>>
    where
        B: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Zip(Last::new(self), Last::new(other))
    }

    /// Follows whichever source sends a value first, and unsubscribes from the other. As in RxJS, one
    /// that completes or fails before then ends the stream.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("---a|").race(m.cold("-b---c|"))).to_be("-b---c|");
    /// });
    /// ```
    #[doc(alias = "raceWith")]
    fn race<B>(self, other: B) -> Race<Self, B>
    where
        B: Observable<Item = Self::Item, Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Race(self.into_source(), other.into_source())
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

    /// Drops values until `notifier` sends one. If that completes first, it drops them all.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-a-b-c-d|");
    ///     let ready = m.cold(" ----x");
    ///     m.expect(source.skip_until(ready)).to_be("-----c-d|");
    /// });
    /// ```
    #[doc(alias = "skipUntil")]
    fn skip_until<N>(self, notifier: N) -> SkipUntil<Self, N>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
    {
        SkipUntil {
            source: self.into_source(),
            notifier: notifier.into_source(),
        }
    }

    /// Collects values, and sends them as a `Vec` whenever `notifier` sends a value, and on completion.
    /// It sends an empty one too, unless the source is paused.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-a-b---c-|");
    ///     let cuts = m.cold("  ----x-x");
    ///     let values = [('x', vec!['a', 'b']), ('y', vec![]), ('z', vec!['c'])];
    ///     m.expect(source.buffer(cuts)).to_be("----x-y--(z|)").values(values);
    /// });
    /// ```
    fn buffer<N>(self, notifier: N) -> Buffer<Self, N>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
    {
        Buffer {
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

    /// Subscribes to `project(value)` for a value, and drops those that come before that has completed.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let clicks = m.cold("a-b--c---|");
    ///     let wait = m.time("  ---|");
    ///     let saves = clicks.exhaust_map(move |click| of([click]).delay(wait).fallible());
    ///     m.expect(saves).to_be("---a----c|");
    /// });
    /// ```
    #[doc(alias = "exhaustMap")]
    fn exhaust_map<N, F>(self, project: F) -> ExhaustMap<Self, F>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        ExhaustMap(self.switch_map(project))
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

    /// Sends each value, subscribes to `project(value)`, and does the same with that one's values.
    ///
    /// Use it to follow pages or walk a tree. It needs no deep stack, and after 128 values it takes no
    /// further step while its consumer is behind, unless the last step listened to a subject or a
    /// `create`, whose values it might then miss.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let wait = m.time("--|");
    ///     let next_page = move |page: u32| from_iter((page < 3).then_some(page + 1)).delay(wait);
    ///     m.expect(of([1]).expand(next_page)).to_be("1-2-(3|)");
    /// });
    /// ```
    fn expand<N, F>(self, project: F) -> Expand<Self, F>
    where
        Self::Item: Clone,
        N: Observable<Item = Self::Item, Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        Expand {
            source: self.into_source(),
            project,
            limit: usize::MAX,
        }
    }

    /// Sorts the values by `key_of(&value)`, and sends a [`Group`] for each new key, just before its
    /// first value. Follow it with a `merge_map` that has no `limit`, so that none misses a value.
    ///
    /// A group stays open until the source ends. Where new keys keep coming, add
    /// [`expire_after`](GroupBy::expire_after). To bound their number as well, group each window of a
    /// [`window_time`](super::TimeOperators::window_time) that has a `max_size`.
    ///
    /// The source is paused when 16 values are queuing at a consumer that all the groups feed, or 128
    /// for one group. It goes on while the stream of groups, or any group, has a subscriber.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let quiet = m.time("---|");
    ///     let edits = m.cold("-aAbB----c----|").group_by(char::is_ascii_uppercase);
    ///     let saves = edits.expire_after(10 * quiet).merge_map(move |one| one.debounce_time(quiet));
    ///     m.expect(saves).to_be("------bB----c-|");
    /// });
    /// ```
    #[doc(alias = "groupBy")]
    fn group_by<K, F>(self, key_of: F) -> GroupBy<Self, F>
    where
        Self::Item: Clone,
        Self::Error: Clone, // If it is not, put `map_err(Arc::new)` first.
        K: Clone + Eq + Hash,
        F: FnMut(&Self::Item) -> K,
    {
        GroupBy {
            source: self.into_source(),
            key_of,
            idle: Duration::MAX,
            scheduler: Async,
        }
    }

    /// Lets every clone of the result share one subscription to the source.
    ///
    /// The first subscriber starts the source and the last to leave stops it. After that, or after
    /// an ending, the next subscriber starts it anew. A panic unsubscribes them all.
    ///
    /// A source that is not `Clone` could not be started anew, and has [a `share` of its
    /// own](crate::observable::OnceObservable::share). `from_stream` and a channel have that one
    /// directly, and any other pipeline after [`boxed_once`](Observable::boxed_once). For an error
    /// that is not `Clone`, such as `anyhow::Error`, put `map_err(Arc::new)` first.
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
        Self: Reusable,
        Self::Item: Clone,
        Self::Error: Clone, // If it is not, put `map_err(Arc::new)` first.
    {
        Share::new(self.into_source(), Self::clone)
    }

    /// Like [`share`](Self::share), and first sends a new subscriber the latest `size` values.
    ///
    /// As in RxJS, the source goes on when its last subscriber leaves, unless you add
    /// [`reset_when_unused`](ShareReplay::reset_when_unused). Completion is remembered, and after an error
    /// the next subscriber starts anew. The source stops once no subscriber and no clone is left.
    ///
    /// # Panics
    ///
    /// If `size` is zero.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-a-b---c|");
    ///     let cached = source.clone().share_replay(1);
    ///     m.expect_during(cached.clone(), "^-!").to_be("-a");
    ///     m.expect_during(cached.clone(), "-----^").to_be("-----b-c|");
    ///     m.expect_during(cached, "----------^").to_be("----------(c|)");
    ///     m.expect_subscriptions(&source, ["^-------!"]);
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "shareReplay", alias = "cache")]
    fn share_replay(self, size: usize) -> ShareReplay<Self>
    where
        Self: Reusable,
        Self::Item: Clone,
        Self::Error: Clone, // If it is not, put `map_err(Arc::new)` first.
    {
        self.share().replaying(size)
    }
}

impl<S: Observable> CombiningOperators for S {}
