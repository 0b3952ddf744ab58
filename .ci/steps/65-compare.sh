# shellcheck shell=bash
# Lints the RxJS oracle, then compares a few fixed random programs with it.
source .ci/lib.sh

have npm || conda_install nodejs npm nodejs
npm --prefix conformance/oracle ci --no-audit --no-fund
npm --prefix conformance/oracle run check
cargo run --locked -p conformance --bin compare -- --programs 3000 --seed 0
