//! `retry`, `repeat`, `catch_error` and `finalize`.

use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::{Source, marbles};

use crate::support::{Log, fail, ms, panic_message};

#[test]
fn retry_counts_retries_and_repeat_counts_rounds() {
    marbles(|m| {
        let failing = m.cold("-a#");
        m.expect(failing.clone().retry(2)).to_be("-a-a-a#");
        m.expect_subscriptions(&failing, ["^-!", "--^-!", "----^-!"]);
        m.expect(m.cold("-a|").repeat(2)).to_be("-a-a|");
        m.expect(m.cold("-a|").repeat(0)).to_be("|");
        m.expect(m.cold("-a|").retry(2)).to_be("-a|");
        m.expect(m.cold("-a#").repeat(2)).to_be("-a#");
    });
}

#[test]
fn pauses_are_fixed_or_double_up_to_the_longest() {
    marbles(|m| {
        m.expect(m.cold("a#").retry(2).after(ms(2)))
            .to_be("a--a--a#");
        m.expect(m.cold("a|").repeat(3).after(ms(2)))
            .to_be("a--a--a|");
        m.expect(m.cold("a#").retry(4).back_off(ms(1), ms(5)))
            .to_be("a-a--a----a-----a#");
    });
}

#[test]
fn a_back_off_with_no_longest_delay_does_not_overflow() {
    let event_loop = EventLoop::virtual_time();
    let stream = throw("failed")
        .retry(usize::MAX)
        .back_off(ms(1), Duration::MAX);
    let subscription = event_loop.run(|| stream.subscribe_all(|()| {}, drop, || {}));
    assert!(event_loop.now() > ms(1 << 40));
    assert!(!subscription.is_closed());
}

#[test]
fn a_value_resets_the_count_on_request() {
    marbles(|m| {
        let rounds = ["-#", "a#", "b#", "-#"].map(|marble| m.cold(marble));
        let next = std::rc::Rc::new(std::cell::RefCell::new(rounds.into_iter()));
        let source = defer(move || next.borrow_mut().next().unwrap());
        m.expect(source.retry(1).reset_on_success()).to_be("-ab-#");
    });
}

#[test]
fn the_notifier_starts_the_next_round_or_ends_the_stream() {
    for (notifier, retried, repeated) in [
        ("--x-x", "a--a#", "a--a|"),
        ("--|", "a--|", "a--|"),
        ("--#", "a--#", "a--#"),
    ] {
        marbles(|m| {
            let (first, second) = (m.cold(notifier), m.cold(notifier));
            m.expect_subscriptions(&first, ["-^-!"]);
            m.expect(m.cold("a#").retry(1).when(move |error, retry| {
                assert_eq!((error, retry), ("error", 1));
                first.clone()
            }))
            .to_be(retried);
            m.expect(m.cold("a|").repeat(2).when(move |_| second.clone()))
                .to_be(repeated);
        });
    }
}

#[test]
fn cancelling_reaches_a_pause_or_a_replacement() {
    marbles(|m| {
        let (source, other) = (m.cold("a#"), m.cold("-x---y"));
        m.expect_during(source.clone().retry(1).after(ms(5)), "^--!")
            .to_be("a");
        m.expect_subscriptions(&source, ["^!"]);
        m.expect_subscriptions(&other, ["-^-!"]);
        m.expect_during(m.cold("a#").catch_error(|_| other), "^--!")
            .to_be("a-x");
    });
}

#[test]
fn a_round_is_torn_down_before_the_next_begins() {
    let log = Log::default();
    let round = |log: &Log| {
        let log = log.clone();
        create(move |out: Subscriber<(), ()>| {
            log.push("start");
            out.subscription().add_teardown(log.says("stop"));
            out.error(());
        })
    };
    round(&log).retry(1).subscribe_all(drop, drop, || {});
    assert_eq!(log.take(), "start stop start stop");
    let second = round(&log);
    round(&log)
        .catch_error(|()| second)
        .subscribe_all(drop, drop, || {});
    assert_eq!(log.take(), "start stop start stop");
}

#[test]
fn a_round_that_ends_later_is_torn_down_before_the_next_begins() {
    let log = Log::default();
    let round = |source: Source| {
        let log = log.clone();
        defer(move || {
            log.push("start");
            source.clone().finalize(log.says("stop"))
        })
    };
    marbles(|m| {
        m.expect(round(m.cold("-#")).retry(1)).to_be("--#");
    });
    assert_eq!(log.take(), "start stop start stop");
    marbles(|m| {
        m.expect(round(m.cold("-|")).repeat(2)).to_be("--|");
    });
    assert_eq!(log.take(), "start stop start stop");
}

#[test]
fn finalize_runs_once_after_every_kind_of_end() {
    let log = Log::default();
    let start = |source: BoxObservable<u8, ()>| {
        let failed = log.says("error");
        source
            .finalize(log.says("inner"))
            .finalize(log.says("outer"))
            .subscribe_all(|_| fail("boom"), move |()| failed(), log.says("complete"))
    };
    start(empty().boxed()).unsubscribe();
    assert_eq!(log.take(), "complete inner outer");
    start(throw(()).boxed());
    assert_eq!(log.take(), "error inner outer");
    let subscription = start(never().boxed());
    assert_eq!(log.take(), "");
    subscription.unsubscribe();
    assert_eq!(log.take(), "inner outer");
    panic_message(|| start(of([1]).fallible().boxed()));
    assert_eq!(log.take(), "inner outer");
}
