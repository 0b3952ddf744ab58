//! The event loop's agenda, with tokio as its clock and its way to wait.

use std::cell::Cell;
use std::fmt;
use std::future::{Future, poll_fn};
use std::mem::DropGuard;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::task::coop::has_budget_remaining;
use tokio::time::{Instant, Sleep, sleep};

use super::agenda::Agenda;
use super::clock::{Clock, NEVER};
use crate::host::blocking::HELP;
use crate::host::{Host, HostContext};

// One poll runs at most this many callbacks, and stops once it sees that it has taken this long.
const CALLBACKS_PER_POLL: usize = 128;
const TIME_PER_POLL: Duration = Duration::from_millis(1);
/// Reading the clock can cost more than a callback, so while they are quick it is read less often.
const CALLBACKS_PER_READING: usize = 8;

/// The least step of tokio's timers.
const TICK: Duration = Duration::from_millis(1);

/// Tokio's timers do not reach every `Duration`, so a longer wait is taken in parts.
const LONGEST_SLEEP: Duration = Duration::from_secs(365 * 24 * 3600);

/// A host on tokio's timers, paused time included. Needs the `tokio` feature.
///
/// It orders callbacks as [`EventLoop`](super::EventLoop) does, but waits by returning to tokio,
/// and yields to other tasks when it is busy. Tokio's timers count in whole milliseconds, so a
/// callback can be a millisecond later than on our own loop.
///
/// Its futures are not `Send`. Await them in `#[tokio::main]`, `block_on` or a `LocalSet`. Spawned
/// tasks can feed the loop through a channel, question it with `threads::Handle::ask`, or start
/// pipelines of their own with `threads::spawn_pipeline`. A panic in a callback comes out of the
/// `await`, and the loop can then be run again. Dropping the loop cancels whatever is pending, and
/// closes the streams that depend on it.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host::TokioLoop, prelude::*};
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// #[tokio::main]
/// async fn main() {
///     let ticks = interval(Duration::from_millis(5)).take(3);
///     TokioLoop::new().run(|| ticks.subscribe(|n| println!("{n}"))).await;
/// # assert_eq!(*OUT.lock().unwrap(), ["0", "1", "2"]);
/// }
/// ```
pub struct TokioLoop {
    agenda: Rc<Agenda>,
    context: HostContext,
    start: Instant,
    running: Cell<bool>,
}

impl TokioLoop {
    /// Makes a loop whose clock starts at zero now. For paused time, call it inside the runtime.
    pub fn new() -> Self {
        let start = Instant::now();
        let agenda = Rc::new(Agenda::new(Clock::Tokio(start)));
        Self {
            context: HostContext::new(agenda.clone()),
            agenda,
            start,
            running: Cell::new(false),
        }
    }

    /// The time since the loop was made, on tokio's clock.
    pub fn now(&self) -> Duration {
        self.agenda.now()
    }

    /// Whether nothing is pending.
    pub fn is_idle(&self) -> bool {
        self.agenda.is_idle()
    }

    /// Runs `program` with this loop as the current host, and leaves what it schedules pending.
    /// Another local task may call this while the loop is running.
    pub fn enter<R>(&self, program: impl FnOnce() -> R) -> R {
        (self.agenda.errands).enter(|| self.context.enter(program))
    }

    /// Runs `program` with this loop as the current host, then runs the loop until it is idle.
    ///
    /// # Panics
    ///
    /// Like every method that runs the loop: if a callback panics, if the loop is already
    /// running, or outside a tokio runtime that has timers enabled.
    pub async fn run<R>(&self, program: impl FnOnce() -> R) -> R {
        let result = self.enter(program);
        self.run_until_idle().await;
        result
    }

    /// Runs callbacks until nothing is pending, and waits for its workers to finish. Dropping this
    /// future pauses the loop and loses nothing, so `tokio::time::timeout` makes it a bounded run.
    pub async fn run_until_idle(&self) {
        let (_running, mut alarm) = (self.claim(), pin!(sleep(Duration::ZERO)));
        poll_fn(|cx| self.enter(|| self.poll_idle(cx, alarm.as_mut()))).await;
    }

    /// Runs the loop until `program` finishes, with this loop as the current host whenever
    /// `program` is polled. Work that is pending at that point stays pending.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{host::TokioLoop, prelude::*};
    ///
    /// # #[tokio::main]
    /// # async fn main() {
    /// let tokio_loop = TokioLoop::new();
    /// let answer = tokio_loop.run_async(async {
    ///     let (reply, answer) = tokio::sync::oneshot::channel();
    ///     AnimationFrame.schedule(move || reply.send(42).unwrap());
    ///     answer.await
    /// });
    /// assert_eq!(answer.await, Ok(42));
    /// # }
    /// ```
    pub async fn run_async<F: Future>(&self, program: F) -> F::Output {
        let (_running, mut alarm) = (self.claim(), pin!(sleep(Duration::ZERO)));
        let (mut program, mut loop_goes_first) = (pin!(program), false);
        poll_fn(|cx| {
            self.enter(|| {
                // Being idle is no reason to stop: `program` may schedule more.
                if loop_goes_first {
                    let _ = self.poll_idle(cx, alarm.as_mut());
                }
                let outcome = program.as_mut().poll(cx);
                // Neither may take all of tokio's budget every time.
                loop_goes_first = !loop_goes_first && !has_budget_remaining();
                if outcome.is_pending() && !has_budget_remaining() {
                    cx.waker().wake_by_ref();
                }
                if outcome.is_pending() && !loop_goes_first {
                    let _ = self.poll_idle(cx, alarm.as_mut());
                }
                outcome
            })
        })
        .await
    }

