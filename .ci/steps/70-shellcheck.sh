# shellcheck shell=bash
source .ci/lib.sh

need_conda shellcheck
files .ci/run '*.sh' | xargs -0 shellcheck --external-sources
