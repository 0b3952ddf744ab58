//! Who may block a thread until a channel has room.

use std::time::Duration;

use super::job::with_worker;
use super::pipe::{Key, Pipe};
use super::runner;
use crate::host::{self, block_until};

/// A few tries, the first at once and the rest some microseconds apart. In full flow the other end
/// is that close, and a wake-up costs more. Yielding the thread could cost milliseconds.
pub(super) fn spins() -> impl Iterator<Item = ()> {
    (0..5).map(|tried| (0..tried.min(1) * 128).for_each(|_| std::hint::spin_loop()))
}

/// A sender's place in the line for room, which it gives up when it is dropped.
pub(super) struct InLine<'a, T, E>(&'a Pipe<T, E>, Option<Key>);

impl<'a, T, E> InLine<'a, T, E> {
    pub(super) fn new(pipe: &'a Pipe<T, E>) -> Self {
        Self(pipe, None)
    }

    pub(super) fn poll_room(&mut self, waker: &std::task::Waker) -> bool {
        self.0.poll_room(&mut self.1, waker)
    }

    /// Leaves the line with the outcome of a send that found room, or a closed channel.
    #[inline]
    pub(super) fn served<R>(mut self, outcome: R) -> R {
        if let Some(key) = self.1.take() {
            self.0.leave(key, true);
        }
        outcome
    }

    pub(super) fn block(&mut self) {
        if !spins().any(|()| self.0.has_room()) {
            block_until(Duration::MAX, Duration::ZERO, |waker| self.poll_room(waker));
        }
    }
}

impl<T, E> Drop for InLine<'_, T, E> {
    fn drop(&mut self) {
        if let Some(key) = self.1 {
            self.0.leave(key, false);
        }
    }
}

pub(super) fn wait_for_room<T, E>(pipe: &Pipe<T, E>) {
    InLine::new(pipe).block();
}

/// Whether nobody relies on this thread to keep turning.
pub(super) fn may_block() -> bool {
    // The loop that would make room may be the one that is waiting further down this very stack.
    let on_worker = with_worker(|worker| !(worker.is_awaited && runner::is_helping()));
    on_worker.unwrap_or_else(|| !host::is_running() && !runs_tokio_tasks())
}

/// Tokio gives a budget to the tasks that must not block, and to no others. So we look for its end.
#[cfg(feature = "tokio")]
fn runs_tokio_tasks() -> bool {
    use std::task::{Context, Poll, Waker};
    use tokio::task::coop::poll_proceed;

    let spend = || poll_proceed(&mut Context::from_waker(Waker::noop()));
    // Dropping this puts the budget back as it was.
    let Poll::Ready(_restore) = spend() else {
        return true;
    };
    (0..=u8::MAX).any(|_| spend().map(|unit| unit.made_progress()).is_pending())
}

#[cfg(not(feature = "tokio"))]
fn runs_tokio_tasks() -> bool {
    false
}
