#version 450
#extension GL_GOOGLE_include_directive : require
#include "light.glsl"

// A horde_material, byte for byte.
layout(push_constant) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff, normal_scale;
    uint flags;
    uvec2 textures[3];
    mat3x2 normal_transform, emissive_transform;
};
const uint MASKED = 2, UNLIT = 4;
layout(binding = 10) uniform sampler2D base_texture;
layout(binding = 11) uniform sampler2D emissive_texture;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec4 fragment;

void main() {
    vec4 base = base_color * color * texture(base_texture, uv);
    vec3 glow = emissive * texture(emissive_texture, emissive_transform * vec3(uv, 1.0)).rgb;
    if ((flags & MASKED) != 0 && base.a < alpha_cutoff) {
        discard;
    }
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    fragment = (flags & UNLIT) != 0 ? light(vec3(0.0), facing, base.rgb) : light(base.rgb, facing, glow);
}
