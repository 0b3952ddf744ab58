# shellcheck shell=bash
cargo clippy --locked --workspace --all-targets -- -D warnings
# The workspace turns the library's features on; most users leave them off.
cargo clippy --locked --package rx-scheduler --all-targets -- -D warnings
