//! The async scheduler: every action gets a timer, even with no delay.

use std::rc::Rc;
use std::time::Duration;

use super::{Place, Policy, Scheduler, Ticket};
use crate::host::{self, Host, Local, Task};

/// Runs each action on a timer of its own.
///
/// An action that reschedules itself at the same delay keeps its interval, so it does not drift.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     Async.schedule(|| println!("third, after every microtask"));
///     Asap.schedule(|| println!("second"));
///     println!("first");
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["first", "second", "third, after every microtask"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "asyncScheduler", alias = "AsyncScheduler")]
pub struct Async;

impl Scheduler for Async {
    type Policy = Intervals;

    #[inline(always)]
    fn policy(&self) -> Rc<Intervals> {
        thread_local!(static POLICY: Local<Intervals> = const { Local::new() });
        host::local(&POLICY, || Rc::new(Intervals(host::current())))
    }
}

/// The policy of [`Async`]. It has no line, because the host's timers are its line.
pub struct Intervals(Rc<dyn Host>);

impl Policy for Intervals {
    #[inline]
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.0)
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        Place::Timer(self.0.set_interval(Duration::ZERO, task))
    }

    fn recycle(&self, _never_handed_out: Ticket) {}
}
