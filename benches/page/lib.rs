//! Our side of the comparison in Chromium. `benches/peers/rxjs/page.js` has RxJS's, and the clock.
#![cfg(target_family = "wasm")]

use std::cell::Cell;

use rx_scheduler::{host, prelude::*};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Tells the page how many callbacks have run.
    fn mark(count: u32);
}

/// Schedules `n` actions. The first and the last call `mark`.
#[wasm_bindgen]
pub fn schedule(scheduler: &str, n: u32) {
    host::install_browser();
    match scheduler {
        "asap" => fan_out(Asap, n),
        "async" => fan_out(Async, n),
        "animationFrame" => fan_out(AnimationFrame, n),
        other => panic!("no scheduler is named {other}"),
    }
}

fn fan_out(scheduler: impl Scheduler, n: u32) {
    thread_local!(static HITS: Cell<u32> = const { Cell::new(0) });
    HITS.set(0);
    for i in 0..n {
        scheduler.schedule(move || {
            HITS.set(HITS.get() + 1);
            if i == 0 || i == n - 1 {
                mark(HITS.get());
            }
        });
    }
}
