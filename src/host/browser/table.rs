//! What the host keeps for each callback, under ids of its own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// Ids count up from one and are never reused, so a stale id names nothing.
pub(super) struct Table<T> {
    entries: RefCell<BTreeMap<u64, T>>,
    issued: Cell<u64>,
}

impl<T> Table<T> {
    pub(super) fn insert(&self, make: impl FnOnce(u64) -> T) -> u64 {
        let id = self.issued.get() + 1;
        self.issued.set(id);
        let entry = make(id);
        self.entries.borrow_mut().insert(id, entry);
        id
    }

    pub(super) fn read<R>(&self, id: u64, read: impl FnOnce(&T) -> R) -> Option<R> {
        self.entries.borrow().get(&id).map(read)
    }

    /// Returns the entry, so that it is dropped after the borrow has ended.
    pub(super) fn remove(&self, id: u64) -> Option<T> {
        self.entries.borrow_mut().remove(&id)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
            issued: Cell::new(0),
        }
    }
}
