//! The waker that a future is polled with. `tests/loom` checks every interleaving of it.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::{Wake, Waker};

use crate::sync::AtomicUsize;

/// Notes a wake-up, and passes it on once it is connected to a host's waker. A future that is ready,
/// or that only wakes itself, never needs that.
#[derive(Default)]
pub(super) struct Relay {
    state: AtomicUsize,
    host: OnceLock<Waker>,
}

const WOKEN: usize = 1;
const CONNECTED: usize = 2;

impl Relay {
    /// Passes on a wake-up that came before, and all that follow.
    pub(super) fn connect(&self, host: Waker) {
        let host = self.host.get_or_init(|| host);
        if self.state.fetch_or(CONNECTED, AcqRel) & WOKEN != 0 {
            host.wake_by_ref();
        }
    }

    #[inline]
    pub(super) fn was_woken(&self) -> bool {
        self.state.load(Acquire) & WOKEN != 0
    }

    /// For a relay that is not connected, and that nobody else holds.
    #[inline]
    pub(super) fn reset(&self) {
        self.state.store(0, Relaxed);
    }
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.state.fetch_or(WOKEN, AcqRel) & CONNECTED != 0 {
            self.host.get().into_iter().for_each(Waker::wake_by_ref);
        }
    }
}
