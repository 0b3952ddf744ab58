//! A solution to `asap` and to `animation-frame`, which differ in two calls to the host.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rx_scheduler::host::{FrameId, Host, MicrotaskId, Task};
use rx_scheduler::scheduler::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};

pub fn asap(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyBatch<MicrotaskId>> {
    MyBatch::new(
        host,
        on_failure,
        Host::queue_microtask,
        Host::cancel_microtask,
    )
}

pub fn animation_frame(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyBatch<FrameId>> {
    MyBatch::new(host, on_failure, Host::request_frame, Host::cancel_frame)
}

type Ask<Id> = fn(&dyn Host, Rc<dyn Task>) -> Id;
type Withdraw<Id> = fn(&dyn Host, Id);

pub struct MyBatch<Id> {
    host: Rc<dyn Host>,
    on_failure: OnFailure,
    ask: Ask<Id>,
    withdraw: Withdraw<Id>,
    /// The rest of the running batch, and then the open one.
    line: RefCell<Line<Rc<dyn Task>>>,
    open: Cell<Option<Open<Id>>>,
    this: Weak<Self>,
}

/// A batch that has tasks and has not started.
#[derive(Clone, Copy)]
struct Open<Id> {
    request: Id,
    first: Ticket,
    len: usize,
}

impl<Id> MyBatch<Id> {
    fn new(
        host: Rc<dyn Host>,
        on_failure: OnFailure,
        ask: Ask<Id>,
        withdraw: Withdraw<Id>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            host,
            on_failure,
            ask,
            withdraw,
            line: RefCell::default(),
            open: Cell::new(None),
            this: this.clone(),
        })
    }
}

impl<Id: Copy + 'static> Policy for MyBatch<Id> {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        let ticket = self.line.borrow_mut().push_back(task);
        let mut open = self.open.get().unwrap_or_else(|| Open {
            request: (self.ask)(&*self.host, self.this.upgrade().expect("it is in an `Rc`")),
            first: ticket,
            len: 0,
        });
        open.len += 1;
        self.open.set(Some(open));
        Place::Line(ticket)
    }

    fn recycle(&self, ticket: Ticket) {
        let task = self.line.borrow_mut().remove(ticket);
        // A ticket from before `first` belongs to the running batch, which has no request.
        let open = self.open.get().filter(|open| ticket >= open.first);
        if let (Some(_), Some(mut open)) = (task, open) {
            open.len -= 1;
            self.open.set((open.len > 0).then_some(open));
            if open.len == 0 {
                (self.withdraw)(&*self.host, open.request);
            }
        }
    }
}

impl<Id: Copy + 'static> Task for MyBatch<Id> {
    fn execute(self: Rc<Self>) {
        self.open.set(None);
        let end = self.line.borrow().next_ticket();
        // One at a time, so that a task can still cancel a later one.
        let tasks = std::iter::from_fn(|| self.line.borrow_mut().pop_before(end));
        let failure = self.on_failure.execute_all(FirstPanic::default(), tasks);
        failure.resume();
    }
}
