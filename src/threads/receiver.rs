//! The receiving end of a channel: an observable that its host polls.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use super::Sender;
use super::pipe::{Ending, Pipe, Taken};
use super::waiting::spins;
use crate::Subscription;
use crate::observable::{Observable, Observer, shares_once};
use crate::sources::{Pull, Pulled, pump};

/// How many values a worker or a handle may be ahead by, unless told otherwise.
pub(super) const DEFAULT_CAPACITY: usize = 1024;

/// A larger bound would bound nothing, and is more likely a mistake.
const MAX_CAPACITY: usize = 1 << 24;

/// Makes a channel with room for `capacity` values, from any threads or tasks to one host.
///
/// Each sender's values arrive in order, and an ending arrives after them. While the receiver's
/// consumer is behind, it takes no values, and so the senders wait.
///
/// # Panics
///
/// Unless `capacity` is from 1 to 2<sup>24</sup>. The room is allocated as it is needed.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, threads::channel};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let (sender, words) = channel(8);
/// std::thread::spawn(move || sender.blocking_send("hello"));
/// EventLoop::new().run(|| words.subscribe(|word| println!("{word}")));
/// # assert_eq!(*OUT.lock().unwrap(), ["hello"]);
/// ```
#[track_caller]
pub fn channel<T, E>(capacity: usize) -> (Sender<T, E>, Receiver<T, E>) {
    let pipe = Arc::new(Pipe::new(checked(capacity)));
    (Sender::new(pipe.clone()), Receiver::new(pipe))
}

#[track_caller]
pub(super) fn checked(capacity: usize) -> usize {
    assert!(
        (1..=MAX_CAPACITY).contains(&capacity),
        "a channel's capacity must be from 1 to {MAX_CAPACITY}, not {capacity}"
    );
    capacity
}

/// The values of a [`channel`], on the host that subscribes to it. That host stays alive until
/// the stream ends. Dropping or unsubscribing closes the channel and releases waiting senders.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Receiver<T, E = Infallible> {
    pipe: Arc<Pipe<T, E>>,
    /// Values that came out of the pipe together with the last one.
    ahead: VecDeque<T>,
    /// How many times in a row the pipe has had something.
    streak: u8,
    has_caught_up: bool,
}

impl<T: 'static, E: 'static> Observable for Receiver<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        pump(self, observer, subscription);
    }
}

impl<T: 'static, E: 'static> Pull<T, E> for Receiver<T, E> {
    #[inline]
    fn pull(&mut self, cx: &mut Context<'_>) -> Poll<Pulled<T, E>> {
        Poll::Ready(match ready!(self.poll_next(cx.waker())) {
            Ok(value) => Pulled::Value(value),
            Err(Ending::Complete) => Pulled::End(Ok(())),
            Err(Ending::Error(error)) => Pulled::End(Err(error)),
            Err(Ending::Silent) => return Poll::Pending,
            Err(Ending::CutShort) => self.pass_on_panic(),
        })
    }
}

impl<T, E> Receiver<T, E> {
    pub(super) fn new(pipe: Arc<Pipe<T, E>>) -> Self {
        Self {
            pipe,
            ahead: VecDeque::new(),
            streak: 0,
            has_caught_up: false,
        }
    }

    pub(super) fn pipe(&self) -> &Arc<Pipe<T, E>> {
        &self.pipe
    }

    #[inline]
    pub(super) fn poll_next(&mut self, waker: &Waker) -> Taken<T, E> {
        match self.ahead.pop_front() {
            Some(value) => Poll::Ready(Ok(value)),
            None => self.take(waker),
        }
    }

    fn take(&mut self, waker: &Waker) -> Taken<T, E> {
        let mut take = |waker| self.pipe.take(&mut self.ahead, waker);
        // Close behind a sender, we would fight it for the lock at every value.
        let mut tries = spins().skip(self.has_caught_up.into());
        let soon =
            (self.streak > 1).then(|| tries.find_map(|()| Some(take(None)).filter(Poll::is_ready)));
        let taken = soon.flatten().unwrap_or_else(|| take(Some(waker)));
        self.streak = self.streak.saturating_add(1) * u8::from(taken.is_ready());
        self.has_caught_up = self.ahead.len() < self.pipe.batch;
        taken
    }

    fn pass_on_panic(&self) -> ! {
        match self.pipe.take_panic() {
            Some(panic) => resume_unwind(panic),
            None => panic!(
                "the other end of this channel stopped before its stream had ended: \
                 it panicked, it was unsubscribed, or its loop was dropped"
            ),
        }
    }
}

impl<T, E> Drop for Receiver<T, E> {
    fn drop(&mut self) {
        self.pipe.close();
    }
}

shares_once!(Receiver<T, E>);
debug_only!(Receiver < T, E > {});
