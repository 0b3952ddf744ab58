//! What ties a stream to the host that it was subscribed on.

use std::rc::{Rc, Weak};

use super::context::{self, Context, Entered, Life};
use crate::first_panic::{on_panic, with_guard};
use crate::line::Ticket;
use crate::subscription::{Container, Node};
use crate::Subscription;

/// The host that was current when this was made, if there was one.
#[derive(Clone, Default)]
pub(crate) struct Home(Option<Rc<Context>>);

impl Home {
    #[inline]
    pub(crate) fn here() -> Self {
        Self(context::current_context())
    }

    /// This home, or the current host if it has none that is running.
    pub(crate) fn or_here(self) -> Self {
        match &self.0 {
            Some(home) if home.life.get() == Life::Running => self,
            home => Self(context::current_context().or(home.clone())),
        }
    }

    /// Makes the home current while `work` runs.
    #[inline(always)]
    pub(crate) fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        let elsewhere = self.0.as_ref().filter(|home| !home.is_current());
        with_guard(elsewhere.and_then(go_to), work)
    }
}

/// A host that cannot run anything gives way to one that can.
#[cold]
fn go_to(home: &Rc<Context>) -> Option<Entered> {
    let home = home.successor.get().unwrap_or(home);
    let gives_way = home.life.get() != Life::Running && is_running();
    (!gives_way).then(|| Entered::new(home))
}

/// Has `stream` end when the current host shuts down, even if nothing of it is pending then.
pub(crate) fn end_with_host(stream: &Subscription) {
    let Some(context) = context::current_context() else {
        return;
    };
    if has_shut_down() {
        return stream.end_stream();
    }
    let weak = Rc::downgrade(&Container::of(stream));
    let ticket = context.dependents.borrow_mut().push_back(weak);
    let dependent = Dependent(Rc::downgrade(&context), ticket);
    stream.add_teardown(move || drop(dependent));
}

/// Takes a stream off its host's list, when the stream closes or is freed.
struct Dependent(Weak<Context>, Ticket);

impl Drop for Dependent {
    fn drop(&mut self) {
        if let Some(context) = self.0.upgrade() {
            context.dependents.borrow_mut().remove(self.1);
        }
    }
}

/// Cancels work that will not be run. If that is because its host has gone, so do its streams.
pub(crate) fn abandon(work: &(impl Node + ?Sized)) {
    let streams = || work.links().end_streams();
    if has_shut_down() {
        on_panic(streams, || work.unsubscribe());
    }
    work.unsubscribe();
}

/// Whether there is a current host, and one that runs things.
#[inline]
pub(crate) fn is_running() -> bool {
    context::life() == Some(Life::Running)
}

/// Whether the current host is in the middle of dropping its tasks.
#[inline]
pub(crate) fn is_shutting_down() -> bool {
    context::life() == Some(Life::ShuttingDown)
}

/// Whether the current host will never run anything again.
pub(crate) fn has_shut_down() -> bool {
    matches!(context::life(), Some(Life::ShuttingDown | Life::ShutDown))
}
