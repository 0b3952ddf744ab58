# shellcheck shell=bash
source .ci/lib.sh

export RUSTDOCFLAGS="-D warnings"
cargo doc --locked --no-deps --workspace
cargo doc --locked --no-deps --package rx-scheduler
cargo doc --locked --no-deps --package rx-scheduler --all-features
# The browser's host exists only there.
need_wasm
cargo doc --locked --no-deps --package rx-scheduler --all-features --target "$WASM_TARGET"
