# shellcheck shell=bash
source .ci/lib.sh

# By file, since `cargo fmt` misses the book's programs and modules that a macro declares.
files '*.rs' | xargs -0 rustfmt --check --edition 2024
