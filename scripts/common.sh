# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

wrong_usage() {
    echo "usage: $*" >&2
    exit 2
}

# packages_in GROUP...
packages_in() {
    awk -v groups=" $* " '{ sub(/#.*|\r$/, "") } index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
        scripts/packages | sort -u
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@")
    if ((EUID == 0)); then
        "${command[@]}"
    elif command -v sudo >/dev/null; then
        sudo "${command[@]}"
    else
        fail "there is no sudo here: install those packages as root, then run this again"
    fi
}

# install_packages GROUP...: installs whatever is missing from those groups of scripts/packages.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here: going on as if the packages in scripts/packages were installed."
        return
    fi
    local package missing=()
    for package in $(packages_in "$@"); do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing missing packages with apt-get: ${missing[*]}"
    # One broken source fails the update, while the others may still have all that is needed.
    apt_get update || true
    apt_get install --yes --no-install-recommends --no-remove "${missing[@]}" || fail "could not install ${missing[*]}"
}

# configure FOLDER [CMAKE_OPTION...]. A folder that is already configured keeps its generator.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . --log-level=WARNING -B "$@"
}

# build FOLDER [CMAKE_BUILD_OPTION...]
build() {
    cmake --build "$@" --parallel "$(nproc)"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --output-on-failure --no-tests=error --parallel "$(nproc)" --test-dir "$@"
}

# godot_header FOLDER: has Debian unstable's Godot write its C header there, and prints the header's path.
godot_header() {
    local header fetch=$PWD/scripts/fetch
    header=$(realpath -m "$1/gdextension_interface.h")
    if [[ ! -e $header ]]; then
        mkdir -p "$1"
        "$fetch" unstable godot >/dev/null
        (cd "$1" && "$fetch" run godot --headless --dump-gdextension-interface >/dev/null)
    fi
    echo "$header"
}
