//! What schedulers need from the platform: a clock, intervals, microtasks and frames.
//!
//! [`Host`] is that list as a trait, and [`EventLoop`] is a host that runs on the real clock or a
//! virtual one. The ready-made schedulers use whichever host is [`current`] on their thread.
//!
//! | Where the program runs | Host | Feature |
//! |---|---|---|
//! | On a thread that it may block | [`EventLoop::new`] | |
//! | In a test | [`EventLoop::virtual_time`] | |
//! | In a game or a GUI, which has its own main loop | [`DrivenLoop`] | |
//! | In a tokio application | `TokioLoop` | `tokio` |
//! | In a web page | `install_browser`, on wasm targets | `browser` |

mod blocking;
#[cfg(all(feature = "browser", target_family = "wasm"))]
mod browser;
mod context;
mod delegate;
mod errands;
mod event_loop;
mod home;
#[cfg(all(
    feature = "browser",
    any(target_family = "wasm", all(doc, not(doctest)))
))]
mod install;
mod local;
mod missing;
mod once;
#[cfg(any(feature = "futures", feature = "threads"))]
mod polling;
#[cfg(any(feature = "futures", feature = "threads"))]
mod relay;
#[cfg(feature = "futures")]
mod stand_in;
#[cfg(feature = "tracing")]
mod traced;

use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use crate::Subscription;
pub(crate) use blocking::block_until;
#[cfg(feature = "threads")]
pub(crate) use blocking::{HELP, this_thread};
pub use context::{HostContext, current, try_current};
pub use delegate::Delegate;
#[cfg(feature = "threads")]
pub(crate) use errands::{Awaiting, Leaver, Leaving};
pub(crate) use errands::{AwaitingReader, Errands};
#[cfg(feature = "tokio")]
pub use event_loop::TokioLoop;
pub(crate) use event_loop::{Agenda, Moment, restart_interval, shortcut};
pub use event_loop::{DrivenLoop, EventLoop};
pub(crate) use home::{
    Home, Tie, abandon, depend_on_host, end_with_host, has_shut_down, is_running,
};
#[cfg(all(
    feature = "browser",
    any(target_family = "wasm", all(doc, not(doctest)))
))]
pub use install::install_browser;
pub use local::{Local, local};
pub(crate) use missing::{NO_HOST, blame_caller, no_host};
pub use once::{queue_microtask, request_frame, set_timeout};
#[cfg(any(feature = "futures", feature = "threads"))]
pub(crate) use polling::{FirstPoll, poll_on_host};
#[cfg(feature = "futures")]
pub(crate) use stand_in::StandIn;

/// Something that a host or a scheduler can run later. Every `Fn()` closure is one.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// use std::rc::Rc;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| host::current().queue_microtask(Rc::new(|| println!("a task"))));
/// # assert_eq!(*OUT.lock().unwrap(), ["a task"]);
/// ```
pub trait Task: 'static {
    /// Runs the task.
    fn execute(self: Rc<Self>);

    /// Says that the task will not be run after all, so that it can let go of what it holds.
    fn abandon(&self) {}

    /// Reads the task's fields and does nothing with them, to bring it into the cache.
    #[doc(hidden)]
    fn touch(&self) {}
}

impl<F: Fn() + 'static> Task for F {
    fn execute(self: Rc<Self>) {
        self();
    }
}

/// The platform under the schedulers.
///
/// A host never runs a task during the call that asks for it, and cancelling something that has
/// already run or been cancelled does nothing. A host that shuts down abandons its tasks.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, EventLoop};
/// use std::{rc::Rc, time::Duration};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// let host = event_loop.enter(host::current);
/// let id = host.set_interval(Duration::from_secs(1), Rc::new(|| println!("tick")));
/// event_loop.run_for(Duration::from_secs(3));
/// host.clear_interval(id);
/// assert!(event_loop.is_idle());
/// # assert_eq!(*OUT.lock().unwrap(), ["tick"; 3]);
/// ```
#[doc(alias = "intervalProvider", alias = "immediateProvider")]
#[doc(alias = "animationFrameProvider", alias = "dateTimestampProvider")]
pub trait Host: 'static {
    /// The time since the host started. It never goes back.
    fn now(&self) -> Duration;

    /// Runs `task` once every `period` until it is cleared. `Duration::MAX` means never.
    #[doc(alias = "setInterval")]
    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId;
    /// Stops an interval and drops its task.
    #[doc(alias = "clearInterval")]
    fn clear_interval(&self, id: TimerId);
    /// The period of an interval that has not been cleared.
    fn period(&self, id: TimerId) -> Option<Duration>;

    /// Runs `task` once, when the current callback and earlier microtasks have finished.
    #[doc(alias = "setImmediate", alias = "queueMicrotask")]
    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId;
    /// Withdraws a microtask and drops its task.
    #[doc(alias = "clearImmediate")]
    fn cancel_microtask(&self, id: MicrotaskId);

    /// Runs `task` once, in the next frame.
    #[doc(alias = "requestAnimationFrame")]
    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId;
    /// Withdraws a frame callback and drops its task.
    #[doc(alias = "cancelAnimationFrame")]
    fn cancel_frame(&self, id: FrameId);
    /// A number that changes as each frame begins, so that its callbacks can share a timestamp.
    /// A host whose clock stands still during a frame need not count.
    fn frame_number(&self) -> u64 {
        0
    }

    /// Makes a waker that any thread can use to have `task` run on this host. Several wake-ups
    /// may share one run. The host keeps the task until `until` ends, and till then stays alive
    /// for as long as anybody holds the waker.
    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker;

    /// The loop of ours that this is, for its shortcuts.
    #[doc(hidden)]
    fn agenda(&self) -> Option<&Agenda> {
        None
    }
}

/// Names an interval of a [`Host`]. The three kinds of id are three types, so they cannot be
/// mixed up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "TimerHandle")]
pub struct TimerId(pub u64);

/// Names a microtask from [`Host::queue_microtask`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MicrotaskId(pub u64);

/// Names a frame callback from [`Host::request_frame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameId(pub u64);
