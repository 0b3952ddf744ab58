//! How punctual a 5 ms interval is, on our loop and on tokio.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rx_scheduler::prelude::*;
use serde::Serialize;
use tokio::time::{MissedTickBehavior, interval_at};

use crate::timing::median;

const PERIOD: Duration = Duration::from_millis(5);
const TICKS: usize = 200;

#[derive(Serialize)]
pub struct Punctuality {
    pub p99_lateness_ms: f64,
    /// The median lateness of the last twenty ticks, less that of the first twenty.
    pub drift_ms: f64,
    pub cpu_percent: f64,
}

/// The time of each tick, from the moment when the interval was set.
type Ticks = fn() -> Vec<Duration>;

pub fn ours() -> Vec<Duration> {
    let times = Rc::new(RefCell::new(Vec::with_capacity(TICKS)));
    let record = times.clone();
    EventLoop::new().run(|| {
        let start = Instant::now();
        interval(PERIOD)
            .take(TICKS)
            .subscribe(move |_| record.borrow_mut().push(start.elapsed()))
    });
    times.take()
}

pub fn tokio() -> Vec<Duration> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .expect("a runtime");
    runtime.block_on(async {
        let (start, mut times) = (tokio::time::Instant::now(), Vec::with_capacity(TICKS));
        let mut ticks = interval_at(start + PERIOD, PERIOD);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        while times.len() < TICKS {
            ticks.tick().await;
            times.push(start.elapsed());
        }
        times
    })
}

/// The median of each figure over several runs.
pub fn measure(ticks: Ticks, runs: usize) -> Punctuality {
    let all: Vec<Punctuality> = (0..runs).map(|_| measure_once(ticks)).collect();
    let median_of = |figure: fn(&Punctuality) -> f64| median(all.iter().map(figure).collect());
    Punctuality {
        p99_lateness_ms: median_of(|run| run.p99_lateness_ms),
        drift_ms: median_of(|run| run.drift_ms),
        cpu_percent: median_of(|run| run.cpu_percent),
    }
}

fn measure_once(ticks: Ticks) -> Punctuality {
    let (cpu, wall) = (ThreadTime::now(), Instant::now());
    let mut late = lateness_ms(&ticks());
    let cpu_percent = 100.0 * cpu.elapsed().as_secs_f64() / wall.elapsed().as_secs_f64();
    let drift_ms = median(late[TICKS - 20..].to_vec()) - median(late[..20].to_vec());
    late.sort_by(f64::total_cmp);
    Punctuality {
        p99_lateness_ms: late[TICKS * 99 / 100 - 1],
        drift_ms,
        cpu_percent,
    }
}

/// Each tick is due at the first point of the grid after the tick before it.
fn lateness_ms(times: &[Duration]) -> Vec<f64> {
    let previous = [Duration::ZERO].into_iter().chain(times.iter().copied());
    let due = previous.map(|time| PERIOD * (time.as_nanos() / PERIOD.as_nanos() + 1) as u32);
    times
        .iter()
        .zip(due)
        .map(|(time, due)| time.saturating_sub(due).as_secs_f64() * 1e3)
        .collect()
}

impl std::fmt::Display for Punctuality {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            p99_lateness_ms,
            drift_ms,
            cpu_percent,
        } = self;
        write!(
            f,
            "{p99_lateness_ms:.3} ms late, {drift_ms:.3} ms of drift, {cpu_percent:.2}% of a core"
        )
    }
}
