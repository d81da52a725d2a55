#include "cli/report.h"

#include "bake/values.h"
#include "base/control_characters.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_NAME_COLUMNS = 40,
    LINE_COLUMNS = 100
};

const report_list report_lists[] = {
    {"meshes", HORDE_NAME_MESH, 0},
    {"joints", HORDE_NAME_JOINT, 0},
    {"materials", HORDE_NAME_MATERIAL, 0},
    {"pieces", HORDE_NAME_PIECE, 0},
    {"variants", HORDE_NAME_VARIANT, 1},
    {"masks", HORDE_NAME_MASK, 1},
    {0},
};

int report_name(FILE *out, const char *name) {
    int characters = 0;
    while (*name) {
        size_t control = horde_control_size(name);
        fputc(control ? '?' : *name, out);
        characters += (*name & 0xC0) != 0x80;
        name += control ? control : 1;
    }
    return characters;
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

static void report_clip(FILE *out, const horde_asset *asset, uint32_t index, int name_columns) {
    const horde_clip *clip = horde_asset_get_clip(asset, index);
    fprintf(out, "%4u  ", index);
    int gap = name_columns - report_name(out, clip->name);
    fprintf(out, "%*s %8.3f %7u %6.2f%%  %s", gap > 0 ? gap : 0, "", clip->duration, clip->frame_count, clip->error,
            clip->loop ? "loop" : "once");
    float speed = hypotf(clip->ground_velocity[0], clip->ground_velocity[2]);
    if (speed > 0) {
        fprintf(out, ", ground speed %.4g", speed);
    }
    const horde_marker *marker = NULL;
    for (uint32_t i = 0; (marker = horde_asset_get_marker(asset, i)) != NULL; i++) {
        if (marker->clip == index) {
            fputs(", marker ", out);
            report_name(out, marker->name);
            fprintf(out, " at %g s", marker->time);
        }
    }
    fputc('\n', out);
}

static void report_clips(FILE *out, const horde_asset *asset) {
    uint32_t count = horde_asset_get_info(asset)->clip_count;
    size_t columns = strlen("name");
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(horde_asset_get_clip(asset, i)->name);
        columns = length > columns && length <= MOST_NAME_COLUMNS ? length : columns;
    }
    fprintf(out, "clip  %-*s  seconds  frames   error  plays\n", (int)columns, "name");
    for (uint32_t i = 0; i < count; i++) {
        report_clip(out, asset, i, (int)columns);
    }
}

static void report_names(FILE *out, const horde_asset *asset, const report_list *list) {
    const char *name = NULL;
    int column = 0;
    for (uint32_t i = list->first; (name = horde_asset_get_name(asset, list->kind, i)) != NULL; i++) {
        if (i == list->first) {
            column = fprintf(out, "%s: ", list->key);
        } else if ((size_t)column + strlen(", ,") + strlen(name) > LINE_COLUMNS) {
            column = fprintf(out, ",\n    ") - (int)strlen(",\n");
        } else {
            column += fprintf(out, ", ");
        }
        column += report_name(out, name);
    }
    fputs(column ? "\n" : "", out);
}

bool report_uses_dye(const horde_asset_info *info, uint32_t slot) {
    for (uint32_t i = 0; info->dyeings && i < info->material_count; i++) {
        const horde_dyeing *dyeing = &info->dyeings[i];
        if (dyeing->slot == slot) {
            return true;
        }
        horde_image mask = dyeing->mask.image == HORDE_NONE ? (horde_image){0} : info->images[dyeing->mask.image];
        for (size_t texel = 0; texel < (size_t)mask.width * mask.height; texel++) {
            if (mask.pixels[texel * 4 + slot - 1]) {
                return true;
            }
        }
    }
    return false;
}

static void report_dyes(FILE *out, const horde_asset_info *info) {
    bool any = false;
    for (uint32_t slot = 1; slot <= HORDE_DYE_SLOTS; slot++) {
        if (report_uses_dye(info, slot)) {
            fprintf(out, "%s%u", any ? ", " : "dye slots: ", slot);
            any = true;
        }
    }
    fputs(any ? "\n" : "", out);
}

void report_asset(FILE *out, const char *path, const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    fprintf(out, "%s: %u vertices (%u animated), %u triangle%s, %.4g units tall\n", path, info->levels[0].vertex_count,
            info->animated_vertex_count, info->levels[0].triangle_count, plural(info->levels[0].triangle_count),
            info->rest_bounds.max[1] - info->rest_bounds.min[1]);
    report_clips(out, asset);
    for (uint32_t i = 1; i < info->level_count; i++) {
        fprintf(out, "%s %u (%.2g%%)%s", i == 1 ? "coarser levels, in triangles (error):" : ",",
                info->levels[i].triangle_count, info->levels[i].error, i + 1 == info->level_count ? "\n" : "");
    }
    for (const report_list *list = report_lists; list->key; list++) {
        report_names(out, asset, list);
    }
    report_dyes(out, info);
    for (uint32_t i = 0; i < info->socket_count; i++) {
        fputs(i ? ", " : "sockets: ", out);
        report_name(out, horde_asset_get_socket_name(asset, i));
        fputs(i + 1 == info->socket_count ? "\n" : "", out);
    }
    fprintf(out, "%u clip%s, %u frame%s stored as %s: %" PRIu64 " bytes (%.2f MiB) of animation\n", info->clip_count,
            plural(info->clip_count), info->frame_count, plural(info->frame_count), horde_store_name(info->store),
            info->animation_bytes, (double)info->animation_bytes / (1 << 20));
}
