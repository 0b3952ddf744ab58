//! The subscriber's side of a pipeline that runs on another thread.

use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use super::job::{self, with_worker};
use super::pipe::{Pipe, Worker};
use super::pool::Queued;
use super::queue::Priority;
use super::receiver::{DEFAULT_CAPACITY, checked};
use super::{Pool, Receiver, runner};
use crate::Subscription;
use crate::host::{self, Awaiting, Errands, Leaver, Leaving};
use crate::observable::{Observable, Observer};
use crate::sources::{Pull, Pulled, pump};

/// How long `run` waits for a worker that was cancelled.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(3);

/// The observable that [`subscribe_on_thread`](super::ThreadOperators::subscribe_on_thread) and
/// [`subscribe_on_pool`](super::ThreadOperators::subscribe_on_pool) return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct OnWorker<S> {
    source: S,
    pool: Option<Pool>,
    capacity: usize,
}

impl<S> OnWorker<S> {
    pub(super) fn new(source: S, pool: Option<Pool>) -> Self {
        Self {
            source,
            pool,
            capacity: DEFAULT_CAPACITY,
        }
    }

    /// Sets the size of the [`channel`](super::channel) between the two threads. The default is
    /// 1,024 values.
    ///
    /// # Panics
    ///
    /// Unless `capacity` is from 1 to 2<sup>24</sup>.
    #[track_caller]
    pub fn capacity(self, capacity: usize) -> Self {
        let capacity = checked(capacity);
        Self { capacity, ..self }
    }
}

impl<S: Observable<Item: Send, Error: Send> + Send> Observable for OnWorker<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        // No job is started for a subscriber that could never hear from it.
        drop(host::current());
        let (pipe, source) = (Arc::new(Pipe::new(self.capacity)), self.source);
        trace!(let source = crate::observable::SubscribedAt(source, subscription.at()));
        // A loop on a worker that is not the worker's own is one that blocks it.
        let is_awaited = runner::is_runner() && with_worker(|it| it.is_awaited) != Some(false);
        let priority = if is_awaited {
            Priority::Awaited
        } else {
            Priority::Ordinary
        };
        let receiver = Receiver::new(pipe.clone());
        let start = job::prepare(source, pipe, is_awaited);
        let from_worker = FromWorker {
            receiver,
            job: self
                .pool
                .unwrap_or_else(Pool::of_its_own)
                .push(start, priority),
            errands: Errands::of_running_loop(),
            awaiting: None,
        };
        pump(from_worker, observer, subscription);
    }
}

struct FromWorker<T: 'static, E: 'static> {
    receiver: Receiver<T, E>,
    job: Queued,
    /// Those of the loop that it was subscribed in, and then of the one that first polled it.
    errands: Option<Rc<Errands>>,
    /// Keeps a virtual clock from jumping, for as long as the next move is the worker's.
    awaiting: Option<Awaiting>,
}

impl<T, E> Pull<T, E> for FromWorker<T, E> {
    #[inline]
    fn pull(&mut self, cx: &mut Context<'_>) -> Poll<Pulled<T, E>> {
        if self.awaiting.is_none() {
            self.awaiting = self.errands.as_ref().map(Errands::await_worker);
        }
        let pulled = self.receiver.pull(cx);
        if pulled.is_pending() && self.receiver.pipe().is_drained_and_idle() {
            self.awaiting = None;
        }
        pulled
    }

    fn start(&mut self, errands: &Rc<Errands>) {
        self.errands = Some(errands.clone());
    }

    fn pause(&mut self) {
        self.awaiting = None;
    }
}

/// The stream is over, and the loop now waits for what else the worker has to do.
impl<T, E> Drop for FromWorker<T, E> {
    fn drop(&mut self) {
        let pipe = self.receiver.pipe();
        if self.job.withdraw() || pipe.has_left() {
            return;
        }
        pipe.close();
        let leaver = Leaver {
            deadline: (pipe.is_unwanted()).then(|| Instant::now() + TIME_TO_CLEAN_UP),
            worker: Box::new(Leftovers(pipe.clone())),
        };
        if let Some(errands) = &self.errands {
            errands.see_off(leaver);
        }
    }
}

struct Leftovers<T, E>(Arc<Pipe<T, E>>);

impl<T, E> Leaving for Leftovers<T, E> {
    fn has_left(&self) -> bool {
        self.0.has_left()
    }

    fn poll_left(&self, waker: &Waker) -> bool {
        let has_gone = self.0.poll_gone(waker);
        if let Some(panic) = has_gone.then(|| self.0.take_panic()).flatten() {
            resume_unwind(panic);
        }
        has_gone
    }
}

impl<T, E> Drop for Leftovers<T, E> {
    fn drop(&mut self) {
        self.0.set_worker(Worker::Dismissed);
    }
}

/// Whether this code runs on a worker whose subscriber has gone.
///
/// A worker notices that by itself when it sends a value, takes one from an iterator or returns to
/// its loop. Work that does none of these for a long time should ask.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, threads::is_cancelled};
/// use std::{sync::mpsc, time::Duration};
///
/// let (report, reports) = mpsc::channel();
/// let search = create(move |_out: Subscriber<u64>| {
///     report.send("searching").unwrap();
///     while !is_cancelled() { /* Try the next candidate. */ }
///     report.send("gave up").unwrap();
/// });
///
/// let next_report = || reports.recv_timeout(Duration::from_secs(10));
/// EventLoop::new().run(|| {
///     let subscription = search.subscribe_on_thread().subscribe(drop);
///     assert_eq!(next_report(), Ok("searching"));
///     assert!(reports.recv_timeout(Duration::from_millis(10)).is_err());
///     subscription.unsubscribe();
///     assert_eq!(next_report(), Ok("gave up"));
/// });
/// ```
pub fn is_cancelled() -> bool {
    with_worker(|worker| (worker.is_cancelled)()).unwrap_or(false)
}
