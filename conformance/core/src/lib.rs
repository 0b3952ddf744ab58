//! Conformance programs, their cases, and the one interpreter of their steps.
//!
//! Nothing here uses `rx-scheduler`, so the same steps can run on it or on a reader's own crate.

#![forbid(unsafe_code)]

mod cases;
mod interpreter;
mod program;
mod readable;
mod runtime;
pub mod streams;

pub use cases::{CASE_FILES, Case, cases, parse_cases, parse_line};
pub use interpreter::{Interpreter, Trace};
pub use program::{Kind, Millis, Program, Step, Steps};
pub use runtime::{Handle, Handlers, Runtime, Work};
pub use serde_json::Value;
