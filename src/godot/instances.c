/* HordeCrowd's methods that make, change and play instances. */
#include "godot/crowd.h"
#include "godot/properties.h"

#include <stdlib.h>
#include <string.h>

static horde_crowd *crowd_of(const gd_request *request) {
    return ((gd_crowd *)request->self)->horde;
}

static const horde_asset *asset_of(const gd_request *request) {
    return ((gd_crowd *)request->self)->model->asset;
}

static horde_id id_at(const gd_request *request, size_t argument) {
    return (horde_id)gd_take_int(request->arguments[argument]);
}

static horde_status name_at(const gd_request *request, size_t argument, horde_name_kind kind, uint32_t *index) {
    return gd_read_name(asset_of(request), kind, &request->arguments[argument], index, request->error);
}

/* ---- Playing ---- */

typedef struct play_options {
    const horde_asset *asset;
    horde_play_desc desc;
    bool paused; /* to Horde, a speed of 0 asks for the default */
} play_options;

static horde_status read_play_option(void *context, const char *key, const gd_value *value, horde_error *error) {
    play_options *options = context;
    horde_play_desc *desc = &options->desc;
    if (strcmp(key, "mode") == 0) {
        uint32_t mode = 0;
        HORDE_TRY(gd_read_word(key, value, &mode, error));
        desc->mode = (horde_mode)mode;
        return HORDE_OK;
    }
    if (strcmp(key, "next_clip") == 0) {
        desc->mode = desc->mode ? desc->mode : HORDE_MODE_THEN;
        return gd_read_name(options->asset, HORDE_NAME_CLIP, value, &desc->next_clip, error);
    }
    if (strcmp(key, "mask") == 0) {
        return gd_read_name(options->asset, HORDE_NAME_MASK, value, &desc->mask, error);
    }
    if (strcmp(key, "in_step") == 0) {
        return gd_read(key, value, GD(BOOL), &desc->in_step, sizeof desc->in_step, error);
    }
    float *number = strcmp(key, "fade") == 0        ? &desc->fade
                    : strcmp(key, "next_fade") == 0 ? &desc->next_fade
                    : strcmp(key, "phase") == 0     ? &desc->phase
                    : strcmp(key, "speed") == 0     ? &desc->speed
                                                    : NULL;
    HORDE_TRY(number ? gd_read_float(key, value, number, error) : gd_unknown_option(key, error));
    options->paused |= number == &desc->speed && desc->speed == 0;
    return HORDE_OK;
}

static horde_status play(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]);
    play_options options = {.asset = asset_of(request)};
    HORDE_TRY(name_at(request, 1, HORDE_NAME_CLIP, &options.desc.clip));
    HORDE_TRY(gd_read_options(&request->arguments[2], read_play_option, &options, request->error));
    HORDE_TRY(horde_crowd_play_many(crowd_of(request), ids.items, ids.count, &options.desc, 0, request->error));
    return horde_crowd_set_many(crowd_of(request), ids.items, options.paused ? ids.count : 0,
                                options.desc.mask ? HORDE_MASK_SPEED : HORDE_SPEED, &(float){0}, 0, request->error);
}

static horde_status stop_mask(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]);
    return horde_crowd_stop_mask_many(crowd_of(request), ids.items, ids.count,
                                      (float)gd_take_float(request->arguments[1]), request->error);
}

static horde_status get_playback(gd_request *request) {
    bool masked = gd_take_int(request->arguments[1]);
    horde_instance instance = {0};
    HORDE_TRY((masked ? horde_crowd_get_mask : horde_crowd_get_instance)(crowd_of(request), id_at(request, 0),
                                                                         &instance, request->error));
    gd_value *result = &request->result;
    *result = gd_empty(GD(DICTIONARY));
    if (instance.clip != HORDE_NONE) {
        gd_put(result, "clip", gd_string(horde_asset_get_name(asset_of(request), HORDE_NAME_CLIP, instance.clip)));
        gd_put(result, "mode", gd_int(instance.mode));
        gd_put(result, "time", gd_float(instance.time));
        gd_put(result, "ended", gd_bool(instance.ended));
        gd_put(result, "fade", gd_float(instance.fade));
        gd_put(result, "mask", gd_string(horde_asset_get_name(asset_of(request), HORDE_NAME_MASK, instance.mask)));
        gd_put(result, "mask_weight", gd_float(instance.mask_weight));
    }
    return HORDE_OK;
}

static horde_status set_clip_speed(gd_request *request) {
    uint32_t clip = 0;
    HORDE_TRY(name_at(request, 0, HORDE_NAME_CLIP, &clip));
    return horde_crowd_set_clip_speed(crowd_of(request), clip, (float)gd_take_float(request->arguments[1]),
                                      request->error);
}

