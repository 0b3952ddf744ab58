//! Each source, to its end and cancelled before it.

use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::{fail, ms, panic_message};

#[test]
fn sources_that_need_no_time() {
    marbles(|m| {
        m.expect(of(['a', 'b'])).to_be("(ab|)");
        m.expect(from_iter('a'..).take(2)).to_be("(ab|)");
        m.expect(empty::<char, ()>()).to_be("|");
        m.expect_during(never::<char, ()>(), "^-!").to_be("-");
        m.expect(throw::<char, _>("error")).to_be("#");
    });
}

#[test]
fn timers() {
    marbles(|m| {
        m.expect(timer(ms(3))).to_be("---(0|)");
        m.expect_during(timer(ms(3)), "^-!").to_be("-");
        m.expect_during(timer(ms(3)).period(ms(2)), "^-------!")
            .to_be("---0-1-2");
        m.expect_during(timer_at(ms(3)), "--^").to_be("---(0|)");
        m.expect_during(timer_at(ms(3)), "-----^")
            .to_be("-----(0|)");
        m.expect_during(interval(ms(2)), "^----!").to_be("--0-1");
    });
}

#[test]
fn subscribe_on_can_be_cancelled_before_it_subscribes() {
    marbles(|m| {
        let source = m.cold("a|");
        let late = source.clone().subscribe_on(Async).after(ms(3));
        m.expect_during(late.clone(), "^-!").to_be("-");
        m.expect(late).to_be("---a|");
        m.expect_subscriptions(&source, ["---^!"]);
    });
}

#[test]
fn scheduled_takes_a_turn_for_each_value_and_one_to_complete() {
    marbles(|m| {
        m.animate("--x--x--x");
        m.expect(scheduled(['a', 'b'], AnimationFrame))
            .to_be("--a--b--|");
        m.expect_during(scheduled('a'.., AnimationFrame), "^---!")
            .to_be("--a");
        m.expect(scheduled('a'.., Queue).take(2)).to_be("(ab|)");
    });
}

#[test]
fn a_panic_in_a_scheduled_iterator_ends_the_stream() {
    let event_loop = EventLoop::virtual_time();
    let items = std::iter::repeat_with(|| fail("boom"));
    let subscription = event_loop.enter(|| scheduled(items, Asap).subscribe(|()| {}));
    assert_eq!(panic_message(|| event_loop.run_until_idle()), "boom");
    assert!(subscription.is_closed());
}

#[test]
fn frames_tell_the_time_and_the_time_since_subscribing() {
    marbles(|m| {
        m.animate("---x--x--x");
        let times = animation_frames().map(|it| (it.timestamp, it.elapsed));
        m.expect_during(times, "-^-----!")
            .to_be("---a--b")
            .values([('a', (ms(3), ms(2))), ('b', (ms(6), ms(5)))]);
        m.expect(animation_frames().take(1).map(|_| 'a'))
            .to_be("---(a|)");
    });
}
