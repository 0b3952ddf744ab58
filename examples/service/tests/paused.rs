//! The pipeline on tokio's paused clock.

mod common;

use std::collections::BTreeMap;
use std::time::Duration;

use common::{Reply, Store};
use rx_scheduler::threads::{Sender, Spawned, channel, spawn_pipeline};
use service::*;
use tokio::time::{Instant, sleep};

const MS: Duration = Duration::from_millis(1);

fn start(store: &Store) -> (Sender<Event>, Spawned<usize>) {
    let ((sender, events), store) = (channel(CAPACITY), store.clone());
    (sender, spawn_pipeline(|| pipeline(events, store)))
}

fn event(key: impl ToString, value: impl ToString) -> Event {
    Event {
        key: key.to_string(),
        value: value.to_string(),
        sequence: 0,
    }
}

// ANCHOR: paused
#[tokio::test(start_paused = true)]
async fn a_write_that_hangs_or_fails_is_retried_with_back_off() {
    let store = Store::replying([Reply::Hang, Reply::Fail, Reply::Fail], Reply::Ok);
    let ((sender, events), sink) = (channel(8), store.clone());
    let written = spawn_pipeline(|| pipeline(events, sink));
    let start = Instant::now();

    sender.try_send(event("door", "open")).unwrap();
    sender.try_send(event("door", "shut")).unwrap();
    drop(sender);

    assert_eq!(written.last_value().await, Ok(1));
    assert_eq!(store.values(), ["shut"]);
    // A timeout of 1 s, and pauses of 100, 200 and 400 ms.
    let times = [0, 1100, 1300, 1700].map(|ms| start + ms * MS);
    assert_eq!(store.state().attempts, times);
}
// ANCHOR_END: paused

#[tokio::test(start_paused = true)]
async fn each_key_is_debounced_by_itself() {
    let store = Store::default();
    let (sender, _running) = start(&store);
    sender.try_send(event("quiet", "only")).unwrap();
    for n in 0..10 {
        sender.try_send(event("busy", n)).unwrap();
        sleep(QUIET / 2).await;
    }
    assert_eq!(store.state().batches, [["only"]]);
    sleep(QUIET + BATCH_TIME).await;
    assert_eq!(store.state().batches, [["only"], ["9"]]);
}

#[tokio::test(start_paused = true)]
async fn a_key_that_never_goes_quiet_is_still_written() {
    let store = Store::default();
    let (sender, _running) = start(&store);
    let end = Instant::now() + 3 * MAX_WAIT + 2 * BATCH_TIME;
    while Instant::now() < end {
        sender.try_send(event("hot", "again")).unwrap();
        sleep(QUIET / 2).await;
    }
    assert_eq!(store.state().batches, [["again"]; 3]);
}

#[tokio::test(start_paused = true)]
async fn a_late_retry_does_not_overwrite_a_newer_event() {
    let store = Store::replying([Reply::Hang], Reply::Ok);
    let (sender, written) = start(&store);
    sender.try_send(event("key", "old")).unwrap();
    sleep(2 * BATCH_TIME).await;
    sender.try_send(event("key", "new")).unwrap();
    drop(sender);
    assert_eq!(written.last_value().await, Ok(2));
    assert_eq!(store.state().batches, [["new"], ["old"]]);
    assert_eq!(store.values(), ["new"]);
}

#[tokio::test(start_paused = true)]
async fn an_empty_batch_is_never_written() {
    let store = Store::default();
    let (sender, written) = start(&store);
    sleep(10 * MAX_WAIT).await;
    drop(sender);
    assert_eq!(written.last_value().await, Ok(0));
    assert_eq!(store.state().attempts, []);
}

#[tokio::test(start_paused = true)]
async fn batches_and_writes_keep_to_their_limits() {
    let (store, began) = (Store::replying([], Reply::Slow(500 * MS)), Instant::now());
    let (sender, written) = start(&store);
    let count = MAX_WRITES * BATCH_SIZE + 1;
    (0..count).for_each(|n| sender.try_send(event(n, n)).unwrap());
    drop(sender);
    assert_eq!(written.last_value().await, Ok(count));
    let state = store.state();
    assert_eq!(state.attempts[..MAX_WRITES], [began; MAX_WRITES]);
    assert_eq!(state.attempts[MAX_WRITES..], [began + 500 * MS]);
    assert!(state.batches.iter().all(|it| it.len() <= BATCH_SIZE));
}

#[tokio::test(start_paused = true)]
async fn after_overload_and_an_outage_each_key_has_its_last_accepted_event() {
    let trouble = [Reply::Fail, Reply::Slow(900 * MS), Reply::Hang, Reply::Fail];
    let store = Store::replying(trouble.repeat(20), Reply::Slow(300 * MS));
    let (sender, written) = start(&store);
    let (mut accepted, mut refused) = (BTreeMap::new(), 0);
    for n in 0..50_000_u64 {
        let key = (n * n % 3001).to_string();
        match sender.try_send(event(&key, n)) {
            Ok(()) => _ = accepted.insert(key, n.to_string()),
            Err(_) => refused += 1,
        }
        if n % 50 == 0 {
            sleep(20 * MS).await;
        }
    }
    drop(sender);
    written.last_value().await.unwrap();
    assert!(refused > 0);
    assert_eq!(store.values(), Vec::from_iter(accepted.into_values()));
}
