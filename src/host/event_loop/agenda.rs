//! Everything that a loop has been asked to do, and which of it comes next.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use super::clock::Clock;
use super::frames::Frames;
use super::timers::{Tick, Timers};
use super::wakeups::Wakeups;
use crate::Subscription;
use crate::first_panic::FirstPanic;
use crate::host::home::refuse;
use crate::host::{Errands, FrameId, Host, MicrotaskId, Task, TimerId};
use crate::line::{Line, Ticket};
use crate::subscription::closed_gate_count;

/// The [`Host`] behind each of our loops. It is sealed, since users cannot name it.
pub struct Agenda {
    pub(super) clock: Clock,
    pub(super) errands: Rc<Errands>,
    microtasks: RefCell<Line<Rc<dyn Task>>>,
    pub(super) timers: RefCell<Timers>,
    frames: RefCell<Frames>,
    pub(super) wakeups: Rc<Wakeups>,
    just_woke: Cell<bool>,
    /// The time when the last wake-up returned, and how many timers had been armed by then.
    last_woke: Cell<(Duration, u64)>,
    shut_down: Cell<bool>,
    /// Whoever waits to run it while other tasks on the thread can schedule and cancel.
    pub(super) driver: Cell<Option<Waker>>,
}

impl fmt::Debug for Agenda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(&mut f.debug_struct("Agenda"))
    }
}

/// Why a callback ran.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Microtask,
    Timer,
    Frame,
    Wakeup,
}

impl Agenda {
    pub(super) fn new(clock: Clock) -> Self {
        let errands = Rc::<Errands>::default();
        let blocks = matches!(clock, Clock::Real(_) | Clock::Virtual(_));
        Self {
            wakeups: Wakeups::new(blocks.then(|| errands.clone())),
            errands,
            clock,
            microtasks: RefCell::default(),
            timers: RefCell::default(),
            frames: RefCell::default(),
            just_woke: Cell::new(false),
            last_woke: Cell::default(),
            shut_down: Cell::new(false),
            driver: Cell::new(None),
        }
    }

    /// Runs one callback, waiting for it until `deadline`. Returns `None` if there is none.
    pub(super) fn run_next(&self, deadline: Duration) -> Option<Cause> {
        if let Some(task) = self.pop_microtask() {
            return run(task, Cause::Microtask);
        }
        if let Some(task) = self.pop_frame_callback() {
            return run(task, Cause::Frame);
        }
        if let Some(task) = self.woken_before(deadline) {
            return run(task, Cause::Wakeup);
        }
        let (due, cause) = self.next_due().filter(|(due, _)| *due <= deadline)?;
        self.clock.wait_until(due);
        if let Cause::Timer = cause {
            let (tick, task) = self.timers.borrow_mut().pop()?;
            return self.fire(tick, task);
        }
        self.frames.borrow_mut().begin();
        run(self.pop_frame_callback()?, Cause::Frame)
    }

    /// An interval is armed again as its callback returns, even by a panic.
    fn fire(&self, tick: Tick, task: Rc<dyn Task>) -> Option<Cause> {
        let mut failure = FirstPanic::default();
        failure.catch(|| task.execute());
        self.timers.borrow_mut().arm_again(tick, || self.now());
        failure.resume();
        Some(Cause::Timer)
    }

    #[inline]
    fn pop_microtask(&self) -> Option<Rc<dyn Task>> {
        self.microtasks.borrow_mut().pop_front()
    }

    #[inline]
    fn pop_frame_callback(&self) -> Option<Rc<dyn Task>> {
        self.frames.borrow_mut().pop_current()
    }

    /// The next timer or frame. A timer wins a tie.
    #[inline]
    pub(super) fn next_due(&self) -> Option<(Duration, Cause)> {
        let timer = self.timers.borrow_mut().next_due();
        match self.frames.borrow_mut().next_due() {
            Some(frame) if timer.is_none_or(|timer| frame < timer) => Some((frame, Cause::Frame)),
            _ => Some((timer?, Cause::Timer)),
        }
    }

