//! A bounded queue between threads, and all else that its two ends must agree on, under one lock.
//!
//! It grows on demand, so a short job pays for one value and not for its capacity. A sender that
//! can neither wait nor fail may overfill it. `tests/loom` checks every interleaving of it.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::iter::from_fn;
use std::mem::{replace, take};
use std::task::{Poll, Waker};

use super::wakers::Wakers;
use crate::sync::{Mutex, lock};

pub(super) struct Pipe<T, E> {
    state: Mutex<State<T, E>>,
    /// How many values the receiver takes ahead of need, so that it needs the lock less often.
    pub(super) batch: usize,
}

struct State<T, E> {
    values: VecDeque<T>,
    /// Values that the receiver has taken ahead of need. They still take up room.
    lent: usize,
    capacity: usize,
    /// It waits here, so it needs no room and cannot overtake a value.
    ending: Option<Ending<E>>,
    /// The stream has ended, or its receiver has gone.
    is_closed: bool,
    /// The receiver went before the stream had ended.
    is_unwanted: bool,
    receiver: Option<Waker>,
    /// Few pipes have any.
    senders: Option<Box<Senders>>,
    worker: Worker,
    panic: Option<Box<Panic>>,
}

type Panic = Box<dyn Any + Send>;

#[derive(Default)]
struct Senders {
    want_room: BTreeMap<Key, Waker>,
    /// Woken when the pipe closes, and when its worker is dismissed.
    watching: BTreeMap<Key, Waker>,
    issued: u64,
}

/// Names a sender that waits. The first to come has the smallest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

pub(super) enum Ending<E> {
    Complete,
    Error(E),
    /// The producer stopped half way.
    CutShort,
    /// The producer will send nothing more, and never end.
    Silent,
}

/// What the worker that feeds a pipe is doing, if it has one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Worker {
    Busy,
    /// It has been woken since its last turn began.
    Roused,
    /// It has nothing to do until it is woken.
    Idle,
    /// The subscriber's loop has gone, so whatever else is pending on its own is cancelled.
    Dismissed,
    Gone,
}

pub(super) enum Refused<T> {
    Full(T),
    Closed(T),
}

impl<T, E> State<T, E> {
    fn used(&self) -> usize {
        self.values.len() + self.lent
    }

    fn room(&self) -> usize {
        self.capacity.saturating_sub(self.used())
    }

    fn senders(&mut self) -> &mut Senders {
        self.senders.get_or_insert_default()
    }

    fn first_in_line(&mut self, count: usize) -> Wakers {
        let next = || Some(self.senders.as_mut()?.want_room.pop_first()?.1);
        Wakers(from_fn(next).take(count).collect())
    }

    fn everybody(&mut self) -> Wakers {
        let mut wakers = self.first_in_line(usize::MAX);
        let watching = self.senders.iter().flat_map(|it| it.watching.values());
        wakers
            .0
            .extend(watching.cloned().chain(self.receiver.take()));
        wakers
    }
}

impl Senders {
    fn issue(&mut self) -> Key {
        self.issued += 1;
        Key(self.issued)
    }
}

/// For senders.
impl<T, E> Pipe<T, E> {
    pub(super) fn new(capacity: usize) -> Self {
        let state = Mutex::new(State {
            values: VecDeque::new(),
            lent: 0,
            capacity,
            ending: None,
            is_closed: false,
            is_unwanted: false,
            receiver: None,
            senders: None,
            worker: Worker::Busy,
            panic: None,
        });
        let batch = (capacity / 4).clamp(1, 128) - 1;
        Self { state, batch }
    }

    // ANCHOR: push
    /// Adds a value, and returns `Some` if there is no room now, with the number too many.
    #[inline]
    pub(super) fn push(&self, value: T, overfill: bool) -> Result<Option<usize>, Refused<T>> {
        let mut state = lock(&self.state);
        if state.is_closed {
            return Err(Refused::Closed(value));
        } else if state.room() == 0 && !overfill {
            return Err(Refused::Full(value));
        }
        state.values.push_back(value);
        let excess = state.used().checked_sub(state.capacity);
        let sleeper = state.receiver.take();
        drop(state);
        sleeper.into_iter().for_each(Waker::wake);
        Ok(excess)
    }
    // ANCHOR_END: push

    pub(super) fn has_room(&self) -> bool {
        lock(&self.state).room() > 0
    }

    /// Whether there is room, or never will be. If not, the sender stands in line until it is woken.
    /// It keeps its place for as long as it keeps `key`, and must then [`leave`](Self::leave).
    pub(super) fn poll_room(&self, key: &mut Option<Key>, waker: &Waker) -> bool {
        let mut state = lock(&self.state);
        if state.room() > 0 || state.is_closed {
            return true;
        }
        let senders = state.senders();
        let key = *key.get_or_insert_with(|| senders.issue());
        let stale = senders.want_room.insert(key, waker.clone());
        drop((state, stale));
        false
    }

