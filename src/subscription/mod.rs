//! Cancellation and teardown.

mod guard;
mod links;

use std::cell::Cell;
use std::fmt;
use std::rc::{Rc, Weak};

use crate::first_panic::on_panic;
pub use guard::SubscriptionGuard;
pub(crate) use links::Links;
use links::Member;

/// A handle that cancels some work and releases what it holds.
///
/// Clones are handles to the same work. Dropping a subscription does not cancel it: call
/// [`unsubscribe`](Self::unsubscribe), or make a [`guard`](Self::guard).
///
/// # Examples
///
/// ```
/// use rx_scheduler::Subscription;
///
/// let parent = Subscription::new();
/// let child = Subscription::new();
/// child.add_teardown(|| println!("released"));
/// parent.add(child.clone());
///
/// parent.unsubscribe();
/// assert!(child.is_closed());
/// ```
#[derive(Clone)]
#[doc(alias = "SubscriptionLike", alias = "Unsubscribable")]
pub struct Subscription(Handle);

/// Streams ask `is_closed` for every value, so their kind answers without a virtual call.
#[derive(Clone)]
enum Handle {
    Plain(Rc<Plain>),
    Action(Rc<dyn Node>),
}

// ANCHOR: node
/// What a subscription is a handle to. An action is one, so its handle needs no allocation.
pub(crate) trait Node {
    fn is_closed(&self) -> bool;
    /// Stops the node's own work. Called at most once.
    fn close(&self);
    /// Its parents, children and teardowns.
    fn links(&self) -> &Links;
}
// ANCHOR_END: node

#[derive(Default)]
struct Plain {
    closed: Cell<bool>,
    links: Links,
    /// The whole stream, if this is one part of it.
    stream: Option<Weak<Plain>>,
}

impl Node for Plain {
    fn is_closed(&self) -> bool {
        self.closed.get()
    }

    fn close(&self) {
        self.closed.set(true);
    }

    fn links(&self) -> &Links {
        &self.links
    }
}

impl Subscription {
    /// Makes an open subscription that holds nothing yet.
    pub fn new() -> Self {
        Self(Handle::Plain(Rc::default()))
    }

    /// Whether it has been cancelled, or its work has ended for good.
    #[inline]
    #[doc(alias = "closed")]
    pub fn is_closed(&self) -> bool {
        match &self.0 {
            Handle::Plain(plain) => plain.is_closed(),
            Handle::Action(action) => action.is_closed(),
        }
    }

    /// Cancels the work, leaves every parent, then ends children and runs teardowns in the order
    /// in which they were added. A second call does nothing.
    ///
    /// # Panics
    ///
    /// If a teardown panics, the others still run and then the first panic goes on.
    #[inline]
    pub fn unsubscribe(&self) {
        links::unsubscribe(self.node());
    }

    // ANCHOR: add
    /// Ties `child` to this subscription, to end with it. A child that ends first leaves, so a
    /// long-lived parent does not pile up finished work.
    pub fn add(&self, child: impl Into<Subscription>) {
        let child = child.into();
        if self.is_closed() {
            child.unsubscribe();
        } else if !child.is_closed() {
            links::adopt(self, child);
        }
    }

    /// Runs `teardown` when this subscription ends, or now if it already has.
    #[doc(alias = "TeardownLogic")]
    pub fn add_teardown(&self, teardown: impl FnOnce() + 'static) {
        if self.is_closed() {
            teardown();
        } else {
            self.links().push(Member::Teardown(Box::new(teardown)));
        }
    }
    // ANCHOR_END: add

    /// Unties a child without ending it.
    pub fn remove(&self, child: &Subscription) {
        links::disown(self, child);
    }

    /// Makes a subscription for one part of a stream. It ends with this one, and can end first.
    ///
    /// A source closes the subscription that it was given when it ends. An operator that outlives
    /// its source therefore gives the source a child.
    pub fn child(&self) -> Subscription {
        let child = Self(Handle::Plain(Rc::new(Plain {
            stream: self.stream(),
            ..Plain::default()
        })));
        self.add(child.clone());
        child
    }

    /// Makes a guard that unsubscribes when it is dropped.
    pub fn guard(self) -> SubscriptionGuard {
        SubscriptionGuard(self)
    }

    /// Runs `work` for a stream. If it panics the whole stream ends, not only this part of it.
    #[inline(always)]
    pub(crate) fn protect(&self, work: impl FnOnce()) {
        on_panic(work, || self.end_stream());
    }

    #[cold]
    fn end_stream(&self) {
        match self.stream().and_then(|stream| stream.upgrade()) {
            Some(stream) if !stream.is_closed() => links::unsubscribe(&*stream),
            _ => self.unsubscribe(),
        }
    }

    fn stream(&self) -> Option<Weak<Plain>> {
        match &self.0 {
            Handle::Plain(plain) => plain.stream.clone().or_else(|| Some(Rc::downgrade(plain))),
            Handle::Action(_) => None,
        }
    }

    #[inline]
    pub(crate) fn of_action(action: Rc<dyn Node>) -> Self {
        Self(Handle::Action(action))
    }

    #[inline]
    fn node(&self) -> &dyn Node {
        match &self.0 {
            Handle::Plain(plain) => &**plain,
            Handle::Action(action) => &**action,
        }
    }

    fn links(&self) -> &Links {
        self.node().links()
    }

    fn into_node(self) -> Rc<dyn Node> {
        match self.0 {
            Handle::Plain(plain) => plain,
            Handle::Action(action) => action,
        }
    }
}

impl Default for Subscription {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription")
            .field("closed", &self.is_closed())
            .finish()
    }
}

pub(crate) use links::unsubscribe;
