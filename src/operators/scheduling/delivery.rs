//! Notifications that wait for their turn on a scheduler. `observe_on` and `delay` are both this.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::execute_schedule::end_with_host_of;
use crate::Subscription;
use crate::host::{self, Moment, Task, TimerId};
use crate::observable::{Notification, Observer, Subscriber};
use crate::scheduler::{Place, Policy, Queue, Scheduler, Ticket, Trampoline};
use crate::subscription::{Behind, Container, Gate, Release};
use crate::trace::has_had_listener;
#[cfg(feature = "tracing")]
use crate::{scheduler::report, trace::actions, trace::scope};

/// How many values an iterator may send before their consumer has had a chance to pause it.
const MOST_IN_A_BURST: usize = 1024;

/// One task that stands in the scheduler's line once for each waiting notification, and delivers
/// the oldest on each run. That is the order of an action for each, without the allocations.
pub(super) struct DeliveryTask<T: 'static, E: 'static, Sch: Scheduler> {
    pub(super) out: Subscriber<T, E>,
    gate: Gate,
    waiting: RefCell<VecDeque<(Notification<T, E>, Turn)>>,
    scheduler: Sch,
    /// Who handed out the places in `waiting`.
    policy: RefCell<Option<Rc<Sch::Policy>>>,
    delay: Duration,
    completes_when_empty: Cell<bool>,
    /// As in RxJS, a `delay` that has had a value cancelled waits for it for ever.
    has_lost_one: Cell<bool>,
    #[cfg(feature = "tracing")]
    tags: actions::Tags,
    #[cfg(feature = "tracing")]
    pub(super) is_delay: Cell<bool>,
}

// ANCHOR: turn
#[derive(Clone, Copy)]
enum Turn {
    Placed(Place),
    /// It will take over the timer of the one before, as if that had been set at this moment.
    Noted(Moment),
}
// ANCHOR_END: turn

impl<T, E, Sch: Scheduler> DeliveryTask<T, E, Sch> {
    pub(super) fn new(
        observer: impl Observer<T, E>,
        stream: &Subscription,
        scheduler: Sch,
        delay: Duration,
    ) -> Rc<Self> {
        end_with_host_of(stream, &scheduler, delay);
        let (out, stream) = (Subscriber::new(observer, stream), Container::of(stream));
        Rc::new_cyclic(|this: &Weak<Self>| {
            stream.release_at_end(this.clone(), Ticket(0));
            Self {
                out,
                // A child, because the source will have ended while its notifications are still waiting.
                gate: Gate::new(stream.child()),
                waiting: RefCell::default(),
                scheduler,
                policy: RefCell::default(),
                delay,
                completes_when_empty: Cell::new(false),
                has_lost_one: Cell::new(false),
                #[cfg(feature = "tracing")]
                tags: actions::Tags::default(),
                #[cfg(feature = "tracing")]
                is_delay: Cell::new(false),
            }
        })
    }

    /// The subscription for the source.
    pub(super) fn source(&self) -> Subscription {
        self.gate.part().handle()
    }

    #[inline(always)]
    pub(super) fn send(self: &Rc<Self>, notification: Notification<T, E>) {
        if self.out.is_closed() {
            return;
        }
        if let Some(queue) = self.idle_queue() {
            return queue.drain(|| self.deliver(notification));
        }
        let policy = self.policy_for_next();
        trace!(self.report_sent(&policy, &notification));
        match self.moment(&policy) {
            Some(moment) => self.push(notification, Turn::Noted(moment)),
            None => self.stand_in_line(notification, &policy),
        }
    }

    // ANCHOR: stand_in_line
    #[inline(always)]
    fn stand_in_line(self: &Rc<Self>, notification: Notification<T, E>, policy: &Sch::Policy) {
        let place = Place::request(policy, self.clone(), self.delay);
        self.push(notification, Turn::Placed(place));
        place.flush(policy);
    }
    // ANCHOR_END: stand_in_line

    /// The queue, if a notification would join its line only to come straight out again.
    #[inline(always)]
    fn idle_queue(&self) -> Option<Rc<Trampoline>> {
        let is_at_once = TypeId::of::<Sch>() == TypeId::of::<Queue>() && self.delay.is_zero();
        let may_skip = is_at_once && self.waiting.borrow().is_empty() && !has_had_listener();
        may_skip
            .then(|| Queue.policy())
            .filter(|it| !it.draining.get())
    }

    /// For a notification that can do without a timer of its own.
    #[inline(always)]
    fn moment(&self, policy: &Sch::Policy) -> Option<Moment> {
        if self.delay.is_zero() || self.waiting.borrow().is_empty() {
            return None;
        }
        Some(host::shortcut(policy.host()?)?.moment())
    }

    /// Growing by half, not double, keeps a waiting word under 64 bytes.
    #[inline(always)]
    fn push(&self, notification: Notification<T, E>, turn: Turn) {
        let mut waiting = self.waiting.borrow_mut();
        if waiting.len() == waiting.capacity() {
            let more = waiting.len() / 2 + 2;
            waiting.reserve_exact(more);
        }
        waiting.push_back((notification, turn));
    }

    #[inline]
    pub(super) fn pause_after_burst(&self) {
        if self.waiting.borrow().len() == MOST_IN_A_BURST && self.delay.is_zero() {
            self.gate.close(Behind::Burst);
        }
    }

