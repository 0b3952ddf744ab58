//! A pipeline's last observer on its own thread. A worker has one, and so does `send_to`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;

use super::job::with_worker;
use super::pipe::{Key, Pipe};
use super::waiting::{may_block, spins, wait_for_room};
use crate::observable::{stateful, Guarded, Observable};
use crate::subscription::{Behind, Container, Gate, Node};
use crate::Subscription;

/// How far a worker lets timers and futures overfill its channel before it stops its loop for them.
const MOST_EXCESS: usize = 1024;

pub(super) struct Outlet<T, E> {
    pipe: Arc<Pipe<T, E>>,
    gate: Gate,
    /// It leads to a call of `attend`. There is none on a thread with no loop.
    watcher: Cell<Option<(Waker, Key)>>,
    in_line: Cell<Option<Key>>,
}

/// Where the pipeline's ending is left.
pub(super) type EndingSlot<E> = Rc<Cell<Option<Result<(), E>>>>;

impl<T: 'static, E: 'static> Outlet<T, E> {
    pub(super) fn new(pipe: Arc<Pipe<T, E>>, subscription: &Subscription) -> Rc<Self> {
        Rc::new(Self {
            pipe,
            gate: Gate::new(Container::of(subscription)),
            watcher: Cell::new(None),
            in_line: Cell::new(None),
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

    pub(super) fn subscribe(
        self: &Rc<Self>,
        source: impl Observable<Item = T, Error = E>,
        slot: EndingSlot<E>,
    ) {
        let subscription = Subscription(self.stream().clone());
        let end = move |_, ending| slot.set(Some(ending));
        let observer = stateful(self.clone(), |this, value| this.send(value), end);
        subscription
            .protect(|| source.attach(Guarded::new(observer, &subscription), &subscription));
    }

    // ANCHOR: send
    #[inline]
    fn send(&self, value: T) {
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
    fn hold_back(&self, excess: usize) {
        let is_worker = || with_worker(|_| ()).is_some();
        if !self.is_paused() && is_worker() && spins().any(|()| self.pipe.has_room()) {
            return;
        }
        if !self.is_paused() && !self.poll_room() {
            self.gate.close(Behind::Full);
        }
        // A loop in `create` can be stopped in no other way.
        let is_deaf = self.stream().listens() || !self.is_paused();
        if excess > if is_deaf { 0 } else { MOST_EXCESS } && may_block() {
            wait_for_room(&self.pipe);
        }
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
