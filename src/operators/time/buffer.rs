use std::fmt;
use std::time::Duration;

use super::spans::{Collector, Plan, collect_in_spans};
use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer};
use crate::operators::basic::flush;
use crate::scheduler::{Async, Scheduler};

/// The observable that [`buffer_time`](super::TimeOperators::buffer_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct BufferTime<S: Observable, Sch = Async> {
    pub(super) source: S,
    pub(super) plan: Plan,
    pub(super) copier: Copier<S>,
    pub(super) scheduler: Sch,
}

choose_scheduler!(BufferTime<S: Observable> { source, plan, copier });

impl<S: Observable, Sch> BufferTime<S, Sch> {
    /// Sends a buffer early when it holds `max_size` values.
    ///
    /// With [`every`](Self::every) this leaves gaps, as in RxJS. The next buffer still opens only
    /// when its period comes, and a value that finds none open is lost.
    ///
    /// # Panics
    ///
    /// If `max_size` is zero.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     // `c` and `f` fall in the gaps.
    ///     let source = m.cold("-abc--def|");
    ///     let five = m.time("  -----|");
    ///     let buffers = source.buffer_time(five).every(five).max_size(2);
    ///     let values = [('x', vec!['a', 'b']), ('y', vec!['d', 'e'])];
    ///     m.expect(buffers).to_be("--x----y-|").values(values);
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "maxBufferSize")]
    pub fn max_size(mut self, max_size: usize) -> Self {
        self.plan.set_max_size(max_size);
        self
    }

    /// Opens a buffer every `period`, not as the last one ends. They may overlap or leave gaps.
    ///
    /// One that [`max_size`](Self::max_size) ends early is not replaced, which can leave a gap too.
    #[doc(alias = "bufferCreationInterval")]
    pub fn every(mut self, period: Duration) -> Self
    where
        S::Item: Clone,
    {
        self.plan.every = Some(period);
        self.copier = Copier(Clone::clone);
        self
    }
}

impl<S: Observable, Sch: Scheduler> Observable for BufferTime<S, Sch> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let buffers = Buffers(Guarded::new(observer, subscription), self.copier.0);
        collect_in_spans(
            self.source,
            self.plan,
            self.scheduler,
            buffers,
            subscription,
        );
    }
}

struct Buffers<O, T>(O, fn(&T) -> T);

impl<T: 'static, E, O: Observer<Vec<T>, E>> Collector<T, E> for Buffers<O, T> {
    #[cfg(feature = "tracing")]
    const OPERATOR: &'static str = "buffer_time";
    const SLACK: u8 = crate::subscription::SLACK;
    type Contents = Vec<T>;

    fn open(&mut self, expected: usize) -> Vec<T> {
        Vec::with_capacity(expected)
    }

    fn copy(&self, value: &T) -> T {
        (self.1)(value)
    }

    #[inline]
    fn add(buffer: &mut Vec<T>, value: T) {
        buffer.push(value);
    }

    #[inline]
    fn size(buffer: &Vec<T>) -> usize {
        buffer.len()
    }

    #[inline]
    fn as_buffer(buffer: &mut Vec<T>) -> Option<&mut Vec<T>> {
        Some(buffer)
    }

    fn finish(&mut self, buffer: Vec<T>) {
        self.0.on_next(buffer);
    }

    fn discard(&mut self, _: Vec<T>) {}

    fn end(self, open: impl Iterator<Item = Vec<T>>, ending: Result<(), E>) {
        flush(self.0, open, ending);
    }
}

/// `Clone::clone` as a value, so that only buffers that can overlap ask their values for `Clone`.
pub(super) struct Copier<S: Observable>(fn(&S::Item) -> S::Item);

impl<S: Observable> Default for Copier<S> {
    fn default() -> Self {
        Self(|_| unreachable!("buffers overlap only after `every`, which sets the copier"))
    }
}

impl<S: Observable> Clone for Copier<S> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<S: Observable> fmt::Debug for Copier<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Copier")
    }
}
