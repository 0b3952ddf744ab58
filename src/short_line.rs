//! A [`Line`] for where there are seldom more than one or two entries.

use std::mem::{ManuallyDrop, forget};

use crate::line::{Line, Ticket};

/// Its first `N` entries need no allocation, and no cache miss. Unlike a `Line` it gives out a
/// ticket again, so each must be handed in at most once.
pub(crate) struct ShortLine<T, const N: usize> {
    first: [Option<T>; N],
    rest: Option<Box<Line<T>>>,
}

impl<T, const N: usize> ShortLine<T, N> {
    #[inline(always)]
    pub(crate) fn push_back(&mut self, entry: T) -> Ticket {
        let entry = ManuallyDrop::new(entry); // As in `Line::push_back`.
        let free = (self.first.iter().rposition(Option::is_some)).map_or(0, |last| last + 1);
        if free == N || self.rest.as_ref().is_some_and(|rest| !rest.is_empty()) {
            let rest = self.rest.get_or_insert_default();
            return rest.push_back(ManuallyDrop::into_inner(entry));
        }
        // It held nothing, and assigning would look for something to drop.
        forget(self.first[free].replace(ManuallyDrop::into_inner(entry)));
        Ticket(u64::MAX - free as u64)
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, ticket: Ticket) -> Option<T> {
        match u64::MAX - ticket.0 {
            index if index < N as u64 => self.first[index as usize].take(),
            _ => self.rest.as_mut()?.remove(ticket),
        }
    }

    /// Once this has returned `None`, the line owns no memory.
    #[inline(always)]
    pub(crate) fn pop_front(&mut self) -> Option<T> {
        if let Some(slot) = self.first.iter_mut().find(|slot| slot.is_some()) {
            return slot.take();
        }
        self.rest.is_some().then(|| self.pop_later())?
    }

    #[inline(never)]
    fn pop_later(&mut self) -> Option<T> {
        let entry = self.rest.as_mut()?.pop_front();
        self.rest.take_if(|_| entry.is_none());
        entry
    }

    /// Whether it holds nothing, not even memory.
    #[inline(always)]
    pub(crate) fn is_bare(&self) -> bool {
        self.first.iter().all(Option::is_none) && self.rest.is_none()
    }

    /// Takes the first entry, if it is known to be the only one and is `wanted`.
    #[inline(always)]
    pub(crate) fn take_lone(&mut self, wanted: impl FnOnce(&T) -> bool) -> Option<T> {
        let is_lone = self.first[1..].iter().all(Option::is_none) && self.rest.is_none();
        self.first[0].take_if(|first| is_lone && wanted(first))
    }

    #[inline(always)]
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut T)) {
        for entry in self.first.iter_mut().flatten() {
            visit(entry);
        }
        if let Some(rest) = &mut self.rest {
            rest.for_each_mut(visit);
        }
    }
}

impl<T, const N: usize> Default for ShortLine<T, N> {
    #[inline(always)]
    fn default() -> Self {
        let (first, rest) = ([const { None }; N], None);
        Self { first, rest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_order_of_a_plain_list_however_entries_come_and_go() {
        let mut random = fastrand::Rng::with_seed(0);
        let (mut line, mut list) = (ShortLine::<u32, 2>::default(), Vec::new());
        for entry in 0..10_000 {
            match random.usize(0..list.len() + 4) {
                0 | 1 => list.push((line.push_back(entry), entry)),
                2 | 3 if list.is_empty() => assert!(line.pop_front().is_none() && line.is_bare()),
                2 => assert_eq!(line.pop_front(), Some(list.remove(0).1)),
                3 => list.push((line.push_back(entry), entry)),
                index => {
                    let (ticket, entry) = list.remove(index - 4);
                    assert_eq!(line.remove(ticket), Some(entry));
                }
            }
            let mut seen = Vec::new();
            line.for_each_mut(|entry| seen.push(*entry));
            assert_eq!(seen, Vec::from_iter(list.iter().map(|it| it.1)));
        }
    }
}
