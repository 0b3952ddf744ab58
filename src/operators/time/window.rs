use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::spans::{Collector, Plan, collect_in_spans};
use crate::observable::{BoxObservable, Fork, Guarded, Observable, Observer, Subject, end};
use crate::scheduler::{Async, Scheduler};
use crate::{Subscription, SubscriptionGuard};

/// The observable that [`window_time`](super::TimeOperators::window_time) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct WindowTime<S, Sch = Async> {
    pub(super) source: S,
    pub(super) plan: Plan,
    pub(super) scheduler: Sch,
}

choose_scheduler!(WindowTime<S> { source, plan });

impl<S, Sch> WindowTime<S, Sch> {
    /// Completes a window early when it has had `max_size` values.
    ///
    /// With [`every`](Self::every) this leaves gaps, as in RxJS. The next window still opens only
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
    ///     let windows = source.window_time(five).every(five).max_size(2);
    ///     m.expect(windows.merge_map(|window| window)).to_be("-ab---de-|");
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "maxWindowSize")]
    pub fn max_size(mut self, max_size: usize) -> Self {
        self.plan.set_max_size(max_size);
        self
    }

    /// Opens a window every `period`, not as the last one ends. They may overlap or leave gaps.
    ///
    /// One that [`max_size`](Self::max_size) ends early is not replaced, which can leave a gap too.
    #[doc(alias = "windowCreationInterval")]
    pub fn every(mut self, period: Duration) -> Self {
        self.plan.every = Some(period);
        self
    }
}

impl<S: Observable<Item: Clone, Error: Clone>, Sch: Scheduler> Observable for WindowTime<S, Sch> {
    type Item = BoxObservable<S::Item, S::Error>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        // The source and the timers go on while the stream of windows, or any one, needs them.
        let out = Guarded::new(observer, subscription);
        let (fork, feed, lease) = Fork::leased(subscription);
        let windows = Windows { out, lease, fork };
        collect_in_spans(self.source, self.plan, self.scheduler, windows, &feed);
    }
}

/// One window's claim on the source. It lapses when the window ends, or when nobody holds it.
type Lease = Cell<Option<Rc<SubscriptionGuard>>>;

/// A window as it is handed out. Its subscribers hold its lease too.
#[derive(Clone)]
struct Window<T: Clone + 'static, E: Clone + 'static>(Subject<T, E>, Rc<Lease>, Rc<Fork>);

impl<T: Clone, E: Clone> Observable for Window<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let Self(values, lease, fork) = self;
        values.attach(observer, subscription);
        // Its source has stopped without an ending, as it does when its host has gone.
        let is_stopped = lease.take().map(|held| lease.set(Some(held))).is_none();
        if is_stopped && !subscription.is_closed() {
            subscription.end_stream();
        }
        subscription.add_teardown(move || drop(lease));
        fork.add(subscription);
    }
}

/// The side of a window that is filled, and how many values it has had.
struct Filling<T: Clone + 'static, E: Clone + 'static>(Subject<T, E>, Weak<Lease>, usize);

impl<T: Clone, E: Clone> Drop for Filling<T, E> {
    fn drop(&mut self) {
        drop(self.1.upgrade().and_then(|lease| lease.take()));
    }
}

struct Windows<O> {
    out: Guarded<O>,
    lease: Weak<SubscriptionGuard>,
    fork: Rc<Fork>,
}

impl<T, E, O> Collector<T, E> for Windows<O>
where
    T: Clone + 'static,
    E: Clone + 'static,
    O: Observer<BoxObservable<T, E>, E>,
{
    #[cfg(feature = "tracing")]
    const OPERATOR: &'static str = "window_time";
    type Contents = Filling<T, E>;

    fn open(&mut self, _: usize) -> Filling<T, E> {
        let lease = Rc::new(Cell::new(self.lease.upgrade()));
        let filling = Filling(Subject::new(), Rc::downgrade(&lease), 0);
        let window = Window(filling.0.clone().into_source(), lease, self.fork.clone());
        self.out.on_next(window.boxed());
        filling
    }

    fn copy(&self, value: &T) -> T {
        value.clone()
    }

    #[inline]
    fn add(window: &mut Filling<T, E>, value: T) {
        window.0.next(value);
        window.2 += 1;
    }

    fn size(window: &Filling<T, E>) -> usize {
        window.2
    }

    fn finish(&mut self, window: Filling<T, E>) {
        window.0.complete();
    }

    fn added(&self) {
        self.fork.delivered();
    }

    fn end(self, open: impl Iterator<Item = Filling<T, E>>, ending: Result<(), E>) {
        open.for_each(|window| end(window.0.clone(), ending.clone()));
        end(self.out, ending);
    }
}
