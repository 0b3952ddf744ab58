//! A first-in, first-out queue that its entries can leave early.

use std::collections::{BTreeMap, VecDeque};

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
    /// Entries from before `first_recent`.
    stragglers: BTreeMap<Ticket, T>,
    recent: VecDeque<Option<T>>,
    first_recent: u64,
    holes: usize,
}

impl<T> Line<T> {
    /// Makes an empty line, without allocating.
    pub const fn new() -> Self {
        Self {
            stragglers: BTreeMap::new(),
            recent: VecDeque::new(),
            first_recent: 0,
            holes: 0,
        }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.stragglers.len() + self.recent.len() - self.holes
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.recent.len() == self.holes && self.stragglers.is_empty()
    }

    /// The ticket that the next entry will get.
    pub fn next_ticket(&self) -> Ticket {
        Ticket(self.first_recent + self.recent.len() as u64)
    }

    /// Adds an entry at the back.
    #[inline]
    pub fn push_back(&mut self, entry: T) -> Ticket {
        if self.recent.len() == self.recent.capacity() {
            self.make_room();
        }
        let ticket = self.next_ticket();
        self.recent.push_back(Some(entry));
        ticket
    }

    /// Takes the entry at the front.
    #[inline]
    pub fn pop_front(&mut self) -> Option<T> {
        self.pop_before(Ticket(u64::MAX))
    }

    /// Takes the entry at the front, if its ticket is smaller than `end`.
    #[inline]
    pub fn pop_before(&mut self, end: Ticket) -> Option<T> {
        if !self.stragglers.is_empty() {
            return self.pop_straggler_before(end);
        }
        while self.first_recent < end.0 {
            let slot = self.recent.pop_front()?;
            self.first_recent += 1;
            match slot {
                Some(entry) => return Some(entry),
                None => self.holes -= 1,
            }
        }
        None
    }

    /// Takes an entry out of turn. Returns `None` if it has already left.
    #[inline]
    pub fn remove(&mut self, ticket: Ticket) -> Option<T> {
        let Some(position) = ticket.0.checked_sub(self.first_recent) else {
            return self.stragglers.remove(&ticket);
        };
        let entry = self.recent.get_mut(position.try_into().ok()?)?.take()?;
        self.holes += 1;
        Some(entry)
    }

    /// Visits every entry from front to back, in time that follows the number of entries.
    #[inline]
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut T)) {
        if self.is_mostly_holes() {
            self.close_holes();
        }
        if !self.stragglers.is_empty() {
            self.stragglers.values_mut().for_each(&mut visit);
        }
        self.recent.iter_mut().flatten().for_each(visit);
    }

    fn is_mostly_holes(&self) -> bool {
        self.holes > self.recent.len() - self.recent.len() / 8
    }

    #[cold]
    fn pop_straggler_before(&mut self, end: Ticket) -> Option<T> {
        let first = self.stragglers.first_entry()?;
        (*first.key() < end).then(|| first.remove())
    }

    #[cold]
    fn make_room(&mut self) {
        while let Some(None) = self.recent.front() {
            self.recent.pop_front();
            self.first_recent += 1;
            self.holes -= 1;
        }
        if self.is_mostly_holes() {
            self.close_holes();
        }
        // Growing by half, not double, keeps the spare room to 8 bytes for a 16-byte entry.
        self.recent.reserve_exact(self.recent.len() / 2 + 2);
    }

    #[cold]
    fn close_holes(&mut self) {
        for slot in self.recent.drain(..) {
            if let Some(entry) = slot {
                self.stragglers.insert(Ticket(self.first_recent), entry);
            }
            self.first_recent += 1;
        }
        self.holes = 0;
    }
}

impl<T> Default for Line<T> {
    fn default() -> Self {
        Self::new()
    }
}
