// What the stages of the compute path share.
//
// Instances are sorted into bins, and each bin is a stretch of one list. A mesh's bin is 4 * its level, plus 2 if it
// is mirrored; the sprites' bin is 64. Either is one more if compute rasterises the instance, and not the hardware.
// The sprites that compute shares among several threads have bin 66.
// With pieces or variants, each bin of meshes is listed again by key, as in horde_draw_list.look_starts.
// The list starts with two words for each of the pass's draws: its first entry, and its count.
#ifndef HORDE_COMPUTE_COMMON
#define HORDE_COMPUTE_COMMON
const uint HORDE_SPRITE_BIN = 64u;
const uint HORDE_SMALL_SPRITE_BIN = 65u, HORDE_LARGE_SPRITE_BIN = 66u;
const uint HORDE_BINS = 67u;
const ivec2 HORDE_SPRITE_THREADS = ivec2(4, 4); // that a large one gets, across and up
const uint HORDE_LARGE_SPRITES_IN_GROUP = uint(64 / (HORDE_SPRITE_THREADS.x * HORDE_SPRITE_THREADS.y));

#ifndef HORDE_PORTABLE
uniform uvec4 horde_compute[20];
uniform highp usampler2DArray horde_list;

ivec3 horde_list_place(uint index) {
    return horde_wrap(index, 3u);
}

uint horde_list_at(uint index) {
    return texelFetch(horde_list, horde_list_place(index), 0).x;
}
#endif

// The rows of `horde_compute`, which is the C struct horde_compute_constants.
// Raster space is x and y from -1 to 1 over the viewport, and nearness, which is larger nearer the eye and linear
// across a triangle whatever the host's depth convention is.
#define HORDE_COMPUTE_ROW(row) uintBitsToFloat(horde_compute[row])
#define HORDE_COMPUTE_MATRIX(row) mat4(HORDE_COMPUTE_ROW(row), HORDE_COMPUTE_ROW(row + 1), HORDE_COMPUTE_ROW(row + 2), HORDE_COMPUTE_ROW(row + 3))
#define HORDE_TO_RASTER HORDE_COMPUTE_MATRIX(0)
#define HORDE_FROM_RASTER HORDE_COMPUTE_MATRIX(4)
#define HORDE_TO_DEPTH HORDE_COMPUTE_ROW(8) // from raster space to depth, from 0 to 1
#define HORDE_NEAR_PLANE HORDE_COMPUTE_ROW(9)
#define HORDE_OCCLUDER_ORIGIN ivec2(horde_compute[10].xy)
#define HORDE_OCCLUDERS_FLIPPED (horde_compute[10].z != 0u)
#define HORDE_PYRAMID_BASE int(horde_compute[10].w) // the room for its first level; 0 without occluders
#define HORDE_TARGET_SIZE ivec2(horde_compute[11].xy)
#define HORDE_INSTANCE_COUNT horde_compute[11].z
#define HORDE_FLIP_WINDING (horde_compute[11].w != 0u)
#define HORDE_PIXELS_PER_UNIT HORDE_COMPUTE_ROW(12).x // at w = 1
#define HORDE_PIXELS_PER_TRIANGLE HORDE_COMPUTE_ROW(12).y // above this, an instance is the hardware's
#define HORDE_SLOPE_OFFSET HORDE_COMPUTE_ROW(12).z // of nearness, for each unit of its slope
#define HORDE_DEPTH_OFFSET HORDE_COMPUTE_ROW(12).w
#define HORDE_W_PLANE HORDE_COMPUTE_ROW(13)
#define HORDE_LEVEL_TRIANGLES(level) horde_compute[14u + (level) / 4u][(level) % 4u]
#define HORDE_DEPTH_RANGE HORDE_COMPUTE_ROW(18).xy // its start and its length
#define HORDE_DEPTH_CLAMP (horde_compute[18].z != 0u)
#define HORDE_FLOAT_DEPTH (horde_compute[18].w != 0u)
#define HORDE_LOOK_KEYS horde_compute[19].x // in a bin; 0 without pieces and variants
#define HORDE_VARIANT_COUNT horde_compute[19].y
#define HORDE_LOOK_BINS horde_compute[19].z
#define HORDE_SHADOW_PASS (horde_compute[19].w != 0u)

// Nearness as a key that keeps its order, for atomicMax. 0 is an empty pixel.
uint horde_key_of(float nearness) {
    uint bits = floatBitsToUint(nearness);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float horde_nearness_of(uint key) {
    return uintBitsToFloat(key ^ (uint(int(~key) >> 31) | 0x80000000u));
}
#endif
