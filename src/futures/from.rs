//! Futures and streams as sources.

use std::convert::Infallible;
use std::future::Future;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures_core::Stream;

use crate::Subscription;
use crate::host::{FirstPoll, poll_on_host};
use crate::observable::{Guarded, Observable, Observer, end, on_behalf_of, shares_once};
use crate::sources::{Pull, Pulled, pump};
use crate::subscription::Container;

/// Polls `future` on the current host, sends its output and completes.
///
/// The first poll comes in a microtask, so a future that is ready goes before any timer, as a
/// promise does. Unsubscribing drops the future. One that is pending keeps its loop alive,
/// unless nobody holds its waker and it can never finish.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{futures::from_future, testing::marbles};
///
/// marbles(|m| {
///     m.expect(from_future(async { 2 * 3 })).to_be("(6|)");
/// });
/// ```
#[doc(alias = "from", alias = "fromPromise")]
pub fn from_future<F: Future>(future: F) -> FromFuture<F, F::Output> {
    FromFuture::new(future)
}

/// Like [`from_future`], for a future of a `Result`. An `Err` becomes the stream's error.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{futures::from_try_future, prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let number = from_try_future(async { "six".parse::<u32>().map_err(|_| "not a number") });
///     m.expect(number).to_be("#").error("not a number");
/// });
/// ```
pub fn from_try_future<T, E, F: Future<Output = Result<T, E>>>(future: F) -> FromFuture<F, T, E> {
    FromFuture::new(future)
}

/// Polls `stream` on the current host and sends its items. Unsubscribing drops it.
///
/// A stream that is always ready alternates with the host's other work. While its consumer is
/// behind, it is read one item ahead and no further.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{futures::from_stream, prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let ones = futures_lite::stream::repeat(1);
///     m.expect(from_stream(ones).take(3)).to_be("(111|)");
/// });
/// ```
#[doc(alias = "from", alias = "fromAsyncIterable")]
pub fn from_stream<S: Stream>(stream: S) -> FromStream<S, S::Item> {
    FromStream(stream, PhantomData)
}

/// Like [`from_stream`], for a stream of `Result`s. The first `Err` ends it with that error.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{futures::from_try_stream, testing::marbles};
///
/// marbles(|m| {
///     let replies = futures_lite::stream::iter([Ok(1), Err("lost"), Ok(3)]);
///     m.expect(from_try_stream(replies)).to_be("(1#)").error("lost");
/// });
/// ```
pub fn from_try_stream<T, E, S: Stream<Item = Result<T, E>>>(stream: S) -> FromStream<S, T, E> {
    FromStream(stream, PhantomData)
}

/// What a future or a stream yields: a value, or for [`from_try_future`] and its kin a `Result`.
pub trait Sort<T, E> {
    fn sort(self) -> Result<T, E>;
}

impl<T, E> Sort<T, E> for T {
    #[inline]
    fn sort(self) -> Result<T, E> {
        Ok(self)
    }
}

impl<T, E> Sort<T, E> for Result<T, E> {
    #[inline]
    fn sort(self) -> Result<T, E> {
        self
    }
}

/// The observable that [`from_future`] and [`from_try_future`] return.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct FromFuture<F: Future, T, E = Infallible>(F, PhantomData<fn() -> (T, E)>);

impl<F: Future, T, E> FromFuture<F, T, E> {
    pub(super) fn new(future: F) -> Self {
        Self(future, PhantomData)
    }
}

impl<F, T: 'static, E: 'static> Observable for FromFuture<F, T, E>
where
    F: Future<Output: Sort<T, E>> + 'static,
{
    type Item = T;
    type Error = E;

    // ANCHOR: from_future
    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let mut out = Some(Guarded::new(observer, subscription));
        let mut future = Box::pin(self.0);
        let part = Container::of(subscription);
        poll_on_host(part.clone(), FirstPoll::Microtask, move |cx, _| {
            if let Poll::Ready(output) = on_behalf_of(&part, || future.as_mut().poll(cx)) {
                let Some(mut out) = out.take() else { return };
                let ending = output.sort().map(|value| out.on_next(value));
                end(out, ending);
            }
        });
    }
    // ANCHOR_END: from_future
}

/// The observable that [`from_stream`] and [`from_try_stream`] return.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct FromStream<S: Stream, T, E = Infallible>(S, PhantomData<fn() -> (T, E)>);

impl<S, T: 'static, E: 'static> Observable for FromStream<S, T, E>
where
    S: Stream<Item: Sort<T, E>> + 'static,
{
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        pump(Box::pin(self.0), observer, subscription);
    }
}

shares_once!(FromStream<S: Stream, T, E>);

impl<S: Stream<Item: Sort<T, E>> + 'static, T, E> Pull<T, E> for Pin<Box<S>> {
    #[inline]
    fn pull(&mut self, cx: &mut Context<'_>) -> Poll<Pulled<T, E>> {
        let item = self.as_mut().poll_next(cx);
        item.map(|item| match item.map(Sort::sort) {
            Some(Ok(value)) => Pulled::Value(value),
            Some(Err(error)) => Pulled::End(Err(error)),
            None => Pulled::End(Ok(())),
        })
    }
}

debug_only!(FromFuture<F: Future, T, E> {});
debug_only!(FromStream<S: Stream, T, E> {});
