//! One-shot callbacks straight on the current host, with no scheduler in between.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::home::abandon_with;
use super::{Host, Task, current};
use crate::Subscription;
use crate::first_panic::with_guard;
use crate::subscription::Container;

/// Runs `work` once after `delay`.
///
/// # Panics
///
/// If no host is running.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// event_loop.run(|| host::set_timeout(Duration::from_secs(5), || println!("later")));
/// assert_eq!(event_loop.now(), Duration::from_secs(5));
/// # assert_eq!(*OUT.lock().unwrap(), ["later"]);
/// ```
#[doc(alias = "setTimeout", alias = "timeoutProvider")]
#[track_caller]
pub fn set_timeout(delay: Duration, work: impl FnOnce() + 'static) -> Subscription {
    once(
        work,
        |host, task| host.set_interval(delay, task),
        // An interval would fire again, so it is cleared even after it has run.
        |host, id, _has_run| host.clear_interval(id),
    )
}

/// Runs `work` in a microtask of its own.
///
/// # Panics
///
/// If no host is running.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     host::queue_microtask(|| println!("second"));
///     println!("first");
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["first", "second"]);
/// ```
#[doc(alias = "queueMicrotask", alias = "Promise")]
#[track_caller]
pub fn queue_microtask(work: impl FnOnce() + 'static) -> Subscription {
    once(
        work,
        Host::queue_microtask,
        unless_run(Host::cancel_microtask),
    )
}

/// Runs `work` in a frame callback of its own.
///
/// # Panics
///
/// If no host is running.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// event_loop.run(|| host::request_frame(|| println!("paint")));
/// assert_eq!(event_loop.now().as_millis(), 16);
/// # assert_eq!(*OUT.lock().unwrap(), ["paint"]);
/// ```
#[doc(alias = "requestAnimationFrame")]
#[track_caller]
pub fn request_frame(work: impl FnOnce() + 'static) -> Subscription {
    once(work, Host::request_frame, unless_run(Host::cancel_frame))
}

fn unless_run<Id>(cancel: fn(&dyn Host, Id)) -> impl FnOnce(&dyn Host, Id, bool) {
    move |host, id, has_run| {
        if !has_run {
            cancel(host, id);
        }
    }
}

#[track_caller]
fn once<Id: 'static>(
    work: impl FnOnce() + 'static,
    register: impl FnOnce(&dyn Host, Rc<dyn Task>) -> Id,
    withdraw: impl FnOnce(&dyn Host, Id, bool) + 'static,
) -> Subscription {
    let host = current();
    let subscription = Subscription::new();
    let task = Rc::new(Once {
        work: Cell::new(Some(work)),
        has_run: Cell::new(false),
        subscription: subscription.clone(),
    });
    let weak = Rc::downgrade(&task);
    let id = register(&*host, task);
    subscription.add_teardown(move || {
        let has_run = weak.upgrade().is_some_and(|task| task.has_run.get());
        withdraw(&*host, id, has_run);
    });
    subscription
}

struct Once<F> {
    work: Cell<Option<F>>,
    has_run: Cell<bool>,
    subscription: Subscription,
}

impl<F: FnOnce() + 'static> Task for Once<F> {
    fn execute(self: Rc<Self>) {
        if let Some(work) = self.work.take() {
            self.has_run.set(true);
            with_guard(Some(self.subscription.clone().guard()), work);
        }
    }

    fn abandon(&self) {
        let work = Container::of(&self.subscription);
        abandon_with(|| work.end_streams_above(), || work.unsubscribe());
    }
}
