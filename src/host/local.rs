//! Values of which each host has its own, such as a scheduler's batch.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::thread::LocalKey;

use super::blame_caller;
use super::context::with_locals;

thread_local! {
    /// The address of the current context, which tells it from every other that is alive.
    pub(super) static OWNER: Cell<usize> = const { Cell::new(0) };
}

/// Names a value of which each host has its own. Declare it in a `thread_local!`, for [`local`].
pub struct Local<T> {
    /// The last answer, and whose it was. Every `schedule` asks, and the host seldom changes.
    /// Its owner drops it, so this needs no destructor and works to the thread's very end.
    last: ManuallyDrop<RefCell<Option<Rc<T>>>>,
    last_owner: Cell<usize>,
}

impl<T> Local<T> {
    /// Makes a name that no host has a value for yet.
    pub const fn new() -> Self {
        Self {
            last: ManuallyDrop::new(RefCell::new(None)),
            last_owner: Cell::new(0),
        }
    }
}

/// The current host's value for `key`, made by `init` when it is first asked for.
///
/// This is how a scheduler with no fields finds its batch. Outside every host, the thread has a
/// value of its own.
///
/// # Examples
///
/// ```
/// use rx_scheduler::host::{self, Local};
/// use rx_scheduler::EventLoop;
/// use std::{cell::Cell, rc::Rc};
///
/// thread_local!(static VISITS: Local<Cell<u32>> = const { Local::new() });
///
/// let visit = || {
///     let count = host::local(&VISITS, Rc::default);
///     count.replace(count.get() + 1)
/// };
/// assert_eq!(EventLoop::new().run(|| [visit(), visit()]), [0, 1]);
/// assert_eq!(EventLoop::new().run(visit), 0);
/// ```
#[inline(always)]
#[track_caller]
pub fn local<T>(key: &'static LocalKey<Local<T>>, init: impl FnOnce() -> Rc<T>) -> Rc<T> {
    let last = key.with(|local| match local.last_owner.get() == OWNER.get() {
        true => local.last.borrow().clone(),
        false => None,
    });
    match last {
        Some(value) => value,
        None => blame_caller(|| look_up(key, init)),
    }
}

#[cold]
fn look_up<T>(key: &'static LocalKey<Local<T>>, init: impl FnOnce() -> Rc<T>) -> Rc<T> {
    // A key's address differs from place to place, as it is a constant. Its value's does not.
    let address = key.with(|local| std::ptr::from_ref(local).addr());
    let found = with_locals(|locals| {
        let mut entries = locals
            .iter()
            .filter_map(|entry| entry.downcast_ref::<Entry<T>>());
        Some(
            entries
                .find(|entry| entry.address == address)?
                .value
                .clone(),
        )
    });
    let value = match found {
        None => return init(),
        Some(Some(value)) => value,
        Some(None) => {
            let value = init();
            with_locals(|locals| {
                locals.push(Box::new(Entry {
                    key,
                    address,
                    value: value.clone(),
                }))
            });
            value
        }
    };
    key.with(|local| {
        local.last_owner.set(OWNER.get());
        local.last.replace(Some(value.clone()));
    });
    value
}

/// One value, as its host's context keeps it.
struct Entry<T: 'static> {
    key: &'static LocalKey<Local<T>>,
    address: usize,
    value: Rc<T>,
}

/// The last answer must not outlive its host, whose id the next host may get.
impl<T> Drop for Entry<T> {
    fn drop(&mut self) {
        let _last = self.key.with(|local| local.last.take());
    }
}

impl<T> Default for Local<T> {
    fn default() -> Self {
        Self::new()
    }
}

debug_only!(Local<T> {});
