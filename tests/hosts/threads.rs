//! Workers, pools, channels and handles.

use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use futures_lite::StreamExt;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::{AwaitError, from_future};
use rx_scheduler::prelude::*;
use rx_scheduler::threads::{Handle, Pool, SendError, channel, is_cancelled};

use crate::harness::*;

on_native_hosts! {
    a_million_values_cross_in_order,
    a_hundred_short_runs_cross_in_order,
    an_error_comes_after_the_values,
    a_workers_panic_comes_after_its_values,
    a_worker_has_every_scheduler,
    a_pool_of_blocked_workers_finishes,
    a_pool_can_be_used_from_its_own_worker,
    a_loop_can_await_room_in_its_own_channel,
    a_loop_sends_a_burst_into_its_own_small_channel,
    posted_closures_run_in_order_despite_a_panic,
}

/// Completes with the number of values, which must count up from zero.
async fn count_in_order(source: impl Observable<Item = usize, Error = Infallible>) -> usize {
    let mut count = 0;
    let counts = source.map(move |n| {
        assert_eq!(n, count);
        count += 1;
        count
    });
    counts.last_value().await.unwrap()
}

/// An endless source, and a channel that hears when it has been dropped.
fn endless() -> (
    impl Observable<Item = u64, Error = Infallible> + Send,
    mpsc::Receiver<()>,
) {
    watched(from_iter(0..))
}

fn watched<S: Observable + Send>(
    source: S,
) -> (
    impl Observable<Item = S::Item, Error = S::Error> + Send,
    mpsc::Receiver<()>,
) {
    let (alive, dropped) = mpsc::channel();
    let source = source.tap(move |_| {
        let _held = &alive;
    });
    (source, dropped)
}

async fn a_million_values_cross_in_order() {
    let values = from_iter(0..1_000_000).subscribe_on_thread();
    assert_eq!(count_in_order(values).await, 1_000_000);
}

async fn a_hundred_short_runs_cross_in_order() {
    let pool = Pool::new(2);
    for run in 1..=100 {
        let values = from_iter(0..1000)
            .subscribe_on_pool(&pool)
            .capacity(run * 11 - 10);
        assert_eq!(count_in_order(values).await, 1000);
    }
}

async fn an_error_comes_after_the_values() {
    let source = create(|out: Subscriber<u32, &str>| {
        (0..500).for_each(|n| out.next(n));
        out.error("broke");
    });
    let items: Vec<_> = source
        .subscribe_on_thread()
        .into_stream(500)
        .collect()
        .await;
    let expected = (0..500).map(Ok).chain([Err(AwaitError::Source("broke"))]);
    assert_eq!(items, Vec::from_iter(expected));
}

async fn a_workers_panic_comes_after_its_values() {
    let pool = Pool::new(1);
    let explode = |n: &u64| {
        if *n == 2 {
            fail("worker");
        }
    };
    let while_subscribing = from_iter(0..).tap(explode).subscribe_on_pool(&pool);
    let on_a_timer = interval(ms(1)).tap(explode).subscribe_on_pool(&pool);
    for source in [while_subscribing.boxed(), on_a_timer.boxed()] {
        let items: Vec<_> = source.into_stream(8).collect().await;
        assert_eq!(items, [Ok(0), Ok(1), Err(AwaitError::Interrupted)]);
        assert_eq!(caught(), ["worker"]);
    }
    assert_eq!(of([1]).subscribe_on_pool(&pool).last_value().await, Ok(1));
}

async fn a_worker_has_every_scheduler() {
    let source = interval(ms(1))
        .take(5)
        .observe_on(AnimationFrame)
        .observe_on(Asap);
    let values = source.map(|n| n as usize).subscribe_on_pool(&Pool::new(1));
    assert_eq!(count_in_order(values).await, 5);
}

