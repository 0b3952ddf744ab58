//! Many actions behind one callback from the host. Asap and AnimationFrame are both this.

use std::cell::{Cell, RefCell};
use std::iter::from_fn;
use std::rc::{Rc, Weak};

use super::{Line, OnFailure, Place, Policy, Ticket};
use crate::first_panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use crate::host::{Host, Task};

/// How a [`Batch`] gets a place of its own to wait, in one of the host's lists.
pub trait HostRequest: 'static {
    /// What the host calls that place.
    type Id: Copy;

    /// Asks the host to execute `batch` later, once.
    fn request(host: &dyn Host, batch: Rc<dyn Task>) -> Self::Id;

    /// Takes the request back.
    fn withdraw(host: &dyn Host, id: Self::Id);
}

/// A policy that runs everything that is waiting in one callback.
///
/// # Examples
///
/// ```
/// use rx_scheduler::scheduler::{Batch, OnFailure, Policy};
/// use rx_scheduler::{host, prelude::*};
/// use std::rc::Rc;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     let batch = Batch::<Asap>::new(host::current(), OnFailure::RunTheRest);
///     batch.request(Rc::new(|| println!("two tasks")));
///     host::queue_microtask(|| println!("the next microtask"));
///     batch.request(Rc::new(|| println!("one microtask")));
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["two tasks", "one microtask", "the next microtask"]);
/// ```
pub struct Batch<R: HostRequest> {
    host: Rc<dyn Host>,
    /// The rest of the running batch, if one is running, and then the open one.
    line: RefCell<Line<Rc<dyn Task>>>,
    open: Cell<Option<Open<R::Id>>>,
    on_failure: OnFailure,
    this: Weak<Self>,
}

/// A batch that has tasks and has not started. The host holds it under `id`.
#[derive(Clone, Copy)]
struct Open<Id> {
    id: Id,
    first: Ticket,
    len: usize,
}

impl<R: HostRequest> Batch<R> {
    /// Makes a policy with no batch open yet.
    pub fn new(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            host,
            line: RefCell::default(),
            open: Cell::new(None),
            on_failure,
            this: this.clone(),
        })
    }

    /// How many tasks are in the line.
    pub fn waiting(&self) -> usize {
        self.line.borrow().len()
    }

    /// Opens a batch for the task that has just got the ticket `first`.
    fn open(&self, first: Ticket) {
        let batch = self.this.upgrade().expect("a batch is always in an `Rc`");
        let id = R::request(&*self.host, batch);
        // A host that has shut down abandons the batch on the spot.
        if !self.line.borrow().is_empty() {
            self.open.set(Some(Open { id, first, len: 1 }));
        }
    }

    /// Starts the open batch, so that later work opens the next, and yields its tasks.
    /// Each stays in the line until it is due to run, so one can still cancel another.
    fn start(&self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        self.open.set(None);
        let end = self.line.borrow().next_ticket();
        from_fn(move || self.line.borrow_mut().pop_before(end))
    }
}

impl<R: HostRequest> Policy for Batch<R> {
    #[inline]
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    #[inline(always)]
    fn request(&self, task: Rc<dyn Task>) -> Place {
        let ticket = self.line.borrow_mut().push_back(task);
        if let Some(mut open) = self.open.get() {
            open.len += 1;
            self.open.set(Some(open));
        } else {
            self.open(ticket);
        }
        Place::Line(ticket)
    }

    fn recycle(&self, ticket: Ticket) {
        let task = self.line.borrow_mut().remove(ticket);
        // A ticket from before `first` is of the running batch, which the host no longer holds.
        let open = self.open.get().filter(|open| ticket >= open.first);
        if let (Some(_), Some(mut open)) = (&task, open) {
            open.len -= 1;
            self.open.set((open.len > 0).then_some(open));
            if open.len == 0 {
                R::withdraw(&*self.host, open.id);
            }
        }
    }
}

impl<R: HostRequest> Task for Batch<R> {
    fn execute(self: Rc<Self>) {
        let mut tasks = self.start();
        let run = || tasks.by_ref().for_each(Task::execute);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(run)) {
            drop(self.on_failure.finish(tasks));
            resume_unwind(panic);
        }
    }

    fn abandon(&self) {
        OnFailure::CancelTheRest.finish(self.start()).resume();
    }
}
