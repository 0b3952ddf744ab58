//! A thread-local value that holds for the length of a call.

use std::cell::RefCell;
use std::mem::{replace, ManuallyDrop};
use std::rc::Rc;
use std::thread::LocalKey;

use crate::first_panic::with_guard;

/// It is empty again before its thread ends, so it needs no destructor.
pub(crate) struct Ambient<T>(RefCell<ManuallyDrop<Option<Rc<T>>>>);

impl<T> Ambient<T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(ManuallyDrop::new(None)))
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<Rc<T>> {
        Option::clone(&self.0.borrow())
    }

    /// Runs `work` with `value` in `key`, and then puts back what was there.
    #[inline(always)]
    pub(crate) fn enter<R>(
        key: &'static LocalKey<Self>,
        value: &Rc<T>,
        work: impl FnOnce() -> R,
    ) -> R {
        let before = key.with(|it| it.replace(Some(value.clone())));
        with_guard(Some(Restore(key, before)), work)
    }

    #[inline]
    fn replace(&self, value: Option<Rc<T>>) -> Option<Rc<T>> {
        replace(&mut self.0.borrow_mut(), value)
    }
}

struct Restore<T: 'static>(&'static LocalKey<Ambient<T>>, Option<Rc<T>>);

impl<T> Drop for Restore<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let _left = self.0.with(|it| it.replace(self.1.take()));
    }
}
