//! A pipeline's last observer on its own thread. A worker has one, and so does `send_to`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;

use super::job::with_worker;
use super::pipe::{Key, Pipe};
use super::waiting::{may_block, spins, wait_for_room};
use crate::Subscription;
use crate::observable::{Guarded, Observable, stateful};
use crate::subscription::{Behind, Container, Gate, Remote};

/// How far a worker lets timers and futures overfill its channel before it stops its loop for them.
const MOST_EXCESS: usize = 1024;

/// The same for a single callback, which only blocking the thread can stop.
const MOST_IN_ONE_CALLBACK: usize = 1 << 16;

pub(super) struct Outlet<T, E> {
    pipe: Arc<Pipe<T, E>>,
    gate: Gate,
    /// Pauses an iterator so that other jobs get a turn.
    pub(super) breather: Gate,
    /// It leads to a call of `attend`. There is none on a thread with no loop.
    watcher: Cell<Option<(Waker, Key)>>,
    in_line: Cell<Option<Key>>,
    excess: Cell<usize>,
}

/// Where the pipeline's ending is left.
pub(super) type EndingSlot<E> = Rc<Cell<Option<Result<(), E>>>>;

impl<T: 'static, E: 'static> Outlet<T, E> {
    pub(super) fn new(pipe: Arc<Pipe<T, E>>, subscription: &Subscription) -> Rc<Self> {
        Rc::new(Self {
            pipe,
            gate: Gate::new(Container::of(subscription)),
            breather: Gate::new(Container::of(subscription)),
            watcher: Cell::new(None),
            in_line: Cell::new(None),
            excess: Cell::new(0),
        })
    }

    /// Has `waker` woken when there is room again, and when the receiver has gone.
    pub(super) fn wake_by(&self, waker: Waker) {
        let key = self.pipe.watch(&waker);
        self.watcher.set(Some((waker, key)));
    }

    pub(super) fn stream(&self) -> &Rc<Container> {
        self.gate.part()
    }

    pub(super) fn is_paused(&self) -> bool {
        self.gate.behind().is_some()
    }

    /// Whether its loop should stand still until there is room.
    pub(super) fn is_overfull(&self) -> bool {
        self.is_paused() && self.excess.get() > MOST_EXCESS && !self.stream().is_closed()
    }

    pub(super) fn subscribe(
        self: &Rc<Self>,
        source: impl Observable<Item = T, Error = E>,
        slot: EndingSlot<E>,
    ) {
        let subscription = self.stream().handle();
        let end = move |_, ending| slot.set(Some(ending));
        let observer = stateful(self.clone(), |this, value| this.send(value), end);
        subscription
            .protect(|| source.attach(Guarded::new(observer, &subscription), &subscription));
    }

    // ANCHOR: send
    #[inline]
    fn send(self: &Rc<Self>, value: T) {
        match self.pipe.push(value, true) {
            Ok(None) => {}
            Ok(Some(excess)) => self.hold_back(excess),
            Err(_closed) => self.stream().unsubscribe(),
        }
    }

    /// Called after a wake-up.
    pub(super) fn attend(&self) {
        if self.pipe.is_closed() {
            self.stream().unsubscribe();
        } else if self.is_paused() && self.poll_room() {
            let place = self.in_line.take();
            self.gate.open();
            place
                .into_iter()
                .for_each(|key| self.pipe.leave(key, false));
        }
    }
    // ANCHOR_END: send

    #[cold]
    fn hold_back(self: &Rc<Self>, excess: usize) {
        let is_worker = || with_worker(|_| ()).is_some();
        if !self.is_paused() && is_worker() && spins().any(|()| self.pipe.has_room()) {
            return;
        }
        if self.is_paused() || !self.poll_room() {
            self.excess.set(excess);
            self.gate.close_with(Behind::Full, excess);
            self.gate.set_remote(Rc::<Self>::downgrade(self));
        }
        let most = if self.is_paused() {
            MOST_IN_ONE_CALLBACK
        } else {
            0
        };
        if excess > most && may_block() {
            wait_for_room(&self.pipe);
        }
    }

    pub(super) fn make_way(self: &Rc<Self>) {
        self.breather.close(Behind::Paused);
        self.breather.set_remote(Rc::<Self>::downgrade(self));
    }

    /// With nobody to wake, there is no use in pausing.
    fn poll_room(&self) -> bool {
        let (watcher, mut key) = (self.watcher.take(), self.in_line.get());
        let has_room =
            (watcher.as_ref()).is_none_or(|(waker, _)| self.pipe.poll_room(&mut key, waker));
        self.watcher.set(watcher);
        self.in_line.set(key);
        has_room
    }
}

impl<T: 'static, E: 'static> Remote for Outlet<T, E> {
    fn catch_up(&self, wait: bool) {
        loop {
            self.attend();
            self.breather.open();
            if !wait || !self.is_paused() || self.stream().is_closed() || !may_block() {
                return;
            }
            wait_for_room(&self.pipe);
        }
    }
}

impl<T, E> Drop for Outlet<T, E> {
    fn drop(&mut self) {
        if let Some((_, key)) = self.watcher.take() {
            self.pipe.unwatch(key);
        }
        if let Some(key) = self.in_line.take() {
            self.pipe.leave(key, false);
        }
    }
}
