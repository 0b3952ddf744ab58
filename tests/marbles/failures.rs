//! That a wrong test fails, and what it says.

use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::{host, prelude::*, testing::Marbles};

use crate::failure;

/// A failure's lines after the first, which names the place.
fn report<R>(test: impl FnOnce(&Marbles) -> R) -> Vec<String> {
    let message = failure(|m| drop(test(m)));
    message.lines().skip(1).map(String::from).collect()
}

fn mismatch(sent: &str, expected: &str) -> Vec<String> {
    report(|m| drop(m.expect(m.cold(sent)).to_be(expected)))
}

#[test]
fn a_failure_aligns_the_two_marbles_and_points_at_the_difference() {
    let expected = [
        "expected: -a--b-|",
        "  actual: -a---b|",
        "              ^",
        "first difference: expected b at 4ms, got b at 5ms",
    ];
    assert_eq!(mismatch("-a---b|", "-a--b-|"), expected);
}

#[test]
fn long_gaps_stay_short_and_aligned() {
    let rows = ["expected: a 1000m b--c", "  actual: a 1000m --bc"];
    assert_eq!(mismatch("a 1000m --bc", "a 1000m b--c")[..2], rows);
}

#[test]
fn every_failed_expectation_is_reported_at_its_own_line() {
    let line = line!();
    let message = failure(|m| {
        m.expect(m.cold("a")).to_be("b");
        m.expect(m.cold("a")).to_be("a");
        m.expect_subscriptions(&m.cold("a"), ["^"]);
    });
    let named = [2, 3, 4].map(|n| message.contains(&format!("at {}:{}:", file!(), line + n)));
    assert_eq!(named, [true, false, true]);
}

#[test]
fn any_difference_fails() {
    let marbles = [
        "",
        "a",
        "-a",
        "b",
        "ab",
        "(ab)",
        "(ba)",
        "a|",
        "a#",
        "0.001ms a",
    ];
    for sent in marbles {
        for expected in marbles.into_iter().filter(|expected| *expected != sent) {
            assert!(mismatch(sent, expected)[3].starts_with("first difference"));
        }
    }
}

#[test]
fn values_get_their_names_from_the_map_or_a_legend() {
    let report = report(|m| {
        let source = m.cold("ab").values([('a', 10), ('b', 25)]);
        m.expect(source).to_be("xy").values([('x', 10), ('y', 20)]);
    });
    assert_eq!(report[..2], ["expected: xy", "  actual: xA"]);
    assert_eq!(report[4..], ["  x = 10", "  y = 20", "  A = 25"]);
}

#[test]
fn errors_are_compared() {
    let wrong = report(|m| drop(m.expect(m.cold("#").error(500)).to_be("#").error(404)));
    assert!(wrong[3].ends_with("expected error 404 at 0ms, got error 500 at 0ms"));
    let unsaid = report(|m| drop(m.expect(m.cold("#").error(500)).to_be("#")));
    assert!(unsaid[3].contains(r#"expected error "error""#));
}

#[test]
fn values_that_only_print_alike_are_explained() {
    let report = report(|m| m.expect(of([f64::NAN])).to_equal(of([f64::NAN])));
    assert!(report.contains(&"(they print alike, but are not equal)".to_owned()));
}

#[test]
fn a_difference_in_an_inner_stream_fails() {
    let report = report(|m| {
        let inner = m.cold("-a|");
        let outer = m.cold("-o").map(move |_| inner.clone());
        m.expect_nested(outer, "^")
            .to_be("-x")
            .inner([('x', m.cold("a-|"))]);
    });
    assert_eq!(report[5], "  A = [a at 1ms, completion at 2ms]");
}

#[test]
fn subscriptions_are_drawn_and_counted() {
    let subscriptions = |expected: &[&str]| {
        report(|m| {
            let source = m.cold("---|");
            m.expect(source.clone()).to_be("---|");
            m.expect_subscriptions(&source, expected.iter().copied());
        })
    };
    assert_eq!(
        subscriptions(&["^-!"])[1..],
        ["expected: ^-!", "  actual: ^--!"]
    );
    assert_eq!(
        subscriptions(&[])[0],
        "subscription 1 differs (0 expected, 1 made)"
    );
    assert_eq!(
        subscriptions(&["^--!", "^"])[0],
        "subscription 2 differs (2 expected, 1 made)"
    );
}

#[test]
fn events_that_no_marble_can_show_are_flagged() {
    let report = report(|m| {
        drop(
            m.expect(interval(Duration::from_micros(10)).take(2))
                .to_be(""),
        )
    });
    assert!(report[3].starts_with("(not to scale"), "{report:#?}");
}

#[test]
fn a_long_stream_is_drawn_only_around_the_difference() {
    let run = "a-".repeat(10_000);
    let report = mismatch(&format!("{run}b{run}"), &format!("{run}c{run}"));
    assert!(report.concat().len() < 600);
    assert_eq!(report[1].find('b'), report[2].find('^'));
}

#[test]
fn an_unfinished_expectation_fails() {
    assert!(report(|m| drop(m.expect(of([1]))))[0].contains("add `to_be`"));
    assert!(report(|m| std::mem::forget(m.expect(of([1]))))[0].contains("add `to_be`"));
}

#[test]
fn animate_cannot_be_called_twice() {
    assert!(failure(|m| (0..2).for_each(|_| m.animate("x"))).contains("only once"));
}

#[test]
fn endless_work_is_named() {
    fn endless<S: Observable>(stream: S) -> String {
        failure(|m| {
            m.callback_limit(1000);
            m.expect(stream.map(|_| 0).map_err(|_| 0)).to_be("");
        })
    }
    let ticks = interval(Duration::ZERO);
    assert!(endless(ticks).contains("never went idle: an interval"));
    assert!(endless(ticks.on(Asap)).contains("never went idle: asap work"));
    assert!(endless(ticks.on(AnimationFrame)).contains("never went idle: frames"));
    assert!(endless(ticks.on(Queue)).contains("never went idle: a stream keeps sending"));
    assert!(endless(from_iter(0..)).contains("never went idle: a stream keeps sending"));
}

#[test]
fn a_wake_up_that_never_comes_is_named() {
    let mut kept = None;
    let message =
        failure(|_| kept = Some(host::current().waker(Rc::new(|| {}), &Subscription::new())));
    assert!(message.contains("waiting for a future or another thread"));
}

#[test]
fn endless_resubscribing_is_named() {
    for source in [Marbles::cold, Marbles::hot] {
        let message = failure(|m| {
            m.callback_limit(1000);
            m.expect(source(m, "-#").retry(usize::MAX)).to_be("");
        });
        assert!(message.contains("never went idle: a source keeps being subscribed to"));
    }
}
