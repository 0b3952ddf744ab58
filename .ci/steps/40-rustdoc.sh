# shellcheck shell=bash
RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps
