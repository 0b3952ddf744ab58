//! What is particular to the tokio host.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_lite::future::zip;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_future;
use rx_scheduler::host::{self, TokioLoop};
use rx_scheduler::prelude::*;
use tokio::time::{self, Instant};

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn paused_time_is_exact_and_shared_with_tokio() {
    let (log, start, hour) = (Log::new(), Instant::now(), Duration::from_secs(3600));
    let ticks = interval(hour).take(3).map(|_| now());
    TokioLoop::new().run(|| ticks.subscribe(log.sink())).await;
    assert_eq!(log.take(), [hour, 2 * hour, 3 * hour]);
    assert_eq!(start.elapsed(), 3 * hour);
}

#[tokio::test(start_paused = true)]
async fn a_delay_beyond_the_reach_of_tokios_timers_is_kept() {
    let (tokio_loop, decade) = (TokioLoop::new(), Duration::from_secs(3650 * 24 * 3600));
    tokio_loop.run(|| timer(decade).subscribe(drop)).await;
    assert_eq!(tokio_loop.now(), decade);
}

#[tokio::test(start_paused = true)]
async fn an_interval_skips_the_ticks_that_it_missed() {
    let (log, tokio_loop) = (Log::new(), TokioLoop::new());
    tokio_loop.enter(|| {
        interval(ms(10))
            .take(3)
            .map(|_| now())
            .subscribe(log.sink())
    });
    time::advance(ms(35)).await;
    tokio_loop.run_until_idle().await;
    assert_eq!(log.take(), [ms(35), ms(40), ms(50)]);
}

#[tokio::test(start_paused = true)]
async fn a_run_can_be_cut_short_and_resumed() {
    let (log, tokio_loop) = (Log::new(), TokioLoop::new());
    let run = tokio_loop.run(|| interval(ms(10)).take(3).subscribe(log.sink()));
    assert!(time::timeout(ms(25), run).await.is_err());
    assert_eq!(log.take(), [0, 1]);
    tokio_loop.run_until_idle().await;
    assert_eq!(log.take(), [2]);
}

#[tokio::test(start_paused = true)]
async fn a_waiting_loop_hears_of_new_and_cancelled_work() {
    let (log, tokio_loop) = (Log::new(), std::rc::Rc::new(TokioLoop::new()));
    let distant = tokio_loop.enter(|| timer(ms(1000)).subscribe(drop));
    let (shared, sink) = (tokio_loop.clone(), log.sink());
    let tasks = tokio::task::LocalSet::new();
    tasks.spawn_local(async move {
        time::sleep(ms(5)).await;
        shared.enter(|| timer(ms(5)).map(|_| now()).subscribe(sink));
        time::sleep(ms(15)).await;
        distant.unsubscribe();
    });
    let shared = tokio_loop.clone();
    tasks.spawn_local(async move { shared.run_until_idle().await });
    tasks.await;
    assert_eq!((log.take(), tokio_loop.now()), (vec![ms(10)], ms(20)));
}

/// On one thread, the spawned task and its timer run only if the loop yields.
#[tokio::test]
async fn endless_microtasks_starve_no_other_task() {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    let other = tokio::spawn(async move {
        time::sleep(ms(2)).await;
        flag.store(true, Ordering::Relaxed);
    });
    let spin = move |action: &Action<()>, ()| {
        if !stop.load(Ordering::Relaxed) {
            action.schedule(());
        }
    };
    let program = || Asap.schedule_with(Duration::ZERO, (), spin);
    TokioLoop::new().run(program).await;
    assert!(other.is_finished());
}

#[tokio::test(start_paused = true)]
async fn the_host_is_current_only_while_it_is_polled() {
    let tokio_loop = TokioLoop::new();
    let neighbour = async {
        time::sleep(ms(1)).await;
        host::try_current().is_some()
    };
    let inside = tokio_loop.run_async(async {
        sleep(ms(2)).await;
        host::try_current().is_some()
    });
    assert_eq!(zip(inside, neighbour).await, (true, false));
}

#[tokio::test(start_paused = true)]
async fn tokios_own_futures_are_sources() {
    let tokio_loop = TokioLoop::new();
    let task = tokio::spawn(async {
        time::sleep(ms(30)).await;
        7
    });
    let value = tokio_loop.run_async(async { from_future(task).first_value().await });
    assert_eq!(value.await.unwrap().unwrap(), 7);
    assert_eq!(tokio_loop.now(), ms(30));
}

#[tokio::test]
#[should_panic(expected = "from an action")]
async fn a_panic_comes_out_of_the_await() {
    let program = || Async.schedule(|| panic!("from an action"));
    TokioLoop::new().run(program).await;
}

#[tokio::test]
#[should_panic(expected = "already running")]
async fn a_loop_has_one_driver() {
    let tokio_loop = TokioLoop::new();
    tokio_loop.run_async(tokio_loop.run_until_idle()).await;
}

#[tokio::test]
async fn dropping_the_loop_cancels_what_is_pending() {
    let action = TokioLoop::new().enter(|| Async.schedule_after(ms(1), || unreachable!()));
    assert!(action.is_closed());
}

#[tokio::test(start_paused = true)]
async fn a_sub_millisecond_timer_waits_for_tokios_next_millisecond() {
    let tokio_loop = TokioLoop::new();
    let program = || timer(Duration::from_micros(300)).subscribe(drop);
    tokio_loop.run(program).await;
    assert_eq!(tokio_loop.now(), ms(1));
}

#[tokio::test]
async fn a_slow_callback_ends_the_poll() {
    let (log, tokio_loop) = (Log::new(), TokioLoop::default());
    tokio_loop.enter(|| {
        host::queue_microtask(|| std::thread::sleep(ms(3)));
        of(["next"]).subscribe_on(Asap).subscribe(log.sink());
    });
    futures_lite::future::poll_once(tokio_loop.run_until_idle()).await;
    assert!(log.take().is_empty() && !tokio_loop.is_idle());
    tokio_loop.run_until_idle().await;
    assert!(log.take() == ["next"] && tokio_loop.is_idle());
}

#[tokio::test(start_paused = true)]
async fn debug_shows_the_time() {
    assert_eq!(
        format!("{:?}", TokioLoop::new()),
        "TokioLoop { now: 0ns, .. }"
    );
}