async fn a_pool_of_blocked_workers_finishes() {
    let pool = Pool::new(2);
    let job = |_| {
        from_iter(0..200)
            .subscribe_on_pool(&pool)
            .capacity(1)
            .last_value()
    };
    for last in Vec::from_iter((0..20).map(job)) {
        assert_eq!(last.await, Ok(199));
    }
}

async fn a_pool_can_be_used_from_its_own_worker() {
    let pool = Pool::new(1);
    let inner = from_iter(0..3000).subscribe_on_pool(&pool);
    let outer = inner.subscribe_on_thread().subscribe_on_pool(&pool);
    assert_eq!(count_in_order(outer).await, 3000);
}

async fn a_loop_can_await_room_in_its_own_channel() {
    let (sender, values) = channel(2);
    let producer = async move {
        for n in 0..500 {
            sender.send(n).await.unwrap();
        }
    };
    from_future(producer).subscribe(drop);
    assert_eq!(count_in_order(values).await, 500);
}

async fn posted_closures_run_in_order_despite_a_panic() {
    let (handle, (sender, values)) = (Handle::current(), channel(3000));
    let home = thread::current().id();
    thread::spawn(move || {
        handle.blocking_post(|| fail("posted")).unwrap();
        for n in 0..3000 {
            let sender = sender.clone();
            let job = move || {
                assert_eq!(thread::current().id(), home);
                Asap.schedule(move || sender.try_send(n).unwrap());
            };
            handle.blocking_post(job).unwrap();
        }
    });
    assert_eq!(count_in_order(values).await, 3000);
    assert_eq!(caught(), ["posted"]);
}

#[test]
fn a_fast_worker_stays_within_the_capacity() {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = made.clone();
    let source = from_iter(0..2000).tap(move |_| _ = counter.fetch_add(1, SeqCst));
    let event_loop = EventLoop::new();
    // Ahead of value n: the channel's eight, and the one that the worker is waiting to send.
    let check = move |n: usize| assert!(made.load(SeqCst) <= n + 1 + 8 + 1);
    event_loop.enter(|| source.subscribe_on_thread().capacity(8).subscribe(check));
    thread::sleep(ms(20));
    event_loop.run_until_idle();
}

#[test]
fn cancelling_or_dropping_the_loop_releases_a_blocked_worker() {
    for cancel in [true, false] {
        let ((source, dropped), event_loop) = (endless(), EventLoop::new());
        let subscribe = || source.subscribe_on_thread().capacity(1).subscribe(drop);
        let subscription = event_loop.enter(subscribe);
        thread::sleep(ms(10));
        if cancel {
            subscription.unsubscribe();
            assert!(event_loop.is_idle());
        } else {
            drop(event_loop);
        }
        assert!(dropped.recv().is_err() && subscription.is_closed());
    }
}

#[test]
fn cancelling_wakes_a_worker_that_waits_on_a_timer() {
    let (source, dropped) = watched(timer(Duration::ZERO).period(Duration::from_secs(86_400)));
    EventLoop::new().run(|| source.subscribe_on_thread().take(1).subscribe(drop));
    assert!(dropped.recv().is_err());
}

#[test]
fn silent_work_can_ask_whether_it_is_cancelled() {
    let rest = (0_u64..).take_while(|_| !is_cancelled());
    let (source, dropped) = watched(from_iter(rest).filter(|n| *n == 0));
    EventLoop::new().run(|| source.subscribe_on_thread().take(1).subscribe(drop));
    assert!(dropped.recv().is_err() && !is_cancelled());
}

#[test]
fn work_cancelled_in_the_pools_queue_never_starts() {
    let (pool, gate, (started, starts)) =
        (Pool::new(1), Arc::new(Barrier::new(2)), mpsc::channel());
    let held = gate.clone();
    EventLoop::new().run(|| {
        of([()])
            .tap(move |()| _ = held.wait())
            .subscribe_on_pool(&pool)
            .subscribe(drop);
        let queued = of([()]).tap(move |()| started.send(()).unwrap());
        queued
            .subscribe_on_pool(&pool)
            .subscribe(drop)
            .unsubscribe();
        gate.wait();
    });
    assert!(starts.recv().is_err());
}

