// A mesh's material, for the hardware's fragments and the compute path's pixels alike. The file that includes this
// declares `horde_material_shader`, and defines HORDE_SAMPLE(texture, uv, uv_slopes).
#define HORDE_POSITIONS ((horde_material_shader & 8) != 0)
#define HORDE_BASE_TEXTURE ((horde_material_shader & 16) != 0)
#define HORDE_NORMAL_TEXTURE ((horde_material_shader & 32) != 0)
#define HORDE_EMISSIVE_TEXTURE ((horde_material_shader & 64) != 0)
#define HORDE_TEXTURED ((horde_material_shader & 200816) != 0) // by any texture, or by the host
#define HORDE_VERTEX_COLORS ((horde_material_shader & 128) != 0)
#define HORDE_MASKED ((horde_material_shader & 256) != 0)
#define HORDE_DOUBLE_SIDED ((horde_material_shader & 512) != 0)
#define HORDE_UNLIT ((horde_material_shader & 1024) != 0)
#define HORDE_DYED ((horde_material_shader & 2048) != 0)
#define HORDE_DYE_TEXTURE ((horde_material_shader & 4096) != 0)

#ifndef HORDE_VERTEX
#ifndef HORDE_PORTABLE
#ifdef VULKAN
layout(push_constant) uniform HordeMaterial { vec4 horde_material[8]; };
#elif !defined(HORDE_KERNEL)
uniform vec4 horde_material[8];
#endif
HORDE_BINDING(5) uniform highp sampler2D horde_base_texture;
HORDE_BINDING(6) uniform highp sampler2D horde_normal_texture;
HORDE_BINDING(7) uniform highp sampler2D horde_emissive_texture;
HORDE_BINDING(8) uniform highp sampler2D horde_dye_texture;
#endif
#define HORDE_BASE_COLOR horde_material[0]
#define HORDE_EMISSIVE horde_material[1].rgb
#define HORDE_ALPHA_CUTOFF horde_material[1].w
#define HORDE_NORMAL_TRANSFORM mat3x2(horde_material[2], horde_material[3].xy)
#define HORDE_EMISSIVE_TRANSFORM mat3x2(horde_material[3].zw, horde_material[4])
#define HORDE_NORMAL_SCALE horde_material[5].x
#define HORDE_DYE_WEIGHTS horde_material[6]
#define HORDE_MATERIAL_INDEX uint(horde_material[7].x)

// Slopes are how a value changes over one pixel to the right, and over one pixel up.
vec4 horde_base_color(vec2 uv, mat2 uv_slopes) {
    return HORDE_BASE_TEXTURE ? HORDE_BASE_COLOR * HORDE_SAMPLE(horde_base_texture, uv, uv_slopes) : HORDE_BASE_COLOR;
}

vec3 horde_apply_dyes(vec3 color, uint instance, vec2 uv, mat2 uv_slopes) {
    if (!HORDE_DYED) {
        return color;
    }
    vec4 weights = HORDE_DYE_TEXTURE ? HORDE_SAMPLE(horde_dye_texture, uv, uv_slopes) : vec4(0.0);
    weights += HORDE_DYE_WEIGHTS * max(1.0 - dot(weights, vec4(1.0)), 0.0);
    return horde_dye(color, weights, horde_instance_dyes(instance));
}

// The tangents come from how position and UV change across the screen, so they follow the animation.
vec3 horde_apply_normal_map(vec3 normal, vec2 uv, mat2 uv_slopes, mat2x3 slopes) {
    float handedness = uv_slopes[0].x * uv_slopes[1].y < uv_slopes[0].y * uv_slopes[1].x ? -1.0 : 1.0;
    vec3 along_u = (slopes[0] * uv_slopes[1].y - slopes[1] * uv_slopes[0].y) * handedness;
    vec3 along_v = (slopes[1] * uv_slopes[0].x - slopes[0] * uv_slopes[1].x) * handedness;
    vec3 bump = HORDE_SAMPLE(horde_normal_texture, uv, uv_slopes).xyz * 2.0 - 1.0;
    if ((horde_shader & 8388608) != 0 && bump.z == -1.0) { // BC5 holds only X and Y, and samples as a blue of 0
        bump.z = sqrt(max(1.0 - dot(bump.xy, bump.xy), 0.0));
    }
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

// `color` comes in with the base colour applied, and `normal` of unit length. `slopes` are the position's.
void horde_apply_material(vec2 uv, mat2 uv_slopes, mat2x3 slopes, bool front, inout vec3 normal, inout vec3 color,
                          out vec3 emissive) {
    if (HORDE_NORMAL_TEXTURE) {
        mat3x2 to_map = HORDE_NORMAL_TRANSFORM;
        normal = horde_apply_normal_map(normal, to_map * vec3(uv, 1.0), mat2(to_map) * uv_slopes, slopes);
    }
    if (HORDE_DOUBLE_SIDED) {
        normal *= front ? 1.0 : -1.0;
    }
    emissive = HORDE_EMISSIVE;
    if (HORDE_EMISSIVE_TEXTURE) {
        mat3x2 to_map = HORDE_EMISSIVE_TRANSFORM;
        emissive *= HORDE_SAMPLE(horde_emissive_texture, to_map * vec3(uv, 1.0), mat2(to_map) * uv_slopes).rgb;
    }
    if (HORDE_UNLIT) {
        emissive = color;
        color = vec3(0.0);
    }
}
#endif
