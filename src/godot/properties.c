#include "godot/properties.h"

#include "godot/asset.h"

#include <stdlib.h>
#include <string.h>

/* Horde has calls of their own for the user's number. */
#define USER ((horde_property)31)

#define FLOATS(name, id, count, one, many, in_spawn)                                                                   \
    { name, (count) * sizeof(float), id, GD(one), GD(many), true, in_spawn }
#define NUMBER(name, id, in_spawn) FLOATS(name, id, 1, FLOAT, PACKED_FLOAT32_ARRAY, in_spawn)
#define OTHER(name, id, size, one, many)                                                                               \
    { name, size, id, GD(one), GD(many), false, 0 }
#define SPAWN(field) offsetof(horde_spawn_desc, field)

static const gd_property properties[] = {
    FLOATS("position", HORDE_POSITION, 3, VECTOR3, PACKED_VECTOR3_ARRAY, 0),
    NUMBER("yaw", HORDE_YAW, SPAWN(yaw)),
    FLOATS("place", HORDE_PLACE, 4, VECTOR4, PACKED_VECTOR4_ARRAY, 0),
    OTHER("rotation", HORDE_ROTATION, 4 * sizeof(float), QUATERNION, ARRAY),
    OTHER("scale", HORDE_SCALE, 3 * sizeof(float), VECTOR3, PACKED_VECTOR3_ARRAY),
    OTHER("transform", HORDE_TRANSFORM, sizeof(horde_transform), TRANSFORM3D, ARRAY),
    FLOATS("velocity", HORDE_VELOCITY, 3, VECTOR3, PACKED_VECTOR3_ARRAY, SPAWN(velocity)),
    NUMBER("turn_rate", HORDE_TURN_RATE, SPAWN(turn_rate)),
    FLOATS("motion", HORDE_MOTION, 8, PACKED_FLOAT32_ARRAY, PACKED_FLOAT32_ARRAY, 0),
    NUMBER("speed", HORDE_SPEED, 0),
    NUMBER("phase", HORDE_PHASE, SPAWN(play.phase)),
    OTHER("tint", HORDE_TINT, 3 * sizeof(float), COLOR, PACKED_COLOR_ARRAY),
    FLOATS("custom", HORDE_CUSTOM, 4, VECTOR4, PACKED_VECTOR4_ARRAY, 0),
    OTHER("pieces", HORDE_PIECES, sizeof(uint64_t), PACKED_STRING_ARRAY, ARRAY),
    OTHER("variant", HORDE_VARIANT, sizeof(uint32_t), STRING, PACKED_STRING_ARRAY),
    OTHER("dyes", HORDE_DYES, sizeof(float[HORDE_DYE_SLOTS][4]), PACKED_COLOR_ARRAY, ARRAY),
    OTHER("layers", HORDE_LAYERS, sizeof(uint32_t), INT, PACKED_INT64_ARRAY),
    FLOATS("aim", HORDE_AIM, 2, VECTOR2, PACKED_VECTOR2_ARRAY, 0),
    NUMBER("mask_speed", HORDE_MASK_SPEED, 0),
    NUMBER("mask_phase", HORDE_MASK_PHASE, 0),
    OTHER("mute", HORDE_MUTE, sizeof(uint32_t), INT, PACKED_INT64_ARRAY),
    OTHER("user", USER, sizeof(uint64_t), INT, PACKED_INT64_ARRAY),
};

const gd_property *gd_find_property(const char *name, horde_error *error) {
    const gd_property *end = properties + sizeof properties / sizeof *properties;
    for (const gd_property *property = properties; property < end; property++) {
        if (strcmp(property->name, name) == 0) {
            return property;
        }
    }
    horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no property `%.60s`; there are", name);
    for (const gd_property *property = properties; property < end; property++) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, " %s%s", property->name,
                 property + 1 < end ? "," : "");
    }
    return NULL;
}

/* ---- From Godot ---- */

/* Godot's colours are sRGB, and Horde's are linear. */
static horde_status read_color(const char *name, const gd_value *value, float *channels, size_t count,
                               horde_error *error) {
    float color[4] = {0};
    HORDE_TRY(gd_read(name, value, GD(COLOR), color, sizeof color, error));
    gd_take(gd_then(gd_make(GD(COLOR), color), "srgb_to_linear"), channels, count * sizeof(float));
    return HORDE_OK;
}

/* To Horde, a scale of 0 asks for the default, and -0 is none. */
static void keep_zeros(float scale[3]) {
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = scale[axis] == 0 ? -0.0F : scale[axis];
    }
}

static horde_status read_transform(const gd_value *value, horde_transform *transform, horde_error *error) {
    gd_transform given = {0};
    HORDE_TRY(gd_read("transform", value, GD(TRANSFORM3D), &given, sizeof given, error));
    gd_value basis = gd_make(GD(BASIS), given.rows);
    memcpy(transform->position, given.origin, sizeof given.origin);
    gd_take(gd_ask(&basis, "get_scale"), transform->scale, sizeof transform->scale);
    if (transform->scale[0] == 0) { /* all three are, if the basis is flat, and it then has no rotation to find */
        gd_assign(&basis, gd_empty(GD(BASIS)));
    }
    gd_take(gd_then(basis, "get_rotation_quaternion"), transform->rotation, sizeof transform->rotation);
    keep_zeros(transform->scale);
    return HORDE_OK;
}

