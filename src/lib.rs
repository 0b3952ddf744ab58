//! RxJS's schedulers in Rust: decide *when* work runs, apart from *what* it does.
//!
//! ```
//! use rx_scheduler::prelude::*;
//! # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
//! # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
//!
//! EventLoop::new().run(|| {
//!     AnimationFrame.schedule(|| println!("in the next frame"));
//!     Async.schedule(|| println!("on a timer"));
//!     Asap.schedule(|| println!("in a microtask"));
//!     Queue.schedule(|| println!("at once"));
//! });
//! # let mut out = OUT.lock().unwrap();
//! # out[2..].sort(); // On a busy machine, the frame can come before the timer.
//! # assert_eq!(*out, ["at once", "in a microtask", "in the next frame", "on a timer"]);
//! ```
//!
//! Each layer uses only those below it.
//!
//! | Layer | Job |
//! |---|---|
//! | [`operators`], [`sources`], [`observable`] | Streams, written against the [`Scheduler`] trait |
//! | [`scheduler`] | When an [`Action`] runs |
//! | [`host`] | The clock, intervals, microtasks and frames, and our own [`EventLoop`] |
//! | [`Subscription`] | Cancellation and teardown |
//!
//! Every feature is off by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `tokio` | `host::TokioLoop`, a host on tokio's timers |
//! | `futures` | The `futures` module: observables from and into futures and streams |
//! | `threads` | The `threads` module: workers, pools, channels, a handle to a loop, and `spawn_pipeline` |
//! | `browser` | `host::install_browser`, a host on a web page's own loop |
//! | `tracing` | An event for everything that happens to an action |
//!
//! The crate needs Rust 1.100 or later.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]
#![warn(clippy::missing_errors_doc, clippy::missing_panics_doc)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[macro_use]
mod debug;
#[macro_use]
mod trace;
mod ambient;
mod first_panic;
#[cfg(feature = "futures")]
pub mod futures;
pub mod host;
mod line;
pub mod observable;
pub mod operators;
pub mod prelude;
pub mod scheduler;
mod short_line;
pub mod sources;
#[cfg(not(target_family = "wasm"))]
mod stack;
/// There the engine owns the call stack, and throws an exception if it overflows.
#[cfg(target_family = "wasm")]
mod stack {
    pub(crate) use deeper as with_room;
    #[inline(always)]
    pub(crate) fn deeper(work: impl FnOnce()) {
        work();
    }
}
mod subscription;
mod sync;
pub mod testing;
#[cfg(feature = "threads")]
pub mod threads;

pub use host::EventLoop;
pub use observable::{BoxObservable, Observable, Observer, Subject, Subscriber};
pub use scheduler::{Action, AnimationFrame, Asap, Async, Queue, Scheduler};
pub use subscription::{Subscription, SubscriptionGuard};
