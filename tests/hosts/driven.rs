//! What is particular to a loop that the application drives.

use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_stream;
use rx_scheduler::host::{self, DrivenLoop};
use rx_scheduler::prelude::*;

use crate::harness::*;

#[test]
fn frames_come_at_the_applications_rate_and_only_when_it_draws() {
    for rate in [144, 60, 30] {
        let (driven, log) = (DrivenLoop::new(), Log::new());
        assert!(!driven.wants_frame());
        driven.enter(|| animation_frames().subscribe(log.sink()));
        assert!(driven.wants_frame() && driven.next_deadline().is_none());
        for n in 1..=rate {
            let now = Duration::from_secs(1) * n / rate;
            driven.tick(now);
            driven.frame(now);
        }
        let frames = log.take();
        assert_eq!(frames.len(), rate as usize);
        assert_eq!(frames[rate as usize - 1].elapsed, Duration::from_secs(1));
    }
}

#[test]
fn time_moves_only_when_the_application_says_and_never_back() {
    let (driven, log) = (DrivenLoop::new(), Log::new());
    driven.enter(|| interval(ms(10)).map(|_| now()).subscribe(log.sink()));
    for (time, deadline) in [(9, 10), (9, 10), (10, 20), (5, 20), (1004, 1010)] {
        driven.tick(ms(time));
        assert_eq!(driven.next_deadline(), Some(ms(deadline)));
    }
    assert_eq!(log.take(), [ms(10), ms(1004)]);
}

#[test]
fn work_that_never_ends_waits_for_the_next_tick_and_starves_nothing() {
    type Start = fn(Log<u64>) -> Subscription;
    let endless: [(Start, usize); 4] = [
        (|log| interval(ms(0)).subscribe(log.sink()), 1),
        (|log| interval(ms(0)).on(Asap).subscribe(log.sink()), 140),
        (
            |log| timer(ms(0)).repeat(usize::MAX).subscribe(log.sink()),
            1,
        ),
        (
            |log| from_stream(futures_lite::stream::repeat(0)).subscribe(log.sink()),
            128,
        ),
    ];
    for (start, most) in endless {
        let (driven, log, others) = (DrivenLoop::new(), Log::new(), Log::new());
        let subscription = driven.enter(|| start(log.clone()));
        for tick in 1..=3 {
            driven.enter(|| {
                Async.schedule(others.note("timer"));
                AnimationFrame.schedule(others.note("frame"));
            });
            driven.frame(ms(tick));
            assert!((1..=most).contains(&log.take().len()));
            assert_eq!(others.take(), ["timer", "frame"]);
            assert_eq!(driven.next_deadline(), Some(ms(tick)));
        }
        subscription.unsubscribe();
        driven.tick(ms(4));
        assert!(driven.is_idle() && driven.next_deadline().is_none());
    }
}

#[test]
fn a_message_from_a_thread_wakes_the_application_and_gets_the_time_of_its_tick() {
    let ((rouse, roused), log) = (mpsc::channel(), Log::new());
    let driven = DrivenLoop::new().on_wake(move || _ = rouse.send(()));
    let note = log.sink();
    let task = Rc::new(move || note(now()));
    let waker = driven.enter(|| host::current().waker(task, &Subscription::new()));
    for time in [ms(500), ms(9000)] {
        assert_eq!(
            (roused.try_iter().count(), driven.next_deadline()),
            (0, None)
        );
        let waker = waker.clone();
        let thread = std::thread::spawn(move || (0..3).for_each(|_| waker.wake_by_ref()));
        thread.join().unwrap();
        assert_eq!(roused.try_iter().count(), 1);
        assert_eq!(driven.next_deadline(), Some(driven.now()));
        driven.tick(time);
        assert_eq!(log.take(), [time]);
    }
}

#[test]
fn a_message_that_was_waiting_beats_a_timeout_that_fell_due_meanwhile() {
    let (driven, log) = (DrivenLoop::new(), Log::new());
    let (reply, answer) = tokio::sync::oneshot::channel();
    let answer = rx_scheduler::futures::from_future(answer).timeout(ms(100));
    driven.enter(|| answer.subscribe_all(log.sink(), |error| panic!("{error}"), || {}));
    driven.tick(ms(16));
    reply.send(1).unwrap();
    driven.tick(ms(200));
    assert_eq!(log.take(), [Ok(1)]);
}

#[test]
fn input_that_is_pushed_between_ticks_moves_the_deadline() {
    let (driven, keys, log) = (DrivenLoop::new(), Subject::new(), Log::new());
    driven.enter(|| keys.clone().debounce_time(ms(300)).subscribe(log.sink()));
    driven.tick(ms(5000));
    keys.next('a');
    assert_eq!(driven.next_deadline(), Some(ms(5300)));
    driven.tick(ms(5300));
    assert_eq!((log.take(), driven.next_deadline()), (vec!['a'], None));
}

#[test]
fn it_cannot_be_ticked_from_inside_and_its_streams_end_with_it() {
    let driven = DrivenLoop::new();
    let message = panic_message(|| driven.enter(|| driven.tick(ms(1))));
    assert!(message.contains("already running"), "{message}");
    let subscription = driven.enter(|| interval(ms(5)).subscribe(drop));
    let expected = "DrivenLoop { now: 0ns, timers: 1, next_timer_in: 5ms, .. }";
    assert_eq!(format!("{driven:?}"), expected);
    drop(driven);
    assert!(subscription.is_closed());
}
