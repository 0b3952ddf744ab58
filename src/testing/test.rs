//! One marble test: making its sources, running its clock and checking its expectations.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::fmt;
use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

use super::error::or_fail;
use super::host::TestHost;
use super::idle::run_until_idle;
use super::source::Script;
use super::{Expect, Recording, Source, Timeline, parse, report};
use crate::host::{self, Host};
#[cfg(feature = "tracing")]
use crate::observable::SubscribedAt;
use crate::observable::{Observable, Subject, Subscriber};
use crate::operators::BasicOperators;
use crate::{EventLoop, Subscription};

const CALLBACK_LIMIT: u64 = 500_000;
/// What each event of a source adds to the limit, so that a long marble is not taken for a loop.
const CALLBACKS_PER_EVENT: u64 = 20;

/// Runs a marble test: calls `test`, runs virtual time until nothing is pending, and checks every
/// expectation. The [module](super) has the syntax.
///
/// # Panics
///
/// If an expectation fails or is unfinished, a marble is malformed, or the test never goes idle.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(m.cold("-a-b-c|").take(2)).to_be("-a-(b|)");
/// });
/// ```
#[track_caller]
#[doc(alias = "TestScheduler", alias = "run")]
pub fn marbles(test: impl FnOnce(&mut Marbles)) {
    let event_loop = EventLoop::virtual_time();
    let host = TestHost::new(event_loop.enter(host::current), CALLBACK_LIMIT);
    let mut marbles = Marbles {
        event_loop,
        host: host.clone(),
        unplayed: RefCell::default(),
        checks: RefCell::default(),
    };
    host.enter(|| test(&mut marbles));
    marbles.flush();
}

/// Says what is wrong, if anything is.
pub(super) type Check = Box<dyn Fn() -> Option<String>>;

type PlacedCheck = (&'static Location<'static>, Rc<RefCell<Check>>);

/// The helpers that [`marbles`] hands to a test.
///
/// Every method that takes a marble panics, at the caller's line, if it is malformed.
#[doc(alias = "RunHelpers")]
pub struct Marbles {
    event_loop: EventLoop,
    host: Rc<TestHost>,
    /// Hot sources that start at the next flush.
    unplayed: RefCell<Vec<Rc<Script>>>,
    checks: RefCell<Vec<PlacedCheck>>,
}

