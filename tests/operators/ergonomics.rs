//! Naming, holding and extending pipelines, on the public API alone.

use std::fmt::Debug;
use std::time::Duration;

use rx_scheduler::observable::stateful;
use rx_scheduler::operators::Alarm;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::ms;

/// A user's operator that is made of others.
trait Settle: Observable<Item = char> {
    fn settle(self) -> impl Observable<Item = char, Error = Self::Error> {
        self.debounce_time(ms(2)).distinct_until_changed()
    }
}

impl<S: Observable<Item = char>> Settle for S {}

/// A user's operator that schedules work of its own: each value now, and again later.
struct Echo<S>(S);

impl<S: Observable<Item: Clone>> Observable for Echo<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        let later = out.clone();
        let echo = move |value: &S::Item| {
            let (out, value) = (later.clone(), value.clone());
            later
                .subscription()
                .add(Async.schedule_after(ms(1), move || out.next(value)));
        };
        self.0.tap(echo).attach(out, &subscription.child());
    }
}

/// A user's time operator, which the table of faults tries: `None` says that the source is silent.
#[derive(Clone)]
pub struct Lulls<S, Sch>(pub S, pub Duration, pub Sch);

impl<S: Observable, Sch: Scheduler> Observable for Lulls<S, Sch> {
    type Item = Option<S::Item>;
    type Error = S::Error;

    fn attach(self, out: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let (out, part) = (Subscriber::new(out, subscription), subscription.child());
        let alarm = Alarm::new(self.2, subscription).pausing_with(&part);
        let next = move |out: &mut Subscriber<_, _>, value| {
            let later = out.clone();
            alarm.set(self.1, move || later.next(None));
            out.next(Some(value));
        };
        self.0
            .attach(stateful(out, next, |out, ending| out.end(ending)), &part);
    }
}

#[test]
fn a_users_time_operator_can_tell_a_pause_from_silence() {
    marbles(|m| {
        let lulls = Lulls(from_iter(0..200).concat(never()), ms(1), Async);
        let slow = lulls.concat_map(|it| of([it]).delay(ms(5)));
        m.expect(slow.filter(Option::is_none).map(|_| 'z'))
            .to_be("1005ms z");
    });
}

#[test]
fn users_write_operators_and_keep_pipelines_in_fields() {
    struct Model {
        letters: BoxObservable<char, &'static str>,
    }
    marbles(|m| {
        let model = Model {
            letters: m.cold("ab---b---c---|").boxed(),
        };
        m.expect(model.letters.clone().settle())
            .to_be("---b-------c-|");
        m.expect(Echo(model.letters.skip(2)))
            .to_be("-----bb--cc--|");
    });
}

#[test]
fn one_call_joins_a_source_that_cannot_fail_to_one_that_can() {
    marbles(|m| {
        let failing = m.cold("--#");
        m.expect(failing.clone().merge(timer(ms(1)).map(|_| 'a').fallible()))
            .to_be("-a#");
        m.expect(of(['a']).fallible().concat(failing)).to_be("a-#");
    });
}

#[test]
fn a_pipeline_is_clone_and_debug_when_its_parts_are() {
    fn describe(pipeline: impl Observable + Clone + Debug) -> String {
        format!("{:?}", pipeline.clone())
    }
    let pipeline = interval(ms(1))
        .debounce_time(ms(1))
        .merge(never())
        .share()
        .buffer_time(ms(1))
        .timeout(ms(1))
        .retry(1)
        .collect::<Vec<_>>();
    assert!(describe(pipeline).contains("BufferTime { source: Share"));

    let with_closures = defer(|| of([1])).map(|n| n + 1).switch_map(|n| of([n]));
    assert_eq!(
        describe(with_closures),
        "SwitchMap { source: Map { source: Defer { .. }, .. }, .. }"
    );
}
