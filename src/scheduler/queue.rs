//! The queue scheduler: at once, but never recursively.

use std::cell::{Cell, RefCell};
use std::iter::from_fn;
use std::rc::Rc;

use super::{Line, OnFailure, Place, Policy, Scheduler, Ticket};
use crate::first_panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use crate::host::{self, Host, Local, Task};

/// Runs work at once, unless queue work is already running: then it waits in line.
///
/// The outermost call returns when the line is empty. Undelayed work needs no host.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// Queue.schedule(|| {
///     Queue.schedule(|| println!("second"));
///     println!("first");
/// });
/// println!("third");
/// # assert_eq!(*OUT.lock().unwrap(), ["first", "second", "third"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "queueScheduler", alias = "QueueScheduler")]
pub struct Queue;

impl Scheduler for Queue {
    type Policy = Trampoline;

    #[inline(always)]
    fn policy(&self) -> Rc<Trampoline> {
        thread_local!(static POLICY: Local<Trampoline> = const { Local::new() });
        host::local(&POLICY, || {
            Trampoline::new(host::try_current(), OnFailure::RunTheRest)
        })
    }
}

/// The policy of [`Queue`].
pub struct Trampoline {
    host: Option<Rc<dyn Host>>,
    line: RefCell<Line<Rc<dyn Task>>>,
    /// Whether a call further up the stack is working through the line.
    pub(crate) draining: Cell<bool>,
    on_failure: OnFailure,
}

impl Trampoline {
    /// Makes a policy with an empty line. `host` serves delayed work.
    pub fn new(host: Option<Rc<dyn Host>>, on_failure: OnFailure) -> Rc<Self> {
        Rc::new(Self {
            host,
            line: RefCell::default(),
            draining: Cell::new(false),
            on_failure,
        })
    }

    /// How many tasks are in the line.
    pub fn waiting(&self) -> usize {
        self.line.borrow().len()
    }

    /// Runs `first`, then the line until it is empty.
    #[inline(never)]
    pub(crate) fn drain(&self, first: impl FnOnce()) {
        let was_draining = self.draining.replace(true);
        let line = || from_fn(|| self.line.borrow_mut().pop_front());
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            first();
            for task in line() {
                task.execute();
            }
        }));
        if outcome.is_err() {
            let _later_panics = self.on_failure.finish(line());
        }
        self.draining.set(was_draining);
        if let Err(panic) = outcome {
            resume_unwind(panic);
        }
    }
}

impl Policy for Trampoline {
    #[inline]
    fn host(&self) -> Option<&dyn Host> {
        self.host.as_deref()
    }

    #[inline(always)]
    fn request(&self, task: Rc<dyn Task>) -> Place {
        Place::Line(self.line.borrow_mut().push_back(task))
    }

    fn recycle(&self, ticket: Ticket) {
        let _task = self.line.borrow_mut().remove(ticket);
    }

    #[inline(always)]
    fn flush(&self) {
        if !self.draining.get() {
            self.drain(|| {});
        }
    }

    /// Delayed work is queue work too, so what it schedules must wait for it.
    fn fire(&self, run: &dyn Fn()) {
        self.drain(run);
    }

    #[inline]
    fn would_run_next(&self) -> bool {
        self.line.borrow().is_empty()
    }
}
