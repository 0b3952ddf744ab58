//! Running a pipeline on another thread, under a loop of its own.

use std::cell::RefCell;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::rc::Rc;

use super::channel_state::Failure;
use super::receiver::DEFAULT_CAPACITY;
use super::send_to::{self, Unfinished};
use super::{channel, Pool, Sender};
use crate::host::{self, EventLoop};
use crate::observable::{Observable, Observer};
use crate::Subscription;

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

    /// Sets the size of the [`channel`] between the two threads. The default is 1,024 values.
    pub fn capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }
}

impl<S: Observable<Item: Send, Error: Send> + Send> Observable for OnWorker<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let (sender, receiver) = channel(self.capacity);
        receiver.attach(observer, subscription);
        let mut pools = with_worker(|worker| worker.pools.clone()).unwrap_or_default();
        // Waiting for a thread of a pool while holding one could wait for ever.
        let pool = self
            .pool
            .filter(|pool| !pools.iter().any(|held| held.is(pool)));
        pools.extend(pool.clone());
        let source = self.source;
        trace!(let source = crate::observable::SubscribedAt(source, subscription.at()));
        let job = move || work(source, sender.ignoring_panics(), pools);
        match pool {
            Some(pool) => pool.spawn(job),
            None => drop(std::thread::spawn(job)),
        }
    }
}

// ANCHOR: work
/// The whole life of a worker. Dropping `sender` at the end is what completes the stream.
fn work<S: Observable>(source: S, sender: Sender<S::Item, S::Error>, pools: Vec<Pool>) {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        if sender.is_closed() {
            return;
        }
        let event_loop = EventLoop::new();
        let subscription = event_loop.enter(|| {
            become_worker(&sender, pools);
            send_to::subscribe(source, sender.clone(), Unfinished::LeaveToWorker)
        });
        while !subscription.is_closed() && event_loop.step() {}
    }));
    if let Err(panic) = outcome {
        sender.state().fail(Failure::Panic(panic));
    }
}
// ANCHOR_END: work

/// What a worker's loop knows, and other loops do not.
struct Worker {
    is_cancelled: Box<dyn Fn() -> bool>,
    /// The pools of this worker and of the workers that wait for it.
    pools: Vec<Pool>,
}

fn slot() -> Rc<RefCell<Option<Worker>>> {
    thread_local!(static WORKER: host::Local<RefCell<Option<Worker>>> = const { host::Local::new() });
    host::local(&WORKER, Rc::default)
}

fn with_worker<R>(read: impl FnOnce(&Worker) -> R) -> Option<R> {
    slot().borrow().as_ref().map(read)
}

fn become_worker<T, E: 'static>(sender: &Sender<T, E>, pools: Vec<Pool>) {
    let state = sender.state().clone();
    slot().replace(Some(Worker {
        is_cancelled: Box::new(move || state.is_refusing()),
        pools,
    }));
}

/// Whether this code runs on a worker whose subscriber has gone.
///
/// A worker notices that by itself when it sends a value or returns to its loop. Work that does
/// neither for a long time should ask.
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

pub(super) fn is_worker() -> bool {
    with_worker(|_| ()).is_some()
}

/// Panics on a thread that others rely on to keep turning.
pub(super) fn assert_may_wait() {
    if is_worker() {
        return;
    }
    assert!(
        !host::is_running(),
        "the channel is full, and an event loop must not wait for room: give the channel a larger \
         capacity, await `Sender::send`, or run this pipeline with `subscribe_on_thread`"
    );
    // Only tokio knows which of its threads may block. This call returns at once on those that
    // may, and panics with tokio's own message on the others.
    #[cfg(feature = "tokio")]
    drop(tokio::sync::Mutex::new(()).blocking_lock());
}
