use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;

pub fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

pub fn all_schedulers() -> [AnyScheduler; 4] {
    [
        AnyScheduler::new(Async),
        AnyScheduler::new(Asap),
        AnyScheduler::new(AnimationFrame),
        AnyScheduler::new(Queue),
    ]
}

#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn push(&self, text: impl ToString) {
        self.0.borrow_mut().push(text.to_string());
    }

    /// A closure that logs `text`.
    pub fn says(&self, text: &'static str) -> impl Fn() + Clone + 'static {
        let log = self.clone();
        move || log.push(text)
    }

    /// Everything logged since the last call.
    pub fn take(&self) -> String {
        self.0.take().join(" ")
    }
}

/// Runs a closure when it is dropped.
pub struct OnDrop(Option<Box<dyn FnOnce()>>);

pub fn on_drop(then: impl FnOnce() + 'static) -> OnDrop {
    OnDrop(Some(Box::new(then)))
}

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0.take().unwrap()();
    }
}

/// Panics without the hook's noise.
pub fn fail(message: &'static str) {
    std::panic::resume_unwind(Box::new(message))
}

#[track_caller]
pub fn panic_message<R>(work: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(work))
        .err()
        .expect("it should have panicked");
    let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
    text.or_else(|| panic.downcast_ref().cloned()).unwrap()
}
