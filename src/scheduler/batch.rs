//! Many actions behind one request to the host. Asap and AnimationFrame are both this.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::{Rc, Weak};

use super::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};
use crate::host::{Host, Task};

// ANCHOR: host_request
/// How a [`Batch`] asks the host to call it back, once.
pub trait HostRequest: 'static {
    /// What the host calls the request.
    type Id: Copy;

    /// Asks the host to execute `flush` later.
    fn request(host: &dyn Host, flush: Rc<dyn Task>) -> Self::Id;

    /// Takes the request back.
    fn withdraw(host: &dyn Host, id: Self::Id);
}
// ANCHOR_END: host_request

// ANCHOR: batch
/// The policy of [`Asap`](super::Asap) and [`AnimationFrame`](super::AnimationFrame).
///
/// # Examples
///
/// ```
/// use rx_scheduler::scheduler::{Batch, OnFailure, Policy};
/// use rx_scheduler::{host, prelude::*};
/// use std::rc::Rc;
///
/// EventLoop::new().run(|| {
///     let batch = Batch::<Asap>::new(host::current(), OnFailure::RunTheRest);
///     batch.request(Rc::new(|| println!("two tasks")));
///     batch.request(Rc::new(|| println!("one microtask")));
/// });
/// ```
pub struct Batch<R: HostRequest> {
    host: Rc<dyn Host>,
    /// The rest of the running batch, if one is running, and then the open one.
    line: RefCell<Line<Rc<dyn Task>>>,
    /// The first ticket of the open batch.
    open_from: Cell<Ticket>,
    open_len: Cell<usize>,
    /// The one request that stands for the open batch, while that has any tasks.
    request: Cell<Option<R::Id>>,
    on_failure: OnFailure,
    this: Weak<Self>,
}
// ANCHOR_END: batch

impl<R: HostRequest> Batch<R> {
    /// Makes a policy with no batch open yet.
    pub fn new(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            host,
            line: RefCell::default(),
            open_from: Cell::new(Ticket(0)),
            open_len: Cell::new(0),
            request: Cell::new(None),
            on_failure,
            this: this.clone(),
        })
    }

    // ANCHOR: close
    /// Closes the open batch, so that later work opens the next, and yields its tasks.
    ///
    /// They stay in the line until their turn comes, so one can still cancel another.
    fn close(&self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        let end = self.line.borrow().next_ticket();
        self.open_from.set(end);
        self.open_len.set(0);
        self.request.set(None);
        std::iter::from_fn(move || self.line.borrow_mut().pop_before(end))
    }
    // ANCHOR_END: close
}

impl<R: HostRequest> Policy for Batch<R> {
    #[inline]
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    // ANCHOR: request
    #[inline(always)]
    fn request(&self, task: Rc<dyn Task>) -> Place {
        let ticket = self.line.borrow_mut().push_back(task);
        self.open_len.set(self.open_len.get() + 1);
        if self.open_len.get() == 1 {
            let flush = self.this.upgrade().expect("a batch is always in an `Rc`");
            self.request.set(Some(R::request(&*self.host, flush)));
        }
        Place::Line(ticket)
    }
    // ANCHOR_END: request

    // ANCHOR: recycle
    fn recycle(&self, ticket: Ticket) {
        let task = self.line.borrow_mut().remove(ticket);
        // A task of the running batch has nothing to do with the request for the open one.
        if task.is_none() || ticket < self.open_from.get() {
            return;
        }
        self.open_len.set(self.open_len.get() - 1);
        if let (0, Some(id)) = (self.open_len.get(), self.request.get()) {
            self.request.set(None);
            R::withdraw(&*self.host, id);
        }
    }
    // ANCHOR_END: recycle
}

// ANCHOR: flush
/// The batch is itself the task that the host runs. RxJS calls this `flush`.
impl<R: HostRequest> Task for Batch<R> {
    fn execute(self: Rc<Self>) {
        self.on_failure
            .execute_all(FirstPanic::default(), self.close())
            .resume();
    }

    fn abandon(&self) {
        let mut failure = FirstPanic::default();
        self.close()
            .for_each(|task| failure.catch(move || task.abandon()));
        failure.resume();
    }
}
// ANCHOR_END: flush

impl<R: HostRequest> fmt::Debug for Batch<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("waiting", &self.line.borrow().len())
            .finish_non_exhaustive()
    }
}
