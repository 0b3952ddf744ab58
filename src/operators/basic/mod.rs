//! Operators that need no scheduler and no shared state, and so (but for `start_with`) inline
//! into one loop.

mod accumulate;
mod errors;
mod map;
mod select;
mod start_with;
mod take;

use std::convert::Infallible;
use std::marker::PhantomData;

use crate::observable::Observable;
pub use accumulate::{Collect, Scan};
pub use errors::MapErr;
pub use map::{Filter, Map, Tap};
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
