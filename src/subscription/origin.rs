//! The user's line that a stream's work is reported at.

use super::Subscription;
use crate::trace::fields::{At, Origin};
use crate::trace::scope;

impl Subscription {
    /// Where the stream was subscribed to.
    #[inline]
    pub(crate) fn at(&self) -> At {
        self.as_part()?.at.get()
    }

    /// For a subscription that the library has made on a user's behalf. Later children inherit it.
    pub(crate) fn set_at(&self, at: At) {
        if let Some(container) = self.as_part() {
            container.at.set(at);
        }
    }

    #[inline]
    pub(crate) fn origin(&self, operator: &'static str) -> Origin {
        Origin {
            operator: Some(operator),
            at: self.at(),
        }
    }

    /// The next action to be scheduled, before the result is dropped, is `operator`'s in this stream.
    #[inline]
    pub(crate) fn scheduling_for(&self, operator: &'static str) -> impl Sized {
        scope::scheduling_for(self.origin(operator))
    }
}