    /// A wake-up waits for all that was due after the one before, so neither starves the other.
    #[inline]
    fn woken_before(&self, deadline: Duration) -> Option<Rc<dyn Task>> {
        if self.wakeups.is_empty() || self.has_overdue() {
            return None;
        }
        // Asking puts the timers in order, which a busy loop can mostly do without.
        let limit = || (self.next_due()).map_or(deadline, |(due, _)| due.min(deadline));
        let task = self.wakeups.wait(|| self.real_time_until(limit()))?;
        if self.clock.is_virtual() {
            self.keep_up_with_workers(limit());
        }
        self.just_woke.set(true);
        Some(task)
    }

    fn real_time_until(&self, time: Duration) -> Duration {
        match self.keep_up_with_workers(time) {
            true => time.saturating_sub(self.now()),
            false => self.clock.real_time_until(time),
        }
    }

    /// While a worker is busy, a virtual clock follows the real one. Returns whether it does.
    fn keep_up_with_workers(&self, limit: Duration) -> bool {
        let real = self
            .clock
            .is_virtual()
            .then(|| self.errands.real_time(self.now()));
        let real = real
            .flatten()
            .inspect(|it| self.clock.wait_until(limit.min(*it)));
        real.is_some()
    }

    #[inline]
    fn has_overdue(&self) -> bool {
        let mut timers = self.timers.borrow_mut();
        if timers.is_empty() && self.frames.borrow().is_empty() {
            // Nothing that is armed from now on can be overdue, so the clock need not be read.
            self.just_woke.set(false);
            return false;
        }
        if self.just_woke.take() {
            self.last_woke.set((self.now(), timers.armed()));
        }
        let (time, armed) = self.last_woke.get();
        let frame = self.frames.borrow_mut().next_due();
        timers.was_due(time, armed) || frame.is_some_and(|due| due <= time)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.microtasks.borrow().is_empty()
            && self.frames.borrow().is_empty()
            && self.wakeups.is_empty()
            && self.next_due().is_none()
    }

    /// Has `driver` woken by the next wake-up. Returns `false` if one is already waiting.
    #[cfg(any(feature = "tokio", feature = "threads"))]
    pub(super) fn park(&self, driver: &Waker) -> bool {
        self.wakeups.is_empty() || self.wakeups.park(driver)
    }

    /// Abandons every task, those that destructors add meanwhile included, and refuses new ones.
    pub(super) fn shut_down(&self) {
        let mut failure = FirstPanic::default();
        loop {
            let tasks = self.take_all();
            if tasks.is_empty() {
                break;
            }
            for task in tasks {
                failure.catch(move || task.abandon());
            }
        }
        self.shut_down.set(true);
        self.errands.dismiss_all();
        failure.resume_unless_unwinding();
    }

    fn take_all(&self) -> Vec<Rc<dyn Task>> {
        let mut tasks = Vec::from_iter(std::iter::from_fn(|| self.pop_microtask()));
        tasks.extend(self.timers.borrow_mut().take_all());
        tasks.extend(self.frames.borrow_mut().take_all());
        tasks.extend(self.wakeups.take_all());
        tasks
    }

    /// Passes `task` to `keep`, unless the loop has shut down and could never run it.
    #[inline(always)]
    pub(super) fn accept<Id>(
        &self,
        task: Rc<dyn Task>,
        keep: impl FnOnce(Rc<dyn Task>) -> Id,
    ) -> Option<Id> {
        if self.shut_down.get() {
            refuse(&*task);
            return None;
        }
        self.changed();
        Some(keep(task))
    }

    /// Tells a driver that is waiting.
    #[inline]
    pub(super) fn changed(&self) {
        if let Some(driver) = self.driver.take() {
            driver.wake();
        }
    }
}

/// The pieces of `run_next`, for a driver that decides how much of each to run. Those that run
/// something return whether there was anything.
impl Agenda {
    /// Runs the microtasks that are waiting, and not those that they queue.
    pub(super) fn run_waiting_microtasks(&self) -> bool {
        let end = self.microtasks.borrow().next_ticket();
        let waiting = std::iter::from_fn(|| self.microtasks.borrow_mut().pop_before(end));
        waiting.map(Task::execute).count() > 0
    }

