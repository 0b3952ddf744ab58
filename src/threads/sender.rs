//! The sending end of a channel.

use std::convert::Infallible;
use std::error::Error;
use std::fmt;
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use super::job::with_worker;
use super::pipe::{Ending, Pipe, Refused};
use super::waiting::{InLine, may_block};
use crate::sync::{AtomicBool, Mutex, lock};

/// Sends values into a [`channel`](super::channel) from any thread or task.
///
/// The stream completes when the last clone is dropped. One that is dropped by a panic does no harm
/// while others carry on. If it is the last, the stream was cut short, and the receiver's loop panics
/// so that half of it never passes for the whole. The exception is a clone that panics after another
/// sender has sent values and finished: that is one failed task among many, whichever ends last.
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
    group: Arc<Group<T, E>>,
    is_clone: bool,
    /// Read only by its owner, as it is dropped.
    has_sent: AtomicBool,
    /// How it ends, if dropping it is not to decide that.
    fate: Option<Fate>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Finished,
    Panicked,
    /// Its stream will send nothing more, and never end.
    Silent,
}

/// A sender and its clones. The stream ends when the last has gone.
struct Group<T, E> {
    pipe: Arc<Pipe<T, E>>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    any_finished: bool,
    any_silent: bool,
    /// Whether the stream is cut short, should no other sender go after the last that did.
    is_cut_short: bool,
}

impl<T, E> Drop for Sender<T, E> {
    fn drop(&mut self) {
        let unsaid = if std::thread::panicking() {
            Fate::Panicked
        } else {
            Fate::Finished
        };
        let (fate, mut record) = (self.fate.unwrap_or(unsaid), lock(&self.group.record));
        let has_worked = *self.has_sent.get_mut() || self.fate.is_some();
        record.any_finished |= fate == Fate::Finished && has_worked;
        record.any_silent |= fate == Fate::Silent;
        record.is_cut_short = fate == Fate::Panicked && !(self.is_clone && record.any_finished);
    }
}

impl<T, E> Drop for Group<T, E> {
    fn drop(&mut self) {
        let record = std::mem::take(&mut *lock(&self.record));
        self.pipe.end(match record {
            Record {
                any_silent: true, ..
            } => Ending::Silent,
            Record {
                is_cut_short: true, ..
            } => Ending::CutShort,
            _ => Ending::Complete,
        });
    }
}

impl<T, E> Sender<T, E> {
    pub(super) fn new(pipe: Arc<Pipe<T, E>>) -> Self {
        let record = Mutex::default();
        Self {
            group: Arc::new(Group { pipe, record }),
            is_clone: false,
            has_sent: AtomicBool::new(false),
            fate: None,
        }
    }

    /// For an owner that knows better than a destructor does. Clones inherit it.
    pub(super) fn with_fate(mut self, fate: Fate) -> Self {
        self.fate = Some(fate);
        self
    }

    #[inline]
    pub(super) fn pipe(&self) -> &Arc<Pipe<T, E>> {
        &self.group.pipe
    }

    /// Sends `value` if there is room.
    ///
    /// # Errors
    ///
    /// If the channel is full or closed. The error holds the value.
    #[inline]
    pub fn try_send(&self, value: T) -> Result<(), SendError<T>> {
        match self.pipe().push(value, false) {
            Ok(_) => self.has_sent.store(true, Relaxed),
            Err(Refused::Full(value)) => return Err(SendError::Full(value)),
            Err(Refused::Closed(value)) => return Err(SendError::Closed(value)),
        }
        Ok(())
    }

    /// Sends `value`, and suspends the task while the channel is full. Tasks that wait are woken
    /// in the order in which they came. Dropping the future sends nothing.
    ///
    /// # Errors
    ///
    /// If the channel is closed, or closes during the wait.
    pub async fn send(&self, value: T) -> Result<(), SendError<T>> {
        let (mut value, mut in_line) = (value, InLine::new(self.pipe()));
        loop {
            match self.try_send(value) {
                Err(SendError::Full(unsent)) => value = unsent,
                sent => return in_line.served(sent),
            }
            let has_room = |cx: &mut Context<'_>| match in_line.poll_room(cx.waker()) {
                true => Poll::Ready(()),
                false => Poll::Pending,
            };
            poll_fn(has_room).await;
        }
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
    #[track_caller]
    pub fn blocking_send(&self, mut value: T) -> Result<(), SendError<T>> {
        let mut in_line = InLine::new(self.pipe());
        loop {
            match self.try_send(value) {
                Err(SendError::Full(unsent)) => value = unsent,
                sent => return in_line.served(sent),
            }
            assert!(
                with_worker(|_| ()).is_some() || may_block(),
                "the channel is full, and an event loop or a tokio task must not wait for room: \
                 await `Sender::send`, or use `send_to`"
            );
            in_line.block();
        }
    }

    /// Completes the stream, after the values sent so far, although clones may be left. Whatever
    /// they send from now on is refused, so this is the way to shut down without losing a value.
    #[doc(alias = "close")]
    pub fn complete(self) {
        self.pipe().end(Ending::Complete);
    }

    /// Ends the stream with `error`, after the values sent so far, and closes the channel.
    pub fn error(self, error: E) {
        self.pipe().end(Ending::Error(error));
    }

    /// Whether the receiver has gone or the stream has ended, so that no value can be sent.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.pipe().is_closed()
    }
}

impl<T, E> Clone for Sender<T, E> {
    fn clone(&self) -> Self {
        Self {
            group: self.group.clone(),
            is_clone: true,
            has_sent: AtomicBool::new(false),
            fate: self.fate,
        }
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
    /// The receiver was dropped or unsubscribed, its loop has gone, or the stream has ended.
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
