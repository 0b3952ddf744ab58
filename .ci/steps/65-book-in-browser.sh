# shellcheck shell=bash
source .ci/lib.sh

need_chromium
need_node_modules
cargo xtask book
npm --prefix book test
