use std::cell::Cell;
use std::rc::Rc;

use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, Subscriber, stateful};
use crate::subscription::Container;

/// The observable that [`switch_map`](super::CombiningOperators::switch_map) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SwitchMap<S, F> {
    pub(super) source: S,
    pub(super) project: F,
}

impl<S, N, F> Observable for SwitchMap<S, F>
where
    S: Observable,
    N: Observable<Error = S::Error>,
    F: FnMut(S::Item) -> N + 'static,
{
    type Item = N::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<N::Item, S::Error>, subscription: &Subscription) {
        self.start(false, observer, subscription);
    }
}

/// The observable that [`exhaust_map`](super::CombiningOperators::exhaust_map) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ExhaustMap<S, F>(pub(super) SwitchMap<S, F>);

impl<S, N, F> Observable for ExhaustMap<S, F>
where
    S: Observable,
    N: Observable<Error = S::Error>,
    F: FnMut(S::Item) -> N + 'static,
{
    type Item = N::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<N::Item, S::Error>, subscription: &Subscription) {
        self.0.start(true, observer, subscription);
    }
}

impl<S, N, F> SwitchMap<S, F>
where
    S: Observable,
    N: Observable<Error = S::Error>,
    F: FnMut(S::Item) -> N + 'static,
{
    /// Both run one inner observable at a time. They differ in whether the old one or the new wins.
    #[inline]
    fn start(
        self,
        keeps_old: bool,
        observer: impl Observer<N::Item, S::Error>,
        subscription: &Subscription,
    ) {
        let switch = Rc::new(Switch {
            out: Subscriber::new(observer, subscription),
            inner: Cell::new(None),
            source_done: Cell::new(false),
        });
        let mut project = self.project;
        let observer = stateful(
            switch,
            move |switch, value| {
                if !(keeps_old && switch.has_inner()) {
                    switch.switch_to(|| project(value));
                }
            },
            |switch, ending| {
                switch.source_done.set(true);
                switch.end(ending, !switch.has_inner());
            },
        );
        self.source.attach(observer, &subscription.child());
    }
}

struct Switch<T: 'static, E: 'static> {
    out: Subscriber<T, E>,
    inner: Cell<Option<Rc<Container>>>,
    source_done: Cell<bool>,
}

impl<T, E> Switch<T, E> {
    fn switch_to<N: Observable<Item = T, Error = E>>(self: &Rc<Self>, make: impl FnOnce() -> N) {
        if let Some(old) = self.inner.take() {
            old.unsubscribe();
        }
        if self.out.is_closed() {
            return;
        }
        let (inner, part) = (make(), self.out.part().child());
        self.inner.set(Some(part.clone()));
        let observer = stateful(
            self.clone(),
            |switch, value| switch.out.next(value),
            |switch, ending| {
                switch.inner.set(None);
                switch.end(ending, switch.source_done.get());
            },
        );
        let part = part.handle();
        // Guarded, since a closure in the inner pipeline may itself cause the next switch.
        inner.attach(Guarded::new(observer, &part), &part);
    }

    fn has_inner(&self) -> bool {
        let inner = self.inner.take();
        let has_inner = inner.is_some();
        self.inner.set(inner);
        has_inner
    }

    fn end(&self, ending: Result<(), E>, is_last: bool) {
        if is_last || ending.is_err() {
            self.out.end(ending);
        }
    }
}

debug_only!(SwitchMap<S, F> { source: S });
debug_only!(ExhaustMap < S, F > {});
