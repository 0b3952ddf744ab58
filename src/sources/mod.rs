//! Functions that start a pipeline.

mod animation_frames;
mod create;
mod defer;
mod from_iter;
#[cfg(any(feature = "futures", feature = "threads"))]
mod pulled;
mod scheduled;
mod silent;
mod timer;

pub use animation_frames::{AnimationFrames, Frame, animation_frames};
pub use create::{Create, create};
pub use defer::{Defer, defer};
pub use from_iter::{FromIter, from_iter, of};
#[cfg(any(feature = "futures", feature = "threads"))]
pub(crate) use pulled::{Pull, Pulled, pump};
pub use scheduled::{Scheduled, scheduled};
pub use silent::{Silent, Throw, empty, never, throw};
pub(crate) use timer::Due;
pub use timer::{Timer, interval, timer, timer_at};
