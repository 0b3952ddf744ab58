//! Operators that decide what happens after an ending.

mod catch_error;
mod finalize;
mod pause;
mod rounds;

use crate::observable::{Observable, Reusable};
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
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-#").catch_error(|_error| of(['z']))).to_be("-a-(z|)");
    /// });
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
    /// A future runs only once. To retry an async call, make it in a closure:
    /// `defer(move || from_try_future(call())).retry(3)`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let attempt = m.cold("a#");
    ///     let (first, longest) = (m.time("-|"), m.time("-----|"));
    ///
    ///     // The pauses after the errors are 1, 2, 4 and 5 ms.
    ///     m.expect(attempt.retry(4).back_off(first, longest)).to_be("a-a--a----a-----a#");
    /// });
    /// ```
    fn retry(self, count: usize) -> Retry<Self>
    where
        Self: Reusable,
    {
        Rounds::new(self.into_source(), Self::clone, count.saturating_add(1))
    }

    /// Runs the source `count` times in all (`usize::MAX`: for ever), one after another.
    ///
    /// It takes the same pauses as [`retry`](Self::retry).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-b|").repeat(2)).to_be("-a-b-a-b|");
    /// });
    /// ```
    fn repeat(self, count: usize) -> Repeat<Self>
    where
        Self: Reusable,
    {
        Rounds::new(self.into_source(), Self::clone, count)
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
