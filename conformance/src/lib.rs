//! Runs conformance programs on the public API of `rx-scheduler` alone.
//!
//! `README.md` in this package describes the programs and the rules that their traces follow.

#![forbid(unsafe_code)]

mod budget;
mod schedulers;
pub mod streams;
mod watcher;
mod world;

pub use budget::{CALLBACK_LIMIT, TooLong};
pub use conformance_core::{
    CASE_FILES, Case, Handle, Kind, Millis, Program, Step, Steps, Work, cases,
};
pub use schedulers::{Library, Schedulers};
pub use watcher::Watcher;
pub use world::{run, run_watched, run_within};
