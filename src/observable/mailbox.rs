//! Turning re-entrant calls into a queue.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::RUN_AHEAD;
use crate::first_panic::FirstPanic;
use crate::stack::with_room;
use crate::subscription::{Behind, Gate};

/// Handles one message at a time, with sole access to its own state.
pub(crate) trait Recipient {
    type Message;
    fn receive(&mut self, message: Self::Message);
}

/// Lets shared handles reach a [`Recipient`] without ever re-entering it.
pub(crate) struct Mailbox<R: Recipient> {
    /// Out of the cell while it is receiving, so that no borrow is held while user code runs.
    recipient: Cell<Option<R>>,
    waiting: RefCell<VecDeque<R::Message>>,
    /// Pauses an iterator that the recipient has started, and that is sending to it.
    gate: Option<Gate>,
}

impl<R: Recipient> Mailbox<R> {
    /// Delivers `message` now, or after the ones before it if the recipient is busy.
    #[inline(always)]
    pub(crate) fn send(&self, message: R::Message) {
        // One subject may feed another, and that a third, to any depth.
        with_room(
            #[inline(always)]
            || self.deliver(message),
        );
    }

    #[inline(always)]
    fn deliver(&self, message: R::Message) {
        let Some(mut recipient) = self.recipient.take() else {
            self.waiting.borrow_mut().push_back(message);
            return self.pause_if_behind();
        };
        let mut failure = FirstPanic::default();
        failure.catch(|| recipient.receive(message));
        if !self.waiting.borrow().is_empty() {
            return self.catch_up(recipient, failure);
        }
        self.recipient.set(Some(recipient));
        failure.resume();
    }

    #[cold]
    fn catch_up(&self, mut recipient: R, mut failure: FirstPanic) {
        while let Some(message) = self.next_waiting() {
            failure.catch(|| recipient.receive(message));
        }
        self.recipient.set(Some(recipient));
        failure.catch(|| self.gate.iter().for_each(Gate::open));
        failure.resume();
    }

    #[cold]
    fn pause_if_behind(&self) {
        if self.waiting.borrow().len() as u64 >= RUN_AHEAD {
            self.gate.iter().for_each(|gate| gate.close(Behind::Burst));
        }
    }

    pub(crate) fn new(recipient: R, gate: Option<Gate>) -> Self {
        Self {
            recipient: Cell::new(Some(recipient)),
            waiting: RefCell::default(),
            gate,
        }
    }

    /// Makes whatever is sent during `work` wait until it has returned.
    pub(crate) fn hold(&self, work: impl FnOnce()) {
        let Some(recipient) = self.recipient.take() else {
            return work();
        };
        let mut failure = FirstPanic::default();
        failure.catch(work);
        with_room(|| self.catch_up(recipient, failure));
    }

    /// Shows the recipient to `look`, unless it is busy. `look` must not run user code.
    pub(crate) fn peek<V>(&self, look: impl FnOnce(&mut R) -> V) -> Option<V> {
        let mut recipient = self.recipient.take()?;
        let seen = look(&mut recipient);
        self.recipient.set(Some(recipient));
        Some(seen)
    }

    pub(crate) fn waiting(&self) -> usize {
        self.waiting.borrow().len()
    }

    #[inline]
    fn next_waiting(&self) -> Option<R::Message> {
        self.waiting.borrow_mut().pop_front()
    }
}
