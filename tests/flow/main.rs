//! Back-pressure, and work that crosses threads.

#![cfg(not(target_family = "wasm"))]

mod budget;
mod channels;
mod clocks;
mod pausing;
mod pools;
mod properties;
mod sharing;
mod support;
mod waiting;
mod workers;
