//! `group_by`, and the two ways to share.

use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::{Log, ms};

#[test]
fn groups_end_in_the_order_in_which_they_began_and_then_their_stream_does() {
    let log = Log::default();
    let ended = log.clone();
    let groups = from_iter("dbcadb".chars()).group_by(|c| *c);
    let watch = move |group: rx_scheduler::operators::Group<char, char>| {
        let (key, ended) = (*group.key(), ended.clone());
        group
            .collect()
            .subscribe(move |all: String| ended.push(format!("{key}:{all}")));
    };
    groups.subscribe_all(watch, drop, log.says("|"));
    assert_eq!(log.take(), "d:dd b:bb c:c a:a |");
}

#[test]
fn an_idle_group_completes_and_its_key_starts_a_new_one() {
    marbles(|m| {
        let groups = m.cold("-a-Ab-----c--|").group_by(char::is_ascii_uppercase);
        let sizes = groups
            .expire_after(ms(4))
            .merge_map(|it| it.reduce(0, |n, _| n + 1));
        m.expect(sizes).to_be("-------12----(1|)");
    });
}

#[test]
fn the_source_stays_for_as_long_as_any_group_has_a_subscriber() {
    marbles(|m| {
        let source = m.cold("-aAbBcC-d-|");
        let first = source.clone().group_by(char::is_ascii_uppercase).take(1);
        m.expect(first.merge_map(|it| it.take(3)))
            .to_be("-a-b-(c|)");
        m.expect_subscriptions(&source, ["^----!"]);
    });
}

#[test]
fn expired_groups_are_freed_while_the_stream_lives() {
    let (event_loop, keys, token) = (EventLoop::virtual_time(), Subject::new(), Rc::new(()));
    let groups = keys.clone().group_by(|key: &(u32, Rc<()>)| key.clone());
    let groups = groups.expire_after(ms(5)).merge_map(|it| it);
    let subscription = event_loop.run(|| {
        let subscription = groups.subscribe(drop);
        (0..1000).for_each(|n| keys.next((n, token.clone())));
        subscription
    });
    assert!(Rc::strong_count(&token) == 1 && !subscription.is_closed());
}

#[test]
fn a_replay_keeps_its_source_unless_told_to_reset() {
    marbles(|m| {
        let source = m.cold("-a-b-c-d|");
        let reset = source.clone().share_replay(2).reset_when_unused();
        m.expect_during(reset.clone(), "^---!").to_be("-a-b");
        m.expect_during(reset.clone(), "------^")
            .to_be("-------a-b-c-d|");
        m.expect_during(reset, "20ms ^").to_be("20ms (cd|)");
        m.expect_subscriptions(&source, ["^---!", "------^-------!"]);
    });
}

#[test]
fn a_replay_starts_anew_after_an_error_and_forgets_what_is_stale() {
    marbles(|m| {
        let failing = m.cold("-a#").share_replay(1);
        m.expect(failing.clone()).to_be("-a#");
        m.expect_during(failing, "----^").to_be("-----a#");

        let recent = m.cold("-a--b---|").share_replay(9).window(ms(3));
        m.expect(recent.clone()).to_be("-a--b---|");
        m.expect_during(recent, "-----^").to_be("-----b--|");
    });
}

#[test]
fn a_replay_that_nobody_can_subscribe_to_stops_its_source() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
    let ticks = interval(ms(1))
        .finalize(log.says("stopped"))
        .share_replay(1);
    event_loop.enter(|| ticks.clone().take(1).subscribe(drop));
    event_loop.run_for(ms(10));
    assert_eq!(log.take(), "");
    drop(ticks);
    assert!(log.take() == "stopped" && event_loop.is_idle());
    assert!(
        from_iter(0..)
            .share_replay(1)
            .take(3)
            .subscribe(drop)
            .is_closed()
    );
}

#[test]
fn a_source_that_cannot_be_cloned_is_subscribed_to_once_and_its_ending_is_kept() {
    marbles(|m| {
        let source = m.cold("-a-b-c-#");
        let shared = source.clone().boxed_once().share();
        m.expect_during(shared.clone(), "^-!").to_be("-a");
        m.expect_during(shared.clone(), "----^").to_be("----bc-#");
        m.expect_during(shared, "---------^").to_be("---------#");
        m.expect_subscriptions(&source, ["^------!"]);

        let cached = m.cold("-a-#").boxed_once().share_replay(1);
        m.expect(cached.clone()).to_be("-a-#");
        m.expect_during(cached, "-----^").to_be("-----(a#)");
    });
}

#[test]
fn a_subject_says_who_is_waiting() {
    let subject = Subject::<u8>::new();
    subject.clone().subscribe(drop);
    let stuck = subject
        .clone()
        .concat_map(|_| never::<u8, _>())
        .subscribe(drop);
    (0..5).for_each(|n| subject.next(n));
    assert_eq!(
        format!("{subject:?}"),
        "Subject { state: open, subscribers: 2, behind: 1, queued_for_them: 4 }"
    );
    stuck.unsubscribe();

    let (log, inside) = (Log::default(), subject.clone());
    let seen = log.clone();
    subject.clone().take(1).subscribe(move |n| {
        inside.next(n);
        seen.push(format!("{inside:?}"));
    });
    subject.next(1);
    assert_eq!(log.take(), "Subject { state: delivering, waiting: 1 }");

    let replay = BehaviorSubject::<u8, ()>::new(0);
    replay.error(());
    assert_eq!(
        format!("{replay:?}"),
        "BehaviorSubject { remembered: 1, state: failed, subscribers: 0 }"
    );
}
