//! Starting the next source after the last one's `attach` has returned, not from inside it.

use std::cell::Cell;
use std::rc::{Rc, Weak};

/// A way back to a call of [`Handover::during`], for as long as that call lasts.
pub(crate) struct Handover<T>(Weak<Cell<Option<T>>>);

impl<T> Handover<T> {
    /// Runs `attach`, and returns what was handed over meanwhile.
    pub(crate) fn during(attach: impl FnOnce(Self)) -> Option<T> {
        let slot = Rc::new(Cell::new(None));
        attach(Self(Rc::downgrade(&slot)));
        slot.take()
    }

    /// Whether that call is still going on.
    pub(crate) fn is_open(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// Leaves `next` for `during` to return. If that has already returned, calls `start` with it.
    pub(crate) fn pass(self, next: T, start: impl FnOnce(T)) {
        match self.0.upgrade() {
            Some(slot) => slot.set(Some(next)),
            None => start(next),
        }
    }
}
