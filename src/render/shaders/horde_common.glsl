#ifndef HORDE_COMMON
#define HORDE_COMMON
// What Horde's shaders share: the bindings, the constants, and the one way to read a table.
//
// Define HORDE_RENDERER to draw with a horde_renderer. Its four data buffers are array textures on OpenGL, and
// storage buffers on Vulkan, where each one's binding is its number and the uniform block's is 4.
// Without it, the nine tables of horde_crowd_get_table are bound by name. They too are array textures, unless the host
// defines HORDE_CUSTOM_BINDINGS and declares them, `horde_constants[8]`, HORDE_FETCH and HORDE_FETCH_AT its own way.

#if defined(VULKAN) && !defined(GL_ES)
precision highp float; // the default already, but glslang warns unless it is stated
precision highp int;
#endif

// HORDE_SHADER leaves out the code of features that the crowd does not use. Without it, a host's shader has them all.
#if !defined(HORDE_SHADER) && defined(HORDE_CUSTOM_BINDINGS)
const int horde_shader = 0;
#elif !defined(HORDE_SHADER)
const int horde_shader = -1;
#else
#if (HORDE_SHADER & 2) != 0 && !defined(HORDE_BONES)
#define HORDE_BONES
#endif
#ifdef VULKAN
layout(constant_id = 0)
#endif
const int horde_shader = HORDE_SHADER;
#endif
// The bits that `horde_shader` may have. Drivers inline before they fold constants, so the largest features are also
// kept from them by the preprocessor.
#if defined(HORDE_SHADER) && !defined(VULKAN)
#define HORDE_POSSIBLE (HORDE_SHADER)
#elif defined(HORDE_CUSTOM_BINDINGS)
#define HORDE_POSSIBLE 0
#elif !defined(HORDE_POSSIBLE)
#define HORDE_POSSIBLE 0x7FFFFFFF
#endif

#if defined(HORDE_RENDERER) && defined(VULKAN)
#ifndef HORDE_SET
#define HORDE_SET 0
#endif
#define HORDE_BINDING(number) layout(set = HORDE_SET, binding = number)
HORDE_BINDING(0) readonly buffer HordeCrowd { uvec4 horde_crowd_data[]; };
HORDE_BINDING(1) readonly buffer HordeAsset { uvec4 horde_asset_data[]; };
#ifdef HORDE_BONES
HORDE_BINDING(2) readonly buffer HordeFrames { uvec4 horde_frame_data[]; };
#else
HORDE_BINDING(2) readonly buffer HordeFrames { uvec2 horde_frame_data[]; };
#endif
HORDE_BINDING(3) readonly buffer HordeSprites { uint horde_sprite_data[]; };
HORDE_BINDING(4) uniform HordePass {
    uvec4 horde_constants[38];
    vec4 horde_lighting[10];
};
uvec4 horde_widen(uint texel) { return uvec4(texel); }
uvec4 horde_widen(uvec2 texel) { return texel.xyxy; }
uvec4 horde_widen(uvec4 texel) { return texel; }
#define HORDE_FETCH(table, index) horde_widen(table[index])
#define HORDE_FETCH_AT(table, place) HORDE_FETCH(table, ((place).z * 2048 + (place).y) * 2048 + (place).x)
#define HORDE_FETCH_CROWD(table, index) HORDE_FETCH(table, HORDE_HALF + (index))

#elif defined(HORDE_CUSTOM_BINDINGS)
#define HORDE_FETCH_CROWD HORDE_FETCH

