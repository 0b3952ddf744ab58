//! Pipelines from spawned tasks, and questions to a running loop.

use std::future::Future;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_lite::{StreamExt, future::block_on};
use pretty_assertions::assert_eq;
use rx_scheduler::futures::{AwaitError, from_future, from_try_future};
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::{Handle, channel, spawn_pipeline};

use crate::support::*;

/// Runs `test` in a spawned task on each kind of runtime.
fn in_tasks<F: Future<Output = ()> + Send + 'static>(test: fn() -> F) {
    in_time(move || {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let threaded = builder.worker_threads(2).enable_time().build().unwrap();
        let task = || async { tokio::spawn(test()).await.unwrap() };
        threaded.block_on(task());
        on_tokio(false, task());
        on_tokio(true, task());
    });
}

#[test]
fn a_pipeline_may_hold_rcs_and_use_its_callers_runtime() {
    in_tasks(|| async {
        let make = || {
            let factor = Rc::new(10);
            let slept = of([1, 2, 3]).concat_map_async(|n| async move {
                tokio::time::sleep(ms(1)).await;
                tokio::spawn(async move { n }).await.unwrap()
            });
            slept.map(move |n| n * *factor).delay(ms(1))
        };
        let values: Vec<_> = spawn_pipeline(make).collect().await;
        assert_eq!(values, [Ok(10), Ok(20), Ok(30)]);
        assert_eq!(spawn_pipeline(make).first_value().await, Ok(10));
        assert_eq!(spawn_pipeline(make).last_value().await, Ok(30));
    });
    assert_eq!(
        block_on(spawn_pipeline(|| timer(ms(1))).last_value()),
        Ok(0)
    );
}

#[test]
fn it_waits_for_its_reader_and_stops_when_that_is_dropped() {
    in_tasks(|| async {
        let (made, (alive, ended)) = (Count::default(), tokio::sync::oneshot::channel::<()>());
        let numbers = made.numbers(usize::MAX);
        let mut values = spawn_pipeline(|| from_iter(numbers).finalize(|| drop(alive)));
        assert_eq!(values.nth(1000).await, Some(Ok(1000)));
        drop(values);
        assert!(ended.await.is_err() && made.get() <= 1001 + 129);
    });
}

#[test]
fn an_error_a_panic_and_an_empty_stream_each_have_their_answer() {
    in_tasks(|| async {
        let failing = spawn_pipeline(|| of([1]).fallible().concat(throw("lost")));
        let items: Vec<_> = failing.collect().await;
        assert_eq!(items, [Ok(1), Err(AwaitError::Source("lost"))]);
        let panicking = spawn_pipeline(|| timer(ms(1)).tap(|_| fail("a bug")));
        assert_eq!(panicking.last_value().await, Err(AwaitError::Interrupted));
        let unmade = spawn_pipeline(|| of([fail("a bug")]));
        assert_eq!(unmade.last_value().await, Err(AwaitError::Interrupted));
        let nothing = spawn_pipeline(empty::<u8, ()>);
        assert_eq!(nothing.first_value().await, Err(AwaitError::Empty));
    });
}

#[test]
fn the_end_of_its_runtime_interrupts_it() {
    for has_started in [false, true] {
        let values = on_tokio(false, async {
            let values = spawn_pipeline(|| timer(ms(60_000)));
            if has_started {
                tokio::task::yield_now().await;
            }
            [values]
        });
        let [values] = values;
        assert_eq!(block_on(values.first_value()), Err(AwaitError::Interrupted));
    }
}

#[test]
fn so_does_the_end_of_a_runtime_with_several_threads() {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(1).build().unwrap();
    let values = (runtime.enter(), spawn_pipeline(|| timer(ms(600_000)))).1;
    drop(runtime);
    assert_eq!(
        in_time(|| block_on(values.first_value())),
        Err(AwaitError::Interrupted)
    );
}

#[test]
fn even_endless_microtasks_are_cancelled() {
    in_tasks(|| async {
        let (alive, ended) = tokio::sync::oneshot::channel::<()>();
        let mut values = spawn_pipeline(|| {
            let failing = defer(|| from_try_future(async { Err::<u8, _>(()) }));
            failing
                .retry(usize::MAX)
                .start_with(0)
                .finalize(|| drop(alive))
        });
        assert_eq!(values.next().await, Some(Ok(0)));
        drop(values);
        assert!(ended.await.is_err());
    });
}

