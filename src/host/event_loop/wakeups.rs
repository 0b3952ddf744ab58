//! Tasks that other threads can ask the loop to run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{channel, Receiver, Sender};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;

use crate::host::Task;
use crate::Subscription;

pub(super) struct Wakeups {
    open: RefCell<BTreeMap<u64, Wakeup>>,
    opened: Cell<u64>,
    sender: Sender<u64>,
    woken: Receiver<u64>,
}

struct Wakeup {
    task: Rc<dyn Task>,
    signal: Arc<Signal>,
}

struct Signal {
    id: u64,
    /// Keeps a wake-up in the channel at most once.
    queued: AtomicBool,
    sender: Sender<u64>,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        if !self.queued.swap(true, Ordering::AcqRel) {
            // Waking a loop that has gone is harmless, as with any waker.
            let _ = self.sender.send(self.id);
        }
    }
}

impl Wakeups {
    pub(super) fn new() -> Rc<Self> {
        let (sender, woken) = channel();
        Rc::new(Self {
            open: RefCell::default(),
            opened: Cell::new(0),
            sender,
            woken,
        })
    }

    pub(super) fn open(self: &Rc<Self>, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let id = self.opened.replace(self.opened.get() + 1);
        let signal = Arc::new(Signal {
            id,
            queued: AtomicBool::new(false),
            sender: self.sender.clone(),
        });
        let waker = Waker::from(signal.clone());
        self.open.borrow_mut().insert(id, Wakeup { task, signal });
        let wakeups = self.clone();
        until.add_teardown(move || {
            let closed = wakeups.open.borrow_mut().remove(&id);
            drop(closed);
        });
        waker
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.borrow().is_empty()
    }

    /// Blocks for at most `patience`, and returns a task that has been woken.
    pub(super) fn wait(&self, patience: Duration) -> Option<Rc<dyn Task>> {
        loop {
            let id = match patience {
                Duration::ZERO => self.woken.try_recv().ok()?,
                _ => self.woken.recv_timeout(patience).ok()?,
            };
            if let Some(wakeup) = self.open.borrow().get(&id) {
                wakeup.signal.queued.swap(false, Ordering::AcqRel);
                return Some(wakeup.task.clone());
            }
        }
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = Rc<dyn Task>> {
        self.open.take().into_values().map(|wakeup| wakeup.task)
    }
}