    /// Completes along with the last value that is waiting.
    pub(super) fn complete_when_empty(&self) {
        self.completes_when_empty.set(true);
        if self.waiting.borrow().is_empty() && !self.has_lost_one.get() {
            self.out.complete();
        }
    }

    /// A stream that was subscribed on no host uses the current one, whenever nothing is waiting.
    #[inline(always)]
    fn policy_for_next(&self) -> Rc<Sch::Policy> {
        if !self.waiting.borrow().is_empty() {
            return self.policy();
        }
        let current = self.scheduler.policy();
        if !matches!(&*self.policy.borrow(), Some(last) if Rc::ptr_eq(last, &current)) {
            self.policy.replace(Some(current.clone()));
        }
        current
    }

    #[inline]
    fn policy(&self) -> Rc<Sch::Policy> {
        self.policy
            .borrow()
            .clone()
            .expect("set before the first place is requested")
    }

    #[inline]
    fn oldest_timer(&self) -> Option<TimerId> {
        match self.waiting.borrow().front()? {
            (_, Turn::Placed(Place::Timer(id))) => Some(*id),
            _ => None,
        }
    }

    /// Passes the timer that has fired on to the next in line. Returns `None` if that has its own.
    fn pass_on(&self, id: TimerId, policy: &Sch::Policy) -> Option<()> {
        let mut waiting = self.waiting.borrow_mut();
        let (len, capacity) = (waiting.len(), waiting.capacity());
        if len < capacity / 4 && capacity > 32 {
            waiting.shrink_to(capacity / 2);
        }
        let (_, turn) = waiting.get_mut(1)?;
        let Turn::Noted(moment) = *turn else {
            return None;
        };
        let id = policy.host()?.agenda()?.restart(id, self.delay, moment)?;
        *turn = Turn::Placed(Place::Timer(id));
        Some(())
    }

    #[inline]
    fn take_oldest(&self) -> Option<Notification<T, E>> {
        Some(self.waiting.borrow_mut().pop_front()?.0)
    }

    #[inline(always)]
    fn deliver_oldest(&self) {
        if let Some(notification) = self.take_oldest() {
            trace!(self.report_delivery());
            self.deliver(notification);
        }
        self.resume_if_caught_up();
    }

    #[inline(always)]
    fn deliver(&self, notification: Notification<T, E>) {
        self.out.notify(notification);
        if self.completes_when_empty.get() {
            self.complete_when_empty();
        }
    }

    #[inline(always)]
    fn resume_if_caught_up(&self) {
        if self.gate.behind().is_some() && self.waiting.borrow().is_empty() {
            self.gate.open();
        }
    }
}

impl<T, E, Sch: Scheduler> Release for DeliveryTask<T, E, Sch> {
    /// Withdraws every place before it drops any value, since a destructor may panic.
    fn release(&self, _: Ticket) {
        trace!(self.report_cancelled(self.tags.take_all()));
        let waiting = self.waiting.take();
        for (_, turn) in &waiting {
            if let Turn::Placed(place) = turn {
                place.recycle(&*self.policy());
            }
        }
    }
}

impl<T, E, Sch: Scheduler> Task for DeliveryTask<T, E, Sch> {
    fn execute(self: Rc<Self>) {
        let Some(id) = self.oldest_timer() else {
            return self.deliver_oldest();
        };
        let policy = self.policy();
        if self.pass_on(id, &policy).is_none() {
            Place::Timer(id).recycle(&*policy);
        }
        policy.fire(&|| self.deliver_oldest());
    }

    fn abandon(&self) {
        trace!(self.report_abandoned());
        self.has_lost_one.set(true);
        drop(self.take_oldest());
        if host::has_shut_down() {
            self.out.subscription().end_stream();
        }
        self.resume_if_caught_up();
    }
}

/// Each notification is reported as an action.
#[cfg(feature = "tracing")]
impl<T, E, Sch: Scheduler> DeliveryTask<T, E, Sch> {
    fn report_sent(&self, policy: &Sch::Policy, notification: &Notification<T, E>) -> impl Sized {
        let kind = match notification {
            Notification::Next(_) => "next",
            Notification::Error(_) => "error",
            Notification::Complete => "complete",
        };
        let (operator, kind) = match self.is_delay.get() {
            true => ("delay", None),
            false => ("observe_on", Some(kind)),
        };
        let origin = self.out.subscription().origin(operator);
        let now = || report::now(policy);
        let tag = actions::scheduled(policy.name(), kind, origin, self.delay, &now);
        self.tags.push(tag);
        scope::about_to_place(tag.map(|tag| tag.action))
    }

    fn report_delivery(&self) -> Option<actions::Run> {
        let tag = self.tags.take_oldest(self.waiting.borrow().len())?;
        Some(tag.run(&|| report::now(&*self.policy())))
    }

    fn report_abandoned(&self) {
        let behind = self.waiting.borrow().len().saturating_sub(1);
        self.report_cancelled(self.tags.take_oldest(behind));
    }

    fn report_cancelled(&self, tags: impl IntoIterator<Item = actions::Tag>) {
        for tag in tags {
            tag.cancelled(&|| report::now(&*self.policy()));
        }
    }
}
