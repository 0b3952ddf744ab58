//! Moving work between threads. Needs the `threads` feature.
//!
//! Schedulers, subscriptions and observers stay on their thread. Only values cross, in order,
//! through a bounded [`channel`], and cancellation crosses back.
//!
//! | To | Use |
//! |---|---|
//! | Run a pipeline elsewhere and get its values here | [`subscribe_on_thread`](ThreadOperators::subscribe_on_thread), [`subscribe_on_pool`](ThreadOperators::subscribe_on_pool) |
//! | Feed a loop from threads or tasks of your own | [`channel`] |
//! | Send a pipeline's values to another thread's loop | [`send_to`](ThreadOperators::send_to) |
//! | Run a closure on a loop from any thread, or ask it for a result | [`Handle`] |
//! | Start a pipeline from `tokio::spawn` or a request handler | `spawn_pipeline`, with the `futures` feature |
//!
//! A loop stays alive while another thread can still send it values. While it waits for a busy
//! worker, virtual time and tokio's paused time go at the speed of the real clock. They know nothing
//! of threads of your own, and jump past those. A `DrivenLoop`'s time is the application's alone.

mod handle;
mod job;
mod outlet;
mod pipe;
mod pool;
mod queue;
mod receiver;
mod runner;
mod send_to;
mod sender;
#[cfg(feature = "futures")]
mod spawn;
#[cfg(all(feature = "futures", feature = "tokio"))]
mod task;
mod waiting;
mod wakers;
mod worker;

use crate::Subscription;
use crate::observable::Observable;
pub use handle::Handle;
pub use pool::Pool;
pub use receiver::{Receiver, channel};
pub use sender::{SendError, Sender};
#[cfg(feature = "futures")]
pub use spawn::{Spawned, spawn_pipeline};
pub use worker::{OnWorker, is_cancelled};

/// Operators that cross threads.
///
/// Each has an example, from [`subscribe_on_thread`](Self::subscribe_on_thread) on.
pub trait ThreadOperators: Observable {
    /// Subscribes to the source on a new thread, and observes it back on the subscriber's host.
    ///
    /// The thread has an event loop of its own, so the source may use any scheduler. It pauses
    /// whenever it is [`capacity`](OnWorker::capacity) values ahead. Unsubscribing stops it at its
    /// next value, or the next callback on its loop. See [`is_cancelled`] for work with neither.
    /// A panic on the thread comes out of the subscriber's loop, after the values before it.
    /// That loop stays alive until the stream ends or is unsubscribed, even for `never`.
    ///
    /// Other work that the pipeline schedules runs too, until the subscriber's loop is dropped, and
    /// `run` waits for it. After unsubscribing, `run` waits for that work and for the pipeline's
    /// teardowns for at most 3 seconds.
    ///
    /// With the `tokio` feature, its futures can use the subscriber's runtime.
    ///
    /// The pipeline must be `Send`. To use an `Rc` or a subject in it, build it inside `defer`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// use std::thread;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let here = thread::current().id();
    /// EventLoop::new().run(|| {
    ///     of([1, 2])
    ///         .tap(move |_| assert_ne!(thread::current().id(), here))
    ///         .subscribe_on_thread()
    ///         .tap(move |_| assert_eq!(thread::current().id(), here))
    ///         .subscribe(|n| println!("{n}"))
    /// });
    /// # assert_eq!(*OUT.lock().unwrap(), ["1", "2"]);
    /// ```
    #[doc(alias = "subscribeOn")]
    fn subscribe_on_thread(self) -> OnWorker<Self>
    where
        Self: Send,
        Self::Item: Send,
        Self::Error: Send,
    {
        OnWorker::new(self, None)
    }

    /// Like [`subscribe_on_thread`](Self::subscribe_on_thread), on one of the threads of `pool`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, threads::Pool};
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let pool = Pool::new(2);
    /// EventLoop::new().run(|| {
    ///     for n in 1..=4_u64 {
    ///         let factorial = of([n]).map(|n| (1..=n).product::<u64>());
    ///         factorial.subscribe_on_pool(&pool).subscribe(move |f| println!("{n}! = {f}"));
    ///     }
    /// });
    /// # OUT.lock().unwrap().sort();
    /// # assert_eq!(*OUT.lock().unwrap(), ["1! = 1", "2! = 2", "3! = 6", "4! = 24"]);
    /// ```
    #[doc(alias = "subscribeOn")]
    fn subscribe_on_pool(self, pool: &Pool) -> OnWorker<Self>
    where
        Self: Send,
        Self::Item: Send,
        Self::Error: Send,
    {
        OnWorker::new(self, Some(pool.clone()))
    }

    /// Subscribes here, and sends every notification to the loop at the other end of a channel.
    ///
    /// The subscription closes when the receiver has gone. If it closes first, without an ending,
    /// the receiver's loop panics rather than take half a stream for the whole. To stop early and
    /// complete, use `take_until`. A panic in the pipeline counts as one of its [`Sender`].
    ///
    /// When the channel is full, a source that can wait is paused. A plain thread blocks, and so does
    /// a loop in `create` on a worker. An event loop never does: it puts the values in the channel all
    /// the same. Nor, with the `tokio` feature, does a tokio task. That has no loop to resume a source, so to send
    /// an endless one from there, await [`Sender::send`].
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, threads::channel};
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let (sender, numbers) = channel(16);
    /// std::thread::spawn(move || drop(from_iter(0..1000).send_to(sender)));
    /// let all = numbers.collect::<Vec<_>>();
    /// EventLoop::new().run(|| all.subscribe(|all| println!("{} numbers", all.len())));
    /// # assert_eq!(*OUT.lock().unwrap(), ["1000 numbers"]);
    /// ```
    #[doc(alias = "observeOn")]
    #[track_caller]
    fn send_to(self, sender: Sender<Self::Item, Self::Error>) -> Subscription {
        send_to::subscribe(self, sender)
    }
}

impl<S: Observable> ThreadOperators for S {}
