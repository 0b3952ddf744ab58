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

pub use animation_frames::{animation_frames, AnimationFrames, Frame};
pub use create::{create, Create};
pub use defer::{defer, Defer};
pub use from_iter::{from_iter, of, FromIter};
#[cfg(any(feature = "futures", feature = "threads"))]
pub(crate) use pulled::{pump, Pull, Pulled};
pub use scheduled::{scheduled, Scheduled};
pub use silent::{empty, never, throw, Silent, Throw};
pub(crate) use timer::Due;
pub use timer::{interval, timer, timer_at, Timer};
