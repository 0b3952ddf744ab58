//! Reports what the schedulers and their host do through the `tracing` crate.
//!
//! The book's chapter on tracing has the table of events and fields.

#[cfg(feature = "tracing")]
pub(crate) mod actions;
#[cfg(feature = "tracing")]
pub(crate) mod host;

/// Calls a hook in [`actions`], and keeps what it returns until the end of the block.
#[cfg(feature = "tracing")]
macro_rules! trace {
    ($hook:ident($($argument:expr),*)) => {
        let _until_the_end = $crate::trace::actions::$hook($($argument),*);
    };
}

/// Without the feature, a hook is not even compiled.
#[cfg(not(feature = "tracing"))]
macro_rules! trace {
    ($($hook:tt)*) => {};
}

pub(crate) use trace;

/// A number in a field can be compared and plotted, which a formatted `Duration` cannot.
#[cfg(feature = "tracing")]
fn millis(duration: std::time::Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}
