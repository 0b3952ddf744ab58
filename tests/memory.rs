//! What actions cost in allocations and bytes. `--nocapture` prints the figures.

#![cfg(not(target_family = "wasm"))]

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use allocation_counter::measure;
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;

/// Allocations and bytes for each of `count` pending actions, with a word of state and a capture.
fn cost_when_pending(scheduler: impl Scheduler, delay: Duration, count: u64) -> (f64, f64) {
    let cost = Rc::new(Cell::new((0.0, 0.0)));
    let result = cost.clone();
    let program = move || {
        let used = measure(|| {
            for state in 0..count {
                let captured = cost.clone();
                scheduler.schedule_with(delay, state, move |_, _| drop(captured.clone()));
            }
        });
        cost.set((
            used.count_total as f64 / count as f64,
            used.bytes_current as f64 / count as f64,
        ));
    };
    EventLoop::virtual_time().run(|| Queue.schedule(program));
    result.get()
}

#[test]
fn a_pending_action_is_one_allocation_and_at_most_96_bytes() {
    for count in [5_000, 70_000, 100_000, 140_000] {
        let (queue, asap) = (
            cost_when_pending(Queue, Duration::ZERO, count),
            cost_when_pending(Asap, Duration::ZERO, count),
        );
        let frame = cost_when_pending(AnimationFrame, Duration::ZERO, count);
        let timer = cost_when_pending(Async, Duration::from_secs(1), count);
        println!(
            "{count} pending, (allocations, bytes) each: queue {queue:.2?}, asap {asap:.2?}, frame {frame:.2?}, timer {timer:.2?}"
        );
        for (allocations, bytes) in [queue, asap, frame] {
            assert!(allocations < 1.01 && bytes <= 96.0);
        }
        assert!(timer.0 < 1.01);
    }
}

fn all_schedulers() -> [AnyScheduler; 4] {
    [
        AnyScheduler::new(Async),
        AnyScheduler::new(Asap),
        AnyScheduler::new(AnimationFrame),
        AnyScheduler::new(Queue),
    ]
}

#[test]
fn an_action_that_reschedules_itself_allocates_nothing() {
    for scheduler in all_schedulers() {
        for delay in [0, 1].map(Duration::from_millis) {
            let event_loop = EventLoop::virtual_time();
            let countdown = move |action: &Action<u32>, left| {
                if left > 0 {
                    action.schedule_after(delay, left - 1);
                }
            };
            let action = event_loop.run(|| scheduler.schedule_with(delay, 200, countdown));
            let used = measure(|| event_loop.run(|| action.schedule_after(delay, 10_000)));
            assert_eq!(used.count_total, 0);
        }
    }
}

/// The most bytes in use during `operations` random ones on 100 actions under one parent.
fn soak(operations: u32) -> u64 {
    let used = measure(|| {
        let (mut random, schedulers) = (fastrand::Rng::with_seed(1), all_schedulers());
        let (event_loop, parent) = (EventLoop::virtual_time(), Subscription::new());
        let mut actions: Vec<Action<u32>> = Vec::new();
        let mut operate = |turn: u32| {
            let delay = Duration::from_secs([0, 0, 1, 1_000_000][random.usize(0..4)]);
            let index = random.usize(0..100);
            match actions.get(index) {
                Some(action) if turn.is_multiple_of(3) => action.unsubscribe(),
                Some(action) if !action.is_closed() => action.schedule_after(delay, turn),
                _ => {
                    let action = schedulers[index % 4].schedule_with(delay, turn, |_, _| {});
                    parent.add(action.clone());
                    actions.push(action);
                    if actions.len() > 100 {
                        actions.swap_remove(index);
                    }
                }
            }
        };
        // The loop never runs during the first half, so that withdrawn entries could pile up.
        event_loop.enter(|| {
            parent.add(Asap.schedule(|| {}));
            parent.add(AnimationFrame.schedule(|| {}));
            (0..operations / 2).for_each(&mut operate);
        });
        for _ in 0..operations / 2 / 1000 {
            event_loop.enter(|| (0..1000).for_each(&mut operate));
            event_loop.run_for(Duration::from_millis(100));
        }
    });
    assert_eq!(used.bytes_current, 0, "something leaked");
    used.bytes_max
}

