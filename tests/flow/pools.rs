//! A pool of n has n threads, for any number of subscriptions and any nesting.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use pretty_assertions::assert_eq;
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::Pool;

use crate::support::*;

fn run<S: Observable<Item: Send, Error = Infallible> + Send>(source: S) -> Vec<S::Item> {
    in_time(|| all_on(&EventLoop::new(), source))
}

#[test]
fn more_endless_streams_than_threads_all_run() {
    type Endless = fn() -> rx_scheduler::observable::OnceObservable<u64>;
    let sources: [Endless; 5] = [
        || interval(ms(1)).boxed_once(),
        || from_iter(0..).boxed_once(),
        || from_iter(0..).tap(|_| thread::sleep(ms(1))).boxed_once(),
        || from_iter(0..).filter(|n| *n == 0).boxed_once(),
        || scheduled(0.., Asap).boxed_once(),
    ];
    for source in sources {
        let pool = Pool::new(2);
        let sensors = [(); 7].map(|()| defer(source).subscribe_on_pool(&pool));
        assert_eq!(run(combine_latest(sensors).take(1))[0].len(), 7);
    }
}

#[test]
fn a_fan_out_on_its_own_pool_uses_no_other_thread() {
    let (pool, threads) = (Pool::new(2), Arc::new(Mutex::new(HashSet::new())));
    let (inner, seen) = (pool.clone(), threads.clone());
    let note = move |_: &u32| _ = seen.lock().unwrap().insert(thread::current().id());
    let jobs =
        from_iter(0..200).merge_map(move |n| of([n]).tap(note.clone()).subscribe_on_pool(&inner));
    assert_eq!(run(jobs.subscribe_on_pool(&pool)).len(), 200);
    assert!(threads.lock().unwrap().len() <= 2);
}

#[test]
fn pools_can_subscribe_on_each_other() {
    let (a, b) = (Pool::new(1), Pool::new(1));
    let there = from_iter(0..3000)
        .subscribe_on_pool(&a)
        .subscribe_on_pool(&b);
    let back = from_iter(0..3000)
        .subscribe_on_pool(&b)
        .subscribe_on_pool(&a);
    assert_eq!(run(there.merge(back)).len(), 6000);
}

/// Adds up a tree of jobs, each of which blocks in a loop of its own until its children are done.
fn leaves(depth: u32, pools: [Pool; 2]) -> usize {
    if depth == 0 {
        return 1;
    }
    let child = |pool: &Pool| {
        let pools = pools.clone();
        of([depth - 1])
            .map(move |depth| leaves(depth, pools.clone()))
            .subscribe_on_pool(pool)
    };
    let children = merge(pools.each_ref().map(child));
    all_on(&EventLoop::new(), children).into_iter().sum()
}

#[test]
fn a_nested_loop_can_subscribe_on_the_pool_that_it_blocks() {
    let one = Pool::new(1);
    for pools in [[one.clone(), one], [Pool::new(1), Pool::new(2)]] {
        assert_eq!(in_time(|| leaves(7, pools)), 128);
    }
}

#[test]
fn so_can_a_tokio_loop_and_so_can_a_source_that_never_pauses() {
    let pool = Pool::new(1);
    let burst = create(|out: Subscriber<u32>| {
        (0..5000).for_each(|n| out.next(n));
        out.complete();
    });
    let inner = burst.subscribe_on_pool(&pool).capacity(2);
    let nested = of([()]).map(move |()| {
        let on_ours = all_on(&EventLoop::new(), inner.clone()).len();
        let last = async { inner.clone().last_value().await };
        let last = async { TokioLoop::new().run_async(last).await };
        (on_ours, on_tokio(false, last))
    });
    assert_eq!(run(nested.subscribe_on_pool(&pool)), [(5000, Ok(4999))]);
}

#[test]
fn a_source_that_blocks_for_room_lets_its_consumer_use_the_pool() {
    let pool = Pool::new(1);
    let burst = create(|out: Subscriber<u32>| {
        (0..20).for_each(|n| out.next(n));
        out.complete();
    });
    let source = burst.subscribe_on_pool(&pool).capacity(8);
    let doubled = source.concat_map(move |n| of([n * 2]).subscribe_on_pool(&pool));
    assert_eq!(run(doubled), Vec::from_iter((0..40).step_by(2)));
}

#[test]
fn short_jobs_go_to_the_thread_that_is_free() {
    let (pool, (release, gate)) = (Pool::new(2), mpsc::channel::<()>());
    let blocked = from_iter(gate).map(|()| 0).subscribe_on_pool(&pool);
    let short = from_iter(0..100).concat_map(move |n| of([n]).subscribe_on_pool(&pool));
    assert_eq!(
        run(blocked.merge(short.finalize(|| drop(release)))).len(),
        100
    );
}

#[test]
fn a_users_rayon_work_is_not_mixed_up_with_ours() {
    let job = of([()]).map(|()| {
        let (here, name) = (rayon_core::current_thread_index(), || {
            thread::current().name().map(String::from)
        });
        (here, rayon_core::join(name, name))
    });
    assert_eq!(
        run(job.subscribe_on_pool(&Pool::new(2))),
        [(None, (None, None))]
    );
}

#[test]
fn a_pools_threads_end_with_its_handles_and_its_work() {
    thread_local!(static ALIVE: std::cell::OnceCell<mpsc::Sender<()>> = const { std::cell::OnceCell::new() });
    let (alive, ended) = mpsc::channel();
    let job = timer(ms(5)).tap(move |_| ALIVE.with(|it| drop(it.set(alive.clone()))));
    assert_eq!(run(job.subscribe_on_pool(&Pool::new(3))), [0]);
    assert!(in_time(move || ended.recv().is_err()));
}

#[test]
fn a_job_with_a_runtime_of_its_own_runs_no_stranger_inside_it() {
    let pool = Pool::new(1);
    let blocking = interval(ms(5))
        .take(5)
        .map(|n| on_tokio(false, async { n }));
    let looping = of([9]).tap(|_| {
        on_tokio(false, async {
            TokioLoop::new().run(|| timer(ms(30)).subscribe(drop)).await
        });
    });
    let both = blocking
        .subscribe_on_pool(&pool)
        .merge(looping.subscribe_on_pool(&pool));
    assert_eq!(run(both).len(), 6);
}

#[test]
fn a_nested_loop_that_keeps_ticking_still_makes_way_for_a_job_that_it_needs() {
    let pool = Pool::new(1);
    let needed = of([7]).subscribe_on_pool(&pool);
    let nested = of([needed]).map(|needed| {
        let (sender, reply) = rx_scheduler::threads::channel(1);
        thread::spawn(|| drop(EventLoop::new().run(|| needed.send_to(sender))));
        all_on(&EventLoop::new(), reply.buffer_time(ms(1))).concat()
    });
    assert_eq!(run(nested.subscribe_on_pool(&pool)), [[7]]);
}
