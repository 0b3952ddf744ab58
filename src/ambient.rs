//! A thread-local value that holds for the length of a call.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::thread::LocalKey;

use crate::first_panic::finally;

/// It is empty again before its thread ends, so it needs no destructor.
pub(crate) struct Ambient<T>(ManuallyDrop<Cell<Option<Rc<T>>>>);

impl<T> Ambient<T> {
    pub(crate) const fn new() -> Self {
        Self(ManuallyDrop::new(Cell::new(None)))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<Rc<T>> {
        let value = self.0.take()?;
        self.0.set(Some(value.clone()));
        Some(value)
    }

    /// Runs `work` with `value` in `key`, and then puts back what was there.
    #[inline(always)]
    pub(crate) fn enter<R>(
        key: &'static LocalKey<Self>,
        value: &Rc<T>,
        work: impl FnOnce() -> R,
    ) -> R {
        let before = key.with(|it| it.0.replace(Some(value.clone())));
        finally(work, || drop(key.with(|it| it.0.replace(before))))
    }
}
