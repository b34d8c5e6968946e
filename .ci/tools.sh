# shellcheck shell=bash
# What the scripts of this folder share. Sourced, from the root of the repository.

# Outside the repository, so that a fresh clone reuses the tools and the built dependencies.
cache=${HITLOCK_CI_CACHE:-$HOME/.cache/hitlock-ci}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

# Each build here is made once, and nobody steps through it.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Installs those of the given Debian packages that are missing. Scripts that run at once take turns.
debian_packages() (
    local package missing=() root=()
    exec 8>"$cache/apt.lock"
    flock 8
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q ' installed$' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
)

# conda_packages NAME FILE PACKAGE...: fills $cache/NAME from conda-forge, unless it holds FILE.
conda_packages() (
    local prefix=$cache/$1 file=$2
    shift 2
    exec 8>"$cache/conda.lock"
    flock 8
    [[ -e $prefix/$file ]] && return
    command -v micromamba >/dev/null || fail "micromamba is needed to install $*"
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "$@"
)

# The oldest Rust that the crate supports, which `install_oldest_rust` puts in $cache/rust-$oldest.
oldest=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml).0

install_oldest_rust() {
    conda_packages "rust-$oldest" bin/cargo "rust=$oldest"
}

# A toolchain with the standard library's source, in $cache/rust-src, for when rustup has none.
install_rust_src() {
    conda_packages rust-src lib/rustlib/src/rust/library rust=1.95.0 rust-src=1.95.0
}

# Cargo judges freshness by file times, which say nothing once two checkouts share a target folder.
forget_own_builds() {
    mkdir -p "$1"
    find "$1" -path '*/.fingerprint/hitlock-*' -prune -exec rm -rf {} +
}

# Builds for this machine go to one folder, so that a dependency is compiled once for all scripts.
# The first script to ask holds the folder until it ends, for itself and those that it runs.
use_shared_builds() {
    [[ ${CARGO_TARGET_DIR:-} != "$cache/shared" ]] || return 0
    export CARGO_TARGET_DIR=$cache/shared
    exec 9>"$cache/shared.lock"
    flock 9
    forget_own_builds "$CARGO_TARGET_DIR"
}
