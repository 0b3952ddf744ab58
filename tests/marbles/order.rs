//! What goes first within one instant. Each order is the one that RxJS's run mode gives.

use std::time::Duration;

use rx_scheduler::{prelude::*, testing::marbles};

const MS: Duration = Duration::from_millis(1);

/// Work that sends `value` to `out`.
fn send(out: &Subscriber<char>, value: char) -> impl FnOnce() {
    let out = out.clone();
    move || out.next(value)
}

#[test]
fn subscribing_and_unsubscribing_come_before_a_hot_value() {
    marbles(|m| drop(m.expect_during(m.hot("abcd"), "-^-!").to_be("-bc")));
}

#[test]
fn unsubscribing_comes_before_a_cold_value_or_a_timer() {
    marbles(|m| {
        m.expect_during(m.cold("abc"), "^-!").to_be("ab");
        m.expect_during(interval(MS), "^-!").to_be("-0");
        m.expect_during(m.cold("a"), "(^!)").to_be("");
    });
}

#[test]
fn hot_sources_go_in_the_order_they_were_made_and_before_cold_ones() {
    marbles(|m| {
        let sources = [m.cold("-c"), m.hot("-a"), m.hot("-b")];
        let all = create(|out: Subscriber<char, &str>| {
            for source in sources.into_iter().rev() {
                source.subscribe_with(out.clone());
            }
        });
        m.expect(all).to_be("-(abc)");
    });
}

#[test]
fn asap_work_takes_the_turn_of_an_earlier_timer() {
    let program = create(|out| {
        Async.schedule(send(&out, 'b'));
        Asap.schedule(send(&out, 'a'));
    });
    marbles(|m| drop(m.expect(program).to_be("(ab)")));
}

#[test]
fn asap_work_waits_for_marble_values_that_were_scheduled_before_it() {
    marbles(|m| {
        let source = m.cold("(ab)").infallible();
        let program = create(|out| {
            source.subscribe(move |value| {
                out.next(value);
                Asap.schedule(send(&out, value.to_ascii_uppercase()));
            });
        });
        m.expect(program).to_be("(abAB)");
    });
}

#[test]
fn the_older_interval_goes_first_though_it_was_armed_again_later() {
    let program = create(|out| {
        let first = out.clone();
        interval(5 * MS).take(2).subscribe(move |_| first.next('a'));
        Async.schedule_after(10 * MS, send(&out, 'b'));
    });
    marbles(|m| drop(m.expect(program).to_be("-----a----(ab)")));
}

#[test]
fn a_placed_frame_comes_before_asap_work_and_timers() {
    marbles(|m| {
        m.animate("--x");
        let source = m.cold("--c").infallible();
        let program = create(|out| {
            Async.schedule_after(2 * MS, send(&out, 'b'));
            AnimationFrame.schedule(send(&out, 'a'));
            source.subscribe_with(out);
        });
        m.expect(program).to_be("--(abc)");
    });
}

#[test]
fn history_reaches_those_who_subscribed_in_the_body_oldest_first() {
    marbles(|m| {
        let seen = std::rc::Rc::new(std::cell::RefCell::new(String::new()));
        for source in [m.hot("b^d"), m.hot("a-^c")] {
            let seen = seen.clone();
            source
                .infallible()
                .subscribe(move |value| seen.borrow_mut().push(value));
        }
        m.flush();
        assert_eq!(*seen.borrow(), "abdc");
    });
}
