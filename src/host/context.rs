//! Which host is running on this thread.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::local::OWNER;
use super::Host;
use crate::first_panic::with_guard;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
}

struct Context {
    /// `None` outside every host, where undelayed queue work still needs its line.
    host: Option<Rc<dyn Host>>,
    locals: RefCell<Vec<Box<dyn Any>>>,
}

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
        with_guard(Restore(replace_current(Some(self.0.clone()))), work)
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
    OWNER.set(context.as_ref().map_or(0, |it| Rc::as_ptr(it).addr()));
    CURRENT.try_with(|current| current.replace(context)).ok()?
}

/// Like [`current`], but `None` if no host is running on this thread.
#[inline]
pub fn try_current() -> Option<Rc<dyn Host>> {
    let host = CURRENT.try_with(|current| current.borrow().as_ref()?.host.clone());
    host.ok()?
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

/// Gives `edit` the current context's locals. It must not run user code.
pub(super) fn with_locals<R>(edit: impl FnOnce(&mut Vec<Box<dyn Any>>) -> R) -> Option<R> {
    let edited = CURRENT.try_with(|current| {
        let mut current = current.borrow_mut();
        let context = current.get_or_insert_with(|| Rc::new(Context::new(None)));
        OWNER.set(Rc::as_ptr(context).addr());
        let mut locals = context.locals.borrow_mut();
        edit(&mut locals)
    });
    edited.ok()
}
