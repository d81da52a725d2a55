#!/usr/bin/env bash
# Asks GCC which loops of a steering tick it vectorised, for x86-64 and arm64. A small edit can make it give one up.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

stages=(tick.c:follow_arcs tick.c:find_motions route.c:aim route.c:set_off avoid.c:{look,bend_ways,take_steps}
    neighbours.h:horde_add_candidates decide.c:{throw_and_block,measure_stalls,rest,face,measure_paces})

for triplet in x86_64-linux-gnu aarch64-linux-gnu; do
    needs $triplet-gcc
    quietly cmake -S "$checkout" -B $triplet -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=$triplet-gcc \
        -DCMAKE_C_FLAGS=-fopt-info-vec-optimized -DHORDE_{BAKE,GL,PROGRAMS,TESTS}=OFF
    quietly cmake --build $triplet --target src/steer/CMakeFiles/horde-steer.dir/{tick,route,avoid,decide}.c.o
    for stage in "${stages[@]}"; do
        # The function's first loop over a batch or over lanes.
        line=$(awk -v name="${stage#*:}" '$0 ~ "^static.* " name "[(]" { inside = 1 }
            inside && /for \(.*(padded|HORDE_LANES)/ { print NR; exit }' "$checkout/src/steer/${stage%:*}")
        grep -E "/${stage%:*}:$line:[0-9]+: optimized: loop vectorized using 16 byte" "$scratch/output" >/dev/null ||
            fail "$stage is not vectorised on $triplet"
    done
done
