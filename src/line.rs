//! A first-in, first-out queue that its entries can leave early.

use std::collections::BTreeMap;
use std::iter::once_with;
use std::mem::{ManuallyDrop, forget};

/// Names one entry of a [`Line`]. Later entries have larger tickets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// A first-in, first-out queue that its entries can leave early, by [`Ticket`].
///
/// A ticket is a position, so leaving takes constant time: it makes a hole. When holes would make
/// the line grow, the few entries among them move to a tree, which they leave in logarithmic
/// time. Memory therefore follows the number of entries, however many have come and gone.
///
/// # Examples
///
/// ```
/// use rx_scheduler::scheduler::Line;
///
/// let mut line = Line::new();
/// let first = line.push_back("a");
/// line.push_back("b");
/// assert_eq!(line.remove(first), Some("a"));
/// assert_eq!(line.remove(first), None);
/// assert_eq!(line.pop_front(), Some("b"));
/// ```
#[derive(Debug)]
pub struct Line<T> {
    /// Entries from before `slots`.
    stragglers: BTreeMap<Ticket, T>,
    /// One slot for each ticket from `first_slot` on. Those before `head` have been popped.
    slots: Vec<Option<T>>,
    first_slot: u64,
    head: usize,
    len: usize,
}

const STEADY: usize = 32;

impl<T> Line<T> {
    /// Makes an empty line, without allocating.
    pub const fn new() -> Self {
        Self {
            stragglers: BTreeMap::new(),
            slots: Vec::new(),
            first_slot: 0,
            head: 0,
            len: 0,
        }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The ticket that the next entry will get.
    pub fn next_ticket(&self) -> Ticket {
        Ticket(self.first_slot + self.slots.len() as u64)
    }

    /// Adds an entry at the back.
    #[inline(always)]
    pub fn push_back(&mut self, entry: T) -> Ticket {
        // So it stays in registers. Otherwise it is copied to the stack, in case growing panics.
        let entry = ManuallyDrop::new(entry);
        if self.slots.len() == self.slots.capacity() {
            self.make_room();
        }
        let ticket = self.next_ticket();
        self.slots
            .extend(once_with(|| Some(ManuallyDrop::into_inner(entry))));
        self.len += 1;
        ticket
    }

    /// Takes the entry at the front.
    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<T> {
        self.pop_before(Ticket(u64::MAX))
    }

    /// Takes the entry at the front, if its ticket is smaller than `end`.
    #[inline(always)]
    pub fn pop_before(&mut self, end: Ticket) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        if !self.stragglers.is_empty() {
            return self.pop_straggler_before(end);
        }
        while self.first_slot + (self.head as u64) < end.0 {
            let slot = self.slots.get_mut(self.head)?.take();
            self.head += 1;
            if slot.is_some() {
                self.len -= 1;
                return slot;
            }
        }
        None
    }

    // ANCHOR: remove
    /// Takes an entry from anywhere in the line. Returns `None` if it has already left.
    #[inline(always)]
    pub fn remove(&mut self, ticket: Ticket) -> Option<T> {
        let entry = match ticket.0.checked_sub(self.first_slot) {
            Some(position) => {
                let index = usize::try_from(position).ok()?;
                let slot = self.slots.get_mut(index).filter(|it| it.is_some())?;
                slot.take()?
            }
            None => self.remove_straggler(ticket)?,
        };
        self.len -= 1;
        if self.len == 0 {
            self.start_again();
        }
        Some(entry)
    }
    // ANCHOR_END: remove

    #[inline]
    pub(crate) fn get(&self, ticket: Ticket) -> Option<&T> {
        match ticket.0.checked_sub(self.first_slot) {
            Some(position) => self.slots.get(usize::try_from(position).ok()?)?.as_ref(),
            None => self.stragglers.get(&ticket),
        }
    }

    /// The entry at the front.
    #[inline]
    pub(crate) fn front(&mut self) -> Option<&T> {
        if !self.stragglers.is_empty() {
            return self.stragglers.values().next();
        }
        while self.slots.get(self.head)?.is_none() {
            self.head += 1;
        }
        self.slots[self.head].as_ref()
    }

