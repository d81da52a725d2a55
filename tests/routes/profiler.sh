#!/usr/bin/env bash
# Builds the runtime with a host's profiler, which must see each zone end where it began, also on an error.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

profiler=$checkout/tests/routes/profiler
build_horde profiler -DHORDE_PROFILER="$profiler/zones.h" -DCMAKE_BUILD_TYPE=Debug \
    -DHORDE_BAKE=OFF -DHORDE_GL=OFF -DHORDE_PROGRAMS=OFF
quietly cc "$profiler/zones.c" -I"$checkout/include" "$built/src/libhorde.a" -lm -o zones
assets=("$checkout"/tests/releases/1.0/*.horde)
./zones "${assets[0]}" >seen || fail "the zones do not nest"
for zone in asset_check sprites_render playback_update index_update cull; do
    grep -qx "$zone" seen || fail "the zone $zone was not seen"
done
