//! Random pipelines across threads, pools and bridges lose, repeat and reorder nothing, and end.
//!
//! `FLOW_SEEDS` sets how many are tried. The threads' timing differs from run to run.

use std::thread;

use fastrand::Rng;
use futures_lite::StreamExt;
use rx_scheduler::futures::{from_future, from_stream};
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use rx_scheduler::threads::{Pool, channel};

use crate::support::*;

/// A recipe for the numbers of a range in order. Only recipes can cross to another thread.
#[derive(Clone, Debug)]
enum Recipe {
    Source(u8, std::ops::Range<usize>),
    Stage(u8, usize, Box<Recipe>),
    Concat(Box<[Recipe; 2]>),
}

fn recipe(random: &mut Rng, range: std::ops::Range<usize>, depth: u32) -> Recipe {
    match random.u8(0..8) {
        _ if depth == 0 => Recipe::Source(random.u8(0..5), range),
        0 => {
            let middle = random.usize(range.start..=range.end);
            let halves = [range.start..middle, middle..range.end];
            Recipe::Concat(Box::new(halves.map(|half| recipe(random, half, depth - 1))))
        }
        _ => {
            let (kind, size) = (random.u8(0..18), [1, 2, 7, 64, 1024][random.usize(0..5)]);
            Recipe::Stage(kind, size, Box::new(recipe(random, range, depth - 1)))
        }
    }
}

fn build(recipe: Recipe, pools: [Pool; 2]) -> Numbers {
    match recipe {
        Recipe::Source(kind, range) => source(kind, range),
        Recipe::Concat(halves) => {
            concat(halves.map(|half| build(half, pools.clone()))).boxed_once()
        }
        Recipe::Stage(kind, size, rest) => {
            let kept = pools.clone();
            stage(kind, size, defer(move || build(*rest, kept)), pools)
        }
    }
}

fn source(kind: u8, range: std::ops::Range<usize>) -> Numbers {
    match kind {
        0 => ready(range).boxed_once(),
        1 => scheduled(range, Async).boxed_once(),
        2 => concat(range.map(|n| of([n]))).boxed_once(),
        3 => from_iter(range).boxed_once(),
        _ => defer(|| {
            let (sender, numbers) = channel(3);
            thread::spawn(move || range.into_iter().try_for_each(|n| sender.blocking_send(n)));
            numbers
        })
        .boxed_once(),
    }
}

fn stage(
    kind: u8,
    size: usize,
    s: impl Observable<Item = usize, Error = Infallible> + Send,
    pools: [Pool; 2],
) -> Numbers {
    let pool = pools[size % 2].clone();
    match kind {
        0 => s.subscribe_on_thread().capacity(size).boxed_once(),
        1..=3 => s.subscribe_on_pool(&pool).capacity(size).boxed_once(),
        4 => defer(move || from_stream(s.into_stream(size).map(Result::unwrap))).boxed_once(),
        5 => defer(move || {
            let (sender, numbers) = channel(size);
            let sending = s.send_to(sender);
            numbers.finalize(move || drop(sending))
        })
        .boxed_once(),
        6 => defer(move || {
            let (sender, numbers) = channel(size);
            thread::spawn(|| drop(EventLoop::new().run(|| s.send_to(sender))));
            numbers
        })
        .boxed_once(),
        7 => s
            .concat_map(move |n| of([n]).subscribe_on_pool(&pool))
            .boxed_once(),
        8 => s.concat_map(|n| from_future(async move { n })).boxed_once(),
        9 => s
            .buffer_time(ms(1))
            .max_size(size)
            .concat_map(|it| from_iter(it).observe_on(Asap))
            .boxed_once(),
        10 => s.observe_on(Async).boxed_once(),
        11 => s
            .merge_map(|n| of([n]).subscribe_on(Async))
            .limit(size)
            .boxed_once(),
        12 => s
            .window_time(ms(1))
            .max_size(size)
            .merge_map(|window| window)
            .boxed_once(),
        13 => {
            let shared = s.subscribe_on(Asap).boxed_once().share();
            shared.clone().filter(|_| false).merge(shared).boxed_once()
        }
        14 => s.backlog(usize::MAX).drop_newest().boxed_once(),
        15 => s
            .group_by(move |n| n % size)
            .expire_after(ms(1))
            .merge_map(|it| it)
            .boxed_once(),
        16 => from_iter(0..).zip(s).map(|it: (u64, _)| it.1).boxed_once(),
        // A loop that blocks a thread of the pool.
        _ => defer(|| from_iter(all_on(&EventLoop::new(), s)))
            .subscribe_on_pool(&pool)
            .boxed_once(),
    }
}

fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let (count, depth) = ([0, 1, 40, 300, 1500][random.usize(0..5)], random.u32(1..=5));
    let wanted = if random.u8(0..4) == 0 {
        random.usize(0..=count)
    } else {
        count + 1
    };
    let (recipe, host) = (recipe(&mut random, 0..count, depth), random.u8(0..4));
    let name = format!("seed {seed}, host {host}, {wanted} of {recipe:?}");
    let run = move || {
        let pools = [Pool::new(1), Pool::new(2)];
        let numbers = defer(|| build(recipe, pools)).take(wanted);
        match host {
            0 => all_on(&EventLoop::new(), numbers),
            1 => all(numbers),
            _ => on_tokio(host == 3, async {
                let all = numbers.collect().last_value();
                TokioLoop::new().run_async(all).await.unwrap()
            }),
        }
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| in_time(run)));
    let numbers = outcome.unwrap_or_else(|_| panic!("{name}"));
    assert!(numbers.into_iter().eq(0..count.min(wanted)), "{name}");
}

#[test]
fn random_pipelines_deliver_every_value_once_and_in_order() {
    let seeds = std::env::var("FLOW_SEEDS").map_or(400, |it| it.parse().unwrap());
    (0..seeds).for_each(check);
}
