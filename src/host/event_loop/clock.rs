//! Real and virtual time, and the arithmetic of deadlines. Sums saturate at [`NEVER`].

use std::cell::Cell;
use std::time::{Duration, Instant};

pub(crate) const NEVER: Duration = Duration::MAX;

// ANCHOR: clock
pub(super) enum Clock {
    Real(Instant),
    Virtual(Cell<Duration>),
    #[cfg(feature = "tokio")]
    Tokio(tokio::time::Instant),
}

impl Clock {
    #[inline]
    pub(super) fn now(&self) -> Duration {
        match self {
            Self::Real(start) => start.elapsed(),
            Self::Virtual(now) => now.get(),
            #[cfg(feature = "tokio")]
            Self::Tokio(start) => start.elapsed(),
        }
    }

    /// The whole difference between real and virtual time: one sleeps, and the other jumps.
    pub(super) fn wait_until(&self, time: Duration) {
        match self {
            Self::Real(_) => std::thread::sleep(self.real_time_until(time)),
            Self::Virtual(now) => now.set(now.get().max(time)),
            #[cfg(feature = "tokio")]
            Self::Tokio(_) => {} // There, tokio does the waiting.
        }
    }
}
// ANCHOR_END: clock

impl Clock {
    pub(super) fn is_virtual(&self) -> bool {
        matches!(self, Self::Virtual(_))
    }

    /// How long the thread would block to reach `time`.
    pub(super) fn real_time_until(&self, time: Duration) -> Duration {
        match self {
            _ if time == NEVER => NEVER,
            Self::Real(_) => time.saturating_sub(self.now()),
            _ => Duration::ZERO,
        }
    }
}

/// The first time after `now` on the grid that passes through `origin` in steps of `period`.
///
/// Counting from the grid, not from `now`, is why an interval does not drift. Taking the first
/// point still ahead is why it does not burst after a stall.
pub(crate) fn next_tick(origin: Duration, period: Duration, now: Duration) -> Duration {
    let next = origin.saturating_add(period);
    if next > now || period.is_zero() {
        return next.max(now);
    }
    let overshoot = (now - origin).as_nanos() % period.as_nanos();
    now.saturating_add(period - Duration::from_nanos_u128(overshoot))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_tick_is_the_first_point_of_the_grid_that_is_still_ahead() {
        let ms = Duration::from_millis;
        let next = |period, now| next_tick(ms(700), ms(period), ms(now)).as_millis();
        assert_eq!(
            [700, 709, 710, 747].map(|now| next(10, now)),
            [710, 710, 720, 750]
        );
        assert_eq!(next(3_000, 9_200), 9_700);
        assert_eq!(next(0, 747), 747);
        assert_eq!(next_tick(ms(1), NEVER, ms(2)), NEVER);
    }
}
