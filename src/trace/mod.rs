//! Reports what the schedulers and their host do through the `tracing` crate. It is below every
//! layer, and is given only names, numbers and locations.
//!
//! Nothing here asks `tracing::enabled!`, which leaves its answer behind in per-layer filters,
//! where it swallows the next event. An event's fields are evaluated only if a subscriber or a
//! `log` logger listens, so that is how we find out.
//!
//! The book's chapter on tracing has the table of events and fields.

/// Evaluates a hook, and keeps what it returns until the end of the block. A `let` passes through.
#[cfg(feature = "tracing")]
macro_rules! trace {
    (let $name:ident = $value:expr) => {
        let $name = $value;
    };
    ($hook:expr) => {
        let _until_the_end = $hook;
    };
}

/// Without the feature, a hook is not even compiled.
#[cfg(not(feature = "tracing"))]
macro_rules! trace {
    ($($hook:tt)*) => {};
}

#[cfg(feature = "tracing")]
pub(crate) mod actions;
#[cfg(feature = "tracing")]
pub(crate) mod fields;
#[cfg(feature = "tracing")]
pub(crate) mod requests;
#[cfg(feature = "tracing")]
pub(crate) mod scope;

/// Whether anybody has been told of an action or a request, or may be about to be.
#[cfg(feature = "tracing")]
pub(crate) fn has_had_listener() -> bool {
    use std::sync::atomic::Ordering::Relaxed;
    use tracing::level_filters::LevelFilter;

    // A `log` logger shows only by what it has been told.
    LevelFilter::current() >= LevelFilter::DEBUG
        || actions::NEXT.load(Relaxed) > 1
        || requests::NEXT.load(Relaxed) > 1
}

#[cfg(not(feature = "tracing"))]
#[inline(always)]
pub(crate) fn has_had_listener() -> bool {
    false
}
