/* Filling the texel table.
 *
 * How many layers lie under pieces is not known until they are drawn. So a probe draws some of the tiles, and they are
 * packed again with room for that many. Should the room still run out, they are packed with more, and drawn again. */
#include "sprites/builder.h"

enum {
    PROBED_TILES = 256,
    BATCH_LAYER_WORDS = 4 << 20 /* unless one tile may need more */
};

#define LAYER_MARGIN 1.15

void horde_sprites_free_batch_layers(horde_sprite_builder *builder) {
    horde_free(&builder->desc.host, builder->batch_layers, builder->batch_layer_count, sizeof(uint32_t));
    builder->batch_layers = NULL;
}

static horde_status begin_drawing(horde_sprite_builder *builder, uint32_t item_count, horde_error *error) {
    const horde_asset_info *info = &builder->asset->info;
    size_t pixels = (size_t)builder->largest_tile * (info->piece_count + 1);
    double texels = (double)builder->tile_texels / builder->tile_count;
    builder->item_count = item_count;
    builder->item_cost = 500 + 12.0 * builder->mesh.triangle_count + 8.0 * builder->mesh.point_count +
                         texels * (60 + 2.0 * info->piece_count + 40 * builder->layers_per_texel);
    builder->layer_count = 0;
    horde_sprites_free_batch_layers(builder);
    if (info->part_pieces) {
        builder->tile_layer_room = pixels + 1;
        size_t tiles = BATCH_LAYER_WORDS / builder->tile_layer_room;
        builder->batch_limit = tiles < 1 ? 1 : tiles < item_count ? (uint32_t)tiles : item_count;
        builder->batch_layer_count = builder->batch_limit * builder->tile_layer_room;
        builder->batch_layers =
            horde_reallocate(&builder->desc.host, NULL, 0, builder->batch_layer_count * sizeof(uint32_t));
        if (!builder->batch_layers) {
            return HORDE_OUT_OF_MEMORY(error);
        }
    }
    return horde_sprites_make_workers(builder, pixels, error);
}

static uint32_t *layers_of(const horde_sprite_builder *builder, const horde_sprite_worker *worker) {
    return builder->batch_layers
               ? builder->batch_layers + (worker->first_item - builder->item) * builder->tile_layer_room
               : NULL;
}

static horde_status check_worker(const horde_sprite_worker *worker, horde_error *error) {
    if (worker->gave_up) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "the mesh's triangles cover each other too many times over to make sprites of");
    }
    return HORDE_OK;
}

/* A prime stride spreads the probe over the frames and the views. */
static uint32_t probed_tile(const horde_sprite_builder *builder, uint32_t item) {
    return (uint32_t)(item * UINT64_C(2654435761) % builder->tile_count);
}

static void probe_tile(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t item) {
    horde_sprites_draw_tile(builder, worker, probed_tile(builder, item), NULL, layers_of(builder, worker));
}

static horde_status begin_probe(horde_sprite_builder *builder, horde_error *error) {
    if (builder->probed || !builder->asset->info.part_pieces) {
        return HORDE_OK;
    }
    builder->probed = true;
    builder->next_stage = HORDE_STAGE_PACK;
    HORDE_TRY(begin_drawing(builder, builder->tile_count < PROBED_TILES ? builder->tile_count : PROBED_TILES, error));
    builder->item_cost += 100.0 * builder->mesh.point_count; /* each is in another pose */
    return HORDE_OK;
}

static horde_status probe(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    uint32_t workers = horde_sprites_run_workers(builder, first, end, probe_tile);
    for (uint32_t i = 0; i < workers; i++) {
        HORDE_TRY(check_worker(&builder->workers[i], error));
        builder->layer_count += builder->workers[i].layer_count;
    }
    for (uint32_t item = first; item < end; item++) {
        const horde_sprite_tile *tile = &builder->tiles[probed_tile(builder, item)];
        builder->probed_texels += (uint64_t)tile->width * tile->height;
    }
    builder->layers_per_texel =
        LAYER_MARGIN * (double)(builder->layer_count + 1) / (double)(builder->probed_texels + 1);
    return HORDE_OK;
}

