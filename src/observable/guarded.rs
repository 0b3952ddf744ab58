//! The rules that tie an observer to its subscription, written once.

use std::rc::Rc;

use super::Observer;
use crate::subscription::{Container, Node};
use crate::Subscription;

/// An observer that gets nothing once its subscription has closed, closes it after an ending,
/// and ends its whole stream on a panic. Every source sends through one.
pub(crate) struct Guarded<O> {
    observer: O,
    subscription: Rc<Container>,
}

impl<T, E, O: Observer<T, E>> Observer<T, E> for Guarded<O> {
    #[inline]
    fn on_next(&mut self, value: T) {
        if !self.subscription.is_closed() {
            self.subscription.protect(|| self.observer.on_next(value));
        }
    }

    fn on_error(self, error: E) {
        self.end(|observer| observer.on_error(error));
    }

    fn on_complete(self) {
        self.end(O::on_complete);
    }
}

impl<O> Guarded<O> {
    #[inline]
    pub(crate) fn new(observer: O, subscription: &Subscription) -> Self {
        let subscription = Container::of(subscription);
        Self {
            observer,
            subscription,
        }
    }

    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.subscription.is_closed()
    }

    fn end(self, notify: impl FnOnce(O)) {
        if !self.is_closed() {
            self.subscription.protect(|| {
                notify(self.observer);
                self.subscription.unsubscribe();
            });
        }
    }
}
