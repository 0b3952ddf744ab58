# shellcheck shell=bash
# The library builds on the Rust version that it states.
source .ci/lib.sh

need_oldest_rust
cargo check --locked --package rx-scheduler
cargo check --locked --package rx-scheduler --all-features
