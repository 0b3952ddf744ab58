//! The crate that the book's reader builds, on the work that each tuned part of the library is for.

#[path = "../../workloads/schedulers.rs"]
#[expect(clippy::duplicate_mod, reason = "the same source, on another library")]
mod schedulers;

use ::plain as library;
use anyhow::Result;
use library::prelude::*;

use crate::compare::{Times, in_turns};
use crate::timing::Job;
use crate::workloads::{IDLE, KEYS, MS, Run, Workload, hit, key, random, scattered};
use crate::{Effort, OURS};
use schedulers::{each_runs, on_virtual_time};

pub const PLAIN: &str = "plain";

/// The plain loop searches its timers for each one, so more would take minutes.
const N: u64 = 10_000;

/// A title and a workload.
const PARTS: &[(&str, &str)] = &[
    ("Cancel asap actions in no order", "cancel_asap_shuffled"),
    ("Schedule and run asap actions", "asap"),
    ("Run a chain of queue actions", "queue_chain"),
    ("Subscribe, get one value, unsubscribe", "subscribe_once"),
    ("Arm and cancel timers", "timers_arm_cancel"),
    ("Run timers in virtual time", "virtual_time"),
    ("Push back one of 10k deadlines", "push_back"),
    ("observe_on", "observe_on"),
    ("delay of one burst", "delay_all_at_once"),
];

const STREAMS: &[Workload] = &[
    each_runs("subscribe_once", || Box::new(subscribe_once)),
    each_runs("observe_on", || {
        on_virtual_time(|n| drop(from_iter(0..n).observe_on(Queue).subscribe(hit)))
    }),
    each_runs("delay_all_at_once", || {
        on_virtual_time(|n| drop(from_iter(0..n).delay(10 * MS).subscribe(hit)))
    }),
];

/// It has no `map` or `filter`, so it does a little less than the library.
fn subscribe_once(n: u64) {
    let values = Subject::<u64>::new();
    for i in 0..n {
        let subscription = values.clone().subscribe(hit);
        values.next(i);
        subscription.unsubscribe();
    }
}

pub fn prepare(workload: &str) -> Option<fn() -> Run> {
    let mut all = schedulers::WORKLOADS.iter().chain(STREAMS);
    Some(all.find(|it| it.name == workload)?.prepare)
}

/// Times and prints each part whose workload's name holds `filter`.
pub fn compare(filter: &str, effort: Effort) -> Result<Vec<Times>> {
    println!("\n{:<44} {:>10} {OURS:>14}", "ns for each of 10k", PLAIN);
    let parts = PARTS.iter().filter(|part| part.1.contains(filter));
    let time = |&(title, workload): &(&'static str, &str)| {
        let times = in_turns(title, [OURS, PLAIN], effort, |contender| {
            Job::new(contender, workload, N, 0.0).spawn()
        })?;
        println!(
            "{title:<44} {:>10.1} {:>14.1}",
            times.ns[1].1, times.ns[0].1
        );
        Ok(times)
    };
    parts.map(time).collect()
}
