# shellcheck shell=bash
# The library and the book's tools build on the Rust versions that they state.
source .ci/lib.sh

(
  need_oldest_rust Cargo.toml
  cargo check --locked --package rx-scheduler
  cargo check --locked --package rx-scheduler --all-features
)
(
  need_oldest_rust book/Cargo.toml
  cargo check --locked --workspace
  # What book/tools/site.rs asks of cargo when it builds the site.
  cargo metadata --locked --format-version 1 --filter-platform=host-tuple >/dev/null
)
