//! A pipeline does on a worker what it does on a loop.

use std::sync::mpsc;
use std::thread;

use pretty_assertions::assert_eq;
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::Pool;

use crate::support::*;

/// Subscribes on each kind of loop in turn, and has `check` look when `run` has returned.
fn on_each_loop<S: Observable<Error = Infallible>>(source: impl Fn() -> S, check: impl Fn(usize)) {
    let program = || drop(source().subscribe(drop));
    let on_tokio = |is_paused| on_tokio(is_paused, async { TokioLoop::new().run(program).await });
    let loops: [&dyn Fn(); 4] = [
        &|| EventLoop::new().run(program),
        &|| EventLoop::virtual_time().run(program),
        &|| on_tokio(false),
        &|| on_tokio(true),
    ];
    for (index, run) in loops.into_iter().enumerate() {
        run();
        check(index + 1);
    }
}

#[test]
fn work_that_it_has_scheduled_runs_before_run_returns() {
    let (saved, pool) = (Count::default(), Pool::new(1));
    let saving = || {
        let saved = saved.clone();
        of([1, 2, 3]).tap(move |_| {
            let (soon, later) = (saved.clone(), saved.clone());
            Asap.schedule(move || soon.add());
            Async.schedule_after(ms(20), move || later.add());
        })
    };
    let both = || {
        saving()
            .subscribe_on_thread()
            .merge(saving().subscribe_on_pool(&pool))
    };
    on_each_loop(both, |runs| assert_eq!(saved.get(), 12 * runs));
}

#[test]
fn run_waits_for_the_clean_up_of_a_cancelled_worker() {
    let flushed = Count::default();
    let rows = || {
        let flushed = flushed.clone();
        let rows = from_iter(0..)
            .tap(|_: &u64| thread::sleep(ms(5)))
            .finalize(move || {
                thread::sleep(ms(20));
                flushed.add();
            });
        rows.subscribe_on_thread().subscribe_on_thread().take(3)
    };
    on_each_loop(rows, |runs| assert_eq!(flushed.get(), runs));
}

#[test]
fn but_not_for_ever() {
    let ((release, gate), event_loop) = (mpsc::channel(), EventLoop::virtual_time());
    release.send(()).unwrap();
    let stuck = from_iter(gate).subscribe_on_thread().take(1);
    let began = std::time::Instant::now();
    assert_eq!(all_on(&event_loop, stuck), [()]);
    assert!(began.elapsed() >= ms(3000) && release.send(()).is_ok());
}

#[test]
fn a_panic_in_its_clean_up_or_its_other_work_comes_out_of_run() {
    let cancelled = from_iter(0..)
        .finalize(|| fail("clean-up"))
        .subscribe_on_thread();
    assert_eq!(panic_message(|| all(cancelled.take(1))), "clean-up");
    let later = of([1]).tap(|_| drop(Async.schedule_after(ms(10), || fail("later"))));
    assert_eq!(panic_message(|| all(later.subscribe_on_thread())), "later");
}

#[test]
fn endless_work_that_it_has_scheduled_ends_with_the_subscribers_loop() {
    let (alive, ended) = mpsc::channel::<()>();
    let ticking = defer(move || {
        interval(ms(1)).subscribe(move |_| drop(alive.clone()));
        of([1])
    });
    let last = async {
        TokioLoop::new()
            .run_async(ticking.subscribe_on_thread().last_value())
            .await
    };
    assert_eq!(on_tokio(false, last), Ok(1));
    assert!(in_time(move || ended.recv().is_err()));
}

#[test]
fn a_full_channel_does_not_stop_its_timers_or_trip_its_timeouts() {
    let (ticks, event_loop) = (Count::default(), EventLoop::new());
    let counted = ticks.clone();
    let source = defer(move || {
        interval(ms(1)).take(30).subscribe(counted.each());
        ready(0..10).timeout(ms(10)).first_within(ms(60_000))
    });
    let mut items = event_loop.enter(|| source.subscribe_on_thread().capacity(1).into_stream(1));
    in_time(move || {
        while ticks.get() < 30 {
            thread::sleep(ms(1))
        }
    });
    let read = async move {
        futures_lite::StreamExt::next(&mut items)
            .await
            .zip(futures_lite::StreamExt::nth(&mut items, 0).await)
    };
    assert_eq!(
        all_on(&event_loop, rx_scheduler::futures::from_future(read)),
        [Some((Ok(0), Ok(1)))]
    );
}

#[test]
fn a_loop_in_create_stays_within_the_capacity() {
    let made = Count::default();
    let numbers = made.numbers(2000);
    let burst = create(|out: Subscriber<usize>| {
        numbers.for_each(|n| out.next(n));
        out.complete();
    });
    let slow = burst
        .subscribe_on_thread()
        .capacity(4)
        .concat_map(|n| after(1, n));
    assert_eq!(
        all(slow.tap(move |n| assert!(made.get() <= n + 1 + 6))).len(),
        2000
    );
}

#[test]
fn so_does_one_whose_pages_are_flattened() {
    let made = Count::default();
    let counted = made.clone();
    let pages = create(move |out: Subscriber<Vec<usize>>| {
        while !out.is_closed() {
            out.next(counted.numbers(500).collect());
        }
    });
    let rows = pages
        .concat_map(from_iter)
        .subscribe_on_thread()
        .capacity(4);
    let slow = rows.concat_map(|n| after(1, n)).take(3000);
    assert_eq!(in_time(|| all(slow)).len(), 3000);
    assert!(made.get() <= 4000, "{}", made.get());
}

#[test]
fn a_backlog_on_a_worker_keeps_sending_although_its_source_never_pauses() {
    let latest = from_iter(0_u64..).backlog(2).drop_oldest();
    let slow = latest
        .subscribe_on_thread()
        .capacity(2)
        .concat_map(|n| after(1, n));
    let seen = in_time(|| all(slow.take(50)));
    assert!(seen.len() == 50 && seen.is_sorted());
}

#[test]
fn a_worker_whose_timers_overfill_its_channel_stands_still_and_frees_its_thread() {
    let (pool, made) = (Pool::new(1), Count::default());
    let counted = made.clone();
    let flood = interval(ms(0))
        .tap(move |_| counted.add())
        .subscribe_on_pool(&pool);
    let unread = flood.capacity(1).concat_map(|_| never());
    let other = timer(ms(100)).subscribe_on_pool(&pool);
    assert_eq!(in_time(|| all(unread.merge(other).take(1))), [0]);
    assert!(made.get() <= 1030, "{}", made.get());
}
