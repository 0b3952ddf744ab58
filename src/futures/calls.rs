//! Operators that call an async function with each value.

use std::future::Future;
use std::marker::PhantomData;

use super::from::{FromFuture, Sort};
use crate::observable::{Observable, Observer};
use crate::operators::{CombiningOperators, checked_limit};
use crate::{Subscription, host};

/// Which part of a call's output is the stream's value: [`Plain`] or [`Try`].
pub trait Outcome<Output, E>: 'static {
    type Value: 'static;
}

/// Marks an operator such as [`merge_map_async`](super::FutureOperators::merge_map_async), for which
/// each output is a value.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

/// Marks an operator such as [`try_merge_map_async`](super::FutureOperators::try_merge_map_async),
/// for which an `Err` ends the stream.
#[derive(Clone, Copy, Debug)]
pub struct Try;

impl<T: 'static, E> Outcome<T, E> for Plain {
    type Value = T;
}

impl<T: 'static, E> Outcome<Result<T, E>, E> for Try {
    type Value = T;
}

/// The observable that [`switch_map_async`](super::FutureOperators::switch_map_async) and
/// [`try_switch_map_async`](super::FutureOperators::try_switch_map_async) return.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SwitchMapAsync<S, F, O = Plain> {
    source: S,
    call: F,
    outcome: PhantomData<O>,
}

impl<S: Observable, F, O> SwitchMapAsync<S, F, O> {
    pub(super) fn new(source: S, call: F) -> Self {
        Self {
            source: source.into_source(),
            call,
            outcome: PhantomData,
        }
    }
}

impl<S, N, F, O> Observable for SwitchMapAsync<S, F, O>
where
    S: Observable,
    N: Future<Output: Sort<O::Value, S::Error>> + 'static,
    F: FnMut(S::Item) -> N + 'static,
    O: Outcome<N::Output, S::Error>,
{
    type Item = O::Value;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<O::Value, S::Error>, subscription: &Subscription) {
        host::end_with_host(subscription);
        let mut call = self.call;
        self.source
            .switch_map(move |value| FromFuture::<N, O::Value, _>::new(call(value)))
            .attach(observer, subscription);
    }
}

/// The observable that [`merge_map_async`](super::FutureOperators::merge_map_async),
/// [`concat_map_async`](super::FutureOperators::concat_map_async) and their `try_` forms return.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct MergeMapAsync<S, F, O = Plain> {
    source: S,
    call: F,
    limit: usize,
    outcome: PhantomData<O>,
}

impl<S: Observable, F, O> MergeMapAsync<S, F, O> {
    pub(super) fn new(source: S, call: F) -> Self {
        Self {
            source: source.into_source(),
            call,
            limit: usize::MAX,
            outcome: PhantomData,
        }
    }

    /// Has at most `limit` calls in progress. While that many are, a source that can wait is paused.
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    #[track_caller]
    #[doc(alias = "concurrent", alias = "buffer_unordered")]
    pub fn limit(self, limit: usize) -> Self {
        let limit = checked_limit(limit);
        Self { limit, ..self }
    }
}

impl<S, N, F, O> Observable for MergeMapAsync<S, F, O>
where
    S: Observable,
    N: Future<Output: Sort<O::Value, S::Error>> + 'static,
    F: FnMut(S::Item) -> N + 'static,
    O: Outcome<N::Output, S::Error>,
{
    type Item = O::Value;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<O::Value, S::Error>, subscription: &Subscription) {
        host::end_with_host(subscription);
        let mut call = self.call;
        self.source
            .merge_map(move |value| FromFuture::<N, O::Value, _>::new(call(value)))
            .limit(self.limit)
            .attach(observer, subscription);
    }
}

debug_only!(SwitchMapAsync<S, F, O> { source: S });
debug_only!(MergeMapAsync<S, F, O> { source: S });
