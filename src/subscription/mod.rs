//! Cancellation, teardown and pausing.

mod container;
mod family;
mod gate;
mod guard;
mod lineup;
mod links;
mod members;
#[cfg(feature = "tracing")]
mod origin;
mod stall;

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use crate::first_panic::{CleanUp, on_panic};
pub(crate) use container::Container;
#[cfg(feature = "threads")]
pub(crate) use gate::Remote;
pub(crate) use gate::{Behind, Gate, Kind, SLACK, Spot, closed_gate_count, is_any_gate_closed};
pub use guard::SubscriptionGuard;
pub(crate) use lineup::Resume;
pub(crate) use links::Links;
use members::Member;
pub(crate) use members::Release;
pub(crate) use stall::Stall;

/// A handle that cancels some work and releases what it holds.
///
/// Clones are handles to the same work. Dropping a subscription does not cancel it: call
/// [`unsubscribe`](Self::unsubscribe), or make a [`guard`](Self::guard).
///
/// # Examples
///
/// ```
/// use rx_scheduler::Subscription;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let parent = Subscription::new();
/// let child = Subscription::new();
/// child.add_teardown(|| println!("released"));
/// parent.add(child.clone());
///
/// parent.unsubscribe();
/// assert!(child.is_closed());
/// # assert_eq!(*OUT.lock().unwrap(), ["released"]);
/// ```
#[derive(Clone)]
#[doc(alias = "SubscriptionLike", alias = "Unsubscribable")]
pub struct Subscription(Handle);

#[derive(Clone)]
enum Handle {
    /// A stream, a part of one, or a user's collection.
    Part(Rc<Container>),
    Action(Rc<dyn Node>),
}

/// An action as its subscription sees it. It is the action itself, so a handle needs no allocation.
pub(crate) trait Node {
    fn is_closed(&self) -> bool;
    /// Stops the node's own work, and leaves its links alone.
    fn close(&self);
    /// Its parents, children and teardowns.
    fn links(&self) -> &Links;
    /// Closes the node and ends all that it holds, unless it has closed already.
    #[inline(always)]
    fn unsubscribe(&self) {
        if !self.is_closed() {
            trace!(self.report_closing());
            self.links().end(|| self.close());
        }
    }
    /// Moves a timer that has not fired to `delay` from now, if that can be done in place.
    fn restart(&self, _delay: Duration) -> bool {
        false
    }
    /// Called before it closes, while its links still hold its tag.
    #[cfg(feature = "tracing")]
    fn report_closing(&self) {}
}

impl Subscription {
    /// Makes an open subscription that holds nothing yet.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn new() -> Self {
        let container = Container::new();
        trace!(container.at.set(Some(std::panic::Location::caller())));
        Self(Handle::Part(container))
    }

    /// Whether it has been cancelled, or its work has ended for good.
    #[inline]
    #[doc(alias = "closed")]
    pub fn is_closed(&self) -> bool {
        match &self.0 {
            Handle::Part(part) => part.is_closed(),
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
        match &self.0 {
            Handle::Part(part) => part.unsubscribe(),
            Handle::Action(action) => action.unsubscribe(),
        }
    }

    /// Ties `child` to this subscription, to end with it. A child that ends first leaves, so a
    /// long-lived parent does not pile up finished work. A stream that is added pauses with it too.
    pub fn add(&self, child: impl Into<Subscription>) {
        let child = child.into();
        if let Some(stream) = child.as_part() {
            stream.follow(self);
        }
        self.adopt(child);
    }

    /// Like `add`, for what is known to be an action or a part of this stream.
    pub(crate) fn adopt(&self, child: Subscription) {
        if self.is_closed() {
            child.unsubscribe();
        } else if !child.is_closed() {
            self.container().adopt(&child);
        }
    }

    /// Runs `teardown` when this subscription ends, or now if it already has.
    #[doc(alias = "TeardownLogic")]
    pub fn add_teardown(&self, teardown: impl FnOnce() + 'static) {
        if self.is_closed() {
            teardown();
        } else {
            self.container().push(Member::Teardown(Box::new(teardown)));
        }
    }

    /// Unties a child without ending it.
    pub fn remove(&self, child: &Subscription) {
        self.container().disown(child.container());
        if let Some(stream) = child.as_part() {
            stream.stop_following(self);
        }
    }

    /// Makes a subscription for one part of a stream. It ends with this one, and can end first.
    ///
    /// A source closes the subscription that it was given when it ends. An operator that outlives
    /// its source therefore gives the source a child. Whatever pauses a subscription pauses its parts.
    #[inline]
    pub fn child(&self) -> Subscription {
        Self(Handle::Part(Container::of(self).child()))
    }

    /// A part whose sources go on, however far behind the stream's consumer is. It is for a
    /// signal that must not wait, such as the notifier of `take_until`.
    pub fn unpaused_child(&self) -> Subscription {
        let child = self.child();
        Container::of(&child).ignore_gates_above();
        child
    }

    /// A part whose sources pause only when 16 values are queuing at the consumer. It is for an
    /// operator that picks values by when they come, which a pause would change.
    pub fn patient_child(&self) -> Subscription {
        let child = self.child();
        Container::of(&child).flags.slack.set(SLACK);
        child
    }

    /// Makes a guard that unsubscribes when it is dropped.
    pub fn guard(self) -> SubscriptionGuard {
        SubscriptionGuard(self)
    }

    /// Runs `work` for a stream. If it panics the whole stream ends, not only this part of it.
    #[inline(always)]
    pub fn protect(&self, work: impl FnOnce()) {
        on_panic(work, || Container::of(self).clean_up());
    }

    /// Closes the whole stream that this is a part of.
    #[cold]
    pub(crate) fn end_stream(&self) {
        Container::of(self).end_stream();
    }

    #[inline(always)]
    pub(crate) fn to_action(action: Rc<dyn Node>) -> Self {
        Self(Handle::Action(action))
    }

    #[inline]
    pub(crate) fn restart(&self, delay: Duration) -> bool {
        matches!(&self.0, Handle::Action(action) if action.restart(delay))
    }

    #[inline(always)]
    fn as_part(&self) -> Option<&Rc<Container>> {
        match &self.0 {
            Handle::Part(part) => Some(part),
            Handle::Action(_) => None,
        }
    }

    /// What holds its parents and members.
    #[inline]
    fn container(&self) -> &Rc<Container> {
        match &self.0 {
            Handle::Part(part) => part,
            Handle::Action(action) => action.links().container(),
        }
    }
}

impl Default for Subscription {
    #[cfg_attr(feature = "tracing", track_caller)]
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
