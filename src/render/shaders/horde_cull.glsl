#ifndef HORDE_CULL
#define HORDE_CULL
// Frustum culling and the choice of level for one instance, as horde_view_cull does them. Needs a horde_renderer.
#include "horde_pose.glsl"

#ifndef HORDE_UNROLL
#define HORDE_UNROLL
#endif

const uint HORDE_LEVEL_SPRITE = 0xFFFFFFFFu;
const uint HORDE_LEVEL_CULLED = 0xFFFFFFFDu;

#define HORDE_PLANE(index) HORDE_FLOAT_ROW(21 + (index))
#define HORDE_SEEN_LAYERS horde_constants[31].x
#define HORDE_DEPTH_PLANE HORDE_FLOAT_ROW(15) // gives clip-space w
#define HORDE_DEPTH_SLOPE HORDE_FLOAT_ROW(16).x
#define HORDE_JITTER HORDE_FLOAT_ROW(16).y
#define HORDE_THRESHOLD_COUNT horde_constants[16].z
#define HORDE_SPRITE_LEVEL horde_constants[16].w
#define HORDE_THRESHOLD(index) HORDE_FLOAT_ROW(17u + (index) / 4u)[(index) % 4u]

float horde_track_radius(uint track) {
    return uintBitsToFloat(HORDE_LOAD_CLOCK(track * 2u + 1u).y);
}

float horde_largest_scale(horde_instance instance) {
    return max(abs(instance.scale.x), max(abs(instance.scale.y), abs(instance.scale.z)));
}

// Of the sphere about the instance's position that holds every clip it is showing, before its scale.
float horde_instance_radius(horde_instance instance) {
    float reach = uintBitsToFloat(instance.anchor.y);
    uvec4 mask_row = horde_read_mask_row(instance.index);
    if (horde_is_masked(mask_row)) {
        return uintBitsToFloat(horde_read_mask(mask_row).z) + reach;
    }
    if (!instance.fading) {
        return horde_track_radius(instance.source) + reach;
    }
    uint fade = instance.source * 3u;
    float outgoing = max(horde_track_radius(HORDE_LOAD_FADE(fade + 1u).y), horde_track_radius(HORDE_LOAD_FADE(fade + 2u).y));
    return max(horde_track_radius(HORDE_LOAD_FADE(fade).x), outgoing) + reach;
}

// Gives a mesh level, HORDE_LEVEL_SPRITE, or HORDE_LEVEL_CULLED for a row that is out of view or holds no instance.
// Near a threshold the instance keeps `last_level`, so that it does not flicker; pass 0 if it had none.
uint horde_cull_instance(uint index, uint last_level) {
    horde_instance instance = horde_read_record(index);
    float scale = horde_largest_scale(instance), radius = scale * horde_instance_radius(instance);
    bool visible = instance.alive && (horde_instance_look(index).layers & HORDE_SEEN_LAYERS) != 0u;
    HORDE_UNROLL for (int plane = 0; plane < 10; plane++) {
        visible = visible && dot(HORDE_PLANE(plane), vec4(instance.position, 1.0)) >= -radius;
    }
    float w = max(dot(HORDE_DEPTH_PLANE, vec4(instance.position, 1.0)) - HORDE_DEPTH_SLOPE * radius, 0.0);
    scale *= 1.0 + HORDE_JITTER / 256.0 * float(index * 0x9E3779B1u >> 24);
    uint finest = 0u, coarsest = 0u;
    for (uint level = 0u; level < HORDE_THRESHOLD_COUNT; level++) {
        float threshold = HORDE_THRESHOLD(level) * scale;
        coarsest += w >= threshold ? 1u : 0u;
        finest += w >= threshold * 1.1 ? 1u : 0u;
    }
    uint level = clamp(last_level, finest, coarsest);
    return !visible ? HORDE_LEVEL_CULLED : level == HORDE_SPRITE_LEVEL ? HORDE_LEVEL_SPRITE : level;
}
#endif
