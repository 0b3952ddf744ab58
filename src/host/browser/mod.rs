//! A host on a web page's own event loop.

mod interval;
mod js;
mod table;
mod wakeups;

use std::cell::Cell;
use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use super::{FrameId, Host, HostContext, MicrotaskId, Task, TimerId};
use crate::Subscription;
use interval::Interval;
use table::Table;
use wakeups::Wakeups;

// ANCHOR: page
thread_local! {
    /// A page has one loop and never ends it, so its host is never freed.
    static PAGE: &'static BrowserHost = Box::leak(Box::new(BrowserHost::new()));
    pub(super) static CONTEXT: HostContext = HostContext::new(Rc::new(page()));
}

struct BrowserHost {
    origin: f64,
    latest: Cell<Duration>,
    intervals: Table<Interval>,
    on_tick: js::NumberCallback,
    frames: Table<Frame>,
    frame_time: Cell<f64>,
    microtasks: Table<Rc<dyn Task>>,
    /// How many of our microtasks the browser has run, the cancelled ones included.
    microtasks_run: Cell<u64>,
    on_microtask: js::Callback,
    wakeups: Wakeups,
}
// ANCHOR_END: page

/// A wider gap is not blur, and closing it would stop our clock until the page's caught up.
const WIDEST_BLUR: Duration = Duration::from_millis(100);

struct Frame {
    handle: u32,
    _callback: js::NumberCallback,
}

fn page() -> &'static BrowserHost {
    PAGE.with(|page| *page)
}

impl BrowserHost {
    fn new() -> Self {
        Self {
            origin: js::performance_now(),
            latest: Cell::default(),
            intervals: Table::default(),
            on_tick: js::number_callback(|id| Interval::tick(page(), id as u64)),
            frames: Table::default(),
            frame_time: Cell::default(),
            microtasks: Table::default(),
            microtasks_run: Cell::new(0),
            on_microtask: js::callback(|| page().run_microtask()),
            wakeups: Wakeups::new(),
        }
    }

    fn read_clock(&self) -> Duration {
        Duration::from_secs_f64((js::performance_now() - self.origin).max(0.0) / 1000.0)
    }

    /// Browsers blur their clock, so it can show a time just short of a timer that has fired.
    fn has_reached(&self, time: Duration) {
        if time > self.latest.get() {
            let time = time.min(self.read_clock() + WIDEST_BLUR);
            self.latest.set(self.latest.get().max(time));
        }
    }

    // ANCHOR: run_microtask
    /// Microtasks run first in, first out, so the browser's nth call is for the nth id.
    fn run_microtask(&self) {
        let id = self.microtasks_run.replace(self.microtasks_run.get() + 1);
        if let Some(task) = self.microtasks.remove(id) {
            task.execute();
        }
    }
    // ANCHOR_END: run_microtask
}

impl Host for &'static BrowserHost {
    fn now(&self) -> Duration {
        self.latest.set(self.latest.get().max(self.read_clock()));
        self.latest.get()
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        let start = |id| Interval::start(self, id, period, task);
        TimerId(self.intervals.insert(start))
    }

    fn clear_interval(&self, id: TimerId) {
        self.intervals.remove(id.0);
    }

    fn period(&self, id: TimerId) -> Option<Duration> {
        self.intervals.read(id.0, |interval| interval.period)
    }

    // ANCHOR: microtasks
    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        js::queue_microtask(&self.on_microtask);
        MicrotaskId(self.microtasks.insert(|_| task))
    }

    /// The browser cannot take a microtask back. It will still call, and find nothing to run.
    fn cancel_microtask(&self, id: MicrotaskId) {
        self.microtasks.remove(id.0);
    }
    // ANCHOR_END: microtasks

    // ANCHOR: frames
    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        FrameId(self.frames.insert(|id| {
            let callback = js::number_callback(move |time| {
                page().frames.remove(id);
                page().frame_time.set(time);
                task.clone().execute();
            });
            Frame {
                handle: js::request_animation_frame(&callback),
                _callback: callback,
            }
        }))
    }

    fn cancel_frame(&self, id: FrameId) {
        if let Some(frame) = self.frames.remove(id.0) {
            js::cancel_animation_frame(frame.handle);
        }
    }
    // ANCHOR_END: frames

    fn frame_number(&self) -> u64 {
        self.frame_time.get().to_bits()
    }

    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        self.wakeups.open(task, until)
    }
}
