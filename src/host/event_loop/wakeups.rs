//! Tasks that have been woken, from other threads or from the loop's own.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::inbox::Inbox;
use crate::Subscription;
use crate::host::{Errands, Task, block_until};
use crate::line::{Line, Ticket};

pub(super) struct Wakeups {
    /// The tasks that have a waker.
    open: RefCell<Line<Rc<dyn Task>>>,
    inbox: Arc<Inbox>,
    /// How many wake-ups have been taken from the inbox.
    taken: Cell<usize>,
    /// Those from this thread, each with how many had come to the inbox before it.
    local: RefCell<Line<(Rc<dyn Task>, usize)>>,
    /// Whether the inbox may hold a driver, which has to hear of local changes too.
    is_parked: Cell<bool>,
    first_wait: OnceCell<Instant>,
    /// For a loop that blocks its thread. Nothing can resume a paused source while that one waits.
    paused: Option<Rc<Errands>>,
}

impl Wakeups {
    pub(super) fn new(paused: Option<Rc<Errands>>) -> Rc<Self> {
        Rc::new(Self {
            open: RefCell::default(),
            inbox: Arc::default(),
            taken: Cell::new(0),
            local: RefCell::default(),
            is_parked: Cell::new(false),
            first_wait: OnceCell::new(),
            paused,
        })
    }

    pub(super) fn open(self: &Rc<Self>, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let ticket = self.open.borrow_mut().push_back(task);
        let signal = self.inbox.signal(ticket.0);
        let (wakeups, weak) = (self.clone(), Arc::downgrade(&signal));
        until.add_teardown(move || {
            weak.upgrade().inspect(|signal| signal.retire());
            let _task = wakeups.open.borrow_mut().remove(ticket);
        });
        Waker::from(signal)
    }

    #[cfg(any(feature = "futures", feature = "threads"))]
    #[inline]
    pub(super) fn wake(&self, task: Rc<dyn Task>) -> Ticket {
        let ticket = (self.local.borrow_mut()).push_back((task, self.inbox.arrivals()));
        self.rouse();
        ticket
    }

    #[cfg(any(feature = "futures", feature = "threads"))]
    #[inline]
    pub(super) fn cancel(&self, ticket: Ticket) {
        let _task = self.local.borrow_mut().remove(ticket);
        self.rouse();
    }

    #[cfg(any(feature = "futures", feature = "threads"))]
    #[inline]
    fn rouse(&self) {
        if self.is_parked.take() {
            self.inbox.rouse();
        }
    }

    /// Whether no wake-up can lead to anything.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.live() <= self.paused.as_ref().map_or(0, |it| it.dormant.get())
    }

    pub(super) fn len(&self) -> usize {
        self.open.borrow().len() + self.local.borrow().len()
    }

    /// How many tasks have been woken, or still can be.
    #[inline]
    pub(super) fn live(&self) -> usize {
        self.inbox.live_signals() + self.local.borrow().len()
    }

    /// How many have been woken, and not yet run.
    pub(super) fn waiting(&self) -> usize {
        self.inbox.arrivals().wrapping_sub(self.taken.get()) + self.local.borrow().len()
    }

    /// Returns a task that has been woken. It blocks for `patience`, unless none can be.
    #[inline]
    pub(super) fn wait(&self, patience: impl Fn() -> Duration) -> Option<Rc<dyn Task>> {
        loop {
            if let Some(task) = self.next() {
                return Some(task);
            }
            match patience() {
                patience if patience.is_zero() || self.is_empty() => return None,
                patience => self.block(patience),
            }
        }
    }

    /// The task that was woken first, by whichever thread.
    #[inline(always)]
    fn next(&self) -> Option<Rc<dyn Task>> {
        loop {
            let first_local = self.local.borrow_mut().front().map(|it| it.1);
            if first_local.unwrap_or_else(|| self.inbox.arrivals()) == self.taken.get() {
                return Some(self.local.borrow_mut().pop_front()?.0);
            }
            let signal = self.inbox.next()?;
            self.taken.set(self.taken.get().wrapping_add(1));
            if let Some(task) = self.open.borrow().get(Ticket(signal.id)) {
                return Some(task.clone());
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
        self.is_parked.set(true);
        let has_local = !self.local.borrow().is_empty();
        (self.inbox).park(if has_local { Waker::noop() } else { driver }) && !has_local
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        let open = std::iter::from_fn(|| self.open.borrow_mut().pop_front());
        open.chain(std::iter::from_fn(|| {
            Some(self.local.borrow_mut().pop_front()?.0)
        }))
    }
}
