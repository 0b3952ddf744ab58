//! Functions that start a pipeline.

mod create;
mod from_iter;
mod timer;

pub use create::{create, Create};
pub use from_iter::{from_iter, of, FromIter};
pub use timer::{interval, timer, timer_at, Timer};
