//! Peak memory on all threads together. It is one test, since the count is the whole process's.
//! `--nocapture` prints the figures.

#![cfg(not(target_family = "wasm"))]

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures_lite::{StreamExt, stream};
use peak_alloc::PeakAlloc;
use rx_scheduler::futures::from_stream;
use rx_scheduler::observable::OnceObservable;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::{Pool, channel};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// Large enough that values, if they piled up, would outweigh all else.
type Row = [u8; 256];
type Rows = OnceObservable<Row>;
type Bridge = fn(usize) -> Rows;

fn rows(count: usize) -> impl Iterator<Item = Row> + Send {
    std::iter::repeat_n([0; 256], count)
}

fn burst(count: usize) -> impl Observable<Item = Row, Error = Infallible> + Send {
    create(move |out| {
        rows(count).for_each(|row| out.next(row));
        out.complete();
    })
}

fn sent_by(producer: impl FnOnce(rx_scheduler::threads::Sender<Row>) + Send + 'static) -> Rows {
    let (sender, received) = channel(64);
    thread::spawn(|| producer(sender));
    received.boxed_once()
}

const BRIDGES: [(&str, Bridge); 12] = [
    ("from_iter", |n| from_iter(rows(n)).boxed_once()),
    ("from_stream", |n| {
        from_stream(stream::iter(rows(n))).boxed_once()
    }),
    ("observe_on", |n| {
        from_iter(rows(n)).observe_on(Asap).boxed_once()
    }),
    ("into_stream", |n| {
        from_stream(from_iter(rows(n)).into_stream(64).map(Result::unwrap)).boxed_once()
    }),
    ("thread", |n| {
        from_iter(rows(n))
            .subscribe_on_thread()
            .capacity(64)
            .boxed_once()
    }),
    ("thread, create", |n| {
        burst(n).subscribe_on_thread().capacity(64).boxed_once()
    }),
    ("pool", |n| {
        from_stream(stream::iter(rows(n)))
            .subscribe_on_pool(&Pool::new(1))
            .capacity(64)
            .boxed_once()
    }),
    ("a job for each", |n| {
        let pool = Pool::new(2);
        from_iter(rows(n))
            .merge_map(move |row| of([row]).subscribe_on_pool(&pool))
            .limit(4)
            .boxed_once()
    }),
    ("blocking_send", |n| {
        sent_by(move |to| rows(n).for_each(|row| to.blocking_send(row).unwrap()))
    }),
    ("send", |n| {
        sent_by(move |to| {
            rows(n).for_each(|row| futures_lite::future::block_on(to.send(row)).unwrap())
        })
    }),
    ("send_to, thread", |n| {
        sent_by(move |to| drop(burst(n).send_to(to)))
    }),
    ("send_to, loop", |n| {
        sent_by(move |to| drop(EventLoop::new().run(|| from_iter(rows(n)).send_to(to))))
    }),
];

fn peak_of(work: impl FnOnce()) -> usize {
    let before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    work();
    MEMORY.peak_usage().saturating_sub(before)
}

fn through(bridge: Bridge, count: usize) {
    let slow = defer(move || bridge(count)).concat_map(|_| timer(Duration::from_secs(1)));
    let total = BehaviorSubject::new(0);
    let counts = slow.scan(0, |total, _| total + 1);
    EventLoop::virtual_time().run(|| counts.subscribe_with(total.clone()));
    assert_eq!(total.value(), count);
}

/// Bytes for each job, whether it is still queued or has finished and waits to be read.
fn cost_of_a_job(pool_is_busy: bool) -> usize {
    const JOBS: usize = 20_000;
    let (pool, (release, gate)) = (Pool::new(1), mpsc::channel::<usize>());
    let release = pool_is_busy.then_some(release);
    let blocker = from_iter(gate).subscribe_on_pool(&pool);
    let jobs = from_iter(0..JOBS).merge_map(move |n| of([n]).subscribe_on_pool(&pool));
    let peak = peak_of(|| {
        EventLoop::new().run(|| {
            blocker.merge(jobs).subscribe(drop);
            Async.schedule_after(Duration::from_millis(200), || drop(release));
        });
    });
    peak / JOBS
}

#[test]
fn memory_follows_the_work_in_hand() {
    for (name, bridge) in BRIDGES {
        let [few, many] = [3000, 30_000].map(|count| peak_of(|| through(bridge, count)));
        println!("{name}: {few} bytes, and {many} for ten times the values");
        // How full a channel gets depends on timing. A pile of values would be 7 MB.
        assert!(many <= few + 100_000, "{name}");
    }
    for pool_is_busy in [true, false] {
        let bytes = cost_of_a_job(pool_is_busy);
        println!("a job: {bytes} bytes");
        assert!(bytes < 1000);
    }
}
