/* The names of an asset's clips, sockets, pieces and so on, and finding one by its name. */
#include "asset/reader.h"
#include "base/name_list.h"

/* What number 0 is called, in the kinds whose stored names count from 1. */
static const char *const zero_names[HORDE_NAME_KINDS] = {
    [HORDE_NAME_VARIANT] = "default",
    [HORDE_NAME_MASK] = "body",
};

void horde_count_names(const horde_contents *contents, uint32_t starts[HORDE_NAME_KINDS + 1]) {
    for (uint32_t kind = 0, at = 0; kind <= HORDE_NAME_KINDS; kind++) {
        while (at < contents->name_count && contents->names[at].kind < kind) {
            at++;
        }
        starts[kind] = at;
    }
}

const char *horde_asset_get_name(const horde_asset *asset, horde_name_kind kind, uint32_t index) {
    if (kind == HORDE_NAME_CLIP) {
        return index < asset->info.clip_count ? asset->clips[index].name : NULL;
    }
    if (kind == HORDE_NAME_SOCKET) {
        return index < asset->info.socket_count ? asset->contents.text + asset->contents.socket_names[index] : NULL;
    }
    if ((unsigned)kind >= HORDE_NAME_KINDS) {
        return NULL;
    }
    if (zero_names[kind] && index-- == 0) {
        return zero_names[kind];
    }
    uint32_t first = asset->name_starts[kind];
    return index < asset->name_starts[kind + 1] - first
               ? asset->contents.text + asset->contents.names[first + index].name
               : NULL;
}

uint32_t horde_asset_find(const horde_asset *asset, horde_name_kind kind, const char *name, horde_error *error) {
    static const char *const nouns[] = {"clip", "socket", "piece", "variant", "mask", "mesh", "joint", "material"};
    if (!asset || !name || (unsigned)kind >= HORDE_NAME_KINDS) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the asset or the name is NULL, or there is no such kind of name");
        return HORDE_NONE;
    }
    /* A baked name wins over the built-in one. */
    const char *zero = zero_names[kind], *known;
    for (uint32_t index = zero != NULL; (known = horde_asset_get_name(asset, kind, index)) != NULL; index++) {
        if (strcmp(known, name) == 0) {
            return index;
        }
    }
    if (zero && strcmp(zero, name) == 0) {
        return 0;
    }
    horde_name_list list = {0};
    for (uint32_t index = 0; error && (known = horde_asset_get_name(asset, kind, index)) != NULL; index++) {
        horde_name_list_add(&list, known);
    }
    horde_set_error(error, HORDE_ERROR_ARGUMENT, "there is no %s '%.200s': the asset has %s", nouns[kind], name,
                    list.length ? list.text : "none");
    return HORDE_NONE;
}

const char *horde_asset_get_socket_name(const horde_asset *asset, uint32_t socket) {
    return horde_asset_get_name(asset, HORDE_NAME_SOCKET, socket);
}

uint32_t horde_asset_find_clip(const horde_asset *asset, const char *name) {
    return horde_asset_find(asset, HORDE_NAME_CLIP, name, NULL);
}

uint32_t horde_asset_find_socket(const horde_asset *asset, const char *name) {
    return horde_asset_find(asset, HORDE_NAME_SOCKET, name, NULL);
}
