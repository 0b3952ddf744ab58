//! Finishing a list of callbacks although one of them panics.

use std::any::Any;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

/// Holds the first panic among several callbacks, to pass it on once they have all run.
///
/// # Examples
///
/// ```
/// use rx_scheduler::scheduler::FirstPanic;
/// use std::panic::{catch_unwind, AssertUnwindSafe};
///
/// let mut failure = FirstPanic::default();
/// let mut still_ran = false;
/// failure.catch(|| panic!("first"));
/// failure.catch(|| still_ran = true);
/// assert!(still_ran);
///
/// let panic = catch_unwind(AssertUnwindSafe(|| failure.resume())).unwrap_err();
/// assert_eq!(panic.downcast_ref(), Some(&"first"));
/// ```
#[derive(Debug, Default)]
#[must_use = "a caught panic is lost unless it is resumed"]
pub struct FirstPanic(Option<Box<dyn Any + Send>>);

impl FirstPanic {
    /// Runs `callback`. A panic after the first shows only through the panic hook.
    #[inline(always)]
    pub fn catch(&mut self, callback: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(callback)) {
            self.0.get_or_insert(panic);
        }
    }

    /// Whether a callback has panicked.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.0.is_some()
    }

    /// Passes the first panic on, if there was one.
    #[inline]
    pub fn resume(self) {
        if let Some(panic) = self.0 {
            resume_unwind(panic);
        }
    }
}

impl FirstPanic {
    /// Like `resume`, for a destructor: a second panic during unwinding would abort the process.
    pub(crate) fn resume_unless_unwinding(self) {
        if !std::thread::panicking() {
            self.resume();
        }
    }
}

/// Runs `work`, and if it panics runs `clean_up` before passing the panic on.
#[inline(always)]
pub(crate) fn on_panic(work: impl FnOnce(), clean_up: impl FnOnce()) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
        let mut failure = FirstPanic(Some(panic));
        failure.catch(clean_up);
        failure.resume();
    }
}
