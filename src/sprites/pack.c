/* Placing the tiles on shelves, tallest first, at the finest texel size that fits. */
#include "base/error.h"
#include "base/host.h"
#include "sprites/builder.h"

enum {
    SEARCH_STEPS = 12,
    FARTHEST_TEXEL = 1 << 20 /* from the origin; floats count texels exactly up to here */
};

typedef struct sorting {
    uint32_t starts[HORDE_LARGEST_TILE + 2];
    uint32_t order[];
} sorting;

/* Keeps just the samples that lie within the tile's extent. */
static void crop(horde_sprite_tile *tile, const horde_sprite_view *view, float texel_size) {
    uint32_t sides[2];
    for (int axis = 0; axis < 2; axis++) {
        float first = ceilf(tile->extent.min[axis] / texel_size - view->sample_offset[axis]);
        float last = floorf(tile->extent.max[axis] / texel_size - view->sample_offset[axis]);
        tile->origin[axis] = first + view->sample_offset[axis];
        sides[axis] = (uint32_t)horde_clamp(last - first + 1, 0, HORDE_LARGEST_TILE);
    }
    tile->width = sides[1] ? sides[0] : 0;
    tile->height = sides[0] ? sides[1] : 0;
}

static void sort_by_height(const horde_sprite_builder *builder, sorting *sorted) {
    memset(sorted->starts, 0, sizeof sorted->starts);
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        sorted->starts[HORDE_LARGEST_TILE - builder->tiles[i].height + 1]++;
    }
    for (uint32_t rank = 0; rank <= HORDE_LARGEST_TILE; rank++) {
        sorted->starts[rank + 1] += sorted->starts[rank];
    }
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        sorted->order[sorted->starts[HORDE_LARGEST_TILE - builder->tiles[i].height]++] = i;
    }
}

/* False if the budget does not hold the tiles. No shelf crosses from one layer to the next. */
static bool place(horde_sprite_builder *builder, sorting *sorted, float texel_size) {
    builder->texel_size = texel_size;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        crop(&builder->tiles[i], &builder->views[i % builder->view_count], texel_size);
    }
    sort_by_height(builder, sorted);
    uint32_t shelf = 0;
    uint32_t column = 0;
    builder->row_count = 1;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        horde_sprite_tile *tile = &builder->tiles[sorted->order[i]];
        if (i == 0 || column + tile->width > HORDE_TABLE_SIDE) {
            shelf = i == 0 ? 0 : builder->row_count;
            uint32_t rows_left = HORDE_TABLE_SIDE - shelf % HORDE_TABLE_SIDE;
            shelf += tile->height > rows_left ? rows_left : 0;
            builder->row_count = shelf + (tile->height ? tile->height : 1);
            column = 0;
            if (horde_sprites_bytes(builder) > builder->desc.budget) {
                return false;
            }
        }
        tile->first_texel = tile->width ? shelf * HORDE_TABLE_SIDE + column : 0;
        column += tile->width;
    }
    return true;
}

static bool search(horde_sprite_builder *builder, sorting *sorted) {
    float longest = 0;
    float farthest = 0;
    for (uint32_t i = 0; i < builder->tile_count * 2; i++) {
        const horde_extent *extent = &builder->tiles[i / 2].extent;
        longest = fmaxf(longest, extent->max[i % 2] - extent->min[i % 2]);
        farthest = fmaxf(farthest, fmaxf(-extent->min[i % 2], extent->max[i % 2]));
    }
    float fine = builder->asset->info.size / (float)builder->desc.max_resolution;
    fine = fmaxf(fine, fmaxf(longest / (HORDE_LARGEST_TILE - 2), farthest / FARTHEST_TEXEL));
    if (place(builder, sorted, fine)) {
        return true;
    }
    float coarse = fmaxf(fine, longest / 2);
    if (!place(builder, sorted, coarse)) {
        return false;
    }
    for (int step = 0; step < SEARCH_STEPS; step++) {
        float middle = sqrtf(fine) * sqrtf(coarse);
        *(place(builder, sorted, middle) ? &coarse : &fine) = middle;
    }
    return place(builder, sorted, coarse);
}

horde_status horde_sprites_pack(horde_sprite_builder *builder, horde_error *error) {
    size_t size = sizeof(sorting) + builder->tile_count * sizeof(uint32_t);
    sorting *sorted = horde_allocate(&builder->desc.host, 1, size);
    if (!sorted) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    bool fits = search(builder, sorted);
    horde_free(&builder->desc.host, sorted, 1, size);
    if (!fits) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a budget of %lu bytes cannot hold %u sprites of any size",
                          (unsigned long)builder->desc.budget, (unsigned)builder->tile_count);
    }
    return HORDE_OK;
}
