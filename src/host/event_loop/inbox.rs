//! The only part of a loop that other threads touch. `tests/loom` checks every interleaving of it.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};

use crate::sync::{AtomicBool, AtomicUsize, Mutex, lock};

#[derive(Default)]
pub(super) struct Inbox {
    mail: Mutex<Mail>,
    /// How many signals can still lead to a run. The loop stays alive for these.
    live: AtomicUsize,
    /// How many wake-ups have ever come, so that the loop can look without the lock.
    arrivals: AtomicUsize,
}

#[derive(Default)]
struct Mail {
    woken: VecDeque<Arc<Signal>>,
    /// Whoever runs the loop, if they are waiting.
    driver: Option<Waker>,
}

/// What a waker points to. Only wakers and the inbox own it, so it is dropped when it can never
/// fire again.
pub(super) struct Signal {
    pub(super) id: u64,
    /// Keeps a wake-up in the inbox at most once.
    queued: AtomicBool,
    retired: AtomicBool,
    inbox: Weak<Inbox>,
}

impl Inbox {
    pub(super) fn signal(self: &Arc<Self>, id: u64) -> Arc<Signal> {
        self.live.fetch_add(1, AcqRel);
        Arc::new(Signal {
            id,
            queued: AtomicBool::new(false),
            retired: AtomicBool::new(false),
            inbox: Arc::downgrade(self),
        })
    }

    #[inline]
    pub(super) fn live_signals(&self) -> usize {
        self.live.load(Acquire)
    }

    #[inline]
    pub(super) fn arrivals(&self) -> usize {
        self.arrivals.load(Acquire)
    }

    /// The signal that fired first. It can fire again from now on.
    pub(super) fn next(&self) -> Option<Arc<Signal>> {
        let signal = lock(&self.mail).woken.pop_front()?;
        signal.queued.swap(false, AcqRel);
        Some(signal)
    }

    /// Has `driver` woken at the next change. Returns `false` if a wake-up is already waiting.
    pub(super) fn park(&self, driver: &Waker) -> bool {
        let mut mail = lock(&self.mail);
        let is_empty = mail.woken.is_empty();
        mail.driver = is_empty.then(|| driver.clone());
        is_empty
    }

    pub(super) fn rouse(&self) {
        self.update(|_| {});
    }

    /// Makes a change, and rouses whoever is waiting for one.
    fn update(&self, change: impl FnOnce(&mut Mail)) {
        let mut mail = lock(&self.mail);
        change(&mut mail);
        let driver = mail.driver.take();
        drop(mail);
        driver.into_iter().for_each(Waker::wake);
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        if self.queued.swap(true, AcqRel) {
            return;
        }
        // Waking a loop that has gone is harmless, as with any waker.
        if let Some(inbox) = self.inbox.upgrade() {
            inbox.update(|mail| {
                mail.woken.push_back(self);
                (inbox.arrivals).store(inbox.arrivals().wrapping_add(1), Release);
            });
        }
    }
}

impl Signal {
    /// Stops keeping the loop alive.
    pub(super) fn retire(&self) {
        if self.retired.swap(true, AcqRel) {
            return;
        }
        if let Some(inbox) = self.inbox.upgrade() {
            inbox.live.fetch_sub(1, AcqRel);
            inbox.rouse();
        }
    }
}

impl Drop for Signal {
    fn drop(&mut self) {
        self.retire();
    }
}
