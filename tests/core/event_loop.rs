use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use pretty_assertions::assert_eq;
use rx_scheduler::host;
use rx_scheduler::prelude::*;

use crate::support::*;

#[test]
fn timers_fire_by_deadline_then_in_the_order_set() {
    for seed in 0..30 {
        let (mut random, event_loop) = (fastrand::Rng::with_seed(seed), EventLoop::virtual_time());
        let (fired, mut expected) = (Log::default(), Vec::new());
        for round in 0..12 {
            // Bursts and trickles, so that every way of putting timers in order meets the others.
            for index in 0..[1, 10, 400][random.usize(0..3)] {
                let (delay, fired) = (
                    Duration::from_micros(random.u64(0..40) * 100_100),
                    fired.clone(),
                );
                let work = move || fired.push(format!("{round}.{index}@{:?}", Async.now()));
                let timer = event_loop.enter(|| Async.schedule_after(delay, work));
                match random.u8(0..3) {
                    0 => expected.push((event_loop.now() + delay, round, index)),
                    _ => timer.unsubscribe(),
                }
            }
            event_loop.run_for(Duration::from_micros(random.u64(0..5) * 100_100));
        }
        event_loop.run_until_idle();
        expected.sort();
        let expected: Vec<_> = expected
            .iter()
            .map(|(due, round, index)| format!("{round}.{index}@{due:?}"))
            .collect();
        assert_eq!(fired.take(), expected.join(" "));
    }
}

#[test]
fn a_stale_id_cancels_nothing() {
    let log = Log::default();
    EventLoop::virtual_time().run(|| {
        let host = host::current();
        let stale = host.set_interval(ms(1), Rc::new(|| unreachable!()));
        host.clear_interval(stale);
        Async.schedule_after(ms(9), log.says("next-tenant"));
        host.clear_interval(stale);
        assert_eq!(host.period(stale), None);
    });
    assert_eq!(log.take(), "next-tenant");
}

#[test]
fn a_bounded_run_includes_its_deadline_and_never_turns_time_back() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    event_loop.enter(|| {
        let later = log.says("its-microtask");
        Async.schedule_after(ms(10), move || drop(Asap.schedule(later)));
        AnimationFrame.schedule(log.says("frame"));
    });
    event_loop.run_until(ms(9));
    assert_eq!((log.take().as_str(), event_loop.now()), ("", ms(9)));
    event_loop.run_for(ms(1));
    event_loop.run_until(ms(3));
    assert_eq!(
        (log.take().as_str(), event_loop.now()),
        ("its-microtask", ms(10))
    );
    assert!(!event_loop.is_idle());
    event_loop.run_for(Duration::MAX);
    assert_eq!((log.take().as_str(), event_loop.now()), ("frame", ms(16)));
}

#[test]
fn long_delays_fire_and_the_longest_never_does() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    let almost = Duration::MAX - ms(1);
    let never = event_loop.run(|| {
        let frame = log.says("no-frame-is-left");
        Async.schedule_after(almost, move || drop(AnimationFrame.schedule(frame)));
        Async.schedule_after(Duration::MAX, log.says("never"))
    });
    assert_eq!((log.take().as_str(), event_loop.now()), ("", almost));
    assert!(!never.is_closed());
}

#[test]
fn it_resumes_after_a_panic_with_nothing_else_lost() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    let ticks = event_loop.enter(|| {
        host::queue_microtask(|| fail("microtask"));
        host::queue_microtask(log.says("microtask"));
        host::request_frame(|| fail("frame"));
        host::request_frame(log.says("frame"));
        host::set_timeout(ms(1), || fail("timeout"));
        host::set_timeout(ms(1), log.says("timeout"));
        host::current().set_interval(ms(20), Rc::new(|| fail("tick")))
    });
    let failures = [(); 5].map(|()| panic_message(|| event_loop.run_until_idle()));
    assert_eq!(failures, ["microtask", "timeout", "frame", "tick", "tick"]);
    assert_eq!(
        (log.take().as_str(), event_loop.now()),
        ("microtask timeout frame", ms(40))
    );
    assert!(host::try_current().is_none());
    event_loop.run(|| host::current().clear_interval(ticks));
}

