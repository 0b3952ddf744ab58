//! Turning re-entrant calls into a queue.

use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::VecDeque;

use super::RUN_AHEAD;
use crate::first_panic::FirstPanic;
use crate::stack::with_room;
use crate::subscription::{Behind, Gate};

/// Handles one message at a time, with sole access to its own state.
pub(crate) trait Recipient<M> {
    fn receive(&mut self, message: M);
}

/// Lets shared handles reach a [`Recipient`] without ever re-entering it.
pub(crate) struct Mailbox<M, R> {
    /// Made when something first re-enters, which in most streams is never.
    waiting: OnceCell<Box<RefCell<VecDeque<M>>>>,
    /// Pauses an iterator that the recipient has started, and that is sending to it.
    gate: Option<Gate>,
    /// Borrowed while it is receiving. Nobody insists on it, so user code cannot cause a panic here.
    recipient: RefCell<R>,
}

impl<M, R: Recipient<M>> Mailbox<M, R> {
    #[inline]
    pub(crate) fn new(recipient: R, gate: Option<Gate>) -> Self {
        Self {
            waiting: OnceCell::new(),
            gate,
            recipient: RefCell::new(recipient),
        }
    }

    /// Delivers `message` now, or after the ones before it if the recipient is busy.
    #[inline(always)]
    pub(crate) fn send(&self, message: M) {
        self.send_as(|message| message, message);
    }

    /// The same for `kind(contents)`. It is compiled for that kind alone, so nothing has to match.
    #[inline(always)]
    pub(crate) fn send_as<C>(&self, kind: impl FnOnce(C) -> M, contents: C) {
        // One subject may feed another, and that a third, to any depth.
        with_room(
            #[inline(always)]
            || self.deliver(kind, contents),
        );
    }

    #[inline(always)]
    fn deliver<C>(&self, kind: impl FnOnce(C) -> M, contents: C) {
        let Ok(mut recipient) = self.recipient.try_borrow_mut() else {
            return self.keep(kind(contents));
        };
        let (mut failure, target) = (FirstPanic::default(), &mut *recipient);
        failure.catch(
            #[inline(always)]
            move || target.receive(kind(contents)),
        );
        if failure.has_failed() || self.waiting() > 0 {
            self.catch_up(recipient, failure);
        }
    }

    #[cold]
    fn keep(&self, message: M) {
        let waiting = self.waiting.get_or_init(Box::default);
        waiting.borrow_mut().push_back(message);
        if self.waiting() as u64 >= RUN_AHEAD {
            self.gate.iter().for_each(|gate| gate.close(Behind::Burst));
        }
    }

    #[cold]
    fn catch_up(&self, mut recipient: RefMut<'_, R>, mut failure: FirstPanic) {
        while let Some(message) = self.next_waiting() {
            failure.catch(|| recipient.receive(message));
        }
        drop(recipient);
        failure.catch(|| self.gate.iter().for_each(Gate::open));
        failure.resume();
    }

    /// Makes whatever is sent during `work` wait until it has returned. `work` gets the recipient,
    /// unless that is busy.
    #[inline(always)]
    pub(crate) fn hold(&self, work: impl FnOnce(Option<&mut R>)) {
        let Ok(mut recipient) = self.recipient.try_borrow_mut() else {
            return work(None);
        };
        let mut failure = FirstPanic::default();
        failure.catch(|| work(Some(&mut recipient)));
        with_room(|| self.catch_up(recipient, failure));
    }

    /// Shows the recipient to `look`, unless it is busy. `look` must not run user code.
    #[inline(always)]
    pub(crate) fn peek<V>(&self, look: impl FnOnce(&mut R) -> V) -> Option<V> {
        Some(look(&mut *self.recipient.try_borrow_mut().ok()?))
    }

    #[inline(always)]
    pub(crate) fn waiting(&self) -> usize {
        self.waiting.get().map_or(0, |it| it.borrow().len())
    }

    fn next_waiting(&self) -> Option<M> {
        self.waiting.get()?.borrow_mut().pop_front()
    }
}
