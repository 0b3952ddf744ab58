//! `retry` and `repeat`: one loop, which goes round after an error or after a completion.

use std::time::Duration;

use super::pause::{BackOff, Pause, RepeatWhen, RetryWhen};
use crate::Subscription;
use crate::observable::{Guarded, Handover, Observable, Observer, Pace, end, stateful};
use crate::scheduler::Scheduler;
use crate::subscription::{Container, Kind};

/// The observable that [`retry`](super::RecoveryOperators::retry) returns.
pub type Retry<S, P = BackOff> = Rounds<S, P, true>;

/// The observable that [`repeat`](super::RecoveryOperators::repeat) returns.
pub type Repeat<S, P = BackOff> = Rounds<S, P, false>;

/// Subscribes to its source again and again: a [`Retry`] or a [`Repeat`].
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Rounds<S, P, const RETRY: bool> {
    source: S,
    /// `Clone::clone`. As a bound, it would fail again at each operator that follows.
    copy: fn(&S) -> S,
    /// The most rounds, the first included. `usize::MAX` means no limit.
    limit: usize,
    resets: bool,
    pause: P,
}

impl<S, const RETRY: bool> Rounds<S, BackOff, RETRY> {
    pub(super) fn new(source: S, copy: fn(&S) -> S, limit: usize) -> Self {
        Self {
            source,
            copy,
            limit,
            resets: false,
            pause: BackOff::default(),
        }
    }
}

impl<S, P, const RETRY: bool> Rounds<S, P, RETRY> {
    fn with_pause<New>(self, pause: New) -> Rounds<S, New, RETRY> {
        Rounds {
            source: self.source,
            copy: self.copy,
            limit: self.limit,
            resets: self.resets,
            pause,
        }
    }
}

impl<S, Sch, const RETRY: bool> Rounds<S, BackOff<Sch>, RETRY> {
    /// Waits for `delay` between rounds.
    #[doc(alias = "delay")]
    pub fn after(self, delay: Duration) -> Self {
        self.back_off(delay, delay)
    }

    /// Waits for `first` after the first round, then twice as long each time, up to `longest`.
    pub fn back_off(mut self, first: Duration, longest: Duration) -> Self {
        self.pause.delays = Some((first, longest));
        self
    }

    /// Waits on `scheduler` in place of [`Async`](crate::Async). With no delay it is not used.
    pub fn on<New: Scheduler>(self, scheduler: New) -> Rounds<S, BackOff<New>, RETRY> {
        let delays = self.pause.delays;
        self.with_pause(BackOff { delays, scheduler })
    }
}

impl<S: Observable, P> Retry<S, P> {
    /// Starts the count and the back-off again whenever a value comes.
    #[doc(alias = "resetOnSuccess")]
    pub fn reset_on_success(mut self) -> Self {
        self.resets = true;
        self
    }

    /// Retries when `notifier(error, retry)` sends a value. `retry` counts from 1.
    ///
    /// If the notifier ends first, so does the stream: return [`throw`](crate::sources::throw)
    /// to give up.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     // The error says how long to wait.
    ///     let attempt = m.cold("a#").error(m.time("---|"));
    ///     let patient = attempt.retry(2).when(|retry_after, _| timer(retry_after).fallible());
    ///     m.expect(patient).to_be("a---a---a#").error(m.time("---|"));
    /// });
    /// ```
    #[doc(alias = "retryWhen")]
    pub fn when<N, F>(self, notifier: F) -> Retry<S, RetryWhen<F>>
    where
        N: Observable<Error = S::Error>,
        F: FnMut(S::Error, usize) -> N,
    {
        self.with_pause(RetryWhen(notifier))
    }
}

impl<S: Observable, P> Repeat<S, P> {
    /// Repeats when `notifier(rounds)` sends a value. `rounds` counts those that have completed.
    ///
    /// If the notifier ends first, so does the stream.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    /// use std::time::Duration;
    ///
    /// marbles(|m| {
    ///     let longer = |rounds| timer(Duration::from_millis(rounds as u64));
    ///     m.expect(of(['a']).repeat(4).when(longer)).to_be("aa-a--(a|)");
    /// });
    /// ```
    #[doc(alias = "repeatWhen")]
    pub fn when<N, F>(self, notifier: F) -> Repeat<S, RepeatWhen<F>>
    where
        N: Observable<Error = S::Error>,
        F: FnMut(usize) -> N,
    {
        self.with_pause(RepeatWhen(notifier))
    }
}