    /// Visits every entry from front to back, in time that follows the number of entries.
    #[inline(always)]
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut T)) {
        if self.is_mostly_holes() {
            self.remove_holes();
        }
        if !self.stragglers.is_empty() {
            self.stragglers.values_mut().for_each(&mut visit);
        }
        self.slots.iter_mut().flatten().for_each(visit);
    }

    /// For an empty line.
    #[inline(always)]
    fn start_again(&mut self) {
        (self.first_slot, self.head) = (self.next_ticket().0, 0);
        // They are all holes, and `clear` would look into each for something to drop.
        while let Some(hole) = self.slots.pop() {
            forget(hole);
        }
    }

    fn is_mostly_holes(&self) -> bool {
        (self.len - self.stragglers.len()) * 8 < self.slots.len()
    }

    #[cold]
    fn pop_straggler_before(&mut self, end: Ticket) -> Option<T> {
        let first = self
            .stragglers
            .first_entry()
            .filter(|first| *first.key() < end)?;
        self.len -= 1;
        Some(first.remove())
    }

    #[inline(never)]
    fn remove_straggler(&mut self, ticket: Ticket) -> Option<T> {
        self.stragglers.remove(&ticket)
    }

    #[cold]
    fn make_room(&mut self) {
        if self.is_empty() && self.slots.len() >= STEADY {
            return self.start_again();
        }
        let holes = self.slots[self.head..].iter().take_while(|it| it.is_none());
        let unused = self.head + holes.count();
        self.slots.drain(..unused);
        (self.first_slot, self.head) = (self.first_slot + unused as u64, 0);
        if self.is_mostly_holes() {
            self.remove_holes();
        }
        // Growing by half, not double, keeps the spare room to 8 bytes for a 16-byte entry. A
        // line in steady use gets more, so that it comes here less often.
        let steady = if unused > 0 { STEADY } else { 2 };
        self.slots.reserve_exact(self.slots.len() / 2 + steady);
    }

    #[cold]
    fn remove_holes(&mut self) {
        for slot in self.slots.drain(..) {
            if let Some(entry) = slot {
                self.stragglers.insert(Ticket(self.first_slot), entry);
            }
            self.first_slot += 1;
        }
        self.head = 0;
    }
}

impl<T> Default for Line<T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fills the slots with `count` entries, then leaves only the first `kept`.
    fn full(count: u64, kept: u64) -> Line<u64> {
        let mut line = Line::new();
        line.slots.reserve_exact(count as usize);
        let tickets: Vec<_> = (0..count).map(|entry| line.push_back(entry)).collect();
        for ticket in &tickets[kept as usize..] {
            line.remove(*ticket);
        }
        assert_eq!(line.slots.capacity(), count as usize);
        line
    }

    #[test]
    fn a_full_line_grows_by_half_unless_under_an_eighth_is_in_use() {
        for (kept, stragglers, capacity) in [(80, 0, 122), (10, 0, 122), (9, 9, 80)] {
            let mut line = full(80, kept);
            line.push_back(0);
            assert_eq!(
                (line.stragglers.len(), line.slots.capacity()),
                (stragglers, capacity)
            );
        }
    }

    #[test]
    fn stragglers_do_not_count_as_slots_in_use() {
        let mut line = full(80, 9);
        for entry in 0..81 {
            let ticket = line.push_back(entry);
            if entry > 0 {
                line.remove(ticket);
            }
        }
        assert_eq!((line.stragglers.len(), line.slots.capacity()), (10, 80));
    }

    #[test]
    fn a_line_in_steady_use_reuses_a_few_slots() {
        let mut line = Line::new();
        for entry in 0..1000 {
            line.push_back(entry);
            line.pop_front();
        }
        assert_eq!(line.slots.capacity(), 32);
    }

    #[test]
    fn a_visit_does_not_walk_over_many_holes_twice() {
        let mut line = full(80, 1);
        line.for_each_mut(|_| {});
        assert!(line.slots.is_empty());
    }
}
