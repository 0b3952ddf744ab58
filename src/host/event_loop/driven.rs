//! The event loop's agenda, with the application as its clock, its display and its way to wait.

use std::fmt;
use std::mem::DropGuard;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;

use super::EventLoop;
use super::agenda::Agenda;

/// How long a chain of microtasks, each queued by the one before, can run in one go.
const LONGEST_CHAIN: usize = 128;

/// A host for a program that has a main loop of its own, such as a game or a GUI.
///
/// It never waits and reads no clock. The application calls [`tick`](Self::tick) with its own time,
/// which it may pause or slow, and [`frame`](Self::frame) when it is about to draw. It may sleep
/// until [`next_deadline`](Self::next_deadline), or until its [`on_wake`](Self::on_wake) callback
/// is called. After a sleep, tick *before* you push input, so that the input gets the right time.
/// Ask for the deadline afresh before each sleep, since that input may have moved it.
///
/// A panic in a callback comes out of the tick, and the rest is left for the next. Dropping the
/// loop cancels whatever is pending, and closes the streams that depend on it.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host::DrivenLoop, prelude::*};
/// use std::time::Duration;
///
/// let (driven, frames) = (DrivenLoop::new(), BehaviorSubject::new(0));
/// let count = animation_frames().scan(0, |count, _| count + 1);
/// driven.enter(|| count.subscribe_with(frames.clone()));
/// for n in 1..=144 {
///     driven.frame(Duration::from_secs(n) / 144);
/// }
/// assert_eq!(frames.value(), 144);
/// ```
///
/// A loop that sleeps:
///
/// ```
/// use rx_scheduler::{host::DrivenLoop, prelude::*};
/// use std::time::{Duration, Instant};
///
/// let ((wake, woken), start) = (std::sync::mpsc::channel(), Instant::now());
/// let driven = DrivenLoop::new().on_wake(move || _ = wake.send(()));
/// let alarm = driven.enter(|| timer(Duration::from_millis(5)).subscribe(drop));
/// while !alarm.is_closed() {
///     let deadline = driven.next_deadline().unwrap_or(Duration::MAX);
///     _ = woken.recv_timeout(deadline.saturating_sub(start.elapsed()));
///     driven.tick(start.elapsed());
/// }
/// ```
pub struct DrivenLoop {
    inner: EventLoop,
    waker: Waker,
}

impl DrivenLoop {
    /// Makes a loop whose clock stands at zero.
    pub fn new() -> Self {
        Self {
            inner: EventLoop::virtual_time(),
            waker: Waker::noop().clone(),
        }
    }

    /// Has `wake` called when a future, a channel or a worker wants a tick.
    ///
    /// Any thread may call it, this one included, so it should only rouse the application's loop.
    /// It is called at most once between two ticks.
    #[must_use]
    pub fn on_wake(mut self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        struct Callback<F>(F);
        impl<F: Fn()> Wake for Callback<F> {
            fn wake(self: Arc<Self>) {
                (self.0)();
            }
        }
        self.waker = Arc::new(Callback(wake)).into();
        self.listen();
        self
    }

    /// The time of the latest tick.
    pub fn now(&self) -> Duration {
        self.inner.now()
    }

    /// Whether nothing is pending.
    pub fn is_idle(&self) -> bool {
        self.inner.is_idle()
    }

    /// Runs `program` with this loop as the current host, and leaves what it schedules for a tick.
    pub fn enter<R>(&self, program: impl FnOnce() -> R) -> R {
        self.inner.enter(program)
    }

    /// Moves the clock on to `now`, which it ignores if that is earlier, and runs what is due.
    ///
    /// It does a bounded amount of work. A timer or a wake-up runs at most once, and one that is set
    /// or comes during the tick may wait for the next, as does all but 128 values of a stream or a
    /// channel. So does a chain of microtasks after 128 links,
    /// without holding up timers or frames. [`Queue`](crate::scheduler::Queue) work is part of the
    /// callback that starts it.
    ///
    /// # Panics
    ///
    /// If a callback panics, or if the loop is already running.
    pub fn tick(&self, now: Duration) {
        self.run(now, false);
    }

    /// Like [`tick`](Self::tick), and then runs the callbacks that wait for a frame.
    ///
    /// # Panics
    ///
    /// As `tick` does.
    pub fn frame(&self, now: Duration) {
        self.run(now, true);
    }

    /// When the next tick is due, on the application's clock: [`now`](Self::now) if there is work
    /// already, and `None` if only a wake-up, a frame or input can bring any.
    pub fn next_deadline(&self) -> Option<Duration> {
        let agenda = &self.inner.agenda;
        match agenda.has_work_now() {
            true => Some(self.now()),
            false => agenda.next_timer().map(|due| due.max(self.now())),
        }
    }

    /// Whether anything waits for a [`frame`](Self::frame).
    pub fn wants_frame(&self) -> bool {
        self.inner.agenda.wants_frame()
    }

    fn run(&self, now: Duration, is_frame: bool) {
        let agenda = &self.inner.agenda;
        self.inner.drive(|| {
            agenda.wakeups.park(Waker::noop());
            agenda.clock.wait_until(now);
            crate::first_panic::with_guard(Some(DropGuard::new(self, Self::listen)), || {
                run_tick(agenda, is_frame);
                // Passes on the panic of a worker whose stream is over.
                agenda.errands.poll_leavers(Waker::noop());
            });
        });
    }

    fn listen(&self) {
        if !self.inner.agenda.wakeups.park(&self.waker) {
            self.waker.wake_by_ref();
        }
    }
}

// ANCHOR: tick
fn run_tick(agenda: &Agenda, is_frame: bool) {
    let (armed, mut links) = (agenda.timers_armed(), LONGEST_CHAIN);
    let mut run_all = |run_one: &mut dyn FnMut() -> bool| loop {
        // Once a chain has been cut off, it gains only one link for each other callback.
        if (0..links).all(|_| agenda.run_waiting_microtasks()) {
            links = 1;
        }
        if !run_one() {
            break;
        }
    };
    // A panic may have cut the last frame short.
    run_all(&mut || agenda.run_frame_callback());
    // Before the timers, or a message that came in time could lose to its own timeout.
    let mut woken = 0..agenda.wakeups.waiting();
    run_all(&mut || woken.next().is_some() && agenda.run_wakeup());
    run_all(&mut || agenda.run_timer_among(armed));
    if is_frame {
        agenda.begin_frame();
        run_all(&mut || agenda.run_frame_callback());
    }
}
// ANCHOR_END: tick

impl Default for DrivenLoop {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for DrivenLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("DrivenLoop");
        self.inner.agenda.describe(out.field("now", &self.now()))
    }
}
