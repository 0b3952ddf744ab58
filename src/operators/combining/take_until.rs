use super::latest::watch;
use crate::observable::{Observable, Observer, Subscriber};
use crate::Subscription;

/// The observable that [`take_until`](super::CombiningOperators::take_until) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct TakeUntil<S, N> {
    pub(super) source: S,
    pub(super) notifier: N,
}

impl<S: Observable, N: Observable<Error = S::Error>> Observable for TakeUntil<S, N> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        watch(self.notifier, &out, |out, _signal| out.complete());
        if !out.is_closed() {
            self.source.attach(out, &subscription.child());
        }
    }
}
