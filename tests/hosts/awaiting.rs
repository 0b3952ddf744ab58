//! Streams that are awaited, and futures that are streams.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use futures_lite::future::{block_on, poll_once};
use futures_lite::{StreamExt, stream};
use pretty_assertions::assert_eq;
use rx_scheduler::futures::{AwaitError, from_future, from_stream};
use rx_scheduler::host::{self, TokioLoop};
use rx_scheduler::prelude::*;
use tokio::task::{LocalSet, spawn_local};
use tokio::time::sleep;

use crate::harness::{Log, ms};

#[tokio::test(start_paused = true)]
async fn a_value_that_was_asked_for_on_no_host_takes_the_one_that_polls_it() {
    let pipelines = [
        timer(ms(5)).boxed(),
        timer(ms(5)).on(Queue).boxed(),
        of([0]).delay(ms(5)).boxed(),
        of([9, 0]).debounce_time(ms(5)).boxed(),
        scheduled([9, 9, 0], Asap).boxed(),
        interval(ms(0))
            .on(AnimationFrame)
            .take(3)
            .map(|n| n % 2)
            .boxed(),
        defer(|| from_future(async { 0 })).boxed(),
        defer(|| from_stream(stream::iter([9, 0]))).boxed(),
        timer(ms(9))
            .timeout(ms(5))
            .fall_back(never())
            .start_with(0)
            .take(1)
            .boxed(),
    ];
    for pipeline in pipelines {
        let tokio_loop = TokioLoop::new();
        assert_eq!(tokio_loop.run_async(pipeline.last_value()).await, Ok(0));
        assert!(tokio_loop.is_idle());
    }
    let ticks = interval(ms(5)).take(2).into_stream(2);
    let ticks: Vec<_> = TokioLoop::new().run_async(ticks.collect()).await;
    assert_eq!(ticks, [Ok(0), Ok(1)]);
}

#[tokio::test(start_paused = true)]
async fn it_goes_by_the_clock_of_a_loop_that_has_run_before() {
    let tokio_loop = TokioLoop::new();
    sleep(ms(100)).await;
    drop(EventLoop::virtual_time());
    let due = timer_at(ms(130)).time_interval().map(|it| it.interval);
    assert_eq!(tokio_loop.run_async(due.last_value()).await, Ok(ms(30)));
}

#[tokio::test(start_paused = true)]
async fn values_that_share_a_source_can_be_awaited_in_either_order() {
    for first in [0, 1] {
        let ticks = interval(ms(10)).take(3).share();
        let mut values = vec![ticks.clone().last_value(), ticks.last_value()];
        let both = async { (values.remove(first).await, values.remove(0).await) };
        assert_eq!(TokioLoop::new().run_async(both).await, (Ok(2), Ok(2)));
    }
}

#[tokio::test(start_paused = true)]
async fn any_number_of_values_can_share_a_source() {
    let tick = timer(ms(10)).share();
    let mut values = Vec::from_iter((0..30_000).map(|_| tick.clone().last_value()));
    let last = values.pop().unwrap();
    assert_eq!(TokioLoop::new().run_async(last).await, Ok(0));
    assert!(values.into_iter().all(|value| block_on(value) == Ok(0)));
}

#[test]
fn dropping_it_spares_others_who_share_its_source() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::new());
    let ticks = interval(ms(10)).take(2).share();
    let value = ticks.clone().first_value();
    event_loop.enter(|| ticks.subscribe(log.sink()));
    drop(value);
    event_loop.run_until_idle();
    assert_eq!(log.take(), [0, 1]);
}

#[test]
fn it_misses_nothing_before_its_first_poll() {
    let subject = Subject::<u32>::new();
    let first = subject.clone().first_value();
    subject.next(1);
    assert_eq!(block_on(first), Ok(1));
}

#[test]
#[should_panic = "no host is running on this thread, for the stream at tests"]
fn it_says_so_if_it_needs_a_host_and_is_polled_on_none() {
    let _ = block_on(timer(ms(5)).last_value());
}

#[test]
fn dropping_it_before_it_has_a_host_frees_its_work() {
    let token = Rc::new(());
    let held = token.clone();
    let pending = create(|_: Subscriber<()>| drop(Asap.schedule(|| drop(held)))).last_value();
    assert_eq!(Rc::strong_count(&token), 2);
    drop(pending);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[tokio::test(start_paused = true)]
async fn a_push_from_a_sibling_task_wakes_the_sleeping_loop() {
    let (tokio_loop, keys) = (TokioLoop::new(), Subject::<u32>::new());
    let answer = keys
        .clone()
        .switch_map(|n| of([n]).delay(ms(5)))
        .first_value();
    let both = async {
        spawn_local(async move {
            sleep(ms(10)).await;
            keys.next(7);
        });
        tokio_loop.run_async(answer).await
    };
    assert_eq!(LocalSet::new().run_until(both).await, Ok(7));
    assert_eq!(tokio_loop.now(), ms(15));
}

#[test]
fn an_awaited_value_resolves_when_its_loop_is_dropped() {
    let (event_loop, keys) = (EventLoop::virtual_time(), Subject::<u64>::new());
    let value = || keys.clone().debounce_time(ms(5)).first_value();
    let (mut early, late) = (value(), event_loop.enter(value));
    let ticks = event_loop.enter(|| interval(ms(5)).share().last_value());
    let calls = keys.clone().switch_map_async(|n| async move { n });
    let idle = event_loop.enter(|| calls.last_value());
    assert_eq!(event_loop.enter(|| block_on(poll_once(&mut early))), None);
    drop(event_loop);
    for value in [early, late, ticks, idle] {
        assert_eq!(
            block_on(poll_once(value)),
            Some(Err(AwaitError::Interrupted))
        );
    }
}

#[test]
fn a_future_that_is_ready_runs_before_a_timer() {
    let log = Log::new();
    let timer = log.sink();
    EventLoop::virtual_time().run(|| {
        host::set_timeout(Duration::ZERO, move || timer("timer"));
        let chain = from_future(async {}).merge_map(|()| from_future(async { "future" }));
        chain.subscribe(log.sink());
    });
    assert_eq!(log.take(), ["future", "timer"]);
}

#[test]
fn a_busy_stream_does_not_pile_up_timers() {
    for event_loop in [EventLoop::new(), EventLoop::virtual_time()] {
        let (waiting, most) = (Rc::new(Cell::new(0)), Rc::new(Cell::new(0)));
        let (up, peak) = (waiting.clone(), most.clone());
        let busy = from_stream(stream::iter(0..20_000)).tap(move |_| {
            up.set(up.get() + 1);
            peak.set(peak.get().max(up.get()));
        });
        let twice = busy.observe_on(Async).observe_on(Async);
        event_loop.run(|| twice.subscribe(move |_| waiting.set(waiting.get() - 1)));
        assert!((1..=256).contains(&most.get()), "{}", most.get());
    }
}

#[test]
fn one_short_stream_after_another_lets_timers_run() {
    let streams = defer(|| from_stream(stream::once(1))).repeat(usize::MAX);
    let stream = EventLoop::virtual_time().run(|| streams.take_until(timer(ms(0))).subscribe(drop));
    assert!(stream.is_closed());
}
