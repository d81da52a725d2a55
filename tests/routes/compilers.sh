#!/usr/bin/env bash
# What can be checked of MSVC and Apple's Clang without them. docs/windows.md says what that leaves out.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

wine_headers=/usr/include/wine/wine
needs clang-14
[[ -d $wine_headers ]] || skip "needs libwine-dev"
cd "$checkout"
libraries=(src/{base,asset,raster,sprites,tables,playback,index,visibility,crowd,save,render,steer,gl,import,bake})
program=(src/cli/{main,arguments,bake_options,load,messages,outfit,paths,report}.c src/cli/export
    src/cli/commands/{bake,info,pose,export}.c src/stage/output.c)

# Clang takes GNU's extensions in any mode, so they are looked for. MSVC has __typeof__, but not [static N].
! grep -rnE '__attribute__|__builtin_|__atomic_|__sync_|__asm|__int128|__extension__|\[static ' \
    "${libraries[@]}" "${program[@]}" src/os | grep -vE '^src/base/(compiler|multiversion)[.]h:' ||
    fail "those belong in src/base/compiler.h"

# The headers of the libraries that Horde uses, without those of Linux's C library.
mkdir "$scratch/headers"
ln -s /usr/include/{jansson*.h,utf8proc.h,meshoptimizer.h,zlib.h,zconf.h,cglm,webp,epoxy,KHR,assimp,stb/*} "$scratch/headers"

# check FLAG... -- PATH...: as pedantic C11, without OpenMP.
check() {
    local flags=()
    while [[ $1 != -- ]]; do
        flags+=("$1")
        shift
    done
    find "${@:2}" -name '*.c' -print0 | xargs -0 -n 20 -P "$(nproc)" clang-14 -fsyntax-only -std=c11 -pedantic-errors -Werror \
        -Wall -Wextra -Wvla -Wgnu -Wshadow -Wno-unknown-pragmas -Isrc -Iinclude -I"$BUILD_DIR"/src/{embedded,gl/embedded,cli} \
        -isystem "$scratch/headers" "${flags[@]}"
}

check -Wconversion -- "${libraries[@]}" "${program[@]}" || fail "those need more than ISO C"
check -Wconversion -D_DEFAULT_SOURCE -- src/os/posix || fail "Clang refuses src/os/posix"
# With Microsoft's types and no __GNUC__ or __clang__, the sources take the branches that MSVC would.
# Wine's headers stand in for Microsoft's. They need __clang__ themselves, and lack one macro.
printf '%s\n' '#include <std'{arg,def}'.h>' '#undef __clang__' '#define isunordered __builtin_isunordered' >"$scratch/headers/first.h"
check --target=x86_64-pc-windows-msvc -isystem $wine_headers/msvcrt -isystem $wine_headers/windows -include first.h \
    -Wno-language-extension-token -Wno-builtin-macro-redefined -- "${libraries[@]}" src/os/windows || fail "Clang refuses those in MSVC's mode"
