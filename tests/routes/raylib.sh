#!/usr/bin/env bash
# Builds the raylib example and the program in docs/raylib.md against an install, and compares with the GL picture.
# shellcheck source=tests/routes/lib/installed.sh
source "$(dirname "$0")/lib/installed.sh"

needs xvfb-run
fetch=$checkout/scripts/fetch
unstable=$("$fetch" unstable libraylib-dev libgl1 libglx-mesa0 libgl1-mesa-dri)
quietly cmake --build "$BUILD_DIR" --target check-raylib
install_and_move "$BUILD_DIR"
PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig)
export PKG_CONFIG_PATH LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}
mkdir raylib
cp "$unstable"/usr/include/{raylib,raymath,rlgl}.h raylib

# compile SOURCE PROGRAM. Debian unstable's raylib needs that system's C library, which `fetch run` gives it.
compile() {
    pkg-config --cflags --libs horde-gl | xargs cc -std=c99 -Wall -Wextra -Werror -isystem raylib "$1" -o "$2" \
        "$unstable/usr/lib/x86_64-linux-gnu/libraylib.so" -Wl,--allow-shlib-undefined -lm
}

quietly "$prefix/bin/horde" bake zombie.glb --height 1.8 -o hero.horde
(($(wc -l <"$checkout/examples/raylib/main.c") < 100)) || fail "the example has grown to 100 lines"
compile "$checkout/examples/raylib/main.c" example
quietly xvfb-run --auto-servernum "$fetch" run ./example hero.horde picture.png
"$BUILD_DIR/tests/examples/check-raylib" hero.horde picture.png

# The page's program, made to save its second frame and stop.
awk '/^```/ { if (inside) exit; inside = $0 == "```c"; next } inside' "$checkout/docs/raylib.md" |
    sed 's/EndDrawing();/static int frame; if (frame++) return !ExportImage(LoadImageFromScreen(), "page.raw"); &/' >page.c
compile page.c page
quietly xvfb-run --auto-servernum "$fetch" run ./page
# The background is one colour, and lit characters have hundreds.
(($(od -An -v -tx4 -w4 page.raw | sort -u | wc -l) > 200)) || fail "the page's program drew no crowd"
