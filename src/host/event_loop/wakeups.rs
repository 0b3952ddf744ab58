//! Tasks that other threads can ask the loop to run.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::iter::from_fn;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::inbox::Inbox;
use crate::host::{block_until, Errands, Task};
use crate::Subscription;

pub(super) struct Wakeups {
    open: RefCell<BTreeMap<u64, Rc<dyn Task>>>,
    opened: Cell<u64>,
    inbox: Arc<Inbox>,
    first_wait: OnceCell<Instant>,
    /// For a loop that blocks its thread. Nothing can resume a paused source while that one waits.
    paused: Option<Rc<Errands>>,
}

impl Wakeups {
    pub(super) fn new(paused: Option<Rc<Errands>>) -> Rc<Self> {
        Rc::new(Self {
            open: RefCell::default(),
            opened: Cell::new(0),
            inbox: Arc::default(),
            first_wait: OnceCell::new(),
            paused,
        })
    }

    pub(super) fn open(self: &Rc<Self>, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let id = self.opened.replace(self.opened.get() + 1);
        let signal = self.inbox.signal(id);
        self.open.borrow_mut().insert(id, task);
        let (wakeups, weak) = (self.clone(), Arc::downgrade(&signal));
        until.add_teardown(move || {
            weak.upgrade().inspect(|signal| signal.retire());
            let task = wakeups.open.borrow_mut().remove(&id);
            drop(task);
        });
        Waker::from(signal)
    }

    /// Whether no wake-up can lead to anything.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.inbox.live_signals() <= self.paused.as_ref().map_or(0, |it| it.dormant.get())
    }

    pub(super) fn len(&self) -> usize {
        self.open.borrow().len()
    }

    /// How many tasks somebody holds a waker for.
    pub(super) fn live(&self) -> usize {
        self.inbox.live_signals()
    }

    /// How many have been woken, and not yet run.
    pub(super) fn waiting(&self) -> usize {
        self.inbox.len()
    }

    /// Returns a task that has been woken. It blocks for `patience`, unless none can be.
    pub(super) fn wait(&self, patience: impl Fn() -> Duration) -> Option<Rc<dyn Task>> {
        loop {
            let mut woken = from_fn(|| self.inbox.next());
            if let Some(task) = woken.find_map(|it| self.open.borrow().get(&it.id).cloned()) {
                return Some(task);
            }
            match patience() {
                patience if patience.is_zero() || self.is_empty() => return None,
                patience => self.block(patience),
            }
        }
    }

    /// Blocks until a task has been woken, or none can be, or for `patience`.
    pub(super) fn block(&self, patience: Duration) {
        block_until(patience, self.waited(), |waker| {
            !self.park(waker) || self.is_empty()
        });
    }

    /// Counted from the loop's first wait, since its timers may end each one while it is stuck.
    pub(super) fn waited(&self) -> Duration {
        self.first_wait.get_or_init(Instant::now).elapsed()
    }

    /// Has `driver` woken at the next change. Returns `false` if a wake-up is already waiting.
    pub(super) fn park(&self, driver: &Waker) -> bool {
        self.inbox.park(driver)
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = Rc<dyn Task>> {
        self.open.take().into_values()
    }
}
