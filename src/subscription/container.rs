//! A subscription with no work of its own, which only holds children and teardowns. A stream has
//! one, and so does each part of a stream that can end before the rest.

use std::cell::{Cell, OnceCell, RefCell};
use std::iter::successors;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use super::family::Parents;
use super::gate::Gates;
use super::members::Members;
use super::stall::Watch;
use super::{Handle, Node, Subscription};
use crate::first_panic::{CleanUp, FirstPanic, protect};

/// Streams ask `is_closed` for every value, so they hold this type and make no virtual call.
pub(crate) struct Container {
    pub(crate) flags: Flags,
    /// Dropping the container empties this, and then nothing need look at it again.
    pub(super) members: ManuallyDrop<RefCell<Members>>,
    pub(super) parents: RefCell<Parents>,
    /// The part that it is a part of, or for a whole stream, that it was added to.
    parent: RefCell<Weak<Container>>,
    pub(super) gates: OnceCell<Box<Gates>>,
    pub(super) watch: OnceCell<Box<Watch>>,
    /// The whole stream, unless this is it.
    stream: Option<Weak<Container>>,
    /// Where the whole stream's subscription was made. A copy, since a part can outlive the whole.
    #[cfg(feature = "tracing")]
    pub(super) at: Cell<crate::trace::fields::At>,
    #[cfg(feature = "tracing")]
    pub(super) report: OnceCell<Box<super::links::Report>>,
}

#[derive(Default)]
pub(crate) struct Flags {
    pub(super) closed: Cell<bool>,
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
}

impl Container {
    #[inline(always)]
    pub(super) fn new() -> Rc<Self> {
        // Unlike `Rc::new`, this allocates first, so the value is built in place and not copied.
        Rc::new_cyclic(|_| Self {
            flags: Flags::default(),
            members: ManuallyDrop::default(),
            parents: RefCell::new(Parents::NONE),
            parent: RefCell::new(Weak::new()),
            gates: OnceCell::new(),
            watch: OnceCell::new(),
            stream: None,
            #[cfg(feature = "tracing")]
            at: Cell::default(),
            #[cfg(feature = "tracing")]
            report: OnceCell::new(),
        })
    }

    /// The container that `subscription` is a handle to. An action gets one that shares its fate.
    #[inline]
    pub(crate) fn of(subscription: &Subscription) -> Rc<Self> {
        match &subscription.0 {
            Handle::Part(part) => part.clone(),
            Handle::Action(action) => Self::standing_in_for(action),
        }
    }

    #[cold]
    fn standing_in_for(action: &Rc<dyn Node>) -> Rc<Self> {
        let (container, weak) = (Self::new(), Rc::downgrade(action));
        let handle = container.handle();
        handle.add_teardown(move || weak.upgrade().iter().for_each(|it| it.unsubscribe()));
        Subscription::to_action(action.clone()).adopt(handle);
        container
    }

    #[inline(always)]
    pub(crate) fn handle(self: &Rc<Self>) -> Subscription {
        Subscription(Handle::Part(self.clone()))
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self) -> bool {
        self.flags.closed.get()
    }

    pub(super) fn new_part(self: &Rc<Self>) -> Rc<Self> {
        let mut part = Self::new();
        if let Some(part) = Rc::get_mut(&mut part) {
            part.stream = Some(self.stream.clone().unwrap_or_else(|| Rc::downgrade(self)));
            part.parent = Rc::downgrade(self).into();
            trace!(part.at.set(self.at.get()));
        }
        part
    }

    /// Makes a part that has ended as good as new, if that is quickly done.
    #[inline(always)]
    pub(super) fn reopen(&mut self) -> bool {
        let is_spent = self.is_closed() && self.gates.get().is_none() && self.watch.get().is_none();
        if is_spent {
            self.flags = Flags::default();
        }
        is_spent
    }

    /// Runs `work`, and ends the whole stream if it panics.
    #[inline(always)]
    pub(crate) fn protect(self: &Rc<Self>, work: impl FnOnce()) {
        protect(self, work);
    }

    #[inline]
    pub(crate) fn note_observer(&self) {
        self.flags.has_observer.set(true);
    }

    /// Whether it stands for a stream or a part of one, and is not just a user's collection.
    pub(super) fn is_stream(&self) -> bool {
        self.flags.has_observer.get() || self.stream.is_some()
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

const LONGEST_CHAIN: usize = 256;

/// What back-pressure needs to know of the tree.
impl Container {
    /// This part and those above it, as far as their gates concern it.
    #[inline]
    pub(crate) fn path(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> {
        successors(Some(self.clone()), |part| {
            part.parent()
                .filter(|_| !part.flags.ignores_gates_above.get())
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
        if !self.flags.has_observer.get() || self.stream.is_some() || self.parent().is_some() {
            return;
        }
        let Some(parent) = parent.as_part() else {
            return;
        };
        // Neither a circle nor a chain that would be slow to walk.
        let mut above = parent.ancestors().enumerate();
        if above.all(|(depth, it)| depth < LONGEST_CHAIN && !Rc::ptr_eq(&it, self)) {
            self.parent.replace(Rc::downgrade(parent));
        }
    }

    pub(super) fn stop_following(&self, parent: &Subscription) {
        let is_it = |it: Rc<Self>| parent.as_part().is_some_and(|part| Rc::ptr_eq(part, &it));
        if self.stream.is_none() && self.parent().is_some_and(is_it) {
            self.parent.take();
        }
    }

    pub(crate) fn ignore_gates_above(&self) {
        self.flags.ignores_gates_above.set(true);
    }

    pub(crate) fn heed_gates_above(&self) {
        self.flags.ignores_gates_above.set(false);
    }

    #[inline]
    pub(crate) fn note_inner(&self) {
        self.flags.is_inner.set(true);
    }

    #[inline]
    pub(crate) fn listens(&self) -> bool {
        self.flags.listens.get()
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.flags.is_inner.get()
    }

    #[inline(always)]
    pub(crate) fn start_listening(self: &Rc<Self>) {
        if !self.flags.listens.replace(true) {
            let mut above = self.parent();
            while let Some(part) = above.filter(|it| !it.flags.listens.replace(true)) {
                above = part.parent();
            }
        }
    }
}

impl CleanUp for Container {
    fn clean_up(&self) {
        #[cfg(feature = "threads")]
        match self.stream.as_ref().and_then(Weak::upgrade) {
            Some(stream) => stream.flags.has_panicked.set(true),
            None => self.flags.has_panicked.set(true),
        }
        self.end_stream();
    }
}
