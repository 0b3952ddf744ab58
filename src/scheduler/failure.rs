//! What one action's panic does to the others in its batch or line.

use std::rc::Rc;

use super::{AnimationFrame, Asap, Batch, FirstPanic, Queue, Scheduler, Trampoline};
use crate::host::{self, Local, Task};

/// What becomes of the rest of a batch or line when one action panics.
///
/// [`CancelBatch`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OnFailure {
    /// It still runs. Actions share a batch by accident of timing, and need not share a fate.
    #[default]
    RunTheRest,
    /// It is cancelled, as in RxJS.
    CancelTheRest,
}

impl OnFailure {
    /// Executes `tasks` under this rule. Returns the first panic, which may be an earlier one in
    /// `failure`, for the caller to resume once it has tidied up.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::host::Task;
    /// use rx_scheduler::scheduler::{FirstPanic, OnFailure};
    /// use std::rc::Rc;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let tasks: [Rc<dyn Task>; 2] = [Rc::new(|| panic!("boom")), Rc::new(|| println!("ran"))];
    /// assert!(OnFailure::RunTheRest.execute_all(FirstPanic::default(), tasks).has_failed());
    /// # assert_eq!(*OUT.lock().unwrap(), ["ran"]);
    /// ```
    #[inline]
    pub fn execute_all(
        self,
        mut failure: FirstPanic,
        tasks: impl IntoIterator<Item = Rc<dyn Task>>,
    ) -> FirstPanic {
        let mut tasks = tasks.into_iter();
        while !failure.has_failed() {
            let Some(task) = tasks.next() else {
                return failure;
            };
            failure.catch(|| task.execute());
        }
        let _later_panics = self.finish(tasks);
        failure
    }

    /// Executes or abandons the tasks that a panic has left behind, although they may panic too.
    #[cold]
    pub fn finish(self, rest: impl IntoIterator<Item = Rc<dyn Task>>) -> FirstPanic {
        let mut failure = FirstPanic::default();
        for task in rest {
            failure.catch(move || match self {
                Self::RunTheRest => task.execute(),
                Self::CancelTheRest => task.abandon(),
            });
        }
        failure
    }
}

/// A scheduler with RxJS's rule that the first panic cancels the rest of its batch or line.
///
/// It wraps [`Asap`], [`AnimationFrame`] or [`Queue`], and
/// has batches of its own, so work on the plain scheduler is never cancelled by it.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, scheduler::CancelBatch};
/// use std::panic::{catch_unwind, AssertUnwindSafe};
///
/// let event_loop = EventLoop::virtual_time();
/// let victim = event_loop.enter(|| {
///     CancelBatch(Asap).schedule(|| panic!("boom"));
///     CancelBatch(Asap).schedule_with(Default::default(), (), |_, ()| println!("never"))
/// });
/// assert!(catch_unwind(AssertUnwindSafe(|| event_loop.run_until_idle())).is_err());
/// assert!(victim.is_closed());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CancelBatch<S>(pub S);

impl Scheduler for CancelBatch<Asap> {
    type Policy = Batch<Asap>;

    fn policy(&self) -> Rc<Batch<Asap>> {
        thread_local!(static BATCH: Local<Batch<Asap>> = const { Local::new() });
        host::local(&BATCH, || {
            Batch::new(host::current(), OnFailure::CancelTheRest)
        })
    }
}

impl Scheduler for CancelBatch<AnimationFrame> {
    type Policy = Batch<AnimationFrame>;

    fn policy(&self) -> Rc<Batch<AnimationFrame>> {
        thread_local!(static BATCH: Local<Batch<AnimationFrame>> = const { Local::new() });
        host::local(&BATCH, || {
            Batch::new(host::current(), OnFailure::CancelTheRest)
        })
    }
}

impl Scheduler for CancelBatch<Queue> {
    type Policy = Trampoline;

    fn policy(&self) -> Rc<Trampoline> {
        thread_local!(static POLICY: Local<Trampoline> = const { Local::new() });
        host::local(&POLICY, || {
            Trampoline::new(host::try_current(), OnFailure::CancelTheRest)
        })
    }
}
