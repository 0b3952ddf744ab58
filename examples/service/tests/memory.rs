//! One test in a binary of its own, because the allocator counts every thread.

use std::{io, time::Duration};

use peak_alloc::PeakAlloc;
use rx_scheduler::threads::{channel, spawn_pipeline};
use service::{CAPACITY, Event, Sink, pipeline};
use tokio::time::sleep;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

#[derive(Clone)]
struct Slow;

impl Sink for Slow {
    async fn write(&self, _: &[Event]) -> io::Result<()> {
        sleep(Duration::from_millis(500)).await;
        Ok(())
    }
}

/// The peak of the heap while `count` events, each with a new key, come as fast as they are taken.
async fn peak(count: usize) -> usize {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let (sender, events) = channel(CAPACITY);
    let written = spawn_pipeline(|| pipeline(events, Slow));
    for n in 0..count {
        let event = Event {
            key: format!("{n:08}"),
            value: "x".repeat(100),
            sequence: 0,
        };
        sender.send(event).await.unwrap();
    }
    drop(sender);
    assert_eq!(written.last_value().await, Ok(count));
    HEAP.peak_usage() - before
}

#[tokio::test(start_paused = true)]
async fn memory_is_flat_under_an_overload_of_new_keys() {
    let (few, many) = (peak(5_000).await, peak(50_000).await);
    println!("{few} bytes for 5,000 events, and {many} for 50,000");
    assert!(many < few + few / 4);
}
