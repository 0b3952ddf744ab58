# shellcheck shell=bash
source .ci/lib.sh

need_node_modules
npm --prefix book run check
