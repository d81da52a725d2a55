/* Encodes the tile table and the constants; horde_sprite.glsl gives their layout. */
#include "sprites/builder.h"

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
            farthest = horde_max(farthest, fabsf(place[j]));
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

static void encode_constants(const horde_sprite_builder *builder, uint32_t constants[2][4]) {
    uint32_t first_view = 0;
    for (int ring = 0; ring < HORDE_RING_COUNT; ring++) {
        constants[ring / 4][ring % 4] = builder->ring_directions[ring] | first_view << 16;
        first_view += builder->ring_directions[ring];
    }
    constants[1][2] = bits_of(builder->texel_size);
    constants[1][3] = bits_of(builder->position_step);
}

/* A closed clip's first moment is listed again at its end, which spares the shader a remainder. */
static void encode_clips(const horde_sprite_builder *builder) {
    uint32_t record = builder->asset->info.clip_count;
    for (uint32_t clip = 0; clip < builder->asset->info.clip_count; clip++) {
        uint32_t intervals = (uint32_t)horde_sprites_intervals(builder, clip);
        memcpy(builder->records[clip],
               (uint32_t[4]){record, bits_of((float)intervals / 4294967296.0f), builder->view_count},
               sizeof *builder->records);
        record += (intervals + 1) * builder->view_count;
    }
}

static void encode_moment(horde_sprite_builder *builder, uint32_t index) {
    const horde_sprite_moment *moment = &builder->moments[index];
    if (index > 0 && moment[-1].clip != moment->clip) {
        builder->clip_start = index;
    }
    uint32_t views = builder->view_count, place = index - builder->clip_start;
    uint32_t(*records)[4] = &builder->records[builder->records[moment->clip][0] + place * views];
    for (uint32_t view = 0; view < views; view++) {
        encode_tile(builder, moment->frame * views + view, builder->position_step, records[view]);
    }
    uint32_t intervals = (uint32_t)horde_sprites_intervals(builder, moment->clip);
    if (place == 0 && intervals == (uint32_t)horde_sprites_moments(builder, moment->clip)) {
        memcpy(&records[(size_t)intervals * views], records, views * sizeof *records);
    }
    builder->error_sum += sqrt((double)builder->frames[moment->frame].view_error + moment->motion +
                               horde_sprites_sharing_error(builder, index));
}

static horde_status begin(horde_sprite_builder *builder, horde_error *error) {
    (void)error;
    builder->position_step = position_step(builder);
    encode_constants(builder, builder->sprites->constants);
    encode_clips(builder);
    builder->item_count = builder->moment_count;
    builder->item_cost = 40.0 * builder->view_count + 2.0 * builder->sample_count;
    return HORDE_OK;
}

static horde_status run(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    for (uint32_t i = first; i < end; i++) {
        encode_moment(builder, i);
    }
    return HORDE_OK;
}

const horde_sprite_stage horde_encode_stage = {begin, run};
