//! Which host is running on this thread, and what schedulers keep for each host.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::Host;

// ANCHOR: context
thread_local! {
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
}

struct Context {
    /// `None` outside every host, where undelayed queue work still needs its line.
    host: Option<Rc<dyn Host>>,
    locals: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
}
// ANCHOR_END: context

impl Context {
    fn new(host: Option<Rc<dyn Host>>) -> Self {
        let locals = RefCell::default();
        Self { host, locals }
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
        Self(Rc::new_cyclic(|_context| {
            #[cfg(feature = "tracing")]
            let host = crate::trace::host::wrap(host, _context.clone());
            Context::new(Some(host))
        }))
    }

    /// Makes the host current while `work` runs. The one before it comes back, even on a panic.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<Rc<Context>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                replace_current(self.0.take());
            }
        }
        let _restore = Restore(replace_current(Some(self.0.clone())));
        work()
    }

    /// Makes the host current for good, for a platform that owns the loop, as a browser does.
    pub fn install(&self) {
        replace_current(Some(self.0.clone()));
    }
}

impl fmt::Debug for HostContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostContext").finish_non_exhaustive()
    }
}

// `try_with`, here and below: a loop kept in a thread-local may be dropped after `CURRENT`.
fn replace_current(context: Option<Rc<Context>>) -> Option<Rc<Context>> {
    CURRENT.try_with(|current| current.replace(context)).ok()?
}

/// The host that is running on this thread, if there is one.
#[inline]
pub fn try_current() -> Option<Rc<dyn Host>> {
    let host = CURRENT.try_with(|current| current.borrow().as_ref()?.host.clone());
    host.ok()?
}

// ANCHOR: current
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
///
/// EventLoop::virtual_time().run(|| assert!(host::current().now().is_zero()));
/// ```
#[inline]
pub fn current() -> Rc<dyn Host> {
    try_current().expect(
        "no host is running on this thread: \
         put this code inside `EventLoop::new().run(|| ...)`, or run it on another host",
    )
}
// ANCHOR_END: current

/// The current host's one `T` for the type `Key`, made by `init` when it is first asked for.
///
/// This is how a scheduler with no fields finds its batch. Outside every host, the thread has a
/// set of its own.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// use std::{cell::Cell, rc::Rc};
///
/// struct Visits;
/// let visit = || {
///     let count = host::local::<Visits, _>(|| Rc::new(Cell::new(0)));
///     count.replace(count.get() + 1)
/// };
/// assert_eq!(EventLoop::new().run(|| [visit(), visit()]), [0, 1]);
/// assert_eq!(EventLoop::new().run(visit), 0);
/// ```
#[inline]
pub fn local<Key: 'static, T: 'static>(init: impl FnOnce() -> Rc<T>) -> Rc<T> {
    let key = TypeId::of::<(Key, T)>();
    match find_local(key).and_then(|found| found.downcast().ok()) {
        Some(found) => found,
        None => {
            let made = init();
            keep_local(key, made.clone());
            made
        }
    }
}

#[inline]
fn find_local(key: TypeId) -> Option<Rc<dyn Any>> {
    let found = CURRENT.try_with(|current| {
        let current = current.borrow();
        let locals = current.as_ref()?.locals.borrow();
        Some(locals.iter().find(|local| local.0 == key)?.1.clone())
    });
    found.ok()?
}

#[cold]
fn keep_local(key: TypeId, value: Rc<dyn Any>) {
    let _ = CURRENT.try_with(|current| {
        let mut current = current.borrow_mut();
        let context = current.get_or_insert_with(|| Rc::new(Context::new(None)));
        context.locals.borrow_mut().push((key, value));
    });
}
