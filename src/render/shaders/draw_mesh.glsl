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
    if (HORDE_DYED || HORDE_IDENTITY) {
        uvec3 root = uvec3(sqrt(pose.tint) * 256.0 + 0.5);
        horde_owner = uvec2(HORDE_ENTRY, root.r | root.g << 10 | root.b << 20);
    }
    pose.tint = HORDE_DYED ? vec3(1.0) : pose.tint;
    horde_color = HORDE_VERTEX_COLORS ? pose.tint * horde_vertex_color.rgb : pose.tint;
#endif
}

#else
void main() {
    vec2 uv = HORDE_TEXTURED ? horde_uv : vec2(0.0);
    mat2 uv_slopes = mat2(dFdx(uv), dFdy(uv));
    vec4 base = horde_base_color(uv, uv_slopes);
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
