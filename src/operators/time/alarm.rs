//! The one timer that a time operator keeps.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::scheduler::{Action, Once, Scheduler};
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

fn cancel(action: Option<Subscription>) {
    if let Some(action) = action {
        action.unsubscribe();
    }
}
