//! One of our intervals on one `setInterval`, which counts whole milliseconds in 31 bits.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::{js, BrowserHost};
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
    /// Owns the task. Dropping it releases the JavaScript function too.
    _callback: js::Callback,
}

impl Interval {
    // ANCHOR: interval
    pub(super) fn start(host: &'static BrowserHost, period: Duration, task: Rc<dyn Task>) -> Self {
        let (count, milliseconds) = legs(period);
        let (ticks, due) = (Cell::new(0), Cell::new(host.now()));
        let callback = js::callback(move || {
            ticks.set(ticks.get() + 1);
            if ticks.get() % count == 0 {
                due.set(due.get().saturating_add(period));
                host.has_reached(due.get());
                task.clone().execute();
            }
        });
        Self {
            period,
            handle: (period != Duration::MAX).then(|| js::set_interval(&callback, milliseconds)),
            _callback: callback,
        }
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
