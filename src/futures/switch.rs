use std::future::Future;

use super::from_future;
use crate::observable::{Observable, Observer};
use crate::operators::{BasicOperators, CombiningOperators};
use crate::{host, Subscription};

/// The observable that [`switch_map_async`](super::FutureOperators::switch_map_async) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SwitchMapAsync<S, F> {
    pub(super) source: S,
    pub(super) project: F,
}

impl<S, N, F> Observable for SwitchMapAsync<S, F>
where
    S: Observable,
    N: Future + 'static,
    F: FnMut(S::Item) -> N + 'static,
{
    type Item = N::Output;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<N::Output, S::Error>, subscription: &Subscription) {
        host::end_with_host(subscription);
        let mut project = self.project;
        self.source
            .switch_map(move |value| from_future(project(value)).fallible())
            .attach(observer, subscription);
    }
}

debug_only!(SwitchMapAsync<S, F> { source: S });
