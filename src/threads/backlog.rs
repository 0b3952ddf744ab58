//! `send_to` on a loop, which must not wait for room: the values wait instead.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::{SendError, Sender};
use crate::host::{Host, Task};
use crate::observable::{stateful, Observer, Subscriber};
use crate::Subscription;

/// An observable cannot be told to slow down, so without a limit it could use up the memory.
const MAX_BACKLOG: usize = 1 << 20;

pub(super) struct Backlog<T: 'static, E: 'static> {
    sender: Sender<T, E>,
    /// Gets only the ending, once every value has gone ahead of it.
    out: Subscriber<T, E>,
    values: RefCell<VecDeque<T>>,
    ending: Cell<Option<Result<(), E>>>,
    /// Present while the receiver has been asked to say when there is room.
    room_wanted: RefCell<Option<Subscription>>,
    host: Rc<dyn Host>,
}

impl<T, E> Backlog<T, E> {
    pub(super) fn observer(
        sender: Sender<T, E>,
        out: Subscriber<T, E>,
        host: Rc<dyn Host>,
    ) -> impl Observer<T, E> {
        let backlog = Rc::new(Self {
            sender,
            out,
            values: RefCell::default(),
            ending: Cell::new(None),
            room_wanted: RefCell::default(),
            host,
        });
        let end = |this: Rc<Self>, ending| {
            this.ending.set(Some(ending));
            this.send_waiting();
        };
        stateful(backlog, |this, value| this.push(value), end)
    }

    fn push(self: &Rc<Self>, value: T) {
        assert!(
            self.values.borrow().len() < MAX_BACKLOG,
            "`send_to` is {MAX_BACKLOG} values ahead of its channel, and an event loop must not \
             wait for room: send fewer, or run this pipeline with `subscribe_on_thread`"
        );
        self.values.borrow_mut().push_back(value);
        self.send_waiting();
    }

    fn send_waiting(self: &Rc<Self>) {
        if !self.send_all() {
            self.ask_for_room();
            // Room may have been made, and offered, just before we asked.
            if !self.send_all() {
                return;
            }
        }
        if let Some(ending) = self.ending.take() {
            self.out.end(ending);
        }
    }

    /// Returns `false` if a value has to wait.
    fn send_all(&self) -> bool {
        while let Some(value) = self.take_oldest() {
            match self.sender.try_send(value) {
                Ok(()) => {}
                Err(SendError::Closed(_)) => self.out.subscription().unsubscribe(),
                Err(SendError::Full(value)) => {
                    self.values.borrow_mut().push_front(value);
                    return false;
                }
            }
        }
        true
    }

    fn take_oldest(&self) -> Option<T> {
        self.values.borrow_mut().pop_front()
    }

    fn ask_for_room(self: &Rc<Self>) {
        if self.room_wanted.borrow().is_none() {
            let until = self.out.subscription().child();
            self.room_wanted.replace(Some(until.clone()));
            let waker = self.host.waker(self.clone(), &until);
            self.sender.state().wait_for_room(&waker);
        }
    }
}

impl<T, E> Task for Backlog<T, E> {
    fn execute(self: Rc<Self>) {
        if let Some(until) = self.room_wanted.take() {
            until.unsubscribe();
        }
        self.send_waiting();
    }

    fn abandon(&self) {
        self.out.subscription().unsubscribe();
    }
}
