//! The one timer that a time operator keeps.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::scheduler::{Action, Once, Scheduler};
use crate::subscription::Container;
use crate::{host, Subscription};

/// The timer of a time operator. It holds at most one action, which is cancelled with the stream.
/// A panic in its work ends the stream.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{observable::stateful, operators::Alarm, prelude::*, testing::marbles};
/// use std::{rc::Rc, time::Duration};
///
/// /// Sends each value as `Some`, and `None` when the source has then been silent for a while.
/// struct Lulls<S>(S, Duration);
///
/// impl<S: Observable> Observable for Lulls<S> {
///     type Item = Option<S::Item>;
///     type Error = S::Error;
///
///     fn attach(self, out: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
///         let (out, part) = (Subscriber::new(out, subscription), subscription.child());
///         let (alarm, later, source) = (Alarm::new(Async, subscription), out.clone(), part.clone());
///         let arm = Rc::new(move || {
///             let (out, source) = (later.clone(), source.clone());
///             alarm.set(self.1, move || if !source.is_stalled() { out.next(None) });
///         });
///         let weak = Rc::downgrade(&arm);
///         part.on_resume(move || weak.upgrade().iter().for_each(|arm| arm()));
///         let next = move |out: &mut Subscriber<_, _>, value| {
///             arm();
///             out.next(Some(value));
///         };
///         self.0.attach(stateful(out, next, |out, ending| out.end(ending)), &part);
///     }
/// }
///
/// marbles(|m| {
///     let lulls = Lulls(m.cold("-a-b----c|"), m.time("---|"));
///     m.expect(lulls.map(|it| it.unwrap_or('z'))).to_be("-a-b--z-c|");
/// });
/// ```
pub struct Alarm<Sch> {
    scheduler: Sch,
    stream: Subscription,
    action: Rc<Cell<Option<Subscription>>>,
    has_host: bool,
}

impl<Sch: Scheduler> Alarm<Sch> {
    /// Makes an alarm that is not set. `stream` now ends with the current host.
    pub fn new(scheduler: Sch, stream: &Subscription) -> Self {
        let action = Rc::new(Cell::new(None));
        let last = action.clone();
        host::end_with_host(stream);
        stream.add_teardown(move || cancel(last.take()));
        Self {
            scheduler,
            stream: stream.clone(),
            action,
            has_host: host::is_running(),
        }
    }

    /// The time on the scheduler's clock.
    #[inline]
    pub fn now(&self) -> Duration {
        self.scheduler.now()
    }

    /// Runs `work` once after `delay`, in place of whatever was set before.
    pub fn set(&self, delay: Duration, work: impl FnOnce() + 'static) {
        let stream = self.stream.clone();
        if !stream.is_closed() {
            let once = Once::new(self.scheduler.policy(), move || stream.protect(work));
            self.hold(Subscription(once.clone()));
            once.schedule(delay);
        }
    }

    /// The same for work that may reschedule itself. The operator travels as `state`, so that an
    /// action that has finished does not keep it alive.
    pub fn set_with<S: 'static>(
        &self,
        delay: Duration,
        state: S,
        mut work: impl FnMut(&Action<S>, S) + 'static,
    ) {
        if !self.stream.is_closed() {
            let stream = Rc::downgrade(&Container::of(&self.stream));
            let action = self
                .scheduler
                .action(move |action, state| match stream.upgrade() {
                    Some(stream) => stream.protect(|| work(action, state)),
                    None => work(action, state),
                });
            self.hold(action.subscription());
            action.schedule_after(delay, state);
        }
    }

    fn hold(&self, action: Subscription) {
        // A stream with no host of its own learns that one has gone only from the work it loses.
        if !self.has_host {
            self.stream.add(action.clone());
        }
        cancel(self.action.replace(Some(action)));
    }

    /// Cancels whatever was set.
    pub fn clear(&self) {
        cancel(self.action.take());
    }
}

/// A source that we have paused is not silent, so an operator that measures silence starts over
/// when it goes on.
pub(super) fn on_resume<T: 'static>(
    source: &Subscription,
    operator: &Rc<T>,
    start_over: fn(&Rc<T>),
) {
    let operator = Rc::downgrade(operator);
    source.on_resume(move || operator.upgrade().iter().for_each(start_over));
}

fn cancel(action: Option<Subscription>) {
    if let Some(action) = action {
        action.unsubscribe();
    }
}

debug_only!(Alarm<Sch> {});