#else
#define HORDE_BINDING(number)
uniform uvec4 horde_constants[38];
#ifdef HORDE_RENDERER
uniform highp usampler2DArray horde_crowd_data, horde_asset_data, horde_frame_data, horde_sprite_data;
#else
uniform highp usampler2DArray horde_instances, horde_fades, horde_clocks, horde_groups, horde_timeline, horde_frames;
uniform highp usampler2DArray horde_skin, horde_sprite_tiles, horde_sprite_texels;
#endif
// A texture has rows of 2048 texels, and layers of 2048 >> `layer_shift` rows.
ivec3 horde_wrap(uint index, uint layer_shift) {
    return ivec3(index & 2047u, (index >> 11) & (2047u >> layer_shift), index >> (22u - layer_shift));
}
#define HORDE_FETCH_AT(table, place) texelFetch(table, place, 0)
#define HORDE_FETCH(table, index) HORDE_FETCH_AT(table, horde_wrap(index, 0u))
#define HORDE_FETCH_CROWD(table, index) HORDE_FETCH_AT(table, horde_wrap(HORDE_HALF + (index), horde_constants[8].w))
#endif

#ifdef HORDE_RENDERER
#define horde_instances horde_crowd_data
#define horde_fades horde_crowd_data
#define horde_clocks horde_crowd_data
#define horde_groups horde_crowd_data
#define horde_timeline horde_asset_data
#define horde_skin horde_asset_data
#define horde_sprite_tiles horde_asset_data
#define horde_frames horde_frame_data
#define horde_sprite_texels horde_sprite_data
#endif

// The constants, as the C struct of the same name has them. Only a horde_renderer fills in the rows from 8 on.
#ifdef HORDE_CUSTOM_BINDINGS
#define HORDE_RENDERER_ROW(row) uvec4(0u)
#else
#define HORDE_RENDERER_ROW(row) horde_constants[row]
#endif
#define HORDE_FLOAT_ROW(row) uintBitsToFloat(horde_constants[row])
#define HORDE_ORIGIN HORDE_FLOAT_ROW(0).xyz
#define HORDE_NOW (horde_in_past ? HORDE_RENDERER_ROW(32).x : horde_constants[0].w) // in ticks of 1/65536 s, which wrap
#define HORDE_POSITION_MIN HORDE_FLOAT_ROW(1).xyz
#define HORDE_FRAME_STRIDE horde_constants[1].w
#define HORDE_POSITION_STEP HORDE_FLOAT_ROW(2).xyz
#define HORDE_AGE (horde_in_past ? HORDE_RENDERER_ROW(32).y : horde_constants[2].w) // ticks that never run backwards
#define HORDE_VIEWPOINT HORDE_FLOAT_ROW(3) // the eye and 1, or the direction towards an orthographic one and 0
#define HORDE_LAST_STEP HORDE_FLOAT_ROW(4).x // seconds
#define HORDE_ASSET_SIZE HORDE_FLOAT_ROW(4).y
#define HORDE_INFLUENCE_GROUPS horde_constants[4].z
// Where positions and velocities are, as a horde_layout; and then where its tables start among the instances.
#define HORDE_LAYOUT (horde_in_past ? HORDE_RENDERER_ROW(37).w : min(HORDE_PLACES, 1u) + min(HORDE_VELOCITIES, 1u))
#define HORDE_PLACES horde_constants[5].x
#define HORDE_VELOCITIES horde_constants[5].y
#define HORDE_TIMESTAMPS horde_constants[5].z
#ifdef HORDE_SHADER
#define HORDE_MAY_HAVE_PLACES ((horde_shader & 2097152) != 0)
#else
#define HORDE_MAY_HAVE_PLACES true
#endif
#define HORDE_CUSTOM_STREAM HORDE_RENDERER_ROW(9).z // where a side stream starts; 0 if it is not in use
#define HORDE_LOOK_STREAM HORDE_RENDERER_ROW(9).w
#define HORDE_DYES_STREAM HORDE_RENDERER_ROW(10).x
#define HORDE_ANCHOR_STREAM (horde_in_past ? HORDE_RENDERER_ROW(37).y : HORDE_RENDERER_ROW(10).y)
#define HORDE_MASK_STREAM (horde_in_past ? HORDE_RENDERER_ROW(37).z : HORDE_RENDERER_ROW(10).z)
#define HORDE_MASKS HORDE_RENDERER_ROW(37).x // where they start in the asset's buffer
#define HORDE_VIEW_PROJECTION mat4(HORDE_FLOAT_ROW(11), HORDE_FLOAT_ROW(12), HORDE_FLOAT_ROW(13), HORDE_FLOAT_ROW(14))
#define HORDE_DISCARD_LAYERS HORDE_RENDERER_ROW(31).y

