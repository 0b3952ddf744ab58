# shellcheck shell=bash
# A crate outside the checkout runs the README's first program, from git and from the package.
source .ci/lib.sh

repository=$PWD
target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# first_block TAG
first_block() {
  awk -v fence="\`\`\`$1" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' \
    "$repository/README.md"
}

# run_readme NAME CARGO_ADD_OPTION...
run_readme() (
  cargo new --quiet --vcs none "$scratch/$1"
  cd "$scratch/$1" || exit
  shift
  cargo add rx-scheduler "$@"
  first_block rust >src/main.rs
  cargo run --quiet >output
  # On a busy machine, the real clock may bring a tick ahead of an earlier line.
  diff <(first_block text,output | sort) <(sort output)
  if grep -E '^name = "(skeptic|mdbook|criterion|tokio)' Cargo.lock; then
    echo "A user's lockfile has gained these crates" >&2
    exit 1
  fi
)

# A repository of the files as they are now, committed or not, and whatever the clone's depth.
git init --quiet "$scratch/clone"
files . | tar --null --files-from - --ignore-failed-read -c | tar -x -C "$scratch/clone"
git -C "$scratch/clone" add --all
git -C "$scratch/clone" -c user.name=ci -c user.email=ci@example.invalid commit --quiet -m Copy
if (($(git -C "$scratch/clone" grep -l '^name = "rx-scheduler"' -- '*Cargo.toml' | wc -l) != 1)); then
  echo "Cargo must find exactly one package named rx-scheduler in the repository" >&2
  exit 1
fi
run_readme from-git --git "file://$scratch/clone"

cargo package --quiet --locked --package rx-scheduler --allow-dirty --no-verify
version=$(cargo pkgid --package rx-scheduler)
package=rx-scheduler-${version##*[@#]}
tar -xzf "$target/package/$package.crate" -C "$scratch"
run_readme from-package --path "$scratch/$package"
cargo check --quiet --manifest-path "$scratch/$package/Cargo.toml" --target-dir "$target" \
  --examples --all-features