    // ANCHOR: poll
    /// Runs what is due, within a budget, and arranges to be polled when there is more.
    fn poll_idle(&self, cx: &mut Context<'_>, alarm: Pin<&mut Sleep>) -> Poll<()> {
        let (agenda, mut now) = (&self.agenda, self.now());
        let end = now + TIME_PER_POLL;
        agenda.driver.set(None);
        for count in 1..=CALLBACKS_PER_POLL {
            if agenda.run_next(now).is_none() {
                now = self.now();
                if agenda.run_next(now).is_none() {
                    return self.poll_wait(cx, alarm);
                }
            }
            if count % CALLBACKS_PER_READING == 0 || matches!(count, 1 | 2 | 4) {
                now = self.now();
            }
            if now > end || !has_budget_remaining() {
                break;
            }
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }
    // ANCHOR_END: poll

    /// Three things end a wait: the next deadline, a wake-up, and a new call to the host.
    fn poll_wait(&self, cx: &mut Context<'_>, mut alarm: Pin<&mut Sleep>) -> Poll<()> {
        let agenda = &self.agenda;
        let leaving = self
            .has_finished(cx)
            .then(|| agenda.errands.poll_leavers(cx.waker()));
        let (is_done, leaving) = (leaving == Some(None), leaving.flatten());
        // Other jobs would run inside this runtime, so only if one of them may be ours.
        let helping = match agenda.errands.busy_workers() > 0 {
            true => HELP.get()(cx.waker(), agenda.wakeups.waited()),
            false => NEVER,
        };
        let patience = leaving.unwrap_or(NEVER).min(helping);
        let due = agenda.next_due().map_or(NEVER, |(due, _)| due);
        let due = due.min(self.now().saturating_add(patience));
        let due = due.min(self.slow_paused_time(leaving.is_some()).unwrap_or(NEVER));
        self.agenda.driver.set(Some(cx.waker().clone()));
        let mut more_now = !agenda.park(cx.waker());
        if due != NEVER {
            let due = self.start + due.min(self.now() + LONGEST_SLEEP);
            if alarm.deadline() != due {
                alarm.as_mut().reset(due);
            }
            more_now |= due <= Instant::now() || alarm.poll(cx).is_ready();
        } else {
            // Paused time would jump to an alarm that was left set.
            alarm.set(sleep(Duration::ZERO));
            if is_done {
                return Poll::Ready(());
            }
            more_now |= leaving.is_none() && self.has_finished(cx);
        }
        if more_now {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }

    fn has_finished(&self, cx: &Context<'_>) -> bool {
        let agenda = &self.agenda;
        agenda.is_idle() && !agenda.errands.poll_readers(cx.waker())
    }

    /// Paused time jumps to the next timer as soon as every task waits. So while a worker is busy
    /// we spend a tick of real time, and return a time for the alarm that is no further off.
    fn slow_paused_time(&self, has_leavers: bool) -> Option<Duration> {
        let (agenda, now) = (&self.agenda, self.now());
        let real = agenda.errands.real_time(now);
        if !(has_leavers || real.is_some()) || !is_paused() {
            return None;
        }
        let ahead = real.map_or(Duration::ZERO, |real| real.saturating_sub(now));
        match real {
            Some(_) => agenda.wakeups.block(TICK.saturating_sub(ahead)),
            None => std::thread::sleep(TICK),
        }
        Some(now + TICK)
    }

    /// There is room for one driver's waker, so a second driver would leave the first asleep.
    fn claim(&self) -> impl Drop + '_ {
        assert!(
            !self.running.replace(true),
            "this tokio loop is already running: add work to it with `enter` instead"
        );
        DropGuard::new(&self.running, |running| running.set(false))
    }
}

/// Whether tokio's clock stands still while the real one moves.
fn is_paused() -> bool {
    let (before, real) = (Instant::now(), std::time::Instant::now());
    while real.elapsed().is_zero() {}
    Instant::now() == before
}

impl Default for TokioLoop {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for TokioLoop {
    fn drop(&mut self) {
        self.context.shut_down(|| self.agenda.shut_down());
    }
}

impl fmt::Debug for TokioLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("TokioLoop");
        self.agenda.describe(out.field("now", &self.now()))
    }
}
