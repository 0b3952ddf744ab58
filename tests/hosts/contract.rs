//! What every host promises. A browser orders timers and frames either way, so no test compares them.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::host::{self, queue_microtask, request_frame, set_timeout};
use rx_scheduler::prelude::*;

use crate::harness::*;

type Request = fn(Box<dyn FnOnce()>) -> Subscription;

on_every_host! {
    all: [
        nothing_runs_during_the_request,
        microtasks_run_in_order_before_timers_and_frames,
        microtasks_run_between_two_timers_and_two_frame_callbacks,
        timers_with_one_delay_run_in_order,
        no_timer_fires_early,
        an_interval_repeats_and_is_never_early,
        an_interval_reports_its_period_until_it_is_cleared,
        enormous_delays_wait,
        cancelling_drops_the_task_at_once,
        a_task_that_has_run_is_dropped,
        stale_ids_cancel_nothing,
        ids_of_one_kind_cancel_no_other_kind,
        a_callback_can_cancel_a_later_one,
        a_frame_requested_in_a_frame_waits_for_the_next,
        subscribers_share_the_timestamp_of_a_frame,
        asap_actions_share_a_microtask,
        an_action_can_move_between_a_batch_and_a_timer,
        wake_ups_run_the_task_until_it_is_closed,
        a_task_that_keeps_waking_itself_lets_due_timers_run,
        one_pipeline_gives_one_result,
    ],
    native: [
        a_panic_reaches_the_caller_and_loses_nothing_else,
        an_interval_survives_its_own_panic,
        another_thread_can_wake_a_task,
    ],
}

async fn nothing_runs_during_the_request() {
    let log = Log::new();
    let requests = [
        queue_microtask(log.note(())),
        set_timeout(Duration::ZERO, log.note(())),
        request_frame(log.note(())),
    ];
    assert_eq!(log.take().len(), 0);
    for request in requests {
        end_of(request).await;
    }
    assert_eq!(log.take().len(), 3);
}

async fn microtasks_run_in_order_before_timers_and_frames() {
    let log = Log::new();
    let frame = request_frame(log.note("later"));
    let timer = set_timeout(Duration::ZERO, log.note("later"));
    let nested = log.note("nested");
    queue_microtask(log.note("first"));
    queue_microtask(|| drop(queue_microtask(nested)));
    queue_microtask(log.note("second"));
    end_of(frame).await;
    end_of(timer).await;
    assert_eq!(log.take(), ["first", "second", "nested", "later", "later"]);
}

async fn microtasks_run_between_two_timers_and_two_frame_callbacks() {
    let requests: [Request; 2] = [|work| set_timeout(ms(1), work), request_frame];
    for request in requests {
        let log = Log::new();
        let microtask = log.note("microtask");
        request(Box::new(|| drop(queue_microtask(microtask))));
        end_of(request(Box::new(log.note("second")))).await;
        assert_eq!(log.take(), ["microtask", "second"]);
    }
}

async fn timers_with_one_delay_run_in_order() {
    let log = Log::new();
    for n in 0..200 {
        set_timeout(ms(2), log.note(n));
    }
    end_of(set_timeout(ms(3), log.note(200))).await;
    assert_eq!(log.take(), Vec::from_iter(0..=200));
}

async fn no_timer_fires_early() {
    for nanoseconds in [0, 1, 400_000, 999_999, 1_000_000, 1_900_000, 20_000_000] {
        let (delay, start) = (Duration::from_nanos(nanoseconds), now());
        let fired = timer(delay).map(|_| now()).first_value().await.unwrap();
        assert!(fired - start >= delay, "{delay:?} took {:?}", fired - start);
    }
}

async fn an_interval_repeats_and_is_never_early() {
    for period in [Duration::ZERO, Duration::from_micros(300), ms(3)] {
        let (log, start) = (Log::new(), now());
        let ticks = interval(period).take(8).map(|n| (n as u32, now()));
        end_of(ticks.subscribe(log.sink())).await;
        let ticks = log.take();
        assert_eq!(ticks.len(), 8);
        assert!(ticks.is_sorted_by_key(|tick| tick.1));
        assert!(ticks.iter().all(|&(n, at)| at - start >= period * (n + 1)));
    }
}

