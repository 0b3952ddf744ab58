//! Changing the type of a stream's error.

use crate::Subscription;
use crate::observable::{Observable, Observer};

/// The observable that [`map_err`](super::BasicOperators::map_err) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct MapErr<S, F> {
    pub(super) source: S,
    pub(super) project: F,
}

impl<S: Observable, X: 'static, F: FnOnce(S::Error) -> X + 'static> Observable for MapErr<S, F> {
    type Item = S::Item;
    type Error = X;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, X>, subscription: &Subscription) {
        self.source
            .attach(Projecting(observer, self.project), subscription);
    }
}

struct Projecting<O, F>(O, F);

impl<T, E, X, O: Observer<T, X>, F: FnOnce(E) -> X + 'static> Observer<T, E> for Projecting<O, F> {
    #[inline]
    fn on_next(&mut self, value: T) {
        self.0.on_next(value);
    }

    fn on_error(self, error: E) {
        self.0.on_error((self.1)(error));
    }

    fn on_complete(self) {
        self.0.on_complete();
    }
}

debug_only!(MapErr<S, F> { source: S });
