//! The values of fields.

use std::panic::Location;
use std::time::Duration;

/// A place in the user's code. A stream that hangs from an action's subscription has none.
pub(crate) type At = Option<&'static Location<'static>>;

/// Who wants an action to run.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) operator: Option<&'static str>,
    pub(crate) at: At,
}

impl Origin {
    #[inline]
    #[track_caller]
    pub(crate) fn caller() -> Self {
        Self {
            operator: None,
            at: Some(Location::caller()),
        }
    }
}

/// Reads the host's clock, if there is a host. It is called only if somebody listens.
pub(crate) type Now<'a> = &'a dyn Fn() -> Option<Duration>;

/// A number in a field can be compared and plotted, which a formatted `Duration` cannot.
pub(super) fn millis(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// Our policies go by their scheduler's name, and any other by its own.
pub(super) fn scheduler_name(policy: &'static str) -> &'static str {
    let short = |path: &'static str| {
        let path = path.split(['<', '>']).next().unwrap_or(path);
        path.rsplit("::").next().unwrap_or(path)
    };
    let is_ours = policy.starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"));
    match (short(policy), policy.split_once('<')) {
        ("Intervals", _) if is_ours => "Async",
        ("Trampoline", _) if is_ours => "Queue",
        ("Batch", Some((_, parameter))) if is_ours => short(parameter),
        (name, _) => name,
    }
}
