//! What the threads of a pool share: the jobs that wait, and who is free to take one.
//! It is all under one lock, and `tests/loom` checks every interleaving of it.

use std::collections::{BTreeSet, VecDeque};
use std::mem::replace;
use std::task::Waker;

use super::wakers::Wakers;
use crate::line::{Line, Ticket};
use crate::sync::{Mutex, lock};

pub(super) struct JobQueue<J>(Mutex<State<J>>);

struct State<J> {
    /// One for each [`Priority`].
    lines: [Line<J>; 2],
    threads: Vec<Thread>,
    /// No more jobs will come.
    is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Priority {
    /// A thread of some pool is blocked until this job has run.
    Awaited,
    Ordinary,
}

/// One thread, as the others see it.
#[derive(Default)]
struct Thread {
    /// The jobs that it has started and that have more to do now, in order and as a set.
    woken: VecDeque<u64>,
    is_woken: BTreeSet<u64>,
    /// Present while it has nothing to do: how many unfinished jobs it has.
    load: Option<usize>,
    sleeper: Option<Waker>,
    /// New jobs and old take turns.
    took_new: bool,
}

pub(super) enum Next<J> {
    New(J),
    Woken(u64),
    Sleep,
    Exit,
}

/// The load of a thread that is inside a job, and only helps out. Any other is a better choice.
pub(super) const HELPING: usize = usize::MAX;

impl<J> JobQueue<J> {
    pub(super) fn new(threads: usize) -> Self {
        let free = |_| Thread {
            load: Some(0),
            ..Thread::default()
        };
        Self(Mutex::new(State {
            lines: Default::default(),
            threads: (0..threads).map(free).collect(),
            is_closed: false,
        }))
    }

    pub(super) fn push(&self, job: J, priority: Priority) -> Ticket {
        self.change(|state| state.lines[priority as usize].push_back(job))
    }

    /// Takes a job back, if no thread has started it.
    pub(super) fn withdraw(&self, priority: Priority, ticket: Ticket) -> Option<J> {
        self.change(|state| state.lines[priority as usize].remove(ticket))
    }

    pub(super) fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    /// Says that the job `id` of `thread` has more to do.
    pub(super) fn wake(&self, thread: usize, id: u64) {
        let mut state = lock(&self.0);
        let thread = &mut state.threads[thread];
        if thread.is_woken.insert(id) {
            thread.woken.push_back(id);
        }
        let sleeper = thread.sleeper.take();
        drop(state);
        sleeper.into_iter().for_each(Waker::wake);
    }

    /// What `thread` is to do, given that it starts no job of less than `least` priority.
    pub(super) fn next(
        &self,
        thread: usize,
        load: usize,
        least: Priority,
        waker: &Waker,
    ) -> Next<J> {
        let mut state = lock(&self.0);
        state.threads[thread].sleeper = None;
        let next = state.choose(thread, load, least);
        let is_free = matches!(next, Next::Sleep);
        state.threads[thread].load = is_free.then_some(load);
        if is_free {
            state.threads[thread].sleeper = Some(waker.clone());
        } else {
            // Others may have left a job to this one.
            state.sleepers_to_rouse().wake(state);
        }
        next
    }

    /// Whether anything but its job `id` is waiting for `thread`.
    pub(super) fn is_wanted(&self, thread: usize, id: u64) -> bool {
        let state = lock(&self.0);
        let is_other_woken = state.threads[thread].woken.iter().any(|it| *it != id);
        is_other_woken || (state.has_jobs() && state.least_load().is_none())
    }

    fn change<R>(&self, change: impl FnOnce(&mut State<J>) -> R) -> R {
        let mut state = lock(&self.0);
        let result = change(&mut state);
        state.sleepers_to_rouse().wake(state);
        result
    }
}

impl<J> State<J> {
    fn has_jobs(&self) -> bool {
        self.lines.iter().any(|line| !line.is_empty())
    }

    /// Among the threads that are free, and not only helping.
    fn least_load(&self) -> Option<usize> {
        let loads = self.threads.iter().filter_map(|it| it.load);
        loads.filter(|load| *load != HELPING).min()
    }

    fn choose(&mut self, index: usize, load: usize, least: Priority) -> Next<J> {
        self.threads[index].load = None;
        // A job stays where it starts, so it goes to the free thread that has the fewest.
        let is_best = self.least_load().is_none_or(|other| load <= other);
        let thread = &mut self.threads[index];
        let took_new = replace(&mut thread.took_new, false);
        if is_best && (thread.woken.is_empty() || !took_new) {
            let mut lines = self.lines[..=least as usize].iter_mut();
            if let Some(job) = lines.find_map(Line::pop_front) {
                thread.took_new = true;
                return Next::New(job);
            }
        }
        match thread.woken.pop_front() {
            Some(id) if thread.is_woken.remove(&id) => Next::Woken(id),
            _ if load == 0 && self.is_closed && !self.has_jobs() => Next::Exit,
            _ => Next::Sleep,
        }
    }

    /// For a job, the best of the free threads, or else all that help out. At the end, everybody.
    fn sleepers_to_rouse(&mut self) -> Wakers {
        let (load, count) = match self.least_load() {
            _ if !self.has_jobs() => (Some(0), if self.is_closed { usize::MAX } else { 0 }),
            None => (Some(HELPING), usize::MAX),
            least => (least, 1),
        };
        let threads = self.threads.iter_mut().filter(|it| it.load == load);
        Wakers(
            threads
                .take(count)
                .filter_map(|it| it.sleeper.take())
                .collect(),
        )
    }
}
