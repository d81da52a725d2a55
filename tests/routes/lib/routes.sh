# shellcheck shell=bash
# What the packaging routes share. Sourcing this moves into a folder outside the checkout, $scratch.
set -euo pipefail
checkout=$PWD
BUILD_DIR=${BUILD_DIR:-$checkout/build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CMAKE_GENERATOR=Ninja

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

needs() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "needs $program"
    done
}

# quietly COMMAND...: shows the output only if it fails.
quietly() {
    "$@" >"$scratch/output" 2>&1 || {
        tail -n 60 "$scratch/output"
        fail "$*"
    }
}

# build_project SOURCE FOLDER [CMAKE_OPTION...]: builds everything, or else the target $only.
build_project() {
    quietly cmake -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2" --parallel "$(nproc)" --target "${only:-all}"
}

# build_horde NAME [CMAKE_OPTION...]: leaves in $built a build of the checkout, which other routes and runs reuse.
build_horde() {
    built=$BUILD_DIR/routes/$1
    build_project "$checkout" "$built" -DHORDE_WERROR=ON -DHORDE_TESTS=OFF "${@:2}"
}

# As the Debian package is built.
build_shared_horde() {
    quietly "$checkout/scripts/fetch" unstable dawn-tools
    build_horde shared -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX=/usr -DHORDE_TRANSLATE=ON
}

# build_runtime NAME SYSTEM TRIPLET [CMAKE_OPTION...]: the runtime alone, with the compiler TRIPLET-gcc.
build_runtime() {
    needs "$3-gcc"
    build_horde "$1" -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_SYSTEM_PROCESSOR="${3%%-*}" -DCMAKE_C_COMPILER="$3-gcc" \
        -DHORDE_BAKE=OFF -DHORDE_GL=OFF -DHORDE_PROGRAMS=OFF "${@:4}"
}

# declared_in HEADER: the functions of a public header, sorted.
declared_in() {
    local headers=("$checkout/include/horde/$1.h")
    [[ $1 != horde ]] || headers+=("$checkout/include/horde/render.h")
    sed -nE 's/^HORDE_API [^(]*\b(horde_[a-z_0-9]+)\(.*/\1/p' "${headers[@]}" | sort
}

cp -r "$checkout/tests/routes/host" "$checkout/assets/zombie.glb" .
