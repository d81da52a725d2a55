#!/usr/bin/env bash
# Compiles the generated HLSL: all of it with glslang, and the draws' also to Direct3D bytecode with vkd3d, which lacks
# the RWByteAddressBuffer methods that the kernels use.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

quietly "$checkout/scripts/fetch" unstable vkd3d-compiler
only=horde-shaders build_shared_horde

# Every bit of a material but POSITIONS and UNLIT, which only take code away; and VARIED_SPRITES, BC5 and LOOKS.
materials=$((0x1BF0 | 1 << 20 | 1 << 23 | 1 << 15))
for file in "$built"/shaders/hlsl/*.hlsl; do
    name=$(basename "$file" .hlsl)
    stage=${name#*.}
    { echo "#define SPIRV_CROSS_CONSTANT_ID_0 $materials" && cat "$file"; } >"$name.hlsl"
    quietly glslangValidator -D -V -Od -e main -S "$stage" "$name.hlsl" -o "$name.spv"
    case $stage in
    vert) profile=vs_5_0 ;;
    frag) profile=ps_5_0 ;;
    *) continue ;;
    esac
    quietly "$checkout/scripts/fetch" run vkd3d-compiler -x hlsl -b dxbc-tpf -p "$profile" -o "$name.dxbc" "$name.hlsl"
    [[ $(head -c 4 "$name.dxbc") == DXBC ]] || fail "$name gave no bytecode"
done
