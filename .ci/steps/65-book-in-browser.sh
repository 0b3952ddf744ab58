# shellcheck shell=bash
source .ci/lib.sh

need_chromium
need_node_modules
build_book
npm test
