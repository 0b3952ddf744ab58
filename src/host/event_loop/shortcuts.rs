//! What our own loops can do more quickly than the calls of [`Host`] allow. Nothing runs in another
//! order for it, so on any other host the callers simply make those calls.

use std::time::Duration;

use super::agenda::Agenda;
use crate::host::{Host, TimerId};
#[cfg(any(feature = "futures", feature = "threads"))]
use {crate::host::Task, crate::line::Ticket, std::rc::Rc};

/// A reading of the clock, with a place in the order in which timers are armed.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(super) time: Duration,
    pub(super) order: u64,
}

/// The loop behind `host`, unless somebody wants to see each call.
#[inline]
pub(crate) fn shortcut(host: &dyn Host) -> Option<&Agenda> {
    host.agenda().filter(|_| !crate::trace::has_had_listener())
}

/// Has an interval go on as if it had been cleared now, and set again with `period`.
/// Returns its id from now on, or `None` if it has to be done that way.
#[inline]
pub(crate) fn restart_interval(host: &dyn Host, id: TimerId, period: Duration) -> Option<TimerId> {
    let agenda = shortcut(host)?;
    agenda.restart(id, period, agenda.moment())
}

impl Agenda {
    #[inline]
    pub(crate) fn moment(&self) -> Moment {
        let (time, order) = (self.now(), self.timers.borrow_mut().next_order());
        Moment { time, order }
    }

    /// Has an interval go on as if it had been cleared, and set again at `moment`.
    #[inline]
    pub(crate) fn restart(&self, id: TimerId, period: Duration, moment: Moment) -> Option<TimerId> {
        self.changed();
        self.timers.borrow_mut().restart(id, period, moment)
    }

    /// Runs `task` as a wake-up, with no waker.
    #[cfg(any(feature = "futures", feature = "threads"))]
    #[inline]
    pub(crate) fn wake(&self, task: Rc<dyn Task>) -> Ticket {
        (self.accept(
            task,
            #[inline(always)]
            |task| self.wakeups.wake(task),
        ))
        .unwrap_or(Ticket(0))
    }

    #[cfg(any(feature = "futures", feature = "threads"))]
    #[inline]
    pub(crate) fn cancel_wake(&self, ticket: Ticket) {
        self.changed();
        self.wakeups.cancel(ticket);
    }
}
