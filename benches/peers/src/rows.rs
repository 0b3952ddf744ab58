//! The rows of the comparison: what is done, how many times, against whom, and our target.

/// Which peers a target is measured against.
#[derive(Clone, Copy)]
pub enum Against {
    Fastest,
    FastestInRust,
    Only(&'static str),
}

pub struct Row {
    pub title: &'static str,
    pub workload: &'static str,
    pub n: u64,
    /// The least speed-up that we aim for against each set of peers.
    pub targets: &'static [(Against, f64)],
    /// Peers whose time is quadratic here, so that one run would take minutes.
    pub too_slow: &'static [&'static str],
}

pub const RXJS: &str = "RxJS";

const TWICE: &[(Against, f64)] = &[(Against::Fastest, 2.0)];
/// For a peer that spends much of its time on one clock read or one `push`, or does less than we must.
const LEVEL: &[(Against, f64)] = &[(Against::Fastest, 1.0)];
const A_FIFTH_MORE: &[(Against, f64)] = &[(Against::Fastest, 1.2)];
const QUEUE: &[(Against, f64)] = &[(Against::Only(RXJS), 1.5), (Against::FastestInRust, 4.0)];
const WITHIN_15_PERCENT: &[(Against, f64)] = &[(Against::Only("rxrust"), 1.0 / 1.15)];
const WITHIN_50_PERCENT: &[(Against, f64)] = &[(Against::Only("crossbeam"), 1.0 / 1.5)];

const fn row(
    title: &'static str,
    workload: &'static str,
    n: u64,
    targets: &'static [(Against, f64)],
) -> Row {
    Row {
        title,
        workload,
        n,
        targets,
        too_slow: &[],
    }
}

pub const ROWS: &[Row] = &[
    row(
        "Queue: one action reschedules itself, 1M",
        "queue_reschedule",
        1_000_000,
        QUEUE,
    ),
    row(
        "Queue: each action schedules a new one, 1M",
        "queue_chain",
        1_000_000,
        QUEUE,
    ),
    row("Asap: schedule and drain, 1k", "asap", 1_000, TWICE),
    row("Asap: schedule and drain, 100k", "asap", 100_000, TWICE),
    row(
        "Timers: arm and cancel, 100k",
        "timers_arm_cancel",
        100_000,
        TWICE,
    ),
    row("Virtual time: run 1k timers", "virtual_time", 1_000, TWICE),
    Row {
        too_slow: &[RXJS],
        ..row(
            "Virtual time: run 100k timers",
            "virtual_time",
            100_000,
            TWICE,
        )
    },
    row(
        "Virtual time: 100k random delays",
        "virtual_time_random",
        100_000,
        TWICE,
    ),
    row("observe_on, one thread, 100k", "observe_on", 100_000, TWICE),
    row(
        "observe_on, across threads, 100k",
        "observe_on_threads",
        100_000,
        WITHIN_50_PERCENT,
    ),
    row("delay in virtual time, 100k", "delay", 100_000, TWICE),
    row(
        "debounce_time in virtual time, 100k",
        "debounce_time",
        100_000,
        TWICE,
    ),
    row(
        "map, filter, scan, 1M",
        "map_filter_scan",
        1_000_000,
        WITHIN_15_PERCENT,
    ),
    row(
        "Subject, per delivery",
        "subject",
        1_000_000,
        WITHIN_15_PERCENT,
    ),
    row(
        "Push back one of 10k deadlines",
        "push_back",
        200_000,
        A_FIFTH_MORE,
    ),
    row(
        "timeout on each of 10k subjects",
        "idle_timeouts",
        200_000,
        LEVEL,
    ),
    row(
        "debounce_time for each of 10k keys",
        "debounce_keys",
        200_000,
        TWICE,
    ),
    row(
        "delay of one burst, 200k",
        "delay_all_at_once",
        200_000,
        TWICE,
    ),
    row("A stream in batches of 100", "batches", 200_000, LEVEL),
    row("Calls, 64 at once: merge_map", "calls", 200_000, LEVEL),
    row(
        "Calls, 64 at once: merge_map_async",
        "calls_async",
        200_000,
        TWICE,
    ),
    row(
        "Calls, each with a timeout",
        "calls_with_timeout",
        200_000,
        LEVEL,
    ),
    row(
        "Calls, each with a retry",
        "calls_with_retry",
        200_000,
        LEVEL,
    ),
    row(
        "concat_map to two ready values",
        "concat_map_pairs",
        200_000,
        TWICE,
    ),
    row(
        "switch_map to a subject",
        "switch_map_subject",
        200_000,
        TWICE,
    ),
    row(
        "Subscribe, get one value, unsubscribe",
        "subscribe_once",
        200_000,
        TWICE,
    ),
];

/// After `chromium_`, a workload is RxJS's name for the scheduler.
pub const IN_CHROMIUM: &[Row] = &[
    row("Chromium: asap, 10k", "chromium_asap", 10_000, TWICE),
    row("Chromium: timers, 1k", "chromium_async", 1_000, TWICE),
    row(
        "Chromium: one frame, 10k",
        "chromium_animationFrame",
        10_000,
        TWICE,
    ),
];

impl Against {
    pub fn includes(self, peer: &str) -> bool {
        match self {
            Self::Fastest => true,
            Self::FastestInRust => peer != RXJS,
            Self::Only(name) => peer == name,
        }
    }
}
