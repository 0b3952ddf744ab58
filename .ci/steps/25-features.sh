# shellcheck shell=bash
# Every combination of features builds without a warning, natively and for wasm.
source .ci/lib.sh

# check_combinations TARGET FEATURE...
check_combinations() {
  local target=$1 combinations=("") feature combination
  shift
  for feature; do
    for combination in "${combinations[@]}"; do
      combinations+=("$combination $feature")
    done
  done
  for combination in "${combinations[@]}"; do
    echo "$target:${combination:- no features}"
    cargo clippy --quiet --locked --package rx-scheduler --target "$target" \
      --features "$combination" -- -D warnings
  done
}

mapfile -t features < <(sed -n '/^\[features\]/,/^\[/s/ = .*//p' Cargo.toml)
((${#features[@]} > 0))

check_combinations "$(rustc --print host-tuple)" "${features[@]}"
need_wasm
check_combinations "$WASM_TARGET" "${features[@]}"
