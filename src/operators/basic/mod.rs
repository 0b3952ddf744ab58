//! Operators that need no scheduler and no shared state, and so (but for `start_with`) inline
//! into one loop.

mod accumulate;
mod batch;
mod errors;
mod map;
mod select;
mod start_with;
mod take;

use std::convert::Infallible;
use std::marker::PhantomData;

use crate::observable::Observable;
pub use accumulate::{Collect, Reduce, Scan};
pub(crate) use batch::flush;
pub use batch::{BufferCount, Pairwise, SlidingBuffers};
pub use errors::MapErr;
pub use map::{Filter, FilterMap, Map, Tap, TapAll};
pub use select::{DistinctUntilChanged, Skip, TakeWhile};
pub use start_with::StartWith;
pub use take::Take;

/// Operators that look at one notification at a time.
///
/// Each has an example, from [`map`](Self::map) on.
pub trait BasicOperators: Observable {
    /// Sends `project(value)` for each value.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([1, 2, 3]).map(|n| n * 2)).to_be("(246|)");
    /// });
    /// ```
    ///
    /// A closure of the wrong type is reported at the call, as "type mismatch in closure
    /// arguments", with both signatures:
    ///
    /// ```compile_fail,E0631
    /// use rx_scheduler::prelude::*;
    ///
    /// let _ = of([21_u32]).map(|text: String| text.len());
    /// ```
    fn map<U, F: FnMut(Self::Item) -> U>(self, project: F) -> Map<Self, F> {
        Map {
            source: self.into_source(),
            project,
        }
    }

    /// Sends only the values that `predicate` accepts.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([1, 2, 3, 4]).filter(|n| n % 2 == 0)).to_be("(24|)");
    /// });
    /// ```
    fn filter<F: FnMut(&Self::Item) -> bool>(self, predicate: F) -> Filter<Self, F> {
        Filter {
            source: self.into_source(),
            predicate,
        }
    }

    /// Sends what `project` returns for each value, unless that is `None`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let digits = m.cold("-1-x-3|").filter_map(|c| c.to_digit(10));
    ///     m.expect(digits).to_be("-1---3|");
    /// });
    /// ```
    fn filter_map<U, F: FnMut(Self::Item) -> Option<U>>(self, project: F) -> FilterMap<Self, F> {
        FilterMap {
            source: self.into_source(),
            project,
        }
    }

    /// Shows each value to `look` before sending it on.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// of([1]).tap(|n| println!("saw {n}")).subscribe(|n| println!("got {n}"));
    /// # assert_eq!(*OUT.lock().unwrap(), ["saw 1", "got 1"]);
    /// ```
    #[doc(alias = "inspect")]
    fn tap<F: FnMut(&Self::Item)>(self, look: F) -> Tap<Self, F> {
        Tap {
            source: self.into_source(),
            look,
        }
    }

    /// Like [`tap`](Self::tap), with a closure for each of the three notifications. To see
    /// unsubscribing too, add [`finalize`](super::RecoveryOperators::finalize).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let watched = of([1]).fallible().concat(throw("lost")).tap_all(
    ///     |n| println!("saw {n}"),
    ///     |error| println!("saw {error}"),
    ///     || println!("saw the end"),
    /// );
    /// watched.catch_error(|_| empty()).subscribe(drop);
    /// # assert_eq!(*OUT.lock().unwrap(), ["saw 1", "saw lost"]);
    /// ```
    #[doc(alias = "tap", alias = "inspect_err")]
    fn tap_all<N, X, C>(self, next: N, error: X, complete: C) -> TapAll<Self, N, X, C>
    where
        N: FnMut(&Self::Item),
        X: FnOnce(&Self::Error),
        C: FnOnce(),
    {
        TapAll {
            source: self.tap(next),
            error,
            complete,
        }
    }

    /// Sends the first `count` values, then completes and unsubscribes from the source.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-b-c|").take(2)).to_be("-a-(b|)");
    /// });
    /// ```
    fn take(self, count: usize) -> Take<Self> {
        Take {
            source: self.into_source(),
            count,
        }
    }

    /// Sends values while `predicate` accepts them, and completes at the first that it refuses.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(from_iter(1..).take_while(|n| *n < 3)).to_be("(12|)");
    /// });
    /// ```
    #[doc(alias = "takeWhile")]
    fn take_while<F: FnMut(&Self::Item) -> bool>(self, predicate: F) -> TakeWhile<Self, F> {
        TakeWhile {
            source: self.into_source(),
            predicate,
            inclusive: false,
        }
    }

