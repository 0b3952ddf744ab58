//! One thread of a pool. It gives each of its jobs a turn whenever that has something to do.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::thread;
use std::time::{Duration, Instant};

use super::queue::{HELPING, JobQueue, Next, Priority};
use crate::host::{HELP, this_thread};
use crate::observable::LAP;
use crate::stack::with_room;

/// A job that has not started. It gets the waker that asks for another turn.
pub(super) type Start = Box<dyn FnOnce(Waker) -> Turn + Send>;

/// Does some of a job, and returns how soon it needs another turn, or `None` if it has finished.
pub(super) type Turn = Box<dyn FnMut() -> Option<Duration>>;

/// A job that blocks cannot go on until one that it has taken up meanwhile returns. So it takes up
/// one that it may have nothing to do with only when it has been stuck for this long.
const STUCK_AFTER: Duration = Duration::from_millis(500);

thread_local!(static RUNNER: OnceCell<Runner> = const { OnceCell::new() });

struct Runner {
    queue: Arc<JobQueue<Start>>,
    index: usize,
    jobs: RefCell<BTreeMap<u64, Started>>,
    alarms: RefCell<BTreeSet<(Instant, u64)>>,
    started: Cell<u64>,
    /// Whether the outermost job has needed another in this turn, and so need not wait again.
    was_stuck: Cell<bool>,
    /// The jobs that are having a turn, innermost last.
    running: RefCell<Vec<u64>>,
}

struct Started {
    /// Out of the table while it runs.
    turn: Option<Turn>,
    alarm: Option<Instant>,
    /// It was woken while it was blocked.
    missed_a_turn: bool,
}

struct JobWaker(Arc<JobQueue<Start>>, usize, u64);

impl Wake for JobWaker {
    fn wake(self: Arc<Self>) {
        self.0.wake(self.1, self.2);
    }
}

/// The whole life of the thread.
pub(super) fn run(queue: Arc<JobQueue<Start>>, index: usize) {
    HELP.set(help);
    LAP.set(super::job::lap);
    RUNNER.with(|runner| {
        let runner = runner.get_or_init(|| Runner {
            queue,
            index,
            jobs: RefCell::default(),
            alarms: RefCell::default(),
            started: Cell::new(0),
            was_stuck: Cell::new(false),
            running: RefCell::default(),
        });
        let (waker, load) = (this_thread(), || runner.jobs.borrow().len());
        while let Some(sleep) = runner.step(load(), Priority::Ordinary, &waker) {
            runner.was_stuck.set(false);
            if !sleep.is_zero() {
                thread::park_timeout(sleep);
            }
        }
    });
    HELP.set(|_, _| Duration::MAX);
}

fn with_runner<R>(read: impl FnOnce(&Runner) -> R) -> Option<R> {
    RUNNER.try_with(|runner| runner.get().map(read)).ok()?
}

fn help(waker: &Waker, waited: Duration) -> Duration {
    let help = |runner: &Runner| {
        let patience = STUCK_AFTER.checked_sub(waited);
        let patience = patience.filter(|_| !runner.was_stuck.get());
        let least = patience.map_or(Priority::Ordinary, |_| Priority::Awaited);
        let started = runner.started.get();
        let sleep = runner.step(HELPING, least, waker);
        if patience.is_none() && runner.started.get() != started {
            runner.was_stuck.set(true);
        }
        sleep.into_iter().chain(patience).min()
    };
    let mut sleep = None;
    with_room(|| sleep = with_runner(help).flatten());
    sleep.unwrap_or(Duration::MAX)
}

pub(super) fn is_runner() -> bool {
    with_runner(|_| ()).is_some()
}

/// Whether the running job has its turn because another is blocked.
pub(super) fn is_helping() -> bool {
    with_runner(|runner| runner.running.borrow().len() > 1) == Some(true)
}

/// Whether the running job keeps another waiting.
pub(super) fn is_wanted() -> bool {
    let is_wanted = |runner: &Runner| {
        runner.ring_alarms();
        let id = runner.running.borrow().last().copied();
        id.is_some_and(|id| runner.queue.is_wanted(runner.index, id))
    };
    with_runner(is_wanted) == Some(true)
}

impl Runner {
    // ANCHOR: step
    /// Gives one job a turn, if any wants one. Returns how long to sleep, or `None` at the end.
    fn step(&self, load: usize, least: Priority, waker: &Waker) -> Option<Duration> {
        let until_alarm = self.ring_alarms();
        match self.queue.next(self.index, load, least, waker) {
            Next::New(job) => self.give_turn(self.start(job)),
            Next::Woken(id) => self.give_turn(id),
            Next::Sleep => return Some(until_alarm),
            Next::Exit => return None,
        }
        Some(Duration::ZERO)
    }
    // ANCHOR_END: step

    fn start(&self, job: Start) -> u64 {
        let id = self.started.replace(self.started.get() + 1);
        let waker = Arc::new(JobWaker(self.queue.clone(), self.index, id));
        self.keep(id, job(waker.into()), None);
        id
    }

    fn give_turn(&self, id: u64) {
        let Some(mut turn) = self.take_turn(id) else {
            return;
        };
        self.running.borrow_mut().push(id);
        let next = turn();
        self.running.borrow_mut().pop();
        let job = self.jobs.borrow_mut().remove(&id);
        if let (Some(delay), Some(job)) = (next, job) {
            let delay = if job.missed_a_turn {
                Duration::ZERO
            } else {
                delay
            };
            self.keep(id, turn, Instant::now().checked_add(delay));
        }
    }

    fn take_turn(&self, id: u64) -> Option<Turn> {
        let mut jobs = self.jobs.borrow_mut();
        let job = jobs.get_mut(&id)?;
        if let Some(alarm) = job.alarm.take() {
            self.alarms.borrow_mut().remove(&(alarm, id));
        }
        job.missed_a_turn = job.turn.is_none();
        job.turn.take()
    }

    fn keep(&self, id: u64, turn: Turn, alarm: Option<Instant>) {
        self.alarms.borrow_mut().extend(alarm.map(|at| (at, id)));
        let job = Started {
            turn: Some(turn),
            alarm,
            missed_a_turn: false,
        };
        self.jobs.borrow_mut().insert(id, job);
    }

    /// Wakes the jobs whose time has come, and returns how long it is until the next.
    fn ring_alarms(&self) -> Duration {
        let mut alarms = self.alarms.borrow_mut();
        while let Some(&(at, id)) = alarms.first() {
            match at.saturating_duration_since(Instant::now()) {
                Duration::ZERO => self.queue.wake(self.index, id),
                left => return left,
            }
            alarms.pop_first();
        }
        Duration::MAX
    }
}
