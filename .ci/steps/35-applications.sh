# shellcheck shell=bash
# The examples on axum and ratatui are workspaces of their own, so that `cargo test` builds neither.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}/applications"

for manifest in examples/*/Cargo.toml; do
  cargo clippy --locked --manifest-path "$manifest" --all-targets -- -D warnings
  cargo test --locked --manifest-path "$manifest"
done
