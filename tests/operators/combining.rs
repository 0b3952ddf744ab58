//! What the other source, or the inner one, can do.

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::{Source, marbles};

use crate::support::Log;

#[test]
fn an_error_from_the_other_source_ends_the_stream_and_cancelling_reaches_it() {
    type Stream = BoxObservable<char, &'static str>;
    let joins: [fn(Source, Source) -> Stream; 8] = [
        |s, other| s.merge(other).boxed(),
        |s, other| s.combine_latest(other).map(|pair| pair.0).boxed(),
        |s, other| s.with_latest_from(other).map(|pair| pair.0).boxed(),
        |s, other| s.take_until(other).boxed(),
        |s, other| s.start_with('a').switch_map(move |_| other.clone()).boxed(),
        |s, other| s.start_with('a').merge_map(move |_| other.clone()).boxed(),
        |s, other| s.start_with('a').concat_map(move |_| other.clone()).boxed(),
        |s, other| s.start_with('a').delay_when(move |_| other.clone()).boxed(),
    ];
    for join in joins {
        for (during, expected, subscribed) in [("^", "---#", "^--!"), ("^-!", "-", "^-!")] {
            marbles(|m| {
                let (source, other) = (m.cold("-----|"), m.cold("---#"));
                m.expect_during(join(source.clone(), other.clone()), during)
                    .to_be(expected);
                m.expect_subscriptions(&source, [subscribed]);
                m.expect_subscriptions(&other, [subscribed]);
            });
        }
    }
}

#[test]
fn no_sources_complete_at_once() {
    marbles(|m| {
        let none = Vec::<Source>::new;
        m.expect(merge(none())).to_be("|");
        m.expect(concat(none())).to_be("|");
        m.expect(combine_latest(none())).to_be("|");
    });
}

#[test]
fn start_with_completes_after_the_queue_work_of_its_source() {
    let log = Log::default();
    let seen = log.clone();
    let later = move |n| drop(Queue.schedule(seen.says(["timer", "start"][n as usize])));
    timer(std::time::Duration::ZERO)
        .on(Queue)
        .start_with(1)
        .subscribe_all(later, drop, log.says("|"));
    assert_eq!(log.take(), "start timer |");
}

#[test]
fn many_sources() {
    marbles(|m| {
        let sources = || ["-a---b|", "--c|", "---d|"].map(|marble| m.cold(marble));
        m.expect(merge(sources())).to_be("-acd-b|");
        m.expect(concat(sources())).to_be("-a---b--c---d|");
        m.expect(combine_latest(sources()))
            .to_be("---x-y|")
            .values([('x', vec!['a', 'c', 'd']), ('y', vec!['b', 'c', 'd'])]);
    });
}

#[test]
fn inner_streams_are_switched_limited_or_queued() {
    marbles(|m| {
        let (source, inner) = (m.cold("abc|"), m.cold("---x-|"));
        let project = |inner: Source| move |c| inner.clone().map(move |_| c);
        m.expect(source.clone().merge_map(project(inner.clone())).limit(2))
            .to_be("---ab---c-|");
        m.expect_subscriptions(&inner, ["^----!", "-^----!", "-----^----!"]);
        let inner = m.cold("---x-|");
        m.expect(source.switch_map(project(inner.clone())))
            .to_be("-----c-|");
        m.expect_subscriptions(&inner, ["^!", "-^!", "--^----!"]);
    });
}

#[test]
fn the_takes_leave_their_source_early() {
    marbles(|m| {
        let source = m.cold("-a-b-c|");
        m.expect(source.clone().take(2)).to_be("-a-(b|)");
        m.expect(source.clone().take_while(|c| *c < 'b'))
            .to_be("-a-|");
        m.expect(source.clone().take_while(|c| *c < 'b').inclusive())
            .to_be("-a-(b|)");
        m.expect(source.clone().take_until(m.cold("--x")))
            .to_be("-a|");
        m.expect(source.clone().take_until(m.cold("|")))
            .to_be("-a-b-c|");
        m.expect(source.clone().take_until(of([()]).fallible()))
            .to_be("|");
        m.expect(source.clone().take(0)).to_be("|");
        m.expect_subscriptions(&source, ["^--!", "^--!", "^--!", "^-!", "^-----!"]);
    });
}

#[test]
fn share_runs_from_the_first_subscriber_to_the_last() {
    marbles(|m| {
        let source = m.cold("-a-b-c-d|");
        let shared = source.clone().share();
        m.expect_during(shared.clone(), "^---!").to_be("-a-b");
        m.expect_during(shared.clone(), "--^---!").to_be("---b-c");
        m.expect_during(shared, "-------^")
            .to_be("--------a-b-c-d|");
        m.expect_subscriptions(&source, ["^-----!", "-------^-------!"]);
    });
}

#[test]
fn share_starts_anew_after_an_ending() {
    marbles(|m| {
        let source = m.cold("-a#");
        let shared = source.clone().share();
        m.expect(shared.clone().retry(1)).to_be("-a-a#");
        m.expect(shared.retry(1)).to_be("-a-a#");
        m.expect_subscriptions(&source, ["^-!", "--^-!"]);
    });
}

#[test]
fn a_closure_that_causes_a_switch_silences_its_own_inner_stream() {
    let (log, outer, inner) = (Log::default(), Subject::new(), Subject::new());
    let (seen, again, feed) = (log.clone(), outer.clone(), inner.clone());
    let project = move |n| {
        let again = again.clone();
        feed.clone().map(move |()| n).tap(move |n| {
            if *n == 1 {
                again.next(2);
            }
        })
    };
    outer
        .clone()
        .switch_map(project)
        .subscribe(move |n| seen.push(n));
    outer.next(1);
    inner.next(());
    inner.next(());
    assert_eq!(log.take(), "2");
}

#[test]
fn a_projection_may_push_into_its_own_source() {
    let (log, outer, gate) = (Log::default(), Subject::new(), Subject::new());
    let (seen, again, first) = (log.clone(), outer.clone(), gate.clone());
    let project = move |n| match n {
        1 => first.clone().boxed(),
        2 => {
            again.next(3);
            again.complete();
            of([2]).boxed()
        }
        n => of([n]).boxed(),
    };
    outer
        .clone()
        .concat_map(project)
        .subscribe_all(move |n| seen.push(n), drop, log.says("|"));
    outer.next(1);
    outer.next(2);
    gate.complete();
    assert_eq!(log.take(), "2 3 |");
}
