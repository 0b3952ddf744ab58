//! Methods that turn one observable into another, in one trait for each family.
//!
//! Every observable has them all, once the [`prelude`](crate::prelude) is in scope. An operator
//! that needs a clock uses [`Async`](crate::scheduler::Async), and `.on(scheduler)` straight after
//! it picks another.

mod basic;
mod junction;
mod scheduling;

pub use basic::*;
pub use scheduling::*;
