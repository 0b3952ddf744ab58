//! Observables from and into futures and streams. Needs the `futures` feature.
//!
//! The current host polls the futures, so this works on every host, and any thread may wake them.
//! A future that needs a runtime, such as tokio's `sleep`, still needs that runtime.
//!
//! | From | To | With |
//! |---|---|---|
//! | `Future` | Observable | [`from_future`], [`from_try_future`] |
//! | `Stream` | Observable | [`from_stream`], [`from_try_stream`] |
//! | Observable | `Future` | [`first_value`](FutureOperators::first_value), [`last_value`](FutureOperators::last_value) |
//! | Observable | `Stream` | [`into_stream`](FutureOperators::into_stream) |

mod error;
mod from;
mod into;
mod switch;

use std::future::Future;

use crate::observable::Observable;
use crate::operators::BasicOperators;
pub use error::AwaitError;
pub use from::{
    from_future, from_stream, from_try_future, from_try_stream, FromFuture, FromStream,
};
use into::Keep;
pub use into::{IntoStream, Value};
pub use switch::SwitchMapAsync;

/// Operators that involve futures.
///
/// Those that leave the world of observables subscribe at once, on the current host, so they miss
/// nothing that happens before the first poll. With no current host, they take the one on which
/// they are first polled, so `run_async(pipeline.last_value())` works. Dropping what they return
/// unsubscribes.
///
/// Start at [`first_value`](Self::first_value) or [`into_stream`](Self::into_stream).
pub trait FutureOperators: Observable {
    /// Calls an async function with each value and sends its result. A new value drops the call
    /// that is still in progress.
    ///
    /// To make an `Err` end the stream, use `switch_map` with [`from_try_future`].
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// async fn search(query: &str) -> String {
    ///     format!("results for {query}")
    /// }
    ///
    /// let results = of(["r", "ru", "rust"]).switch_map_async(search);
    /// EventLoop::new().run(|| results.subscribe(|found| println!("{found}"))); // Only "rust".
    /// # assert_eq!(*OUT.lock().unwrap(), ["results for rust"]);
    /// ```
    #[doc(alias = "switchMap")]
    fn switch_map_async<N, F>(self, project: F) -> SwitchMapAsync<Self, F>
    where
        N: Future,
        F: FnMut(Self::Item) -> N,
    {
        SwitchMapAsync {
            source: self.into_source(),
            project,
        }
    }

    /// Subscribes, and returns a future of the first value.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{futures::from_future, prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let ticks = interval(m.time("---|"));
    ///     let program = async move { ticks.first_value().await };
    ///     m.expect(from_future(program)).to_be("---(a|)").values([('a', Ok(0))]);
    /// });
    /// ```
    #[doc(alias = "firstValueFrom")]
    #[track_caller]
    fn first_value(self) -> Value<Self::Item, Self::Error> {
        Value::new(self.take(1))
    }

    /// Subscribes, and returns a future of the last value before completion.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// # #[tokio::main]
    /// # async fn main() {
    /// assert_eq!(of([1, 2, 3]).last_value().await, Ok(3));
    /// # }
    /// ```
    #[doc(alias = "lastValueFrom", alias = "toPromise")]
    #[track_caller]
    fn last_value(self) -> Value<Self::Item, Self::Error> {
        Value::new(self)
    }

    /// Subscribes, and returns the values as a `Stream`, with up to `capacity` of them buffered.
    ///
    /// While the buffer is full, a source that can wait is paused. The values of any other, such as
    /// a subject, are buffered all the same, and none is lost. To bound those, put a
    /// [`backlog`](crate::operators::SchedulingOperators::backlog) in front. The buffer grows only
    /// as needed, so `usize::MAX` means that nothing is ever paused.
    ///
    /// # Panics
    ///
    /// If `capacity` is zero.
    ///
    /// # Examples
    ///
    /// ```
    /// use futures_lite::{future::block_on, StreamExt};
    /// use rx_scheduler::prelude::*;
    ///
    /// let endless = from_iter(1..).into_stream(2);
    /// let items: Vec<_> = block_on(StreamExt::take(endless, 3).collect());
    /// assert_eq!(items, [Ok(1), Ok(2), Ok(3)]);
    /// ```
    #[doc(alias = "eachValueFrom")]
    #[track_caller]
    fn into_stream(self, capacity: usize) -> IntoStream<Self::Item, Self::Error> {
        assert!(
            capacity > 0,
            "`into_stream` needs room for at least one value"
        );
        IntoStream::new(self, Keep::UpTo(capacity))
    }
}

impl<S: Observable> FutureOperators for S {}
