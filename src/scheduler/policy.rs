//! What a scheduler has to decide, and the fall-back to a timer that all of them share.

use std::rc::Rc;
use std::time::Duration;

use super::Ticket;
use crate::host::{Host, Task, TimerId, no_host};

// ANCHOR: policy
/// Where undelayed work waits, and when it is executed. Delays never reach a policy.
///
/// A policy executes or abandons each task that it is given, once, unless the task's ticket is
/// recycled first. It holds no borrow while it does either.
///
/// # Examples
///
/// A scheduler whose work waits until somebody calls `release`:
///
/// ```
/// use rx_scheduler::host::{Host, Task};
/// use rx_scheduler::scheduler::{Line, Place, Policy, Scheduler, Ticket};
/// use std::{cell::RefCell, rc::Rc};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// #[derive(Default)]
/// struct Waiting(RefCell<Line<Rc<dyn Task>>>);
///
/// impl Policy for Waiting {
///     fn host(&self) -> Option<&dyn Host> {
///         None
///     }
///     fn request(&self, task: Rc<dyn Task>) -> Place {
///         Place::Line(self.0.borrow_mut().push_back(task))
///     }
///     fn recycle(&self, ticket: Ticket) {
///         let _task = self.0.borrow_mut().remove(ticket);
///     }
/// }
///
/// #[derive(Clone, Default)]
/// struct Gate(Rc<Waiting>);
///
/// impl Scheduler for Gate {
///     type Policy = Waiting;
///     fn policy(&self) -> Rc<Waiting> {
///         self.0.clone()
///     }
/// }
///
/// impl Gate {
///     fn release(&self) {
///         let next = || self.0 .0.borrow_mut().pop_front();
///         std::iter::from_fn(next).for_each(|task| task.execute());
///     }
/// }
///
/// let gate = Gate::default();
/// let work = gate.schedule(|| println!("through"));
/// assert!(!work.is_closed());
/// gate.release();
/// assert!(work.is_closed());
/// # assert_eq!(*OUT.lock().unwrap(), ["through"]);
/// ```
pub trait Policy: 'static {
    /// The host whose timers serve delayed work. Without one, a delay panics.
    fn host(&self) -> Option<&dyn Host>;

    /// Finds `task` a place, without executing it yet.
    #[doc(alias = "requestAsyncId")]
    fn request(&self, task: Rc<dyn Task>) -> Place;

    /// Withdraws the task with this ticket, if it is still waiting.
    #[doc(alias = "recycleAsyncId")]
    fn recycle(&self, ticket: Ticket);
    // ANCHOR_END: policy

    /// Called after each request for a place in line. A policy that runs work at once does so here.
    fn flush(&self) {}

    /// Called when the timer of delayed work fires, and must call `run`.
    fn fire(&self, run: &dyn Fn()) {
        run();
    }

    /// Whether a task requested now would be executed straight after the one that is running.
    /// An action that reschedules itself then runs again in place, with no request.
    fn would_run_next(&self) -> bool {
        false
    }

    /// What the `tracing` feature calls this policy, without any path. One that wraps another
    /// can pass on that one's name.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Where a pending task is waiting. It cannot be on a timer and in a line at once.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// use rx_scheduler::scheduler::Place;
/// use std::{rc::Rc, time::Duration};
///
/// EventLoop::new().run(|| {
///     let policy = Asap.policy();
///     let place = Place::request(&*policy, Rc::new(|| unreachable!()), Duration::from_secs(1));
///     assert!(matches!(place, Place::Timer(_)));
///     place.recycle(&*policy);
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// On an interval of the host's, which fires until it is recycled.
    Timer(TimerId),
    /// In the policy's own batch or line.
    Line(Ticket),
}

impl Place {
    /// Finds `task` a place: a timer if there is a delay, and otherwise wherever `policy` puts it.
    ///
    /// # Panics
    ///
    /// If there is a delay and the policy has no host.
    #[inline(always)]
    #[track_caller]
    pub fn request(policy: &(impl Policy + ?Sized), task: Rc<dyn Task>, delay: Duration) -> Self {
        trace!(crate::trace::scope::placing(
            policy.name(),
            Rc::as_ptr(&task).cast()
        ));
        if delay.is_zero() {
            policy.request(task)
        } else {
            Self::Timer(host_of(policy).set_interval(delay, task))
        }
    }

    /// Gives the place back to whoever handed it out.
    #[inline]
    pub fn recycle(self, policy: &(impl Policy + ?Sized)) {
        match self {
            Self::Timer(id) => host_of(policy).clear_interval(id),
            Self::Line(ticket) => policy.recycle(ticket),
        }
    }

    /// Lets `policy` run the task at once, now that its owner has noted this place.
    #[inline(always)]
    pub fn flush(self, policy: &(impl Policy + ?Sized)) {
        if let Self::Line(_) = self {
            policy.flush();
        }
    }
}

#[inline]
#[track_caller]
fn host_of(policy: &(impl Policy + ?Sized)) -> &dyn Host {
    match policy.host() {
        Some(host) => host,
        None => no_host("a delay needs a host, and no host was running when this action was made"),
    }
}
