//! What the host keeps for each callback, under ids of its own.

use std::cell::RefCell;

use crate::line::{Line, Ticket};

/// Ids count up from zero and are never reused, so a stale id names nothing.
pub(super) struct Table<T>(RefCell<Line<T>>);

impl<T> Table<T> {
    pub(super) fn insert(&self, make: impl FnOnce(u64) -> T) -> u64 {
        let Ticket(id) = self.0.borrow().next_ticket();
        let entry = make(id);
        self.0.borrow_mut().push_back(entry).0
    }

    pub(super) fn read<R>(&self, id: u64, read: impl FnOnce(&T) -> R) -> Option<R> {
        self.0.borrow().get(Ticket(id)).map(read)
    }

    /// Returns the entry, so that it is dropped after the borrow has ended.
    pub(super) fn remove(&self, id: u64) -> Option<T> {
        self.0.borrow_mut().remove(Ticket(id))
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}
