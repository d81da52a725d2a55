#!/usr/bin/env bash
# Compiles the compute path's shaders with the reference compiler, which is stricter than Mesa's.
set -euo pipefail
validator=$1 shaders=$2

# compile VERSION STAGE FILE DEFINE...
compile() {
    printf '#version %s\nprecision highp float;\nprecision highp int;\n' "$1" | cat - "$shaders/$3" |
        "$validator" -l --stdin -S "$2" "${@:4}" --quiet
}

for store in -DHORDE_SHADER=0 -DHORDE_BONES; do
    for kernel in {0..7}; do
        compile '310 es' comp horde_compute.glsl -DHORDE_KERNEL="$kernel" "$store"
        compile '430 core' comp horde_compute.glsl -DHORDE_KERNEL="$kernel" "$store"
    done
done
for draw in -DHORDE_TRIANGLES -DHORDE_PIXELS; do
    for shader in {0..5}; do
        compile '300 es' vert horde_draw.glsl -DHORDE_INDIRECT "$draw" -DHORDE_SHADER="$shader" -DHORDE_VERTEX
        compile '300 es' frag horde_draw.glsl -DHORDE_INDIRECT "$draw" -DHORDE_SHADER="$shader" -DHORDE_FRAGMENT
    done
done