impl<S: Observable, P: Pause<S::Error>, const RETRY: bool> Observable for Rounds<S, P, RETRY> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let observer = Guarded::new(observer, subscription);
        if self.limit == 0 {
            return observer.on_complete();
        }
        Runner::run(Box::new(Runner {
            plan: self,
            observer,
            stream: subscription.clone(),
            ended: 0,
            notifier: None,
            pace: Pace::new(),
            may_wait: false,
        }));
    }
}

/// It belongs to whichever observable is running, the source or a notifier, and then moves on.
struct Runner<S: Observable, P: Pause<S::Error>, O, const RETRY: bool> {
    plan: Rounds<S, P, RETRY>,
    observer: Guarded<O>,
    stream: Subscription,
    ended: usize,
    /// What to wait for before the next round.
    notifier: Option<P::Notifier>,
    pace: Pace,
    /// Whether the last round shows that the source misses nothing while we wait for room.
    may_wait: bool,
}

impl<S, P, O, const RETRY: bool> Runner<S, P, O, RETRY>
where
    S: Observable,
    P: Pause<S::Error>,
    O: Observer<S::Item, S::Error>,
{
    /// A round that ends at once comes back to this loop, so the stack does not grow.
    fn run(self: Box<Self>) {
        let mut next = Some(self);
        while let Some(mut runner) = next.filter(|runner| !runner.stream.is_closed()) {
            let stream = runner.observer.part();
            if let Some(gate) = runner.pace.gate(stream).filter(|_| runner.may_wait) {
                let waiter = runner.pace.pause(stream);
                return waiter.wait(&gate, Kind::Iterator, move || runner.run());
            }
            next = Handover::during(|handover| runner.step(handover));
        }
    }

    fn step(mut self: Box<Self>, handover: Handover<Box<Self>>) {
        let part = self.stream.child();
        match self.notifier.take() {
            Some(notifier) => self.wait(notifier, part, handover),
            None => self.subscribe(part, handover),
        }
    }

    fn subscribe(self: Box<Self>, part: Subscription, handover: Handover<Box<Self>>) {
        let (source, round) = ((self.plan.copy)(&self.plan.source), part.clone());
        let observer = stateful(
            self,
            |runner, value| {
                if runner.plan.resets {
                    runner.ended = 0;
                }
                runner.observer.on_next(value);
            },
            move |runner, ending| runner.end_round(ending, &round, handover),
        );
        source.attach(observer, &part);
    }

    fn end_round(
        mut self: Box<Self>,
        ending: Result<(), S::Error>,
        round: &Subscription,
        handover: Handover<Box<Self>>,
    ) {
        self.ended = self.ended.saturating_add(1);
        let is_last = self.ended >= self.plan.limit && self.plan.limit != usize::MAX;
        if ending.is_err() != RETRY || is_last || self.stream.is_closed() {
            return end(self.observer, ending);
        }
        round.unsubscribe();
        self.may_wait = !Container::of(round).listens();
        self.notifier = self.plan.pause.notifier(ending, self.ended);
        // As in RxJS, only `retry` starts its pause before the source's `attach` has returned.
        if RETRY && self.notifier.is_some() {
            self.step(handover);
        } else {
            handover.pass(self, Self::run);
        }
    }

    fn wait(
        self: Box<Self>,
        notifier: P::Notifier,
        part: Subscription,
        handover: Handover<Box<Self>>,
    ) {
        let pause = part.clone();
        let observer = stateful(
            Some((self, handover)),
            move |waiting, _signal| {
                if let Some((runner, handover)) = waiting.take() {
                    pause.unsubscribe();
                    handover.pass(runner, Self::run);
                }
            },
            |waiting, ending| {
                if let Some((runner, _)) = waiting {
                    end(runner.observer, ending);
                }
            },
        );
        notifier.attach(observer, &part);
    }
}
