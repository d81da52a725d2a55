/* Checking, setting and reading what lives in side streams: pieces, variant, layers, dyes and custom data. */
#include "crowd/crowd.h"

#include "tables/looks.h"

#include <horde/render.h>

enum {
    DYE_FLOATS = 4 * HORDE_DYE_SLOTS
};

static horde_stream_kind stream_of(horde_property property) {
    return property == HORDE_CUSTOM ? HORDE_STREAM_CUSTOM
           : property == HORDE_DYES ? HORDE_STREAM_DYES
                                    : HORDE_STREAM_LOOK;
}

size_t horde_look_size(horde_property property) {
    static const size_t sizes[] = {[HORDE_CUSTOM] = sizeof(float[4]),
                                   [HORDE_PIECES] = sizeof(uint64_t),
                                   [HORDE_VARIANT] = sizeof(uint32_t),
                                   [HORDE_DYES] = sizeof(float[DYE_FLOATS]),
                                   [HORDE_LAYERS] = sizeof(uint32_t)};
    return (size_t)property < sizeof sizes / sizeof *sizes ? sizes[property] : 0;
}

typedef union look_value {
    float floats[DYE_FLOATS];
    uint64_t pieces;
    uint32_t word;
} look_value;

/* A caller's array need not be aligned. */
static look_value value_at(horde_property property, const void *bytes) {
    look_value value = {{0}};
    memcpy(&value, bytes, horde_look_size(property));
    return value;
}

static horde_status check(const horde_asset_info *info, horde_property property, const look_value *value,
                          horde_error *error) {
    if (property == HORDE_PIECES && info->piece_count < HORDE_MAX_PIECES && value->pieces >> info->piece_count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "pieces takes a bit for each piece, and the asset has %u",
                          (unsigned)info->piece_count);
    }
    if (property == HORDE_VARIANT && value->word >= info->variant_count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "there is no variant %lu: the asset's last is %u",
                          (unsigned long)value->word, (unsigned)info->variant_count - 1);
    }
    if (property == HORDE_DYES && !horde_all_within(value->floats, DYE_FLOATS, 0, 1)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "dyes takes numbers from 0 to 1");
    }
    if (property == HORDE_CUSTOM && !horde_all_finite(value->floats, 4)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "custom takes numbers from %g to %g", -HORDE_MAX_MAGNITUDE,
                          HORDE_MAX_MAGNITUDE);
    }
    return HORDE_OK;
}

static bool is_default(horde_property property, const look_value *value) {
    look_value usual = {{0}};
    usual.word = property == HORDE_LAYERS;
    return memcmp((const void *)value, (const void *)&usual, horde_look_size(property)) == 0;
}

horde_status horde_prepare_looks(horde_crowd *crowd, horde_property property, const void *values, size_t count,
                                 size_t stride, horde_error *error) {
    bool needed = false;
    for (size_t i = 0; i < count; i++) {
        look_value value = value_at(property, horde_element(values, i, stride));
        HORDE_TRY(check(&crowd->info.asset->info, property, &value, error));
        needed |= !is_default(property, &value);
    }
    if (needed && !horde_stream_enable(&crowd->tables, stream_of(property))) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    crowd->tables.shader |= needed && stream_of(property) == HORDE_STREAM_LOOK ? HORDE_SHADER_LOOKS : 0;
    return HORDE_OK;
}

void horde_set_look(horde_tables *tables, uint32_t slot, horde_property property, const void *bytes) {
    if (!tables->streams[stream_of(property)].rows.capacity) {
        return; /* it is the default */
    }
    look_value value = value_at(property, bytes);
    horde_look_row look = horde_slot_look(tables, slot);
    horde_texel dyes = {{0}};
    switch (property) {
    case HORDE_CUSTOM:
        horde_stream_write(tables, HORDE_STREAM_CUSTOM, slot, value.floats);
        return;
    case HORDE_DYES:
        for (int i = 0; i < DYE_FLOATS; i++) {
            float number = i % 4 == 3 ? value.floats[i] : sqrtf(value.floats[i]);
            dyes.words[i / 4] |= (uint32_t)lrintf(number * UINT8_MAX) << i % 4 * 8;
        }
        horde_stream_write(tables, HORDE_STREAM_DYES, slot, &dyes);
        return;
    case HORDE_PIECES:
        look.pieces[0] = (uint32_t)value.pieces;
        look.pieces[1] = (uint32_t)(value.pieces >> 32);
        break;
    case HORDE_VARIANT:
        look.variant = value.word;
        break;
    default:
        look.layers = value.word ^ 1;
    }
    horde_write_look(tables, slot, look);
}

void horde_get_look(const horde_tables *tables, uint32_t slot, horde_property property, void *bytes) {
    horde_look_row look = horde_slot_look(tables, slot);
    horde_texel texel;
    horde_stream_read(tables, stream_of(property), slot, &texel);
    look_value value = {.pieces = horde_look_pieces(look)};
    if (property == HORDE_CUSTOM) {
        memcpy(value.floats, &texel, sizeof texel);
    } else if (property == HORDE_VARIANT || property == HORDE_LAYERS) {
        value.word = property == HORDE_VARIANT ? look.variant : look.layers ^ 1;
    }
    for (int i = 0; property == HORDE_DYES && i < DYE_FLOATS; i++) {
        float number = (float)(texel.words[i / 4] >> i % 4 * 8 & UINT8_MAX) / UINT8_MAX;
        value.floats[i] = i % 4 == 3 ? number : number * number;
    }
    memcpy(bytes, &value, horde_look_size(property));
}

/* The fields of a horde_look. */
static const struct {
    horde_property property;
    size_t offset;
} fields[] = {{HORDE_PIECES, offsetof(horde_look, pieces)},
              {HORDE_VARIANT, offsetof(horde_look, variant)},
              {HORDE_DYES, offsetof(horde_look, dyes)},
              {HORDE_CUSTOM, offsetof(horde_look, custom)},
              {HORDE_LAYERS, offsetof(horde_look, layers)}};

static horde_look with_layers(const horde_look *look) {
    horde_look whole = *look;
    whole.layers = look->hidden ? 0 : look->layers ? look->layers : 1;
    return whole;
}

horde_status horde_prepare_spawn_look(horde_crowd *crowd, const horde_look *look, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(look, "horde_look", error));
    horde_look whole = with_layers(look);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        HORDE_TRY(horde_prepare_looks(crowd, fields[i].property, (const char *)&whole + fields[i].offset, 1, 0, error));
    }
    return HORDE_OK;
}

void horde_write_spawn_look(horde_tables *tables, uint32_t slot, const horde_look *look) {
    horde_look whole = with_layers(look);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        horde_set_look(tables, slot, fields[i].property, (const char *)&whole + fields[i].offset);
    }
}
