# shellcheck shell=bash
# Sourced by the steps. Each `need_` function installs something if it is missing, and puts it on PATH.

TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/rx-scheduler"
WASM_TARGET=wasm32-unknown-unknown

have() {
  command -v "$1" >/dev/null
}

# apt_install PACKAGE...
apt_install() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# conda_install FOLDER PROGRAM PACKAGE...: conda-forge's packages, in $TOOLS/FOLDER.
conda_install() {
  local prefix="$TOOLS/$1" program=$2
  shift 2
  if [[ ! -x $prefix/bin/$program ]]; then
    have micromamba || {
      echo "Install $*, or micromamba to fetch that from conda-forge" >&2
      return 1
    }
    micromamba create -y -q -p "$prefix" -c conda-forge "$@"
  fi
  export PATH="$prefix/bin:$PATH"
}

# need_conda PROGRAM: for a program whose package has the same name. It needs no root.
need_conda() {
  have "$1" || conda_install "$1" "$1" "$1"
}

need_chromium() {
  { have chromium && have chromedriver; } || apt_install chromium chromium-driver
}

need_firefox() {
  have firefox-esr || have firefox || apt_install firefox-esr
}

# Node, and the packages in package.json.
need_node_modules() {
  have npm || conda_install nodejs npm nodejs=26
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

have_wasm_target() {
  [[ -d $(rustc --print target-libdir --target "$WASM_TARGET") ]]
}

# A cargo that builds for wasm. It may be another toolchain than the one that was on PATH,
# and then it gets a target folder of its own.
need_wasm() {
  have_wasm_target && return
  have rustup && rustup target add "$WASM_TARGET" && return
  local version
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  conda_install wasm-rust cargo "rust>=$version" "rust-std-$WASM_TARGET>=$version"
  export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}/wasm-rust"
}

# The whole site. `cargo xtask book` alone would go without the playground if it had to.
build_book() {
  cargo xtask book
  (
    need_wasm
    cargo xtask playground
  )
}

# Files that git tracks or would track, by pattern, each ended by a NUL.
files() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}
