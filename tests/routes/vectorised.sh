#!/usr/bin/env bash
# Reads the machine code of a release build, for x86-64 and arm64: culling and choosing levels work on many at once.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

# check TRIPLET VECTOR SCALAR: the patterns match an instruction on several lanes, and float arithmetic on one.
check() {
    needs "$1-gcc"
    quietly cmake -S "$checkout" -B "$1" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER="$1-gcc" -DCMAKE_C_FLAGS=-g \
        -DHORDE_{BAKE,GL,PROGRAMS,TESTS}=OFF
    local object=src/CMakeFiles/horde.dir/visibility/frustum.c.o
    quietly cmake --build "$1" --target $object
    "$1-objdump" --disassemble --line-numbers --no-show-raw-insn "$1/$object" >code
    echo "$1"
    awk -v vector="$2" -v scalar="$3" -f "$checkout/tests/routes/lib/lane_loops.awk" "$checkout/src/visibility/frustum.c" code ||
        fail "a loop is not vectorised on $1"
}

check x86_64-linux-gnu '\t((add|sub|mul|max|cmp[a-z]+)ps|p(add|sub|cmp[a-z]+)d|pandn?) ' '\t(add|sub|mul|max|u?comi|cmp[a-z]+)ss '
check aarch64-linux-gnu '\t(f[a-z]+|add|sub|and|s(min|max)|cm[a-z]+)\tv[0-9]+[.](4s|16b)' '\tf(add|sub|mul|max[nm]*|cmpe?)\ts[0-9]'
