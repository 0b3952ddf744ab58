//! Which host is running on this thread.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::iter::{from_fn, successors};
use std::mem::{ManuallyDrop, replace};
use std::rc::{Rc, Weak};

use super::local::OWNER;
use super::{Host, NO_HOST, no_host};
use crate::first_panic::{FirstPanic, with_guard};
use crate::line::Line;
use crate::subscription::Container;

thread_local! {
    /// It has no destructor, so a loop in a thread-local can still be current as it is dropped.
    static CURRENT: RefCell<ManuallyDrop<Option<Rc<Context>>>> =
        const { RefCell::new(ManuallyDrop::new(None)) };
    /// Does that destructor's job, for a context that stays current.
    static LEAVE_AT_EXIT: Entered = const { Entered(None) };
    /// The contexts with a host, in the order in which they were made.
    static HOSTS: RefCell<BTreeMap<u64, Weak<Context>>> = const { RefCell::new(BTreeMap::new()) };
}

pub(super) struct Context {
    /// `None` outside every host, where undelayed queue work still needs its line.
    host: Option<Rc<dyn Host>>,
    locals: RefCell<Vec<Box<dyn Any>>>,
    pub(super) life: Cell<Life>,
    /// The streams that end with the host.
    pub(super) dependents: RefCell<Line<Weak<Container>>>,
    /// The context that has taken over from a stand-in.
    pub(super) successor: OnceCell<Rc<Context>>,
    #[cfg(feature = "futures")]
    pub(super) role: OnceCell<Weak<super::stand_in::Role>>,
    /// Its key in `HOSTS`, or zero.
    number: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    #[cfg(feature = "futures")]
    StandingIn,
    Running,
    ShuttingDown,
    ShutDown,
}

impl Context {
    pub(super) fn new(host: Option<Rc<dyn Host>>, life: Life) -> Self {
        Self {
            host,
            locals: RefCell::default(),
            life: Cell::new(life),
            dependents: RefCell::default(),
            successor: OnceCell::new(),
            #[cfg(feature = "futures")]
            role: OnceCell::new(),
            number: Cell::new(0),
        }
    }

    #[inline(always)]
    pub(super) fn is_current(self: &Rc<Self>) -> bool {
        OWNER.get() == Rc::as_ptr(self).addr()
    }

    /// This context, or the last of those that have taken over from it.
    pub(super) fn latest(self: &Rc<Self>) -> &Rc<Self> {
        successors(Some(self), |it| it.successor.get())
            .last()
            .unwrap_or(self)
    }

    pub(super) fn end_dependents(&self) -> FirstPanic {
        let mut failure = FirstPanic::default();
        for stream in from_fn(|| self.dependents.borrow_mut().pop_front()) {
            failure.catch(|| stream.upgrade().iter().for_each(|it| it.end_stream()));
        }
        failure
    }

    pub(super) fn shut_down(self: &Rc<Self>, abandon_tasks: impl FnOnce()) {
        let _entered = Entered::new(self);
        self.life.set(Life::ShuttingDown);
        let mut failure = self.end_dependents();
        failure.catch(abandon_tasks);
        // A stream that outlives its host holds this context, and a local may hold such a stream.
        failure.catch(|| drop(self.locals.take()));
        self.life.set(Life::ShutDown);
        failure.resume_unless_unwinding();
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let _ = HOSTS.try_with(|hosts| {
            let mut hosts = hosts.borrow_mut();
            hosts.remove(&self.number.get());
            // An empty map keeps its last node.
            if hosts.is_empty() {
                hosts.clear();
            }
        });
    }
}

/// Keeps a context current. The one before it comes back when this is dropped.
pub(super) struct Entered(Option<Rc<Context>>);

impl Entered {
    pub(super) fn new(context: &Rc<Context>) -> Self {
        Self(replace_current(Some(context.clone())))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        replace_current(self.0.take());
    }
}

/// A host together with the batches that schedulers keep for it.
///
/// Whoever drives a host makes one of these and enters it around every callback.
/// [`EventLoop`](super::EventLoop) does so itself.
///
/// # Examples
///
/// ```
/// use rx_scheduler::host::{self, HostContext};
/// use rx_scheduler::EventLoop;
///
/// let event_loop = EventLoop::virtual_time();
/// let context = HostContext::new(event_loop.enter(host::current));
/// assert!(host::try_current().is_none());
/// assert!(context.enter(|| host::try_current().is_some()));
/// ```
#[derive(Clone)]
pub struct HostContext(Rc<Context>);

