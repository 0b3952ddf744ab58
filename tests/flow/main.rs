//! Back-pressure, and work that crosses threads.

#![cfg(not(target_family = "wasm"))]

mod budget;
mod channels;
mod clocks;
mod joining;
mod pausing;
mod pools;
mod properties;
mod sharing;
mod spawning;
mod support;
mod waiting;
mod workers;
