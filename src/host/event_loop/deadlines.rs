//! A priority queue of deadlines, tuned for timers that are set in bursts and often cleared.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use super::clock::NEVER;

/// When a timer fires. Sorts by time, then by the order in which timers were armed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deadline {
    // A `Duration` in two fields, so that `slot` can use its padding.
    secs: u64,
    nanos: u32,
    pub(super) order: u64,
    pub(super) slot: u32,
}

impl Deadline {
    #[inline]
    pub(super) fn new(due: Duration, order: u64, slot: u32) -> Self {
        Self {
            secs: due.as_secs(),
            nanos: due.subsec_nanos(),
            order,
            slot,
        }
    }

    #[inline]
    pub(super) fn due(&self) -> Duration {
        Duration::new(self.secs, self.nanos)
    }
}

/// New deadlines are merely listed until one of them may be the first, so one that is cleared
/// before then is never put in order. While there are few, each is then inserted in its place.
/// Among many, a few new ones go into a heap, and a burst is sorted in one go, which walks through
/// memory in order and so beats a large heap several times over.
#[derive(Default)]
pub(super) struct Deadlines {
    new: Vec<Deadline>,
    heap: BinaryHeap<Reverse<Deadline>>,
    /// Latest first.
    sorted: Vec<Deadline>,
    /// None of the new ones is earlier than this.
    floor: Option<Deadline>,
    /// That of the last to join a list.
    last_order: u64,
}

const BURST: usize = 64;

impl Deadlines {
    pub(super) fn len(&self) -> usize {
        self.new.len() + self.heap.len() + self.sorted.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, deadline: Deadline) {
        if deadline.due() == NEVER {
            return;
        }
        // The lists are kept in arming order, for the sake of ties.
        if deadline.order < self.last_order {
            return self.heap.push(Reverse(deadline));
        }
        self.last_order = deadline.order;
        if self.new.is_empty() && self.sorted.is_empty() {
            return self.sorted.push(deadline);
        }
        if self.floor.is_none_or(|floor| deadline < floor) {
            self.floor = Some(deadline);
        }
        self.new.push(deadline);
    }

    /// Whether one may be due by `time`. While all are far off, this puts nothing in order.
    #[inline]
    pub(super) fn may_be_due(&self, time: Duration) -> bool {
        let is_due = |it: Deadline| it.due() <= time;
        self.floor.is_some_and(is_due) || self.first_in_order().is_some_and(is_due)
    }

    #[inline]
    pub(super) fn first(&mut self) -> Option<Deadline> {
        let first = self.first_in_order();
        if (self.floor).is_some_and(|floor| first.is_none_or(|first| floor < first)) {
            self.put_in_order();
            return self.first_in_order();
        }
        first
    }

    #[inline(always)]
    fn first_in_order(&self) -> Option<Deadline> {
        match self.first_is_in_heap() {
            true => self.heap.peek().map(|first| first.0),
            false => self.sorted.last().copied(),
        }
    }

    /// Takes the deadline that `first` has just returned.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Deadline> {
        match self.first_is_in_heap() {
            true => self.heap.pop().map(|first| first.0),
            false => self.sorted.pop(),
        }
    }

    /// The sorted deadlines that have not been popped, latest first.
    pub(super) fn sorted(&self) -> &[Deadline] {
        &self.sorted
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Deadline) -> bool) {
        self.new.retain(&keep);
        self.heap.retain(|deadline| keep(&deadline.0));
        self.sorted.retain(&keep);
    }

    pub(super) fn clear(&mut self) {
        self.floor = None;
        self.new.clear();
        self.heap.clear();
        self.sorted.clear();
    }

    #[inline]
    fn first_is_in_heap(&self) -> bool {
        self.heap
            .peek()
            .is_some_and(|first| self.sorted.last().is_none_or(|last| first.0 < *last))
    }

    // ANCHOR: put_in_order
    fn put_in_order(&mut self) {
        self.floor = None;
        if self.len() < BURST {
            self.insert_each();
        } else if self.new.len() < BURST + self.sorted.len() / 4 {
            // Sorting moves every deadline, and a burst this small would not pay for that.
            self.heap.extend(self.new.drain(..).map(Reverse));
        } else {
            self.sort_all();
        }
    }
    // ANCHOR_END: put_in_order

    fn insert_each(&mut self) {
        for deadline in self.new.drain(..) {
            let later = self.sorted.iter().rposition(|it| *it > deadline);
            self.sorted
                .insert(later.map_or(0, |index| index + 1), deadline);
        }
    }

    /// Both lists have ties in arming order, and the sort is stable, so time alone will do.
    fn sort_all(&mut self) {
        let time = |it: &Deadline| u128::from(it.secs) << 32 | u128::from(it.nanos);
        self.new.splice(..0, self.sorted.drain(..).rev());
        std::mem::swap(&mut self.sorted, &mut self.new);
        self.sorted.sort_by_key(time);
        self.sorted.reverse();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds ever earlier deadlines in groups, and returns how many end up in the heap and in the sorted list.
    fn shares(groups: &[u64]) -> (usize, usize) {
        let (mut deadlines, mut order) = (Deadlines::default(), 0..);
        for count in groups {
            for order in order.by_ref().take(*count as usize) {
                deadlines.push(Deadline::new(Duration::from_secs(1000 - order), order, 0));
            }
            assert_eq!(deadlines.len() as u64, order.start);
            deadlines.first();
        }
        (deadlines.heap.len(), deadlines.sorted.len())
    }

    #[test]
    fn far_deadlines_stay_out_of_order_and_hide_no_near_one() {
        let (mut deadlines, secs) = (Deadlines::default(), Duration::from_secs);
        deadlines.push(Deadline::new(secs(30), 0, 0));
        assert!(!deadlines.may_be_due(secs(1)));
        deadlines.push(Deadline::new(secs(20), 1, 0));
        assert!(!deadlines.may_be_due(secs(19)));
        assert_eq!(deadlines.new.len(), 1);
        assert!(deadlines.may_be_due(secs(20)));
        assert_eq!(deadlines.first().map(|it| it.order), Some(1));

        deadlines.push(Deadline::new(secs(20), 3, 0));
        assert_eq!(deadlines.first().map(|it| it.order), Some(1));
        assert_eq!(deadlines.new.len(), 1);
        deadlines.push(Deadline::new(secs(5), 2, 0));
        assert!(deadlines.may_be_due(secs(5)));
    }

    #[test]
    fn only_a_trickle_among_many_goes_into_the_heap() {
        assert_eq!(shares(&[62, 1]), (0, 63));
        assert_eq!(shares(&[63, 1, 1]), (2, 63));
        assert_eq!(shares(&[400, 163]), (163, 400));
        assert_eq!(shares(&[400, 164]), (0, 564));
    }
}
