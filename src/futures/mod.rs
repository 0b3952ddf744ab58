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
//! | A value | An async call's result | [`merge_map_async`](FutureOperators::merge_map_async), [`concat_map_async`](FutureOperators::concat_map_async), [`switch_map_async`](FutureOperators::switch_map_async), and their `try_` forms |
//!
//! None of these is `Send`. From `tokio::spawn` or a request handler, use `threads::spawn_pipeline`.
//!
//! # Retrying a call
//!
//! A future runs once, so [`defer`](crate::sources::defer) makes a new one for each attempt.
//!
//! ```
//! use rx_scheduler::{futures::from_try_future, prelude::*, testing::marbles};
//! use std::time::Duration;
//!
//! async fn fetch(url: String) -> Result<usize, &'static str> {
//!     (Async.now() > Duration::from_millis(2)).then_some(url.len()).ok_or("refused")
//! }
//!
//! marbles(|m| {
//!     let (url, ms) = (String::from("/users"), Duration::from_millis);
//!     let attempt = defer(move || from_try_future(fetch(url))).timeout(ms(500));
//!     m.expect(attempt.retry(5).back_off(ms(1), ms(100))).to_be("---(6|)");
//! });
//! ```

mod calls;
mod error;
mod from;
mod into;

use std::future::Future;

use crate::observable::Observable;
use crate::operators::BasicOperators;
pub use calls::{MergeMapAsync, Plain, SwitchMapAsync, Try};
pub use error::AwaitError;
pub use from::{
    FromFuture, FromStream, from_future, from_stream, from_try_future, from_try_stream,
};
use into::Keep;
pub use into::{IntoStream, Value};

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
    /// To make an `Err` end the stream, use [`try_switch_map_async`](Self::try_switch_map_async).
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
        SwitchMapAsync::new(self, project)
    }

    /// Calls an async function with each value, side by side, and sends the results as they come.
    /// [`limit`](MergeMapAsync::limit) says how many calls may be in progress.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let sizes = of(["one", "three"]).merge_map_async(|word| async move { word.len() });
    ///     m.expect(sizes.limit(8)).to_be("(35|)");
    /// });
    /// ```
    #[doc(alias = "mergeMap")]
    fn merge_map_async<N, F>(self, call: F) -> MergeMapAsync<Self, F>
    where
        N: Future,
        F: FnMut(Self::Item) -> N,
    {
        MergeMapAsync::new(self, call)
    }

    /// Like [`merge_map_async`](Self::merge_map_async), one call at a time and in order.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect(of([1, 2]).concat_map_async(|n| async move { n * 2 })).to_be("(24|)");
    /// });
    /// ```
    #[doc(alias = "concatMap", alias = "then")]
    fn concat_map_async<N, F>(self, call: F) -> MergeMapAsync<Self, F>
    where
        N: Future,
        F: FnMut(Self::Item) -> N,
    {
        self.merge_map_async(call).limit(1)
    }

    /// Like [`switch_map_async`](Self::switch_map_async), for a call that can fail. An `Err` ends the stream,
    /// so it must be of the stream's error type.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let parse = |c: char| async move { c.to_digit(10).ok_or("not a digit") };
    ///     m.expect(m.cold("-1-x-3|").try_switch_map_async(parse)).to_be("-1-#").error("not a digit");
    /// });
    /// ```
    fn try_switch_map_async<T, N, F>(self, call: F) -> SwitchMapAsync<Self, F, Try>
    where
        N: Future<Output = Result<T, Self::Error>>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        SwitchMapAsync::new(self, call)
    }

    /// Like [`merge_map_async`](Self::merge_map_async), for a call that can fail. An `Err` ends the stream,
    /// so it must be of the stream's error type.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let parse = |c: char| async move { c.to_digit(10).ok_or("not a digit") };
    ///     m.expect(m.cold("-1-x-3|").try_merge_map_async(parse)).to_be("-1-#").error("not a digit");
    /// });
    /// ```
    fn try_merge_map_async<T, N, F>(self, call: F) -> MergeMapAsync<Self, F, Try>
    where
        N: Future<Output = Result<T, Self::Error>>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        MergeMapAsync::new(self, call)
    }

    /// Like [`concat_map_async`](Self::concat_map_async), for a call that can fail. An `Err` ends the stream,
    /// so it must be of the stream's error type.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let parse = |c: char| async move { c.to_digit(10).ok_or("not a digit") };
    ///     m.expect(m.cold("-1-x-3|").try_concat_map_async(parse)).to_be("-1-#").error("not a digit");
    /// });
    /// ```
    fn try_concat_map_async<T, N, F>(self, call: F) -> MergeMapAsync<Self, F, Try>
    where
        N: Future<Output = Result<T, Self::Error>>, // See `fallible` and `map_err`.
        F: FnMut(Self::Item) -> N,
    {
        self.try_merge_map_async(call).limit(1)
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
