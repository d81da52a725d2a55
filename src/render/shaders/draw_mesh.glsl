// Both stages of a draw of a mesh, in any pass. These tests of the variant are constant, so they cost nothing.
#define HORDE_POSITIONS ((horde_variant & 8) != 0)
#define HORDE_BASE_TEXTURE ((horde_variant & 16) != 0)
#define HORDE_NORMAL_TEXTURE ((horde_variant & 32) != 0)
#define HORDE_EMISSIVE_TEXTURE ((horde_variant & 64) != 0)
#define HORDE_TEXTURED ((horde_variant & 112) != 0)
#define HORDE_VERTEX_COLORS ((horde_variant & 128) != 0)
#define HORDE_MASKED ((horde_variant & 256) != 0)
#define HORDE_DOUBLE_SIDED ((horde_variant & 512) != 0)
#define HORDE_UNLIT ((horde_variant & 1024) != 0)

HORDE_LOCATION(0) HORDE_VARYING vec2 horde_uv;
HORDE_LOCATION(1) HORDE_VARYING float horde_alpha;
#ifndef HORDE_DEPTH
HORDE_LOCATION(2) HORDE_VARYING vec3 horde_position;
HORDE_LOCATION(3) HORDE_VARYING vec3 horde_normal;
HORDE_LOCATION(4) HORDE_VARYING vec3 horde_color;
#endif

#ifdef HORDE_VERTEX
layout(location = 1) in uint horde_animated;
layout(location = 2) in vec2 horde_vertex_uv;
layout(location = 3) in vec4 horde_vertex_color;

void main() {
    horde_pose pose = horde_pose_vertex(horde_entry, HORDE_POSITIONS ? HORDE_VERTEX_INDEX : horde_animated);
    gl_Position = HORDE_VIEW_PROJECTION * vec4(pose.position, 1.0);
    if (HORDE_TEXTURED) {
        horde_uv = horde_vertex_uv;
    }
    if (HORDE_MASKED && HORDE_VERTEX_COLORS) {
        horde_alpha = horde_vertex_color.a;
    }
#ifndef HORDE_DEPTH
    horde_position = pose.position;
    horde_normal = pose.normal;
    horde_color = HORDE_VERTEX_COLORS ? pose.tint * horde_vertex_color.rgb : pose.tint;
#endif
}

#else
#ifdef VULKAN
layout(push_constant) uniform HordeMaterial { vec4 horde_material[8]; };
#else
uniform vec4 horde_material[8];
#endif
#define HORDE_BASE_COLOR horde_material[0]
#define HORDE_EMISSIVE horde_material[1].rgb
#define HORDE_ALPHA_CUTOFF horde_material[1].w
#define HORDE_NORMAL_TRANSFORM mat3x2(horde_material[2], horde_material[3].xy)
#define HORDE_EMISSIVE_TRANSFORM mat3x2(horde_material[3].zw, horde_material[4])
#define HORDE_NORMAL_SCALE horde_material[5].x
HORDE_BINDING(5) uniform highp sampler2D horde_base_texture;
HORDE_BINDING(6) uniform highp sampler2D horde_normal_texture;
HORDE_BINDING(7) uniform highp sampler2D horde_emissive_texture;

#ifndef HORDE_DEPTH
// The tangents come from how position and UV change across the screen, so they follow the animation.
vec3 horde_apply_normal_map(vec3 normal) {
    vec2 uv = HORDE_NORMAL_TRANSFORM * vec3(horde_uv, 1.0);
    vec3 across = dFdx(horde_position), up = dFdy(horde_position);
    vec2 uv_across = dFdx(uv), uv_up = dFdy(uv);
    float handedness = uv_across.x * uv_up.y < uv_across.y * uv_up.x ? -1.0 : 1.0;
    vec3 along_u = (across * uv_up.y - up * uv_across.y) * handedness;
    vec3 along_v = (up * uv_across.x - across * uv_up.x) * handedness;
    vec3 bump = texture(horde_normal_texture, uv).xyz * 2.0 - 1.0;
    vec3 tangent = along_u - normal * dot(normal, along_u);
    if (dot(tangent, tangent) < 1e-36) {
        return normal;
    }
    tangent = normalize(tangent);
    // V runs down the image, and green points up it.
    vec3 bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, along_v) > 0.0 ? -1.0 : 1.0;
    return normalize((tangent * bump.x + bitangent * bump.y) * HORDE_NORMAL_SCALE + normal * bump.z);
}
#endif

void main() {
    vec4 base = HORDE_BASE_COLOR;
    if (HORDE_BASE_TEXTURE) {
        base *= texture(horde_base_texture, horde_uv);
    }
#ifndef HORDE_DEPTH
    vec3 normal = normalize(horde_normal), color = base.rgb * horde_color, emissive = HORDE_EMISSIVE;
    if (HORDE_NORMAL_TEXTURE) {
        normal = horde_apply_normal_map(normal);
    }
    if (HORDE_DOUBLE_SIDED) {
        normal *= gl_FrontFacing ? 1.0 : -1.0;
    }
    if (HORDE_EMISSIVE_TEXTURE) {
        emissive *= texture(horde_emissive_texture, HORDE_EMISSIVE_TRANSFORM * vec3(horde_uv, 1.0)).rgb;
    }
    horde_fragment =
        horde_shade_at(horde_position, normal, HORDE_UNLIT ? vec3(0.0) : color, HORDE_UNLIT ? color : emissive, 0.0);
#endif
    if (HORDE_MASKED) {
        if ((HORDE_VERTEX_COLORS ? base.a * horde_alpha : base.a) < HORDE_ALPHA_CUTOFF) {
            discard;
        }
    }
}
#endif
