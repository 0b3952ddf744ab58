//! The work that is timed, written once for the criterion benchmark and the comparison with peers.

pub mod operators;
pub mod schedulers;

use std::cell::Cell;
use std::hint::black_box;
use std::time::Duration;

use rx_scheduler as library;

/// Does `n` operations. Whatever it captures, such as a loop or a runtime, is not timed.
pub type Run = Box<dyn FnMut(u64)>;

/// A name, a way to set the work up, and how many callbacks `n` operations must cause.
#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub prepare: fn() -> Run,
    pub callbacks: fn(u64) -> u64,
}

pub fn all() -> impl Iterator<Item = Workload> {
    [
        schedulers::WORKLOADS,
        operators::WORKLOADS,
        &[operators::SUBJECT],
    ]
    .into_iter()
    .flatten()
    .copied()
}

pub const MS: Duration = Duration::from_millis(1);

thread_local! {
    static HITS: Cell<u64> = const { Cell::new(0) };
}

/// What every callback does, whoever scheduled it. The optimiser can drop neither half.
#[inline(always)]
pub fn hit<T>(value: T) {
    HITS.set(HITS.get() + 1);
    black_box(value);
}

/// Runs `n` operations, and panics unless exactly `callbacks` callbacks ran.
pub fn checked(run: &mut Run, n: u64, callbacks: u64) {
    HITS.set(0);
    run(black_box(n));
    assert_eq!(HITS.get(), callbacks, "the wrong number of callbacks ran");
}

/// The delay of the `i`th timer: 1 to 10,000 ms, in no order.
pub fn scattered(i: u64) -> Duration {
    Duration::from_millis(1 + i * 7919 % 10_000)
}

/// The same with no pattern that the processor could learn.
pub fn random(i: u64) -> Duration {
    let mixed = i.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    scattered((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32)
}

/// Values come in bursts of five, one a millisecond, with five silent milliseconds between.
pub fn in_burst(i: u64) -> bool {
    i % 10 < 5
}

pub const SUBSCRIBERS: u64 = 100;

/// How many connections, or keys, there are.
pub const KEYS: u64 = 10_000;
pub const IDLE: Duration = Duration::from_secs(30);

/// Visits every key once in each round, in no order.
pub fn key(i: u64) -> usize {
    (i * 7919 % KEYS) as usize
}
