use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use super::execute_schedule::end_with_host_of;
use crate::host::{self, Task};
use crate::observable::{Notification, Observable, Observer, Subscriber};
use crate::scheduler::{Place, Policy, Scheduler};
use crate::subscription::{Behind, Container, Gate};
use crate::Subscription;
#[cfg(feature = "tracing")]
use crate::{scheduler::report, trace::actions, trace::scope};

/// The observable that [`observe_on`](super::SchedulingOperators::observe_on) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ObserveOn<S, Sch> {
    pub(super) source: S,
    pub(super) scheduler: Sch,
    pub(super) delay: Duration,
}

impl<S, Sch> ObserveOn<S, Sch> {
    /// Holds each notification for `delay`.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl<S: Observable, Sch: Scheduler> Observable for ObserveOn<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        end_with_host_of(subscription, &self.scheduler, self.delay);
        let out = Subscriber::new(observer, subscription);
        // A child, because the source will have ended while its notifications are still waiting.
        let part = Container::within(subscription);
        let task = Rc::new(DeliveryTask {
            out,
            gate: Gate::new(part.clone()),
            waiting: RefCell::default(),
            scheduler: self.scheduler,
            policy: RefCell::default(),
            delay: self.delay,
            #[cfg(feature = "tracing")]
            tags: actions::Tags::default(),
        });
        let weak = Rc::downgrade(&task);
        subscription
            .add_teardown(move || weak.upgrade().iter().for_each(|task| task.withdraw_all()));
        let part = Subscription(part);
        subscription.adopt(part.clone());
        self.source.attach(task, &part);
    }
}

/// How many values an iterator may send before their consumer has had a chance to pause it.
const MOST_IN_A_BURST: usize = 1024;

/// One task that stands in the scheduler's line once for each waiting notification, and delivers
/// the oldest on each run. That is the order of an action for each, without the allocations.
struct DeliveryTask<T: 'static, E: 'static, Sch: Scheduler> {
    out: Subscriber<T, E>,
    gate: Gate,
    waiting: RefCell<VecDeque<WaitingNotification<T, E>>>,
    scheduler: Sch,
    /// Who handed out the places in `waiting`.
    policy: RefCell<Option<Rc<Sch::Policy>>>,
    delay: Duration,
    #[cfg(feature = "tracing")]
    tags: actions::Tags,
}

struct WaitingNotification<T, E> {
    notification: Notification<T, E>,
    place: Place,
}

impl<T, E, Sch: Scheduler> DeliveryTask<T, E, Sch> {
    // ANCHOR: send
    #[inline(always)]
    fn send(self: &Rc<Self>, notification: Notification<T, E>) {
        if self.out.is_closed() {
            return;
        }
        let policy = self.policy_for_next();
        trace!(self.report_sent(&policy, &notification));
        let place = Place::request(&*policy, self.clone(), self.delay);
        self.waiting.borrow_mut().push_back(WaitingNotification {
            notification,
            place,
        });
        place.flush(&*policy);
    }
    // ANCHOR_END: send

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
    fn oldest_place(&self) -> Option<Place> {
        Some(self.waiting.borrow().front()?.place)
    }

    #[inline]
    fn take_oldest(&self) -> Option<Notification<T, E>> {
        Some(self.waiting.borrow_mut().pop_front()?.notification)
    }

    #[inline(always)]
    fn deliver_oldest(&self) {
        if let Some(notification) = self.take_oldest() {
            trace!(self.report_delivery());
            self.out.notify(notification);
        }
        self.resume_if_caught_up();
    }

    #[inline(always)]
    fn resume_if_caught_up(&self) {
        if self.gate.behind().is_some() && self.waiting.borrow().is_empty() {
            self.gate.open();
        }
    }

    /// Withdraws every place before it drops any value, since a destructor may panic.
    fn withdraw_all(&self) {
        trace!(self.report_cancelled(self.tags.take_all()));
        let waiting = self.waiting.take();
        for WaitingNotification { place, .. } in &waiting {
            place.recycle(&*self.policy());
        }
    }
}

impl<T, E, Sch: Scheduler> Task for DeliveryTask<T, E, Sch> {
    fn execute(self: Rc<Self>) {
        if let Some(timer @ Place::Timer(_)) = self.oldest_place() {
            timer.recycle(&*self.policy());
            self.policy().fire(&|| self.deliver_oldest());
        } else {
            self.deliver_oldest();
        }
    }

    fn abandon(&self) {
        trace!(self.report_abandoned());
        drop(self.take_oldest());
        if host::has_shut_down() {
            self.out.subscription().end_stream();
        }
        self.resume_if_caught_up();
    }
}

#[doc(hidden)]
impl<T, E, Sch: Scheduler> Observer<T, E> for Rc<DeliveryTask<T, E, Sch>> {
    #[inline]
    fn on_next(&mut self, value: T) {
        self.send(Notification::Next(value));
        if self.waiting.borrow().len() == MOST_IN_A_BURST && self.delay.is_zero() {
            self.gate.close(Behind::Burst);
        }
    }

    fn on_error(self, error: E) {
        self.send(Notification::Error(error));
    }

    fn on_complete(self) {
        self.send(Notification::Complete);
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
        let origin = self.out.subscription().origin("observe_on");
        let now = || report::now(policy);
        let tag = actions::scheduled(policy.name(), Some(kind), origin, self.delay, &now);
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
