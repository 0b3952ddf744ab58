# shellcheck shell=bash
source .ci/lib.sh

need_node_modules
npm run check
