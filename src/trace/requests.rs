//! Reports of what a host is asked for.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tracing::{Level, Span};

use super::fields::{Now, millis, scheduler_name};
use super::scope;

const TARGET: &str = "rx_scheduler::host";

/// The number of the next request to be reported.
pub(super) static NEXT: AtomicU64 = AtomicU64::new(1);

/// Returns the request's number, if anybody listens.
pub(crate) fn requested(
    kind: &'static str,
    period: Option<Duration>,
    task: *const (),
    now: Now<'_>,
) -> Option<u64> {
    let mut number = None;
    tracing::event!(
        name: "requested", target: TARGET, Level::TRACE,
        request = *number.get_or_insert_with(|| NEXT.fetch_add(1, Ordering::Relaxed)), kind,
        scheduler = scope::placing_policy().map(scheduler_name),
        action = scope::placed_action(task), period_ms = period.map(millis),
        now_ms = now().map(millis), "requested"
    );
    number
}

pub(crate) fn withdrawn(request: u64, kind: &'static str, now: Now<'_>) {
    tracing::event!(
        name: "withdrawn", target: TARGET, Level::TRACE,
        request, kind, now_ms = now().map(millis), "withdrawn"
    );
}

pub(crate) fn callback(request: u64, kind: &'static str, now: Now<'_>) -> Span {
    tracing::trace_span!(target: TARGET, "callback", request, kind, now_ms = now().map(millis))
}
