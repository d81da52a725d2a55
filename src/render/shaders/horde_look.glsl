#ifndef HORDE_LOOK
#define HORDE_LOOK
// What makes an instance look different, for any stage. Each gives the default unless the crowd is drawn through a
// horde_renderer or horde-gl. Hosts call these:
//   vec4 horde_instance_custom(uint instance)
//   horde_look horde_instance_look(uint instance), and bool horde_wears(horde_look look, uint piece)
//   vec3 horde_dye(vec3 color, vec4 weights, horde_instance_dyes(instance))
#include "horde_common.glsl"

struct horde_look {
    uvec2 pieces;
    uint variant, layers;
};

// The four floats of the property HORDE_CUSTOM.
vec4 horde_instance_custom(uint instance) {
    return HORDE_CUSTOM_STREAM == 0u ? vec4(0.0) : uintBitsToFloat(HORDE_LOAD_INSTANCE(HORDE_CUSTOM_STREAM + instance));
}

horde_look horde_instance_look(uint instance) {
    bool stored = (horde_shader & 32768) != 0 && HORDE_LOOK_STREAM != 0u;
    uvec4 row = stored ? HORDE_LOAD_INSTANCE(HORDE_LOOK_STREAM + instance) : uvec4(0u);
    return horde_look(row.xy, row.z, row.w ^ 1u);
}

// Any piece from 64 on stands for the body, which all wear.
bool horde_wears(horde_look look, uint piece) {
    return piece >= 64u || ((piece < 32u ? look.pieces.x : look.pieces.y) >> (piece & 31u) & 1u) != 0u;
}

uvec4 horde_instance_dyes(uint instance) {
    return HORDE_DYES_STREAM == 0u ? uvec4(0u) : HORDE_LOAD_INSTANCE(HORDE_DYES_STREAM + instance);
}

// The four dyes mixed by `weights`, which say how much of each slot a surface takes: a colour times its strength, and
// the strength. It is linear in the weights, so it can be interpolated.
vec4 horde_mix_dyes(vec4 weights, uvec4 dyes) {
    const float unit = 1.0 / 255.0;
    vec4 red = vec4(dyes & 255u) * unit, green = vec4(dyes >> 8 & 255u) * unit, blue = vec4(dyes >> 16 & 255u) * unit;
    weights *= vec4(dyes >> 24) * (unit / max(dot(weights, vec4(1.0)), 1.0));
    return vec4(dot(red * red, weights), dot(green * green, weights), dot(blue * blue, weights), dot(weights, vec4(1.0)));
}

// Replaces the hue, and keeps the shading: the brightest channel says how light the place is.
vec3 horde_dye(vec3 color, vec4 mixed) {
    return color * (1.0 - mixed.a) + mixed.rgb * max(color.r, max(color.g, color.b));
}

vec3 horde_dye(vec3 color, vec4 weights, uvec4 dyes) {
    return horde_dye(color, horde_mix_dyes(weights, dyes));
}
#endif
