//! rxrust in its `Local` context, which takes no locks. Its schedulers run on tokio.

use std::convert::Infallible;

use rxrust::prelude::*;
use rxrust::scheduler::{LocalScheduler, Scheduler, Task, TaskState};
use tokio::time::sleep;

use super::tokio::{on_paused_time, on_real_time};
use super::{Done, Entry};
use crate::everyday::call;
use crate::workloads::{MS, SUBSCRIBERS, hit, in_burst, scattered};

pub const RXRUST: &[Entry] = &[
    ("queue_reschedule", || on_real_time(reschedule)),
    ("queue_chain", || {
        on_real_time(|n| Done::wait_for(move |done| chain(n, done)))
    }),
    ("asap", || on_real_time(fan_out)),
    ("timers_arm_cancel", || on_paused_time(arm_and_cancel)),
    ("observe_on", || on_real_time(observe_on)),
    ("delay", || on_paused_time(delay)),
    ("debounce_time", || on_paused_time(debounce)),
    ("map_filter_scan", || Box::new(map_filter_scan)),
    ("subject", || Box::new(subject)),
    ("concat_map_pairs", || Box::new(concat_map_pairs)),
    ("switch_map_subject", || Box::new(switch_map_subject)),
    ("subscribe_once", || Box::new(subscribe_once)),
];

async fn reschedule(n: u64) {
    let countdown = Task::new(n, |left| {
        hit(*left);
        *left -= 1;
        match left {
            0 => TaskState::Finished,
            _ => TaskState::Yield,
        }
    });
    LocalScheduler.schedule(countdown, None).await;
}

#[expect(clippy::only_used_in_recursion, reason = "the last link drops it")]
fn chain(left: u64, done: Done) {
    let link = async move {
        hit(left);
        if left > 1 {
            chain(left - 1, done);
        }
    };
    LocalScheduler.schedule(link, None);
}

async fn fan_out(n: u64) {
    for i in 0..n {
        LocalScheduler.schedule(async move { hit(i) }, None);
    }
    LocalScheduler.schedule(async {}, None).await;
}

/// A cancelled task stays in the runtime until its deadline, so the run sleeps past the last one.
async fn arm_and_cancel(n: u64) {
    let arm = |i| LocalScheduler.schedule(async move { hit(i) }, Some(scattered(i)));
    let timers: Vec<_> = (0..n).map(arm).collect();
    timers.into_iter().for_each(Subscription::unsubscribe);
    call(0).await;
    sleep(10_001 * MS).await;
}

async fn observe_on(n: u64) {
    Done::wait_for(|done| {
        Local::from_iter(0..n)
            .observe_on(LocalScheduler)
            .on_complete(move || drop(done))
            .subscribe(hit);
    })
    .await;
}

async fn feed(mut next: impl FnMut(u64), n: u64, wanted: fn(u64) -> bool) {
    for i in 0..n {
        sleep(MS).await;
        if wanted(i) {
            next(i);
        }
    }
    sleep(20 * MS).await;
}

async fn delay(n: u64) {
    let mut subject = Local::subject::<u64, Infallible>();
    subject.clone().delay(10 * MS).subscribe(hit);
    feed(|i| subject.next(i), n, |_| true).await;
}

async fn debounce(n: u64) {
    let mut subject = Local::subject::<u64, Infallible>();
    subject.clone().debounce(3 * MS).subscribe(hit);
    feed(|i| subject.next(i), n, in_burst).await;
}

fn map_filter_scan(n: u64) {
    Local::from_iter(0..n)
        .map(|i| i * 3)
        .filter(|i| i % 2 == 0)
        .scan(0, u64::wrapping_add)
        .subscribe(hit);
}

fn subject(n: u64) {
    let mut subject = Local::subject::<u64, Infallible>();
    for _ in 0..SUBSCRIBERS {
        subject.clone().subscribe(hit);
    }
    (0..n / SUBSCRIBERS).for_each(|i| subject.next(i));
}

fn concat_map_pairs(n: u64) {
    Local::from_iter(0..n / 2)
        .concat_map(|i| Local::from_iter([i, i + 1]))
        .subscribe(hit);
}

fn switch_map_subject(n: u64) {
    let mut switches = Local::subject::<u64, Infallible>();
    let mut values = Local::subject::<u64, Infallible>();
    let inner = values.clone();
    let latest = (switches.clone()).switch_map(move |i| inner.clone().map(move |value| value + i));
    let subscription = latest.subscribe(hit);
    for i in 0..n {
        switches.next(i);
        values.next(i);
    }
    subscription.unsubscribe();
}

fn subscribe_once(n: u64) {
    let mut values = Local::subject::<u64, Infallible>();
    for i in 0..n {
        let even = values.clone().map(|i| i * 2).filter(|i| i % 2 == 0);
        let subscription = even.subscribe(hit);
        values.next(i);
        subscription.unsubscribe();
    }
}
