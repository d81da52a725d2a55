#!/usr/bin/env bash
# Builds the zip for Windows and the tests with MinGW, runs them under Wine, and compares the zip's poses with Linux's.
[[ -n ${HORDE_HAS_OWN_DISPLAY:-} ]] || {
    # shellcheck source=scripts/common.sh
    source "$(dirname "$0")/../../scripts/common.sh"
    install_packages wine
    # Debian's Wine has no preloader, so a process fails to start whenever its random heap lies where Windows' data must.
    HORDE_HAS_OWN_DISPLAY=1 exec setarch --addr-no-randomize xvfb-run --auto-servernum tests/routes/windows.sh
}
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

# Files are named in UTF-8, while Wine's programs have the code page 1252.
export LC_ALL=C.UTF-8 WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
mkdir "$WINEPREFIX"
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
wineserver --persistent
wineboot --init >/dev/null 2>&1 &
booting=$!

triplet=x86_64-w64-mingw32
built=$BUILD_DIR/routes/windows
quietly "$checkout/scripts/windows-zip" "$built" -DHORDE_{WERROR,TESTS}=ON -DHORDE_TRANSLATE=OFF \
    -DCMAKE_CROSSCOMPILING_EMULATOR=wine
unzip -q "$built"/horde-*-windows.zip
prefix="$scratch/群れ ü"
mv horde-*-windows "$prefix"
wait $booting || fail "Wine did not start"

imports() {
    $triplet-objdump -p "$1" | awk '/DLL Name:/ { print tolower($3) }'
}

exports() {
    $triplet-objdump -p "$1" | awk '/Name Pointer\] Table/ { inside = 1; next } !NF { inside = 0 } inside { print $NF }' | sort
}

check_binaries() {
    local binary name addon=$prefix/addons/horde/windows-x86_64
    for binary in "$prefix"/bin/* "$addon"/baker/*.{exe,dll}; do
        for name in $(imports "$binary" | grep -vxE '(kernel32|msvcrt|shell32|advapi32)[.]dll'); do
            [[ -e ${binary%/*}/$name ]] || fail "$binary needs $name"
        done
    done
    for binary in "$prefix/bin/horde.dll" "$addon/horde-godot.dll"; do
        ! imports "$binary" | grep -vxE '(kernel32|msvcrt)[.]dll' || fail "$binary needs those"
    done
    for name in horde steer gl bake; do
        binary=$prefix/bin/horde-$name.dll
        diff <(declared_in $name) <(exports "${binary/%-horde.dll/.dll}") || fail "$name.h and its DLL disagree"
    done
    exports "$addon/horde-godot.dll" | grep -x horde_godot_start >/dev/null || fail "Godot could not start the addon"
}

# Prints the greatest difference between the numbers of two OBJ files, and fails if it is over $3 or the rest differs.
compare_poses() {
    paste "$1" "$2" | awk -F '\t' -v limit="$3" '
        $1 == $2 { next }
        { count = split($1, own, " ") }
        count != split($2, other, " ") || own[1] !~ /^vn?$/ { worst = 1e9 }
        { for (i = 2; i <= count; i++) if ((own[i] - other[i]) ^ 2 > worst ^ 2) worst = sqrt((own[i] - other[i]) ^ 2) }
        END { print worst + 0; exit worst > limit || NR < 10 }'
}

check_poses() {
    local linux=$BUILD_DIR/horde windows=(wine "$prefix/bin/horde.exe") store clip kind
    mkdir модели
    cp zombie.glb модели/僵尸.glb
    for store in vertices bones; do
        quietly "$linux" bake zombie.glb --store $store -o zombie.horde
        quietly "${windows[@]}" bake 'модели\僵尸.glb' --store $store -o модели/僵尸.horde
        for clip in walk die; do
            "$linux" pose zombie.horde --clip $clip --time 0.37 -o linux.obj
            "${windows[@]}" pose zombie.horde --clip $clip --time 0.37 -o 姿勢.obj
            cmp linux.obj 姿勢.obj || fail "one file gives different poses"
            "${windows[@]}" pose модели/僵尸.horde --clip $clip --time 0.37 -o 姿勢.obj
            echo -n "$clip as $store, baked on each system, differs by "
            compare_poses linux.obj 姿勢.obj 1e-3 || fail "the bakes give different poses"
        done
    done
    for kind in vat sprites; do
        quietly "$linux" export zombie.horde --clip walk --fps 4 --to $kind -o linux
        quietly "${windows[@]}" export zombie.horde --clip walk --fps 4 --to $kind -o 出力
    done
    diff -r linux 出力 || fail "the exports differ"
}

check_hosts() {
    local -x WINEPATH=$prefix/bin
    build_project host mingw --toolchain "$checkout/cmake/windows/toolchain.cmake" -DCMAKE_PREFIX_PATH="$prefix" \
        -DRUNTIME_ONLY=ON
    wine mingw/play.exe zombie.horde
    wine mingw/steer.exe zombie.horde
    clang-14 --driver-mode=cl --target=x86_64-pc-windows-msvc /c /W4 /WX /GS- /Zl /I"$prefix/include" /Fomsvc.obj \
        -- "$checkout/tests/routes/lib/msvc_host.c"
    lld-link-14 /entry:start /subsystem:console /out:msvc.exe msvc.obj "$prefix/lib/horde.lib"
    wine msvc.exe || fail "a host with Microsoft's ABI does not work"
}

# The program in docs/windows.md, made to stop after a frame, and to fail unless a character covers part of it.
check_page() {
    local count='static char p[600 * 600]; glReadPixels(0, 0, 600, 600, GL_GREEN, GL_UNSIGNED_BYTE, p); int n = 0;'
    count+=' for (int i = 0; i < 600 * 600; i++) n += p[i] != 0; return n < 20000 || n > 150000;'
    awk '/^```/ { if (inside) exit; inside = $0 == "```c"; next } inside' "$checkout/docs/windows.md" |
        sed "s/SwapBuffers(window);/$count/; s/MessageBoxA(.*/1;/" >game.c
    $triplet-gcc game.c -o game.exe -I"$prefix/include" -L"$prefix/lib" -lhorde-gl -lhorde -lopengl32 -lgdi32
    cp zombie.horde hero.horde
    WINEPATH=$prefix/bin wine game.exe || fail "the page's program drew no character"
}

# The LGPL asks that users can replace argp. This follows the zip's own note, with one word of the help changed.
check_argp() {
    cp -r "$prefix/share/doc/horde/licences/argp" .
    cp "$prefix"/bin/horde{.exe,.dll,-bake.dll} argp
    sed -i 's/"Usage:"/"Replaced:"/' argp/argp-help.c
    (cd argp && quietly sh -c "$(sed -n "s/^    gcc /$triplet-gcc /p" README.txt)")
    [[ $(wine argp/horde.exe bake --help) == Replaced:* ]] || fail "horde.exe does not use an argp.dll built from the zip"
}

check_binaries
check_argp
check_poses
check_hosts
check_page
WINEPATH=$built ctest --test-dir "$built" --output-on-failure --no-tests=error --parallel "$(nproc)"
