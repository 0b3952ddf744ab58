//! The one timer that a time operator keeps.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::Pauses;
use crate::scheduler::{Action, Once, Scheduler};
use crate::subscription::Container;
use crate::{Subscription, host};

/// Long enough for a source that has just been resumed to send the value in its hand.
const INSTANT: Duration = Duration::from_nanos(1);

/// The timer of a time operator. It holds at most one action, which is cancelled with the stream.
/// A panic in its work ends the stream. Clones are handles to the same alarm.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{observable::stateful, operators::Alarm, prelude::*, testing::marbles};
/// use std::time::Duration;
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
///         let alarm = Alarm::new(Async, subscription).pausing_with(&part);
///         let next = move |out: &mut Subscriber<_, _>, value| {
///             let later = out.clone();
///             alarm.set(self.1, move || later.next(None));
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
#[derive(Clone)]
pub struct Alarm<Sch> {
    scheduler: Sch,
    stream: Subscription,
    held: Rc<Held>,
    has_host: bool,
}

#[derive(Default)]
struct Held {
    action: RefCell<Option<Subscription>>,
    /// How long the source had been paused, while the work of a `set` has yet to run.
    paused_when_set: Cell<Option<Duration>>,
    pauses: Pauses,
}

impl AsRef<Pauses> for Held {
    fn as_ref(&self) -> &Pauses {
        &self.pauses
    }
}

impl Held {
    #[inline(always)]
    fn replace(&self, action: Option<Subscription>) {
        let old = self.action.replace(action);
        self.paused_when_set.set(None);
        self.pauses.forget();
        old.iter().for_each(Subscription::unsubscribe);
    }
}

impl<Sch: Scheduler> Alarm<Sch> {
    /// Makes an alarm that is not set. `stream` now ends with the current host.
    pub fn new(scheduler: Sch, stream: &Subscription) -> Self {
        let held = Rc::<Held>::default();
        let last = held.clone();
        let dependent = host::depend_on_host(stream);
        stream.add_teardown(move || {
            drop(dependent);
            last.replace(None);
        });
        Self {
            scheduler,
            stream: stream.clone(),
            held,
            has_host: host::is_running(),
        }
    }

    /// Makes its clock stand still while back-pressure has paused a source, for an operator that
    /// measures silence. `source` is the subscription that the source is about to be given.
    #[must_use]
    pub fn pausing_with(self, source: &Subscription) -> Self {
        Pauses::count(&self.held, source, self.scheduler.clone());
        self
    }

    /// The time on the scheduler's clock, less any pauses.
    #[inline]
    pub fn now(&self) -> Duration {
        let now = self.scheduler.now();
        now.saturating_sub(self.held.pauses.total(|| now))
    }

    /// Runs `work` once after `delay`, in place of whatever was set before.
    pub fn set(&self, delay: Duration, work: impl FnOnce() + 'static) {
        if !self.stream.is_closed() {
            let this = self.clone();
            let once = Once::new(self.scheduler.policy(), move || this.ring(work));
            self.hold(Subscription::to_action(once.clone()));
            self.held.paused_when_set.set(Some(self.paused()));
            once.schedule(delay);
        }
    }

    /// Moves the work that [`set`](Self::set) was given to `delay` from now, which is quicker than
    /// to set it again. Returns `false` if it has to be set again all the same.
    #[inline]
    #[must_use]
    pub fn restart(&self, delay: Duration) -> bool {
        let Held {
            action,
            paused_when_set,
            ..
        } = &*self.held;
        if !self.has_host || delay.is_zero() || paused_when_set.get().is_none() {
            return false;
        }
        paused_when_set.set(Some(self.paused()));
        action.borrow().as_ref().is_some_and(|it| it.restart(delay))
    }

    fn ring(self, work: impl FnOnce() + 'static) {
        let paused_before = self.held.paused_when_set.take().unwrap_or_default();
        let owed = self.paused().saturating_sub(paused_before);
        if self.held.pauses.is_paused() {
            let held = self.held.clone();
            (held.pauses).afterwards(move || self.set(owed.max(INSTANT), work));
        } else if owed.is_zero() {
            self.stream.protect(work);
        } else {
            self.set(owed, work);
        }
    }

    /// The same for work that may reschedule itself. The operator travels as `state`, so that an
    /// action that has finished does not keep it alive. A pause holds the work back only until it
    /// ends, so the work should look at [`now`](Self::now).
    pub fn set_with<S: 'static>(
        &self,
        delay: Duration,
        state: S,
        mut work: impl FnMut(&Action<S>, S) + 'static,
    ) {
        if self.stream.is_closed() {
            return;
        }
        let (stream, held) = (
            Rc::downgrade(&Container::of(&self.stream)),
            Rc::downgrade(&self.held),
        );
        let action = self.scheduler.action(move |action: &Action<S>, state| {
            if let Some(held) = held.upgrade().filter(|it| it.pauses.is_paused()) {
                let action = action.clone();
                (held.pauses).afterwards(move || action.schedule_after(INSTANT, state));
            } else if let Some(stream) = stream.upgrade() {
                stream.protect(|| work(action, state));
            }
        });
        self.hold(action.subscription());
        action.schedule_after(delay, state);
    }

    /// Cancels whatever was set.
    pub fn clear(&self) {
        self.held.replace(None);
    }

    #[cfg(feature = "tracing")]
    pub(super) fn stream(&self) -> &Subscription {
        &self.stream
    }

    fn hold(&self, action: Subscription) {
        // A stream with no host of its own learns that one has gone only from the work it loses.
        if !self.has_host {
            self.stream.adopt(action.clone());
        }
        self.held.replace(Some(action));
    }

    #[inline]
    fn paused(&self) -> Duration {
        self.held.pauses.total(|| self.scheduler.now())
    }
}

debug_only!(Alarm<Sch> {});
