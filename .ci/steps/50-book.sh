# shellcheck shell=bash
source .ci/lib.sh

cargo test --locked --package xtask
build_book
