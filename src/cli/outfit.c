#include "cli/outfit.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    KEY_PIECE = 0x4300,
    KEY_NO_PIECES,
    KEY_VARIANT
};

static const struct argp_option flags[] = {
    {"piece", KEY_PIECE, "NAME", 0, "Wear only the pieces named; may be repeated (default: all)", 0},
    {"no-pieces", KEY_NO_PIECES, NULL, 0, "Wear none", 0},
    {"variant", KEY_VARIANT, "NAME", 0, "Use a variant's materials (default: the model's own)", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state) {
    outfit_options *options = state->input;
    switch (key) {
    case KEY_PIECE:
        if (options->piece_count == HORDE_MAX_PIECES) {
            argp_error(state, "--piece may be given %d times at most", HORDE_MAX_PIECES);
            return EINVAL;
        }
        options->pieces[options->piece_count++] = argument;
        return 0;
    case KEY_NO_PIECES:
        options->no_pieces = true;
        return 0;
    case KEY_VARIANT:
        options->variant = argument;
        return 0;
    case ARGP_KEY_END:
        if (options->no_pieces && options->piece_count) {
            argp_error(state, "give --piece or --no-pieces, not both");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp outfit_options_argp = {.options = flags, .parser = parse};

static horde_status find(const horde_asset *asset, const char *path, horde_name_kind kind, const char *name,
                         uint32_t *index, horde_error *error) {
    horde_error cause = {0};
    *index = horde_asset_find(asset, kind, name, &cause);
    return *index != HORDE_NONE ? HORDE_OK : HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: %s", path, cause.message);
}

/* Copies the worn parts, with indices that count from the level's first vertex. */
static void add_parts(outfit *self, const horde_asset_info *info, const horde_level *level, uint64_t pieces,
                      uint32_t variant) {
    const uint32_t *materials = variant ? info->variant_materials + (size_t)(variant - 1) * info->material_count : NULL;
    for (uint32_t i = level->first_part; i < level->first_part + level->part_count; i++) {
        const horde_part *part = &info->parts[i];
        uint32_t piece = info->part_pieces ? info->part_pieces[i] : HORDE_NONE;
        if (piece != HORDE_NONE && !(pieces >> piece & 1)) {
            continue;
        }
        uint32_t first = self->level.triangle_count * 3;
        self->part_pieces[self->level.part_count] = piece;
        self->parts[self->level.part_count++] =
            (horde_part){materials ? materials[part->material] : part->material, part->index_count, first, HORDE_NONE};
        for (uint32_t k = 0; k < part->index_count; k++) {
            self->indices[first + k] = info->indices[part->first_index + k] - level->first_vertex;
        }
        self->level.triangle_count += part->index_count / 3;
    }
}

/* Copies the vertices that the parts use, in their old order, and renumbers the indices. */
static bool add_vertices(outfit *self, const horde_vertex *vertices, uint32_t count) {
    uint32_t *numbers = calloc((size_t)count + 1, sizeof *numbers);
    if (!numbers) {
        return false;
    }
    size_t index_count = (size_t)self->level.triangle_count * 3;
    for (size_t i = 0; i < index_count; i++) {
        numbers[self->indices[i]] = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i]) {
            numbers[i] = self->level.vertex_count++;
            self->vertices[numbers[i]] = vertices[i];
        }
    }
    for (size_t i = 0; i < index_count; i++) {
        self->indices[i] = numbers[self->indices[i]];
    }
    free(numbers);
    return true;
}

static void describe(outfit *self, const horde_asset_info *whole) {
    horde_asset_info *info = &self->info;
    *info = *whole;
    info->level_count = info->variant_count = 1;
    info->levels = &self->level;
    info->part_count = self->level.part_count;
    info->parts = self->parts;
    info->vertex_count = self->level.vertex_count;
    info->vertices = self->vertices;
    info->index_count = self->level.triangle_count * 3;
    info->indices = self->indices;
    info->piece_count = 0;
    info->part_pieces = info->variant_materials = NULL;
    info->dyeings = NULL;
}

horde_status outfit_build(outfit *self, const horde_asset *asset, const char *path, uint32_t level,
                          const outfit_options *options, horde_error *error) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    const horde_level *whole = &info->levels[level];
    *self = (outfit){.level.error = whole->error};
    uint64_t pieces = options->piece_count || options->no_pieces ? 0 : UINT64_MAX;
    uint32_t piece = 0, variant = 0;
    for (uint32_t i = 0; i < options->piece_count; i++) {
        HORDE_TRY(find(asset, path, HORDE_NAME_PIECE, options->pieces[i], &piece, error));
        pieces |= UINT64_C(1) << piece;
    }
    HORDE_TRY(options->variant ? find(asset, path, HORDE_NAME_VARIANT, options->variant, &variant, error) : HORDE_OK);
    self->parts = calloc((size_t)whole->part_count + 1, sizeof *self->parts);
    self->part_pieces = calloc((size_t)whole->part_count + 1, sizeof *self->part_pieces);
    self->vertices = calloc((size_t)whole->vertex_count + 1, sizeof *self->vertices);
    self->indices = calloc((size_t)whole->triangle_count * 3 + 1, sizeof *self->indices);
    if (!self->parts || !self->part_pieces || !self->vertices || !self->indices) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    add_parts(self, info, whole, pieces, variant);
    if (!self->level.triangle_count) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: at level %u, no triangle is worn", path, level);
    }
    if (!add_vertices(self, info->vertices + whole->first_vertex, whole->vertex_count)) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    describe(self, info);
    return HORDE_OK;
}

void outfit_free(outfit *self) {
    free(self->parts);
    free(self->part_pieces);
    free(self->vertices);
    free(self->indices);
}
