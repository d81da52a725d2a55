#!/usr/bin/env bash
# Builds the runtime alone under ThreadSanitizer, and runs the test of its threading rules.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake -S . -B "$scratch" --log-level=WARNING -DCMAKE_BUILD_TYPE=RelWithDebInfo -DHORDE_SANITIZE=thread \
    -DHORDE_BAKE=OFF -DHORDE_GL=OFF -DHORDE_PROGRAMS=OFF
cmake --build "$scratch" --parallel "$(nproc)" --target test_crowd_threads test_steer_threads

# GCC 12's sanitizer cannot start where recent kernels put the program at random. A container may forbid setarch.
fixed_addresses=()
if setarch -R true 2>/dev/null; then
    fixed_addresses=(setarch -R)
fi
for area in crowd steer; do
    TSAN_OPTIONS=halt_on_error=1 "${fixed_addresses[@]}" "$scratch/tests/$area/test_${area}_threads"
done
