//! A solution to `queue`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rx_scheduler::host::{Host, Task};
use rx_scheduler::scheduler::{FirstPanic, Line, OnFailure, Place, Policy, Ticket};

pub struct MyQueue {
    host: Rc<dyn Host>,
    on_failure: OnFailure,
    line: RefCell<Line<Rc<dyn Task>>>,
    busy: Cell<bool>,
}

pub fn queue(host: Rc<dyn Host>, on_failure: OnFailure) -> Rc<MyQueue> {
    Rc::new(MyQueue {
        host,
        on_failure,
        line: RefCell::default(),
        busy: Cell::new(false),
    })
}

impl Policy for MyQueue {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.host)
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        let ticket = self.line.borrow_mut().push_back(task);
        Place::Line(ticket)
    }

    fn recycle(&self, ticket: Ticket) {
        // Named, so that it is dropped after the borrow has ended.
        let _withdrawn = self.line.borrow_mut().remove(ticket);
    }

    fn flush(&self) {
        if !self.busy.get() {
            self.fire(&|| {});
        }
    }

    /// A timer never fires during other work, so this is always the outermost call.
    fn fire(&self, run: &dyn Fn()) {
        self.busy.set(true);
        let mut failure = FirstPanic::default();
        failure.catch(run);
        let tasks = std::iter::from_fn(|| self.line.borrow_mut().pop_front());
        let failure = self.on_failure.execute_all(failure, tasks);
        self.busy.set(false);
        failure.resume();
    }
}
