//! What a loop knows of the sources that could wake it: its workers, and those that are paused.
#![cfg_attr(not(feature = "threads"), allow(dead_code))]

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Waker;
use std::time::{Duration, Instant};

use crate::ambient::Ambient;

thread_local! {
    /// Those of the loop that is running. Not a host's local, since a host may stand in front of it.
    static RUNNING: Ambient<Errands> = const { Ambient::new() };
}

#[derive(Default)]
pub(crate) struct Errands {
    /// How many of its wakers belong to sources that are paused.
    pub(super) dormant: Cell<usize>,
    /// How many busy workers it is waiting for.
    awaited: Cell<usize>,
    /// When that wait began, in real time and on the loop's clock.
    awaited_since: Cell<Option<(Instant, Duration)>>,
    /// How many of its sources wait for the reader of an `into_stream`, and who waits for them.
    readers: Cell<(usize, Option<Waker>)>,
    leavers: RefCell<Vec<Leaver>>,
    /// Those that `run` has given up on. They go on until they finish or the loop is dropped.
    overdue: RefCell<Vec<Leaver>>,
}

/// A worker whose stream is over, and that has not finished.
pub(crate) struct Leaver {
    pub(crate) deadline: Option<Instant>,
    pub(crate) worker: Box<dyn Leaving>,
}

/// Dropping it tells the worker to stop.
pub(crate) trait Leaving {
    /// Whether it has finished, and has no panic to pass on.
    fn has_left(&self) -> bool;
    /// Passes its panic on, or has `waker` woken when it finishes. Returns whether it has.
    fn poll_left(&self, waker: &Waker) -> bool;
}

/// While one exists, a clock that could jump goes at the speed of the real one.
pub(crate) struct Awaiting(Rc<Errands>);

impl Drop for Awaiting {
    fn drop(&mut self) {
        if self.0.awaited.replace(self.0.awaited.get() - 1) == 1 {
            self.0.awaited_since.set(None);
        }
    }
}

/// A waker whose source can do nothing until something on the loop's own thread makes room.
pub(crate) struct Dormant {
    errands: Rc<Errands>,
    _waker: Waker,
}

impl Drop for Dormant {
    fn drop(&mut self) {
        self.errands.dormant.update(|count| count - 1);
    }
}

/// A source that another task may resume, and that then needs its loop.
pub(crate) struct AwaitingReader(Rc<Errands>);

impl Drop for AwaitingReader {
    fn drop(&mut self) {
        let (count, driver) = self.0.readers.take();
        self.0.readers.set((count - 1, None));
        driver.into_iter().for_each(Waker::wake);
    }
}

impl Errands {
    pub(crate) fn of_running_loop() -> Option<Rc<Self>> {
        RUNNING.with(Ambient::get)
    }

    pub(super) fn enter<R>(self: &Rc<Self>, work: impl FnOnce() -> R) -> R {
        Ambient::enter(&RUNNING, self, work)
    }

    pub(crate) fn keep_dormant(self: &Rc<Self>, waker: &Waker) -> Dormant {
        self.dormant.update(|count| count + 1);
        let (errands, _waker) = (self.clone(), waker.clone());
        Dormant { errands, _waker }
    }

    pub(crate) fn await_worker(self: &Rc<Self>) -> Awaiting {
        self.awaited.update(|count| count + 1);
        Awaiting(self.clone())
    }

    pub(crate) fn await_reader(self: &Rc<Self>) -> AwaitingReader {
        let (count, driver) = self.readers.take();
        self.readers.set((count + 1, driver));
        AwaitingReader(self.clone())
    }

    /// Whether a source waits for a reader. If so, `driver` is woken when it no longer does.
    #[cfg(feature = "tokio")]
    pub(super) fn poll_readers(&self, driver: &Waker) -> bool {
        let (count, _) = self.readers.take();
        self.readers
            .set((count, (count > 0).then(|| driver.clone())));
        count > 0
    }

    pub(super) fn busy_workers(&self) -> usize {
        self.awaited.get() + self.leavers()
    }

    /// How far a clock that stands at `now` may go, if it must not jump.
    pub(super) fn real_time(&self, now: Duration) -> Option<Duration> {
        if self.awaited.get() == 0 {
            return None;
        }
        let known = self.awaited_since.get();
        let known = known.filter(|(since, then)| then.saturating_add(since.elapsed()) >= now);
        let (since, then) = known.unwrap_or_else(|| (Instant::now(), now));
        self.awaited_since.set(Some((since, then)));
        Some(then.saturating_add(since.elapsed()))
    }

    pub(crate) fn see_off(&self, leaver: Leaver) {
        keep(&self.leavers, leaver);
    }

    /// How long to wait for the next of them, which will wake `waker`. `None` if all have left.
    pub(super) fn poll_leavers(&self, waker: &Waker) -> Option<Duration> {
        loop {
            let leaver = self.leavers.borrow_mut().pop()?;
            if leaver.worker.poll_left(waker) {
                continue;
            }
            let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
            match leaver.deadline.map_or(Duration::MAX, left) {
                Duration::ZERO => keep(&self.overdue, leaver),
                patience => {
                    self.leavers.borrow_mut().push(leaver);
                    return Some(patience);
                }
            }
        }
    }

    pub(super) fn leavers(&self) -> usize {
        self.leavers.borrow().len()
    }

    pub(super) fn dismiss_all(&self) {
        drop((self.leavers.take(), self.overdue.take()));
    }
}

/// Forgets those that have left before it grows the list, so a loop that never ends piles none up.
fn keep(list: &RefCell<Vec<Leaver>>, leaver: Leaver) {
    let mut leavers = list.take();
    if leavers.len() == leavers.capacity() {
        leavers.retain(|it| !it.worker.has_left());
        leavers.reserve(leavers.len());
    }
    leavers.push(leaver);
    list.replace(leavers);
}
