//! The sources that wait at one gate, in the order in which they will go on.

use std::collections::BTreeMap;

/// A rank, and then the order of coming.
pub(super) type Key = (i64, i64);

/// What goes on when a gate opens. It is given its box, so that it can line up again in that.
pub(crate) trait Resume {
    fn resume(self: Box<Self>);
}

impl<F: FnOnce()> Resume for F {
    fn resume(self: Box<Self>) {
        self();
    }
}

/// Under overload one source pauses after every value, so one that waits alone skips the tree.
#[derive(Default)]
pub(super) struct Lineup {
    alone: Option<(Key, Box<dyn Resume>)>,
    several: BTreeMap<Key, Box<dyn Resume>>,
}

impl Lineup {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.alone.is_none() && self.several.is_empty()
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, key: Key, resume: Box<dyn Resume>) {
        match self.is_empty() {
            true => self.alone = Some((key, resume)),
            false => self.insert_among_others(key, resume),
        }
    }

    fn insert_among_others(&mut self, key: Key, resume: Box<dyn Resume>) {
        self.several.extend(self.alone.take());
        self.several.insert(key, resume);
    }

    #[inline(always)]
    pub(super) fn pop_first(&mut self) -> Option<Box<dyn Resume>> {
        let first = self.alone.take().or_else(|| self.several.pop_first());
        Some(first?.1)
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Box<dyn Resume>> {
        match self.alone.take_if(|alone| alone.0 == key) {
            Some((_, resume)) => Some(resume),
            None => self.several.remove(&key),
        }
    }
}
