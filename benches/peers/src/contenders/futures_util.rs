//! Streams from the futures and tokio-stream crates, on tokio.

use std::future::{Future, ready};

use futures::{StreamExt, stream};
use tokio::time::timeout;

use super::Entry;
use super::tokio::on_real_time;
use crate::everyday::{BATCH, CALLS_AT_ONCE, RETRIES, call, flaky_call};
use crate::workloads::{IDLE, hit};

pub const FUTURES: &[Entry] = &[
    ("calls", || on_real_time(|n| side_by_side(n, call))),
    ("calls_async", || on_real_time(|n| side_by_side(n, call))),
    ("calls_with_timeout", || {
        on_real_time(|n| side_by_side(n, |i| timeout(IDLE, call(i))))
    }),
    ("calls_with_retry", || {
        on_real_time(|n| side_by_side(n, retry))
    }),
];

pub const TOKIO_STREAM: &[Entry] = &[("batches", || on_real_time(batches))];

async fn side_by_side<F: Future>(n: u64, call: impl FnMut(u64) -> F) {
    let replies = stream::iter(0..n).map(call).buffer_unordered(CALLS_AT_ONCE);
    replies.map(hit).for_each(ready).await;
}

async fn retry(i: u64) -> Result<u64, ()> {
    for _ in 0..RETRIES {
        if let Ok(reply) = flaky_call(i).await {
            return Ok(reply);
        }
    }
    flaky_call(i).await
}

async fn batches(n: u64) {
    let batches = tokio_stream::StreamExt::chunks_timeout(stream::iter(0..n), BATCH, IDLE);
    batches.map(hit).for_each(ready).await;
}
