//! Programs, as they are written in JSON.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::streams::Pipeline;

/// What the interpreter runs.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Program {
    #[serde(rename = "program")]
    pub steps: Steps,
    /// Whether a failure cancels the rest of its batch, as in RxJS.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancel_batch: bool,
}

/// A list of steps that callbacks can share.
pub type Steps = Rc<[Step]>;

/// One instruction. `runs[n]` is performed after the nth run or value.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Log {
        text: String,
    },
    Schedule {
        id: Rc<str>,
        on: Kind,
        ms: Millis,
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        runs: Rc<[Steps]>,
    },
    Reschedule {
        id: Rc<str>,
        ms: Millis,
    },
    Cancel {
        id: Rc<str>,
    },
    Fail {
        text: String,
    },
    Microtask {
        body: Steps,
    },
    Timeout {
        ms: Millis,
        body: Steps,
    },
    Subscribe {
        id: Rc<str>,
        to: Pipeline,
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        runs: Rc<[Steps]>,
    },
    Next {
        name: String,
        value: Value,
    },
}

/// One of the four schedulers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Async,
    Asap,
    Frame,
    Queue,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Async, Self::Asap, Self::Frame, Self::Queue];
}

/// A duration, written as a number of milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Number", into = "Number")]
pub struct Millis(pub Duration);

impl TryFrom<Number> for Millis {
    type Error = String;

    fn try_from(ms: Number) -> Result<Self, String> {
        if let Some(whole) = ms.as_u64() {
            return Ok(Self(Duration::from_millis(whole)));
        }
        match ms.as_f64() {
            Some(ms) if (0.0..u64::MAX as f64).contains(&ms) => {
                let fraction = Duration::from_nanos((ms.fract() * 1e6).round() as u64);
                Ok(Self(Duration::from_millis(ms as u64) + fraction))
            }
            _ => Err(format!(
                "{ms} is not a time: milliseconds go from 0 to {}",
                u64::MAX
            )),
        }
    }
}

impl From<Millis> for Number {
    fn from(ms: Millis) -> Self {
        ms.to_string()
            .parse()
            .expect("milliseconds print as a number")
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.as_millis(), self.0.subsec_nanos() % 1_000_000) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, nanos) => write!(f, "{whole}.{}", format!("{nanos:06}").trim_end_matches('0')),
        }
    }
}
