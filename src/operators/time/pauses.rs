//! A source that we have paused is not silent, so a clock that measures silence stands still.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::Subscription;
use crate::host::Home;
use crate::scheduler::Scheduler;
use crate::subscription::Container;

/// How long the sources of one part have been paused.
#[derive(Default)]
pub(crate) struct Pauses {
    since: Cell<Option<Duration>>,
    before: Cell<Duration>,
    resumed: Cell<Option<Box<dyn FnOnce()>>>,
}

impl AsRef<Self> for Pauses {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Pauses {
    /// Starts counting. `source` is the part that the source will be given.
    pub(crate) fn count(
        owner: &Rc<impl AsRef<Self> + 'static>,
        source: &Subscription,
        clock: impl Scheduler,
    ) {
        let (owner, home) = (Rc::downgrade(owner), Home::here());
        Container::of(source).watch(move |is_paused| {
            if let Some(owner) = owner.upgrade() {
                home.enter(|| (*owner).as_ref().note(is_paused, clock.now()));
            }
        });
    }

    fn note(&self, is_paused: bool, now: Duration) {
        self.before.set(self.total(|| now));
        self.since.set(is_paused.then_some(now));
        if let Some(resumed) = (!is_paused).then(|| self.resumed.take()).flatten() {
            resumed();
        }
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.since.get().is_some()
    }

    #[inline]
    pub(crate) fn total(&self, now: impl FnOnce() -> Duration) -> Duration {
        let so_far = self.since.get().map(|since| now().saturating_sub(since));
        self.before.get() + so_far.unwrap_or_default()
    }

    /// Has `work` run when this pause ends, in place of any other.
    pub(crate) fn afterwards(&self, work: impl FnOnce() + 'static) {
        self.resumed.set(Some(Box::new(work)));
    }

    #[inline]
    pub(crate) fn forget(&self) {
        self.resumed.set(None);
    }
}
