//! Timing one contender on one workload. Each gets a fresh process, so that none inherits a
//! fragmented heap from another, or the slower clock that tokio has once it has been paused.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use criterion::{Criterion, SamplingMode};

use crate::contenders::PEERS;
use crate::rows::RXJS;
use crate::workloads::{self, Run, Workload, checked};
use crate::{OURS, plain, target};

/// What a child process is asked to time.
#[derive(clap::Args)]
pub struct Job {
    pub contender: String,
    pub workload: String,
    pub n: u64,
    /// How long criterion measures. With 0, the median of a few plain runs is taken instead.
    pub seconds: f64,
}

pub fn all_workloads() -> impl Iterator<Item = Workload> {
    let others = [crate::everyday::WORKLOADS, crate::interfaces::WORKLOADS];
    workloads::all().chain(others.into_iter().flatten().copied())
}

fn workload(name: &str) -> Result<Workload> {
    all_workloads()
        .find(|workload| workload.name == name)
        .with_context(|| format!("no workload is named {name}"))
}

/// The Rust peers that can do this workload.
pub fn rust_peers(workload: &str) -> impl Iterator<Item = (&'static str, fn() -> Run)> + '_ {
    let entry = move |(peer, entries): &(&'static str, &[crate::contenders::Entry])| {
        Some((*peer, entries.iter().find(|entry| entry.0 == workload)?.1))
    };
    PEERS.iter().filter_map(entry)
}

impl Job {
    pub fn new(contender: &str, workload: &str, n: u64, seconds: f64) -> Self {
        let (contender, workload) = (contender.into(), workload.into());
        Self {
            contender,
            workload,
            n,
            seconds,
        }
    }

    /// Nanoseconds for each operation, measured in a child process.
    pub fn spawn(&self) -> Result<f64> {
        let mut command;
        if self.contender == RXJS {
            let callbacks = (workload(&self.workload)?.callbacks)(self.n);
            command = Command::new("node");
            command.arg(rxjs_folder().join("bench.js")).args([
                &self.workload,
                &self.n.to_string(),
                &callbacks.to_string(),
            ]);
        } else {
            command = Command::new(std::env::current_exe()?);
            command.args(["time", &self.contender, &self.workload, &self.n.to_string()]);
        }
        let total = number_from(command.arg(self.seconds.to_string()));
        let failed = || format!("{} failed at {}", self.contender, self.workload);
        Ok(total.with_context(failed)? / self.n as f64)
    }

    /// The median nanoseconds for one run, measured in this process.
    pub fn run(&self) -> Result<f64> {
        let workload = workload(&self.workload)?;
        let plain = plain::prepare(workload.name).map(|prepare| (plain::PLAIN, prepare));
        let mut contenders = rust_peers(workload.name)
            .chain([(OURS, workload.prepare)])
            .chain(plain);
        let (_, prepare) = contenders
            .find(|(name, _)| *name == self.contender)
            .context("no such contender")?;
        let (mut run, callbacks) = (prepare(), (workload.callbacks)(self.n));
        let once = || checked(&mut run, self.n, callbacks);
        match self.seconds > 0.0 {
            true => self.with_criterion(once),
            false => Ok(plainly(once)),
        }
    }

    fn with_criterion(&self, mut once: impl FnMut()) -> Result<f64> {
        let (folder, group_name) = (
            target().join("criterion"),
            format!("{}_{}", self.workload, self.n),
        );
        let mut criterion = Criterion::default()
            .output_directory(&folder)
            .sample_size(10)
            .nresamples(2_000)
            .warm_up_time(Duration::from_secs_f64(self.seconds / 2.0))
            .measurement_time(Duration::from_secs_f64(self.seconds));
        let mut group = criterion.benchmark_group(&group_name);
        group
            .sampling_mode(SamplingMode::Flat)
            .bench_function(&self.contender, |bencher| bencher.iter(&mut once));
        group.finish();
        let estimates = folder
            .join(group_name)
            .join(&self.contender)
            .join("new/estimates.json");
        let estimates: serde_json::Value = serde_json::from_slice(&std::fs::read(estimates)?)?;
        estimates["median"]["point_estimate"]
            .as_f64()
            .context("criterion gave no median")
    }
}

/// Runs `command`, whose last line is a number.
pub fn number_from(command: &mut Command) -> Result<f64> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let last_line = std::str::from_utf8(&output.stdout)?.lines().last();
    Ok(last_line.unwrap_or_default().parse()?)
}

fn plainly(mut once: impl FnMut()) -> f64 {
    once();
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || began.elapsed() < Duration::from_millis(50) {
        let start = Instant::now();
        once();
        times.push(start.elapsed().as_nanos() as f64);
    }
    median(times)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn rxjs_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/rxjs"))
}

/// Installs RxJS, and returns the workloads that it can do: none if there is no Node.
pub fn rxjs_workloads() -> Result<Vec<String>> {
    let list = || {
        Command::new("node")
            .arg(rxjs_folder().join("bench.js"))
            .output()
    };
    if Command::new("node").arg("--version").output().is_err() {
        eprintln!("Node is not installed, so RxJS is left out.");
        return Ok(Vec::new());
    }
    if !rxjs_folder().join("node_modules/playwright-core").exists() {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let status = Command::new(npm)
            .args(["ci", "--omit=dev"])
            .current_dir(rxjs_folder())
            .status()?;
        ensure!(status.success(), "npm could not install RxJS");
    }
    Ok(serde_json::from_slice(&list()?.stdout)?)
}