static horde_status read_scale(const gd_value *value, float scale[3], horde_error *error) {
    if (gd_read_float("scale", value, scale, NULL) == HORDE_OK) {
        scale[1] = scale[2] = scale[0];
    } else {
        HORDE_TRY(gd_read("scale", value, GD(VECTOR3), scale, 3 * sizeof(float), error));
    }
    keep_zeros(scale);
    return HORDE_OK;
}

static bool is_list(const gd_value *value) {
    return gd_type_of(value) >= GD(ARRAY);
}

/* Pieces and dyes are lists, or one item. */
static horde_status read_list(const horde_asset *asset, const gd_property *property, const gd_value *value, void *out,
                              horde_error *error) {
    size_t count = is_list(value) ? gd_size(value) : 1;
    if (property->id == HORDE_DYES && count > HORDE_DYE_SLOTS) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "`dyes` takes up to %d colours", HORDE_DYE_SLOTS);
    }
    horde_status status = HORDE_OK;
    for (size_t index = 0; index < count && status == HORDE_OK; index++) {
        gd_value item = is_list(value) ? gd_item(value, index) : gd_copy(value);
        uint32_t piece = 0;
        if (property->id == HORDE_DYES) {
            status = read_color("dyes", &item, (float *)out + 4 * index, 4, error);
        } else if ((status = gd_read_name(asset, HORDE_NAME_PIECE, &item, &piece, error)) == HORDE_OK) {
            *(uint64_t *)out |= (uint64_t)1 << piece;
        }
        gd_free(item);
    }
    return status;
}

/* `out` starts as zeros. */
static horde_status read_one(const horde_asset *asset, const gd_property *property, const gd_value *value, void *out,
                             horde_error *error) {
    switch (property->id) {
    case HORDE_SCALE:
        return read_scale(value, out, error);
    case HORDE_TRANSFORM:
        return read_transform(value, out, error);
    case HORDE_TINT:
        return read_color(property->name, value, out, 3, error);
    case HORDE_PIECES:
    case HORDE_DYES:
        return read_list(asset, property, value, out, error);
    case HORDE_VARIANT:
        return gd_read_name(asset, HORDE_NAME_VARIANT, value, out, error);
    case HORDE_LAYERS:
    case HORDE_MUTE:
        return gd_read_word(property->name, value, out, error);
    case HORDE_MOTION:
        return gd_wrong_type(property->name, "a PackedFloat32Array", value, error);
    default:
        return property->one == GD(FLOAT) ? gd_read_float(property->name, value, out, error)
                                          : gd_read(property->name, value, property->one, out, property->size, error);
    }
}

static bool has_one_for_each(const gd_property *property, const gd_value *value) {
    if (!is_list(value) || property->one < GD(ARRAY)) {
        return is_list(value);
    }
    gd_value first = gd_size(value) ? gd_item(value, 0) : (gd_value){0};
    bool nested = is_list(&first);
    gd_free(first);
    return nested;
}

static horde_status wrong_count(const gd_property *property, size_t wanted, size_t given, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "`%s` needs a list of %zu here, and has %zu", property->name, wanted,
                      given);
}

horde_status gd_read_values(const horde_asset *asset, const gd_property *property, const gd_value *value, size_t count,
                            gd_values *values, horde_error *error) {
    gd_type type = gd_type_of(value);
    if (property->is_floats && (type == property->many || type == GD(PACKED_FLOAT32_ARRAY))) {
        size_t width = type == GD(PACKED_FLOAT32_ARRAY) ? property->size / sizeof(float) : 1, given = gd_size(value);
        bool shared = property->id == HORDE_MOTION && given == width;
        *values = (gd_values){.items = gd_items(value), .stride = shared ? 0 : property->size};
        return shared || given == count * width ? HORDE_OK : wrong_count(property, count * width, given, error);
    }
    bool each = has_one_for_each(property, value);
    char *items = calloc(each ? count + 1 : 1, property->size);
    *values = (gd_values){.items = items, .stride = each ? property->size : 0, .owned = items};
    if (!items) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    if (!each) {
        return read_one(asset, property, value, items, error);
    }
    horde_status status = gd_size(value) == count ? HORDE_OK : wrong_count(property, count, gd_size(value), error);
    for (size_t index = 0; index < count && status == HORDE_OK; index++) {
        gd_value item = gd_item(value, index);
        status = read_one(asset, property, &item, items + index * property->size, error);
        gd_free(item);
    }
    return status;
}

void gd_values_release(gd_values *values) {
    free(values->owned);
    *values = (gd_values){0};
}

