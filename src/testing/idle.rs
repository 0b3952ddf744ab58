//! Running a test's clock to its end, or saying why there is none.

use std::time::{Duration, Instant};

use super::host::TestHost;
use crate::EventLoop;

/// How much real time another thread gets to wake a test that has nothing else to do.
const PATIENCE: Duration = Duration::from_secs(2);

#[track_caller]
pub(super) fn run_until_idle(event_loop: &EventLoop, host: &TestHost) {
    let mut count = 0;
    while !event_loop.is_idle() {
        step(event_loop, host);
        count += 1;
        host.check_limit(count, host.busy_with.get());
    }
}

/// With no callback booked, the loop would wait for a wake-up for ever. A timer bounds the wait.
#[track_caller]
fn step(event_loop: &EventLoop, host: &TestHost) {
    let mut waiting_since = None;
    while !host.has_bookings() && !event_loop.is_idle() {
        host.busy_with.set("");
        host.after(Duration::ZERO, |_| {});
        event_loop.step();
        if !host.busy_with.get().is_empty() {
            return;
        }
        assert!(
            waiting_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE,
            "the marble test never went idle: it is waiting for a future or another thread, \
                 which has not woken it in {PATIENCE:?}. Unsubscribe with a `!` in `expect_during`",
        );
        std::thread::sleep(Duration::from_millis(1));
    }
    event_loop.step();
}
