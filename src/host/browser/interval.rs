//! One of our intervals on one `setInterval`, which counts whole milliseconds in 31 bits.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::{BrowserHost, js};
use crate::host::{Host, Task};

// ANCHOR: legs
/// Splits `period` into equal legs that `setInterval` can take: how many, and how many
/// milliseconds each. Every step rounds up, so the legs never add up to less than `period`.
fn legs(period: Duration) -> (u128, i32) {
    let milliseconds = period.as_nanos().div_ceil(1_000_000);
    let count = milliseconds.div_ceil(i32::MAX as u128).max(1);
    (count, milliseconds.div_ceil(count) as i32)
}
// ANCHOR_END: legs

pub(super) struct Interval {
    pub(super) period: Duration,
    handle: Option<i32>,
    task: Rc<dyn Task>,
    legs: u128,
    legs_done: Cell<u128>,
    due: Cell<Duration>,
}

impl Interval {
    // ANCHOR: interval
    pub(super) fn start(
        host: &'static BrowserHost,
        id: u64,
        period: Duration,
        task: Rc<dyn Task>,
    ) -> Self {
        let due = Cell::new(host.now());
        let (legs, milliseconds) = legs(period);
        let start = || js::set_interval(&host.on_tick, milliseconds, id as f64);
        Self {
            period,
            handle: (period != Duration::MAX).then(start),
            task,
            legs,
            legs_done: Cell::new(0),
            due,
        }
    }

    pub(super) fn tick(host: &BrowserHost, id: u64) {
        let task = host.intervals.read(id, |it| {
            it.legs_done.update(|done| done + 1);
            (it.legs_done.get() == it.legs).then(|| {
                it.legs_done.set(0);
                it.due.update(|due| due.saturating_add(it.period));
                host.has_reached(it.due.get());
                it.task.clone()
            })
        });
        task.flatten().into_iter().for_each(Task::execute);
    }
    // ANCHOR_END: interval
}

impl Drop for Interval {
    fn drop(&mut self) {
        if let Some(handle) = self.handle {
            js::clear_interval(handle);
        }
    }
}
