//! Operators that drop, group or watch values by the clock.

mod alarm;
mod buffer;
mod debounce;
mod pauses;
mod sample;
mod spans;
mod stamp;
mod throttle;
mod timeout;
mod window;

use std::time::Duration;

use crate::observable::Observable;
use crate::scheduler::Async;
use crate::sources::Due;
pub use alarm::Alarm;
pub use buffer::BufferTime;
pub use debounce::DebounceTime;
pub(crate) use pauses::Pauses;
pub use sample::SampleTime;
use spans::Plan;
pub use stamp::{Stamped, TimeInterval, Timed, Timestamp};
use throttle::Window;
pub use throttle::{AuditTime, ThrottleTime};
pub use timeout::{FallBack, Timeout, TimeoutError};
pub use window::WindowTime;

/// Operators that drop, group or watch values by the clock.
///
/// Each uses [`Async`] unless `.on(scheduler)` follows it. An error is never delayed, and drops
/// whatever is being held. `Duration::MAX` means never.
///
/// A source that is paused for a slow consumer has not gone quiet. `timeout` and `debounce_time`
/// do not count that time, and it gives no empty buffers meanwhile. Values that have
/// waited come in a rush, so debounce, throttle, audit, sample and buffers that are cut by time let
/// their source be paused only when 16 values are queuing at the consumer.
pub trait TimeOperators: Observable {
    /// Sends a value once `quiet` has passed without a newer one. Completion sends it at once.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let typed = m.cold("a-b-----c----|");
    ///     let expected = "    -----b-----c-|";
    ///     m.expect(typed.debounce_time(m.time("---|"))).to_be(expected);
    /// });
    /// ```
    #[doc(alias = "debounceTime")]
    fn debounce_time(self, quiet: Duration) -> DebounceTime<Self> {
        DebounceTime {
            source: self.into_source(),
            quiet,
            scheduler: Async,
        }
    }

    /// Sends a value, then drops the others for `length`.
    ///
    /// [`leading`](ThrottleTime::leading) and [`trailing`](ThrottleTime::trailing) choose which
    /// edges of that window send.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("abc-------|");
    ///     let throttled = source.throttle_time(m.time("----|"));
    ///     m.expect(throttled.clone()).to_be("a---------|");
    ///     m.expect(throttled.trailing(true)).to_be("a---c-----|");
    /// });
    /// ```
    #[doc(alias = "throttleTime")]
    fn throttle_time(self, length: Duration) -> ThrottleTime<Self> {
        ThrottleTime {
            source: self.into_source(),
            window: Window {
                length,
                leading: true,
                trailing: false,
                reopens: true,
            },
            scheduler: Async,
        }
    }

    /// When a value comes, waits for `length` and then sends the latest. Completion waits too.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    /// use std::time::Duration;
    ///
    /// marbles(|m| {
    ///     m.animate("         ----x----x");
    ///     let moves = m.cold("abc---de---|");
    ///     let expected = "    ----c----e-|";
    ///     m.expect(moves.audit_time(Duration::ZERO).on(AnimationFrame)).to_be(expected);
    /// });
    /// ```
    #[doc(alias = "auditTime")]
    fn audit_time(self, length: Duration) -> AuditTime<Self> {
        AuditTime {
            source: self.into_source(),
            length,
            scheduler: Async,
        }
    }

    /// Every `period`, sends the latest value if it is new. Completion drops one that is waiting.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("-ab------c----|");
    ///     let expected = "     ----b-------c-|";
    ///     m.expect(source.sample_time(m.time("----|"))).to_be(expected);
    /// });
    /// ```
    #[doc(alias = "sampleTime")]
    fn sample_time(self, period: Duration) -> SampleTime<Self> {
        SampleTime {
            source: self.into_source(),
            period,
            scheduler: Async,
        }
    }

    /// Sends the values of each `length` of time as a `Vec`, even an empty one.
    ///
    /// Completion sends what is left. See also [`max_size`](BufferTime::max_size) and
    /// [`every`](BufferTime::every).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let batches = m.cold("-ab------c|").buffer_time(m.time("----|"));
    ///     let values = [('x', vec!['a', 'b']), ('y', vec![]), ('z', vec!['c'])];
    ///     m.expect(batches).to_be("----x---y-(z|)").values(values);
    /// });
    /// ```
    #[doc(alias = "bufferTime")]
    fn buffer_time(self, length: Duration) -> BufferTime<Self> {
        BufferTime {
            source: self.into_source(),
            plan: Plan::new(length),
            copier: Default::default(),
            scheduler: Async,
        }
    }

    /// Like [`buffer_time`](Self::buffer_time), but sends each span as an observable as it opens.
    ///
    /// A window does not replay, so subscribe to it at once. One that has been handed out fills and
    /// ends even if the outer stream has closed, as long as somebody holds it or listens to it.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let windows = m.cold("-ab--cd--e|").window_time(m.time("----|"));
    ///     let firsts = windows.merge_map(|window| window.take(1));
    ///     m.expect(firsts).to_be("-a---c---e|");
    /// });
    /// ```
    #[doc(alias = "windowTime")]
    fn window_time(self, length: Duration) -> WindowTime<Self>
    where
        Self::Item: Clone,
        Self::Error: Clone,
    {
        WindowTime {
            source: self.into_source(),
            plan: Plan::new(length),
            scheduler: Async,
        }
    }

    /// Fails with [`TimeoutError::Elapsed`] if any value takes longer than `each` to come.
    ///
    /// [`first_within`](Timeout::first_within) gives the first value another limit, and
    /// [`fall_back`](Timeout::fall_back) switches instead of failing. To limit only the first
    /// value, pass `Duration::MAX` here. As in RxJS, an `each` of zero applies only to the first.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let replies = m.cold("-a-b------c|").timeout(m.time("---|"));
    ///     m.expect(replies).to_be("-a-b--#").error(TimeoutError::Elapsed);
    /// });
    /// ```
    fn timeout(self, each: Duration) -> Timeout<Self> {
        Timeout {
            source: self.into_source(),
            first: Due::After(each),
            each,
            then: (),
            scheduler: Async,
        }
    }

    /// Pairs each value with the time on the scheduler's clock.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let times = m.cold("-a-b---c|").timestamp().map(|it| it.timestamp.as_millis());
    ///     m.expect(times).to_be("-1-3---7|");
    /// });
    /// ```
    fn timestamp(self) -> Timestamp<Self> {
        Timestamp {
            source: self.into_source(),
            scheduler: Async,
        }
    }

    /// Pairs each value with the time since the one before it, or since subscribing.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let gaps = m.cold("-a-b---c|").time_interval().map(|it| it.interval.as_millis());
    ///     m.expect(gaps).to_be("-1-2---4|");
    /// });
    /// ```
    #[doc(alias = "timeInterval")]
    fn time_interval(self) -> TimeInterval<Self> {
        TimeInterval(self.timestamp())
    }
}

impl<S: Observable> TimeOperators for S {}