#[test]
fn a_pools_threads_work_at_the_same_time() {
    let (pool, meeting, log) = (Pool::new(3), Arc::new(Barrier::new(3)), Log::new());
    let meet = of([()])
        .map(move |()| meeting.wait().is_leader())
        .subscribe_on_pool(&pool);
    EventLoop::new().run(|| [(); 3].map(|()| meet.clone().subscribe(log.sink())));
    assert_eq!(log.take().len(), 3);
}

#[test]
fn an_endless_worker_does_not_starve_timers() {
    let (source, dropped) = endless();
    EventLoop::new().run(|| {
        let flood = source.subscribe_on_thread().subscribe(drop);
        Async.schedule_after(ms(10), move || flood.unsubscribe())
    });
    assert!(dropped.recv().is_err());
}

#[test]
fn senders_hear_that_the_loop_has_gone() {
    let (sender, values) = channel::<u8, Infallible>(1);
    let event_loop = EventLoop::new();
    let handle = event_loop.enter(Handle::current);
    event_loop.enter(|| values.subscribe(drop));
    let (reply, answer) = mpsc::channel();
    handle.try_post(move || reply.send(()).unwrap()).unwrap();
    sender.try_send(0).unwrap();
    let clone = sender.clone();
    let blocked = thread::spawn(move || sender.blocking_send(1));
    let suspended = thread::spawn(move || futures_lite::future::block_on(clone.send(2)));
    thread::sleep(ms(10));
    drop(event_loop);
    assert_eq!(blocked.join().unwrap(), Err(SendError::Closed(1)));
    assert_eq!(suspended.join().unwrap(), Err(SendError::Closed(2)));
    assert_eq!(handle.try_post(|| {}), Err(SendError::Closed(())));
    assert!(
        answer.recv().is_err(),
        "a posted closure is dropped with its loop"
    );
}

#[test]
fn an_error_from_one_sender_ends_the_stream_for_all() {
    let ((sender, values), log) = (channel(4), Log::new());
    sender.try_send("value").unwrap();
    sender.clone().error("error");
    assert_eq!(sender.try_send("late"), Err(SendError::Closed("late")));
    EventLoop::new().run(|| values.subscribe_all(log.sink(), log.sink(), log.note("complete")));
    assert_eq!(log.take(), ["value", "error"]);
}

#[test]
fn a_producer_that_stops_half_way_does_not_look_complete() {
    let producers: [fn(rx_scheduler::threads::Sender<u64>); 4] = [
        |_sender| fail("producer"),
        |sender| {
            drop(EventLoop::new().enter(|| from_iter(0..).take(9).concat(never()).send_to(sender)))
        },
        |sender| drop(EventLoop::new().enter(|| interval(ms(1)).send_to(sender))),
        |sender| EventLoop::new().run(|| interval(ms(1)).send_to(sender).unsubscribe()),
    ];
    for producer in producers {
        let (sender, values) = channel(4);
        thread::spawn(move || producer(sender));
        let message = panic_message(|| drop(EventLoop::new().run(|| values.subscribe(drop))));
        assert!(
            message.contains("stopped before its stream had ended"),
            "{message}"
        );
    }
}

#[test]
fn one_loop_feeds_another_until_that_one_has_had_enough() {
    let ((sender, values), log) = (channel(1 << 16), Log::new());
    let producer = thread::spawn(|| {
        EventLoop::new()
            .run(|| interval(ms(1)).send_to(sender))
            .is_closed()
    });
    EventLoop::new().run(|| values.take(3).subscribe(log.sink()));
    assert_eq!(log.take(), [0, 1, 2]);
    assert!(producer.join().unwrap());
}

