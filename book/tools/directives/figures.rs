//! `{{#figures NAME}}`: a chart or table of the benchmark run recorded in `benches/figures.json`.

use anyhow::{Result, bail};
use html_escape::encode_text;
use serde::Deserialize;

use super::Expansion;
use crate::Workspace;

#[derive(Deserialize)]
struct Figures {
    verdicts: Vec<Verdict>,
    times: Vec<Times>,
    parts: Vec<Times>,
    interval: Interval,
    scaling: Vec<Growth>,
}

#[derive(Deserialize)]
struct Verdict {
    workload: String,
    peer: String,
    speedup: f64,
    target: f64,
}

#[derive(Deserialize)]
struct Times {
    workload: String,
    ns: Vec<(String, f64)>,
}

#[derive(Deserialize)]
struct Interval {
    ours: Punctuality,
    tokio: Punctuality,
}

#[derive(Deserialize)]
struct Punctuality {
    p99_lateness_ms: f64,
    drift_ms: f64,
    cpu_percent: f64,
}

#[derive(Deserialize)]
struct Growth {
    workload: String,
    ns: [f64; 3],
    growth: f64,
}

pub fn expand(workspace: &Workspace, name: &str) -> Result<Expansion> {
    let figures: Figures = serde_json::from_str(&workspace.read("benches/figures.json")?)?;
    let markdown = match name {
        "chart" => chart(&figures.verdicts),
        "times" => times(&figures.times),
        "parts" => parts(&figures.parts),
        "interval" => interval(&figures.interval),
        "scaling" => scaling(&figures.scaling),
        _ => bail!("expected chart, times, parts, interval or scaling"),
    };
    Ok(markdown.into())
}

fn chart(verdicts: &[Verdict]) -> String {
    let bars: String = verdicts.iter().map(bar).collect();
    format!("<ul class=\"speedups\">\n{bars}</ul>\n")
}

fn bar(verdict: &Verdict) -> String {
    let (speedup, target) = (verdict.speedup, verdict.target);
    let (workload, peer) = (encode_text(&verdict.workload), encode_text(&verdict.peer));
    let outcome = if speedup >= target { "met" } else { "missed" };
    // Rounded down, so that a near miss does not read as a hit.
    let speedup = (speedup * 100.0).floor() / 100.0;
    let (length, mark) = (position(speedup), position(target));
    format!(
        "<li class=\"{outcome}\"><span>{workload}</span> \
         <span><b>{speedup:.2}×</b> {peer} (target {target:.2}×, {outcome})</span>\
         <span class=\"bar\" style=\"--length: {length:.1}%; --target: {mark:.1}%\"></span></li>\n"
    )
}

/// How far along a logarithmic scale from 1/16 to 16 a ratio lies, in per cent.
fn position(ratio: f64) -> f64 {
    (100.0 * (ratio.log2() + 4.0) / 8.0).clamp(0.0, 100.0)
}

fn times(rows: &[Times]) -> String {
    let line = |row: &Times| {
        let peers = row.ns[1..]
            .iter()
            .map(|(peer, time)| format!("{peer} {}", rounded(*time)));
        let peers: Vec<String> = peers.collect();
        format!(
            "| {} | {} | {} |\n",
            row.workload,
            rounded(row.ns[0].1),
            peers.join(", ")
        )
    };
    let lines: String = rows.iter().map(line).collect();
    format!("| Workload | Ours | Peers |\n|---|--:|---|\n{lines}")
}

fn parts(rows: &[Times]) -> String {
    let line = |row: &Times| {
        let (ours, plain) = (row.ns[0].1, row.ns[1].1);
        let cells = [plain, ours, plain / ours].map(rounded).join(" | ");
        format!("| {} | {cells}× |\n", row.workload)
    };
    let lines: String = rows.iter().map(line).collect();
    format!("| Work | Yours | The library | Gain |\n|---|--:|--:|--:|\n{lines}")
}

fn interval(both: &Interval) -> String {
    let line = |name: &str, it: &Punctuality| {
        let (late, drift, cpu) = (it.p99_lateness_ms, it.drift_ms.abs(), it.cpu_percent);
        format!("| {name} | {late:.2} ms | {drift:.3} ms | {cpu:.1}% |\n")
    };
    let lines = line("Our loop", &both.ours) + &line("tokio", &both.tokio);
    format!("| | p99 lateness | Drift | Use of a core |\n|---|--:|--:|--:|\n{lines}")
}

fn scaling(rows: &[Growth]) -> String {
    let line = |row: &Growth| {
        let (times, growth) = (row.ns.map(rounded).join(" | "), row.growth);
        let bold = if growth > 15.0 { "**" } else { "" };
        format!(
            "| {} | {times} | {bold}{growth:.1}×{bold} |\n",
            row.workload.replace('_', " ")
        )
    };
    let lines: String = rows.iter().map(line).collect();
    format!("| Workload | 1k | 100k | 1M | Growth |\n|---|--:|--:|--:|--:|\n{lines}")
}

fn rounded(ns: f64) -> String {
    format!("{ns:.*}", usize::from(ns < 100.0))
}
