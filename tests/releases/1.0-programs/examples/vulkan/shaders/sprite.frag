#version 450
#extension GL_GOOGLE_include_directive : require
#define HORDE_FRAGMENT
#include "bindings.glsl"
#include "horde_sprite.glsl"
#include "light.glsl"

layout(location = 0) centroid in vec3 texel;
layout(location = 1) flat in uvec4 style;
layout(location = 0) out vec4 fragment;

void main() {
    if (!horde_sprite_covers(texel)) {
        discard;
    }
    horde_sprite_surface surface = horde_sprite_fragment(texel, style);
    fragment = light(surface.color, surface.normal, surface.emissive);
}
