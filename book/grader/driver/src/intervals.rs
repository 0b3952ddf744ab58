//! Before there are actions, a `schedule` step sets a bare interval, and `cancel` clears it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use grader::programs::{Handle, Kind, Work};
use reader::host;

pub fn schedule(kind: Kind, period: Duration, work: Work) -> Rc<dyn Handle> {
    if kind != Kind::Async {
        crate::not_covered();
    }
    let interval = Rc::new(Interval::default());
    let (handle, work) = (interval.clone(), RefCell::new(work));
    let tick = move || work.borrow_mut()(handle.clone());
    let id = host::current().set_interval(period, Rc::new(tick));
    let clear = move || {
        host::current().clear_interval(id);
    };
    interval.0.set(Some(Box::new(clear)));
    interval
}

#[derive(Default)]
struct Interval(Cell<Option<Box<dyn FnOnce()>>>);

impl Handle for Interval {
    fn cancel(&self) {
        if let Some(clear) = self.0.take() {
            clear();
        }
    }
}
