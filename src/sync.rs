//! The locks and atomics that threads share. `tests/loom` puts its own in their place.

pub(crate) use std::sync::Mutex;
pub(crate) use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{MutexGuard, PoisonError};

/// Our locks guard plain lists that no panic can leave half-changed, so poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
