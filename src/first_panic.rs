//! Finishing a list of callbacks although one of them panics.
//!
//! Whatever must happen after a panic goes through this module, and not through a destructor or
//! `std::panic`, since neither of those works in a web page.

#[cfg(all(feature = "browser", target_family = "wasm"))]
mod page;
#[cfg(not(all(feature = "browser", target_family = "wasm")))]
mod unwinding;

pub(crate) use std::panic::AssertUnwindSafe;

#[cfg(all(feature = "browser", target_family = "wasm"))]
pub(crate) use page::*;
#[cfg(not(all(feature = "browser", target_family = "wasm")))]
pub(crate) use unwinding::*;

/// Something that must not carry on once its work has panicked. See [`protect`].
pub(crate) trait CleanUp: 'static {
    fn clean_up(&self);
}

/// Holds the first panic among several callbacks, to pass it on once they have all run.
///
/// In a web page, with the `browser` feature, it holds JavaScript exceptions too.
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
pub struct FirstPanic(Option<Panic>);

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
        if !panicking() {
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
