#include "lookup.h"

#include "asset/packing.h"
#include "support/check.h"

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int signed_field(uint32_t word, int first, int bits) {
    int value = (int)(word >> first & ((1u << bits) - 1));
    return value >= 1 << (bits - 1) ? value - (1 << bits) : value;
}

sprite_query sprite_query_of(uint32_t clip, uint32_t phase, double azimuth, double elevation) {
    double around = azimuth * acos(-1) / 180;
    double above = elevation * acos(-1) / 180;
    return (sprite_query){
        clip, phase, {(float)(sin(around) * cos(above)), (float)sin(above), (float)(cos(around) * cos(above))}};
}

/* `past` is how far the eye is past the tile's direction, in steps. */
static const uint32_t *find_tile(const horde_sprites *sprites, const sprite_query *query, float *past) {
    static const float borders[] = {-0.208f, 0.267f, 0.574f, 0.829f, 0.980f};
    int index = 0;
    while (index < 5 && query->to_eye[1] > borders[index]) {
        index++;
    }
    uint32_t ring = sprites->constants[index / 4][index % 4];
    float x = query->to_eye[0];
    float z = query->to_eye[2] + 1e-9f;
    float slope = (fabsf(x) - fabsf(z)) / (fabsf(x) + fabsf(z));
    float turns = 0.125f + slope * (0.16845f - 0.04345f * fabsf(slope));
    turns = z < 0 ? 0.5f - turns : turns;
    turns = x < 0 ? 1 - turns : turns;
    float steps = turns * (float)(ring & 0xFFFF) + 0.5f;
    *past = steps - floorf(steps) - 0.5f;
    const uint32_t *frames = sprites->tiles[query->clip];
    uint32_t frame = (uint32_t)floorf((float)query->phase * float_of(frames[1]) + 0.5f);
    uint32_t record = frames[0] + frame * frames[2] + (ring >> 16) + (uint32_t)steps % (ring & 0xFFFF);
    require(record < sprites->tile_count);
    return sprites->tiles[record];
}

sprite_corner sprite_corner_of(const horde_sprites *sprites, const sprite_query *query, int corner) {
    float past = 0;
    const uint32_t *tile = find_tile(sprites, query, &past);
    sprite_corner result = {.texel[2] = (float)(tile[0] >> 22) + 0.01f};
    float offset[2];
    for (int axis = 0; axis < 2; axis++) {
        float side = (float)(tile[1] >> (11 * axis) & 2047);
        float along = (float)(corner >> axis & 1);
        result.texel[axis] = (float)(tile[0] >> (11 * axis) & 2047) + along * (side - 0.02f) + 0.01f;
        offset[axis] = (along - 0.5f) * side * float_of(sprites->constants[1][2]);
    }
    float roll = past * (float)signed_field(tile[1], 22, 10) * 6.2831853f / 511;
    float across = offset[0] * cosf(roll) + offset[1] * sinf(roll);
    float upward = offset[1] * cosf(roll) - offset[0] * sinf(roll);
    float step = float_of(sprites->constants[1][3]);
    float x = query->to_eye[0];
    float rise = query->to_eye[1];
    float z = query->to_eye[2] + 1e-9f;
    float run = hypotf(x, z);
    float height = (float)signed_field(tile[2], 16, 16) * step + run * upward;
    float sunk = rise < 0 ? 0 : fmaxf((float)signed_field(tile[3], 16, 16) * step - height, 0);
    float forward = sunk / fmaxf(rise, 0.04f) - rise * upward / run;
    result.position[0] = (float)signed_field(tile[2], 0, 16) * step + z / run * across + x * forward;
    result.position[1] = height + sunk;
    result.position[2] = (float)signed_field(tile[3], 0, 16) * step - x / run * across + z * forward;
    return result;
}

sprite_texel sprite_texel_at(const horde_sprites *sprites, const float texel[3]) {
    require(texel[0] >= 0 && texel[0] < HORDE_TABLE_SIDE && texel[1] >= 0 && texel[1] < HORDE_TABLE_SIDE);
    size_t index = ((size_t)texel[2] * HORDE_TABLE_SIDE + (size_t)texel[1]) * HORDE_TABLE_SIDE + (size_t)texel[0];
    require(index < sprites->texel_count);
    uint32_t bits = sprites->texels[index];
    sprite_texel result = {.covered = bits != 0, .glow = (float)(bits >> 30) / 2 - 0.5f};
    for (int i = 0; i < 3; i++) {
        result.color[i] = powf((float)(bits >> (6 * i) & 63) / 63, 2);
    }
    horde_unpack_normal(signed_field(bits, 18, 6), signed_field(bits, 24, 6), 31, result.normal);
    return result;
}
