//! A host that counts what it is asked for. A trace cannot show a wasted request, but this can.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rx_scheduler::host::{self, Delegate, FrameId, Host, MicrotaskId, Task, TimerId};

/// No case needs nearly so many callbacks.
pub(crate) const CALLBACK_LIMIT: u64 = 1_000;

/// How much the schedulers used the host in one program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub(crate) intervals: u64,
    pub(crate) microtasks: u64,
    pub(crate) frames: u64,
    pub(crate) callbacks: u64,
}

/// Passes everything on to the current host.
pub(crate) struct Spy {
    host: Rc<dyn Host>,
    usage: Rc<Cell<Usage>>,
    intervals: RefCell<Vec<TimerId>>,
    this: Weak<Self>,
}

impl Spy {
    pub(crate) fn new(usage: Rc<Cell<Usage>>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            host: host::current(),
            usage,
            intervals: RefCell::default(),
            this: this.clone(),
        })
    }

    fn count(&self, counter: fn(&mut Usage) -> &mut u64) {
        let mut usage = self.usage.get();
        *counter(&mut usage) += 1;
        self.usage.set(usage);
    }

    fn watch(&self, task: Rc<dyn Task>, counter: fn(&mut Usage) -> &mut u64) -> Rc<dyn Task> {
        self.count(counter);
        let spy = self.this.upgrade().expect("a spy is always in an `Rc`");
        Rc::new(Watched { task, spy })
    }
}

struct Watched {
    task: Rc<dyn Task>,
    spy: Rc<Spy>,
}

impl Task for Watched {
    fn execute(self: Rc<Self>) {
        self.spy.count(|usage| &mut usage.callbacks);
        if self.spy.usage.get().callbacks <= CALLBACK_LIMIT {
            return self.task.clone().execute();
        }
        // Lets an endless program go idle, so that there is a trace to show.
        for id in self.spy.intervals.take() {
            self.spy.host.clear_interval(id);
        }
    }

    fn abandon(&self) {
        self.task.abandon();
    }
}

impl Delegate for Spy {
    fn inner(&self) -> &dyn Host {
        &*self.host
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        let task = self.watch(task, |usage| &mut usage.intervals);
        let id = self.host.set_interval(period, task);
        self.intervals.borrow_mut().push(id);
        id
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        let task = self.watch(task, |usage| &mut usage.microtasks);
        self.host.queue_microtask(task)
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        let task = self.watch(task, |usage| &mut usage.frames);
        self.host.request_frame(task)
    }
}
