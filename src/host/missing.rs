//! The panic for when there is no host, which points at the user's line.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub(crate) const NO_HOST: &str = "no host is running on this thread";

const FIX: &str = "put this code inside `EventLoop::new().run(|| ...)`. In tokio, use `run` or \
                   `run_async` on a `TokioLoop`. In a game or a GUI, use `DrivenLoop::enter`. \
                   In a web page, call `host::install_browser()` first";

thread_local! {
    /// Whether a call of [`blame_caller`] is further up the stack.
    static HAS_CALLER: Cell<bool> = const { Cell::new(false) };
}

#[cold]
#[track_caller]
pub(crate) fn no_host(cause: &str) -> ! {
    let message = format!("{cause}: {FIX}");
    if HAS_CALLER.get() && cfg!(panic = "unwind") {
        // Silently, since the line to blame is not known here.
        resume_unwind(Box::new(message));
    }
    panic!("{message}");
}

/// Runs `work` for a user. If it needs a host and has none, the panic has the line of their call,
/// which `#[track_caller]` alone cannot carry through closures and observers.
#[inline(always)]
#[track_caller]
pub(crate) fn blame_caller<R>(work: impl FnOnce() -> R) -> R {
    let has_caller = HAS_CALLER.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    HAS_CALLER.set(has_caller);
    match outcome {
        Ok(result) => result,
        Err(panic) => go_on(panic),
    }
}

#[cold]
#[track_caller]
fn go_on(panic: Box<dyn Any + Send>) -> ! {
    match panic.downcast_ref::<String>() {
        Some(message) if message.ends_with(FIX) && !HAS_CALLER.get() => panic!("{message}"),
        _ => resume_unwind(panic),
    }
}
