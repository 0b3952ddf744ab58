//! The one timer that a time operator keeps.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::observable::watch_stalls;
use crate::scheduler::{Action, Once, Scheduler};
use crate::subscription::Container;
use crate::{host, Subscription};

/// Holds at most one action, which is cancelled with the stream.
pub(super) struct Alarm<Sch> {
    scheduler: Sch,
    stream: Subscription,
    action: Rc<Cell<Option<Subscription>>>,
    has_host: bool,
}

impl<Sch: Scheduler> Alarm<Sch> {
    pub(super) fn new(scheduler: Sch, stream: &Subscription) -> Self {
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

    #[inline]
    pub(super) fn now(&self) -> Duration {
        self.scheduler.now()
    }

    /// Runs `work` once after `delay`, in place of whatever was set before.
    pub(super) fn set(&self, delay: Duration, work: impl FnOnce() + 'static) {
        let stream = self.stream.clone();
        if !stream.is_closed() {
            let once = Once::new(self.scheduler.policy(), move || stream.protect(work));
            self.hold(Subscription(once.clone()));
            once.schedule(delay);
        }
    }

    /// The same for work that may reschedule itself. The operator travels as `state`, so that an
    /// action that has finished does not keep it alive.
    pub(super) fn set_with<S: 'static>(
        &self,
        delay: Duration,
        state: S,
        work: impl FnMut(&Action<S>, S) + 'static,
    ) {
        if !self.stream.is_closed() {
            let action = self.scheduler.action(work);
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

    pub(super) fn clear(&self) {
        cancel(self.action.take());
    }
}

/// A source that we have paused is not silent, so an operator that measures silence starts over
/// when it goes on. Returns `source` in the form that can tell whether it is paused.
pub(super) fn on_resume<T: 'static>(
    source: &Subscription,
    operator: &Weak<T>,
    start_over: fn(&Rc<T>),
) -> Rc<Container> {
    let operator = operator.clone();
    watch_stalls(source, move |is_stalled| {
        let resumed = operator.upgrade().filter(|_| !is_stalled);
        resumed.iter().for_each(start_over);
    })
}

fn cancel(action: Option<Subscription>) {
    if let Some(action) = action {
        action.unsubscribe();
    }
}
