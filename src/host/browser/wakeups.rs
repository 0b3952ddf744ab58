//! Wakers in a web page. Each wake-up is a message, and so a task of its own.
//!
//! As microtasks they would let a busy stream freeze the page, and as timers they would be clamped.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Wake, Waker};
use std::thread::{self, ThreadId};

use wasm_bindgen::JsValue;

use super::table::Table;
use super::{js, page};
use crate::Subscription;
use crate::host::Task;

pub(super) struct Wakeups {
    open: Table<Rc<dyn Task>>,
    woken: RefCell<VecDeque<Arc<Signal>>>,
    channel: js::MessageChannel,
    _on_message: js::Callback,
}

struct Signal {
    id: u64,
    queued: AtomicBool,
    thread: ThreadId,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        assert!(
            thread::current().id() == self.thread,
            "the browser host cannot be woken from a web worker: post it a message instead"
        );
        if !self.queued.swap(true, Ordering::Relaxed) {
            let wakeups = &page().wakeups;
            wakeups.woken.borrow_mut().push_back(self);
            wakeups.channel.port2().post_message(&JsValue::NULL);
        }
    }
}

impl Wakeups {
    pub(super) fn new() -> Self {
        let channel = js::MessageChannel::new();
        let on_message = js::callback(|| page().wakeups.run_next());
        channel.port1().set_onmessage(&on_message);
        Self {
            open: Table::default(),
            woken: RefCell::default(),
            channel,
            _on_message: on_message,
        }
    }

    pub(super) fn open(&'static self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let id = self.open.insert(|_| task);
        until.add_teardown(move || drop(self.open.remove(id)));
        Waker::from(Arc::new(Signal {
            id,
            queued: AtomicBool::new(false),
            thread: thread::current().id(),
        }))
    }

    fn run_next(&self) {
        let Some(signal) = self.woken.borrow_mut().pop_front() else {
            return;
        };
        signal.queued.store(false, Ordering::Relaxed);
        if let Some(task) = self.open.read(signal.id, Rc::clone) {
            task.execute();
        }
    }
}