    pub(super) fn timers_armed(&self) -> u64 {
        self.timers.borrow().armed()
    }

    /// Runs the next timer, if it is due and among the first `armed`.
    pub(super) fn run_timer_among(&self, armed: u64) -> bool {
        let is_due = self.timers.borrow_mut().was_due(self.now(), armed);
        let timer = is_due.then(|| self.timers.borrow_mut().pop()).flatten();
        timer
            .and_then(|(tick, task)| self.fire(tick, task))
            .is_some()
    }

    pub(super) fn run_wakeup(&self) -> bool {
        self.wakeups
            .wait(|| Duration::ZERO)
            .map(Task::execute)
            .is_some()
    }

    pub(super) fn begin_frame(&self) {
        self.frames.borrow_mut().begin();
    }

    pub(super) fn run_frame_callback(&self) -> bool {
        self.pop_frame_callback().map(Task::execute).is_some()
    }

    pub(super) fn has_work_now(&self) -> bool {
        !self.microtasks.borrow().is_empty() || self.wakeups.waiting() > 0
    }

    pub(super) fn next_timer(&self) -> Option<Duration> {
        self.timers.borrow_mut().next_due()
    }

    pub(super) fn wants_frame(&self) -> bool {
        !self.frames.borrow().is_empty()
    }

    /// Ends a loop's `Debug` with whatever is waiting.
    pub(super) fn describe(&self, out: &mut fmt::DebugStruct<'_, '_>) -> fmt::Result {
        let (live, paused) = (self.wakeups.live(), self.errands.dormant.get());
        let counts = [
            ("microtasks", self.microtasks.borrow().len()),
            ("frame_callbacks", self.frames.borrow().len()),
            ("awaiting_a_wake_up", live.saturating_sub(paused)),
            (
                "that_nothing_can_wake",
                self.wakeups.len().saturating_sub(live),
            ),
            ("paused_sources", paused),
            ("consumers_behind_on_this_thread", closed_gate_count()),
            ("busy_workers", self.errands.busy_workers()),
            ("timers", self.timers.borrow().len()),
        ];
        for (name, count) in counts.iter().filter(|it| it.1 > 0) {
            out.field(name, count);
        }
        if let Some(due) = self.next_timer() {
            out.field("next_timer_in", &due.saturating_sub(self.now()));
        }
        out.finish_non_exhaustive()
    }
}

fn run(task: Rc<dyn Task>, cause: Cause) -> Option<Cause> {
    task.execute();
    Some(cause)
}

// Each cancellation drops its task after the borrow has ended, since a destructor may call back.
impl Host for Agenda {
    #[inline]
    fn now(&self) -> Duration {
        self.clock.now()
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        self.accept(task, |task| {
            self.timers.borrow_mut().set(self.now(), period, task)
        })
        .unwrap_or(TimerId(0))
    }

    fn clear_interval(&self, id: TimerId) {
        self.changed();
        let _task = self.timers.borrow_mut().clear(id);
    }

    fn period(&self, id: TimerId) -> Option<Duration> {
        self.timers.borrow_mut().period(id)
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        let ticket = self.accept(task, |task| self.microtasks.borrow_mut().push_back(task));
        MicrotaskId(ticket.map_or(0, |ticket| ticket.0))
    }

    fn cancel_microtask(&self, id: MicrotaskId) {
        self.changed();
        let _task = self.microtasks.borrow_mut().remove(Ticket(id.0));
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        self.accept(task, |task| self.frames.borrow_mut().add(self.now(), task))
            .unwrap_or(FrameId(0))
    }

    fn cancel_frame(&self, id: FrameId) {
        self.changed();
        let _task = self.frames.borrow_mut().cancel(id);
    }

    fn frame_number(&self) -> u64 {
        self.frames.borrow().number()
    }

    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        self.accept(task, |task| self.wakeups.open(task, until))
            .unwrap_or_else(|| Waker::noop().clone())
    }

    fn agenda(&self) -> Option<&Agenda> {
        Some(self)
    }
}