const horde_sprite_stage horde_probe_stage = {begin_probe, probe};

/* The tables are not zeroed here, because touching that much memory at once would take too long. */
static horde_status begin_clearing(horde_sprite_builder *builder, horde_error *error) {
    horde_sprites *sprites = builder->sprites;
    horde_free(&sprites->host, sprites->owned.bytes, sprites->owned.size, 1);
    sprites->tile_count = (uint32_t)horde_sprites_record_count(builder);
    sprites->palette_end = horde_palette_texels(builder);
    sprites->first_layer = builder->row_count * HORDE_TABLE_SIDE;
    sprites->owned.size = sprites->tile_count * sizeof *sprites->tiles +
                          (sprites->first_layer + (size_t)builder->layer_capacity) * sizeof *sprites->texels;
    sprites->owned.bytes = horde_reallocate(&sprites->host, NULL, 0, sprites->owned.size);
    if (!sprites->owned.bytes) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    builder->records = sprites->owned.bytes;
    builder->texels = (uint32_t *)(builder->records + sprites->tile_count);
    builder->item_count = builder->row_count + (uint32_t)(builder->layer_capacity / HORDE_TABLE_SIDE);
    builder->item_cost = 3.0 * HORDE_TABLE_SIDE;
    return HORDE_OK;
}

static horde_status clear(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    memset(builder->texels + (size_t)first * HORDE_TABLE_SIDE, 0,
           (size_t)(end - first) * HORDE_TABLE_SIDE * sizeof(uint32_t));
    return HORDE_OK;
}

const horde_sprite_stage horde_clear_stage = {begin_clearing, clear};

static void render_tile(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t item) {
    horde_sprites_draw_tile(builder, worker, item, builder->texels + builder->tiles[item].first_texel,
                            layers_of(builder, worker));
}

/* Moves a worker's layers to the table, and points its tiles' links at them. */
static void append_layers(horde_sprite_builder *builder, const horde_sprite_worker *worker) {
    uint32_t start = builder->sprites->first_layer + (uint32_t)builder->layer_count;
    memcpy(builder->texels + start, layers_of(builder, worker), worker->layer_count * sizeof(uint32_t));
    builder->layer_count += worker->layer_count;
    for (uint32_t item = worker->first_item; item < worker->end_item; item++) {
        const horde_sprite_tile *tile = &builder->tiles[item];
        for (uint32_t y = 0; y < tile->height; y++) {
            uint32_t *row = builder->texels + tile->first_texel + (size_t)y * HORDE_TABLE_SIDE;
            for (uint32_t x = 0, width = tile->width; x < width; x++) {
                row[x] += row[x] & HORDE_LINK ? start : 0;
            }
        }
    }
}

static horde_status begin_rendering(horde_sprite_builder *builder, horde_error *error) {
    return begin_drawing(builder, builder->tile_count, error);
}

static horde_status render(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    HORDE_ZONE_BEGIN(sprites_render);
    uint32_t workers = horde_sprites_run_workers(builder, first, end, render_tile);
    HORDE_ZONE_END(sprites_render);
    for (const horde_sprite_worker *worker = builder->workers; worker < builder->workers + workers; worker++) {
        HORDE_TRY(check_worker(worker, error));
        if (worker->layer_count == 0) {
            continue;
        }
        if (builder->layer_count + worker->layer_count >= builder->layer_capacity) { /* the table ends with a spare */
            builder->layers_per_texel = builder->layers_per_texel * 1.5 + 0.01;
            builder->item_count = end;
            builder->next_stage = HORDE_STAGE_PACK;
            break;
        }
        append_layers(builder, worker);
    }
    return HORDE_OK;
}

const horde_sprite_stage horde_render_stage = {begin_rendering, render};
