use crate::Subscription;
use crate::observable::{Observable, Observer, Plan, Shape};

/// The observable that [`start_with`](super::BasicOperators::start_with) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct StartWith<S: Observable> {
    pub(super) source: S,
    pub(super) first: S::Item,
}

impl<S: Observable> Observable for StartWith<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        self.into_plan().attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<S::Item, S::Error> {
        Plan(Shape::StartWith(self.first, self.source.boxed_once()))
    }
}
