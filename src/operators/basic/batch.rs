//! `pairwise` and `buffer_count`: neighbouring values, sent together.

use std::collections::VecDeque;
use std::mem::take;

use crate::Subscription;
use crate::observable::{Observable, Observer, end, forward, stateful};

/// The observable that [`pairwise`](super::BasicOperators::pairwise) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Pairwise<S>(pub(super) S);

impl<S: Observable<Item: Clone>> Observable for Pairwise<S> {
    type Item = (S::Item, S::Item);
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let mut last = None;
        let observer = forward(observer, move |out, value: S::Item| {
            if let Some(before) = last.replace(value.clone()) {
                out.on_next((before, value));
            }
        });
        self.0.attach(observer, subscription);
    }
}

/// The observable that [`buffer_count`](super::BasicOperators::buffer_count) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct BufferCount<S> {
    pub(super) source: S,
    pub(super) size: usize,
}

impl<S> BufferCount<S> {
    /// Starts a buffer at every `step`th value, not as the last one ends. They may overlap or leave
    /// gaps.
    ///
    /// # Panics
    ///
    /// If `step` is zero.
    #[track_caller]
    #[doc(alias = "startBufferEvery")]
    pub fn every(self, step: usize) -> SlidingBuffers<S> {
        assert!(step > 0, "`every` must be at least 1");
        SlidingBuffers(self, step)
    }
}

impl<S: Observable> Observable for BufferCount<S> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let size = self.size;
        let observer = stateful(
            (observer, Vec::new()),
            move |(out, buffer), value| {
                if buffer.is_empty() {
                    buffer.reserve_exact(size.min(MOST_RESERVED));
                }
                buffer.push(value);
                if buffer.len() == size {
                    out.on_next(take(buffer));
                }
            },
            |(out, buffer), ending| flush(out, Some(buffer).filter(|it| !it.is_empty()), ending),
        );
        self.source.attach(observer, subscription);
    }
}

/// A size may be far more than will ever come.
const MOST_RESERVED: usize = 1024;

/// A [`BufferCount`] whose buffers may overlap, and so need copies of the values.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct SlidingBuffers<S>(BufferCount<S>, usize);

impl<S: Observable<Item: Clone>> Observable for SlidingBuffers<S> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let (Self(BufferCount { source, size }, step), mut since_start) = (self, 0);
        let observer = stateful(
            (observer, VecDeque::<Vec<_>>::new()),
            move |(out, open), value: S::Item| {
                open.extend((since_start == 0).then(Vec::new));
                since_start = (since_start + 1) % step;
                (open.iter_mut()).for_each(|buffer| buffer.push(value.clone()));
                if open.front().is_some_and(|oldest| oldest.len() == size) {
                    open.pop_front().into_iter().for_each(|it| out.on_next(it));
                }
            },
            |(out, open), ending| flush(out, open, ending),
        );
        source.attach(observer, subscription);
    }
}

/// Completion sends what is held. An error drops it.
pub(crate) fn flush<T, E>(
    mut out: impl Observer<T, E>,
    held: impl IntoIterator<Item = T>,
    ending: Result<(), E>,
) {
    if ending.is_ok() {
        held.into_iter().for_each(|value| out.on_next(value));
    }
    end(out, ending);
}
