//! The handle to an action, with the types of its work and its policy erased.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::Policy;
use super::action::{Body, Reschedule};
use crate::Subscription;

/// Work that can be scheduled again and again, each time with a state of type `S`.
///
/// An action has at most one pending run. Clones are handles to the same action, and dropping
/// them cancels nothing. An action whose work panics is cancelled.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::virtual_time().run(|| {
///     let save = Async.action(|_, text: &str| println!("saved the {text}"));
///     save.schedule_after(Duration::from_secs(1), "first draft");
///     save.schedule_after(Duration::from_secs(1), "final draft"); // Replaces the first.
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["saved the final draft"]);
/// ```
#[doc(alias = "SchedulerAction", alias = "AsyncAction", alias = "AsapAction")]
#[doc(alias = "QueueAction", alias = "AnimationFrameAction")]
pub struct Action<S>(pub(super) Rc<dyn Reschedule<S>>);

impl<S: 'static> Action<S> {
    /// Schedules a run with no delay, in place of any pending one.
    #[inline(always)]
    #[track_caller]
    pub fn schedule(&self, state: S) {
        self.schedule_after(Duration::ZERO, state);
    }

    /// Schedules a run after `delay`, in place of any pending one. Does nothing once cancelled.
    #[inline(always)]
    #[track_caller]
    pub fn schedule_after(&self, delay: Duration, state: S) {
        self.0.schedule(self, delay, state);
    }

    /// Cancels the action for good, and drops its work and state (after the run, if it is running).
    #[inline(always)]
    pub fn unsubscribe(&self) {
        self.0.unsubscribe();
    }

    /// Whether it has been cancelled. An action that has merely finished can be scheduled again.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The same action as a [`Subscription`], to give it teardowns, children or a guard.
    pub fn subscription(&self) -> Subscription {
        self.clone().into()
    }

    #[inline(always)]
    pub(super) fn new<P: Policy + ?Sized>(
        policy: Rc<P>,
        work: impl FnMut(&Self, S) + 'static,
    ) -> Self {
        // Unlike `Rc::new`, this allocates first, so the body is built in place and not copied.
        let body = Rc::new_cyclic(|_| Body::new(policy, work));
        Self(body)
    }
}

impl<S: 'static> From<Action<S>> for Subscription {
    #[inline]
    fn from(action: Action<S>) -> Self {
        Self::to_action(action.0)
    }
}

impl<S> Clone for Action<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S> fmt::Debug for Action<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Action")
            .field("closed", &self.0.is_closed())
            .finish()
    }
}
