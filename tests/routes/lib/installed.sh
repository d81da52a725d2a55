# shellcheck shell=bash
# Uses an installed Horde in each way that people do.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "${BASH_SOURCE[0]}")/routes.sh"

# install_and_move BUILD: leaves the install in $prefix, which is not where it was made.
install_and_move() {
    built=$1
    quietly cmake --install "$built" --prefix "$scratch/first"
    prefix="$scratch/moved here"
    mv first "$prefix"
}

check_paths() {
    ! grep -rIlF -e "$checkout/" -e "$BUILD_DIR" -e "$scratch" "$prefix" || fail "those name the build's folders"
}

check_symbols() {
    local name library
    for name in horde bake gl steer; do
        library=$libraries/libhorde-$name
        library=${library/%-horde/}
        if [[ -e $library.a ]]; then
            nm -g --defined-only "$library.a" >symbols
            # Weak symbols are C++ templates, which the linker merges with the host's.
            ! grep -E ' [^WVu] ' symbols | grep -v ' horde_' || fail "$library.a defines those"
        else
            diff <(declared_in "$name") <(nm -D --defined-only -j "$library.so" | sort) ||
                fail "$library.so does not export exactly what $name.h declares"
            objdump -p "$library.so" | grep -E "SONAME +${library##*/}\.so\.[0-9]+$" >/dev/null ||
                fail "$library.so has no versioned name"
        fi
    done
}

check_headers() {
    local header strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$prefix/include")
    for header in horde render bake gl steer; do
        cc -std=c99 "${strict[@]}" -xc - <<<"#include <horde/$header.h>"
        c++ -std=c++11 "${strict[@]}" -Wold-style-cast -xc++ - <<<"#include <horde/$header.h>"
    done
}

check_program() {
    quietly "$prefix/bin/horde" bake zombie.glb --clip walk -o zombie.horde
    quietly "$prefix/bin/horde" render zombie.horde --count 9 --size 64x64 -o crowd.png
    [[ -s crowd.png ]] || fail "the program drew no picture"
}

check_find_package() {
    local language
    for language in C CXX; do
        build_project host "with-$language" -DCMAKE_PREFIX_PATH="$prefix" -DLANGUAGE=$language
        "with-$language/play" zombie.horde
        "with-$language/draw" zombie.glb
    done

    # On a machine with none of the baker's or the renderer's dependencies.
    local bare=(-DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,OpenMP}"=ON")
    build_project host bare "${bare[@]}" -DRUNTIME_ONLY=ON
    bare/play zombie.horde
    bare/steer zombie.horde
    if [[ -e $libraries/libhorde.a ]]; then
        ! cmake -S host -B lacking "${bare[@]}" >lacking.log 2>&1 || fail "horde::bake was found with no dependencies"
        grep -qE 'horde::(bake|gl) needs' lacking.log || fail "no word of what is missing: $(<lacking.log)"
    fi
}

# link_with_pkg_config PROGRAM "PKG_CONFIG_ARGUMENT..." [FLAG...]
link_with_pkg_config() {
    local arguments
    read -ra arguments <<<"$2"
    # xargs undoes pkg-config's quoting.
    pkg-config --cflags --libs "${arguments[@]}" | xargs cc "host/$1.c" -o "$1" -Wl,-rpath,"$libraries" "${@:3}"
}

check_pkg_config() {
    local -x PKG_CONFIG_PATH=$libraries/pkgconfig
    link_with_pkg_config play horde
    ./play zombie.horde
    ! objdump -p play | grep NEEDED | grep -vE 'lib(horde|c|m)\.so' || fail "the runtime brought those in"
    link_with_pkg_config steer horde-steer
    ./steer zombie.horde
    ! objdump -p steer | grep NEEDED | grep -vE 'lib(horde|horde-steer|c|m)\.so' || fail "steering brought those in"
    link_with_pkg_config draw "horde-bake horde-gl epoxy"
    ./draw zombie.glb
    if [[ -e $libraries/libhorde.a ]]; then
        link_with_pkg_config play "--static horde" -static
        ./play zombie.horde
        link_with_pkg_config steer "--static horde-steer" -static
        ./steer zombie.horde
        link_with_pkg_config draw "--static horde-bake horde-gl"
        ./draw zombie.glb
    fi
    diff -r "$built/shaders" "$(pkg-config --variable=shaderdir horde | tr -d "\\\\")"
    [[ "horde $(pkg-config --modversion horde)" == "$("$prefix/bin/horde" --version)" ]] || fail "the versions differ"
}

# check_lua INTERPRETER VERSION
check_lua() {
    LUA_CPATH="$libraries/lua/$2/?.so" "$1" host/play.lua zombie.glb
}

check_install() {
    needs lua5.4 luajit
    libraries=$(dirname "$(find "$prefix" -name pkgconfig)")
    check_paths
    check_symbols
    check_headers
    check_program
    check_find_package
    check_pkg_config
    check_lua lua5.4 5.4
    check_lua luajit 5.1
    compgen -G "$prefix/share/man/man1/horde.1*" >/dev/null || fail "there is no man page"
}
