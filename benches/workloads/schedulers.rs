//! Scheduling, running and cancelling actions.

use std::time::Duration;

use super::library::prelude::*;
use super::{IDLE, KEYS, Run, Workload, hit, key, random, scattered};

pub const fn each_runs(name: &'static str, prepare: fn() -> Run) -> Workload {
    Workload {
        name,
        prepare,
        callbacks: |n| n,
    }
}

const fn none_runs(name: &'static str, prepare: fn() -> Run) -> Workload {
    Workload {
        name,
        prepare,
        callbacks: |_| 0,
    }
}

pub const WORKLOADS: &[Workload] = &[
    each_runs("async", || on_virtual_time(fan_out(Async))),
    each_runs("asap", || on_virtual_time(fan_out(Asap))),
    each_runs("frame", || on_virtual_time(fan_out(AnimationFrame))),
    each_runs("queue", || on_virtual_time(fan_out(Queue))),
    each_runs("async_reschedule", || reschedule(Async)),
    each_runs("asap_reschedule", || reschedule(Asap)),
    each_runs("frame_reschedule", || reschedule(AnimationFrame)),
    each_runs("queue_reschedule", || reschedule(Queue)),
    each_runs("queue_chain", || on_virtual_time(chain)),
    each_runs("virtual_time", || on_virtual_time(|n| timers(n, scattered))),
    each_runs("virtual_time_random", || {
        on_virtual_time(|n| timers(n, random))
    }),
    each_runs("push_back", push_back),
    none_runs("timers_arm_cancel", arm_and_cancel),
    none_runs("cancel_timers_newest_first", || cancel(Async, newest_first)),
    none_runs("cancel_timers_shuffled", || cancel(Async, shuffled)),
    none_runs("cancel_asap_oldest_first", || cancel(Asap, |i, _| i)),
    none_runs("cancel_asap_newest_first", || cancel(Asap, newest_first)),
    none_runs("cancel_asap_shuffled", || cancel(Asap, shuffled)),
    none_runs("cancel_frame_shuffled", || cancel(AnimationFrame, shuffled)),
    none_runs("cancel_queue_shuffled", || cancel(Queue, shuffled)),
];

pub fn on_virtual_time(mut program: impl FnMut(u64) + 'static) -> Run {
    let event_loop = EventLoop::virtual_time();
    Box::new(move |n| event_loop.run(|| program(n)))
}

/// Inside a queue action, so that queue work waits in line like the others'.
pub fn fan_out(scheduler: impl Scheduler + Copy) -> impl FnMut(u64) {
    move |n| {
        Queue.schedule(move || (0..n).for_each(|i| drop(scheduler.schedule(move || hit(i)))));
    }
}

fn reschedule(scheduler: impl Scheduler) -> Run {
    on_virtual_time(move |n| {
        let countdown = scheduler.action(|action, left: u64| {
            hit(left);
            if left > 1 {
                action.schedule(left - 1);
            }
        });
        countdown.schedule(n);
    })
}

fn chain(left: u64) {
    Queue.schedule(move || {
        hit(left);
        if left > 1 {
            chain(left - 1);
        }
    });
}

fn timers(n: u64, delay: impl Fn(u64) -> Duration) {
    for i in 0..n {
        Async.schedule_after(delay(i), move || hit(i));
    }
}

fn arm_and_cancel() -> Run {
    let event_loop = EventLoop::new();
    let mut timers = Vec::new();
    Box::new(move |n| {
        event_loop.run(|| {
            timers.extend((0..n).map(|i| Async.schedule_after(scattered(i), move || hit(i))));
            timers.drain(..).for_each(|timer| timer.unsubscribe());
        });
    })
}

fn push_back() -> Run {
    let event_loop = EventLoop::new();
    let idle = |_| Async.schedule_with(IDLE, (), |_, ()| panic!("it was pushed back"));
    let actions: Vec<_> = event_loop.enter(|| (0..KEYS).map(idle).collect());
    Box::new(move |n| {
        event_loop.enter(|| {
            for i in 0..n {
                actions[key(i)].schedule_after(IDLE, ());
                hit(i);
            }
        });
    })
}

fn newest_first(i: u64, n: u64) -> u64 {
    n - 1 - i
}

/// A permutation, as the step is a prime that divides no size used here.
pub fn shuffled(i: u64, n: u64) -> u64 {
    i * 611_953 % n
}

fn cancel(scheduler: impl Scheduler + Copy, order: fn(u64, u64) -> u64) -> Run {
    on_virtual_time(move |n| {
        Queue.schedule(move || {
            let actions: Vec<_> = (0..n).map(|i| scheduler.schedule(move || hit(i))).collect();
            (0..n).for_each(|i| actions[order(i, n) as usize].unsubscribe());
        });
    })
}
