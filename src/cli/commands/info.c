/* horde info: what an asset holds, for people or as JSON. */
#include "bake/values.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/report.h"
#include "stage/output.h"

#include <horde/render.h>

#include <math.h>
#include <stdlib.h>

typedef struct arguments {
    const char *path;
    bool json;
} arguments;

enum {
    KEY_JSON = 0x100
};

static error_t parse(int key, char *argument, struct argp_state *state) {
    (void)argument;
    arguments *self = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &self->path;
    }
    self->json |= key == KEY_JSON;
    return key == KEY_JSON ? 0 : ARGP_ERR_UNKNOWN;
}

/* Like json_pack, these give NULL when memory runs out, and take over the values that they are given. */
static json_t *append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static json_t *bounds_json(const horde_bounds *bounds) {
    return json_pack("{so so}", "min", horde_vector_json(bounds->min), "max", horde_vector_json(bounds->max));
}

static json_t *clip_json(const horde_asset *asset, uint32_t index) {
    const horde_clip *clip = horde_asset_get_clip(asset, index);
    json_t *markers = json_array();
    const horde_marker *marker = NULL;
    for (uint32_t i = 0; (marker = horde_asset_get_marker(asset, i)) != NULL; i++) {
        if (marker->clip == index) {
            markers = append(markers, json_pack("{ss sf}", "name", marker->name, "time", marker->time));
        }
    }
    /* clang-format off */
    return json_pack("{ss sf sf sb sI sf sf so so sf so}",
                     "name", clip->name,
                     "start", clip->start,
                     "duration", clip->duration,
                     "loop", clip->loop,
                     "frames", (json_int_t)clip->frame_count,
                     "error", clip->error,
                     "ground_speed", hypotf(clip->ground_velocity[0], clip->ground_velocity[2]),
                     "ground_velocity", horde_vector_json(clip->ground_velocity),
                     "bounds", bounds_json(&clip->bounds),
                     "radius", clip->radius,
                     "markers", markers);
    /* clang-format on */
}

static json_t *asset_json(const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    json_t *clips = json_array();
    json_t *levels = json_array();
    json_t *sockets = json_array();
    float error = 0;
    for (uint32_t i = 0; i < info->clip_count; i++) {
        clips = append(clips, clip_json(asset, i));
        error = fmaxf(error, horde_asset_get_clip(asset, i)->error);
    }
    for (const horde_level *level = info->levels; level < info->levels + info->level_count; level++) {
        levels = append(levels, json_pack("{sI sI sf}", "triangles", (json_int_t)level->triangle_count, "vertices",
                                          (json_int_t)level->vertex_count, "error", level->error));
    }
    for (uint32_t i = 0; i < info->socket_count; i++) {
        sockets = append(sockets, json_string(horde_asset_get_socket_name(asset, i)));
    }
    /* clang-format off */
    return json_pack("{sI sI sI ss sI sI sI sI sI sf sf so so so so so}",
                     "vertices", (json_int_t)info->levels[0].vertex_count,
                     "triangles", (json_int_t)info->levels[0].triangle_count,
                     "animation_bytes", (json_int_t)info->animation_bytes,
                     "store", horde_store_name(info->store),
                     "animated_vertices", (json_int_t)info->animated_vertex_count,
                     "frames", (json_int_t)info->frame_count,
                     "joints", (json_int_t)info->joint_count,
                     "materials", (json_int_t)info->material_count,
                     "images", (json_int_t)info->image_count,
                     "error", error,
                     "size", info->size,
                     "rest_bounds", bounds_json(&info->rest_bounds),
                     "bounds", bounds_json(&info->bounds),
                     "sockets", sockets,
                     "clips", clips,
                     "lods", levels);
    /* clang-format on */
}

/* The renderer knows which uses of an image share a texture. Its first texture is not the asset's. */
static json_t *texture_bytes_json(const horde_asset *asset) {
    horde_crowd *crowd = horde_crowd_create(asset, NULL, NULL);
    horde_renderer_desc any_format = {.image_formats = UINT32_MAX};
    horde_renderer *renderer = crowd ? horde_renderer_create(crowd, &any_format, NULL) : NULL;
    const horde_renderer_info *info = renderer ? horde_renderer_get_info(renderer) : NULL;
    json_int_t bytes = 0;
    for (uint32_t i = 1; info && i < info->texture_count; i++) {
        bytes += (json_int_t)info->textures[i].gpu_bytes;
    }
    horde_renderer_destroy(renderer);
    horde_crowd_destroy(crowd);
    return info ? json_integer(bytes) : NULL;
}

/* Each list of names is under "names", and at the top as well unless a count has its key there. */
static json_t *add_variety(json_t *root, const horde_asset *asset) {
    json_t *names = json_object();
    json_t *slots = json_array();
    bool failed = false;
    for (const report_list *list = report_lists; list->key; list++) {
        json_t *array = json_array();
        const char *name = NULL;
        for (uint32_t i = list->first; (name = horde_asset_get_name(asset, list->kind, i)) != NULL; i++) {
            array = append(array, json_string(name));
        }
        failed |= !json_object_get(root, list->key) && json_object_set(root, list->key, array) != 0;
        failed |= json_object_set_new(names, list->key, array) != 0;
    }
    for (uint32_t slot = 1; slot <= HORDE_DYE_SLOTS; slot++) {
        slots = report_uses_dye(horde_asset_get_info(asset), slot) ? append(slots, json_integer(slot)) : slots;
    }
    failed |= json_object_set_new(root, "names", names) != 0;
    failed |= json_object_set_new(root, "dye_slots", slots) != 0;
    failed |= json_object_set_new(root, "texture_bytes", texture_bytes_json(asset)) != 0;
    if (failed) {
        json_decref(root);
    }
    return failed ? NULL : root;
}

static int run(int argc, char **argv) {
    static const struct argp_option flags[] = {{"json", KEY_JSON, NULL, 0, "Print JSON", 0}, {0}};
    static const struct argp_child children[] = {{&load_file_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Lists the clips, levels, names and sizes of a .horde file, or of a model as it would be baked.",
        .children = children,
    };
    arguments self = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &self);
    horde_error error;
    horde_asset *asset = load_asset(self.path, NULL, &error);
    if (!asset) {
        return command_fail(&error);
    }
    horde_status status = HORDE_OK;
    if (self.json) {
        status = horde_print_json(add_variety(asset_json(asset), asset), HORDE_FLOAT_DIGITS, &error);
    } else {
        report_asset(stdout, self.path, asset);
    }
    horde_asset_destroy(asset);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command info_command = {"info", "List what a baked file holds", run};
