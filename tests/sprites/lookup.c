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
        .clip = clip,
        .phase = phase,
        .to_eye = {(float)(sin(around) * cos(above)), (float)sin(above), (float)(cos(around) * cos(above))}};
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

static uint32_t fetch(const horde_sprites *sprites, size_t index) {
    require(index < sprites->texel_count);
    return sprites->texels[index];
}

static uint32_t follow(const horde_sprites *sprites, uint32_t link, uint64_t pieces) {
    uint32_t index = link & 0xFFFFFFF;
    for (int depth = 0; depth < 64; depth++) {
        uint32_t layer = fetch(sprites, index++);
        if (pieces >> (layer >> 25 & 63) & 1) {
            return layer;
        }
        if (!(layer >> 31)) {
            break;
        }
    }
    return link >> 28 == 3 ? fetch(sprites, index) : 0;
}

sprite_texel sprite_texel_at(const horde_sprites *sprites, const sprite_query *query, const float texel[3]) {
    require(texel[0] >= 0 && texel[0] < HORDE_TABLE_SIDE && texel[1] >= 0 && texel[1] < HORDE_TABLE_SIDE);
    uint32_t bits =
        fetch(sprites, ((size_t)texel[2] * HORDE_TABLE_SIDE + (size_t)texel[1]) * HORDE_TABLE_SIDE + (size_t)texel[0]);
    bool varied = bits >> 30 == 0;
    bits = bits >> 29 == 1 ? follow(sprites, bits, query->pieces) : bits;
    sprite_texel result = {.covered = bits != 0};
    if (varied && result.covered) {
        horde_unpack_normal(signed_field(bits, 15, 5), signed_field(bits, 20, 5), 15, result.normal);
        bits = fetch(sprites, (size_t)query->variant * fetch(sprites, 0) + (bits & 32767));
        for (int slot = 0; slot < HORDE_DYE_SLOTS; slot++) {
            result.dye_weights[slot] = (float)(bits >> (18 + 3 * slot) & 7) / 7;
        }
    } else {
        horde_unpack_normal(signed_field(bits, 18, 6), signed_field(bits, 24, 6), 31, result.normal);
    }
    result.glow = (float)(bits >> 30) / 2 - 0.5f;
    for (int i = 0; i < 3; i++) {
        result.color[i] = powf((float)(bits >> (6 * i) & 63) / 63, 2);
    }
    return result;
}
