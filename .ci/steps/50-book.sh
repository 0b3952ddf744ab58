# shellcheck shell=bash
source .ci/lib.sh

build_book