static horde_status set_users(horde_crowd *crowd, gd_ids ids, const gd_values *values, horde_error *error) {
    for (size_t index = 0; index < ids.count; index++) { /* so that it sets all or none */
        HORDE_TRY(horde_crowd_get_instance(crowd, ids.items[index], &(horde_instance){0}, error));
    }
    for (size_t index = 0; index < ids.count; index++) {
        uint64_t user = 0;
        memcpy(&user, values->items + index * values->stride, sizeof user);
        HORDE_TRY(horde_crowd_set_user(crowd, ids.items[index], user, error));
    }
    return HORDE_OK;
}

horde_status gd_set_property(horde_crowd *crowd, gd_ids ids, const gd_property *property, const gd_value *value,
                             horde_error *error) {
    gd_values values = {0};
    horde_status status =
        gd_read_values(horde_crowd_get_info(crowd)->asset, property, value, ids.count, &values, error);
    if (status == HORDE_OK && ids.count > 0) {
        status = property->id == USER ? set_users(crowd, ids, &values, error)
                                      : horde_crowd_set_many(crowd, ids.items, ids.count, property->id, values.items,
                                                             values.stride, error);
    }
    gd_values_release(&values);
    return status;
}

/* ---- To Godot ---- */

gd_value gd_transform_value(const horde_transform *transform) {
    gd_transform result = {0};
    gd_take(gd_convert(GD(BASIS), gd_make(GD(QUATERNION), transform->rotation)), result.rows, sizeof result.rows);
    for (int index = 0; index < 9; index++) {
        result.rows[index / 3][index % 3] *= transform->scale[index % 3];
    }
    memcpy(result.origin, transform->position, sizeof result.origin);
    return gd_make(GD(TRANSFORM3D), &result);
}

static gd_value color_value(const float *linear, float alpha) {
    return gd_then(gd_make(GD(COLOR), (float[]){linear[0], linear[1], linear[2], alpha}), "linear_to_srgb");
}

static gd_value list_value(const horde_asset *asset, const gd_property *property, const void *in) {
    gd_value list = gd_empty(property->one);
    for (uint32_t index = 0; index < HORDE_MAX_PIECES; index++) {
        if (property->id == HORDE_DYES && index < HORDE_DYE_SLOTS) {
            const float *dye = (const float *)in + 4 * index;
            gd_do(&list, "append", color_value(dye, dye[3]));
        } else if (property->id == HORDE_PIECES && *(const uint64_t *)in >> index & 1) {
            gd_do(&list, "append", gd_string(horde_asset_get_name(asset, HORDE_NAME_PIECE, index)));
        }
    }
    return list;
}

static gd_value one_value(const horde_asset *asset, const gd_property *property, const void *in) {
    switch (property->id) {
    case HORDE_TRANSFORM:
        return gd_transform_value(in);
    case HORDE_TINT:
        return color_value(in, 1);
    case HORDE_PIECES:
    case HORDE_DYES:
        return list_value(asset, property, in);
    case HORDE_VARIANT:
        return gd_string(horde_asset_get_name(asset, HORDE_NAME_VARIANT, *(const uint32_t *)in));
    case HORDE_LAYERS:
    case HORDE_MUTE:
        return gd_int(*(const uint32_t *)in);
    case HORDE_MOTION:
        return gd_packed(property->one, in, property->size / sizeof(float));
    default:
        return property->one == GD(FLOAT) ? gd_float(*(const float *)in) : gd_make(property->one, in);
    }
}

static horde_status fetch(horde_crowd *crowd, gd_ids ids, const gd_property *property, void *out, horde_error *error) {
    if (property->id != USER) {
        return horde_crowd_get_many(crowd, ids.items, ids.count, property->id, out, property->size, error);
    }
    for (size_t index = 0; index < ids.count; index++) {
        horde_instance instance = {0};
        HORDE_TRY(horde_crowd_get_instance(crowd, ids.items[index], &instance, error));
        ((uint64_t *)out)[index] = instance.user;
    }
    return HORDE_OK;
}

horde_status gd_get_property(horde_crowd *crowd, gd_ids ids, const gd_property *property, bool as_list,
                             gd_value *result, horde_error *error) {
    const horde_asset *asset = horde_crowd_get_info(crowd)->asset;
    char *items = calloc(ids.count + 1, property->size);
    horde_status status = items ? fetch(crowd, ids, property, items, error) : (horde_status)HORDE_OUT_OF_MEMORY(error);
    if (status == HORDE_OK && !as_list) {
        *result = one_value(asset, property, items);
    } else if (status == HORDE_OK && property->is_floats) {
        size_t width = property->many == GD(PACKED_FLOAT32_ARRAY) ? property->size / sizeof(float) : 1;
        *result = gd_packed(property->many, items, ids.count * width);
    } else if (status == HORDE_OK) {
        *result = gd_empty(property->many);
        for (size_t index = 0; index < ids.count; index++) {
            gd_do(result, "append", one_value(asset, property, items + index * property->size));
        }
    }
    free(items);
    return status;
}
