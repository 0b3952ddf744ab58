//! Tasks that other threads can ask the loop to run.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, Weak};
use std::task::{Wake, Waker};
use std::time::Duration;

use crate::host::{lock, Task};
use crate::Subscription;

#[derive(Default)]
pub(super) struct Wakeups {
    open: RefCell<BTreeMap<u64, Rc<dyn Task>>>,
    opened: Cell<u64>,
    inbox: Arc<Inbox>,
}

/// The only part of a loop that other threads touch.
#[derive(Default)]
struct Inbox {
    mail: Mutex<Mail>,
    changed: Condvar,
    /// How many signals can still lead to a run. The loop stays alive for these.
    live: AtomicUsize,
}

#[derive(Default)]
struct Mail {
    woken: VecDeque<Arc<Signal>>,
    thread_is_waiting: bool,
    /// The future that runs the loop, if one does and it is waiting.
    driver: Option<Waker>,
}

/// What a waker points to. Only wakers and the inbox own it, so it is dropped when it can never
/// fire again.
struct Signal {
    id: u64,
    /// Keeps a wake-up in the inbox at most once.
    queued: AtomicBool,
    retired: AtomicBool,
    inbox: Weak<Inbox>,
}

impl Inbox {
    /// Makes a change, and rouses whoever is waiting for one.
    fn update(&self, change: impl FnOnce(&mut Mail)) {
        let mut mail = lock(&self.mail);
        change(&mut mail);
        let (thread_is_waiting, driver) = (mail.thread_is_waiting, mail.driver.take());
        drop(mail);
        if thread_is_waiting {
            self.changed.notify_one();
        }
        if let Some(driver) = driver {
            driver.wake();
        }
    }

    #[inline]
    fn is_dead(&self) -> bool {
        self.live.load(Ordering::Acquire) == 0
    }

    fn next(&self, patience: Duration) -> Option<Arc<Signal>> {
        let mut mail = lock(&self.mail);
        if mail.woken.is_empty() && !patience.is_zero() {
            mail.thread_is_waiting = true;
            let nothing_yet = |mail: &mut Mail| mail.woken.is_empty() && !self.is_dead();
            let waited = self.changed.wait_timeout_while(mail, patience, nothing_yet);
            mail = waited.unwrap_or_else(|poisoned| poisoned.into_inner()).0;
            mail.thread_is_waiting = false;
        }
        mail.woken.pop_front()
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        if self.queued.swap(true, Ordering::AcqRel) {
            return;
        }
        // Waking a loop that has gone is harmless, as with any waker.
        if let Some(inbox) = self.inbox.upgrade() {
            inbox.update(|mail| mail.woken.push_back(self));
        }
    }
}

impl Signal {
    /// Stops keeping the loop alive.
    fn retire(&self) {
        if self.retired.swap(true, Ordering::AcqRel) {
            return;
        }
        if let Some(inbox) = self.inbox.upgrade() {
            inbox.live.fetch_sub(1, Ordering::AcqRel);
            inbox.update(|_| {});
        }
    }
}

impl Drop for Signal {
    fn drop(&mut self) {
        self.retire();
    }
}

impl Wakeups {
    pub(super) fn new() -> Rc<Self> {
        Rc::default()
    }

    pub(super) fn open(self: &Rc<Self>, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let id = self.opened.replace(self.opened.get() + 1);
        let signal = Arc::new(Signal {
            id,
            queued: AtomicBool::new(false),
            retired: AtomicBool::new(false),
            inbox: Arc::downgrade(&self.inbox),
        });
        self.inbox.live.fetch_add(1, Ordering::AcqRel);
        self.open.borrow_mut().insert(id, task);
        let (wakeups, weak) = (self.clone(), Arc::downgrade(&signal));
        until.add_teardown(move || {
            weak.upgrade().inspect(|signal| signal.retire());
            let task = wakeups.open.borrow_mut().remove(&id);
            drop(task);
        });
        Waker::from(signal)
    }

    /// Whether no task can be woken any more.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.inbox.is_dead()
    }

    /// Returns a task that has been woken. It blocks for `patience`, unless none can be.
    pub(super) fn wait(&self, patience: impl Fn() -> Duration) -> Option<Rc<dyn Task>> {
        loop {
            let signal = self.inbox.next(patience())?;
            if let Some(task) = self.open.borrow().get(&signal.id) {
                signal.queued.swap(false, Ordering::AcqRel);
                return Some(task.clone());
            }
        }
    }

    /// Has `driver` woken at the next change. Returns `false` if a wake-up is already waiting.
    #[cfg(feature = "tokio")]
    pub(super) fn park(&self, driver: &Waker) -> bool {
        let mut mail = lock(&self.inbox.mail);
        mail.driver = Some(driver.clone());
        mail.woken.is_empty()
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = Rc<dyn Task>> {
        self.open.take().into_values()
    }
}
