//! A subscription with no work of its own, which only holds children and teardowns. A stream has
//! one, and so does each part of a stream that can end before the rest.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use super::{Links, Node, Subscription};
use crate::first_panic::{protect, CleanUp, FirstPanic};

/// Streams ask `is_closed` for every value, so they hold this type and make no virtual call.
#[derive(Default)]
pub(crate) struct Container {
    closed: Cell<bool>,
    /// Whether an observer has been tied to it.
    has_observer: Cell<bool>,
    links: Links,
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
    pub(super) fn within(parent: &Subscription) -> Rc<Self> {
        let parent = Self::of(parent);
        let stream = parent
            .stream
            .clone()
            .unwrap_or_else(|| Rc::downgrade(&parent));
        Rc::new(Self {
            stream: Some(stream),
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

impl CleanUp for Container {
    fn clean_up(&self) {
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
