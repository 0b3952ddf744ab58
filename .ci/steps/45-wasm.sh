# shellcheck shell=bash
source .ci/lib.sh

# The test runner must have exactly the version of the wasm-bindgen crate.
version=$(cargo pkgid wasm-bindgen)
version=${version##*@}
runner="$TOOLS/wasm-bindgen/bin/wasm-bindgen-test-runner"
if [[ ! -x $runner || $("$runner" --version) != *" $version" ]]; then
  cargo install wasm-bindgen-cli --version "$version" --debug --force \
    --bin wasm-bindgen-test-runner --root "$TOOLS/wasm-bindgen"
fi

need_chromium
need_node_modules
need_wasm

# Optional hosts stay out of the default dependency tree, on every target.
tree=$(cargo tree --locked --package rx-scheduler --edges normal --target all)
if grep -E 'tokio|wasm-bindgen|rayon|futures' <<<"$tree"; then
  echo "The default dependency tree has grown by these crates" >&2
  exit 1
fi

for_wasm=(--locked --package rx-scheduler --target "$WASM_TARGET" --features "browser,futures")
cargo clippy "${for_wasm[@]}" --lib --test hosts --example animation -- -D warnings
cargo clippy --locked --package playground --package bench-page --target "$WASM_TARGET" -- -D warnings
CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=$runner WASM_BINDGEN_TEST_TIMEOUT=300 \
  cargo test "${for_wasm[@]}" --test hosts

CHROMIUM=${CHROMIUM:-$(command -v chromium)} node --test book/tests/browser/animation.js
