//! What `retry` and `repeat` wait for between two rounds.

use std::time::Duration;

use crate::observable::Observable;
use crate::operators::{BasicOperators, Fallible};
use crate::scheduler::{Async, Scheduler};
use crate::sources::{Timer, timer};

/// Makes the observable whose first value starts the next round. It is sealed, since users
/// cannot name it: they choose one with [`after`](super::Rounds::after) and its neighbours.
pub trait Pause<E>: 'static {
    type Notifier: Observable<Error = E>;

    /// `round` counts the rounds that have ended, from 1. `None` means no pause.
    fn notifier(&mut self, ending: Result<(), E>, round: usize) -> Option<Self::Notifier>;
}

/// The pause of a [`Retry`](super::Retry) or [`Repeat`](super::Repeat) that goes by the clock.
#[derive(Clone, Debug, Default)]
pub struct BackOff<Sch = Async> {
    /// The first delay and the longest.
    pub(super) delays: Option<(Duration, Duration)>,
    pub(super) scheduler: Sch,
}

impl<E: 'static, Sch: Scheduler> Pause<E> for BackOff<Sch> {
    type Notifier = Fallible<Timer<Sch>, E>;

    fn notifier(&mut self, ending: Result<(), E>, round: usize) -> Option<Self::Notifier> {
        let (first, longest) = self.delays?;
        let mut delay = first;
        for _ in 1..round {
            if delay.is_zero() || delay >= longest {
                break;
            }
            delay = delay.saturating_mul(2);
        }
        let operator = if ending.is_err() { "retry" } else { "repeat" };
        let wait = timer(delay.min(longest)).named(operator);
        Some(wait.on(self.scheduler.clone()).fallible())
    }
}

/// The pause of a [`Retry`](super::Retry) that a closure decides.
#[derive(Clone)]
pub struct RetryWhen<F>(pub(super) F);

impl<E, N: Observable<Error = E>, F: FnMut(E, usize) -> N + 'static> Pause<E> for RetryWhen<F> {
    type Notifier = N;

    fn notifier(&mut self, ending: Result<(), E>, round: usize) -> Option<N> {
        ending.err().map(|error| (self.0)(error, round))
    }
}

/// The pause of a [`Repeat`](super::Repeat) that a closure decides.
#[derive(Clone)]
pub struct RepeatWhen<F>(pub(super) F);

impl<N: Observable, F: FnMut(usize) -> N + 'static> Pause<N::Error> for RepeatWhen<F> {
    type Notifier = N;

    fn notifier(&mut self, _: Result<(), N::Error>, round: usize) -> Option<N> {
        Some((self.0)(round))
    }
}

debug_only!(RetryWhen<F> {});
debug_only!(RepeatWhen<F> {});
