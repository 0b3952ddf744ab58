//! The rules that tie an observer to its subscription, written once.

use std::rc::Rc;

use super::{Observer, end};
use crate::Subscription;
use crate::host::Tie;
use crate::subscription::Container;

/// An observer that gets nothing once its subscription has closed, closes it after an ending,
/// and ends its whole stream on a panic. Every source sends through one.
///
/// It is for a source or an operator that sends from one place. For several, there is
/// [`Subscriber`](super::Subscriber).
///
/// # Examples
///
/// ```
/// use rx_scheduler::observable::{end, Guarded};
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// struct Once<T, E>(Result<T, E>);
///
/// impl<T: 'static, E: 'static> Observable for Once<T, E> {
///     type Item = T;
///     type Error = E;
///
///     fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
///         let mut out = Guarded::new(observer, subscription);
///         let ending = self.0.map(|value| out.on_next(value));
///         end(out, ending);
///     }
/// }
///
/// marbles(|m| {
///     m.expect(Once("7".parse::<u8>().map_err(drop))).to_be("(7|)");
/// });
/// ```
pub struct Guarded<O> {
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

    #[inline(always)]
    fn lend_buffer(&mut self, fill: impl FnOnce(&mut Vec<T>, usize)) {
        if !self.subscription.is_closed() {
            self.observer.lend_buffer(fill);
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
    /// Ties `observer` to `subscription`.
    #[inline]
    pub fn new(observer: O, subscription: &Subscription) -> Self {
        let subscription = Container::of(subscription);
        subscription.note_observer();
        Self {
            observer,
            subscription,
        }
    }

    /// Whether the stream has ended or been cancelled. A source with a loop should ask.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.subscription.is_closed()
    }

    #[inline]
    pub(crate) fn part(&self) -> &Rc<Container> {
        &self.subscription
    }

    #[inline(always)]
    fn end(self, notify: impl FnOnce(O)) {
        if !self.is_closed() {
            self.subscription.protect(|| {
                notify(self.observer);
                self.subscription.unsubscribe();
            });
        }
    }
}

debug_only!(Guarded<O> {});

/// A guarded observer for a source that can be pushed from anywhere. Whoever pushes, it runs on the
/// host that it was subscribed on, and so do the operators behind it and the streams they start.
#[inline]
pub(super) fn pushable<O>(observer: O, subscription: &Subscription) -> AtHome<Guarded<O>> {
    let observer = Guarded::new(observer, subscription);
    let home = Tie::here(observer.subscription.clone());
    AtHome { observer, home }
}

// ANCHOR: at_home
pub(super) struct AtHome<O> {
    observer: O,
    home: Tie,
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

/// A pushable observer, with its type erased.
pub(super) trait Listener<T, E> {
    fn next(&mut self, value: T);
    fn end(self: Box<Self>, ending: Result<(), E>);
    fn part(&self) -> &Rc<Container>;
}

impl<T, E, O: Observer<T, E>> Listener<T, E> for AtHome<Guarded<O>> {
    fn next(&mut self, value: T) {
        self.on_next(value);
    }

    fn end(self: Box<Self>, ending: Result<(), E>) {
        end(*self, ending);
    }

    fn part(&self) -> &Rc<Container> {
        self.observer.part()
    }
}
