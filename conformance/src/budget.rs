//! Stopping an endless or oversized program, without a panic, so that it works on WebAssembly too.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host::{Host, Task};
use rx_scheduler::scheduler::{AnyScheduler, Place, Policy, Scheduler, Ticket};
use serde_json::Value;

use crate::Watcher;

/// How many callbacks [`run`](crate::run) allows a program.
pub const CALLBACK_LIMIT: u64 = 12_000_000;

/// How much work the stages of all pipelines may do. See [`Budget::work`].
const WORK_LIMIT: u64 = 200_000_000;

/// How many stages may be on the stack at once. See [`Budget::nest`].
const DEPTH_LIMIT: u64 = 25_000;

/// The limit that a program went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLong {
    Callbacks(u64),
    Work,
    Depth,
}

impl fmt::Display for TooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Callbacks(limit) => write!(
                f,
                "the program is endless or too long: it did not go idle within {limit} callbacks"
            ),
            Self::Work => write!(
                f,
                "the program's pipelines do too much: they passed on more than {WORK_LIMIT} \
                 values, counting every operator and everything inside a value"
            ),
            Self::Depth => write!(
                f,
                "the program is too deep: more than {DEPTH_LIMIT} operators and handlers would \
                 run inside one another"
            ),
        }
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
    work: Cell<u64>,
    depth: Cell<u64>,
    passed: Cell<Option<TooLong>>,
    pub(crate) watcher: Option<Rc<dyn Watcher>>,
}

impl Budget {
    pub(crate) fn new(limit: u64, watcher: Option<Rc<dyn Watcher>>) -> Rc<Self> {
        Rc::new(Self {
            limit,
            spent: Default::default(),
            work: Cell::new(0),
            depth: Cell::new(0),
            passed: Cell::new(None),
            watcher,
        })
    }

    /// Returns whether the program may go on.
    pub(crate) fn spend(&self, cost: Cost) -> bool {
        self.ask(|| add(&self.spent[cost as usize], 1) <= self.limit)
    }

    /// Like `spend`, but someone else decides. Once the budget is spent, nobody is asked.
    pub(crate) fn ask(&self, may_go_on: impl FnOnce() -> bool) -> bool {
        self.require(TooLong::Callbacks(self.limit), may_go_on)
    }

    /// Like `spend`, for what callbacks do not count: long pipelines and large values.
    pub(crate) fn work(&self, amount: u64) -> bool {
        self.require(TooLong::Work, || add(&self.work, amount) <= WORK_LIMIT)
    }

    /// Runs `work`, which goes `depth` stages further into the stack, unless that is too far.
    pub(crate) fn nest(&self, depth: u64, work: impl FnOnce()) {
        struct Restore<'a>(&'a Cell<u64>, u64);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let _restore = Restore(&self.depth, self.depth.get());
        if self.require(TooLong::Depth, || add(&self.depth, depth) <= DEPTH_LIMIT) {
            work();
        }
    }

    fn require(&self, otherwise: TooLong, holds: impl FnOnce() -> bool) -> bool {
        if self.passed.get().is_none() && !holds() {
            self.passed.set(Some(otherwise));
            self.watcher.iter().for_each(|watcher| watcher.stopped());
        }
        self.passed.get().is_none()
    }

    pub(crate) fn check(&self) -> Result<(), TooLong> {
        self.passed.get().map_or(Ok(()), Err)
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

fn add(total: &Cell<u64>, amount: u64) -> u64 {
    total.set(total.get().saturating_add(amount));
    total.get()
}

/// The work of subscribing to one stage, which allocates.
pub(crate) const SUBSCRIBING: u64 = 8;

/// The work of passing `value` on: one for it, for each value in it, and for 64 bytes of text.
pub(crate) fn weight(value: &Value) -> u64 {
    let of_text = |text: &str| text.len() as u64 / 64;
    1 + match value {
        Value::String(text) => of_text(text),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, it)| of_text(key) + weight(it))
            .sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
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
