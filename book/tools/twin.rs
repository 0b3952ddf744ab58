//! A program's twin: the same program in the playground's language, which a link opens.

use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use pretty_assertions::StrComparison;
use recorder::Recording;
use regex::Regex;

use crate::Workspace;
use crate::directives::stepper;

/// Fails if the playground would refuse `text`.
pub fn link(text: &str) -> Result<String> {
    let fragment = playground::parse(text).and_then(|_| playground::link::write(text));
    Ok(format!(
        "<p class=\"twin\"><a href=\"playground.html#{}\">Open it in the playground</a></p>\n",
        fragment.map_err(refused)?
    ))
}

/// Fails unless the two schedule, run and cancel the same work at the same times.
pub fn check(workspace: &Workspace, rust: &str, twin: &str) -> Result<()> {
    let rust = course(&stepper::record(workspace, rust)?);
    let twin = course(&playground::play(twin).map_err(refused)?.recording);
    ensure!(
        rust == twin,
        "the twin takes another course (left: the program, right: its twin)\n{}",
        StrComparison::new(&rust, &twin)
    );
    Ok(())
}

fn refused(fault: playground::Fault) -> anyhow::Error {
    anyhow!("the playground refuses this: {}", fault.message)
}

/// The two languages print and name things in their own ways, so that is left out. Where nothing is
/// scheduled, the last word of each line has to do.
fn course(recording: &Recording) -> String {
    if !stepper::schedules(recording) {
        let words = recording
            .output
            .iter()
            .filter_map(|it| it.split(' ').next_back());
        return Vec::from_iter(words).join("\n").replace('"', "");
    }
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new("“.*?”").unwrap());
    let steps = recording.steps.windows(2);
    let silent = steps.filter(|pair| pair[0].printed == pair[1].printed);
    let say = |it: &recorder::Step| format!("{} {}\n", it.now_ms, NAME.replace_all(&it.says, "…"));
    silent.map(|pair| say(&pair[1])).collect()
}