// With history, the crowd's buffer has a half for this frame and a half for the last, and this says which to read.
bool horde_in_past = false;
#define HORDE_HALF ((horde_shader & 524288) == 0 ? 0u : horde_in_past ? HORDE_RENDERER_ROW(31).w : HORDE_RENDERER_ROW(31).z)
#if defined(HORDE_RENDERER) || defined(HORDE_CUSTOM_BINDINGS)
#define HORDE_HAS_HISTORY ((horde_shader & 524288) != 0)
#else
uniform bool horde_has_history; // a uniform of its own, by which horde_gl_bind_pose sees that a program needs history
#define HORDE_HAS_HISTORY horde_has_history
#endif

#ifdef HORDE_RENDERER
// How far a point has moved across the viewport since the last frame, in viewports.
vec2 horde_motion_between(vec3 previous, vec3 position) {
    vec4 now = HORDE_VIEW_PROJECTION * vec4(position, 1.0);
    vec4 before = mat4(HORDE_FLOAT_ROW(33), HORDE_FLOAT_ROW(34), HORDE_FLOAT_ROW(35), HORDE_FLOAT_ROW(36)) * vec4(previous, 1.0);
    return clamp(0.5 * (now.xy / now.w - before.xy / max(before.w, 1e-12)), -1e4, 1e4);
}
#endif

// Texel `index` of each table.
#define HORDE_LOAD_INSTANCE(index) HORDE_FETCH_CROWD(horde_instances, (index))
#define HORDE_LOAD_FADE(index) HORDE_FETCH_CROWD(horde_fades, (HORDE_RENDERER_ROW(8).x + (index)))
#define HORDE_LOAD_CLOCK(index) HORDE_FETCH_CROWD(horde_clocks, (HORDE_RENDERER_ROW(8).y + (index)))
#define HORDE_LOAD_GROUP(index) HORDE_FETCH_CROWD(horde_groups, (HORDE_RENDERER_ROW(8).z + (index)))
#define HORDE_LOAD_PARENT(index) HORDE_LOAD_INSTANCE(HORDE_RENDERER_ROW(32).w + (index))
#define HORDE_LOAD_TIMELINE(index) HORDE_FETCH(horde_timeline, (index))
#define HORDE_LOAD_SKIN(index) HORDE_FETCH(horde_skin, (HORDE_RENDERER_ROW(9).x + (index)))
#define HORDE_LOAD_TILE(index) HORDE_FETCH(horde_sprite_tiles, (HORDE_RENDERER_ROW(9).y + (index)))
#define HORDE_LOAD_FRAME(index) HORDE_FETCH(horde_frames, (index))

vec4 horde_unpack_rotation(uvec2 stored) {
    return vec4(ivec4(stored.x << 16, stored.x, stored.y << 16, stored.y) >> 16) * (1.0 / 32767.0);
}

uvec2 horde_pack_rotation(vec4 rotation) {
    uvec4 halves = uvec4(clamp(ivec4(round(rotation * 32767.0)), -32767, 32767)) & 0xFFFFu;
    return halves.xz | halves.yw << 16;
}

vec3 horde_unpack_10_bits(uint stored) {
    return vec3(uvec3(stored, stored >> 10, stored >> 20) & 1023u);
}

vec3 horde_unpack_tint(uint stored) {
    vec3 root = horde_unpack_10_bits(stored) * (1.0 / 256.0);
    return root * root;
}

vec3 horde_unpack_normal(vec2 folded) {
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0.0);
    return normalize(vec3(folded + mix(vec2(fold), vec2(-fold), greaterThanEqual(folded, vec2(0.0))), z));
}

vec3 horde_rotate(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}
#endif
