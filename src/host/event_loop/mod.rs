//! A host of our own, on the real clock or a virtual one.

mod agenda;
mod clock;
mod deadlines;
mod driven;
mod frames;
mod inbox;
mod shortcuts;
mod timers;
#[cfg(feature = "tokio")]
mod tokio_loop;
mod wakeups;

use std::cell::Cell;
use std::fmt;
use std::mem::DropGuard;
use std::rc::Rc;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::{Host, HostContext, block_until};
pub(crate) use agenda::Agenda;
use agenda::Cause;
use clock::{Clock, NEVER};
pub use driven::DrivenLoop;
pub(crate) use shortcuts::{Moment, restart_interval, shortcut};
#[cfg(feature = "tokio")]
pub use tokio_loop::TokioLoop;

/// An event loop with intervals, microtasks and frames, on the real clock or a virtual one.
///
/// Microtasks run after each callback, timers run by deadline, and frames come every 16 ms while
/// somebody asks for them. The loop sleeps when nothing is due and returns when nothing is
/// pending. A timer set to `Duration::MAX` never fires, and does not count as pending.
///
/// A panic in a callback comes out of the method that was running the loop. Nothing else is lost,
/// so the loop can be run again. Dropping the loop cancels whatever is still pending, and closes
/// the streams that depend on it. `{:?}` says what is waiting.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// event_loop.run(|| Async.schedule_after(Duration::from_secs(3600), || println!("an hour on")));
/// assert_eq!(event_loop.now(), Duration::from_secs(3600));
/// # assert_eq!(*OUT.lock().unwrap(), ["an hour on"]);
/// ```
#[doc(alias = "VirtualTimeScheduler")]
pub struct EventLoop {
    agenda: Rc<Agenda>,
    context: HostContext,
    running: Cell<bool>,
    callback_limit: u64,
}

