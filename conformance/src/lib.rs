//! Runs conformance programs on the public API of `rx-scheduler` alone.
//!
//! `README.md` in this package describes the programs and the rules that their traces follow.

#![forbid(unsafe_code)]

mod budget;
mod schedulers;
pub mod streams;
mod watcher;
mod world;

pub use budget::{TooLong, CALLBACK_LIMIT};
pub use conformance_core::{
    cases, Case, Handle, Kind, Millis, Program, Step, Steps, Work, CASE_FILES,
};
pub use schedulers::{Library, Schedulers};
pub use watcher::Watcher;
pub use world::{run, run_watched, run_within};
