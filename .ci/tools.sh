# shellcheck shell=bash
# Installs what .ci/cross and .ci/fuzz need. Sourced, from the root of the repository.

# Outside the repository, so that a fresh clone reuses the tools and the built dependencies.
cache=${HITLOCK_CI_CACHE:-$HOME/.cache/hitlock-ci}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Installs those of the given Debian packages that are missing.
debian_packages() {
    local package missing=() root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q ' installed$' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# conda_packages NAME FILE PACKAGE...: fills $cache/NAME from conda-forge, unless it holds FILE.
conda_packages() {
    local prefix=$cache/$1 file=$2
    shift 2
    [[ -e $prefix/$file ]] && return
    command -v micromamba >/dev/null || fail "micromamba is needed to install $*"
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "$@"
}

# Cargo judges freshness by file times, which say nothing once two checkouts share a target folder.
forget_own_builds() {
    mkdir -p "$1"
    find "$1" -path '*/.fingerprint/hitlock-*' -prune -exec rm -rf {} +
}
