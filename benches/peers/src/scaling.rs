//! Every workload of ours, small and large, to find where time grows faster than the work.

use anyhow::Result;
use serde::Serialize;

use crate::OURS;
use crate::timing::{Job, all_workloads};

const SIZES: [u64; 3] = [1_000, 100_000, 1_000_000];
const TARGET: f64 = 15.0;

#[derive(Serialize)]
pub struct Growth {
    pub workload: &'static str,
    /// Nanoseconds for each operation at each of the sizes.
    pub ns: [f64; 3],
    /// The time for a million over the time for a hundred thousand.
    pub growth: f64,
}

/// Times and prints each workload whose name holds `filter`.
pub fn survey(filter: &str) -> Result<Vec<Growth>> {
    println!(
        "\n{:<32} {:>8} {:>8} {:>8}  100k to 1M, at most {TARGET}x",
        "ns for each operation", "1k", "100k", "1M"
    );
    let names = all_workloads()
        .map(|workload| workload.name)
        .filter(|name| name.contains(filter));
    names.map(measure).collect()
}

fn measure(workload: &'static str) -> Result<Growth> {
    let time = |n| Job::new(OURS, workload, n, 0.0).spawn();
    let ns @ [small, medium, large] = [time(SIZES[0])?, time(SIZES[1])?, time(SIZES[2])?];
    let growth = 10.0 * large / medium;
    let outcome = if growth <= TARGET { "" } else { "  MISSED" };
    println!("{workload:<32} {small:>8.1} {medium:>8.1} {large:>8.1}  {growth:>5.1}x{outcome}");
    Ok(Growth {
        workload,
        ns,
        growth,
    })
}
