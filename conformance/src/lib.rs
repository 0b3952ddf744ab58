//! The one interpreter for conformance programs, on the public API of `rx-scheduler` alone.
//!
//! `README.md` in this package describes the programs and the rules that their traces follow.

#![forbid(unsafe_code)]

mod budget;
mod cases;
mod interpreter;
mod program;
mod readable;
mod schedulers;
pub mod streams;
mod watcher;

pub use budget::{TooLong, CALLBACK_LIMIT};
pub use cases::{cases, Case, CASE_FILES};
pub use interpreter::{run, run_watched, run_within};
pub use program::{Kind, Millis, Program, Step, Steps};
pub use schedulers::{Handle, Library, Schedulers, Work};
pub use watcher::Watcher;
