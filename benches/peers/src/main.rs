//! Times rx-scheduler and its peers on the same work in one run. See `cargo xtask bench --help`.

mod chromium;
mod compare;
mod contenders;
mod everyday;
mod hosts;
mod interfaces;
mod lateness;
mod plain;
mod rows;
mod scaling;
mod timing;
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use serde_json::json;

const OURS: &str = "rx-scheduler";

/// Compares rx-scheduler with its peers and with the book's plain crate, then times every workload of ours at three sizes.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// Measure briefly, and only against the peers
    #[arg(long)]
    quick: bool,
    /// Time only the workloads whose names hold this text, and write no file
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(subcommand)]
    child: Option<Child>,
}

#[derive(clap::Subcommand)]
enum Child {
    #[command(hide = true)]
    Time(timing::Job),
}

#[derive(Clone, Copy)]
struct Effort {
    rounds: usize,
    seconds: f64,
}

fn target() -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target"))
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(Child::Time(job)) = args.child {
        println!("\n{}", job.run()?);
        return Ok(());
    }
    let effort = match args.quick {
        true => Effort {
            rounds: 3,
            seconds: 0.25,
        },
        false => Effort {
            rounds: 5,
            seconds: 0.5,
        },
    };
    let filter = args.only.as_deref().unwrap_or_default();
    let (times, mut verdicts) = compare_rows(filter, effort)?;
    if args.only.is_some() {
        plain::compare(filter, effort)?;
        return scaling::survey(filter).map(drop);
    }
    let [ours, tokio] =
        [lateness::ours, lateness::tokio].map(|ticks| lateness::measure(ticks, effort.rounds));
    verdicts.push(compare::judge_lateness(&ours, &tokio));
    println!(
        "{}\n    {OURS} {ours}\n    tokio {tokio}",
        verdicts[verdicts.len() - 1]
    );
    write("bench.json", &json!(verdicts))?;
    if !args.quick {
        let (parts, interval, scaling) = (
            plain::compare("", effort)?,
            json!({ "ours": ours, "tokio": tokio }),
            scaling::survey("")?,
        );
        write(
            "figures.json",
            &json!({ "verdicts": verdicts, "times": times, "parts": parts, "interval": interval, "scaling": scaling }),
        )?;
    }
    Ok(())
}

fn compare_rows(
    filter: &str,
    effort: Effort,
) -> Result<(Vec<compare::Times>, Vec<compare::Verdict>)> {
    let rxjs_workloads = timing::rxjs_workloads()?;
    let wanted = |row: &&rows::Row| row.workload.contains(filter);
    let mut in_chromium = rows::IN_CHROMIUM.iter().filter(wanted).peekable();
    let chromium = match in_chromium.peek() {
        Some(_) if !rxjs_workloads.is_empty() => chromium::Chromium::prepare()?,
        _ => None,
    };
    let native = (rows::ROWS.iter().filter(wanted))
        .map(|row| (row, compare::time(row, &rxjs_workloads, effort)));
    let in_chromium =
        in_chromium.filter_map(|row| Some((row, chromium.as_ref()?.time(row, effort))));
    let (mut all_times, mut all_verdicts) = (Vec::new(), Vec::new());
    println!(
        "{:<44} {:<12} {:>8} {:>7}",
        "Workload", "Peer", "Speed-up", "Target"
    );
    for (row, times) in native.chain(in_chromium) {
        let times = times?;
        let verdicts = compare::judge(row, &times);
        verdicts.iter().for_each(|verdict| println!("{verdict}"));
        let each: Vec<String> = times
            .ns
            .iter()
            .map(|(name, ns)| format!("{name} {ns:.2}"))
            .collect();
        println!("    ns: {}", each.join(", "));
        all_times.push(times);
        all_verdicts.extend(verdicts);
    }
    Ok((all_times, all_verdicts))
}

fn write(name: &str, json: &serde_json::Value) -> Result<()> {
    fs::create_dir_all(target())?;
    fs::write(target().join(name), format!("{json:#}\n"))?;
    println!("Wrote target/{name}");
    Ok(())
}
