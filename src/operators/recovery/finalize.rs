use crate::Subscription;
use crate::first_panic::FirstPanic;
use crate::host::Home;
use crate::observable::{Observable, Observer};

/// The observable that [`finalize`](super::RecoveryOperators::finalize) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Finalize<S, F> {
    pub(super) source: S,
    pub(super) clean_up: F,
}

impl<S: Observable, F: FnOnce() + 'static> Observable for Finalize<S, F> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        // Added after the source's own teardowns, so that it runs after them, and even on a panic.
        let mut failure = FirstPanic::default();
        failure.catch(|| self.source.attach(observer, subscription));
        let home = Home::here();
        failure.catch(|| subscription.add_teardown(move || home.enter(self.clean_up)));
        failure.resume();
    }
}

debug_only!(Finalize<S, F> { source: S });
