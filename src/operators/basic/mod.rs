//! Operators that need no scheduler and no shared state, and so inline into one loop.

mod errors;
mod map;
mod take;

use std::convert::Infallible;

use crate::observable::Observable;
pub use errors::MapErr;
pub use map::{Filter, Map, Tap};
pub use take::Take;

/// Operators that look at one notification at a time.
pub trait BasicOperators: Observable {
    /// Sends `project(value)` for each value.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// of([21]).map(|n| n * 2).subscribe(|n| assert_eq!(n, 42));
    /// ```
    fn map<U, F: FnMut(Self::Item) -> U>(self, project: F) -> Map<Self, F> {
        Map {
            source: self,
            project,
        }
    }

    /// Sends only the values that `predicate` accepts.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// of([1, 2, 3]).filter(|n| n % 2 == 0).subscribe(|n| assert_eq!(n, 2));
    /// ```
    fn filter<F: FnMut(&Self::Item) -> bool>(self, predicate: F) -> Filter<Self, F> {
        Filter {
            source: self,
            predicate,
        }
    }

    /// Shows each value to `look` before sending it on.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// of([1]).tap(|n| println!("saw {n}")).subscribe(|n| assert_eq!(n, 1));
    /// ```
    #[doc(alias = "inspect")]
    fn tap<F: FnMut(&Self::Item)>(self, look: F) -> Tap<Self, F> {
        Tap { source: self, look }
    }

    /// Sends the first `count` values, then completes and unsubscribes from the source.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// from_iter(0..).take(2).subscribe(|n| assert!(n < 2));
    /// ```
    fn take(self, count: usize) -> Take<Self> {
        Take {
            source: self,
            count,
        }
    }

    /// Fails with `project(error)` when the source fails.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// create(|out: Subscriber<(), u16>| out.error(404))
    ///     .map_err(|status| format!("status {status}"))
    ///     .subscribe_all(|()| {}, |error| assert_eq!(error, "status 404"), || {});
    /// ```
    fn map_err<X, F: FnOnce(Self::Error) -> X>(self, project: F) -> MapErr<Self, F> {
        MapErr {
            source: self,
            project,
        }
    }

    /// Gives a stream that cannot fail any error type, so that it can join one that can.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// let cached: BoxObservable<u32, String> = of([1]).fallible().boxed();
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
