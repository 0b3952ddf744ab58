//! What the page is given. `book/theme/stepper-overview.js` has the same types.

use serde::{Deserialize, Serialize};

/// One run of a program.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The text that [`Step::at`] points into, for the caller to fill in.
    pub source: String,
    pub steps: Vec<Step>,
    pub output: Vec<String>,
    /// Whether the program went on after the last step.
    pub cut_short: bool,
    /// Each action's name, after the mark at which it was first scheduled.
    pub actions: Vec<(usize, String)>,
}

impl Recording {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a recording has no map and cannot fail")
    }
}

/// How things stand just after something has happened.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    /// What happened.
    pub says: String,
    /// The first and last line of the current statement.
    pub at: Option<[u32; 2]>,
    pub now_ms: f64,
    /// Outermost first.
    pub stack: Vec<Item>,
    /// The line of each scheduler that has had one so far.
    pub lines: Vec<Line>,
    pub microtasks: Vec<Item>,
    pub timers: Vec<Item>,
    pub frames: Vec<Item>,
    /// How many lines of the output have been printed.
    pub printed: usize,
    /// How far the program's own text has got. Two runs of it agree on this, whatever they run on.
    pub mark: usize,
}

/// A scheduler's own queue or batches.
#[derive(Debug, Serialize, Deserialize)]
pub struct Line {
    pub scheduler: String,
    /// The rest of the batch that is running.
    pub closed: Vec<Item>,
    /// The open batch, or the whole line if the scheduler has no batches.
    pub waiting: Vec<Item>,
}

/// An action or a callback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scheduler: Option<String>,
    /// When a timer is due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}
