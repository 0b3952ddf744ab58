//! `throttle_time` and `audit_time`: a value opens a window, which holds back the ones after it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::alarm::Alarm;
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, stateful};
use crate::scheduler::{Async, Scheduler};

// ANCHOR: window
/// How long a window lasts, and what is sent at its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) length: Duration,
    /// Send the value that opens the window.
    pub(super) leading: bool,
    /// Send the latest held value when the window ends.
    pub(super) trailing: bool,
    /// A trailing value opens the next window.
    pub(super) reopens: bool,
}
// ANCHOR_END: window

#[cfg(feature = "tracing")]
impl Window {
    fn operator(self) -> &'static str {
        if self.reopens {
            "throttle_time"
        } else {
            "audit_time"
        }
    }
}

/// The observable that [`throttle_time`](super::TimeOperators::throttle_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ThrottleTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) window: Window,
    pub(super) scheduler: Sch,
}

choose_scheduler!(ThrottleTime<S> { source, window });

impl<S, Sch> ThrottleTime<S, Sch> {
    /// Whether to send the value that opens a window. The default is `true`.
    pub fn leading(mut self, leading: bool) -> Self {
        self.window.leading = leading;
        self
    }

    /// Whether to send the latest held value when a window ends. The default is `false`.
    ///
    /// That value opens the next window, and completion waits for it.
    pub fn trailing(mut self, trailing: bool) -> Self {
        self.window.trailing = trailing;
        self
    }
}

impl<S: Observable, Sch: Scheduler> Observable for ThrottleTime<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let throttle = Rc::new(Throttle {
            out: Subscriber::new(observer, subscription),
            alarm: Alarm::new(self.scheduler, subscription),
            window: self.window,
            is_open: Cell::new(false),
            held: Cell::new(None),
            source_done: Cell::new(false),
        });
        let observer = stateful(throttle, |this, value| this.admit(value), Throttle::end);
        self.source.attach(observer, &subscription.patient_child());
    }
}

/// The observable that [`audit_time`](super::TimeOperators::audit_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct AuditTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) length: Duration,
    pub(super) scheduler: Sch,
}

choose_scheduler!(AuditTime<S> { source, length });

impl<S: Observable, Sch: Scheduler> Observable for AuditTime<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let throttle = ThrottleTime {
            source: self.source,
            window: Window {
                length: self.length,
                leading: false,
                trailing: true,
                reopens: false,
            },
            scheduler: self.scheduler,
        };
        throttle.attach(observer, subscription);
    }
}

// ANCHOR: state
struct Throttle<T: 'static, E: 'static, Sch> {
    out: Subscriber<T, E>,
    alarm: Alarm<Sch>,
    window: Window,
    is_open: Cell<bool>,
    held: Cell<Option<T>>,
    source_done: Cell<bool>,
}
// ANCHOR_END: state

impl<T, E, Sch: Scheduler> Throttle<T, E, Sch> {
    // ANCHOR: throttle
    #[inline]
    fn admit(self: &Rc<Self>, value: T) {
        let opens = !self.is_open.replace(true);
        if opens && self.window.leading {
            self.out.next(value);
        } else if self.window.trailing {
            self.held.set(Some(value));
        }
        if opens {
            self.arm();
        }
    }

    fn end_window(self: Rc<Self>) {
        self.alarm.clear();
        let Some(value) = self.held.take() else {
            return self.is_open.set(false);
        };
        // Open already, so that a value pushed by the handler cannot slip through.
        self.is_open.set(self.window.reopens);
        self.out.next(value);
        if !self.complete_if_done() && self.window.reopens {
            self.arm();
        }
    }

    fn arm(self: &Rc<Self>) {
        let this = self.clone();
        trace!(
            self.out
                .subscription()
                .scheduling_for(self.window.operator())
        );
        self.alarm
            .set(self.window.length, move || this.end_window());
    }

    fn complete_if_done(&self) -> bool {
        let held = self.held.take();
        let done = self.source_done.get() && held.is_none();
        self.held.set(held);
        if done {
            self.out.complete();
        }
        done
    }
    // ANCHOR_END: throttle

    fn end(self: Rc<Self>, ending: Result<(), E>) {
        if let Err(error) = ending {
            return self.out.error(error);
        }
        self.source_done.set(true);
        self.complete_if_done();
    }
}
