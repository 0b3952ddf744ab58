//! The single-threaded executor of the futures crate.

use futures::executor::{LocalPool, LocalSpawner};
use futures::task::LocalSpawnExt;

use super::Entry;
use crate::everyday::call;
use crate::workloads::{Run, hit};

pub const LOCAL_POOL: &[Entry] = &[
    ("queue_reschedule", || on_pool(reschedule)),
    ("queue_chain", || on_pool(chain)),
    ("asap", || on_pool(fan_out)),
];

fn on_pool(program: fn(&LocalSpawner, u64)) -> Run {
    let mut pool = LocalPool::new();
    Box::new(move |n| {
        program(&pool.spawner(), n);
        pool.run();
    })
}

fn spawn(spawner: &LocalSpawner, task: impl std::future::Future<Output = ()> + 'static) {
    spawner.spawn_local(task).expect("the pool is alive");
}

fn reschedule(spawner: &LocalSpawner, n: u64) {
    spawn(spawner, async move {
        for i in 0..n {
            hit(i);
            call(0).await;
        }
    });
}

fn chain(spawner: &LocalSpawner, left: u64) {
    let next = spawner.clone();
    spawn(spawner, async move {
        hit(left);
        if left > 1 {
            chain(&next, left - 1);
        }
    });
}

fn fan_out(spawner: &LocalSpawner, n: u64) {
    (0..n).for_each(|i| spawn(spawner, async move { hit(i) }));
}
