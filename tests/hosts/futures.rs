//! Futures and streams, on every host.

use std::future::pending;
use std::time::Duration;

use futures_lite::{StreamExt, future, stream};
use pretty_assertions::assert_eq;
use rx_scheduler::futures::*;
use rx_scheduler::prelude::*;

use crate::harness::*;

on_every_host! {
    all: [
        a_future_is_polled_after_subscribing_returns,
        a_future_may_wait_many_times,
        errors_end_the_stream,
        a_long_stream_keeps_its_order,
        an_ended_stream_is_not_polled_again,
        unsubscribing_drops_the_future,
        dropping_the_stream_or_future_unsubscribes,
        first_and_last_values,
        switching_drops_the_call_in_progress,
        a_stream_yields_values_then_the_error,
        a_full_buffer_loses_nothing,
        a_source_that_vanishes_is_reported,
    ],
    native: [a_panic_in_a_future_reaches_the_caller_and_its_reader],
}

async fn a_future_is_polled_after_subscribing_returns() {
    let log = Log::new();
    let polled = log.note("polled");
    let future = async move {
        polled();
        "value"
    };
    let subscription = from_future(future).subscribe_all(log.sink(), drop, log.note("complete"));
    log.push("subscribed");
    end_of(subscription).await;
    assert_eq!(log.take(), ["subscribed", "polled", "value", "complete"]);
}

async fn a_future_may_wait_many_times() {
    let future = async {
        for _ in 0..300 {
            future::yield_now().await;
        }
        future::zip(sleep(ms(1)), sleep(ms(3))).await;
        7
    };
    assert_eq!(from_future(future).last_value().await, Ok(7));
}

async fn errors_end_the_stream() {
    let failed = from_try_future(async { Err::<u8, _>("no") });
    assert_eq!(failed.last_value().await, Err(AwaitError::Source("no")));
    let mixed = from_try_stream(stream::iter([Ok(1), Err("no"), Ok(3)]));
    let items: Vec<_> = mixed.into_stream(8).collect().await;
    assert_eq!(items, [Ok(1), Err(AwaitError::Source("no"))]);
}

async fn a_long_stream_keeps_its_order() {
    let there_and_back = from_stream(stream::iter(0..5000)).into_stream(usize::MAX);
    let values: Vec<_> = there_and_back.try_collect().await.unwrap();
    assert_eq!(values, Vec::from_iter(0..5000));
}

async fn an_ended_stream_is_not_polled_again() {
    let pulled = Log::new();
    let sink = pulled.sink();
    let numbers = stream::iter(0..).inspect(move |n| sink(*n));
    assert_eq!(from_stream(numbers).take(2).last_value().await, Ok(1));
    sleep(ms(1)).await;
    assert_eq!(pulled.take(), [0, 1]);
}

async fn unsubscribing_drops_the_future() {
    for polled_first in [false, true] {
        let (work, is_held) = probe();
        let future = async move {
            pending::<()>().await;
            work();
        };
        let subscription = from_future(future).subscribe(drop);
        if polled_first {
            from_future(async {}).last_value().await.unwrap();
        }
        assert!(is_held());
        subscription.unsubscribe();
        assert!(!is_held());
    }
}

async fn dropping_the_stream_or_future_unsubscribes() {
    let log = Log::new();
    let source = || {
        let teardown = log.note("unsubscribed");
        create(|out: Subscriber<u8>| out.subscription().add_teardown(teardown))
    };
    let held = (
        source().into_stream(1),
        source().first_value(),
        source().last_value(),
    );
    assert_eq!(log.take().len(), 0);
    drop(held);
    assert_eq!(log.take().len(), 3);
}

async fn first_and_last_values() {
    assert_eq!(from_iter(5..).first_value().await, Ok(5));
    assert_eq!(interval(ms(1)).take(3).last_value().await, Ok(2));
    assert_eq!(of::<u8, 0>([]).first_value().await, Err(AwaitError::Empty));
    assert_eq!(of::<u8, 0>([]).last_value().await, Err(AwaitError::Empty));
}

async fn a_stream_yields_values_then_the_error() {
    let subject = Subject::<u8, &str>::new();
    let (items, last) = (subject.clone().into_stream(2), subject.clone().last_value());
    subject.next(1);
    Async.schedule_after(ms(1), move || {
        subject.next(2);
        subject.error("broke");
    });
    let broke = Err(AwaitError::Source("broke"));
    assert_eq!(items.collect::<Vec<_>>().await, [Ok(1), Ok(2), broke]);
    assert_eq!(last.await, broke);
}

async fn a_full_buffer_loses_nothing() {
    let items: Vec<_> = from_iter(0..5).into_stream(2).collect().await;
    assert_eq!(items, [0, 1, 2, 3, 4].map(Ok));
    let exactly_full: Vec<_> = of([0, 1]).into_stream(2).collect().await;
    assert_eq!(exactly_full, [Ok(0), Ok(1)]);
}

async fn a_source_that_vanishes_is_reported() {
    let subject = Subject::<u8>::new();
    let first = subject.clone().first_value();
    Async.schedule(move || drop(subject));
    assert_eq!(first.await, Err(AwaitError::Interrupted));

    let other_loop = EventLoop::virtual_time();
    let tick = other_loop.enter(|| timer(Duration::from_secs(1)).first_value());
    drop(other_loop);
    assert_eq!(tick.await, Err(AwaitError::Interrupted));
}

async fn a_panic_in_a_future_reaches_the_caller_and_its_reader() {
    let value = from_future(async { fail("future") }).last_value().await;
    assert_eq!(
        (value, caught()),
        (Err(AwaitError::Interrupted), vec!["future"])
    );
}

async fn switching_drops_the_call_in_progress() {
    let (queries, (work, is_held)) = (Subject::<&str, ()>::new(), probe());
    let mut slow_work = Some(work);
    let search = move |query| {
        let slow_work = slow_work.take();
        async move {
            if let Some(work) = slow_work {
                pending::<()>().await;
                work();
            }
            query
        }
    };
    let results = queries.clone().switch_map_async(search).into_stream(2);
    queries.next("slow");
    sleep(ms(1)).await;
    assert!(is_held());
    queries.next("quick");
    assert!(!is_held());
    queries.complete();
    assert_eq!(results.collect::<Vec<_>>().await, [Ok("quick")]);
}
