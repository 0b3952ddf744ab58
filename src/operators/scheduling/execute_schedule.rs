//! Scheduling work on behalf of a stream.

use std::any::type_name;
use std::time::Duration;

use crate::scheduler::{Once, Policy, Scheduler, Trampoline};
use crate::{Subscription, host};

/// Runs `work` once on `scheduler` after `delay`, unless `parent` ends first.
///
/// The action leaves `parent` when it has run. If `work` panics, `parent`'s stream ends.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{operators::execute_schedule, prelude::*};
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     let (parent, other) = (Subscription::new(), Subscription::new());
///     execute_schedule(&parent, &Asap, Duration::ZERO, || panic!("cancelled with its parent"));
///     execute_schedule(&other, &Asap, Duration::ZERO, || println!("runs"));
///     parent.unsubscribe();
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["runs"]);
/// ```
#[doc(alias = "executeSchedule")]
#[track_caller]
pub fn execute_schedule(
    parent: &Subscription,
    scheduler: &impl Scheduler,
    delay: Duration,
    work: impl FnOnce() + 'static,
) -> Subscription {
    let stream = parent.clone();
    let once = Once::new(scheduler.policy(), move || stream.protect(work));
    // The parent has it before it is scheduled, since the queue scheduler may run it at once.
    parent.adopt(Subscription::to_action(once.clone()));
    once.schedule(delay);
    Subscription::to_action(once)
}

/// Like [`execute_schedule`], but runs `work` after every `delay` until `parent` ends.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{operators::execute_schedule_repeat, prelude::*};
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// let parent = Subscription::new();
/// event_loop.enter(|| {
///     execute_schedule_repeat(&parent, &Async, Duration::from_secs(1), || println!("tick"))
/// });
/// event_loop.run_for(Duration::from_secs(3));
/// parent.unsubscribe();
/// assert!(event_loop.is_idle());
/// # assert_eq!(*OUT.lock().unwrap(), ["tick"; 3]);
/// ```
#[doc(alias = "executeSchedule")]
#[track_caller]
pub fn execute_schedule_repeat(
    parent: &Subscription,
    scheduler: &impl Scheduler,
    delay: Duration,
    mut work: impl FnMut() + 'static,
) -> Subscription {
    let action = scheduler.action(move |action, parent: Subscription| {
        parent.protect(&mut work);
        action.schedule_after(delay, parent);
    });
    parent.add(action.clone());
    trace!(crate::trace::scope::scheduling_for_caller());
    action.schedule_after(delay, parent.clone());
    action.into()
}

/// Has `stream` end with the current host, if work on `scheduler` would wait for that host.
pub(super) fn end_with_host_of(stream: &Subscription, scheduler: &impl Scheduler, delay: Duration) {
    if host::try_current().is_none() {
        return;
    }
    let policy = scheduler.policy();
    // By name, so that the queue is known behind an `AnyScheduler` too.
    let runs_at_once = delay.is_zero() && policy.name() == type_name::<Trampoline>();
    if policy.host().is_some() && !runs_at_once {
        host::end_with_host(stream);
    }
}
