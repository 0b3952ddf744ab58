use std::task::Waker;

use smallvec::SmallVec;

/// Wakers that were taken under a lock.
#[must_use]
pub(super) struct Wakers(pub(super) SmallVec<Waker, 2>);

impl Wakers {
    /// Releases the lock first, since a waker may do anything.
    #[inline]
    pub(super) fn wake(self, guard: impl Sized) {
        drop(guard);
        self.0.into_iter().for_each(Waker::wake);
    }
}