impl EventLoop {
    /// Makes a loop on the real clock, which starts at zero now.
    ///
    /// # Panics
    ///
    /// In a web page, which has no such clock and must not block.
    pub fn new() -> Self {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            panic!(
                "a web page cannot run a loop on the real clock: turn on the `browser` feature \
                 and call `host::install_browser()`, or use `EventLoop::virtual_time()`"
            );
        }
        Self::on(Clock::Real(Instant::now()), u64::MAX)
    }

    /// Makes a loop whose clock starts at zero and jumps to whatever is due next. Only while it
    /// waits for a busy worker does it go at the speed of the real clock.
    ///
    /// Endless work cannot hang it: see [`callback_limit`](Self::callback_limit).
    pub fn virtual_time() -> Self {
        Self::on(Clock::Virtual(Cell::default()), 10_000_000)
    }

    fn on(clock: Clock, callback_limit: u64) -> Self {
        let agenda = Rc::new(Agenda::new(clock));
        Self {
            context: HostContext::new(agenda.clone()),
            agenda,
            running: Cell::new(false),
            callback_limit,
        }
    }

    /// Sets how many callbacks one run may take before it panics and says what keeps it busy.
    ///
    /// The default is ten million on virtual time, and no limit on the real clock. A bounded run
    /// starts its count again whenever the clock moves, since it is then getting somewhere.
    #[must_use]
    #[doc(alias = "maxFrames")]
    pub fn callback_limit(mut self, limit: u64) -> Self {
        self.callback_limit = limit;
        self
    }

    /// Puts a host of your own between the schedulers and this loop, to watch or change calls.
    ///
    /// `wrap` gets the host that the schedulers would have used. Call this before scheduling.
    /// A [`Delegate`](super::Delegate) is the short way to write such a host.
    #[must_use]
    pub fn delegate<H: Host>(mut self, wrap: impl FnOnce(Rc<dyn Host>) -> H) -> Self {
        let inner = self.enter(super::current);
        self.context = HostContext::new(Rc::new(wrap(inner)));
        self
    }

    /// The time since the loop was made.
    pub fn now(&self) -> Duration {
        self.agenda.now()
    }

    /// Whether nothing is pending.
    pub fn is_idle(&self) -> bool {
        self.agenda.is_idle()
    }

    /// Runs `program` with this loop as the current host, then runs the loop until it is idle.
    ///
    /// # Panics
    ///
    /// Like every method that runs the loop: if a callback panics, if the loop is already
    /// running, or at the [`callback_limit`](Self::callback_limit).
    pub fn run<R>(&self, program: impl FnOnce() -> R) -> R {
        let result = self.enter(program);
        self.run_until_idle();
        result
    }

    /// Runs `program` with this loop as the current host, and leaves what it schedules pending.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let event_loop = EventLoop::virtual_time();
    /// let handle = event_loop.enter(|| Asap.schedule(|| println!("not yet")));
    /// assert!(!handle.is_closed());
    /// event_loop.run_until_idle();
    /// assert!(handle.is_closed());
    /// # assert_eq!(*OUT.lock().unwrap(), ["not yet"]);
    /// ```
    pub fn enter<R>(&self, program: impl FnOnce() -> R) -> R {
        let restore = DropGuard::new(self.running.replace(true), |was| self.running.set(was));
        let program = || self.agenda.errands.enter(|| self.context.enter(program));
        crate::first_panic::with_guard(Some(restore), || without_budget(program))
    }

    /// Runs callbacks until nothing is pending, and waits for its workers to finish.
    #[doc(alias = "flush")]
    pub fn run_until_idle(&self) {
        self.run_until(NEVER);
    }

    /// Runs what is due within `duration` from now. See [`run_until`](Self::run_until).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// use std::time::Duration;
    ///
    /// let event_loop = EventLoop::virtual_time();
    /// let ticks = BehaviorSubject::new(0);
    /// let count = interval(Duration::from_secs(1)).map(|n| n + 1);
    /// event_loop.enter(|| count.subscribe_with(ticks.clone()));
    /// event_loop.run_for(Duration::from_millis(2500));
    /// assert_eq!(event_loop.now(), Duration::from_millis(2500));
    /// assert_eq!(ticks.value(), 2);
    /// ```
    #[doc(alias = "advance_by")]
    pub fn run_for(&self, duration: Duration) {
        self.run_until(self.now().saturating_add(duration));
    }

    /// Runs what is due up to and including `deadline`, on this loop's clock.
    ///
    /// A virtual clock then stands at `deadline`, or where it was if that is later. A real loop
    /// waits for `deadline` only while something is pending.
    #[doc(alias = "advance_to")]
    pub fn run_until(&self, deadline: Duration) {
        self.drive(|| self.run_callbacks(deadline));
        if deadline != NEVER && (self.agenda.clock.is_virtual() || !self.is_idle()) {
            self.agenda.clock.wait_until(deadline);
        }
        if deadline == NEVER {
            self.wait_for_leavers();
        }
    }

    fn wait_for_leavers(&self) {
        let errands = &self.agenda.errands;
        while let Some(patience) = errands.poll_leavers(Waker::noop()) {
            let count = errands.leavers();
            block_until(patience, self.agenda.wakeups.waited(), |waker| {
                errands.poll_leavers(waker).is_none() || errands.leavers() != count
            });
        }
    }

    /// Runs what is due for as long as it may `go_on`, for a thread that has other loops to run.
    /// Returns how long that may wait unless `driver` is woken, or `None` if nothing is pending.
    #[cfg(feature = "threads")]
    pub(crate) fn run_due(
        &self,
        driver: &Waker,
        mut go_on: impl FnMut() -> bool,
    ) -> Option<Duration> {
        let agenda = &self.agenda;
        let has_more = self.drive(|| {
            loop {
                match go_on() {
                    true if agenda.run_next(self.now()).is_some() => {}
                    go_on => break !go_on,
                }
            }
        });
        if has_more || !agenda.park(driver) {
            return Some(Duration::ZERO);
        }
        match agenda.next_due() {
            Some((due, _)) => Some(due.saturating_sub(self.now())),
            None if agenda.is_idle() => agenda.errands.poll_leavers(driver),
            None => Some(NEVER),
        }
    }

    #[cfg(feature = "threads")]
    pub(crate) fn awaits_workers(&self) -> bool {
        self.agenda.errands.busy_workers() > 0
    }

    /// Runs the next callback, waiting for it if need be. Returns `false` if nothing is pending.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let event_loop = EventLoop::virtual_time();
    /// event_loop.enter(|| AnimationFrame.schedule(|| println!("paint")));
    /// assert!(event_loop.step());
    /// assert!(!event_loop.step());
    /// # assert_eq!(*OUT.lock().unwrap(), ["paint"]);
    /// ```
    pub fn step(&self) -> bool {
        self.drive(|| self.agenda.run_next(NEVER).is_some())
    }

    fn drive<R>(&self, work: impl FnOnce() -> R) -> R {
        assert!(
            !self.running.get(),
            "this event loop is already running: return to it instead of running it from inside"
        );
        self.enter(work)
    }

    fn run_callbacks(&self, deadline: Duration) {
        let (mut count, mut counting_since) = (0_u64, self.now());
        let mut cut_off = deadline.saturating_add(GRACE);
        while let Some(cause) = self.agenda.run_next(deadline) {
            count += 1;
            if deadline != NEVER {
                let now = self.now();
                match cause {
                    Cause::Timer | Cause::Frame => cut_off = cut_off.max(now.saturating_add(GRACE)),
                    Cause::Microtask | Cause::Wakeup if now > cut_off => return,
                    Cause::Microtask | Cause::Wakeup => {}
                }
                if now > counting_since {
                    (count, counting_since) = (0, now);
                }
            }
            if count > self.callback_limit {
                self.give_up(cause);
            }
        }
    }

    #[cold]
    fn give_up(&self, cause: Cause) -> ! {
        let culprit = match cause {
            Cause::Microtask => "asap work or a microtask keeps scheduling more",
            Cause::Timer => "an interval or a timer keeps firing",
            Cause::Frame => "frames keep being requested",
            Cause::Wakeup => "a future or another thread keeps waking it",
        };
        panic!(
            "the event loop never went idle: {culprit}, after {} callbacks and {:?}. End that work \
             (`take`, `unsubscribe`), run for a bounded time, or raise `callback_limit`",
            self.callback_limit,
            self.now(),
        );
    }
}

/// Tokio refills a task's budget only when the task returns, and a loop that blocks it never does.
#[cfg(feature = "tokio")]
fn without_budget<R>(work: impl FnOnce() -> R) -> R {
    use std::future::Future;
    use std::task::{Context, Poll};

    let work = std::pin::pin!(tokio::task::coop::unconstrained(async { work() }));
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("it awaits nothing"),
    }
}

#[cfg(not(feature = "tokio"))]
fn without_budget<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Microtasks and wake-ups have no deadline, so an endless stream of them could hold a bounded
/// run on the real clock for ever. They get this long past its end.
const GRACE: Duration = Duration::from_millis(10);

impl Default for EventLoop {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for EventLoop {
    fn drop(&mut self) {
        self.context.shut_down(|| self.agenda.shut_down());
    }
}

impl fmt::Debug for EventLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("EventLoop");
        out.field("now", &self.now());
        (self.agenda).describe(out.field("virtual", &self.agenda.clock.is_virtual()))
    }
}
