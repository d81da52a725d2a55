#version 450
#extension GL_GOOGLE_include_directive : require
#define HORDE_VERTEX
#include "bindings.glsl"
#include "horde_pose.glsl"
#include "horde_sprite.glsl"

layout(push_constant) uniform Batch { uint grouped; };
layout(location = 0) in uint entry;
layout(location = 0) centroid out vec3 texel;
layout(location = 1) flat out uvec4 style;

// An index buffer of these would shade four vertices a quad, not six.
const uint corners[6] = {0, 1, 2, 2, 1, 3};

void main() {
    horde_sprite sprite = horde_sprite_vertex(entry, grouped != 0, gl_VertexIndex / 6 * 4 + corners[gl_VertexIndex % 6]);
    gl_Position = projection * view * vec4(sprite.position, 1.0);
    texel = sprite.texel;
    style = sprite.style;
}
