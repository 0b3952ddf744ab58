//! A pipeline on a worker. It has a loop of its own, which runs in turns.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use super::outlet::{EndingSlot, Outlet};
use super::pipe::{self, Ending, Pipe};
use super::runner::{self, Start, Turn};
use crate::Subscription;
use crate::host::{self, EventLoop};
use crate::observable::Observable;

/// How long a job runs before others on its thread get a turn.
const SLICE: Duration = Duration::from_millis(2);

/// Packs a job for another thread.
pub(super) fn prepare<S: Observable<Item: Send, Error: Send> + Send>(
    source: S,
    pipe: Arc<Pipe<S::Item, S::Error>>,
    is_awaited: bool,
) -> Start {
    #[cfg(feature = "tokio")]
    if let Ok(runtime) = tokio::runtime::Handle::try_current() {
        return Box::new(move |waker| {
            let mut turn = start(source, pipe, is_awaited, waker);
            Box::new(move || (runtime.enter(), turn()).1)
        });
    }
    Box::new(move |waker| start(source, pipe, is_awaited, waker))
}

/// Makes the turns of a job. The first subscribes.
fn start<S: Observable<Item: Send, Error: Send>>(
    source: S,
    pipe: Arc<Pipe<S::Item, S::Error>>,
    is_awaited: bool,
    waker: Waker,
) -> Turn {
    let mut job = Some(Job::new(source, pipe.clone(), is_awaited, waker));
    Box::new(move || {
        let mut next = None;
        catch(&pipe, || next = job.as_mut().and_then(Job::take_turn));
        if next.is_none() {
            catch(&pipe, || job = None);
            pipe.end(Ending::CutShort);
            pipe.set_worker(pipe::Worker::Gone);
        }
        next
    })
}

/// The first panic is carried across to the subscriber.
fn catch<T, E>(pipe: &Pipe<T, E>, work: impl FnOnce()) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
        pipe.set_panic(panic);
    }
}

struct Job<S: Observable> {
    source: Option<S>,
    pipe: Arc<Pipe<S::Item, S::Error>>,
    outlet: Rc<Outlet<S::Item, S::Error>>,
    ending: EndingSlot<S::Error>,
    has_reported: Cell<bool>,
    worker: Rc<Worker>,
    waker: Waker,
    event_loop: EventLoop,
}

impl<S: Observable<Item: Send, Error: Send>> Job<S> {
    fn new(source: S, pipe: Arc<Pipe<S::Item, S::Error>>, is_awaited: bool, waker: Waker) -> Self {
        let outlet = Outlet::new(pipe.clone(), &Subscription::new());
        outlet.wake_by(waker.clone());
        let (event_loop, watched) = (EventLoop::new(), pipe.clone());
        let weak = Rc::downgrade(&outlet);
        let worker = Rc::new(Worker {
            is_awaited,
            is_cancelled: Box::new(move || watched.is_unwanted()),
            make_way: Box::new(move || weak.upgrade().iter().for_each(Outlet::make_way)),
            slice_began: Cell::new(Instant::now()),
            last_lap: Cell::new((Instant::now(), 1)),
        });
        event_loop.enter(|| drop(slot().set(worker.clone())));
        Self {
            source: Some(source),
            outlet,
            ending: EndingSlot::default(),
            has_reported: Cell::new(false),
            worker,
            waker: Arc::new(Rouser(pipe.clone(), waker)).into(),
            pipe,
            event_loop,
        }
    }

    fn take_turn(&mut self) -> Option<Duration> {
        let is_last = self.pipe.begin_turn() == pipe::Worker::Dismissed;
        let began = Instant::now();
        self.worker.slice_began.set(began);
        let source = self.source.take();
        self.event_loop.enter(|| {
            let has_made_way = self.outlet.breather.behind().is_some();
            self.outlet.attend();
            if has_made_way {
                self.outlet.breather.open();
            }
            if let Some(source) = source.filter(|_| !self.outlet.stream().is_closed()) {
                self.outlet.subscribe(source, self.ending.clone());
            }
        });
        let mut is_first = true;
        let next = self.event_loop.run_due(&self.waker, || {
            self.report_ending();
            let has_time = std::mem::take(&mut is_first) || began.elapsed() < SLICE;
            has_time && self.outlet.breather.behind().is_none() && !self.outlet.is_overfull()
        });
        match next {
            _ if is_last => None,
            _ if self.outlet.is_overfull() && self.outlet.breather.behind().is_none() => {
                Some(Duration::MAX)
            }
            None if self.outlet.stream().is_closed() => None,
            None | Some(Duration::MAX) => Some(self.rest()),
            next => next,
        }
    }

    /// After the pipeline's teardowns, so that a subscriber that hears of the end finds them done.
    fn report_ending(&self) {
        if self.outlet.stream().is_closed() && !self.has_reported.replace(true) {
            self.pipe.end(match self.ending.take() {
                Some(Ok(())) => Ending::Complete,
                Some(Err(error)) => Ending::Error(error),
                None => Ending::CutShort,
            });
        }
    }

    /// Only a wake-up can give it more to do.
    fn rest(&self) -> Duration {
        if !self.outlet.is_paused() && !self.event_loop.awaits_workers() {
            self.pipe.rest();
        }
        Duration::MAX
    }
}

/// Frees a pipeline that is paused, and runs its teardowns.
impl<S: Observable> Drop for Job<S> {
    fn drop(&mut self) {
        let close = || self.event_loop.enter(|| self.outlet.stream().unsubscribe());
        catch(&self.pipe, close);
    }
}

/// Makes the worker busy at once, so that no virtual clock jumps before its turn has begun.
struct Rouser<T, E>(Arc<Pipe<T, E>>, Waker);

impl<T: Send, E: Send> Wake for Rouser<T, E> {
    fn wake(self: Arc<Self>) {
        self.0.rouse();
        self.1.wake_by_ref();
    }
}

/// What a worker's loop knows, and other loops do not.
pub(super) struct Worker {
    /// Whether a thread of some pool is blocked until this job has run.
    pub(super) is_awaited: bool,
    pub(super) is_cancelled: Box<dyn Fn() -> bool>,
    make_way: Box<dyn Fn()>,
    slice_began: Cell<Instant>,
    /// When an iterator last looked at the clock, and how many steps it was given.
    last_lap: Cell<(Instant, u64)>,
}

fn slot() -> Rc<OnceCell<Rc<Worker>>> {
    thread_local!(static WORKER: host::Local<OnceCell<Rc<Worker>>> = const { host::Local::new() });
    host::local(&WORKER, Rc::default)
}

pub(super) fn with_worker<R>(read: impl FnOnce(&Worker) -> R) -> Option<R> {
    slot().get().map(|worker| read(worker))
}

/// Called by an iterator now and then. The quicker its steps, the more it takes before the next call.
pub(super) fn lap() -> u64 {
    let lap = |worker: &Worker| {
        let (now, (last, steps)) = (Instant::now(), worker.last_lap.get());
        let steps = if now - last < SLICE / 16 {
            (2 * steps).min(256)
        } else {
            1
        };
        worker.last_lap.set((now, steps));
        if now - worker.slice_began.get() >= SLICE {
            worker.slice_began.set(now);
            if (worker.is_cancelled)() || runner::is_wanted() {
                (worker.make_way)();
            }
        }
        steps
    };
    with_worker(lap).unwrap_or(u64::MAX / 2)
}