#[test]
fn on_paused_time_a_day_takes_none_and_dropping_the_senders_flushes_the_last_batch() {
    let day = Duration::from_secs(24 * 3600);
    on_tokio(true, async {
        let (began, (sender, events)) = (tokio::time::Instant::now(), channel::<_, ()>(8));
        let mut batches = spawn_pipeline(move || events.buffer_time(day));
        sender.send(1).await.unwrap();
        assert_eq!(batches.next().await, Some(Ok(vec![1])));
        assert_eq!(began.elapsed(), day);
        sender.send(2).await.unwrap();
        drop(sender);
        assert_eq!(batches.last_value().await, Ok(vec![2]));
        assert_eq!(began.elapsed(), day);
    });
}

#[test]
fn a_task_can_ask_a_running_loop() {
    let answers = on_tokio(true, async {
        let (tokio_loop, released) = (TokioLoop::new(), Count::default());
        let total = BehaviorSubject::<u64>::new(0);
        let handle = tokio_loop.enter(|| {
            interval(ms(10))
                .take(5)
                .concat(never())
                .subscribe_with(total.clone());
            Handle::sharing(total)
        });
        let task = tokio::spawn(async move {
            let now = handle.ask(|total| total.clone()).await;
            let later = handle.ask(|total| total.clone().filter(|n| *n == 3)).await;
            let counted = released.clone();
            let endless = handle.ask(|_| never::<u8, ()>().finalize(move || counted.add()));
            assert!(tokio::time::timeout(ms(1), endless).await.is_err());
            assert_eq!(handle.ask(|_| of([0])).await, Ok(0));
            (now, later, released.get())
        });
        tokio_loop.run_until_idle().await;
        task.await.unwrap()
    });
    assert_eq!(answers, (Ok(0), Ok(3), 1));
}

#[test]
fn a_question_to_a_loop_that_has_gone_or_that_panics_is_interrupted() {
    let event_loop = EventLoop::new();
    let handle = event_loop.enter(Handle::current);
    let asked = {
        let handle = handle.clone();
        std::thread::spawn(move || block_on(handle.ask(|()| of([fail("a bug")]))))
    };
    assert_eq!(panic_message(|| event_loop.run_until_idle()), "a bug");
    assert_eq!(asked.join().unwrap(), Err(AwaitError::Interrupted));
    drop(event_loop);
    assert_eq!(
        block_on(handle.ask(|()| of([1]))),
        Err(AwaitError::Interrupted)
    );
}

#[test]
fn any_error_gets_through_a_share_and_a_timeout_to_a_question_mark() {
    async fn call(attempts: Count) -> anyhow::Result<u8> {
        attempts.add();
        Err(anyhow::anyhow!("refused").context("no reply"))
    }
    async fn program(attempts: Count) -> anyhow::Result<u8> {
        let reply = defer(move || from_try_future(call(attempts))).retry(2);
        let shared = reply.clone().map_err(Arc::new).share();
        assert!(shared.timeout(ms(5)).first_value().await.is_err());
        Ok(reply.timeout(ms(5)).first_value().await?)
    }
    let attempts = Count::default();
    let outcome = all(from_future(program(attempts.clone()))).remove(0);
    assert_eq!(outcome.unwrap_err().to_string(), "no reply: refused");
    assert_eq!(attempts.get(), 6);
}

#[test]
fn a_loop_says_what_it_is_waiting_for() {
    let (event_loop, (_sender, numbers)) = (EventLoop::virtual_time(), channel::<u8, _>(1));
    event_loop.enter(|| {
        numbers.subscribe(drop);
        from_future(std::future::pending::<()>()).subscribe(drop);
        ready(0..)
            .concat_map(|_: u64| timer(ms(5000)))
            .subscribe(drop);
    });
    event_loop.run_for(ms(1000));
    event_loop.enter(|| (Asap.schedule(|| {}), AnimationFrame.schedule(|| {})));
    assert_eq!(
        format!("{event_loop:?}"),
        "EventLoop { now: 1s, virtual: true, microtasks: 1, frame_callbacks: 1, \
         awaiting_a_wake_up: 1, that_nothing_can_wake: 1, paused_sources: 1, \
         consumers_behind_on_this_thread: 1, timers: 1, next_timer_in: 4s, .. }"
    );
}