#[test]
fn one_shot_host_callbacks_can_be_withdrawn() {
    let event_loop = EventLoop::virtual_time();
    event_loop.enter(|| {
        host::queue_microtask(|| unreachable!()).unsubscribe();
        host::request_frame(|| unreachable!()).unsubscribe();
        host::set_timeout(ms(1), || unreachable!()).unsubscribe();
    });
    assert!(event_loop.is_idle());
}

#[test]
fn a_frame_runs_the_microtasks_of_each_callback_before_the_next() {
    let log = Log::default();
    EventLoop::virtual_time().run(|| {
        let (microtask, next_frame) = (log.says("microtask"), log.clone());
        host::request_frame(move || {
            host::request_frame(move || next_frame.push(Async.now().as_millis()));
            host::queue_microtask(microtask);
        });
        host::request_frame(log.says("same-frame"));
    });
    assert_eq!(log.take(), "microtask same-frame 32");
}

#[test]
fn dropping_it_cancels_what_is_pending_and_what_destructors_add() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    let pending = event_loop.enter(|| {
        let late = on_drop(log.says("freed"));
        let reviver = on_drop(move || drop(Asap.schedule(move || drop(late))));
        [
            Async.schedule_after(ms(1), move || drop(reviver)),
            Async.schedule_after(Duration::MAX, || {}),
            Asap.schedule(|| unreachable!()),
            AnimationFrame.schedule(|| unreachable!()),
            host::queue_microtask(|| unreachable!()),
        ]
    });
    drop(event_loop);
    assert!(pending.iter().all(Subscription::is_closed));
    assert_eq!(log.take(), "freed");
}

#[test]
fn it_refuses_to_run_inside_itself() {
    let event_loop = EventLoop::virtual_time();
    assert!(panic_message(|| event_loop.run(|| event_loop.step())).contains("already running"));
    event_loop.run(|| event_loop.enter(|| {}));
}

#[test]
fn endless_work_ends_with_its_cause() {
    let causes = [
        "an interval or a timer",
        "asap work or a microtask",
        "frames",
    ];
    for (scheduler, cause) in all_schedulers().into_iter().zip(causes) {
        let (event_loop, runs) = (
            EventLoop::virtual_time().callback_limit(50),
            Rc::new(Cell::new(0)),
        );
        let count = runs.clone();
        let endless = || {
            interval(ms(0))
                .on(scheduler)
                .subscribe(move |n| count.set(n + 1))
        };
        let message = panic_message(|| event_loop.run(endless));
        assert!(
            message.contains("never went idle") && message.contains(cause),
            "{message}"
        );
        assert_eq!(runs.get(), 51);
    }
}

#[test]
fn a_bounded_run_is_endless_only_while_time_stands_still() {
    let event_loop = EventLoop::virtual_time().callback_limit(50);
    event_loop.enter(|| interval(ms(1)).subscribe(|_| {}));
    event_loop.run_for(ms(1000));
    event_loop.enter(|| interval(ms(0)).subscribe(|_| {}));
    assert!(panic_message(|| event_loop.run_for(ms(1))).contains("never went idle"));
}

// On the real clock, only order and "never early" are asserted: a busy machine can be late.

#[test]
fn a_real_interval_skips_the_ticks_that_it_missed_and_stays_on_its_grid() {
    let (event_loop, times) = (EventLoop::default(), Rc::new(Cell::new([ms(0); 3])));
    let record = times.clone();
    event_loop.run(|| {
        interval(ms(20)).take(3).subscribe(move |n| {
            let mut all = record.get();
            all[n as usize] = Async.now();
            record.set(all);
            if n == 0 {
                std::thread::sleep(ms(65));
            }
        })
    });
    let [first, second, third] = times.get();
    assert!(
        first >= ms(20) && second >= ms(100) && third >= ms(120),
        "{:?}",
        times.get()
    );
}

