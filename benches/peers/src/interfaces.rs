//! Our other interfaces: each scheduler on each kind of loop, threads, futures, marble
//! tests and the conformance interpreter.

use futures::{executor::block_on_stream, stream};
use rx_scheduler::futures::from_stream;
use rx_scheduler::prelude::*;
use rx_scheduler::testing::marbles;
use rx_scheduler::threads::{Pool, spawn_pipeline};
use serde_json::json;

use crate::hosts::{on_driven_loop, on_real_time, on_tokio};
use crate::workloads::schedulers::{each_runs, fan_out, on_virtual_time, shuffled};
use crate::workloads::{Workload, hit};

pub const WORKLOADS: &[Workload] = &[
    each_runs("async_on_real_time", || on_real_time(fan_out(Async))),
    each_runs("asap_on_real_time", || on_real_time(fan_out(Asap))),
    each_runs("frame_on_real_time", || {
        on_real_time(fan_out(AnimationFrame))
    }),
    each_runs("queue_on_real_time", || on_real_time(fan_out(Queue))),
    each_runs("async_on_tokio", || on_tokio(fan_out(Async))),
    each_runs("asap_on_tokio", || on_tokio(fan_out(Asap))),
    each_runs("frame_on_tokio", || on_tokio(fan_out(AnimationFrame))),
    each_runs("queue_on_tokio", || on_tokio(fan_out(Queue))),
    each_runs("observe_on_threads", || on_real_time(across_threads)),
    each_runs("from_stream", || {
        on_virtual_time(|n| drop(from_stream(stream::iter(0..n)).subscribe(hit)))
    }),
    each_runs("merge_map_async", || {
        on_tokio(|n| {
            drop(
                from_iter(0..n)
                    .merge_map_async(call)
                    .limit(64)
                    .subscribe(hit),
            )
        })
    }),
    each_runs("concat_map_async", || {
        on_tokio(|n| drop(from_iter(0..n).concat_map_async(call).subscribe(hit)))
    }),
    each_runs("pool_jobs", || on_real_time(pool_jobs)),
    each_runs("spawn_pipeline", || Box::new(spawned)),
    each_runs("async_on_driven_loop", || on_driven_loop(fan_out(Async))),
    each_runs("frame_on_driven_loop", || {
        on_driven_loop(fan_out(AnimationFrame))
    }),
    each_runs("marble_test", || Box::new(marble_test)),
    each_runs("replay_steps", || Box::new(replay_steps)),
    each_runs("replay_stream", || Box::new(replay_stream)),
    each_runs("bare_boxes_in_order", || {
        Box::new(|n| bare_boxes(n, |i, _| i))
    }),
    each_runs("bare_boxes_shuffled", || {
        Box::new(|n| bare_boxes(n, shuffled))
    }),
];

/// No library at all: what the machine itself charges for making actions and visiting them.
fn bare_boxes(n: u64, order: impl Fn(u64, u64) -> u64) {
    let mut boxes: Vec<_> = (0..n).map(|i| Some(Box::new([i; 9]))).collect();
    (0..n).for_each(|i| hit(boxes[order(i, n) as usize].take()));
}

async fn call(i: u64) -> u64 {
    i
}

fn pool_jobs(n: u64) {
    let pool = Pool::new(2);
    let jobs = from_iter(0..n).merge_map(move |i| of([i]).subscribe_on_pool(&pool));
    jobs.limit(64).subscribe(hit);
}

fn spawned(n: u64) {
    block_on_stream(spawn_pipeline(move || from_iter(0..n))).for_each(hit);
}

fn across_threads(n: u64) {
    from_iter(0..n)
        .subscribe_on_thread()
        .capacity(1024)
        .subscribe(hit);
}

fn marble_test(n: u64) {
    let marble = "a-".repeat(n as usize) + "|";
    marbles(|m| {
        m.expect(m.cold(&marble).tap(|value| hit(*value)))
            .to_be(&marble);
    });
}

/// Parses and runs a program, which must trace `n` lines before `idle`.
fn replay(steps: &str) {
    let program = serde_json::from_str(&format!(r#"{{"program":[{steps}]}}"#)).expect("a program");
    let trace = conformance::run(&program, conformance::Library).expect("it ends");
    trace.into_iter().skip(1).for_each(hit);
}

fn replay_steps(n: u64) {
    let on = ["async", "asap", "frame", "queue"];
    let step = |i| {
        format!(
            r#"{{"do":"schedule","id":"a{i}","on":"{}","ms":{}}}"#,
            on[i as usize % 4],
            i % 7
        )
    };
    replay(&(0..n).map(step).collect::<Vec<_>>().join(","));
}

fn replay_stream(n: u64) {
    let pipe = json!([{"op": "take", "count": n - 1}, {"op": "observe_on", "on": "asap", "ms": 0}]);
    let to = json!({"from": "interval", "ms": 1, "on": "async", "pipe": pipe});
    replay(&json!({"do": "subscribe", "id": "s", "to": to}).to_string());
}
