//! A clock that could jump goes at its real speed while a worker is busy, and only then.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use pretty_assertions::assert_eq;
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::Pool;

use crate::support::*;

const HOUR: Duration = Duration::from_secs(3600);

/// The values, and the time on the loop's clock at the end, on virtual time and on paused tokio.
fn on_both<S: Observable<Item: Send, Error: std::fmt::Debug>>(
    source: fn() -> S,
) -> [(Vec<S::Item>, Duration); 2] {
    in_time(move || {
        let event_loop = EventLoop::virtual_time();
        let paused = on_tokio(true, async {
            let tokio_loop = TokioLoop::new();
            let values = tokio_loop.run_async(async { source().collect().last_value().await });
            let values = tokio::time::timeout(1_000_000 * HOUR, values).await;
            (values.unwrap().unwrap(), tokio_loop.now())
        });
        [(all_on(&event_loop, source()), event_loop.now()), paused]
    })
}

#[test]
fn a_job_of_50_ms_meets_a_timeout_of_600_s() {
    let jobs = on_both(|| {
        let (pool, sleep) = (Pool::new(1), |_: &u64| thread::sleep(ms(25)));
        let computes = of([0]).tap(sleep).subscribe_on_pool(&pool);
        let queued = of([0]).tap(sleep).subscribe_on_pool(&pool);
        let waits = timer(ms(50)).subscribe_on_thread().subscribe_on_thread();
        computes.merge(queued).merge(waits).timeout(ms(600_000))
    });
    for (values, now) in jobs {
        assert!(values == [0; 3] && now < ms(600_000), "{now:?}");
    }
}

#[test]
fn a_worker_that_is_stuck_times_out_in_real_time() {
    let began = Instant::now();
    let outcomes = on_both(|| {
        let (release, gate) = mpsc::channel::<u8>();
        let stuck = from_iter(gate).subscribe_on_thread().timeout(ms(100));
        stuck.fall_back(of([9])).finalize(|| drop(release))
    });
    assert_eq!(outcomes.map(|it| it.0), [[9], [9]]);
    assert!(began.elapsed() >= ms(190));
}

#[test]
fn the_clock_jumps_past_a_worker_that_is_paused_idle_or_finished() {
    let paused = on_both(|| {
        from_iter(0..50)
            .subscribe_on_thread()
            .capacity(2)
            .concat_map(|_| timer(HOUR))
    });
    let idle = on_both(|| {
        of([0])
            .concat(never())
            .subscribe_on_thread()
            .take_until(timer(HOUR))
    });
    let finished = on_both(|| of([0]).subscribe_on_thread().delay(HOUR));
    for (outcomes, hours) in [(paused, 50), (idle, 1), (finished, 1)] {
        for (values, now) in outcomes {
            assert_eq!((values.len() as u64, now.as_secs() / 3600), (hours, hours));
        }
    }
}

#[test]
fn virtual_time_passes_beside_a_worker_that_never_stops() {
    let flood = from_iter(0_u64..).subscribe_on_thread().filter(|_| false);
    assert_eq!(in_time(|| all(flood.take_until(timer(ms(20))))), []);
}

#[test]
fn a_marble_test_waits_for_a_worker_too() {
    let done = Count::default();
    rx_scheduler::testing::marbles(|_| {
        let job = of([()])
            .tap(|()| thread::sleep(ms(20)))
            .subscribe_on_thread();
        job.timeout(HOUR)
            .subscribe_all(done.each(), |error| panic!("{error}"), || {});
    });
    assert_eq!(done.get(), 1);
}

#[test]
fn a_worker_that_waits_for_input_is_busy_only_once_it_has_some() {
    let outcomes = on_both(|| {
        defer(|| {
            let (sender, input) = rx_scheduler::threads::channel::<u8, Infallible>(1);
            Async.schedule_after(HOUR, move || sender.try_send(1).unwrap());
            let work = input.tap(|_| thread::sleep(ms(50))).subscribe_on_thread();
            work.subscribe_on_thread().timeout(2 * HOUR)
        })
    });
    assert_eq!(outcomes.map(|it| it.0), [[1], [1]]);
}
