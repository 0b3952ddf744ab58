//! Operators that move a subscription or its notifications onto a scheduler, or hold them back.

mod backlog;
mod delay;
mod delivery;
mod execute_schedule;
mod observe_on;
mod subscribe_on;

use std::time::Duration;

use crate::observable::Observable;
use crate::scheduler::{Async, Scheduler};
pub(crate) use backlog::keep_all;
pub use backlog::{Backlog, BacklogError, LossyBacklog};
pub use delay::{Delay, DelayWhen};
pub use execute_schedule::{execute_schedule, execute_schedule_repeat};
pub use observe_on::ObserveOn;
pub use subscribe_on::SubscribeOn;

/// Operators that change when things happen.
///
/// Each has an example, from [`subscribe_on`](Self::subscribe_on) on.
pub trait SchedulingOperators: Observable {
    /// Subscribes to the source from an action on `scheduler`. Values are not moved.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// EventLoop::new().run(|| {
    ///     let subscription = of([1, 2]).subscribe_on(Asap).subscribe(|n| println!("{n}"));
    ///     assert!(!subscription.is_closed(), "`of` has not started yet");
    /// });
    /// # assert_eq!(*OUT.lock().unwrap(), ["1", "2"]);
    /// ```
    #[doc(alias = "subscribeOn")]
    fn subscribe_on<Sch: Scheduler>(self, scheduler: Sch) -> SubscribeOn<Self, Sch> {
        SubscribeOn {
            source: self.into_source(),
            scheduler,
            delay: Duration::ZERO,
        }
    }

    /// Sends each notification, an error included, from its own turn on `scheduler`.
    ///
    /// An iterator pauses when it is 1,024 values ahead, until they have been sent.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.animate("          ---x---x");
    ///     let source = m.cold("-a---b--");
    ///     let expected = "     ---a---b";
    ///     m.expect(source.observe_on(AnimationFrame)).to_be(expected);
    /// });
    /// ```
    #[doc(alias = "observeOn")]
    fn observe_on<Sch: Scheduler>(self, scheduler: Sch) -> ObserveOn<Self, Sch> {
        ObserveOn {
            source: self.into_source(),
            scheduler,
            delay: Duration::ZERO,
        }
    }

    /// Sends each value `delay` later. An error is not delayed, and drops the waiting values.
    ///
    /// It never pauses its source, however many values it holds. Only its consumer does.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("a-b---|").delay(m.time("--|"))).to_be("--a-b-|");
    /// });
    /// ```
    fn delay(self, delay: Duration) -> Delay<Self> {
        Delay {
            source: self.into_source(),
            delay,
            scheduler: Async,
        }
    }

    /// Holds each value until the observable that `notifier` makes for it sends anything.
    ///
    /// A value whose notifier completes first is dropped.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    /// use std::time::Duration;
    ///
    /// marbles(|m| {
    ///     let sorted = of([5, 1, 3]).delay_when(|n| timer(Duration::from_millis(*n)));
    ///     m.expect(sorted).to_be("-1-3-(5|)");
    /// });
    /// ```
    #[doc(alias = "delayWhen")]
    fn delay_when<N, F>(self, notifier: F) -> DelayWhen<Self, F>
    where
        N: Observable<Error = Self::Error>, // See `fallible` and `map_err`.
        F: FnMut(&Self::Item) -> N,
    {
        DelayWhen {
            source: self.into_source(),
            notifier,
        }
    }

    /// Keeps up to `size` values while the consumer is behind, and fails with
    /// [`BacklogError::Full`] at one more. [`drop_oldest`](Backlog::drop_oldest) and
    /// [`drop_newest`](Backlog::drop_newest) drop a value instead.
    ///
    /// It is for a source that cannot wait, such as a subject or a timer, whose values would queue
    /// without a bound. It never pauses its source, so it also serves for one that must not wait.
    /// Completion comes after the kept values. An error comes at once, and drops them.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{operators::BacklogError, prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let (events, wait) = (m.cold("abcd|"), m.time("-----|"));
    ///     let slow = move |event| of([event]).delay(wait).fallible();
    ///     let latest = events.clone().backlog(1).drop_oldest();
    ///     m.expect(latest.concat_map(slow)).to_be("-----a----(d|)");
    ///     let earliest = events.clone().backlog(1).drop_newest();
    ///     m.expect(earliest.concat_map(slow)).to_be("-----a----(b|)");
    ///
    ///     let strict = events.backlog(1).concat_map(move |it| of([it]).delay(wait).fallible());
    ///     m.expect(strict).to_be("--#").error(BacklogError::Full);
    /// });
    /// ```
    #[doc(alias = "onBackpressureBuffer", alias = "onBackpressureDrop")]
    #[doc(alias = "onBackpressureLatest")]
    fn backlog(self, size: usize) -> Backlog<Self> {
        Backlog {
            source: self.into_source(),
            size,
        }
    }
}

impl<S: Observable> SchedulingOperators for S {}
