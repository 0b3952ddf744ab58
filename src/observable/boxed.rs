//! Pipelines with their types erased. Each costs one virtual call for each notification.

use std::convert::Infallible;
use std::rc::Rc;

use super::{BoxObserver, Observable, Observer};
use crate::Subscription;

/// Any `Clone` pipeline, behind one type. Made by [`Observable::boxed`].
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct BoxObservable<T, E = Infallible>(Rc<Attach<T, E>>);

/// Any pipeline, behind one type that is not `Clone`. Made by [`Observable::boxed_once`].
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct OnceObservable<T, E = Infallible>(Box<AttachOnce<T, E>>);

type Attach<T, E> = dyn Fn(BoxObserver<T, E>, &Subscription);
type AttachOnce<T, E> = dyn FnOnce(BoxObserver<T, E>, &Subscription);

impl<T: 'static, E: 'static> BoxObservable<T, E> {
    pub(super) fn new(source: impl Observable<Item = T, Error = E> + Clone) -> Self {
        Self(Rc::new(move |observer, subscription| {
            source.clone().attach(observer, subscription)
        }))
    }
}

impl<T: 'static, E: 'static> OnceObservable<T, E> {
    pub(super) fn new(source: impl Observable<Item = T, Error = E>) -> Self {
        Self(Box::new(move |observer, subscription| {
            source.attach(observer, subscription)
        }))
    }
}

impl<T: 'static, E: 'static> Observable for BoxObservable<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        (self.0)(BoxObserver::new(observer), subscription);
    }

    fn boxed(self) -> Self {
        self
    }
}

impl<T: 'static, E: 'static> Observable for OnceObservable<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        (self.0)(BoxObserver::new(observer), subscription);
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
