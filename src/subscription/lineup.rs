//! The sources that wait at one gate, in the order in which they will go on.

use std::collections::BTreeMap;

/// A rank, and then the order of coming.
pub(super) type Key = (i64, i64);

pub(super) type Resume = Box<dyn FnOnce()>;

/// Under overload one source pauses after every value, so one that waits alone skips the tree.
#[derive(Default)]
pub(super) struct Lineup {
    alone: Option<(Key, Resume)>,
    several: BTreeMap<Key, Resume>,
}

impl Lineup {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.alone.is_none() && self.several.is_empty()
    }

    #[inline]
    pub(super) fn insert(&mut self, key: Key, resume: Resume) {
        if self.is_empty() {
            self.alone = Some((key, resume));
        } else {
            self.several.extend(self.alone.take());
            self.several.insert(key, resume);
        }
    }

    #[inline]
    pub(super) fn pop_first(&mut self) -> Option<Resume> {
        let first = self.alone.take().or_else(|| self.several.pop_first());
        Some(first?.1)
    }

    pub(super) fn remove(&mut self, key: Key) -> Option<Resume> {
        match self.alone.take_if(|alone| alone.0 == key) {
            Some((_, resume)) => Some(resume),
            None => self.several.remove(&key),
        }
    }
}
