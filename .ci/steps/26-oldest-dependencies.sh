# shellcheck shell=bash
# The library builds on the lowest version that it allows of each direct dependency.
source .ci/lib.sh

need_conda jq
need_wasm
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}/oldest-dependencies"

# The library as a user gets it. Its tests and the workspace's other members would raise versions.
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
cp -R src "$copy"
awk '/^\[/ { skip = /dev-dependencies|^\[\[|^\[workspace\]/ } !skip' Cargo.toml >"$copy/Cargo.toml"
cd "$copy" || exit

# The flag is unstable, so only the choice of versions gets it, and not the builds.
RUSTC_BOOTSTRAP=1 cargo generate-lockfile -Z direct-minimal-versions
# That passes over a yanked version, which a user's lock file may still hold.
cargo metadata --no-deps --format-version 1 |
  jq -r '.packages[0].dependencies[] | .name + " " + (.req + ".0.0" | match("\\d+(\\.\\d+){2}").string)' |
  while read -r name lowest; do
    cargo update --quiet "$name" --precise "$lowest"
  done
cargo tree --locked --all-features --target all --depth 1
cargo check --locked --all-features
cargo check --locked --all-features --target "$WASM_TARGET"
