use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::alarm::Alarm;
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, stateful};
use crate::scheduler::{Action, Async, Scheduler};

/// The observable that [`debounce_time`](super::TimeOperators::debounce_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct DebounceTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) quiet: Duration,
    pub(super) scheduler: Sch,
}

choose_scheduler!(DebounceTime<S> { source, quiet });

impl<S: Observable, Sch: Scheduler> Observable for DebounceTime<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let (alarm, part) = (
            Alarm::new(self.scheduler, subscription),
            subscription.patient_child(),
        );
        let debouncer = Rc::new(Debouncer {
            out,
            alarm: alarm.pausing_with(&part),
            quiet: self.quiet,
            latest: Cell::new(None),
            arrived: Cell::default(),
        });
        let observer = stateful(debouncer, |this, value| this.hold(value), Debouncer::end);
        self.source.attach(observer, &part);
    }
}

// ANCHOR: debouncer
struct Debouncer<T: 'static, E: 'static, Sch> {
    out: Subscriber<T, E>,
    alarm: Alarm<Sch>,
    quiet: Duration,
    /// The alarm is set exactly while this holds a value.
    latest: Cell<Option<T>>,
    arrived: Cell<Duration>,
}
// ANCHOR_END: debouncer

impl<T, E, Sch: Scheduler> Debouncer<T, E, Sch> {
    // ANCHOR: debounce
    /// A new value only records its time: moving the timer for each would cost far more.
    #[inline]
    fn hold(self: &Rc<Self>, value: T) {
        self.arrived.set(self.alarm.now());
        if self.latest.replace(Some(value)).is_none() {
            trace!(self.out.subscription().scheduling_for("debounce_time"));
            self.alarm.set_with(self.quiet, self.clone(), Self::wake);
        }
    }

    fn wake(action: &Action<Rc<Self>>, this: Rc<Self>) {
        let waited = this.alarm.now().saturating_sub(this.arrived.get());
        if waited < this.quiet {
            action.schedule_after(this.quiet - waited, this);
        } else {
            this.release();
        }
    }

    fn release(&self) {
        self.alarm.clear();
        if let Some(value) = self.latest.take() {
            self.out.next(value);
        }
    }

    fn end(self: Rc<Self>, ending: Result<(), E>) {
        if ending.is_ok() {
            self.release();
        }
        self.out.end(ending);
    }
    // ANCHOR_END: debounce
}
