//! Tests of the marble-testing module itself.

mod examples;
mod failures;
mod order;
mod running;
mod syntax;

use std::panic::{AssertUnwindSafe, catch_unwind};

use rx_scheduler::testing::{Marbles, marbles};

/// The message of a marble test that must fail.
fn failure(test: impl FnOnce(&mut Marbles)) -> String {
    let panic = catch_unwind(AssertUnwindSafe(|| marbles(test))).expect_err("the test passed");
    match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast::<&str>().unwrap().to_string(),
    }
}
