#include "cli/load.h"

#include "bake/extension.h"
#include "bake/values.h"
#include "base/error.h"
#include "base/name_list.h"
#include "cli/messages.h"
#include "cli/paths.h"

#include <stdlib.h>

static error_t parse_file(int key, char *argument, struct argp_state *state) {
    const char **path = state->input;
    if (key == ARGP_KEY_NO_ARGS || (key == ARGP_KEY_ARG && *path)) {
        argp_error(state, "give one FILE");
    }
    if (key != ARGP_KEY_ARG) {
        return ARGP_ERR_UNKNOWN;
    }
    *path = argument;
    return 0;
}

const struct argp load_file_argp = {.parser = parse_file, .args_doc = "FILE"};

horde_asset *load_asset(const char *path, const char *output, horde_error *error) {
    if (path_is_baked(path)) {
        return horde_asset_load(path, NULL, error);
    }
    horde_bake_desc desc = {.output = output};
    if (horde_is_recipe(path)) {
        desc.recipe = path;
    } else {
        desc.inputs = (horde_names){&path, 1};
    }
    messages_attach(&desc);
    return horde_bake(&desc, error);
}

horde_status load_find_clip(const horde_asset *asset, const char *path, const char *argument, uint32_t *clip,
                            horde_error *error) {
    uint32_t count = horde_asset_get_info(asset)->clip_count;
    unsigned long long found = !argument                  ? 0
                               : horde_is_index(argument) ? strtoull(argument, NULL, 10)
                                                          : horde_asset_find_clip(asset, argument);
    if (found < count) {
        *clip = (uint32_t)found;
        return HORDE_OK;
    }
    horde_name_list list = {0};
    for (uint32_t i = 0; i < count; i++) {
        horde_name_list_add(&list, horde_asset_get_clip(asset, i)->name);
    }
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: there is no clip '%s'; clips 0 to %u are %s", path,
                      argument ? argument : "0", count - 1, list.text);
}

horde_status load_check_level(const horde_asset *asset, const char *path, uint32_t level, horde_error *error) {
    uint32_t count = horde_asset_get_info(asset)->level_count;
    if (level >= count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: there is no level %u; the levels are 0 to %u", path, level,
                          count - 1);
    }
    return HORDE_OK;
}
