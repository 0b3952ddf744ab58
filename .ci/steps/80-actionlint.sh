# shellcheck shell=bash
source .ci/lib.sh

need_conda actionlint
actionlint
