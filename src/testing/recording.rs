//! What a stream sent, and when.

use std::cell::{Ref, RefCell};
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::time::Duration;

use super::host::TestHost;
use super::report::{Shown, describe, show};
use crate::Subscription;
use crate::host::Host;
use crate::observable::{Notification, Observable, observer};

pub(super) type Timed<T, E> = (Duration, Notification<T, E>);

/// What one inner stream sent, under [`expect_nested`](super::Marbles::expect_nested).
#[derive(PartialEq)]
pub struct Recording<T, E>(Rc<RefCell<Vec<Timed<T, E>>>>);

impl<T: 'static, E: 'static> Recording<T, E> {
    pub(super) fn of(events: Vec<Timed<T, E>>) -> Self {
        Self(Rc::new(RefCell::new(events)))
    }

    /// Records `stream` until `subscription` closes, with times counted from `origin`.
    pub(super) fn record(
        &self,
        stream: impl Observable<Item = T, Error = E>,
        host: &Rc<TestHost>,
        origin: Duration,
        subscription: &Subscription,
    ) {
        let (events, host) = (self.0.clone(), host.clone());
        let next = move |event| {
            let count = events.borrow().len();
            host.check_limit(count as u64, "a stream keeps sending values");
            events.borrow_mut().push((host.now() - origin, event));
        };
        let (error, complete) = (next.clone(), next.clone());
        subscription.add(stream.subscribe_with(observer(
            move |value| next(Notification::Next(value)),
            move |cause| error(Notification::Error(cause)),
            move || complete(Notification::Complete),
        )));
    }
}

impl<T, E> Recording<T, E> {
    pub(super) fn events(&self) -> Ref<'_, Vec<Timed<T, E>>> {
        self.0.borrow()
    }
}

impl<T: Debug, E: Debug> Recording<T, E> {
    pub(super) fn shown(&self) -> Vec<Shown> {
        let text = |event: &Notification<T, E>| match event {
            Notification::Next(value) => Notification::Next(show(value)),
            Notification::Error(error) => Notification::Error(show(error)),
            Notification::Complete => Notification::Complete,
        };
        Vec::from_iter(
            self.events()
                .iter()
                .map(|(time, event)| (*time, text(event))),
        )
    }
}

impl<T, E> Clone for Recording<T, E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Debug, E: Debug> Debug for Recording<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let events = Vec::from_iter(self.shown().iter().map(|e| describe(Some(e))));
        write!(f, "[{}]", events.join(", "))
    }
}
