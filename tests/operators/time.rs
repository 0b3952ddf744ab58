//! The options and edges of the time operators.

use std::time::Duration;

use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;

use crate::support::{Log, all_schedulers, ms};

fn text(letters: Vec<char>) -> String {
    String::from_iter(letters)
}

fn texts<const N: usize>(pairs: [(char, &str); N]) -> [(char, String); N] {
    pairs.map(|(symbol, text)| (symbol, text.to_owned()))
}

#[test]
fn completion_meets_a_waiting_value() {
    marbles(|m| {
        let (source, time) = (m.cold("-a-b-|"), ms(6));
        m.expect(source.clone().debounce_time(time))
            .to_be("-----(b|)");
        m.expect(source.clone().audit_time(time))
            .to_be("-------(b|)");
        m.expect(source.clone().sample_time(time)).to_be("-----|");
        m.expect(source.clone().throttle_time(time)).to_be("-a---|");
        m.expect(source.throttle_time(time).trailing(true))
            .to_be("-a-----(b|)");
    });
}

#[test]
fn a_trailing_value_opens_the_next_throttle_window_but_not_the_next_audit() {
    marbles(|m| {
        let source = m.cold("-a-----b-------|");
        let throttle = source.clone().throttle_time(ms(4)).leading(false);
        m.expect(throttle.clone().trailing(true))
            .to_be("-----a---b-----|");
        m.expect(source.audit_time(ms(4))).to_be("-----a-----b---|");
        m.expect(throttle).to_be("---------------|");
    });
}

#[test]
fn audit_on_frames_sends_the_latest_in_each() {
    marbles(|m| {
        m.animate("----x----x");
        let source = m.cold("-ab---c-d--|");
        m.expect(source.audit_time(ms(0)).on(AnimationFrame))
            .to_be("----b----d-|");
    });
}

#[test]
fn a_full_buffer_starts_the_time_again() {
    marbles(|m| {
        let buffers = m.cold("-ab-c-----d|").buffer_time(ms(5)).max_size(2);
        let values = texts([('x', "ab"), ('y', "c"), ('z', "d")]);
        m.expect(buffers.map(text))
            .to_be("--x----y---(z|)")
            .values(values);
    });
}

#[test]
fn buffers_overlap_or_leave_gaps() {
    marbles(|m| {
        let source = m.cold("-a---b---c-|");
        let overlapping = source.clone().buffer_time(ms(6)).every(ms(4));
        let values = texts([('x', "ab"), ('y', "bc"), ('z', "c")]);
        m.expect(overlapping.map(text))
            .to_be("------x---y(z|)")
            .values(values);
        let gaps = source.buffer_time(ms(2)).every(ms(8));
        m.expect(gaps.map(text))
            .to_be("--x-------y|")
            .values(texts([('x', "a"), ('y', "c")]));
    });
}

#[test]
fn buffers_that_cannot_overlap_take_values_that_cannot_be_cloned() {
    struct Unique;
    marbles(|m| {
        let buffers = m.cold("-ab|").map(|_| Unique).buffer_time(ms(5));
        m.expect(buffers.clone().map(|all| all.len()))
            .to_be("---(2|)");
    });
}

#[test]
fn windows_end_by_time_by_size_or_with_the_source() {
    marbles(|m| {
        let windows = m.cold("-a---b-c-d#").window_time(ms(4)).max_size(2);
        let inner = [('x', "-a--|"), ('y', "-b-(c|)"), ('z', "--d#")];
        m.expect_nested(windows, "^")
            .to_be("x---y--z--#")
            .inner(inner.map(|(symbol, marble)| (symbol, m.cold(marble))));
    });
}

#[test]
fn windows_overlap() {
    marbles(|m| {
        let windows = m.cold("-a---b-|").window_time(ms(6)).every(ms(4));
        m.expect_nested(windows, "^")
            .to_be("x---y--|")
            .inner([('x', m.cold("-a---b|")), ('y', m.cold("-b-|"))]);
    });
}

#[test]
fn a_span_that_the_queue_closes_at_once_closes_as_queue_work() {
    let log = Log::default();
    let seen = log.clone();
    never()
        .buffer_time(ms(0))
        .on(Queue)
        .take(1)
        .subscribe(move |_: Vec<()>| {
            Queue.schedule(seen.says("queued"));
            seen.push("buffer");
        });
    assert_eq!(log.take(), "buffer queued");
}

#[test]
fn timeout_tells_its_own_error_from_that_of_the_source() {
    marbles(|m| {
        let slow = m.cold("-a-----b|");
        m.expect(slow.clone().timeout(ms(3)))
            .to_be("-a--#")
            .error(TimeoutError::Elapsed);
        m.expect_subscriptions(&slow, ["^---!"]);
        m.expect(m.cold("-#").timeout(ms(3)))
            .to_be("-#")
            .error(TimeoutError::Source("error"));
    });
}

#[test]
fn timeout_has_a_limit_for_the_first_value_and_a_fall_back() {
    marbles(|m| {
        let (source, other) = (m.cold("----a---b|"), m.cold("-x|"));
        let each = |limit| source.clone().timeout(limit).fall_back(other.clone());
        m.expect(each(ms(2))).to_be("---x|");
        m.expect(each(ms(2)).first_within(ms(5))).to_be("----a--x|");
        m.expect(each(Duration::MAX).first_within(ms(5)))
            .to_be("----a---b|");
        m.expect_during(each(ms(9)).first_by(ms(5)), "--^")
            .to_be("------x|");
    });
}

#[test]
fn a_value_that_comes_at_once_never_trips_a_timeout() {
    for on in all_schedulers() {
        let sources = [
            of([1]).concat(never()).boxed(),
            scheduled([1], Queue).concat(never()).boxed(),
            BehaviorSubject::new(1).boxed(),
        ];
        for source in sources {
            let log = Log::default();
            let seen = log.clone();
            let stream = source
                .timeout(Duration::MAX)
                .first_within(ms(0))
                .on(on.clone());
            EventLoop::virtual_time()
                .run(|| stream.fall_back(of([9])).subscribe(move |n| seen.push(n)));
            assert_eq!(log.take(), "1");
        }
    }
}

#[test]
fn the_time_that_a_handler_takes_does_not_count_against_a_timeout() {
    let (event_loop, input) = (
        std::rc::Rc::new(EventLoop::virtual_time()),
        Subject::<()>::new(),
    );
    let (slow, late) = (event_loop.clone(), BehaviorSubject::<bool>::new(false));
    let is_late = late.clone();
    let watched = input.clone().timeout(ms(10));
    event_loop.enter(|| {
        watched.subscribe_all(
            move |()| slow.run_for(ms(50)),
            move |_| is_late.next(true),
            || {},
        )
    });
    input.next(());
    event_loop.run_for(ms(9));
    assert!(!late.value());
    event_loop.run_for(ms(1));
    assert!(late.value());
}

#[test]
fn a_timeout_with_no_delay_has_left_its_batch_before_the_value_goes_on() {
    let (event_loop, painted) = (
        EventLoop::virtual_time(),
        BehaviorSubject::<Duration>::new(ms(0)),
    );
    let frames = animation_frames().timeout(ms(100)).first_within(ms(0));
    let at = painted.clone();
    let paint = move |_| {
        let at = at.clone();
        AnimationFrame.schedule(move || at.next(Async.now()));
    };
    event_loop.run(|| {
        frames
            .on(AnimationFrame)
            .take(1)
            .subscribe_all(paint, drop, || {})
    });
    assert_eq!(painted.value(), ms(32));
}
