# shellcheck shell=bash
cargo xtask book
