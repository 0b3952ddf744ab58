//! The cases in `cases/`.

use std::io::BufRead;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Program;

/// The name and text of each file of cases.
pub const CASE_FILES: [(&str, &str); 4] = [
    ("schedulers", include_str!("../../cases/schedulers.jsonl")),
    ("observe", include_str!("../../cases/observe.jsonl")),
    ("operators", include_str!("../../cases/operators.jsonl")),
    ("departures", include_str!("../../cases/departures.jsonl")),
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
    parse_cases(text.as_bytes()).expect("well-formed cases")
}

/// The cases in a file, one on each line.
///
/// # Errors
///
/// Names the first malformed line, and the cause.
pub fn parse_cases(file: &[u8]) -> Result<Vec<Case>, String> {
    let parse = |(number, line): (usize, std::io::Result<String>)| {
        let case = line
            .map_err(|error| error.to_string())
            .and_then(|line| parse_line(&line));
        case.map_err(|cause| format!("line {number}: {cause}"))
            .transpose()
    };
    (1..).zip(file.lines()).filter_map(parse).collect()
}

/// The JSON on one line, as an editor may have saved it, or `None` if the line is blank.
///
/// # Errors
///
/// Says what is wrong with it, and in which column.
pub fn parse_line<T: DeserializeOwned>(line: &str) -> Result<Option<T>, String> {
    let json = line.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        return Ok(None);
    }
    // serde_json counts lines itself, and every case is its line 1.
    let cause = |error: serde_json::Error| {
        error
            .to_string()
            .replace(" at line 1 column ", " at column ")
    };
    serde_json::from_str(json).map(Some).map_err(cause)
}
