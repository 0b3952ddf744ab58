//! Operators that decide what happens after an ending.

mod catch_error;
mod finalize;
mod pause;
mod rounds;

use crate::observable::Observable;
pub use catch_error::CatchError;
pub use finalize::Finalize;
pub use pause::{BackOff, RepeatWhen, RetryWhen};
pub use rounds::{Repeat, Retry, Rounds};

/// Operators that decide what happens after an ending.
///
/// Each has an example, from [`catch_error`](Self::catch_error) on.
pub trait RecoveryOperators: Observable {
    /// When the source fails, carries on with `recover(error)`, whose error type may be another.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// throw(404).catch_error(|status| of([status + 1])).subscribe(|n| assert_eq!(n, 405));
    /// ```
    #[doc(alias = "catchError", alias = "or_else")]
    fn catch_error<N, F>(self, recover: F) -> CatchError<Self, F>
    where
        N: Observable<Item = Self::Item>,
        F: FnOnce(Self::Error) -> N,
    {
        CatchError {
            source: self.into_source(),
            recover,
        }
    }

    /// When the source fails, subscribes to it again, up to `count` times (`usize::MAX`: for ever).
    ///
    /// It does so at once, unless [`after`](Rounds::after), [`back_off`](Rounds::back_off) or
    /// [`when`](Rounds::when) follows.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// use std::time::Duration;
    ///
    /// let event_loop = EventLoop::virtual_time();
    /// event_loop.run(|| {
    ///     throw("refused")
    ///         .retry(4)
    ///         .back_off(Duration::from_secs(1), Duration::from_secs(5))
    ///         .subscribe_all(|()| {}, |error| assert_eq!(error, "refused"), || {})
    /// });
    /// assert_eq!(event_loop.now().as_secs(), 1 + 2 + 4 + 5);
    /// ```
    fn retry(self, count: usize) -> Retry<Self>
    where
        Self: Clone,
    {
        Rounds::new(self.into_source(), count.saturating_add(1))
    }

    /// Runs the source `count` times in all (`usize::MAX`: for ever), one after another.
    ///
    /// It takes the same pauses as [`retry`](Self::retry).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// of([1, 2]).repeat(2).collect().subscribe(|all: Vec<_>| assert_eq!(all, [1, 2, 1, 2]));
    /// ```
    fn repeat(self, count: usize) -> Repeat<Self>
    where
        Self: Clone,
    {
        Rounds::new(self.into_source(), count)
    }

    /// Calls `clean_up` once, after the stream has completed, failed, panicked or been cancelled.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// let busy = BehaviorSubject::<bool>::new(true);
    /// let done = busy.clone();
    /// let download = never().finalize(move || done.next(false)).subscribe(|()| {});
    /// download.unsubscribe();
    /// assert!(!busy.value());
    /// ```
    #[doc(alias = "finally")]
    fn finalize<F: FnOnce()>(self, clean_up: F) -> Finalize<Self, F> {
        Finalize {
            source: self.into_source(),
            clean_up,
        }
    }
}

impl<S: Observable> RecoveryOperators for S {}
