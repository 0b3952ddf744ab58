use std::convert::Infallible;
use std::time::Duration;

use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer};
use crate::scheduler::{Async, Scheduler};

/// Sends `0` after `delay`, then completes. With a [`period`](Timer::period), it counts on.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(timer(m.time("---|"))).to_be("---(0|)");
/// });
/// ```
pub fn timer(delay: Duration) -> Timer {
    Timer {
        due: Due::After(delay),
        period: None,
        scheduler: Async,
        #[cfg(feature = "tracing")]
        operator: "timer",
    }
}

/// Like [`timer`], for a deadline on the scheduler's clock. One that has passed means no delay.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect_during(timer_at(m.time("-----|")), "--^").to_be("-----(0|)");
/// });
/// ```
pub fn timer_at(deadline: Duration) -> Timer {
    Timer {
        due: Due::At(deadline),
        ..timer(Duration::ZERO).named("timer_at")
    }
}

/// Counts from `0`, one value after each `period`.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(interval(m.time("--|")).take(3)).to_be("--0-1-(2|)");
/// });
/// ```
pub fn interval(period: Duration) -> Timer {
    timer(period).period(period).named("interval")
}

/// The observable that [`timer`], [`timer_at`] and [`interval`] return.
#[derive(Clone, Copy, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Timer<Sch = Async> {
    due: Due,
    period: Option<Duration>,
    scheduler: Sch,
    #[cfg(feature = "tracing")]
    operator: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Due {
    After(Duration),
    At(Duration),
}

impl Due {
    pub(crate) fn delay(self, scheduler: &impl Scheduler) -> Duration {
        match self {
            Self::After(delay) => delay,
            Self::At(Duration::MAX) => Duration::MAX,
            Self::At(deadline) => deadline.saturating_sub(scheduler.now()),
        }
    }
}

impl<Sch> Timer<Sch> {
    /// Sends the next number after each `period`, instead of completing after the first.
    pub fn period(self, period: Duration) -> Self {
        Self {
            period: Some(period),
            ..self
        }
    }

    /// Uses `scheduler` in place of [`Async`].
    pub fn on<New: Scheduler>(self, scheduler: New) -> Timer<New> {
        Timer {
            due: self.due,
            period: self.period,
            scheduler,
            #[cfg(feature = "tracing")]
            operator: self.operator,
        }
    }

    /// Gives it the name that the user wrote, for reports.
    #[inline]
    pub(crate) fn named(self, _operator: &'static str) -> Self {
        Self {
            #[cfg(feature = "tracing")]
            operator: _operator,
            ..self
        }
    }
}

impl<Sch: Scheduler> Observable for Timer<Sch> {
    type Item = u64;
    type Error = Infallible;

    fn attach(self, observer: impl Observer<u64, Infallible>, subscription: &Subscription) {
        let period = self.period;
        // The observer travels as the action's state, so cancelling the action drops it.
        let action =
            self.scheduler
                .action(move |action, (mut observer, count): (Guarded<_>, u64)| {
                    observer.on_next(count);
                    match period {
                        Some(period) => action.schedule_after(period, (observer, count + 1)),
                        None => observer.on_complete(),
                    }
                });
        subscription.add(action.clone());
        let observer = Guarded::new(observer, subscription);
        trace!(subscription.scheduling_for(self.operator));
        action.schedule_after(self.due.delay(&self.scheduler), (observer, 0));
    }
}
