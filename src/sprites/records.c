/* Encodes the tile table and the constants; horde_sprite.glsl gives their layout. */
#include "sprites/builder.h"

#include <string.h>

enum {
    ROLL_ONE = 511
};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* In two's complement, cut to `bits`. */
static uint32_t pack_signed(float value, int bits) {
    float most = (float)((1 << (bits - 1)) - 1);
    return (uint32_t)lrintf(horde_clamp(value, -most, most)) & ((1u << bits) - 1);
}

/* The middle of the tile's quad, and then the pose's lowest Y. */
static void place_of(const horde_sprite_builder *builder, uint32_t index, float place[4]) {
    const horde_sprite_tile *tile = &builder->tiles[index];
    const horde_axes *axes = &builder->views[index % builder->view_count].axes;
    float x = (tile->origin[0] + ((float)tile->width - 1) / 2) * builder->texel_size;
    float y = (tile->origin[1] + ((float)tile->height - 1) / 2) * builder->texel_size;
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = axes->right[axis] * x + axes->up[axis] * y + axes->to_eye[axis] * tile->nearness;
    }
    place[3] = builder->frames[index / builder->view_count].lowest;
}

static float position_step(const horde_sprite_builder *builder) {
    float farthest = builder->texel_size;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        float place[4];
        place_of(builder, i, place);
        for (int j = 0; j < 4; j++) {
            farthest = fmaxf(farthest, fabsf(place[j]));
        }
    }
    return farthest / INT16_MAX;
}

static void encode_tile(const horde_sprite_builder *builder, uint32_t index, float step, uint32_t record[4]) {
    const horde_sprite_tile *tile = &builder->tiles[index];
    float roll = tile->roll * builder->views[index % builder->view_count].azimuth_step * (float)(ROLL_ONE / HORDE_TURN);
    float place[4];
    place_of(builder, index, place);
    record[0] = tile->first_texel;
    record[1] = tile->width | tile->height << 11 | pack_signed(roll, 10) << 22;
    record[2] = pack_signed(place[0] / step, 16) | pack_signed(place[1] / step, 16) << 16;
    record[3] = pack_signed(place[2] / step, 16) | pack_signed(ceilf(place[3] / step), 16) << 16;
}

void horde_sprites_encode(const horde_sprite_builder *builder, horde_sprites *sprites) {
    float step = position_step(builder);
    uint32_t record = builder->asset->info.clip_count;
    uint32_t first_frame = 0;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        uint32_t intervals = (uint32_t)horde_sprites_intervals(builder, clip);
        uint32_t frame_count = (uint32_t)horde_sprites_frames(builder, clip);
        sprites->tiles[clip][0] = record;
        sprites->tiles[clip][1] = bits_of((float)intervals / 4294967296.0f);
        sprites->tiles[clip][2] = builder->view_count;
        /* A closed clip's first frame is listed again at its end, which spares the shader a remainder. */
        for (uint32_t i = 0; i < (intervals + 1) * builder->view_count; i++) {
            uint32_t tile = first_frame * builder->view_count + i % (frame_count * builder->view_count);
            encode_tile(builder, tile, step, sprites->tiles[record++]);
        }
        first_frame += frame_count;
    }
    uint32_t first_view = 0;
    for (int ring = 0; ring < HORDE_RING_COUNT; ring++) {
        sprites->constants[ring / 4][ring % 4] = builder->ring_directions[ring] | first_view << 16;
        first_view += builder->ring_directions[ring];
    }
    sprites->constants[1][2] = bits_of(builder->texel_size);
    sprites->constants[1][3] = bits_of(step);
}
