//! Stopping an endless program, without a panic, so that it works on WebAssembly too.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host::{Host, Task};
use rx_scheduler::scheduler::{AnyScheduler, Place, Policy, Scheduler, Ticket};

/// How many callbacks [`run`](crate::run) allows a program.
pub const CALLBACK_LIMIT: u64 = 12_000_000;

/// A program went past its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLong {
    pub limit: u64,
}

impl fmt::Display for TooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the program is endless or too long: it did not go idle within {} callbacks",
            self.limit
        )
    }
}

impl std::error::Error for TooLong {}

/// The ways in which a program can go on. One callback may be all of them, so each has the limit.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    HostCallback,
    UndelayedRun,
    Value,
}

pub(crate) struct Budget {
    limit: u64,
    spent: [Cell<u64>; 3],
    exhausted: Cell<bool>,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Rc<Self> {
        Rc::new(Self {
            limit,
            spent: Default::default(),
            exhausted: Cell::new(false),
        })
    }

    /// Returns whether the program may go on.
    pub(crate) fn spend(&self, cost: Cost) -> bool {
        let spent = &self.spent[cost as usize];
        spent.set(spent.get() + 1);
        self.exhausted
            .set(self.exhausted.get() || spent.get() > self.limit);
        !self.exhausted.get()
    }

    /// Like `spend`, but someone else decides. Once the budget is spent, nobody is asked.
    pub(crate) fn ask(&self, may_go_on: impl FnOnce() -> bool) -> bool {
        self.exhausted.set(self.exhausted.get() || !may_go_on());
        !self.exhausted.get()
    }

    pub(crate) fn check(&self) -> Result<(), TooLong> {
        match self.exhausted.get() {
            true => Err(TooLong { limit: self.limit }),
            false => Ok(()),
        }
    }

    /// The same scheduler, which drops all undelayed work once the budget is spent. The queue
    /// can loop for ever inside one host callback, so counting those is not enough.
    pub(crate) fn meter(self: &Rc<Self>, scheduler: AnyScheduler) -> AnyScheduler {
        let policy = Rc::new(MeteredPolicy {
            inner: scheduler.policy(),
            budget: self.clone(),
        });
        AnyScheduler::new(Metered { scheduler, policy })
    }
}

#[derive(Clone)]
struct Metered {
    scheduler: AnyScheduler,
    policy: Rc<MeteredPolicy>,
}

impl Scheduler for Metered {
    type Policy = MeteredPolicy;

    fn policy(&self) -> Rc<MeteredPolicy> {
        self.policy.clone()
    }

    fn now(&self) -> Duration {
        self.scheduler.now()
    }
}

struct MeteredPolicy {
    inner: Rc<dyn Policy>,
    budget: Rc<Budget>,
}

const NOWHERE: Ticket = Ticket(u64::MAX);

impl Policy for MeteredPolicy {
    fn host(&self) -> Option<&dyn Host> {
        self.inner.host()
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        if self.budget.spend(Cost::UndelayedRun) {
            return self.inner.request(task);
        }
        task.abandon();
        Place::Line(NOWHERE)
    }

    fn recycle(&self, ticket: Ticket) {
        if ticket != NOWHERE {
            self.inner.recycle(ticket);
        }
    }

    fn flush(&self) {
        self.inner.flush();
    }

    fn fire(&self, run: &dyn Fn()) {
        self.inner.fire(run);
    }

    fn name(&self) -> &'static str {
        self.inner.name()
    }

    fn would_run_next(&self) -> bool {
        self.inner.would_run_next() && self.budget.spend(Cost::UndelayedRun)
    }
}
