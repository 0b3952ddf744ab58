//! Sources, expectations and the helpers around them.

use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::testing::{Marbles, marbles};
use rx_scheduler::{host, prelude::*};

#[test]
fn a_cold_source_starts_again_for_each_subscriber() {
    marbles(|m| {
        let source = m.cold("-a-b|");
        m.expect(source.clone()).to_be("-a-b|");
        m.expect_during(source.clone(), "--^--!").to_be("---a");
        m.expect_subscriptions(&source, ["^---!", "--^--!"]);
    });
}

#[test]
fn a_hot_source_plays_once() {
    marbles(|m| {
        let source = m.hot("a-^-b-c-#");
        m.expect(source.clone()).to_be("--b-c-#");
        m.expect_during(source.clone(), "---^").to_be("----c-#");
        m.expect_during(source.clone(), "9ms ^").to_be("9ms #");
        m.expect_subscriptions(&source, ["^-----!", "---^--!", "9ms (^!)"]);
    });
}

#[test]
fn the_ready_made_schedulers_run_unchanged() {
    marbles(|m| {
        let source = m.cold("-a|");
        m.expect(source.clone().observe_on(Queue)).to_be("-a|");
        m.expect(source.clone().observe_on(Asap)).to_be("-a|");
        m.expect(source.clone().observe_on(Async)).to_be("-a|");
        m.expect(source.observe_on(AnimationFrame))
            .to_be("16ms (a|)");
    });
}

#[test]
fn values_and_errors_can_be_of_any_type() {
    #[derive(Clone, Debug, PartialEq)]
    struct Status(u16);
    marbles(|m| {
        let source = m.hot("-🙂-#").values([('🙂', vec![1])]).error(Status(500));
        m.expect(source)
            .to_be("-x-#")
            .values([('x', vec![1])])
            .error(Status(500));
    });
}

#[test]
fn a_character_matches_what_prints_as_it_does() {
    marbles(|m| {
        m.expect(of([7])).to_be("(7|)");
        m.expect(of(["a".to_owned()])).to_be("(a|)");
        m.expect(m.cold("'\"\\")).to_be("'\"\\");
        m.expect(of(["'", "\"", "\\"])).to_be("('\"\\|)");
    });
}

#[test]
fn to_equal_gives_both_streams_the_same_span() {
    marbles(|m| {
        m.expect_during(m.hot("abcd"), "-^-!")
            .to_equal(m.cold("bcx"));
    });
}

#[test]
fn inner_streams_count_from_their_arrival_and_outlast_the_outer_one() {
    marbles(|m| {
        let inner = m.hot("--a--b#");
        let outer = m.cold("-o--o--o").map(move |_| inner.clone());
        let streams = [('x', m.cold("-a--b#")), ('y', m.cold("-b#"))];
        m.expect_nested(outer, "^----!")
            .to_be("-x--y")
            .inner(streams);
    });
}

#[test]
fn frames_come_only_where_the_marble_puts_them() {
    marbles(|m| {
        m.animate("--x--x");
        let frames = interval(Duration::ZERO).on(AnimationFrame);
        m.expect(frames).to_be("--0--1");
        m.expect_during(frames, "^--!").to_be("--0");
    });
}

#[test]
fn a_test_can_go_on_after_a_flush() {
    marbles(|m| {
        m.expect(m.cold("--a|")).to_be("--a|");
        m.flush();
        assert_eq!(Async.now(), m.time("---|"));
        m.expect(m.hot("-b|")).to_be("----b|");
    });
}

#[test]
fn a_cancelled_source_or_frame_does_not_move_the_clock() {
    marbles(|m| {
        m.expect(m.cold("-a 1m b").take(1)).to_be("-(a|)");
        AnimationFrame.schedule(|| {}).unsubscribe();
        Async.schedule_after(Duration::MAX, || unreachable!());
        m.flush();
        assert_eq!(Async.now(), m.time("-|"));
    });
}

#[test]
fn a_wake_up_from_another_thread_runs_on_the_host_of_the_test() {
    let woken = create(|out: Subscriber<char>| {
        let until = out.subscription().clone();
        let task = move || {
            drop(
                of(['a'])
                    .observe_on(AnimationFrame)
                    .subscribe_with(out.clone()),
            )
        };
        let waker = host::current().waker(Rc::new(task), &until);
        std::thread::spawn(move || waker.wake());
    });
    marbles(|m| {
        let woken = woken.tap(|_| assert_eq!(Async.now().as_millis(), 16));
        m.expect(woken).to_be("16ms (a|)");
    });
}

#[test]
fn nothing_outlives_a_test_whether_it_passes_or_fails() {
    let token = Rc::new(());
    let leave_work = |m: &mut Marbles| {
        m.animate("");
        let [a, b, c, d] = [(); 4].map(|()| token.clone());
        AnimationFrame.schedule(move || drop(a));
        Async.schedule_after(Duration::MAX, move || drop(b));
        m.hot("-").infallible().subscribe(move |_| drop(c.clone()));
        m.expect(m.cold("-").tap(move |_| drop(d.clone())))
            .to_be("");
    };
    marbles(leave_work);
    crate::failure(|m| {
        leave_work(m);
        panic!("before the flush");
    });
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_hundred_thousand_events_are_within_the_limit() {
    let marble = "a 1s ".repeat(100_000);
    marbles(|m| {
        let delayed = m.cold(&marble).delay(m.time("-|"));
        m.expect(delayed).to_be(&format!("-{marble}"));
    });
}

#[test]
fn a_waker_that_another_thread_drops_lets_the_test_end() {
    marbles(|m| {
        let waker = host::current().waker(Rc::new(|| unreachable!()), &Subscription::new());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            drop(waker);
        });
        m.expect(m.cold("a|")).to_be("a|");
    });
}
