//! The examples that carry marble tests, as modules, so that a plain `cargo test` runs those.

// Nothing here calls an example's `main`.
#![allow(dead_code)]

#[path = "../../examples/priority.rs"]
mod priority;
#[path = "../../examples/retry_with_back_off.rs"]
mod retry_with_back_off;
#[path = "../../examples/search_as_you_type.rs"]
mod search_as_you_type;
