use std::time::Duration;

use rx_scheduler::{futures::from_try_future, prelude::*, threads::Receiver};

use crate::{Event, Sink};

pub const QUIET: Duration = Duration::from_millis(100);
pub const MAX_WAIT: Duration = Duration::from_secs(2);
pub const MAX_HELD: usize = 1000;
pub const BATCH_TIME: Duration = Duration::from_millis(250);
pub const BATCH_SIZE: usize = 20;
pub const MAX_WRITES: usize = 4;

/// When the senders have gone and all is written, sends how many events that was.
// ANCHOR: pipeline
pub fn pipeline(
    events: Receiver<Event>,
    sink: impl Sink,
) -> impl Observable<Item = usize, Error = Infallible> {
    let mut sequence = 0;
    events
        .map(move |event| {
            sequence += 1; // Here, since handlers could number in one order and send in another.
            Event { sequence, ..event }
        })
        // The end of a window flushes it, so no key waits for ever and new keys cannot pile up.
        .window_time(MAX_WAIT)
        .max_size(MAX_HELD)
        .merge_map(|window| window.group_by(|it| it.key.clone()).expire_after(QUIET))
        .merge_map(|one_key| one_key.debounce_time(QUIET))
        .buffer_time(BATCH_TIME)
        .max_size(BATCH_SIZE)
        .filter(|batch| !batch.is_empty())
        .merge_map(move |batch| write(sink.clone(), batch))
        .limit(MAX_WRITES) // When the sink is far behind, the channel is not read, and fills.
        .reduce(0, |total, written| total + written)
}
// ANCHOR_END: pipeline

// ANCHOR: write
fn write(sink: impl Sink, batch: Vec<Event>) -> impl Observable<Item = usize, Error = Infallible> {
    let attempt = move || async move { sink.write(&batch).await.map(|()| batch.len()) };
    // A future runs once, so `defer` makes one for each attempt.
    defer(move || from_try_future(attempt()))
        .timeout(Duration::from_secs(1))
        .tap_all(|_| {}, |error| eprintln!("will retry: {error}"), || {})
        .retry(usize::MAX) // To give up would lose events that were accepted.
        .back_off(Duration::from_millis(100), Duration::from_secs(5))
        .map_err(|_| unreachable!("it retries for ever"))
}
// ANCHOR_END: write
