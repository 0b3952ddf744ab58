//! The receiving end of a channel: an observable that its host polls.

use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, TryRecvError};
use std::sync::Arc;
use std::task::Waker;

use super::channel_state::{pauses, ChannelState, Failure};
use super::Sender;
use crate::host::{poll_on_host, FirstPoll, VALUES_PER_POLL};
use crate::observable::{Guarded, Observable, Observer};
use crate::Subscription;

/// How many values a worker or a handle may be ahead by, unless told otherwise.
pub(super) const DEFAULT_CAPACITY: usize = 1024;

/// A channel allocates all its room at the start, so an absurd capacity would abort the process.
const MAX_CAPACITY: usize = 1 << 24;

/// Makes a channel with room for `capacity` values, from any threads or tasks to one host.
///
/// Each sender's values arrive in order, and an ending arrives after them.
///
/// # Panics
///
/// Unless `capacity` is from 1 to 2<sup>24</sup>. The room is allocated at once.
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
pub fn channel<T, E>(capacity: usize) -> (Sender<T, E>, Receiver<T, E>) {
    assert!(
        (1..=MAX_CAPACITY).contains(&capacity),
        "a channel's capacity must be from 1 to {MAX_CAPACITY}, not {capacity}"
    );
    // This channel drops its waiting values with its receiver, so none outlives the loop.
    let (sender, values) = mpsc::sync_channel(capacity);
    let state = Arc::new(ChannelState::new());
    (
        Sender::new(sender, state.clone()),
        Receiver { values, state },
    )
}

/// The values of a [`channel`], on the host that subscribes to it. That host stays alive until
/// the stream ends. Dropping or unsubscribing closes the channel and releases waiting senders.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Receiver<T, E = Infallible> {
    values: mpsc::Receiver<T>,
    state: Arc<ChannelState<E>>,
}

impl<T: 'static, E: 'static> Observable for Receiver<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let mut observer = Some(Guarded::new(observer, subscription));
        poll_on_host(subscription, FirstPoll::WakeUp, move |cx| {
            if let Some(observer) = observer.take_if(|out| self.deliver_values(out, cx.waker())) {
                self.finish(observer);
            }
        });
    }
}

impl<T, E> Receiver<T, E> {
    // ANCHOR: deliver_values
    /// Delivers one poll's worth of values. Returns `true` if there will be no more.
    fn deliver_values(&self, out: &mut Guarded<impl Observer<T, E>>, waker: &Waker) -> bool {
        for delivered in 0..VALUES_PER_POLL {
            match self.next(waker, delivered > 1) {
                Ok(value) if !out.is_closed() => out.on_next(value),
                Ok(_) | Err(TryRecvError::Disconnected) => return true,
                Err(TryRecvError::Empty) => {
                    self.state.offer_room();
                    return false;
                }
            }
        }
        self.state.offer_room();
        waker.wake_by_ref();
        false
    }
    // ANCHOR_END: deliver_values

    #[inline]
    fn next(&self, waker: &Waker, in_full_flow: bool) -> Result<T, TryRecvError> {
        match self.values.try_recv() {
            Err(TryRecvError::Empty) => self.next_or_sleep(waker, in_full_flow),
            next => next,
        }
    }

    #[cold]
    fn next_or_sleep(&self, waker: &Waker, in_full_flow: bool) -> Result<T, TryRecvError> {
        // In full flow the next value is nanoseconds away, and a wake-up costs microseconds.
        if in_full_flow {
            if let Some(value) = pauses().find_map(|()| self.values.try_recv().ok()) {
                return Ok(value);
            }
        }
        self.state.fall_asleep(waker);
        // Read first: whatever was sent before a failure is then in the channel.
        let failed = self.state.is_refusing();
        match self.values.try_recv() {
            Err(TryRecvError::Empty) if failed => Err(TryRecvError::Disconnected),
            next => next,
        }
    }

    fn finish(&self, observer: Guarded<impl Observer<T, E>>) {
        match self.state.take_failure() {
            _ if observer.is_closed() => {}
            None => observer.on_complete(),
            Some(Failure::Error(error)) => observer.on_error(error),
            Some(Failure::Panic(panic)) => resume_unwind(panic),
            Some(Failure::Stopped) => panic!(
                "the other end of this channel stopped before its stream had ended: \
                 it panicked, it was unsubscribed, or its loop was dropped"
            ),
        }
    }
}

impl<T, E> Drop for Receiver<T, E> {
    fn drop(&mut self) {
        self.state.refuse_values();
    }
}

debug_only!(Receiver < T, E > {});
