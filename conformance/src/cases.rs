//! The cases in `cases/`.

use serde::Deserialize;

use crate::Program;

/// The name and text of each file of cases.
pub const CASE_FILES: [(&str, &str); 4] = [
    ("schedulers", include_str!("../cases/schedulers.jsonl")),
    ("observe", include_str!("../cases/observe.jsonl")),
    ("operators", include_str!("../cases/operators.jsonl")),
    ("departures", include_str!("../cases/departures.jsonl")),
];

/// A program and the trace that it must produce.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    pub name: String,
    #[serde(flatten)]
    pub program: Program,
    pub expect: Vec<String>,
    /// RxJS's trace, where ours differs on purpose.
    pub rxjs: Option<Vec<String>>,
}

/// The cases of one of [`CASE_FILES`].
///
/// # Panics
///
/// If there is no such file.
pub fn cases(file: &str) -> Vec<Case> {
    let (_, text) = CASE_FILES
        .iter()
        .find(|(name, _)| *name == file)
        .expect("a file of cases");
    let parse = |line| serde_json::from_str(line).expect("a well-formed case");
    text.lines().map(parse).collect()
}
