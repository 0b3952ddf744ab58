//! Catching where panics unwind. Where they abort instead, nothing is caught.

use std::any::Any;
pub(crate) use std::panic::{catch_unwind, resume_unwind};
use std::rc::Rc;
pub(super) use std::thread::panicking;

use super::{CleanUp, on_panic};

pub(super) type Panic = Box<dyn Any + Send>;

/// Whether a failure drops what the frames that it leaves were holding.
#[cfg(feature = "futures")]
pub(crate) const RUNS_DESTRUCTORS: bool = true;

/// Runs `work`, and if it panics has `owner` clean up before the panic goes on.
#[inline(always)]
pub(crate) fn protect(owner: &Rc<impl CleanUp>, work: impl FnOnce()) {
    on_panic(work, || owner.clean_up());
}

/// Runs `work`, then drops `guard`, even after a panic.
#[inline(always)]
pub(crate) fn with_guard<R>(_guard: Option<impl Sized>, work: impl FnOnce() -> R) -> R {
    work()
}

/// Runs `work`, then `after`, even after a panic. Unlike a destructor, it is sure to be inlined.
#[inline(always)]
pub(crate) fn finally<R>(work: impl FnOnce() -> R, after: impl FnOnce()) -> R {
    let outcome = catch_unwind(super::AssertUnwindSafe(work));
    after();
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}
