//! Choosing a scheduler at run time.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::{Policy, Scheduler};

/// Any scheduler, behind one type.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, scheduler::AnyScheduler};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     for scheduler in [AnyScheduler::new(Queue), AnyScheduler::new(Asap)] {
///         scheduler.schedule(|| println!("ran"));
///     }
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["ran"; 2]);
/// ```
#[derive(Clone)]
pub struct AnyScheduler(Rc<dyn Erased>);

trait Erased {
    #[track_caller]
    fn erased_policy(&self) -> Rc<dyn Policy>;
    #[track_caller]
    fn erased_now(&self) -> Duration;
}

impl<S: Scheduler<Policy: Sized>> Erased for S {
    fn erased_policy(&self) -> Rc<dyn Policy> {
        self.policy()
    }

    fn erased_now(&self) -> Duration {
        self.now()
    }
}

impl AnyScheduler {
    /// Erases the type of `scheduler`.
    pub fn new(scheduler: impl Scheduler<Policy: Sized>) -> Self {
        Self(Rc::new(scheduler))
    }
}

impl Scheduler for AnyScheduler {
    type Policy = dyn Policy;

    fn policy(&self) -> Rc<dyn Policy> {
        self.0.erased_policy()
    }

    fn now(&self) -> Duration {
        self.0.erased_now()
    }
}

impl fmt::Debug for AnyScheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyScheduler").finish_non_exhaustive()
    }
}
