//! The rules that tie an observer to its subscription, written once.

use std::rc::Rc;

use super::{BoxObserver, Observer};
use crate::first_panic::FirstPanic;
use crate::host::{self, Home};
use crate::subscription::{Container, Node};
use crate::Subscription;

/// An observer that gets nothing once its subscription has closed, closes it after an ending,
/// and ends its whole stream on a panic. Every source sends through one.
pub(crate) struct Guarded<O> {
    observer: O,
    subscription: Fed,
}

impl<T, E, O: Observer<T, E>> Observer<T, E> for Guarded<O> {
    #[inline]
    fn on_next(&mut self, value: T) {
        if !self.subscription.0.is_closed() {
            self.subscription.0.protect(|| self.observer.on_next(value));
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
        let subscription = Fed(Container::of(subscription));
        subscription.0.note_observer();
        Self {
            observer,
            subscription,
        }
    }

    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.subscription.0.is_closed()
    }

    fn end(self, notify: impl FnOnce(O)) {
        if !self.is_closed() {
            self.subscription.0.protect(|| {
                notify(self.observer);
                self.subscription.0.unsubscribe();
            });
        }
    }
}

/// The subscription of an observer that somebody can still send to.
struct Fed(Rc<Container>);

/// An observer that is dropped with a host was waiting for it, and would now wait for ever.
impl Drop for Fed {
    #[inline]
    fn drop(&mut self) {
        if !self.0.is_closed() && host::is_shutting_down() {
            let mut failure = FirstPanic::default();
            failure.catch(|| self.0.end_stream());
            failure.resume_unless_unwinding();
        }
    }
}

/// A guarded observer for a source that can be pushed from anywhere. Whoever pushes, it runs on the
/// host that it was subscribed on, and so do the operators behind it and the streams they start.
#[inline]
pub(super) fn pushable<T: 'static, E: 'static>(
    observer: impl Observer<T, E>,
    subscription: &Subscription,
) -> BoxObserver<T, E> {
    BoxObserver::new(AtHome {
        observer: Guarded::new(observer, subscription),
        home: Home::here(),
    })
}

// ANCHOR: at_home
struct AtHome<O> {
    observer: O,
    home: Home,
}

impl<T, E, O: Observer<T, E>> Observer<T, E> for AtHome<O> {
    #[inline]
    fn on_next(&mut self, value: T) {
        self.home.enter(|| self.observer.on_next(value));
    }

    fn on_error(self, error: E) {
        self.home.enter(|| self.observer.on_error(error));
    }

    fn on_complete(self) {
        self.home.enter(|| self.observer.on_complete());
    }
}
// ANCHOR_END: at_home
