//! Which cases a reader's code is graded on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use conformance_core::{Case, Step, Steps, cases, parse_cases};

use crate::chapter::Chapter;
use crate::scenarios::Scenario;

/// The files of conformance cases that use only what the first part of the book teaches.
const FILES: [&str; 3] = ["schedulers", "observe", "departures"];
/// Small cases for mistakes that those files miss.
const EXTRA: &[u8] = include_bytes!("../cases/extra.jsonl");
/// For `event-loop` alone, whose driver takes `schedule` to set a bare interval.
const INTERVALS: &[u8] = include_bytes!("../cases/intervals.jsonl");

/// The cases for the first part of the book.
pub fn built_in_cases() -> Vec<Case> {
    Vec::from_iter(FILES.into_iter().flat_map(cases).chain(own(EXTRA)))
}

fn own(file: &[u8]) -> Vec<Case> {
    parse_cases(file).expect("well-formed cases")
}

/// The cases that apply to `chapter`, and how many others there are.
pub(crate) fn select(chapter: Chapter, file: Option<&Path>) -> Result<(Vec<Case>, usize)> {
    let all = file.map_or_else(|| Ok(built_in_cases()), read)?;
    let applies = |case: &Case| Chapter::needed_by(&case.program) <= chapter;
    let (mut cases, others): (Vec<_>, Vec<_>) = all.into_iter().partition(applies);
    if chapter == Chapter::EventLoop && file.is_none() {
        cases.extend(own(INTERVALS));
    }
    cases.extend(Scenario::cases(chapter).filter(|_| file.is_none()));
    Ok((cases, others.len()))
}

fn read(file: &Path) -> Result<Vec<Case>> {
    let shown = file.display();
    let text = fs::read(file).with_context(|| format!("cannot read the cases in `{shown}`"))?;
    parse_cases(&text).map_err(|cause| anyhow!("`{shown}` is malformed at {cause}"))
}

/// `steps`, and every step inside them.
pub(crate) fn all_steps(steps: &[Step]) -> Vec<&Step> {
    let with_inner = |step| {
        [step]
            .into_iter()
            .chain(lists(step).iter().flat_map(|it| all_steps(it)))
    };
    steps.iter().flat_map(with_inner).collect()
}

/// The lists of steps directly inside `step`.
pub(crate) fn lists(step: &Step) -> &[Steps] {
    match step {
        Step::Schedule { runs, .. } | Step::Subscribe { runs, .. } => runs,
        Step::Microtask { body } | Step::Timeout { body, .. } => std::slice::from_ref(body),
        _ => &[],
    }
}