    /// Drops the first `count` values.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-b-c|").skip(2)).to_be("-----c|");
    /// });
    /// ```
    fn skip(self, count: usize) -> Skip<Self> {
        Skip {
            source: self.into_source(),
            count,
        }
    }

    /// Drops a value that equals the last one sent.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-a-b-a|").distinct_until_changed()).to_be("-a---b-a|");
    /// });
    /// ```
    #[doc(alias = "distinctUntilChanged", alias = "dedup")]
    fn distinct_until_changed(self) -> DistinctUntilChanged<Self>
    where
        Self::Item: Clone + PartialEq,
    {
        DistinctUntilChanged(self.into_source())
    }

    /// Sends `first`, and then subscribes to the source.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("--b-c|").start_with('a')).to_be("a-b-c|");
    /// });
    /// ```
    #[doc(alias = "startWith")]
    fn start_with(self, first: Self::Item) -> StartWith<Self> {
        StartWith {
            source: self.into_source(),
            first,
        }
    }

    /// Folds each value into a total that starts as `seed`, and sends every new total.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([1, 2, 3]).scan(0, |sum, n| sum + n)).to_be("(136|)");
    /// });
    /// ```
    fn scan<A: Clone, F: FnMut(A, Self::Item) -> A>(self, seed: A, fold: F) -> Scan<Self, A, F> {
        Scan {
            source: self.into_source(),
            seed,
            fold,
        }
    }

    /// Like [`scan`](Self::scan), but sends only the last total, when the source completes. With no
    /// values, that is `seed`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([1, 2, 3]).reduce(0, |sum, n| sum + n)).to_be("(6|)");
    /// });
    /// ```
    #[doc(alias = "fold")]
    fn reduce<A, F: FnMut(A, Self::Item) -> A>(self, seed: A, fold: F) -> Reduce<Self, A, F> {
        Reduce {
            source: self.into_source(),
            seed,
            fold,
        }
    }

    /// Sends each value but the first together with the one before it.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let pairs = m.cold("-a-b-c|").pairwise();
    ///     m.expect(pairs).to_be("---x-y|").values([('x', ('a', 'b')), ('y', ('b', 'c'))]);
    /// });
    /// ```
    fn pairwise(self) -> Pairwise<Self>
    where
        Self::Item: Clone,
    {
        Pairwise(self.into_source())
    }

    /// Sends the values `size` at a time. Completion sends those that are left.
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
    ///     let values = [('x', vec!['a', 'b']), ('y', vec!['b', 'c']), ('z', vec!['c'])];
    ///     let source = m.cold("-a-b-c-|");
    ///     m.expect(source.clone().buffer_count(2)).to_be("---x---(z|)").values(values.clone());
    ///     m.expect(source.buffer_count(2).every(1)).to_be("---x-y-(z|)").values(values);
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "bufferCount", alias = "chunks")]
    fn buffer_count(self, size: usize) -> BufferCount<Self> {
        assert!(size > 0, "a buffer's size must be at least 1");
        BufferCount {
            source: self.into_source(),
            size,
        }
    }

    /// Sends all the values as one collection when the source completes.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let word = m.cold("-r-x-|").collect::<String>();
    ///     m.expect(word).to_be("-----(w|)").values([('w', "rx".to_string())]);
    /// });
    /// ```
    #[doc(alias = "toArray")]
    fn collect<C: Default + Extend<Self::Item>>(self) -> Collect<Self, C> {
        Collect(self.into_source(), PhantomData)
    }

    /// Fails with `project(error)` when the source fails.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let reply = m.cold("-a-#").error(404).map_err(|status| format!("status {status}"));
    ///     m.expect(reply).to_be("-a-#").error("status 404".to_string());
    /// });
    /// ```
    fn map_err<X, F: FnOnce(Self::Error) -> X>(self, project: F) -> MapErr<Self, F> {
        MapErr {
            source: self.into_source(),
            project,
        }
    }

    /// Gives a stream that cannot fail any error type, so that it can join one that can.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let cached: BoxObservable<u32, String> = of([1]).fallible().boxed();
    ///     m.expect(cached).to_be("(1|)");
    /// });
    /// ```
    fn fallible<X>(self) -> Fallible<Self, X>
    where
        Self: Observable<Error = Infallible>,
    {
        self.map_err(|never| match never {})
    }
}

impl<S: Observable> BasicOperators for S {}

/// The observable that [`fallible`](BasicOperators::fallible) returns.
pub type Fallible<S, E> = MapErr<S, fn(Infallible) -> E>;
