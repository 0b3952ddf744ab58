//! An action's place in the graph of subscriptions.

#[cfg(feature = "tracing")]
use std::cell::Cell;
use std::cell::OnceCell;
use std::rc::Rc;

use super::Container;
use crate::first_panic::FirstPanic;
#[cfg(feature = "tracing")]
use crate::trace::{actions::Tag, fields::Origin};

/// A container that closes with the action. It is made on demand, since most actions have no
/// parent and no teardown.
#[derive(Default)]
pub(crate) struct Links(OnceCell<Rc<Container>>);

impl Links {
    /// Leaves every parent, calls `close`, then ends the children and runs the teardowns.
    #[inline(always)]
    pub(crate) fn end(&self, close: impl Fn()) {
        match self.get() {
            None => close(),
            Some(container) => end_around(container, &close),
        }
    }

    /// Ends each stream that the action is a child of.
    pub(crate) fn end_streams(&self) {
        self.get().iter().for_each(|it| it.end_streams_above());
    }

    #[inline(always)]
    pub(crate) fn is_made(&self) -> bool {
        self.get().is_some()
    }

    #[inline(always)]
    pub(super) fn get(&self) -> Option<&Rc<Container>> {
        self.0.get()
    }

    pub(super) fn container(&self) -> &Rc<Container> {
        self.0.get_or_init(Container::new)
    }
}

fn end_around(container: &Container, close: &dyn Fn()) {
    let mut failure = FirstPanic::default();
    container.close();
    failure.catch(|| crate::stack::with_room(close));
    failure.catch(|| container.end_members());
    failure.resume();
}

/// What is reported of an action. It is here because the action itself has no room.
#[cfg(feature = "tracing")]
#[derive(Default)]
pub(super) struct Report {
    tag: Cell<Option<Tag>>,
    origin: Cell<Option<Origin>>,
}

#[cfg(feature = "tracing")]
impl Links {
    #[inline]
    pub(crate) fn tag(&self) -> Option<Tag> {
        self.get()?.report.get()?.tag.get()
    }

    pub(crate) fn set_tag(&self, tag: Tag) {
        self.report().tag.set(Some(tag));
    }

    #[inline]
    pub(crate) fn origin(&self) -> Option<Origin> {
        self.get()?.report.get()?.origin.get()
    }

    pub(crate) fn set_origin(&self, origin: Origin) {
        self.report().origin.set(Some(origin));
    }

    fn report(&self) -> &Report {
        self.container().report.get_or_init(Box::default)
    }
}
