//! What ties a stream to the host that it was subscribed on.

use std::rc::{Rc, Weak};

use super::Task;
use super::context::{self, Context, Entered, Life};
use crate::Subscription;
use crate::first_panic::{FirstPanic, on_panic, with_guard};
use crate::line::Ticket;
use crate::subscription::{Container, Node};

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
        with_guard(self.elsewhere().and_then(go_to), work)
    }

    #[inline(always)]
    fn elsewhere(&self) -> Option<&Rc<Context>> {
        self.0.as_ref().filter(|home| !home.is_current())
    }

    /// For a stream that gains a subscriber: if it has only a stand-in, it takes that one's host.
    pub(crate) fn welcome(&self) {
        #[cfg(feature = "futures")]
        self.0.iter().for_each(|home| super::stand_in::share(home));
    }
}

/// A host that cannot run anything gives way to one that can.
#[cold]
fn go_to(home: &Rc<Context>) -> Option<Entered> {
    let home = home.latest();
    let gives_way = home.life.get() != Life::Running && is_running();
    (!gives_way).then(|| Entered::new(home))
}

/// A stream that can be pushed into, and its home.
pub(crate) struct Tie(Rc<Container>, Home);

impl Tie {
    #[inline]
    pub(crate) fn here(stream: Rc<Container>) -> Self {
        Self(stream, Home::here())
    }

    /// Makes the home current while `work` runs.
    #[inline(always)]
    pub(crate) fn enter(&self, work: impl FnOnce()) {
        match self.1.elsewhere() {
            Some(home) => self.visit(home, work),
            None => work(),
        }
    }

    /// If the home has gone, the stream ends as soon as it asks anything of it.
    #[cold]
    #[inline(never)]
    fn visit(&self, home: &Rc<Context>, work: impl FnOnce()) {
        let dependent = || has_shut_down().then(|| depend(home.latest(), &self.0));
        with_guard(go_to(home).map(|entered| (entered, dependent())), work);
    }
}

/// Whoever could push has gone with the home, so the stream would now wait for ever.
impl Drop for Tie {
    #[inline]
    fn drop(&mut self) {
        let is_going = |home: &Rc<Context>| home.latest().life.get() == Life::ShuttingDown;
        if !self.0.is_closed() && self.1.0.as_ref().is_some_and(is_going) {
            let mut failure = FirstPanic::default();
            failure.catch(|| self.0.end_stream());
            failure.resume_unless_unwinding();
        }
    }
}

/// Has `stream` end when the current host shuts down, even if nothing of it is pending then.
pub(crate) fn end_with_host(stream: &Subscription) {
    if let Some(dependent) = depend_on_host(stream) {
        stream.add_teardown(move || drop(dependent));
    }
}

/// The same, for as long as the result is kept.
pub(crate) fn depend_on_host(stream: &Subscription) -> Option<Dependent> {
    let context = context::current_context()?;
    if has_shut_down() {
        stream.end_stream();
        return None;
    }
    Some(depend(context.latest(), &Container::of(stream)))
}

fn depend(context: &Rc<Context>, stream: &Rc<Container>) -> Dependent {
    let ticket = (context.dependents.borrow_mut()).push_back(Rc::downgrade(stream));
    Dependent(Rc::downgrade(context), ticket)
}

/// For a host that has shut down, and is given `task` all the same.
#[cold]
pub(super) fn refuse(task: &dyn Task) {
    task.abandon();
    if let Some(context) = context::current_context().filter(|it| it.life.get() == Life::ShutDown) {
        context.end_dependents().resume();
    }
}

/// Takes a stream off its host's list, when the stream closes or is freed.
pub(crate) struct Dependent(Weak<Context>, Ticket);

impl Drop for Dependent {
    fn drop(&mut self) {
        if let Some(context) = self.0.upgrade() {
            context.dependents.borrow_mut().remove(self.1);
        }
    }
}

/// Cancels an action that will not be run. If that is because its host has gone, so do its streams.
pub(crate) fn abandon(action: &impl Node) {
    abandon_with(|| action.links().end_streams(), || action.unsubscribe());
}

pub(super) fn abandon_with(end_streams: impl FnOnce(), cancel: impl Fn()) {
    if has_shut_down() {
        on_panic(end_streams, &cancel);
    }
    cancel();
}

/// Whether there is a current host, and one that runs things.
#[inline]
pub(crate) fn is_running() -> bool {
    context::life() == Some(Life::Running)
}

/// Whether the current host will never run anything again.
pub(crate) fn has_shut_down() -> bool {
    matches!(context::life(), Some(Life::ShuttingDown | Life::ShutDown))
}
