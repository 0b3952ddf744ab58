use std::cell::Cell;
use std::convert::Infallible;
use std::error::Error;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::alarm::Alarm;
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, forward};
use crate::operators::BasicOperators;
use crate::scheduler::{Async, Scheduler};
use crate::sources::{Due, throw};

/// Why a stream with a [`timeout`](super::TimeOperators::timeout) failed.
///
/// # Examples
///
/// ```
/// use rx_scheduler::operators::TimeoutError;
///
/// assert_eq!(TimeoutError::Source("refused").to_string(), "refused");
/// assert_eq!(<TimeoutError>::Elapsed.to_string(), "timed out waiting for a value");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeoutError<E = Infallible> {
    /// No value came in time.
    Elapsed,
    /// The source itself failed.
    Source(E),
}

impl<E: fmt::Display> fmt::Display for TimeoutError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elapsed => f.write_str("timed out waiting for a value"),
            Self::Source(error) => write!(f, "{error:#}"),
        }
    }
}

/// Whatever `E` is, so that `?` also works with a `String` or an `anyhow::Error` inside.
impl<E: fmt::Debug + fmt::Display> Error for TimeoutError<E> {}

// ANCHOR: options
/// The observable that [`timeout`](super::TimeOperators::timeout) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Timeout<S, Then = (), Sch = Async> {
    pub(super) source: S,
    pub(super) first: Due,
    pub(super) each: Duration,
    pub(super) then: Then,
    pub(super) scheduler: Sch,
}

/// Marks a [`Timeout`] that has a [`fall_back`](Timeout::fall_back).
#[derive(Clone, Debug)]
pub struct FallBack<B>(B);
// ANCHOR_END: options

choose_scheduler!(Timeout<S, Then> { source, first, each, then });

impl<S, Then, Sch> Timeout<S, Then, Sch> {
    /// Gives the first value a limit of its own.
    #[doc(alias = "first")]
    pub fn first_within(mut self, limit: Duration) -> Self {
        self.first = Due::After(limit);
        self
    }

    /// Gives the first value until `deadline` on the scheduler's clock.
    pub fn first_by(mut self, deadline: Duration) -> Self {
        self.first = Due::At(deadline);
        self
    }
}

impl<S: Observable, Sch> Timeout<S, (), Sch> {
    /// Switches to `other` instead of failing, so the stream keeps the source's error type.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let (replies, cached) = (m.cold("-a------b|"), m.cold("z|"));
    ///     m.expect(replies.timeout(m.time("---|")).fall_back(cached)).to_be("-a--z|");
    /// });
    /// ```
    #[doc(alias = "with", alias = "timeoutWith")]
    pub fn fall_back<B>(self, other: B) -> Timeout<S, FallBack<B>, Sch>
    where
        B: Observable<Item = S::Item, Error = S::Error>,
    {
        self.rebuild(|source| source, FallBack(other.into_source()))
    }

    fn rebuild<New, Then>(
        self,
        wrap: impl FnOnce(S) -> New,
        then: Then,
    ) -> Timeout<New, Then, Sch> {
        Timeout {
            source: wrap(self.source),
            first: self.first,
            each: self.each,
            then,
            scheduler: self.scheduler,
        }
    }
}

impl<S: Observable, Sch: Scheduler> Observable for Timeout<S, (), Sch> {
    type Item = S::Item;
    type Error = TimeoutError<S::Error>;

    fn attach(self, observer: impl Observer<S::Item, Self::Error>, subscription: &Subscription) {
        let fail = FallBack(throw(TimeoutError::Elapsed));
        self.rebuild(|source| source.map_err(TimeoutError::Source), fail)
            .attach(observer, subscription);
    }
}

impl<S, B, Sch> Observable for Timeout<S, FallBack<B>, Sch>
where
    S: Observable,
    B: Observable<Item = S::Item, Error = S::Error>,
    Sch: Scheduler,
{
    type Item = S::Item;
    type Error = S::Error;

    // ANCHOR: timeout
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let alarm = Alarm::new(self.scheduler.clone(), subscription);
        let source = subscription.child();
        let watchdog = Rc::new(Watchdog {
            out,
            alarm: alarm.pausing_with(&source),
            source,
            fall_back: Cell::new(Some(self.then.0)),
            stage: Cell::new(Stage::First),
        });
        let this = watchdog.clone();
        let each = Some(self.each).filter(|each| !each.is_zero());
        let each = each.unwrap_or(Duration::MAX);
        let observer = forward(watchdog.out.clone(), move |out, value| {
            if this.stage.replace(Stage::Delivering) == Stage::FirstAtOnce {
                this.alarm.clear();
            }
            out.next(value);
            this.stage.set(Stage::Later);
            this.arm(each);
        });
        // Subscribing comes first, so a value that comes at once is never late.
        self.source.attach(observer, &watchdog.source);
        if watchdog.stage.get() == Stage::First {
            let limit = self.first.delay(&self.scheduler);
            if limit.is_zero() {
                watchdog.stage.set(Stage::FirstAtOnce);
            }
            watchdog.arm(limit);
        }
    }
    // ANCHOR_END: timeout
}

// ANCHOR: watchdog
struct Watchdog<B: Observable, Sch> {
    out: Subscriber<B::Item, B::Error>,
    alarm: Alarm<Sch>,
    source: Subscription,
    fall_back: Cell<Option<B>>,
    stage: Cell<Stage>,
}

/// Which value it waits for. The time that a handler takes is not the source's.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    First,
    /// With no delay the alarm may hold a batch open, which the handler must not find there.
    FirstAtOnce,
    Delivering,
    Later,
}

impl<B: Observable, Sch: Scheduler> Watchdog<B, Sch> {
    #[inline]
    fn arm(self: &Rc<Self>, limit: Duration) {
        if limit == Duration::MAX || self.source.is_closed() {
            self.alarm.clear();
        } else if !self.alarm.restart(limit) {
            let this = self.clone();
            trace!(self.out.subscription().scheduling_for("timeout"));
            self.alarm.set(limit, move || this.switch());
        }
    }

    fn switch(&self) {
        if self.stage.get() == Stage::Delivering {
            return;
        }
        self.source.unsubscribe();
        if let Some(other) = self.fall_back.take() {
            other.attach(self.out.clone(), &self.out.subscription().child());
        }
    }
}
// ANCHOR_END: watchdog
