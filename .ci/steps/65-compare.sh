# shellcheck shell=bash
# Compares a few fixed random programs with RxJS.
source .ci/lib.sh

need_node_modules
cargo run --locked -p conformance --bin compare -- --programs 3000 --seed 0
