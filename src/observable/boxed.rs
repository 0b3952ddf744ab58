//! Pipelines with their types erased. Each costs one virtual call for each notification.

use std::convert::Infallible;
use std::rc::Rc;

use super::{Observable, Observer, Plan};
use crate::Subscription;
use crate::stack::with_room;

/// Any `Clone` pipeline, behind one type. Made by [`Observable::boxed`].
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct BoxObservable<T, E = Infallible>(Nested<Rc<dyn Fn() -> Plan<T, E>>>);

/// Any pipeline, behind one type that is not `Clone`. Made by [`Observable::boxed_once`].
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct OnceObservable<T, E = Infallible>(Nested<Box<dyn FnOnce() -> Plan<T, E>>>);

/// A box that may have any number of others inside it. It is empty only as it goes.
#[derive(Clone)]
struct Nested<B>(Option<B>);

impl<B> Nested<B> {
    fn open(mut self) -> B {
        self.0.take().expect("a box is opened once")
    }
}

impl<B> Drop for Nested<B> {
    fn drop(&mut self) {
        if self.0.is_some() {
            with_room(|| self.0 = None);
        }
    }
}

impl<T: 'static, E: 'static> BoxObservable<T, E> {
    pub(super) fn new(source: impl Observable<Item = T, Error = E> + Clone) -> Self {
        Self(Nested(Some(Rc::new(move || source.clone().into_plan()))))
    }
}

impl<T: 'static, E: 'static> OnceObservable<T, E> {
    pub(super) fn new(source: impl Observable<Item = T, Error = E>) -> Self {
        Self::lazy(|| source)
    }

    /// `make` is called last of all, so nothing can fail between it and the subscribing.
    pub(crate) fn lazy<S>(make: impl FnOnce() -> S + 'static) -> Self
    where
        S: Observable<Item = T, Error = E>,
    {
        Self(Nested(Some(Box::new(|| make().into_plan()))))
    }
}

impl<T: 'static, E: 'static> Observable for BoxObservable<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        self.into_plan().attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<T, E> {
        self.0.open()()
    }

    fn boxed(self) -> Self {
        self
    }
}

impl<T: 'static, E: 'static> Observable for OnceObservable<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        self.into_plan().attach(observer, subscription);
    }

    fn into_plan(self) -> Plan<T, E> {
        self.0.open()()
    }

    fn boxed_once(self) -> Self {
        self
    }
}

impl<T, E> Clone for BoxObservable<T, E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

debug_only!(BoxObservable < T, E > {});
debug_only!(OnceObservable < T, E > {});
