//! Ours against the peers, row by row.

use anyhow::Result;
use serde::Serialize;

use crate::lateness::Punctuality;
use crate::rows::{RXJS, Row};
use crate::timing::{Job, median, rust_peers};
use crate::{Effort, OURS};

/// One line of `bench.json`.
#[derive(Serialize)]
pub struct Verdict {
    pub workload: &'static str,
    pub peer: &'static str,
    /// The peer's time over ours.
    pub speedup: f64,
    pub target: f64,
}

/// Nanoseconds for each operation: ours first, then the peers' from the fastest.
#[derive(Serialize)]
pub struct Times {
    pub workload: &'static str,
    pub ns: Vec<(&'static str, f64)>,
}

pub fn time(row: &Row, rxjs_workloads: &[String], effort: Effort) -> Result<Times> {
    let rxjs = rxjs_workloads
        .iter()
        .any(|name| name == row.workload)
        .then_some(RXJS);
    let peers = rust_peers(row.workload).map(|(name, _)| name).chain(rxjs);
    let contenders = [OURS]
        .into_iter()
        .chain(peers.filter(|peer| !row.too_slow.contains(peer)));
    in_turns(row.title, contenders, effort, |contender| {
        Job::new(contender, row.workload, row.n, effort.seconds).spawn()
    })
}

/// Contenders, with ours first, take turns in each round, so that a slow spell of the machine is shared.
pub fn in_turns(
    title: &'static str,
    contenders: impl IntoIterator<Item = &'static str>,
    effort: Effort,
    time: impl Fn(&str) -> Result<f64>,
) -> Result<Times> {
    let mut rounds: Vec<(&str, Vec<f64>)> = contenders
        .into_iter()
        .map(|name| (name, Vec::new()))
        .collect();
    for _ in 0..effort.rounds {
        let best = rounds
            .iter()
            .skip(1)
            .filter_map(|(_, times)| times.first().copied())
            .fold(f64::MAX, f64::min);
        // One round is enough for a peer that is far behind the best.
        for (name, times) in rounds
            .iter_mut()
            .filter(|(_, times)| times.iter().all(|time| *time < 20.0 * best))
        {
            times.push(time(name)?);
        }
    }
    let mut ns: Vec<_> = rounds
        .into_iter()
        .map(|(name, times)| (name, median(times)))
        .collect();
    ns[1..].sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(Times {
        workload: title,
        ns,
    })
}

/// One verdict for each of the row's targets that has a peer to stand against.
pub fn judge(row: &Row, times: &Times) -> Vec<Verdict> {
    let ours = times.ns[0].1;
    let verdicts = row.targets.iter().filter_map(|&(against, target)| {
        let &(peer, theirs) = times.ns[1..]
            .iter()
            .find(|(peer, _)| against.includes(peer))?;
        Some(Verdict {
            workload: row.title,
            peer,
            speedup: theirs / ours,
            target,
        })
    });
    verdicts.collect()
}

pub fn judge_lateness(ours: &Punctuality, tokio: &Punctuality) -> Verdict {
    Verdict {
        workload: "5 ms interval: p99 lateness over 200 ticks",
        peer: "tokio",
        speedup: tokio.p99_lateness_ms / ours.p99_lateness_ms,
        target: 2.0,
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            workload,
            peer,
            speedup,
            target,
        } = self;
        let outcome = if speedup >= target { "met" } else { "MISSED" };
        write!(
            f,
            "{workload:<44} {peer:<12} {speedup:>7.2}x {target:>6.2}x  {outcome}"
        )
    }
}
