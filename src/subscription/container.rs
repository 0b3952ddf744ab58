//! A subscription with no work of its own, which only holds children and teardowns. A stream has
//! one, and so does each part of a stream that can end before the rest.

use std::cell::{Cell, OnceCell, RefCell};
use std::iter::successors;
use std::rc::{Rc, Weak};

use super::gate::Gates;
use super::stall::Watch;
use super::{Links, Node, Subscription};
use crate::first_panic::{protect, CleanUp, FirstPanic};
#[cfg(any(feature = "futures", feature = "threads"))]
use {super::links::Member, crate::line::Ticket};

/// Streams ask `is_closed` for every value, so they hold this type and make no virtual call.
#[derive(Default)]
pub(crate) struct Container {
    closed: Cell<bool>,
    /// Whether an observer has been tied to it.
    has_observer: Cell<bool>,
    /// Whether a panic has ended the stream. Only the whole stream knows.
    #[cfg(feature = "threads")]
    pub(crate) has_panicked: Cell<bool>,
    ignores_gates_above: Cell<bool>,
    /// How many values must queue at a gate above it before its sources wait there.
    pub(crate) slack: Cell<u8>,
    /// Whether a source that is pushed into has ever been subscribed to below it.
    listens: Cell<bool>,
    /// Whether it is an inner stream that holds one of a limited number of places.
    is_inner: Cell<bool>,
    /// Whether the closure of a `create` is running for it, and so may be in a loop.
    pub(crate) is_starting: Cell<bool>,
    links: Links,
    /// The part that it is a part of, or for a whole stream, that it was added to.
    parent: RefCell<Weak<Container>>,
    pub(super) gates: OnceCell<Box<Gates>>,
    pub(super) watch: OnceCell<Box<Watch>>,
    /// The whole stream, unless this is it.
    stream: Option<Weak<Container>>,
    /// Where the whole stream's subscription was made. A copy, since a part can outlive the whole.
    #[cfg(feature = "tracing")]
    pub(super) at: Cell<crate::trace::fields::At>,
}

impl Container {
    /// The container that `subscription` is a handle to. An action gets one that shares its fate.
    #[inline]
    pub(crate) fn of(subscription: &Subscription) -> Rc<Self> {
        let container = subscription.0.clone().into_container();
        container.unwrap_or_else(|| Self::standing_in_for(subscription))
    }

    #[cold]
    fn standing_in_for(action: &Subscription) -> Rc<Self> {
        let (container, weak) = (Rc::<Self>::default(), Rc::downgrade(&action.0));
        let handle = Subscription(container.clone());
        handle.add_teardown(move || weak.upgrade().iter().for_each(|it| it.unsubscribe()));
        action.add(handle);
        container
    }

    /// A container for a new part of the same stream as `parent`.
    #[inline]
    pub(crate) fn within(parent: &Subscription) -> Rc<Self> {
        let parent = Self::of(parent);
        let stream = parent
            .stream
            .clone()
            .unwrap_or_else(|| Rc::downgrade(&parent));
        Rc::new(Self {
            stream: Some(stream),
            parent: Rc::downgrade(&parent).into(),
            #[cfg(feature = "tracing")]
            at: parent.at.clone(),
            ..Self::default()
        })
    }

    /// Runs `work`, and ends the whole stream if it panics.
    #[inline(always)]
    pub(crate) fn protect(self: &Rc<Self>, work: impl FnOnce()) {
        protect(self, work);
    }

    #[inline]
    pub(crate) fn note_observer(&self) {
        self.has_observer.set(true);
    }

    /// Whether it stands for a stream or a part of one, and is not just a user's collection.
    pub(super) fn is_stream(&self) -> bool {
        self.has_observer.get() || self.stream.is_some()
    }

    #[cold]
    pub(crate) fn end_stream(&self) {
        let mut failure = FirstPanic::default();
        if let Some(stream) = self.stream.as_ref().and_then(Weak::upgrade) {
            failure.catch(|| stream.unsubscribe());
        }
        // The part that feeds windows does not close with the rest.
        failure.catch(|| self.unsubscribe());
        failure.resume();
    }
}

#[cfg(any(feature = "futures", feature = "threads"))]
impl Container {
    /// Like `add_teardown`, for one that is soon not needed. Returns `None` if it has run.
    pub(crate) fn add_removable(&self, teardown: impl FnOnce() + 'static) -> Option<Ticket> {
        if self.is_closed() {
            teardown();
            return None;
        }
        Some(self.links.push(Member::Teardown(Box::new(teardown))))
    }

    pub(crate) fn remove_teardown(&self, ticket: Ticket) {
        drop(self.links.remove(ticket));
    }
}

const LONGEST_CHAIN: usize = 256;

/// What back-pressure needs to know of the tree.
impl Container {
    /// This part and those above it, as far as their gates concern it.
    #[inline]
    pub(crate) fn path(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> {
        successors(Some(self.clone()), |part| {
            part.parent().filter(|_| !part.ignores_gates_above.get())
        })
    }

    #[inline]
    pub(crate) fn parent(&self) -> Option<Rc<Self>> {
        self.parent.borrow().upgrade()
    }

    /// This part and all that are above it.
    pub(crate) fn ancestors(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> {
        successors(Some(self.clone()), |part| part.parent())
    }

    /// Makes a whole stream heed the gates of `parent`, as a source inside a `create` should.
    pub(super) fn follow(self: &Rc<Self>, parent: &Subscription) {
        if !self.has_observer.get() || self.stream.is_some() || self.parent().is_some() {
            return;
        }
        let Some(parent) = parent.0.clone().into_container() else {
            return;
        };
        // Neither a circle nor a chain that would be slow to walk.
        let mut above = parent.ancestors().enumerate();
        if above.all(|(depth, it)| depth < LONGEST_CHAIN && !Rc::ptr_eq(&it, self)) {
            self.parent.replace(Rc::downgrade(&parent));
        }
    }

    pub(super) fn stop_following(&self, parent: &Subscription) {
        let is_it = |it: Rc<Self>| std::ptr::addr_eq(Rc::as_ptr(&it), Rc::as_ptr(&parent.0));
        if self.stream.is_none() && self.parent().is_some_and(is_it) {
            self.parent.take();
        }
    }

    pub(crate) fn ignore_gates_above(&self) {
        self.ignores_gates_above.set(true);
    }

    pub(crate) fn heed_gates_above(&self) {
        self.ignores_gates_above.set(false);
    }

    #[inline]
    pub(crate) fn note_inner(&self) {
        self.is_inner.set(true);
    }

    #[inline]
    pub(crate) fn listens(&self) -> bool {
        self.listens.get()
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.is_inner.get()
    }

    #[inline]
    pub(crate) fn start_listening(self: &Rc<Self>) {
        self.ancestors().find(|part| part.listens.replace(true));
    }
}

impl CleanUp for Container {
    fn clean_up(&self) {
        #[cfg(feature = "threads")]
        match self.stream.as_ref().and_then(Weak::upgrade) {
            Some(stream) => stream.has_panicked.set(true),
            None => self.has_panicked.set(true),
        }
        self.end_stream();
    }
}

impl Node for Container {
    #[inline]
    fn is_closed(&self) -> bool {
        self.closed.get()
    }

    fn close(&self) {
        self.closed.set(true);
    }

    fn links(&self) -> &Links {
        &self.links
    }

    #[inline]
    fn into_container(self: Rc<Self>) -> Option<Rc<Self>> {
        Some(self)
    }
}