impl HostContext {
    /// Pairs `host` with fresh batches.
    pub fn new(host: Rc<dyn Host>) -> Self {
        let context = Rc::new_cyclic(|_context| {
            #[cfg(feature = "tracing")]
            let host = super::traced::wrap(host, _context.clone());
            Context::new(Some(host), Life::Running)
        });
        let _ = HOSTS.try_with(|hosts| {
            let mut hosts = hosts.borrow_mut();
            context
                .number
                .set(hosts.keys().last().map_or(1, |last| last + 1));
            hosts.insert(context.number.get(), Rc::downgrade(&context));
        });
        Self(context)
    }

    /// Makes the host current while `work` runs. The one before it comes back, even on a panic.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        with_guard(Some(Entered::new(&self.0)), work)
    }

    /// Makes the host current for good, for a platform that owns the loop, as a browser does.
    pub fn install(&self) {
        stay_in(self.0.clone());
    }

    /// Ends the streams that depend on the host, for one that will run nothing more.
    /// `abandon_tasks` must [abandon](super::Task::abandon) whatever the host still holds.
    pub fn shut_down(&self, abandon_tasks: impl FnOnce()) {
        self.0.shut_down(abandon_tasks);
    }
}

impl fmt::Debug for HostContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostContext").finish_non_exhaustive()
    }
}

fn replace_current(context: Option<Rc<Context>>) -> Option<Rc<Context>> {
    OWNER.set(context.as_ref().map_or(0, |it| Rc::as_ptr(it).addr()));
    CURRENT.with_borrow_mut(|current| replace(&mut **current, context))
}

/// Does nothing once the thread is too far into its exit to let go of `context` again.
fn stay_in(context: Rc<Context>) {
    if LEAVE_AT_EXIT.try_with(|_| ()).is_ok() {
        replace_current(Some(context));
    }
}

/// `read` must not run user code.
#[inline]
fn with_host<R>(read: impl FnOnce(&Rc<Context>) -> R) -> Option<R> {
    CURRENT.with_borrow(|current| current.as_ref().filter(|it| it.host.is_some()).map(read))
}

#[inline]
pub(super) fn current_context() -> Option<Rc<Context>> {
    with_host(Rc::clone)
}

#[inline]
pub(super) fn life() -> Option<Life> {
    with_host(|context| context.life.get())
}

/// The last to be made of this thread's hosts that are still running.
#[cfg(feature = "futures")]
pub(super) fn newest_host() -> Option<Rc<dyn Host>> {
    let newest = HOSTS.try_with(|hosts| {
        let hosts = hosts.borrow();
        let mut contexts = hosts.values().rev().filter_map(Weak::upgrade);
        contexts.find(|it| it.life.get() == Life::Running)
    });
    newest.ok()??.host.clone()
}

/// Like [`current`], but `None` if no host is running on this thread.
#[inline]
pub fn try_current() -> Option<Rc<dyn Host>> {
    with_host(|context| context.host.clone())?
}

/// The host that is running on this thread.
///
/// # Panics
///
/// If there is none.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// use std::time::Duration;
///
/// let event_loop = EventLoop::virtual_time();
/// event_loop.run_for(Duration::from_secs(5));
/// assert_eq!(event_loop.run(|| host::current().now()), Duration::from_secs(5));
/// ```
#[inline]
#[track_caller]
pub fn current() -> Rc<dyn Host> {
    match try_current() {
        Some(host) => host,
        None => no_host(NO_HOST),
    }
}

/// Gives `edit` the current context's locals. It must not run user code.
pub(super) fn with_locals<R>(edit: impl FnOnce(&mut Vec<Box<dyn Any>>) -> R) -> Option<R> {
    if OWNER.get() == 0 {
        stay_in(Rc::new(Context::new(None, Life::Running)));
    }
    CURRENT.with_borrow(|current| Some(edit(&mut current.as_ref()?.locals.borrow_mut())))
}
