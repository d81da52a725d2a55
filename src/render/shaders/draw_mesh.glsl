// Both stages of a draw of a mesh, in any pass. The tests of the shader are constant, so they cost nothing.
#define HORDE_SAMPLE(image, uv, uv_slopes) texture(image, uv)
#define horde_material_shader horde_shader
#include "material.glsl"

HORDE_LOCATION(0) HORDE_VARYING vec2 horde_uv;
HORDE_LOCATION(1) HORDE_VARYING float horde_alpha;
#ifdef HORDE_SURFACES
HORDE_LOCATION(2) HORDE_VARYING vec3 horde_position;
HORDE_LOCATION(3) HORDE_VARYING vec3 horde_normal;
HORDE_LOCATION(4) HORDE_VARYING vec3 horde_color;
HORDE_LOCATION(5) flat HORDE_VARYING uvec2 horde_owner; // the instance, and its tint if that has to follow the dyes
#endif
#ifdef HORDE_MOTION
HORDE_LOCATION(6) HORDE_VARYING vec3 horde_past_position;
#endif

#ifdef HORDE_VERTEX
layout(location = 1) in uint horde_animated;
layout(location = 2) in vec2 horde_vertex_uv;
layout(location = 3) in vec4 horde_vertex_color;

void main() {
    horde_pose pose = horde_pose_vertex(HORDE_ENTRY, HORDE_POSITIONS ? HORDE_VERTEX_INDEX : horde_animated);
    gl_Position = HORDE_VIEW_PROJECTION * vec4(pose.position, 1.0);
    if (HORDE_TEXTURED) {
        horde_uv = horde_vertex_uv;
    }
    if (HORDE_MASKED && HORDE_VERTEX_COLORS) {
        horde_alpha = horde_vertex_color.a;
    }
#ifdef HORDE_MOTION
    horde_past_position = horde_previous_position(HORDE_ENTRY, horde_animated);
#endif
#ifdef HORDE_SURFACES
    horde_position = pose.position;
    horde_normal = pose.normal;
    if (HORDE_IDENTITY || HORDE_DYED) { // the other order gives WGSL that wgpu cannot evaluate
        uvec3 root = uvec3(sqrt(pose.tint) * 256.0 + 0.5);
        horde_owner = uvec2(HORDE_ENTRY, root.r | root.g << 10 | root.b << 20);
    }
    pose.tint = HORDE_DYED ? vec3(1.0) : pose.tint;
    horde_color = HORDE_VERTEX_COLORS ? pose.tint * horde_vertex_color.rgb : pose.tint;
#endif
}

#else
// Mipmaps average thin strands with their gaps, so an alpha test would erase them all or fill the gaps, and the colour
// of clear texels would seep in. A cut-out's alpha therefore comes from one place in the full image, as geometry's
// coverage does. Where no edge is resolved, that place is scattered over the pixel, lest regular strands make a moire.
vec4 horde_cut_out_color(vec2 uv, mat2 uv_slopes) {
    vec4 filtered = texture(horde_base_texture, uv);
    vec2 size = vec2(textureSize(horde_base_texture, 0));
    float texels = max(length(uv_slopes[0] * size), length(uv_slopes[1] * size));
    float scatter = clamp(texels - 1.0, 0.0, 1.0) * clamp(2.0 - 4.0 * fwidth(filtered.a), 0.0, 1.0);
    vec2 noise = fract(mat2(0.7548777, 0.5698403, 0.5698403, 0.2451223) * gl_FragCoord.xy) - 0.5;
    vec4 sharp = textureLod(horde_base_texture, uv + uv_slopes * noise * scatter, 0.0);
    float solid = clamp(1.0 - 8.0 * (sharp.a - filtered.a), 0.0, 1.0);
    return HORDE_BASE_COLOR * vec4(mix(sharp.rgb, filtered.rgb, solid), sharp.a);
}

void main() {
    vec2 uv = HORDE_TEXTURED ? horde_uv : vec2(0.0);
    mat2 uv_slopes = mat2(dFdx(uv), dFdy(uv));
    vec4 base = HORDE_MASKED && HORDE_BASE_TEXTURE ? horde_cut_out_color(uv, uv_slopes) : horde_base_color(uv, uv_slopes);
#ifdef HORDE_SURFACES
    if (HORDE_IDENTITY) {
        horde_this_uv = uv;
        horde_this_material = HORDE_MATERIAL_INDEX;
        horde_this_instance = horde_owner.x;
    }
#endif
#ifdef HORDE_MOTION
    horde_motion = horde_motion_between(horde_past_position, horde_position);
#endif
#ifndef HORDE_DEPTH
    vec3 normal = normalize(horde_normal), color = base.rgb * horde_color, emissive;
    if (HORDE_DYED) {
        color = horde_apply_dyes(color, horde_owner.x, uv, uv_slopes) * horde_unpack_tint(horde_owner.y);
    }
    horde_apply_material(uv, uv_slopes, mat2x3(dFdx(horde_position), dFdy(horde_position)), gl_FrontFacing, normal,
                         color, emissive);
    horde_fragment = horde_shade_at(horde_position, normal, color, emissive, 0.0);
#endif
#ifdef HORDE_SURFACES
    if ((HORDE_SHADER & 131072) != 0) {
        if (horde_discards(horde_position, normalize(horde_normal))) {
            discard;
        }
    }
#endif
    if (HORDE_MASKED) {
        if ((HORDE_VERTEX_COLORS ? base.a * horde_alpha : base.a) < HORDE_ALPHA_CUTOFF) {
            discard;
        }
    }
}
#endif
