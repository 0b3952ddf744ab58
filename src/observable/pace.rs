//! When a source that could send everything in one call must pause.

use std::cell::Cell;
use std::rc::Rc;

use super::Waiter;
use crate::subscription::{Behind, Container, Kind, is_any_gate_closed};

/// How many values an iterator sends, or how many sources a list starts, before it heeds a gate.
/// So a small program runs just as it does in RxJS, where nothing pauses.
pub(crate) const RUN_AHEAD: u64 = 128;

thread_local! {
    /// Counts the pauses on this thread.
    static PAUSES: Cell<u64> = const { Cell::new(0) };
    /// On a worker, this may close a gate so that other work gets a turn. It returns how many steps
    /// may pass before it is called again.
    pub(crate) static LAP: Cell<fn() -> u64> = const { Cell::new(|| u64::MAX / 2) };
}

pub(crate) struct Pace {
    steps: u64,
    next_lap: u64,
    pauses_at_start: u64,
    waiter: Option<Rc<Waiter>>,
}

impl Pace {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            steps: 0,
            next_lap: 2,
            pauses_at_start: PAUSES.get(),
            waiter: None,
        }
    }

    /// The gate to wait at before the next round, or the next turn on a scheduler.
    #[inline]
    pub(crate) fn gate(&mut self, part: &Rc<Container>) -> Option<Rc<Container>> {
        (self.step() && self.steps > RUN_AHEAD).then(|| part.closed_gate(Kind::Iterator))?
    }

    /// The same before the next value of a loop.
    #[inline(always)]
    pub(crate) fn gate_in_loop(&mut self, part: &Rc<Container>) -> Option<Rc<Container>> {
        (self.step() && self.may_pause(part)).then(|| part.closed_gate(Kind::Iterator))?
    }

    #[inline(always)]
    fn may_pause(&self, part: &Container) -> bool {
        self.steps > RUN_AHEAD
            // An iterator that this one started has paused, and must not be overtaken.
            || self.pauses_at_start != PAUSES.get()
            // Between here and a buffer stands no operator that could tell the difference.
            || part.is_behind(|behind| !matches!(behind, Behind::Burst | Behind::Busy))
    }

    /// Returns whether it is worth looking for a gate.
    #[inline(always)]
    fn step(&mut self) -> bool {
        self.steps += 1;
        if self.steps == self.next_lap {
            self.next_lap += LAP.get()();
        }
        is_any_gate_closed()
    }

    /// The waiter for a source that is about to pause.
    pub(crate) fn pause(&mut self, part: &Rc<Container>) -> Rc<Waiter> {
        Self::note_pause();
        self.waiter.get_or_insert_with(|| Waiter::new(part)).clone()
    }

    #[inline]
    pub(crate) fn note_pause() {
        PAUSES.update(|count| count + 1);
    }
}
