//! When work runs: one [`Action`] type for all schedulers, and a small [`Policy`] for each.
//!
//! | Scheduler | Undelayed work runs |
//! |---|---|
//! | [`Queue`] | at once, but never inside other queue work |
//! | [`Asap`] | in a microtask, in a batch with other asap work |
//! | [`Async`] | on a timer of its own |
//! | [`AnimationFrame`] | in the next frame, in a batch with other frame work |
//!
//! Given a delay above zero, every scheduler uses a timer. To write another scheduler, start at
//! [`Policy`]: these four use nothing that is not public.

mod action;
mod animation_frame;
mod any;
mod asap;
mod r#async;
mod batch;
mod debug;
mod failure;
mod handle;
mod once;
mod policy;
mod queue;
#[cfg(feature = "tracing")]
pub(crate) mod report;

use std::rc::Rc;
use std::time::Duration;

pub use crate::first_panic::FirstPanic;
pub use crate::line::{Line, Ticket};
use crate::{Subscription, host};
pub use animation_frame::AnimationFrame;
pub use any::AnyScheduler;
pub use asap::Asap;
pub use r#async::{Async, Intervals};
pub use batch::{Batch, HostRequest};
pub use failure::{CancelBatch, OnFailure};
pub use handle::Action;
pub(crate) use once::Once;
pub use policy::{Place, Policy};
pub use queue::{Queue, Trampoline};

/// Decides when work runs.
///
/// # Panics
///
/// Undelayed [`Queue`] work needs no host. Anything else panics if no host is running.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     Async.schedule(|| println!("third"));
///     Asap.schedule(|| println!("second"));
///     Queue.schedule(|| println!("first"));
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["first", "second", "third"]);
/// ```
#[doc(alias = "SchedulerLike")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scheduler",
    note = "the ready-made ones are `Async`, `Asap`, `AnimationFrame` and `Queue`"
)]
pub trait Scheduler: Clone + 'static {
    /// The part that differs from one scheduler to the next.
    type Policy: Policy + ?Sized;

    /// This scheduler's policy on the current host. An action keeps the one that it began with.
    #[track_caller]
    fn policy(&self) -> Rc<Self::Policy>;

    /// The time on the current host's clock.
    #[doc(alias = "TimestampProvider")]
    #[track_caller]
    fn now(&self) -> Duration {
        host::current().now()
    }

    /// Runs `work` once, with no delay. The subscription cancels it, and closes when it has run.
    #[inline(always)]
    #[track_caller]
    fn schedule(&self, work: impl FnOnce() + 'static) -> Subscription {
        self.schedule_after(Duration::ZERO, work)
    }

    /// Runs `work` once, after `delay`. `Duration::MAX` means never.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// use std::time::Duration;
    ///
    /// let event_loop = EventLoop::virtual_time();
    /// let minute = Duration::from_secs(60);
    /// let alarm = event_loop.enter(|| Async.schedule_after(minute, || panic!("too late")));
    /// assert!(!event_loop.is_idle());
    /// alarm.unsubscribe();
    /// assert!(event_loop.is_idle());
    /// ```
    #[inline(always)]
    #[track_caller]
    fn schedule_after(&self, delay: Duration, work: impl FnOnce() + 'static) -> Subscription {
        let once = Once::new(self.policy(), work);
        once.schedule(delay);
        Subscription::to_action(once)
    }

    /// Runs `work` with `state` after `delay`. The work gets its own action, to schedule again.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// use std::time::Duration;
    ///
    /// let second = Duration::from_secs(1);
    /// let event_loop = EventLoop::virtual_time();
    /// event_loop.run(|| {
    ///     Async.schedule_with(second, 3, move |action, left| {
    ///         if left > 1 {
    ///             action.schedule_after(second, left - 1);
    ///         }
    ///     })
    /// });
    /// assert_eq!(event_loop.now(), 3 * second);
    /// ```
    #[inline(always)]
    #[track_caller]
    fn schedule_with<S: 'static>(
        &self,
        delay: Duration,
        state: S,
        work: impl FnMut(&Action<S>, S) + 'static,
    ) -> Action<S> {
        let action = self.action(work);
        action.schedule_after(delay, state);
        action
    }

    /// Makes an action without scheduling it.
    ///
    /// [`Queue`] may run work before `schedule` returns. With this, the handle can be stored or
    /// given to a parent first.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let greet = Queue.action(|_, name: &str| println!("hello, {name}"));
    /// greet.schedule("world");
    /// greet.schedule("again");
    /// # assert_eq!(*OUT.lock().unwrap(), ["hello, world", "hello, again"]);
    /// ```
    #[inline(always)]
    #[track_caller]
    fn action<S: 'static>(&self, work: impl FnMut(&Action<S>, S) + 'static) -> Action<S> {
        Action::new(self.policy(), work)
    }
}
