//! `take_until`, `skip_until` and `buffer`: a source, and a second stream that says when.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::latest::watch;
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, forward, stateful};
use crate::operators::BasicOperators;
use crate::operators::basic::flush;
use crate::subscription::Container;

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
        let part = subscription.unpaused_child();
        watch(self.notifier, &out, &part, |out, _signal| out.complete());
        if !out.is_closed() {
            self.source.attach(out, &subscription.child());
        }
    }
}

/// The observable that [`skip_until`](super::CombiningOperators::skip_until) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SkipUntil<S, N> {
    pub(super) source: S,
    pub(super) notifier: N,
}

impl<S: Observable, N: Observable<Error = S::Error>> Observable for SkipUntil<S, N> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let has_begun = Rc::new(Cell::new(false));
        let (signal, part) = (has_begun.clone(), subscription.unpaused_child());
        watch(self.notifier.take(1), &out, &part, move |_, _| {
            signal.set(true)
        });
        let observer = forward(out, move |out, value| {
            if has_begun.get() {
                out.next(value);
            }
        });
        self.source.attach(observer, &subscription.child());
    }
}

/// The observable that [`buffer`](super::CombiningOperators::buffer) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Buffer<S, N> {
    pub(super) source: S,
    pub(super) notifier: N,
}

impl<S: Observable, N: Observable<Error = S::Error>> Observable for Buffer<S, N> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let (out, source) = (
            Subscriber::new(observer, subscription),
            subscription.patient_child(),
        );
        let watched = Container::of(&source);
        watched.watch(drop);
        let (values, last) = (Rc::new(RefCell::new(Vec::new())), out.clone());
        let observer = stateful(
            values.clone(),
            |values, value| values.borrow_mut().push(value),
            |values, ending| flush(last, [values.take()], ending),
        );
        self.source.attach(observer, &source);
        watch(self.notifier, &out, &subscription.child(), move |out, _| {
            // Empty buffers would keep the consumer behind, and so the source paused, for ever.
            if !(values.borrow().is_empty() && watched.is_stalled()) {
                out.next(values.take());
            }
        });
    }
}
