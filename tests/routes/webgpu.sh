#!/usr/bin/env bash
# Draws with horde-webgpu and the generated WGSL on lavapipe, against horde-gl's pictures. Then it installs the library,
# and builds the example with that.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

needs micromamba
conda=$(xargs "$checkout/scripts/fetch" conda <"$checkout/src/webgpu/conda-packages.txt")
wgpu=(-DHORDE_WEBGPU_INCLUDE_DIR="$conda/include" -DHORDE_WEBGPU_LIBRARY="$conda/lib/libwgpu_native.so")
drivers=(/usr/share/vulkan/icd.d/lvp*)
export VK_ICD_FILENAMES=${drivers[0]} LIBGL_ALWAYS_SOFTWARE=1 XDG_RUNTIME_DIR=$scratch

# The WGSL is the Debian package's, as for a user who has no translator.
only=horde-shaders build_shared_horde
options=("${wgpu[@]}" -DHORDE_WEBGPU=ON -DHORDE_WGSL_DIR="$built/shaders/wgsl" -DCMAKE_BUILD_TYPE=Debug)
cp -r "$built/shaders/wgsl" old-wgsl
echo 0 >old-wgsl/glsl.sha1
! cmake -S "$checkout" -B old "${options[@]}" -DHORDE_WGSL_DIR="$scratch/old-wgsl" -DHORDE_{BAKE,GL,PROGRAMS,TESTS}"=OFF" \
    >old.log 2>&1 || fail "another release's WGSL was taken"
grep -q 'was made from other' old.log || fail "no word of why it was refused: $(<old.log)"

only=webgpu-checks build_horde webgpu "${options[@]}" -DHORDE_{BAKE,GL,PROGRAMS,TESTS}"=ON"
ctest --test-dir "$built" --tests-regex '^webgpu_' --no-tests=error --output-on-failure --parallel "$(nproc)"

# The benchmark's last column compares the two APIs' pictures of scene field.
"$built/bench/bench-webgpu" "$BUILD_DIR/zombie.horde" 1000 2 256 | tee table
[[ $(awk '/^(raster|compute) / && $NF >= 40' table | wc -l) == 2 ]] || fail "the pictures of scene field differ"

build_horde webgpu -DHORDE_{BAKE,GL,PROGRAMS,TESTS}"=OFF"
quietly cmake --install "$built" --prefix prefix
! grep -rIlF -e "$checkout/" -e "$conda" prefix || fail "those name this machine's folders"
cp -r "$checkout/examples/webgpu" example
! cmake -S example -B lacking -DCMAKE_PREFIX_PATH="$scratch/prefix" >lacking.log 2>&1 || fail "webgpu.h was not missed"
grep -q 'horde::webgpu needs' lacking.log || fail "no word of what is missing: $(<lacking.log)"
build_project example example/build -DCMAKE_PREFIX_PATH="$scratch/prefix;$conda"
example/build/example-webgpu "$BUILD_DIR/zombie.horde" crowd.png compute
(($(stat -c %s crowd.png) > 100000)) || fail "the example's picture is too plain to show a crowd"
c++ -std=c++11 -fsyntax-only -Wall -Wextra -Werror -I prefix/include -isystem "$conda/include" -xc++ - <<<"#include <horde/webgpu.h>"