static horde_status set_clip_time(gd_request *request) {
    uint32_t clip = 0;
    HORDE_TRY(name_at(request, 0, HORDE_NAME_CLIP, &clip));
    return horde_crowd_set_clip_time(crowd_of(request), clip, gd_take_float(request->arguments[1]), request->error);
}

static horde_status get_clip_time(gd_request *request) {
    uint32_t clip = 0;
    double seconds = 0;
    HORDE_TRY(name_at(request, 0, HORDE_NAME_CLIP, &clip));
    HORDE_TRY(horde_crowd_get_clip_clock(crowd_of(request), clip, &seconds, NULL, request->error));
    request->result = gd_float(seconds);
    return HORDE_OK;
}

static horde_status add_marker(gd_request *request) {
    uint32_t clip = 0;
    char name[1024];
    gd_text(&request->arguments[2], name, sizeof name);
    HORDE_TRY(name_at(request, 0, HORDE_NAME_CLIP, &clip));
    return horde_crowd_add_marker(crowd_of(request), clip, gd_take_float(request->arguments[1]), name, request->error);
}

static horde_status mute_marker(gd_request *request) {
    char name[1024];
    bool named = gd_text(&request->arguments[0], name, sizeof name) > 0;
    return horde_crowd_mute_marker(crowd_of(request), named ? name : NULL, gd_take_int(request->arguments[1]),
                                   request->error);
}

/* ---- Spawning and removing ---- */

typedef struct spawning {
    horde_crowd *crowd;
    play_options play;
    horde_spawn_desc *descs;
    horde_id *ids;
    size_t count;
} spawning;

static horde_status read_spawn_play(void *context, const char *key, const gd_value *value, horde_error *error) {
    spawning *batch = context;
    if (strcmp(key, "clip") == 0) {
        return gd_read_name(batch->play.asset, HORDE_NAME_CLIP, value, &batch->play.desc.clip, error);
    }
    if (strcmp(key, "mode") == 0 || strcmp(key, "next_clip") == 0 || strcmp(key, "next_fade") == 0) {
        return read_play_option(&batch->play, key, value, error);
    }
    return gd_find_property(key, error) ? HORDE_OK : error->status;
}

static horde_status fill_descs(spawning *batch, const gd_property *property, size_t offset, const gd_value *value,
                               horde_error *error) {
    gd_values values = {0};
    horde_status status = gd_read_values(batch->play.asset, property, value, batch->count, &values, error);
    for (size_t index = 0; index < batch->count && status == HORDE_OK; index++) {
        memcpy((char *)&batch->descs[index] + offset, values.items + index * values.stride, property->size);
    }
    gd_values_release(&values);
    return status;
}

/* What a horde_spawn_desc has no plain field for is set once the instances exist. */
static horde_status apply_spawn_option(void *context, const char *key, const gd_value *value, horde_error *error) {
    spawning *batch = context;
    const gd_property *property = gd_find_property(key, &(horde_error){0});
    if (!property || (property->in_spawn != 0) == (batch->descs == NULL)) {
        return HORDE_OK;
    }
    return batch->descs ? fill_descs(batch, property, property->in_spawn, value, error)
                        : gd_set_property(batch->crowd, (gd_ids){batch->ids, batch->count}, property, value, error);
}

static horde_status spawn_batch(spawning *batch, const gd_value *positions, const gd_value *options,
                                horde_error *error) {
    HORDE_TRY(gd_read_options(options, read_spawn_play, batch, error));
    for (size_t index = 0; index < batch->count; index++) {
        batch->descs[index].play = batch->play.desc;
    }
    HORDE_TRY(fill_descs(batch, gd_find_property("position", error), offsetof(horde_spawn_desc, transform.position),
                         positions, error));
    HORDE_TRY(gd_read_options(options, apply_spawn_option, batch, error));
    HORDE_TRY(
        horde_crowd_spawn_many(batch->crowd, batch->descs, batch->count, sizeof *batch->descs, batch->ids, error));
    batch->descs = NULL;
    horde_status status = gd_read_options(options, apply_spawn_option, batch, error);
    if (status != HORDE_OK) {
        horde_crowd_remove_many(batch->crowd, batch->ids, batch->count, NULL);
    }
    return status;
}

static horde_status spawn(gd_request *request) {
    const gd_value *positions = &request->arguments[0];
    bool one = gd_type_of(positions) == GD(VECTOR3);
    size_t count = one ? 1 : gd_size(positions);
    request->result = one ? gd_int(0) : gd_packed(GD(PACKED_INT64_ARRAY), NULL, count);
    horde_spawn_desc *descs = calloc(count + 1, sizeof *descs);
    spawning batch = {.crowd = crowd_of(request),
                      .play.asset = asset_of(request),
                      .descs = descs,
                      .ids = one ? gd_native(&request->result) : gd_writable_items(&request->result),
                      .count = count};
    horde_status status = descs ? spawn_batch(&batch, positions, &request->arguments[1], request->error)
                                : (horde_status)HORDE_OUT_OF_MEMORY(request->error);
    free(descs);
    return status;
}

