use super::{Observable, Observer};
use crate::Subscription;
use crate::trace::fields::At;

/// Carries the user's line to where the library subscribes for them, later or on another thread.
pub(crate) struct SubscribedAt<S>(pub(crate) S, pub(crate) At);

impl<S: Observable> Observable for SubscribedAt<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        subscription.set_at(self.1);
        self.0.attach(observer, subscription);
    }
}
