//! The host of a marble test. It orders work within an instant as RxJS's run mode does.
//!
//! The loop underneath is used as one line of callbacks, by time and then first come, first served.
//! A marble's event books one for itself. A microtask or a timer also books one, but that callback
//! runs whichever of them is the most urgent when it comes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};
use std::task::Waker;
use std::time::Duration;

use crate::Subscription;
use crate::first_panic::FirstPanic;
use crate::host::{self, FrameId, Host, HostContext, MicrotaskId, Task, TimerId};
use crate::line::{Line, Ticket};

pub(super) struct TestHost {
    inner: Rc<dyn Host>,
    inner_context: HostContext,
    /// What the test and its callbacks run in. `None` once the test is over.
    context: RefCell<Option<HostContext>>,
    pending: RefCell<PendingTasks>,
    frames: RefCell<Line<Rc<dyn Task>>>,
    /// The booking of the loop's own next frame, which stands in until a marble places frames.
    default_frame: Cell<Option<Subscription>>,
    animated: Cell<bool>,
    bookings: Rc<Cell<usize>>,
    /// What to blame if the test never goes idle.
    pub(super) busy_with: Cell<&'static str>,
    pub(super) limit: Cell<u64>,
    /// Every subscription that the test made or served, to be ended with it.
    pub(super) subscriptions: Subscription,
    this: Weak<Self>,
}

#[derive(Default)]
struct PendingTasks {
    by_id: BTreeMap<u64, PendingTask>,
    by_urgency: BTreeSet<Urgency>,
    last_id: u64,
}

/// When it is due, then microtasks before timers, then the id.
type Urgency = (Duration, bool, u64);

struct PendingTask {
    task: Rc<dyn Task>,
    /// `None` for a microtask.
    period: Option<Duration>,
    urgency: Urgency,
    booking: Subscription,
}

impl TestHost {
    pub(super) fn new(inner: Rc<dyn Host>, limit: u64) -> Rc<Self> {
        let host = Rc::new_cyclic(|this| Self {
            inner_context: HostContext::new(inner.clone()),
            inner,
            context: RefCell::default(),
            pending: RefCell::default(),
            frames: RefCell::default(),
            default_frame: Cell::default(),
            animated: Cell::new(false),
            bookings: Rc::default(),
            busy_with: Cell::new(""),
            limit: Cell::new(limit),
            subscriptions: Subscription::new(),
            this: this.clone(),
        });
        host.context.replace(Some(HostContext::new(host.clone())));
        host
    }

    /// Runs `work` with this as the current host, unless the test is over.
    pub(super) fn enter(&self, work: impl FnOnce()) {
        let context = self.context.borrow().clone();
        if let Some(context) = context {
            context.enter(work);
        }
    }

    /// Books a callback for `work` after `delay`.
    pub(super) fn after(
        &self,
        delay: Duration,
        work: impl FnOnce(&Self) + 'static,
    ) -> Subscription {
        self.book(|callback| host::set_timeout(delay, callback), work)
    }

    fn book(
        &self,
        register: impl FnOnce(Box<dyn FnOnce()>) -> Subscription,
        work: impl FnOnce(&Self) + 'static,
    ) -> Subscription {
        let this = self.this.clone();
        let callback = Box::new(move || Self::call_back(&this, work));
        let booking = self.inner_context.enter(|| register(callback));
        let booked = self.bookings.clone();
        booked.update(|count| count + 1);
        booking.add_teardown(move || booked.update(|count| count - 1));
        booking
    }

    fn call_back(this: &Weak<Self>, work: impl FnOnce(&Self)) {
        if let Some(this) = this.upgrade() {
            this.enter(|| work(&this));
        }
    }

    pub(super) fn has_bookings(&self) -> bool {
        self.bookings.get() > 0
    }

    #[track_caller]
    pub(super) fn check_limit(&self, count: u64, culprit: &str) {
        assert!(
            count <= self.limit.get(),
            "the marble test never went idle: {culprit}, after {} callbacks and {:?}. End that \
             work (`take`, or a `!` in `expect_during`), or raise `callback_limit`",
            self.limit.get(),
            self.now(),
        );
    }

    fn add(&self, period: Option<Duration>, task: Rc<dyn Task>) -> u64 {
        if self.context.borrow().is_none() {
            task.abandon();
            return 0;
        }
        let id = self.pending.borrow().last_id + 1;
        self.pending.borrow_mut().last_id = id;
        self.arm(id, period, task);
        id
    }

