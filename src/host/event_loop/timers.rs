//! Intervals, in the order in which they fire: by deadline, then by when they were armed.

use std::hint::black_box;
use std::mem::{replace, take};
use std::rc::{Rc, Weak};
use std::time::Duration;

use slab::Slab;

use super::clock::next_tick;
use super::deadlines::{Deadline, Deadlines};
use super::shortcuts::Moment;
use crate::host::{Task, TimerId};

#[derive(Default)]
pub(super) struct Timers {
    intervals: Slab<Interval>,
    /// Clearing an interval leaves its deadline here, to be skipped or swept later.
    deadlines: Deadlines,
    armed: u64,
    until_fetch: usize,
    /// The empty shells of tasks that have run, waiting to be freed together.
    spent: Vec<Weak<dyn Task>>,
    last_spent: u32,
}

/// Aligned, so that each is one cache miss and not two.
#[repr(align(64))]
struct Interval {
    task: Rc<dyn Task>,
    period: Duration,
    /// When it was set, which tells it from the earlier tenants of its slot.
    since: u64,
    /// Its next tick. The list of deadlines may hold an earlier one, if it has been restarted.
    next: Deadline,
}

/// An interval that is firing, and has no deadline until it is armed again.
pub(super) struct Tick(Deadline, Weak<dyn Task>);

const FETCH_AHEAD: usize = 32;
/// About as many as fit in a core's own cache.
const MANY: usize = 4096;

fn owner<'a>(intervals: &'a Slab<Interval>, deadline: &Deadline) -> Option<&'a Interval> {
    intervals
        .get(deadline.slot as usize)
        .filter(|interval| interval.since <= deadline.order)
}

fn id(slot: u32, since: u64) -> TimerId {
    TimerId(since << 32 | u64::from(slot))
}

impl Timers {
    #[inline]
    pub(super) fn set(&mut self, now: Duration, period: Duration, task: Rc<dyn Task>) -> TimerId {
        self.sweep_if_stale();
        let since = self.next_order();
        let entry = self.intervals.vacant_entry();
        let slot = u32::try_from(entry.key()).expect("fewer than 2^32 timers at a time");
        let next = Deadline::new(now.saturating_add(period), since, slot);
        entry.insert(Interval {
            task,
            period,
            since,
            next,
        });
        self.deadlines.push(next);
        id(slot, since)
    }

    // ANCHOR: restart
    /// A later deadline is only written down. The list hears of it when the old one comes first.
    #[inline]
    pub(super) fn restart(
        &mut self,
        timer: TimerId,
        period: Duration,
        at: Moment,
    ) -> Option<TimerId> {
        let interval = self.find(timer)?;
        let next = Deadline::new(at.time.saturating_add(period), at.order, timer.0 as u32);
        interval.period = period;
        if next < replace(&mut interval.next, next) {
            // This disowns the old one.
            interval.since = at.order;
            self.sweep_if_stale();
            self.deadlines.push(next);
            return Some(id(next.slot, at.order));
        }
        Some(timer)
    }
    // ANCHOR_END: restart

    #[inline]
    pub(super) fn next_order(&mut self) -> u64 {
        self.armed += 1;
        self.armed - 1
    }

    /// Returns the task, for the caller to drop once its borrow has ended.
    #[inline]
    pub(super) fn clear(&mut self, id: TimerId) -> Option<Rc<dyn Task>> {
        let slot = self.find(id)?.next.slot;
        Some(self.intervals.remove(slot as usize).task)
    }

    #[inline]
    pub(super) fn period(&mut self, id: TimerId) -> Option<Duration> {
        Some(self.find(id)?.period)
    }

    #[inline]
    pub(super) fn next_due(&mut self) -> Option<Duration> {
        Some(self.first()?.due())
    }

    pub(super) fn len(&self) -> usize {
        self.intervals.len()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.intervals.is_empty()
    }

    /// How many times an interval has been armed.
    pub(super) fn armed(&self) -> u64 {
        self.armed
    }

    /// Whether the next to fire was among the first `armed`, and due by `time`.
    pub(super) fn was_due(&mut self, time: Duration, armed: u64) -> bool {
        let first = self.deadlines.may_be_due(time).then(|| self.first());
        (first.flatten()).is_some_and(|it| it.due() <= time && it.order < armed)
    }

    #[inline(always)]
    fn first(&mut self) -> Option<Deadline> {
        if self.intervals.is_empty() {
            // The next timers then lie side by side again, not in the order of the last to leave.
            self.intervals.clear();
            self.deadlines.clear();
            if self.spent.capacity() > 0 {
                self.free_spent();
            }
            return None;
        }
        self.skip_stale()
    }

    fn skip_stale(&mut self) -> Option<Deadline> {
        loop {
            let first = self.deadlines.first()?;
            let next = owner(&self.intervals, &first).map(|interval| interval.next);
            if next.is_some_and(|next| next.order == first.order) {
                return Some(first);
            }
            self.deadlines.pop();
            next.into_iter().for_each(|it| self.deadlines.push(it));
        }
    }

