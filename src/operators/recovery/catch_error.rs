use crate::Subscription;
use crate::observable::{Observable, Observer, Plan, Shape, Source};
use crate::operators::BasicOperators;

/// The observable that [`catch_error`](super::RecoveryOperators::catch_error) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct CatchError<S, F> {
    pub(super) source: S,
    pub(super) recover: F,
}

impl<S, N, F> Observable for CatchError<S, F>
where
    S: Observable,
    N: Observable<Item = S::Item>,
    F: FnOnce(S::Error) -> N + 'static,
{
    type Item = S::Item;
    type Error = N::Error;

    fn attach(self, observer: impl Observer<S::Item, N::Error>, subscription: &Subscription) {
        self.into_plan().attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<S::Item, N::Error> {
        let recover = |error| (self.recover)(error).boxed_once();
        Plan(Shape::Catch(Source::new(self.source.map_err(recover))))
    }
}

debug_only!(CatchError<S, F> { source: S });