impl Marbles {
    /// Makes a source that plays `marble` from its start for each subscriber.
    ///
    /// # Examples
    ///
    /// ```
    /// rx_scheduler::testing::marbles(|m| {
    ///     m.expect_during(m.cold("a-b|"), "--^").to_be("--a-b|");
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "createColdObservable")]
    pub fn cold(&self, marble: &str) -> Source {
        let timeline = self.timeline(marble);
        or_fail(timeline.forbid(
            "^",
            "a cold source starts when it is subscribed to: use `hot`",
        ));
        Source::new(timeline, None, self.host.clone())
    }

    /// Makes a source that plays `marble` once, whoever is listening. `^` marks time zero.
    ///
    /// # Examples
    ///
    /// ```
    /// rx_scheduler::testing::marbles(|m| {
    ///     m.expect(m.hot("a-^-b|")).to_be("--b|");
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "createHotObservable")]
    pub fn hot(&self, marble: &str) -> Source {
        let source = Source::new(
            self.timeline(marble),
            Some(Subject::new()),
            self.host.clone(),
        );
        self.unplayed.borrow_mut().push(source.script.clone());
        source
    }

    /// The time that the characters before the `|` take, leading spaces apart.
    ///
    /// # Examples
    ///
    /// ```
    /// rx_scheduler::testing::marbles(|m| assert_eq!(m.time("  ---|").as_millis(), 3));
    /// ```
    #[track_caller]
    #[doc(alias = "createTime")]
    pub fn time(&self, marble: &str) -> Duration {
        or_fail(parse::time(marble))
    }

    /// Has a frame come at each value of `marble`, and at no other time. Without this, frames
    /// come every 16 ms.
    ///
    /// # Panics
    ///
    /// If it is called twice.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.animate("            ---x---x");
    ///     let source = m.cold("  -a---b--");
    ///     let expected = "       ---a---b";
    ///     m.expect(source.observe_on(AnimationFrame)).to_be(expected);
    /// });
    /// ```
    #[track_caller]
    pub fn animate(&self, marble: &str) {
        let timeline = self.timeline(marble);
        or_fail(timeline.forbid("|#", "frames neither complete nor fail"));
        or_fail(timeline.forbid_history());
        let is_first = self.host.animate(timeline.events().map(|(time, _)| time));
        assert!(is_first, "`animate` can be called only once in a test");
    }

    /// Subscribes to `stream` at time zero. Follow it with [`to_be`](Expect::to_be).
    #[track_caller]
    #[doc(alias = "expectObservable")]
    pub fn expect<S: Observable>(&self, stream: S) -> Expect<'_, S::Item, S::Error> {
        self.expect_during(stream, "^")
    }

    /// Like [`expect`](Self::expect), but subscribes at the `^` of `subscription` (or at zero) and
    /// unsubscribes at its `!`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.expect_during(interval(m.time("--|")), "-^----!").to_be("---0-1");
    /// });
    /// ```
    #[track_caller]
    pub fn expect_during<S: Observable>(
        &self,
        stream: S,
        subscription: &str,
    ) -> Expect<'_, S::Item, S::Error> {
        let [start, end] = or_fail(parse::subscription(subscription));
        let (start, subscription) = (start.unwrap_or_default(), Subscription::new());
        self.host.subscriptions.add(subscription.clone());
        let actual = self.record(stream, start, &subscription);
        if let Some(end) = end {
            let subscription = subscription.clone();
            self.host.after(end, move |_| subscription.unsubscribe());
        }
        let unfinished = "nothing is expected of this stream: add `to_be` or `to_equal`\n";
        let check = self.check(Box::new(|| Some(unfinished.to_owned())));
        Expect {
            test: self,
            check,
            actual,
            start,
            subscription,
        }
    }

    /// Like [`expect_during`](Self::expect_during), for a stream of streams. Each inner one is
    /// subscribed to as it arrives, and outlasts the `!`. Say what they should send with
    /// [`inner`](super::Expected::inner).
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let echoes = m.cold("-a--b|").map(|letter| of([letter, letter]));
    ///     let inner = [('x', m.cold("(aa|)")), ('y', m.cold("(bb|)"))];
    ///     m.expect_nested(echoes, "^").to_be("-x--y|").inner(inner);
    /// });
    /// ```
    #[track_caller]
    pub fn expect_nested<S, Inner>(
        &self,
        stream: S,
        subscription: &str,
    ) -> Expect<'_, Recording<Inner::Item, Inner::Error>, S::Error>
    where
        S: Observable<Item = Inner>,
        Inner: Observable,
    {
        let host = self.host.clone();
        trace!(let at = Some(Location::caller()));
        let recordings = stream.map(move |inner| {
            trace!(let inner = SubscribedAt(inner, at));
            let recording = Recording::of(Vec::new());
            recording.record(inner, &host, host.now(), &host.subscriptions);
            recording
        });
        self.expect_during(recordings, subscription)
    }

    /// Expects `source` to be subscribed to once for each marble, in this order, from its `^` to
    /// its `!`. A marble with no `^` stands for no subscription.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let source = m.cold("--a--b|");
    ///     m.expect(source.clone().take(1)).to_be("--(a|)");
    ///     m.expect_subscriptions(&source, ["^-!"]);
    /// });
    /// ```
    #[track_caller]
    #[doc(alias = "expectSubscriptions")]
    pub fn expect_subscriptions<'a, T, E>(
        &self,
        source: &Source<T, E>,
        marbles: impl IntoIterator<Item = &'a str>,
    ) {
        let mut expected = Vec::new();
        for marble in marbles {
            let [start, end] = or_fail(parse::subscription(marble));
            expected.extend(start.map(|start| (start, end)));
        }
        let script = source.script.clone();
        self.check(Box::new(move || {
            report::subscriptions(&expected, &script.log.borrow())
        }));
    }

    /// Sets how many callbacks a flush may take before the test fails for never going idle.
    ///
    /// It starts at 500,000, and every event of a source made later adds 20.
    ///
    /// # Examples
    ///
    /// ```should_panic
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     m.callback_limit(100);
    ///     m.expect(interval(m.time("-|"))).to_be("-012");
    /// });
    /// ```
    #[doc(alias = "maxFrames")]
    pub fn callback_limit(&self, limit: u64) {
        self.host.limit.set(limit);
    }

    /// Runs virtual time until nothing is pending, and checks the expectations so far.
    ///
    /// [`marbles`] does this at the end. Call it yourself to look at side effects. The clock does
    /// not go back afterwards: sources count from then, and expected marbles still from zero.
    ///
    /// # Panics
    ///
    /// If an expectation is not met, or the test never goes idle.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let work = Async.schedule_after(m.time("---|"), || {});
    ///     m.flush();
    ///     assert!(work.is_closed());
    /// });
    /// ```
    #[track_caller]
    pub fn flush(&mut self) {
        self.start_hot_sources();
        run_until_idle(&self.event_loop, &self.host);
        let checks = self.checks.take().into_iter();
        let failures = Vec::from_iter(checks.filter_map(|(place, check)| {
            let problem = check.borrow()()?;
            Some(format!("marble test failed at {place}\n{problem}"))
        }));
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    /// What comes before a `^` is sent at once, oldest first, ahead of any expectation.
    fn start_hot_sources(&self) {
        let mut history = Vec::new();
        for script in self.unplayed.take() {
            if let Some(subject) = script.subject.clone() {
                let out = Subscriber::new(subject, &self.host.subscriptions.child());
                history.extend(
                    script
                        .timeline
                        .history()
                        .map(|(ago, event)| (ago, event, out.clone())),
                );
                script.play(&out);
            }
        }
        history.sort_by_key(|(ago, ..)| Reverse(*ago));
        self.host.enter(|| {
            history
                .into_iter()
                .for_each(|(_, event, out)| out.notify(event))
        });
    }

    #[track_caller]
    fn timeline(&self, marble: &str) -> Timeline {
        let timeline: Timeline = or_fail(marble.parse());
        let allowance = timeline.events().count() as u64 * CALLBACKS_PER_EVENT;
        self.callback_limit(self.host.limit.get().saturating_add(allowance));
        timeline
    }

    /// Records `stream` from `start` until `subscription` closes.
    pub(super) fn record<S: Observable>(
        &self,
        stream: S,
        start: Duration,
        subscription: &Subscription,
    ) -> Recording<S::Item, S::Error> {
        trace!(let stream = SubscribedAt(stream, subscription.at()));
        let recording = Recording::of(Vec::new());
        let (shared, host, subscription) =
            (recording.clone(), self.host.clone(), subscription.clone());
        self.host.after(start, move |_| {
            shared.record(stream, &host, Duration::ZERO, &subscription)
        });
        recording
    }

    #[track_caller]
    fn check(&self, check: Check) -> Rc<RefCell<Check>> {
        let check = Rc::new(RefCell::new(check));
        self.checks
            .borrow_mut()
            .push((Location::caller(), check.clone()));
        check
    }
}

impl Drop for Marbles {
    fn drop(&mut self) {
        self.host.shut_down();
    }
}

impl fmt::Debug for Marbles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Marbles")
            .field("now", &self.host.now())
            .finish_non_exhaustive()
    }
}