    /// Takes the interval that `next_due` has just reported.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(Tick, Rc<dyn Task>)> {
        let deadline = self.deadlines.pop()?;
        self.fetch_ahead();
        let task = &owner(&self.intervals, &deadline)?.task;
        Some((Tick(deadline, Rc::downgrade(task)), task.clone()))
    }

    /// Arms an interval after its tick, unless its callback cleared it.
    #[inline]
    pub(super) fn arm_again(&mut self, Tick(last, task): Tick, now: impl FnOnce() -> Duration) {
        match owner(&self.intervals, &last) {
            None if self.len() >= MANY => self.free_later(task, last.slot),
            None => {}
            Some(restarted) if restarted.next != last => self.deadlines.push(restarted.next),
            Some(interval) => {
                let due = next_tick(last.due(), interval.period, now());
                let next = Deadline::new(due, self.next_order(), last.slot);
                self.intervals[last.slot as usize].next = next;
                self.deadlines.push(next);
            }
        }
    }

    pub(super) fn take_all(&mut self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        self.deadlines.clear();
        self.intervals.drain().map(|interval| interval.task)
    }

    #[inline]
    fn find(&mut self, timer: TimerId) -> Option<&mut Interval> {
        let slot = timer.0 as u32;
        let interval = self.intervals.get_mut(slot as usize)?;
        (id(slot, interval.since) == timer).then_some(interval)
    }

    #[inline]
    fn sweep_if_stale(&mut self) {
        if self.deadlines.len() > 2 * self.intervals.len() + 64 {
            self.sweep();
        }
    }

    #[cold]
    fn sweep(&mut self) {
        self.deadlines
            .retain(|deadline| owner(&self.intervals, deadline).is_some());
    }

    // ANCHOR: fetch_ahead
    /// Timers fire in another order than they lie in memory. Reading the next few in one tight
    /// loop lets their cache misses overlap, where each would otherwise be waited for alone.
    #[inline]
    fn fetch_ahead(&mut self) {
        if self.until_fetch == 0 {
            self.until_fetch = FETCH_AHEAD;
            let next = self.deadlines.sorted().iter().rev().take(FETCH_AHEAD);
            let tasks = next.filter_map(|deadline| owner(&self.intervals, deadline));
            for Interval { task, .. } in tasks {
                black_box(Rc::strong_count(task));
                task.touch();
            }
        }
        self.until_fetch -= 1;
    }
    // ANCHOR_END: fetch_ahead

    // ANCHOR: free_later
    /// Blocks that are freed in a shuffled order are handed out again in that order, with a cache
    /// miss for each. So they wait, but no more of them than there has been room for timers.
    fn free_later(&mut self, task: Weak<dyn Task>, slot: u32) {
        let is_in_order = replace(&mut self.last_spent, slot).wrapping_add(1) == slot;
        if !is_in_order {
            self.spent.push(task);
        }
        if self.spent.len() + self.len() > self.intervals.capacity() || self.len() == MANY {
            self.free_spent();
        }
    }

    #[cold]
    fn free_spent(&mut self) {
        let mut spent = take(&mut self.spent);
        spent.sort_unstable_by_key(|task| task.as_ptr().addr());
    }
    // ANCHOR_END: free_later
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(timers: &mut Timers) -> TimerId {
        timers.set(Duration::ZERO, Duration::from_secs(1), Rc::new(|| {}))
    }

    #[test]
    fn cleared_deadlines_are_swept_seldom_but_in_time() {
        let (mut timers, mut most) = (Timers::default(), 0);
        let kept: Vec<_> = (0..10).map(|_| set(&mut timers)).collect();
        for _ in 0..1000 {
            let id = set(&mut timers);
            most = most.max(timers.deadlines.len());
            timers.clear(id);
        }
        assert_eq!(most, 2 * kept.len() + 64 + 1);
    }

    #[test]
    fn shells_stay_within_the_room_for_timers_and_go_when_few_are_left() {
        let mut timers = Timers::default();
        let mut random = fastrand::Rng::with_seed(0);
        let mut set = |timers: &mut Timers| {
            let period = Duration::from_millis(random.u64(1..1000));
            timers.set(Duration::ZERO, period, Rc::new(|| {}));
        };
        (0..2 * MANY).for_each(|_| set(&mut timers));
        let (room, mut most) = (timers.intervals.capacity(), 0);
        for turn in 0..10 * MANY {
            timers.next_due();
            let (tick, _task) = timers.pop().unwrap();
            timers.clear(id(tick.0.slot, tick.0.order));
            timers.arm_again(tick, || Duration::ZERO);
            assert!(timers.spent.len() + timers.len() <= room);
            most = most.max(timers.spent.len());
            if turn < 8 * MANY {
                set(&mut timers);
            } else if timers.len() <= MANY {
                assert_eq!(timers.spent.capacity(), 0);
            }
        }
        assert!(most > MANY / 2);
    }

    #[test]
    fn deadlines_go_with_their_intervals() {
        let mut timers = Timers::default();
        set(&mut timers);
        assert_eq!(timers.take_all().count(), 1);
        assert_eq!(timers.deadlines.len(), 0);
    }
}