#[test]
fn ten_million_operations_leave_memory_flat() {
    let (short, long) = (soak(100_000), soak(10_000_000));
    println!("peak bytes: {short} in 100,000 operations, {long} in 10,000,000");
    assert!(long < 2 * short);
}

#[test]
fn a_child_forgets_the_parents_that_were_dropped() {
    let child = Subscription::new();
    let used = measure(|| (0..10_000).for_each(|_| Subscription::new().add(child.clone())));
    assert!(used.bytes_max < 2_000, "{} bytes", used.bytes_max);
}

/// The allocations for each round beyond the first thousand.
fn allocations_for_each(mut rounds: impl FnMut(u64)) -> u64 {
    let mut count = |n| measure(|| EventLoop::virtual_time().run(|| rounds(n))).count_total;
    let (few, many) = (count(1000), count(2000));
    (many.saturating_sub(few) + 500) / 1000
}

#[test]
fn an_inner_stream_that_ends_at_once_allocates_nothing() {
    let pair = |i| of([i, i]).map(|i| i + 1);
    let counts = [
        allocations_for_each(|n| drop(from_iter(0..n).concat_map(pair).subscribe(drop))),
        allocations_for_each(|n| drop(from_iter(0..n).merge_map(pair).subscribe(drop))),
        allocations_for_each(|n| drop(from_iter(0..n).switch_map(pair).subscribe(drop))),
        allocations_for_each(|n| drop(from_iter(0..n).exhaust_map(pair).subscribe(drop))),
    ];
    assert_eq!(counts, [0; 4]);
}

#[test]
fn a_subscriber_that_ends_makes_no_queue() {
    let inner = |_| create(|out: Subscriber<u64>| out.complete());
    let all = |n| drop(from_iter(0..n).concat_map(inner).subscribe(drop));
    assert_eq!(allocations_for_each(all), 1);
}

#[test]
fn subscribing_to_a_subject_allocates_the_subscription_and_the_observer() {
    let subject = Subject::<u64>::new();
    let once = |_| subject.clone().map(|i| i + 1).subscribe(drop).unsubscribe();
    assert_eq!(allocations_for_each(|n| (0..n).for_each(once)), 2);
}

#[cfg(feature = "futures")]
#[test]
fn a_call_that_wakes_itself_allocates_its_future_and_its_task_and_its_part() {
    let call = |_| futures_lite::future::yield_now();
    let calls = |n| from_iter(0..n).merge_map_async(call);
    assert_eq!(allocations_for_each(|n| drop(calls(n).subscribe(drop))), 3);
}

#[cfg(feature = "futures")]
#[test]
fn with_a_limit_neither_its_part_nor_the_pause_of_its_source_is_allocated() {
    for limit in [1, 2, 64] {
        let call = |_| futures_lite::future::yield_now();
        let calls = |n| from_iter(0..n).merge_map_async(call).limit(limit);
        assert_eq!(allocations_for_each(|n| drop(calls(n).subscribe(drop))), 2);
    }
}

#[test]
fn a_value_in_time_allocates_nothing_for_its_timeout() {
    let watched = |n| from_iter(0..n).timeout(Duration::from_secs(1));
    let rounds = |n| drop(watched(n).subscribe_all(drop, drop, || {}));
    assert_eq!(allocations_for_each(rounds), 0);
}

#[test]
fn a_delayed_word_takes_under_64_bytes_and_gives_them_back() {
    for count in (10..40).map(|power| 1.35_f64.powi(power) as u64 + 500) {
        let (event_loop, input) = (EventLoop::virtual_time(), Subject::new());
        let delayed = input.clone().delay(Duration::from_millis(10));
        event_loop.enter(|| delayed.subscribe(drop));
        let mut waiting = 0;
        let burst = measure(|| {
            waiting = measure(|| (0..count).for_each(|i| input.next(i))).bytes_current;
            event_loop.run_until_idle();
        });
        assert!(waiting < 64 * count as i64, "{waiting} bytes for {count}");
        assert!(burst.bytes_current < 2000, "kept {}", burst.bytes_current);
    }
}
