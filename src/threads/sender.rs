//! The sending end of a channel.

use std::convert::Infallible;
use std::error::Error;
use std::fmt;
use std::future::poll_fn;
use std::sync::atomic::{fence, Ordering};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::sync::Arc;
use std::task::{Context, Poll};

use super::channel_state::{pauses, ChannelState, Failure};
use super::worker::assert_may_wait;

/// Sends values into a [`channel`](super::channel) from any thread or task.
///
/// The stream completes when the last clone is dropped. A clone that is dropped by a panic makes
/// the receiver's loop panic instead, so half a stream never passes for the whole.
///
/// | When the channel is full | Method |
/// |---|---|
/// | The task waits | [`send`](Self::send) |
/// | The thread waits | [`blocking_send`](Self::blocking_send) |
/// | The value comes back | [`try_send`](Self::try_send) |
///
/// # Examples
///
/// ```
/// use rx_scheduler::threads::{channel, SendError};
///
/// let (sender, receiver) = channel::<_, ()>(1);
/// assert_eq!(sender.try_send('a'), Ok(()));
/// assert_eq!(sender.try_send('b'), Err(SendError::Full('b')));
/// drop(receiver);
/// assert_eq!(sender.try_send('c'), Err(SendError::Closed('c')));
/// ```
pub struct Sender<T, E = Infallible> {
    values: SyncSender<T>,
    /// Declared after `values`, so that a receiver woken by its drop finds `values` dropped too.
    end: SendingEnd<E>,
}

struct SendingEnd<E> {
    state: Arc<ChannelState<E>>,
    reports_panics: bool,
}

impl<E> Drop for SendingEnd<E> {
    fn drop(&mut self) {
        // Orders the channel's disconnection before the check for a sleeping receiver.
        fence(Ordering::SeqCst);
        self.state.wake_receiver();
    }
}

/// This runs before the fields are dropped, so the receiver cannot see completion first.
impl<T, E> Drop for Sender<T, E> {
    fn drop(&mut self) {
        if self.end.reports_panics && std::thread::panicking() {
            self.state().fail(Failure::Stopped);
        }
    }
}

impl<T, E> Sender<T, E> {
    pub(super) fn new(values: SyncSender<T>, state: Arc<ChannelState<E>>) -> Self {
        let end = SendingEnd {
            state,
            reports_panics: true,
        };
        Self { values, end }
    }

    /// For an owner that reports a panic itself, or whose panics are not the receiver's business.
    pub(super) fn ignoring_panics(mut self) -> Self {
        self.end.reports_panics = false;
        self
    }

    #[inline]
    pub(super) fn state(&self) -> &Arc<ChannelState<E>> {
        &self.end.state
    }

    /// Sends `value` if there is room.
    ///
    /// # Errors
    ///
    /// If the channel is full or closed. The error holds the value.
    #[inline]
    pub fn try_send(&self, value: T) -> Result<(), SendError<T>> {
        if self.is_closed() {
            return Err(SendError::Closed(value));
        }
        self.values.try_send(value).map_err(|error| match error {
            TrySendError::Full(value) => SendError::Full(value),
            TrySendError::Disconnected(value) => SendError::Closed(value),
        })?;
        self.state().wake_receiver();
        Ok(())
    }

    /// Sends `value`, and suspends the task while the channel is full.
    ///
    /// # Errors
    ///
    /// If the channel is closed, or closes during the wait.
    pub async fn send(&self, value: T) -> Result<(), SendError<T>> {
        let mut unsent = Some(value);
        poll_fn(|cx| self.poll_send(cx, &mut unsent)).await
    }

    fn poll_send(
        &self,
        cx: &Context<'_>,
        unsent: &mut Option<T>,
    ) -> Poll<Result<(), SendError<T>>> {
        let value = unsent.take().expect("a finished future is not polled");
        let sent = match self.try_send(value) {
            Err(SendError::Full(value)) => {
                self.state().wait_for_room(cx.waker());
                // Room may have been made, and offered, just before we joined the list.
                self.try_send(value)
            }
            sent => sent,
        };
        let Err(SendError::Full(value)) = sent else {
            return Poll::Ready(sent);
        };
        *unsent = Some(value);
        Poll::Pending
    }

    /// Sends `value`, and blocks the thread while the channel is full.
    ///
    /// # Errors
    ///
    /// If the channel is closed, or closes during the wait.
    ///
    /// # Panics
    ///
    /// If it would have to block a loop that is not a worker's or, with the `tokio` feature, a
    /// thread that runs tokio's tasks.
    #[inline]
    pub fn blocking_send(&self, value: T) -> Result<(), SendError<T>> {
        match self.try_send(value) {
            Err(SendError::Full(value)) => self.wait_to_send(value),
            sent => sent,
        }
    }

    #[cold]
    fn wait_to_send(&self, mut value: T) -> Result<(), SendError<T>> {
        assert_may_wait();
        // A busy receiver makes room in nanoseconds, and being woken by it costs microseconds.
        for () in pauses() {
            match self.try_send(value) {
                Err(SendError::Full(unsent)) => value = unsent,
                sent => return sent,
            }
        }
        let sent = self.values.send(value);
        self.state().wake_receiver();
        sent.map_err(|error| SendError::Closed(error.0))
    }

    /// Ends the stream with `error`, after the values sent so far, and closes the channel.
    pub fn error(self, error: E) {
        self.state().fail(Failure::Error(error));
    }

    /// Whether the receiver has gone or the stream has failed, so that no value can be sent.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.state().is_refusing()
    }
}

impl<T, E> Clone for Sender<T, E> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.values.clone(), self.state().clone());
        clone.end.reports_panics = self.end.reports_panics;
        clone
    }
}

impl<T, E> fmt::Debug for Sender<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender")
            .field("closed", &self.is_closed())
            .finish_non_exhaustive()
    }
}

/// Why a value was not sent. It holds the value.
///
/// [`Sender`] has an example.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SendError<T> {
    /// There is no room just now. Only the methods that never wait return this.
    Full(T),
    /// The receiver was dropped or unsubscribed, its loop has gone, or the stream has failed.
    Closed(T),
}

/// Leaves the value out, so that `unwrap` and `?` work whatever it is.
impl<T> fmt::Debug for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "Full(..)",
            Self::Closed(_) => "Closed(..)",
        })
    }
}

impl<T> fmt::Display for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "the channel is full",
            Self::Closed(_) => "the channel is closed: its stream has ended or its loop has gone",
        })
    }
}

impl<T> Error for SendError<T> {}
