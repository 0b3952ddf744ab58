//! What programs do all day: idle timeouts, batches, async calls and short-lived subscriptions.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use futures::stream;
use rx_scheduler::futures::{from_future, from_stream, from_try_future};
use rx_scheduler::prelude::*;

use crate::hosts::on_tokio;
use crate::workloads::schedulers::{each_runs, on_virtual_time};
use crate::workloads::{IDLE, KEYS, MS, Run, Workload, hit, key};

pub const BATCH: usize = 100;
pub const CALLS_AT_ONCE: usize = 64;
pub const RETRIES: usize = 100;
pub const QUIET: Duration = Duration::from_millis(25);

pub const WORKLOADS: &[Workload] = &[
    each_runs("idle_timeouts", idle_timeouts),
    Workload {
        callbacks: |n| n / BATCH as u64,
        ..each_runs("batches", || on_tokio(batches))
    },
    each_runs("calls", || on_tokio(calls)),
    each_runs("calls_async", || on_tokio(calls_async)),
    each_runs("calls_with_timeout", || on_tokio(calls_with_timeout)),
    each_runs("calls_with_retry", || on_tokio(calls_with_retry)),
    each_runs("concat_map_pairs", || Box::new(concat_map_pairs)),
    each_runs("switch_map_subject", || Box::new(switch_map_subject)),
    each_runs("subscribe_once", || Box::new(subscribe_once)),
    Workload {
        callbacks: |n| n / (5 * KEYS) * KEYS + KEYS.min(n % (5 * KEYS)),
        ..each_runs("debounce_keys", || on_virtual_time(debounce_keys))
    },
];

/// The wait before the `i`th event: a round comes every 10 ms, and a lull after five of them.
pub fn gap_before(i: u64) -> Option<Duration> {
    let is_lull = i.is_multiple_of(5 * KEYS);
    (i.is_multiple_of(KEYS)).then(|| MS * if is_lull { 50 } else { 10 })
}

/// Is pending once, and goes to the back of the executor's queue. tokio's own `yield_now` also
/// polls its drivers.
pub async fn call(i: u64) -> u64 {
    let mut has_yielded = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(i);
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

/// One attempt in ten fails.
pub async fn flaky_call(i: u64) -> Result<u64, ()> {
    thread_local!(static ATTEMPTS: Cell<u64> = const { Cell::new(0) });
    let reply = call(i).await;
    let attempt = ATTEMPTS.replace(ATTEMPTS.get() + 1);
    (!attempt.is_multiple_of(10)).then_some(reply).ok_or(())
}

fn idle_timeouts() -> Run {
    let event_loop = EventLoop::new();
    let connect = |_| {
        let connection = Subject::<u64>::new();
        let watched = connection.clone().timeout(IDLE);
        watched.subscribe_all(hit, |_| panic!("it was fed"), || {});
        connection
    };
    let connections: Vec<_> = event_loop.enter(|| (0..KEYS).map(connect).collect());
    Box::new(move |n| event_loop.enter(|| (0..n).for_each(|i| connections[key(i)].next(i))))
}

fn batches(n: u64) {
    let values = from_stream(stream::iter(0..n));
    let batches = values.buffer_time(IDLE).max_size(BATCH);
    batches.filter(|batch| !batch.is_empty()).subscribe(hit);
}

fn calls(n: u64) {
    let replies = from_iter(0..n).merge_map(|i| from_future(call(i)));
    replies.limit(CALLS_AT_ONCE).subscribe(hit);
}

fn calls_async(n: u64) {
    let replies = from_iter(0..n).merge_map_async(call);
    replies.limit(CALLS_AT_ONCE).subscribe(hit);
}

fn calls_with_timeout(n: u64) {
    let replies = (from_iter(0..n).fallible()).merge_map(|i| from_future(call(i)).timeout(IDLE));
    replies.limit(CALLS_AT_ONCE).subscribe_all(hit, drop, || {});
}

fn calls_with_retry(n: u64) {
    let retried = |i| defer(move || from_try_future(flaky_call(i))).retry(RETRIES);
    let replies = from_iter(0..n).fallible().merge_map(retried);
    replies.limit(CALLS_AT_ONCE).subscribe_all(hit, drop, || {});
}

fn concat_map_pairs(n: u64) {
    from_iter(0..n / 2)
        .concat_map(|i| of([i, i + 1]))
        .subscribe(hit);
}

fn switch_map_subject(n: u64) {
    let (switches, values) = (Subject::<u64>::new(), Subject::<u64>::new());
    let inner = values.clone();
    let latest = (switches.clone()).switch_map(move |i| inner.clone().map(move |value| value + i));
    let subscription = latest.subscribe(hit);
    for i in 0..n {
        switches.next(i);
        values.next(i);
    }
    subscription.unsubscribe();
}

fn subscribe_once(n: u64) {
    let values = Subject::<u64>::new();
    for i in 0..n {
        let even = values.clone().map(|i| i * 2).filter(|i| i % 2 == 0);
        let subscription = even.subscribe(hit);
        values.next(i);
        subscription.unsubscribe();
    }
}

fn debounce_keys(n: u64) {
    let events = Subject::<u64>::new();
    let groups = events.clone().group_by(|i| key(*i));
    (groups.merge_map(|group| group.debounce_time(QUIET))).subscribe(hit);
    Async.schedule_with(MS, 0, move |action, first: u64| {
        (first..n.min(first + KEYS)).for_each(|i| events.next(i));
        match gap_before(first + KEYS) {
            Some(gap) if first < n => action.schedule_after(gap, first + KEYS),
            _ => events.complete(),
        }
    });
}
