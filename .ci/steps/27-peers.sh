# shellcheck shell=bash
# The benchmarks against other libraries are a workspace of their own.
cargo clippy --locked --manifest-path benches/peers/Cargo.toml --all-targets -- -D warnings
