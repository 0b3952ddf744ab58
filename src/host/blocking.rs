//! Blocking a thread. One that belongs to a pool does the pool's work meanwhile, since that may be
//! the very work that it waits for.

use std::cell::Cell;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// Does one piece of other work, if there is any, for a caller that has waited so long. Returns
/// how long the thread may sleep, and has the waker woken if there is more work before then.
type Help = fn(&Waker, Duration) -> Duration;

thread_local! {
    pub(crate) static HELP: Cell<Help> = const { Cell::new(|_, _| Duration::MAX) };
}

/// Blocks until `is_ready`, which must arrange for its waker to be woken, or for `patience`.
/// The caller has `waited` that long already.
pub(crate) fn block_until(
    patience: Duration,
    waited: Duration,
    mut is_ready: impl FnMut(&Waker) -> bool,
) {
    let (began, waker) = (Instant::now(), this_thread());
    while !is_ready(&waker) && began.elapsed() < patience {
        let sleep = HELP.get()(&waker, waited + began.elapsed());
        if !sleep.is_zero() {
            thread::park_timeout(sleep.min(patience.saturating_sub(began.elapsed())));
        }
    }
}

/// A waker that unparks this thread.
pub(crate) fn this_thread() -> Waker {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    Waker::from(Arc::new(Unpark(thread::current())))
}
