# shellcheck shell=bash
cargo test --locked