async fn an_interval_reports_its_period_until_it_is_cleared() {
    let host = host::current();
    for period in [Duration::ZERO, Duration::from_micros(1500), Duration::MAX] {
        let id = host.set_interval(period, Rc::new(|| unreachable!()));
        assert_eq!(host.period(id), Some(period));
        host.clear_interval(id);
        assert_eq!(host.period(id), None);
    }
}

async fn enormous_delays_wait() {
    let (log, timers) = (Log::new(), Subscription::new());
    let almost_never = Duration::MAX - Duration::from_nanos(1);
    for delay in [
        ms(1 << 31),
        ms((1 << 32) + 1),
        ms(u64::MAX),
        almost_never,
        Duration::MAX,
    ] {
        timers.add(Async.schedule_after(delay, log.note(delay)));
    }
    sleep(ms(20)).await;
    timers.unsubscribe();
    assert_eq!(log.take(), []);
}

fn on_each_scheduler() -> [Request; 4] {
    [
        |work| Asap.schedule(work),
        |work| Async.schedule(work),
        |work| AnimationFrame.schedule(work),
        |work| Queue.schedule_after(ms(1), work),
    ]
}

async fn cancelling_drops_the_task_at_once() {
    let (host, log) = (host::current(), Log::new());
    let task: Rc<dyn host::Task> = Rc::new(log.note("ran"));
    host.clear_interval(host.set_interval(Duration::ZERO, task.clone()));
    host.cancel_microtask(host.queue_microtask(task.clone()));
    host.cancel_frame(host.request_frame(task.clone()));
    assert_eq!(Rc::strong_count(&task), 1);
    for schedule in on_each_scheduler() {
        end_of(schedule(Box::new(|| {}))).await;
    }
    assert_eq!(log.take(), [""; 0]);
}

async fn a_task_that_has_run_is_dropped() {
    let (host, (work, is_held)) = (host::current(), probe());
    let task = Rc::new(work);
    host.queue_microtask(task.clone());
    host.request_frame(task);
    end_of(request_frame(|| {})).await;
    assert!(!is_held());
}

async fn stale_ids_cancel_nothing() {
    let (host, log) = (host::current(), Log::new());
    let nothing = || Rc::new(|| {});
    let (microtask, frame) = (
        host.queue_microtask(nothing()),
        host.request_frame(nothing()),
    );
    let timer = host.set_interval(ms(1), nothing());
    host.clear_interval(timer);
    end_of(request_frame(|| {})).await;

    let fresh = on_each_scheduler().map(|schedule| schedule(Box::new(log.note(()))));
    host.cancel_microtask(microtask);
    host.cancel_frame(frame);
    host.clear_interval(timer);
    for action in fresh {
        end_of(action).await;
    }
    assert_eq!(log.take().len(), 4);
}

async fn ids_of_one_kind_cancel_no_other_kind() {
    let (host, log) = (host::current(), Log::new());
    let frame = host.request_frame(Rc::new(log.note("frame")));
    let microtask = host.queue_microtask(Rc::new(log.note("microtask")));
    host.clear_interval(host::TimerId(frame.0));
    host.clear_interval(host::TimerId(microtask.0));
    end_of(request_frame(|| {})).await;
    assert_eq!(log.take(), ["microtask", "frame"]);
}

async fn a_callback_can_cancel_a_later_one() {
    for schedule in on_each_scheduler() {
        let (log, victim) = (Log::new(), Subscription::new());
        let cancel = victim.clone();
        schedule(Box::new(move || cancel.unsubscribe()));
        victim.add(schedule(Box::new(log.note("cancelled"))));
        end_of(schedule(Box::new(log.note("last")))).await;
        assert_eq!(log.take(), ["last"]);
    }
}

async fn a_frame_requested_in_a_frame_waits_for_the_next() {
    let log = Log::new();
    let nested = of(["next frame"]).observe_on(AnimationFrame);
    let nested = nested.subscribe_on(AnimationFrame).subscribe(log.sink());
    request_frame(log.note("same frame"));
    end_of(nested).await;
    assert_eq!(log.take(), ["same frame", "next frame"]);
}

async fn subscribers_share_the_timestamp_of_a_frame() {
    // A test that fires a page's timer early stops the host's clock for a moment.
    let start = now();
    while now() == start {
        end_of(request_frame(|| {})).await;
    }
    let (early, late) = (Log::new(), Log::new());
    let times = || {
        animation_frames().map(|frame| {
            // Slow enough for a blurred clock to move.
            (0..100_000).for_each(|n| _ = std::hint::black_box(n));
            frame.timestamp
        })
    };
    // It joins during the first frame, before the early subscriber hears of that frame.
    let note = late.sink();
    request_frame(move || drop(times().take(2).subscribe(note)));
    end_of(times().take(3).subscribe(early.sink())).await;
    let early = early.take();
    assert!(early.is_sorted_by(|a, b| a < b), "{early:?}");
    assert_eq!(late.take(), early[1..]);
}

async fn asap_actions_share_a_microtask() {
    let log = Log::new();
    Asap.schedule(log.note(1));
    let last = queue_microtask(log.note(3));
    Asap.schedule(log.note(2));
    end_of(last).await;
    assert_eq!(log.take(), [1, 2, 3]);
}

async fn an_action_can_move_between_a_batch_and_a_timer() {
    let log = Log::new();
    let note = log.sink();
    let mut delays = [ms(1), ms(1), ms(0), ms(2), ms(0)].into_iter();
    let action = Asap.schedule_with(Duration::ZERO, 0, move |action, run| {
        note(run);
        match delays.next() {
            Some(delay) => action.schedule_after(delay, run + 1),
            None => action.unsubscribe(),
        }
    });
    end_of(action.subscription()).await;
    assert_eq!(log.take(), [0, 1, 2, 3, 4, 5]);
}

async fn wake_ups_run_the_task_until_it_is_closed() {
    let (log, until, runs) = (Log::new(), Subscription::new(), Subject::<()>::new());
    runs.clone().subscribe(log.sink());
    let report = runs.clone();
    let task = Rc::new(move || report.next(()));
    let waker = host::current().waker(task.clone(), &until);
    for _ in 0..2 {
        waker.wake_by_ref();
        assert_eq!(log.take().len(), 0);
        runs.clone().first_value().await.unwrap();
        assert_eq!(log.take().len(), 1);
    }
    waker.wake_by_ref();
    until.unsubscribe();
    assert_eq!(Rc::strong_count(&task), 1);
    sleep(ms(2)).await;
    assert_eq!(log.take().len(), 0);
}

async fn a_task_that_keeps_waking_itself_lets_due_timers_run() {
    let busy = rx_scheduler::futures::from_stream(futures_lite::stream::repeat(()));
    let count = Rc::new(Cell::new(0));
    let seen = count.clone();
    let busy = busy.subscribe(move |()| seen.set(seen.get() + 1));
    while count.get() == 0 {
        sleep(Duration::ZERO).await;
    }
    sleep(Duration::ZERO).await;
    assert!(!busy.is_closed());
    busy.unsubscribe();
}

async fn one_pipeline_gives_one_result() {
    let log = Log::new();
    let pipeline = interval(ms(1))
        .filter(|n| n % 2 == 0)
        .take(4)
        .subscribe_on(Queue)
        .observe_on(Asap)
        .delay(ms(2))
        .observe_on(AnimationFrame);
    end_of(pipeline.subscribe(log.sink())).await;
    assert_eq!(log.take(), [0, 2, 4, 6]);
}

async fn a_panic_reaches_the_caller_and_loses_nothing_else() {
    for schedule in on_each_scheduler() {
        let log = Log::new();
        schedule(Box::new(|| fail("action")));
        end_of(schedule(Box::new(log.note("the rest")))).await;
        assert_eq!((log.take(), caught()), (vec!["the rest"], vec!["action"]));
    }
}

async fn an_interval_survives_its_own_panic() {
    let (host, ticks) = (host::current(), Subject::<()>::new());
    let report = ticks.clone();
    let task = Rc::new(move || {
        report.next(());
        fail("tick");
    });
    let id = host.set_interval(ms(1), task);
    ticks.take(2).last_value().await.unwrap();
    host.clear_interval(id);
    assert_eq!(caught()[..2], ["tick", "tick"]);
}

async fn another_thread_can_wake_a_task() {
    let until = Subscription::new();
    let close = until.clone();
    let waker = host::current().waker(Rc::new(move || close.unsubscribe()), &until);
    std::thread::spawn(move || {
        std::thread::sleep(ms(5));
        waker.wake();
    });
    end_of(until).await;
}
