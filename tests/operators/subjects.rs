//! The subjects that remember.

use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::{Log, ms};

#[test]
fn replay_is_limited_by_size_or_by_age() {
    let new = ReplaySubject::new;
    for (subject, expected) in [
        (new(), "------(abc)d|"),
        (new().max_size(2), "------(bc)-d|"),
        (new().window(ms(4)), "------(bc)-d|"),
        (new().window(ms(3)).on(Queue), "------c----d|"),
        (new().window(ms(0)), "-----------d|"),
    ] {
        marbles(|m| {
            m.cold("-a-b-c-----d|").subscribe_with(subject.clone());
            m.expect_during(subject, "------^").to_be(expected);
        });
    }
}

#[test]
fn after_an_ending_only_a_replay_subject_sends_values() {
    for (input, replayed, ending) in [("a|b", "---(a|)", "---|"), ("a#b", "---(a#)", "---#")] {
        marbles(|m| {
            let (replay, behavior) = (ReplaySubject::new(), BehaviorSubject::new('s'));
            m.cold(input).subscribe_with(replay.clone());
            m.cold(input).subscribe_with(behavior.clone());
            m.expect_during(replay.clone(), "---^").to_be(replayed);
            m.expect_during(behavior.clone(), "---^").to_be(ending);
            m.flush();
            behavior.next('z');
            assert_eq!(behavior.value(), 'a');
        });
    }
}

#[test]
fn a_behavior_subject_sends_its_current_value_until_cancelled() {
    marbles(|m| {
        let subject = BehaviorSubject::new('s');
        m.cold("--a--b--c|").subscribe_with(subject.clone());
        m.expect(subject.clone()).to_be("s-a--b--c|");
        m.expect_during(subject, "---^--!").to_be("---a-b");
    });
}

#[test]
fn a_value_pushed_during_a_replay_comes_after_it() {
    let (log, subject) = (Log::default(), ReplaySubject::new());
    subject.next(1);
    subject.next(2);
    let (seen, again) = (log.clone(), subject.clone());
    subject.clone().subscribe(move |n| {
        seen.push(n);
        if n < 3 {
            again.next(n + 2);
        }
    });
    subject.complete();
    assert_eq!(log.take(), "1 2 3 4");
}

#[test]
fn a_subscriber_that_joins_during_a_delivery_gets_the_value_at_once_and_once() {
    let (log, subject) = (Log::default(), BehaviorSubject::new(1));
    let (seen, again) = (log.clone(), subject.clone());
    subject
        .clone()
        .switch_map(move |_| of([()]).with_latest_from(again.clone()).map(|pair| pair.1))
        .subscribe(move |n| seen.push(n));
    subject.next(2);
    subject.complete();
    assert_eq!(log.take(), "1 2");
}

#[test]
fn forgotten_values_are_freed() {
    let (event_loop, value) = (EventLoop::virtual_time(), Rc::new(()));
    let by_size = ReplaySubject::<_>::new().max_size(2);
    let by_age = ReplaySubject::<_>::new().window(ms(3));
    for _ in 0..10 {
        by_size.next(value.clone());
        event_loop.enter(|| by_age.next(value.clone()));
        event_loop.run_for(ms(1));
    }
    assert_eq!(Rc::strong_count(&value), 1 + 2 + 3);
}
