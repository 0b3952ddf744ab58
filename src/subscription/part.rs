//! A subscription that is not an action: a whole stream, one part of one, or just a bag.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use super::{unsubscribe, Links, Node, Subscription};
use crate::first_panic::on_panic;

/// Streams ask `is_closed` for every value, so they hold this type and make no virtual call.
#[derive(Default)]
pub(crate) struct Part {
    closed: Cell<bool>,
    links: Links,
    /// The whole stream, unless this is it.
    stream: Option<Weak<Part>>,
}

impl Part {
    /// The part that `subscription` is a handle to. An action gets one that shares its fate.
    #[inline]
    pub(crate) fn of(subscription: &Subscription) -> Rc<Self> {
        let part = subscription.0.clone().into_part();
        part.unwrap_or_else(|| Self::standing_in_for(subscription))
    }

    #[cold]
    fn standing_in_for(action: &Subscription) -> Rc<Self> {
        let (part, weak) = (Rc::<Self>::default(), Rc::downgrade(&action.0));
        let handle = Subscription(part.clone());
        handle.add_teardown(move || weak.upgrade().iter().for_each(|it| unsubscribe(&**it)));
        action.add(handle);
        part
    }

    /// A new part of the same stream as `parent`.
    pub(super) fn within(parent: &Subscription) -> Rc<Self> {
        let parent = Self::of(parent);
        let stream = parent
            .stream
            .clone()
            .unwrap_or_else(|| Rc::downgrade(&parent));
        Rc::new(Self {
            stream: Some(stream),
            ..Self::default()
        })
    }

    /// Runs `work`, and ends the whole stream if it panics.
    #[inline(always)]
    pub(crate) fn protect(&self, work: impl FnOnce()) {
        on_panic(work, || self.end_stream());
    }

    #[cold]
    pub(super) fn end_stream(&self) {
        match self.stream.as_ref().and_then(Weak::upgrade) {
            Some(stream) if !stream.is_closed() => stream.unsubscribe(),
            _ => self.unsubscribe(),
        }
    }

    pub(crate) fn unsubscribe(&self) {
        unsubscribe(self);
    }
}

impl Node for Part {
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
    fn into_part(self: Rc<Self>) -> Option<Rc<Self>> {
        Some(self)
    }
}
