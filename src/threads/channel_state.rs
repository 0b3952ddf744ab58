//! What the two ends of a channel share besides its values: wake-ups, the ending and cancellation.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::Mutex;
use std::task::Waker;

use crossbeam_utils::CachePadded;
use slab::Slab;

use crate::host::lock;

/// Some microseconds of spinning, in steps long enough for the other end to get well ahead, so
/// that the two do not fight over one cache line. Yielding the thread could cost milliseconds.
pub(super) fn pauses() -> impl Iterator<Item = ()> {
    (0..4).map(|_| (0..128).for_each(|_| std::hint::spin_loop()))
}

/// An ending other than completion. It waits here, so that it needs no room in the channel.
pub(super) enum Failure<E> {
    Error(E),
    Panic(Box<dyn Any + Send>),
    /// The producer has gone and left no panic to pass on.
    Stopped,
}

pub(super) struct ChannelState<E> {
    /// Read for every value, so that a receiver that is busy costs its senders nothing.
    asleep: AtomicBool,
    receiver: Mutex<Option<Waker>>,
    /// Async senders that found the channel full. Locked in every poll, so kept off the cache
    /// line that senders read.
    want_room: CachePadded<Mutex<Vec<Waker>>>,
    /// Producers that want to hear when values are no longer wanted.
    watchers: Mutex<Slab<Waker>>,
    refusing: AtomicBool,
    failure: Mutex<Option<Failure<E>>>,
}

impl<E> ChannelState<E> {
    pub(super) fn new() -> Self {
        Self {
            asleep: AtomicBool::new(false),
            receiver: Mutex::default(),
            want_room: CachePadded::default(),
            watchers: Mutex::default(),
            refusing: AtomicBool::new(false),
            failure: Mutex::default(),
        }
    }

    // ANCHOR: wake_receiver
    /// Called by a sender after each value.
    #[inline]
    pub(super) fn wake_receiver(&self) {
        if self.asleep.load(SeqCst) && self.asleep.swap(false, SeqCst) {
            lock(&self.receiver).iter().for_each(Waker::wake_by_ref);
        }
    }

    /// Called by the receiver, which must then look in the channel once more: a value sent just
    /// before this call woke nobody.
    pub(super) fn fall_asleep(&self, waker: &Waker) {
        *lock(&self.receiver) = Some(waker.clone());
        self.asleep.store(true, SeqCst);
    }
    // ANCHOR_END: wake_receiver

    pub(super) fn wait_for_room(&self, waker: &Waker) {
        let mut waiting = lock(&self.want_room);
        if !waiting.last().is_some_and(|last| last.will_wake(waker)) {
            waiting.push(waker.clone());
        }
    }

    pub(super) fn offer_room(&self) {
        let waiting = std::mem::take(&mut *lock(&self.want_room));
        waiting.into_iter().for_each(Waker::wake);
    }

    /// Has `waker` woken once values are refused, which may be now. Returns a key for `unwatch`.
    pub(super) fn watch(&self, waker: Waker) -> usize {
        let key = lock(&self.watchers).insert(waker.clone());
        if self.is_refusing() {
            waker.wake();
        }
        key
    }

    pub(super) fn unwatch(&self, key: usize) {
        let _waker = lock(&self.watchers).remove(key);
    }

    #[inline]
    pub(super) fn is_refusing(&self) -> bool {
        self.refusing.load(SeqCst)
    }

    /// Also wakes everybody who might be waiting.
    pub(super) fn refuse_values(&self) {
        self.refusing.store(true, SeqCst);
        self.offer_room();
        let watchers = lock(&self.watchers).clone();
        watchers.into_iter().for_each(|(_, waker)| waker.wake());
        self.wake_receiver();
    }

    /// Only the first failure counts.
    pub(super) fn fail(&self, failure: Failure<E>) {
        let mut first = lock(&self.failure);
        if first.is_none() {
            *first = Some(failure);
        }
        drop(first);
        self.refuse_values();
    }

    pub(super) fn take_failure(&self) -> Option<Failure<E>> {
        lock(&self.failure).take()
    }
}
