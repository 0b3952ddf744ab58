//! Observables as streams and futures: pushed values wait in a buffer until they are pulled.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt;
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker, ready};

use futures_core::{FusedStream, Stream};

use super::AwaitError;
use crate::first_panic::FirstPanic;
use crate::host::StandIn;
use crate::observable::{Observable, Observer};
use crate::subscription::{Behind, Container, Gate};
use crate::{Subscription, SubscriptionGuard};

/// Which values the buffer holds.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    UpTo(usize),
    /// The latest, which is not handed out before the source completes.
    Last,
}

struct Buffer<T, E> {
    values: RefCell<VecDeque<T>>,
    error: Cell<Option<AwaitError<E>>>,
    ended: Cell<bool>,
    reader: Cell<Option<Waker>>,
    keep: Keep,
    gate: Gate,
    /// How many of the values the reader is about to take.
    taking: Cell<usize>,
}

impl<T, E> Buffer<T, E> {
    /// Only the first ending counts.
    fn end(&self, error: Option<AwaitError<E>>) {
        if !self.ended.replace(true) {
            self.error.set(error);
            self.wake_reader();
        }
    }

    fn wake_reader(&self) {
        if let Some(reader) = self.reader.take() {
            reader.wake();
        }
    }

    fn poll_end(&self, cx: &Context<'_>) -> Poll<Option<AwaitError<E>>> {
        if self.ended.get() {
            return Poll::Ready(self.error.take());
        }
        self.reader.set(Some(cx.waker().clone()));
        Poll::Pending
    }

    /// Resumes the source if there will be room once the reader has taken a value. That is done
    /// first, so that a panic in the pipeline loses no value.
    fn make_room(&self) {
        // A large buffer waits for room for several values, since each pause has its price.
        let has_room = |capacity: usize| self.values.borrow().len() <= capacity - capacity / 8;
        if matches!(self.keep, Keep::UpTo(capacity) if has_room(capacity)) {
            self.taking.set(1);
            let mut failure = FirstPanic::default();
            failure.catch(|| self.gate.open());
            self.taking.set(0);
            failure.resume();
        }
    }

    fn pop(&self) -> Option<T> {
        self.values.borrow_mut().pop_front()
    }
}

struct Writer<T, E> {
    buffer: Rc<Buffer<T, E>>,
    subscription: Subscription,
}

impl<T: 'static, E: 'static> Observer<T, E> for Writer<T, E> {
    fn on_next(&mut self, value: T) {
        let buffer = &self.buffer;
        if self.subscription.is_closed() {
            return;
        }
        let Keep::UpTo(capacity) = buffer.keep else {
            drop(buffer.pop());
            return buffer.values.borrow_mut().push_back(value);
        };
        buffer.values.borrow_mut().push_back(value);
        let unread = buffer.values.borrow().len() - buffer.taking.get();
        if let Some(excess) = unread.checked_sub(capacity) {
            buffer.gate.close_with(Behind::Unread, excess);
        }
        buffer.wake_reader();
    }

    fn on_error(self, error: E) {
        self.buffer.end(Some(AwaitError::Source(error)));
        self.subscription.unsubscribe();
    }

    fn on_complete(self) {
        self.buffer.end(None);
        self.subscription.unsubscribe();
    }
}

/// Without this, a reader would wait for ever on a source that has gone.
impl<T, E> Drop for Writer<T, E> {
    fn drop(&mut self) {
        self.buffer.end(Some(AwaitError::Interrupted));
    }
}

/// The stream that [`into_stream`](super::FutureOperators::into_stream) returns.
#[must_use = "dropping the stream unsubscribes"]
pub struct IntoStream<T, E> {
    local: Rc<InATaskUseSpawnPipeline<T, E>>,
    terminated: bool,
}

/// All that is not `Send`. Whoever tries to send it gets one error, and this name is in it.
struct InATaskUseSpawnPipeline<T, E> {
    buffer: Rc<Buffer<T, E>>,
    _subscription: SubscriptionGuard,
    /// Until the stream has a host.
    stand_in: Cell<Option<StandIn>>,
}

impl<T: 'static, E: 'static> IntoStream<T, E> {
    #[track_caller]
    pub(super) fn new(source: impl Observable<Item = T, Error = E>, keep: Keep) -> Self {
        let subscription = Subscription::new();
        let buffer = Rc::new(Buffer {
            values: RefCell::default(),
            error: Cell::new(None),
            ended: Cell::new(false),
            reader: Cell::new(None),
            keep,
            gate: Gate::new(Container::of(&subscription)),
            taking: Cell::new(0),
        });
        let stand_in = StandIn::if_needed();
        let local = Rc::new(InATaskUseSpawnPipeline {
            buffer: buffer.clone(),
            _subscription: subscription.clone().guard(),
            stand_in: Cell::new(None),
        });
        if !crate::first_panic::RUNS_DESTRUCTORS {
            // A failure may lose the writer without dropping it.
            let buffer = buffer.clone();
            subscription.add_teardown(move || buffer.end(Some(AwaitError::Interrupted)));
        }
        let writer = Writer {
            buffer,
            subscription: subscription.clone(),
        };
        let attach = || source.attach(writer, &subscription);
        StandIn::enter(stand_in.as_ref(), attach);
        local.stand_in.set(stand_in);
        let terminated = false;
        Self { local, terminated }
    }
}

impl<T, E> IntoStream<T, E> {
    fn find_host(&self, cx: &Context<'_>) {
        let mut stand_in = self.local.stand_in.take();
        let mut failure = FirstPanic::default();
        failure.catch(|| drop(stand_in.take_if(|it| it.hand_over(cx.waker()))));
        self.local.stand_in.set(stand_in);
        failure.resume();
    }
}

impl<T, E> Stream for IntoStream<T, E> {
    type Item = Result<T, AwaitError<E>>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.find_host(cx);
        if self.local.buffer.gate.behind().is_some() {
            self.local.buffer.make_room();
        }
        if let Some(value) = self.local.buffer.pop() {
            return Poll::Ready(Some(Ok(value)));
        }
        let error = ready!(self.local.buffer.poll_end(cx));
        self.terminated = error.is_none();
        Poll::Ready(error.map(Err))
    }
}

impl<T, E> FusedStream for IntoStream<T, E> {
    fn is_terminated(&self) -> bool {
        self.terminated
    }
}

/// The future that [`first_value`](super::FutureOperators::first_value) and
/// [`last_value`](super::FutureOperators::last_value) return.
#[must_use = "dropping the future unsubscribes"]
pub struct Value<T, E>(IntoStream<T, E>);

impl<T: 'static, E: 'static> Value<T, E> {
    #[track_caller]
    pub(super) fn new(source: impl Observable<Item = T, Error = E>) -> Self {
        Self(IntoStream::new(source, Keep::Last))
    }
}

impl<T, E> Future for Value<T, E> {
    type Output = Result<T, AwaitError<E>>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.find_host(cx);
        let buffer = &self.0.local.buffer;
        Poll::Ready(match ready!(buffer.poll_end(cx)) {
            Some(error) => Err(error),
            None => buffer.pop().ok_or(AwaitError::Empty),
        })
    }
}

impl<T, E> fmt::Debug for IntoStream<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IntoStream")
            .field("buffered", &self.local.buffer.values.borrow().len())
            .finish_non_exhaustive()
    }
}

debug_only!(Value < T, E > {});
