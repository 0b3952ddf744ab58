# shellcheck shell=bash
# Does an exercise and a check with the real commands, in a scratch folder so that no reader's work is touched.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
work="$scratch/my work/animation-frame/animation_frame.rs"

# expect STATUS TEXT
expect() {
  local status=0
  cargo xtask exercise frame --folder "$scratch/my work" >"$scratch/output" 2>&1 || status=$?
  if ((status != $1)) || ! grep -qF "$2" "$scratch/output" || grep -q '^warning' "$scratch/output"; then
    cat "$scratch/output"
    echo "Expected status $1, no warning and '$2'; the status was $status" >&2
    exit 1
  fi
}

expect 1 'not yet implemented'

echo 'const WRONG: u8 = "";' >>"$work"
expect 1 'error[E0308]'

cp book/exercises/solutions/batch.rs "$work"
expect 0 ' passed, 0 failed'
cmp book/exercises/solutions/batch.rs "$work"

# A file that is older than the last build is still the one that is graded.
cp book/exercises/skeletons/animation_frame.rs "$work"
touch -t 200001010000 "$work"
expect 1 'not yet implemented'

# Paths are the caller's, and the counts come last.
(cd conformance && cargo xtask check delay .. --cases cases/observe.jsonl) | tail -n 1 |
  grep -x '150 passed, 0 failed, 0 not applicable'
