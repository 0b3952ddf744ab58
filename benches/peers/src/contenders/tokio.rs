//! tokio on one thread, which is its fastest way to do all of this.

use std::collections::hash_map::{self, HashMap};
use std::future::{Future, poll_fn};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tokio::runtime::{Builder, LocalOptions};
use tokio::task::{spawn_local, unconstrained};
use tokio::time::{Instant, Sleep, sleep};
use tokio_util::time::DelayQueue;

use super::{Done, Entry};
use crate::everyday::{QUIET, call, gap_before};
use crate::workloads::{IDLE, KEYS, MS, Run, hit, key, random, scattered};

pub const TOKIO: &[Entry] = &[
    ("queue_reschedule", || on_real_time(reschedule)),
    ("queue_chain", || {
        on_real_time(|n| Done::wait_for(move |done| chain(n, done)))
    }),
    ("asap", || {
        on_real_time(|n| Done::wait_for(move |done| fan_out(n, done)))
    }),
    ("timers_arm_cancel", || on_real_time(arm_and_cancel_sleeps)),
    ("virtual_time", || {
        on_paused_time(|n| Done::wait_for(move |done| sleepers(n, done)))
    }),
    ("observe_on", || on_real_time(channel)),
    ("push_back", reset_sleeps),
    ("idle_timeouts", reset_sleeps),
];

pub const DELAY_QUEUE: &[Entry] = &[
    ("timers_arm_cancel", arm_and_cancel),
    ("virtual_time", || on_paused_time(|n| expire(n, scattered))),
    ("virtual_time_random", || {
        on_paused_time(|n| expire(n, random))
    }),
    ("delay_all_at_once", || {
        on_paused_time(|n| expire(n, |_| 10 * MS))
    }),
    ("debounce_keys", || {
        on_paused_time(|n| unconstrained(debounce_keys(n)))
    }),
];

pub fn on_real_time<F: Future<Output = ()> + 'static>(
    program: impl FnMut(u64) -> F + 'static,
) -> Run {
    on_runtime(false, program)
}

pub fn on_paused_time<F: Future<Output = ()> + 'static>(
    program: impl FnMut(u64) -> F + 'static,
) -> Run {
    on_runtime(true, program)
}

fn runtime(paused: bool) -> tokio::runtime::LocalRuntime {
    let mut builder = Builder::new_current_thread();
    builder
        .enable_time()
        .start_paused(paused)
        .build_local(LocalOptions::default())
        .expect("a runtime")
}

fn on_runtime<F: Future<Output = ()> + 'static>(
    paused: bool,
    mut program: impl FnMut(u64) -> F + 'static,
) -> Run {
    let runtime = runtime(paused);
    Box::new(move |n| runtime.block_on(async { spawn_local(program(n)).await.expect("no panic") }))
}

async fn reschedule(n: u64) {
    for i in 0..n {
        hit(i);
        call(0).await;
    }
}

#[expect(clippy::only_used_in_recursion, reason = "the last link drops it")]
fn chain(left: u64, done: Done) {
    spawn_local(async move {
        hit(left);
        if left > 1 {
            chain(left - 1, done);
        }
    });
}

fn fan_out(n: u64, done: Done) {
    for i in 0..n {
        spawn_local(async move { hit(i) });
    }
    spawn_local(async move { drop(done) });
}

fn sleepers(n: u64, done: Done) {
    for i in 0..n {
        let done = done.clone();
        spawn_local(async move {
            sleep(scattered(i)).await;
            hit(i);
            drop(done);
        });
    }
}

/// A `Sleep` joins the timer wheel when it is first polled, and leaves when it is dropped.
fn arm(delay: Duration, context: &mut Context<'_>) -> Pin<Box<Sleep>> {
    let mut timer = Box::pin(sleep(delay));
    let _ = timer.as_mut().poll(context);
    timer
}

/// Only the timers: no channel brings a value, and no task is woken for it.
fn reset_sleeps() -> Run {
    let (runtime, mut context) = (runtime(false), Context::from_waker(Waker::noop()));
    let arm_all = async { Vec::from_iter((0..KEYS).map(|_| arm(IDLE, &mut context))) };
    let mut timers = runtime.block_on(unconstrained(arm_all));
    Box::new(move |n| {
        runtime.block_on(async {
            for i in 0..n {
                timers[key(i)].as_mut().reset(Instant::now() + IDLE);
                hit(i);
            }
        });
    })
}

async fn arm_and_cancel_sleeps(n: u64) {
    let arm_all =
        poll_fn(|context| Poll::Ready(Vec::from_iter((0..n).map(|i| arm(scattered(i), context)))));
    drop(unconstrained(arm_all).await);
}

async fn channel(n: u64) {
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    (0..n).for_each(|i| sender.send(i).expect("a receiver"));
    drop(sender);
    let mut values = Vec::new();
    while receiver.recv_many(&mut values, 256).await > 0 {
        values.drain(..).for_each(hit);
    }
}

/// The queue holds only a word for each timer, with no callback, and keeps its memory between runs.
fn arm_and_cancel() -> Run {
    let (runtime, mut keys) = (runtime(false), Vec::new());
    let mut queue = runtime.block_on(async { DelayQueue::new() });
    Box::new(move |n| {
        runtime.block_on(async {
            keys.extend((0..n).map(|i| queue.insert(i, scattered(i))));
            keys.drain(..)
                .for_each(|key| _ = std::hint::black_box(queue.remove(&key)));
        });
    })
}

async fn expire(n: u64, delay: impl Fn(u64) -> Duration) {
    let mut queue = DelayQueue::with_capacity(n as usize);
    for i in 0..n {
        queue.insert(i, delay(i));
    }
    while let Some(expired) = poll_fn(|context| queue.poll_expired(context)).await {
        hit(expired.into_inner());
    }
}

async fn debounce_keys(n: u64) {
    let (mut queue, mut latest) = (DelayQueue::new(), HashMap::new());
    for i in 0..=n {
        if let Some(gap) = (i == n).then_some(2 * QUIET).or(gap_before(i)) {
            sleep(gap).await;
            let mut context = Context::from_waker(Waker::noop());
            while let Poll::Ready(Some(quiet)) = queue.poll_expired(&mut context) {
                hit(latest.remove(quiet.get_ref()));
            }
        }
        match latest.entry(key(i)) {
            hash_map::Entry::Vacant(entry) => _ = entry.insert((queue.insert(key(i), QUIET), i)),
            hash_map::Entry::Occupied(mut entry) => {
                queue.reset(&entry.get().0, QUIET);
                entry.get_mut().1 = i;
            }
        }
    }
}
