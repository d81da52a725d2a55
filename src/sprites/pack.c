/* Placing the tiles on shelves, tallest first, at the finest texel size that fits. */
#include "sprites/builder.h"

enum {
    SEARCH_STEPS = 12,
    FARTHEST_TEXEL = 1 << 20, /* from the origin; floats count texels exactly up to here */
    DEFAULT_LAYER_BUDGETS = 2 /* the layers are outside the default budget, up to this many times it */
};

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

static void sort_by_height(horde_sprite_builder *builder) {
    uint32_t *starts = builder->search.starts;
    memset(starts, 0, sizeof builder->search.starts);
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        starts[HORDE_LARGEST_TILE - builder->tiles[i].height + 1]++;
    }
    for (uint32_t rank = 0; rank <= HORDE_LARGEST_TILE; rank++) {
        starts[rank + 1] += starts[rank];
    }
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        builder->tile_order[starts[HORDE_LARGEST_TILE - builder->tiles[i].height]++] = i;
    }
}

static bool is_within_budget(const horde_sprite_builder *builder) {
    uint64_t records = horde_sprites_record_count(builder), texels = (uint64_t)builder->row_count * HORDE_TABLE_SIDE;
    uint64_t budget = builder->desc.budget;
    return horde_sprites_bytes(records, texels) <= budget &&
           horde_sprites_bytes(records, texels + builder->layer_capacity) <=
               budget * (builder->default_budget ? 1 + DEFAULT_LAYER_BUDGETS : 1);
}

/* False if the budget does not hold the tiles. No shelf crosses from one layer of the texture to the next. */
static bool place(horde_sprite_builder *builder, float texel_size) {
    builder->texel_size = texel_size;
    builder->tile_texels = builder->largest_tile = 0;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        crop(&builder->tiles[i], &builder->views[i % builder->view_count], texel_size);
        uint32_t area = builder->tiles[i].width * builder->tiles[i].height;
        builder->tile_texels += area;
        builder->largest_tile = area > builder->largest_tile ? area : builder->largest_tile;
    }
    builder->layer_capacity =
        horde_whole_rows((uint64_t)ceil((double)builder->tile_texels * builder->layers_per_texel));
    sort_by_height(builder);
    uint32_t shelf = 0;
    uint32_t column = 0;
    builder->row_count = horde_palette_texels(builder) / HORDE_TABLE_SIDE;
    for (uint32_t i = 0; i < builder->tile_count; i++) {
        horde_sprite_tile *tile = &builder->tiles[builder->tile_order[i]];
        if (i == 0 || column + tile->width > HORDE_TABLE_SIDE) {
            shelf = builder->row_count;
            uint32_t rows_left = HORDE_TABLE_SIDE - shelf % HORDE_TABLE_SIDE;
            shelf += tile->height > rows_left ? rows_left : 0;
            builder->row_count = shelf + (tile->height ? tile->height : 1);
            column = 0;
            if (!is_within_budget(builder)) {
                return false;
            }
        }
        tile->first_texel = shelf * HORDE_TABLE_SIDE + (tile->width ? column : 0);
        column += tile->width;
    }
    return true;
}

static horde_status begin(horde_sprite_builder *builder, horde_error *error) {
    (void)error;
    float longest = 0;
    float farthest = 0;
    for (uint32_t i = 0; i < builder->tile_count * 2; i++) {
        const horde_extent *extent = &builder->tiles[i / 2].extent;
        longest = horde_max(longest, extent->max[i % 2] - extent->min[i % 2]);
        farthest = horde_max(farthest, horde_max(-extent->min[i % 2], extent->max[i % 2]));
    }
    float fine = builder->asset->info.size / (float)builder->desc.max_resolution;
    builder->search.fine = fmaxf(fine, fmaxf(longest / (HORDE_LARGEST_TILE - 2), farthest / FARTHEST_TEXEL));
    builder->search.coarse = fmaxf(builder->search.fine, longest / 2);
    builder->item_count = SEARCH_STEPS + 3;
    builder->item_cost = 30.0 * builder->tile_count;
    builder->batch_limit = 1;
    return HORDE_OK;
}

/* Tries the finest size and the coarsest, bisects, and places the tiles again at the best. */
static horde_status try_size(horde_sprite_builder *builder, uint32_t step, horde_error *error) {
    horde_sprite_search *search = &builder->search;
    if (step == 0) {
        builder->item_count = place(builder, search->fine) ? 1 : builder->item_count;
    } else if (step > 1 && step + 1 < builder->item_count) {
        float middle = sqrtf(search->fine) * sqrtf(search->coarse);
        *(place(builder, middle) ? &search->coarse : &search->fine) = middle;
    } else if (!place(builder, search->coarse)) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a budget of %lu bytes cannot hold %u sprites of any size",
                          (unsigned long)builder->desc.budget, (unsigned)builder->tile_count);
    }
    return HORDE_OK;
}

static horde_status run(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)end;
    HORDE_TRY_IN_ZONE(sprites_pack, try_size(builder, first, error));
    return HORDE_OK;
}

const horde_sprite_stage horde_pack_stage = {begin, run};
