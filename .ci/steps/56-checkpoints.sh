# shellcheck shell=bash
# The reader's crate is formatted and linted at the end of every chapter, and the real command passes it.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mapfile -t pages < <(grep -lE '^```(rust,new|rust,append|diff,change)=' book/src/*.md)
for page in "${pages[@]}"; do
  chapter=$(basename "$page" .md)
  cargo xtask checkpoint "$chapter" "$scratch/$chapter"
  rustfmt --check --edition 2024 "$scratch/$chapter/src/lib.rs"
  cargo clippy --quiet --manifest-path "$scratch/$chapter/Cargo.toml" -- -D warnings
done
cargo xtask check delay "$scratch/delay"