#[test]
fn a_bounded_real_run_waits_only_while_something_is_pending() {
    let event_loop = EventLoop::new();
    event_loop.run_for(Duration::from_secs(3600));
    event_loop.enter(|| Async.schedule_after(Duration::from_secs(3600), || unreachable!()));
    let start = Instant::now();
    event_loop.run_for(ms(20));
    assert!(start.elapsed() >= ms(20));
}

#[test]
fn a_bounded_real_run_returns_from_endless_microtasks() {
    let event_loop = EventLoop::new();
    event_loop.enter(|| interval(ms(0)).on(Asap).subscribe(|_| {}));
    event_loop.run_for(ms(5));
    assert!(event_loop.now() >= ms(5) && !event_loop.is_idle());
}

#[test]
fn a_late_bounded_run_still_finishes_what_was_due_in_time() {
    let (log, event_loop) = (Log::default(), EventLoop::new());
    event_loop.enter(|| {
        Async.schedule(|| std::thread::sleep(ms(40)));
        Async.schedule(log.says("due"));
    });
    event_loop.run_for(ms(1));
    assert_eq!(log.take(), "due");
}

#[test]
fn a_loop_in_a_thread_local_can_be_dropped_as_its_thread_ends() {
    thread_local!(static LOOP: EventLoop = EventLoop::virtual_time());
    let (sender, dropped) = std::sync::mpsc::channel();
    let thread = std::thread::spawn(move || {
        let pending = on_drop(move || sender.send(()).unwrap());
        LOOP.with(|event_loop| drop(event_loop.enter(|| Asap.schedule(move || drop(pending)))));
    });
    thread.join().unwrap();
    assert_eq!(dropped.recv(), Ok(()));
}

#[test]
fn an_installed_host_stays_current() {
    let thread = std::thread::spawn(|| {
        let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
        host::HostContext::new(event_loop.enter(host::current)).install();
        Asap.schedule(log.says("ran"));
        event_loop.run_until_idle();
        (log.take(), host::try_current().is_some())
    });
    assert_eq!(thread.join().unwrap(), ("ran".to_string(), true));
}

#[test]
fn a_bounded_run_finishes_a_chain_of_microtasks() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    let seen = log.clone();
    event_loop.enter(|| {
        interval(ms(0))
            .on(Asap)
            .take(3)
            .subscribe(move |n| seen.push(n))
    });
    event_loop.run_for(ms(0));
    assert_eq!(log.take(), "0 1 2");
}

#[test]
fn a_timer_goes_before_a_frame_that_is_due_with_it() {
    let log = Log::default();
    EventLoop::virtual_time().run(|| {
        AnimationFrame.schedule(log.says("frame"));
        Async.schedule_after(ms(16), log.says("timer"));
    });
    assert_eq!(log.take(), "timer frame");
}

#[test]
fn a_wake_up_lets_every_due_timer_run_and_goes_before_later_ones() {
    let log = Log::default();
    EventLoop::virtual_time().run(|| {
        Async.schedule(log.says("due"));
        Async.schedule(log.says("due"));
        Async.schedule_after(ms(1), log.says("later"));
        for _ in 0..4 {
            host::current()
                .waker(Rc::new(log.says("woken")), &Subscription::new())
                .wake();
        }
    });
    assert_eq!(log.take(), "woken due due woken woken woken later");
}

#[test]
fn it_is_not_idle_in_the_middle_of_a_frame() {
    let event_loop = EventLoop::virtual_time();
    event_loop.enter(|| [(); 2].map(|()| host::request_frame(|| {})));
    let idle_after_each_step = [(); 2].map(|()| event_loop.step() && event_loop.is_idle());
    assert_eq!(idle_after_each_step, [false, true]);
}