#[test]
fn a_loop_refuses_to_block_for_room() {
    let (sender, _values) = channel::<_, ()>(1);
    let blocking = || (0..2).for_each(|n| sender.blocking_send(n).unwrap());
    let message = panic_message(|| EventLoop::new().run(blocking));
    assert!(message.contains("must not wait"), "{message}");
}

async fn a_loop_sends_a_burst_into_its_own_small_channel() {
    let (sender, values) = channel(1);
    let sending = from_iter(0..300).send_to(sender);
    assert!(!sending.is_closed());
    assert_eq!(count_in_order(values).await, 300);
    assert!(sending.is_closed());

    let (sender, values) = channel(1);
    of([1, 2, 3])
        .fallible()
        .concat(throw("late"))
        .send_to(sender);
    let all: Vec<_> = values.into_stream(3).collect().await;
    assert_eq!(all, [Ok(1), Ok(2), Ok(3), Err(AwaitError::Source("late"))]);
}

#[test]
fn a_loop_outlives_its_backlog_unless_the_receiver_leaves() {
    for wanted in [10, 10_000].repeat(20) {
        let ((sender, values), log) = (channel(2), Log::new());
        let producer = thread::spawn(|| {
            let sending = EventLoop::new().run(|| from_iter(0..1000).send_to(sender));
            sending.is_closed()
        });
        EventLoop::new().run(|| values.take(wanted).subscribe(log.sink()));
        assert_eq!(log.take(), Vec::from_iter(0..wanted.min(1000)));
        assert!(producer.join().unwrap());
    }
}

#[test]
fn absurd_sizes_are_refused() {
    assert!(panic_message(|| drop(channel::<u8, ()>(0))).contains("capacity"));
    assert!(panic_message(|| drop(channel::<u8, ()>(usize::MAX))).contains("capacity"));
    assert!(panic_message(|| drop(Pool::new(0))).contains("at least one"));
}

#[cfg(feature = "tokio")]
mod with_tokio {
    use rx_scheduler::host::TokioLoop;

    use super::{assert_eq, *};

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn spawned_tasks_feed_the_loop_each_in_order() {
        let (sender, values) = channel(4);
        for task in 0..8 {
            let sender = sender.clone();
            tokio::spawn(async move {
                for n in 0..1000 {
                    sender.send((task, n)).await.unwrap();
                }
            });
        }
        drop(sender);
        let log = Log::new();
        TokioLoop::new().run(|| values.subscribe(log.sink())).await;
        let mut next = [0; 8];
        for (task, n) in log.take() {
            assert_eq!(n, next[task]);
            next[task] += 1;
        }
        assert_eq!(next, [1000; 8]);
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_spawned_task_posts_to_the_loop() {
        let (tokio_loop, (reply, answer)) = (TokioLoop::new(), mpsc::channel());
        let handle = tokio_loop.enter(Handle::current);
        let job = move || reply.send(thread::current().id()).unwrap();
        tokio::spawn(async move { handle.post(job).await });
        tokio_loop.run_until_idle().await;
        assert_eq!(answer.try_recv(), Ok(thread::current().id()));
    }

    #[tokio::test]
    async fn only_tokios_blocking_threads_wait_for_room() {
        let (sender, _values) = channel::<_, ()>(1);
        let task = tokio::spawn(async move { [1, 2].map(|n| sender.blocking_send(n)) });
        assert!(task.await.unwrap_err().is_panic());

        let ((sender, values), made) = (channel(1), Arc::new(AtomicUsize::new(0)));
        let counter = made.clone();
        let source = from_iter(0..100).tap(move |_| _ = counter.fetch_add(1, SeqCst));
        tokio::task::spawn_blocking(|| drop(source.send_to(sender)));
        thread::sleep(ms(20));
        let values = values.tap(move |n| assert!(made.load(SeqCst) <= n + 3));
        let count = TokioLoop::new().run_async(count_in_order(values)).await;
        assert_eq!(count, 100);
    }
}