    fn arm(&self, id: u64, period: Option<Duration>, task: Rc<dyn Task>) {
        let delay = period.unwrap_or_default();
        let urgency = (self.now().saturating_add(delay), period.is_some(), id);
        let booking = match urgency.0 {
            Duration::MAX => Subscription::new(),
            _ => self.after(delay, Self::run_most_urgent),
        };
        let mut pending = self.pending.borrow_mut();
        pending.by_urgency.insert(urgency);
        pending.by_id.insert(
            id,
            PendingTask {
                task,
                period,
                urgency,
                booking,
            },
        );
    }

    fn take(&self, id: u64) -> Option<PendingTask> {
        let mut pending = self.pending.borrow_mut();
        let entry = pending.by_id.remove(&id)?;
        pending.by_urgency.remove(&entry.urgency);
        Some(entry)
    }

    fn withdraw(&self, id: u64) {
        if let Some(entry) = self.take(id) {
            entry.booking.unsubscribe();
        }
    }

    fn run_most_urgent(&self) {
        let first = self.pending.borrow().by_urgency.first().copied();
        let due = first.filter(|(due, ..)| *due <= self.now());
        let Some(entry) = due.and_then(|(.., id)| self.take(id)) else {
            return;
        };
        if entry.period.is_some() {
            self.busy_with.set("an interval or a timer keeps firing");
            self.arm(entry.urgency.2, entry.period, entry.task.clone());
        } else {
            self.busy_with
                .set("asap work or a microtask keeps scheduling more");
        }
        entry.task.execute();
    }

    /// Has frames come after these delays, and at no other time. Returns `false` if already done.
    pub(super) fn animate(&self, delays: impl Iterator<Item = Duration>) -> bool {
        self.cancel_default_frame();
        delays.for_each(|delay| drop(self.after(delay, Self::paint)));
        !self.animated.replace(true)
    }

    fn cancel_default_frame(&self) {
        if let Some(booking) = self.default_frame.take() {
            booking.unsubscribe();
        }
    }

    fn paint(&self) {
        self.busy_with.set("frames keep being requested");
        self.default_frame.take();
        let end = self.frames.borrow().next_ticket();
        let next = || self.frames.borrow_mut().pop_before(end);
        std::iter::from_fn(next).for_each(Task::execute);
    }

    /// Abandons every task and refuses new ones, so that nothing outlives the test.
    pub(super) fn shut_down(&self) {
        let context = self.context.borrow().clone();
        if let Some(context) = context {
            context.shut_down(|| self.abandon_tasks());
        }
    }

    fn abandon_tasks(&self) {
        let mut failure = FirstPanic::default();
        failure.catch(|| self.subscriptions.unsubscribe());
        self.context.take();
        let pending = self.pending.take().by_id.into_values();
        let frames = std::iter::from_fn(|| self.frames.borrow_mut().pop_front());
        for task in pending.map(|entry| entry.task).chain(frames) {
            failure.catch(move || task.abandon());
        }
        failure.resume_unless_unwinding();
    }
}

impl Host for TestHost {
    fn now(&self) -> Duration {
        self.inner.now()
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        TimerId(self.add(Some(period), task))
    }

    fn clear_interval(&self, id: TimerId) {
        self.withdraw(id.0);
    }

    fn period(&self, id: TimerId) -> Option<Duration> {
        self.pending.borrow().by_id.get(&id.0)?.period
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        MicrotaskId(self.add(None, task))
    }

    fn cancel_microtask(&self, id: MicrotaskId) {
        self.withdraw(id.0);
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        if self.context.borrow().is_none() {
            task.abandon();
            return FrameId(0);
        }
        if !self.animated.get() {
            let booking = self.default_frame.take();
            let booking = booking.unwrap_or_else(|| self.book(host::request_frame, Self::paint));
            self.default_frame.set(Some(booking));
        }
        FrameId(self.frames.borrow_mut().push_back(task).0)
    }

    fn cancel_frame(&self, id: FrameId) {
        let _task = self.frames.borrow_mut().remove(Ticket(id.0));
        if self.frames.borrow().is_empty() {
            self.cancel_default_frame();
        }
    }

    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        let woken = Woken(self.this.clone(), task);
        self.inner.waker(Rc::new(woken), until)
    }
}

/// A task that the loop underneath wakes, and that must see the test's host when it runs.
struct Woken(Weak<TestHost>, Rc<dyn Task>);

impl Task for Woken {
    fn execute(self: Rc<Self>) {
        TestHost::call_back(&self.0, |host| {
            host.busy_with
                .set("a future or another thread keeps waking it");
            self.1.clone().execute();
        });
    }

    fn abandon(&self) {
        self.1.abandon();
    }
}