    /// The room that a sender was woken for goes to the next in line, unless it `has_used` it.
    pub(super) fn leave(&self, key: Key, has_used: bool) {
        let mut state = lock(&self.state);
        let stale = state.senders().want_room.remove(&key);
        let spare = state.room().min(usize::from(!has_used));
        state.first_in_line(spare).wake((state, stale));
    }

    pub(super) fn watch(&self, waker: &Waker) -> Key {
        let mut state = lock(&self.state);
        let key = state.senders().issue();
        state.senders().watching.insert(key, waker.clone());
        Wakers(state.is_closed.then(|| waker.clone()).into_iter().collect()).wake(state);
        key
    }

    pub(super) fn unwatch(&self, key: Key) {
        let _waker = lock(&self.state).senders().watching.remove(&key);
    }

    /// Only the first ending counts.
    pub(super) fn end(&self, ending: Ending<E>) {
        let mut state = lock(&self.state);
        if !replace(&mut state.is_closed, true) {
            state.ending = Some(ending);
            state.everybody().wake(state);
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }
}

/// For the receiver.
impl<T, E> Pipe<T, E> {
    // ANCHOR: take
    /// Takes the oldest value, and some more into `ahead`, which must be empty. If there is
    /// neither a value nor an ending, `waker` is woken by the next.
    pub(super) fn take(&self, ahead: &mut VecDeque<T>, waker: Option<&Waker>) -> Taken<T, E> {
        let mut state = lock(&self.state);
        let (room_before, oldest) = (state.room(), state.values.pop_front());
        state.lent = self.batch.min(state.values.len());
        let lent = state.lent;
        ahead.extend(state.values.drain(..lent));
        let taken = oldest.map(Ok).or_else(|| state.ending.take().map(Err));
        if taken.is_none() {
            state.fall_asleep(waker);
        }
        let freed = state.room() - room_before;
        state.first_in_line(freed).wake(state);
        taken.map_or(Poll::Pending, Poll::Ready)
    }
    // ANCHOR_END: take

    /// Drops the waiting values, and releases the senders.
    pub(super) fn close(&self) {
        let mut state = lock(&self.state);
        state.is_unwanted |= !replace(&mut state.is_closed, true);
        let unwanted = (
            take(&mut state.values),
            state.ending.take(),
            state.receiver.take(),
        );
        state.everybody().wake(state);
        drop(unwanted);
    }
}

pub(super) type Taken<T, E> = Poll<Result<T, Ending<E>>>;

impl<T, E> State<T, E> {
    fn fall_asleep(&mut self, waker: Option<&Waker>) {
        self.receiver = waker.filter(|_| !self.is_closed).cloned();
        // Gives back what overfilling took.
        self.values.shrink_to(2 * self.capacity);
    }
}

/// For a worker and its subscriber.
impl<T, E> Pipe<T, E> {
    pub(super) fn begin_turn(&self) -> Worker {
        self.move_worker(&[Worker::Roused, Worker::Idle], Worker::Busy)
    }

    pub(super) fn rouse(&self) {
        self.move_worker(&[Worker::Busy, Worker::Idle], Worker::Roused);
    }

    pub(super) fn rest(&self) {
        self.move_worker(&[Worker::Busy], Worker::Idle);
    }

    /// The receiver hears when its worker falls idle, and when it no longer is.
    fn move_worker(&self, from: &[Worker], to: Worker) -> Worker {
        let mut state = lock(&self.state);
        let before = state.worker;
        if from.contains(&before) {
            state.worker = to;
            let receiver = state
                .receiver
                .take_if(|_| [before, to].contains(&Worker::Idle));
            Wakers(receiver.into_iter().collect()).wake(state);
        }
        before
    }

    pub(super) fn is_unwanted(&self) -> bool {
        lock(&self.state).is_unwanted
    }

    /// Moves it on to one of its last two stages. Both ends hear of it.
    pub(super) fn set_worker(&self, worker: Worker) {
        let mut state = lock(&self.state);
        if worker as u8 > state.worker as u8 {
            state.worker = worker;
            // A short job may wait long to be read.
            state.senders.take_if(|_| worker == Worker::Gone);
            state.everybody().wake(state);
        }
    }

    /// Whether the worker has gone. If not, `waker` is woken when it moves on.
    pub(super) fn poll_gone(&self, waker: &Waker) -> bool {
        let mut state = lock(&self.state);
        state.receiver = (state.worker != Worker::Gone).then(|| waker.clone());
        state.receiver.is_none()
    }

    /// Only the first counts.
    pub(super) fn set_panic(&self, panic: Panic) {
        let mut state = lock(&self.state);
        if state.panic.is_none() {
            state.panic = Some(Box::new(panic));
        }
    }

    /// Whether the worker has gone, and left no panic to pass on.
    pub(super) fn has_left(&self) -> bool {
        let state = lock(&self.state);
        state.worker == Worker::Gone && state.panic.is_none()
    }

    pub(super) fn is_drained_and_idle(&self) -> bool {
        let state = lock(&self.state);
        state.worker == Worker::Idle && state.values.is_empty()
    }

    pub(super) fn take_panic(&self) -> Option<Panic> {
        Some(*lock(&self.state).panic.take()?)
    }
}
