//! Intervals, in the order in which they fire: by deadline, then by when they were armed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;
use std::time::Duration;

use slab::Slab;

use super::clock::{next_tick, NEVER};
use crate::host::{Task, TimerId};

#[derive(Default)]
pub(super) struct Timers {
    intervals: Slab<Interval>,
    /// Clearing an interval leaves its deadline here, to be skipped or swept later.
    deadlines: BinaryHeap<Reverse<Deadline>>,
    armed: u64,
}

struct Interval {
    task: Rc<dyn Task>,
    period: Duration,
    /// The slot in the low half. The high half tells it from the slot's earlier tenants.
    id: TimerId,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Deadline {
    due: Duration,
    order: u64,
    id: u64,
}

/// An interval that is firing, and has no deadline until it is armed again.
pub(super) struct Tick {
    id: TimerId,
    due: Duration,
}

fn slot(id: TimerId) -> usize {
    id.0 as u32 as usize
}

fn find(intervals: &Slab<Interval>, id: TimerId) -> Option<&Interval> {
    intervals.get(slot(id)).filter(|interval| interval.id == id)
}

impl Timers {
    pub(super) fn set(&mut self, now: Duration, period: Duration, task: Rc<dyn Task>) -> TimerId {
        let id = TimerId(self.armed << 32 | self.intervals.vacant_key() as u64);
        self.intervals.insert(Interval { task, period, id });
        self.arm(id, now.saturating_add(period));
        id
    }

    /// Returns the task, for the caller to drop once its borrow has ended.
    pub(super) fn clear(&mut self, id: TimerId) -> Option<Rc<dyn Task>> {
        find(&self.intervals, id)?;
        Some(self.intervals.remove(slot(id)).task)
    }

    pub(super) fn period(&self, id: TimerId) -> Option<Duration> {
        Some(find(&self.intervals, id)?.period)
    }

    pub(super) fn next_due(&mut self) -> Option<Duration> {
        if self.intervals.is_empty() {
            self.deadlines.clear();
        }
        loop {
            let Reverse(first) = self.deadlines.peek()?;
            if find(&self.intervals, TimerId(first.id)).is_some() {
                return Some(first.due);
            }
            self.deadlines.pop();
        }
    }

    /// Takes the interval that `next_due` has just reported.
    pub(super) fn pop(&mut self) -> Option<(Tick, Rc<dyn Task>)> {
        let Reverse(Deadline { due, id, .. }) = self.deadlines.pop()?;
        let interval = find(&self.intervals, TimerId(id))?;
        Some((
            Tick {
                id: interval.id,
                due,
            },
            interval.task.clone(),
        ))
    }

    /// Arms an interval after its tick, unless its callback cleared it.
    pub(super) fn arm_again(&mut self, tick: Tick, now: impl FnOnce() -> Duration) {
        if let Some(period) = self.period(tick.id) {
            self.arm(tick.id, next_tick(tick.due, period, now()));
        }
    }

    pub(super) fn take_all(&mut self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        self.deadlines.clear();
        self.intervals.drain().map(|interval| interval.task)
    }

    fn arm(&mut self, TimerId(id): TimerId, due: Duration) {
        self.armed += 1;
        if self.deadlines.len() > 2 * self.intervals.len() + 64 {
            self.deadlines
                .retain(|Reverse(deadline)| find(&self.intervals, TimerId(deadline.id)).is_some());
        }
        if due != NEVER {
            let order = self.armed;
            self.deadlines.push(Reverse(Deadline { due, order, id }));
        }
    }
}