static horde_status remove_instances(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]);
    return horde_crowd_remove_many(crowd_of(request), ids.items, ids.count, request->error);
}

static horde_status has(gd_request *request) {
    request->result = gd_bool(horde_crowd_has(crowd_of(request), id_at(request, 0)));
    return HORDE_OK;
}

static horde_status get_count(gd_request *request) {
    request->result = gd_int(horde_crowd_get_info(crowd_of(request))->count);
    return HORDE_OK;
}

static horde_status get_ids(gd_request *request) {
    request->result = gd_packed(GD(PACKED_INT64_ARRAY), NULL, horde_crowd_get_info(crowd_of(request))->count);
    horde_crowd_list(crowd_of(request), gd_writable_items(&request->result), gd_size(&request->result));
    return HORDE_OK;
}

/* ---- Properties ---- */

static const gd_property *named_property(const gd_request *request) {
    char name[64];
    gd_text(&request->arguments[1], name, sizeof name);
    return gd_find_property(name, request->error);
}

static horde_status set_values(gd_request *request) {
    const gd_property *property = named_property(request);
    return property ? gd_set_property(crowd_of(request), gd_read_ids(&request->arguments[0]), property,
                                      &request->arguments[2], request->error)
                    : HORDE_ERROR_ARGUMENT;
}

static horde_status get_values(gd_request *request) {
    const gd_property *property = named_property(request);
    const gd_value *ids = &request->arguments[0];
    return property ? gd_get_property(crowd_of(request), gd_read_ids(ids), property, gd_type_of(ids) != GD(INT),
                                      &request->result, request->error)
                    : HORDE_ERROR_ARGUMENT;
}

/* ---- Attachments ---- */

static horde_status attach(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]), children = gd_read_ids(&request->arguments[3]);
    gd_crowd *child_crowd = gd_read_crowd(&request->arguments[2], request->error);
    uint32_t socket = 0;
    HORDE_TRY(child_crowd ? name_at(request, 1, HORDE_NAME_SOCKET, &socket) : HORDE_ERROR_ARGUMENT);
    if (ids.count != children.count) {
        return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "there are %zu parents and %zu children", ids.count,
                          children.count);
    }
    gd_note_node(&child_crowd->relatives, request->self);
    return horde_crowd_attach_many(crowd_of(request), ids.items, ids.count, socket, child_crowd->horde, children.items,
                                   request->error);
}

static horde_status detach(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]);
    return horde_crowd_detach_many(crowd_of(request), ids.items, ids.count, request->error);
}

static horde_status get_attachment(gd_request *request) {
    horde_attachment attachment = {0};
    HORDE_TRY(horde_crowd_get_attachment(crowd_of(request), id_at(request, 0), &attachment, request->error));
    gd_value *result = &request->result;
    *result = gd_empty(GD(DICTIONARY));
    if (attachment.crowd) {
        const horde_asset *asset = horde_crowd_get_info(attachment.crowd)->asset;
        gd_put(result, "crowd", gd_find_crowd(&((gd_crowd *)request->self)->relatives, attachment.crowd));
        gd_put(result, "id", gd_int((int64_t)attachment.id));
        gd_put(result, "socket", gd_string(horde_asset_get_socket_name(asset, attachment.socket)));
        gd_put(result, "offset", gd_transform_value(&attachment.offset));
    }
    return HORDE_OK;
}

const gd_method gd_instance_methods[] = {
    {"spawn", spawn},
    {"spawn_many", spawn},
    {"remove", remove_instances},
    {"remove_many", remove_instances},
    {"has", has},
    {"get_count", get_count},
    {"get_ids", get_ids},
    {"set_value", set_values},
    {"set_many", set_values},
    {"get_value", get_values},
    {"get_many", get_values},
    {"play", play},
    {"play_many", play},
    {"stop_mask", stop_mask},
    {"stop_mask_many", stop_mask},
    {"get_playback", get_playback},
    {"set_clip_speed", set_clip_speed},
    {"set_clip_time", set_clip_time},
    {"get_clip_time", get_clip_time},
    {"add_marker", add_marker},
    {"mute_marker", mute_marker},
    {"attach", attach},
    {"attach_many", attach},
    {"detach", detach},
    {"detach_many", detach},
    {"get_attachment", get_attachment},
    {0},
};
