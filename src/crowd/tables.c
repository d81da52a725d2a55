/* The shaders' tables one by one, for the render layer and for hosts that bind all nine themselves. */
#include "crowd/crowd.h"

#include "sprites/sprites.h"

static horde_rows_view rows_view(const void *rows, uint32_t count, uint32_t capacity, size_t row_bytes,
                                 const horde_changes *changes) {
    return (horde_rows_view){rows, count, capacity, (uint32_t)(row_bytes / sizeof(horde_texel)),
                             (horde_changes *)changes};
}

#define ROWS_VIEW(array, changes)                                                                                      \
    rows_view((array).items, (array).count, (array).capacity, sizeof *(array).items, &(changes))

horde_rows_view horde_changing_table(const horde_crowd *crowd, uint32_t table) {
    enum {
        BLOCK_TEXELS = sizeof(horde_block) / sizeof(horde_texel)
    };
    const horde_tables *tables = &crowd->tables;
    const horde_grid *grid = &crowd->grid;
    switch (table) {
    case HORDE_TABLE_INSTANCES:
        return ROWS_VIEW(tables->records, tables->record_changes);
    case HORDE_TABLE_FADES:
        return ROWS_VIEW(tables->fades, tables->fade_changes);
    case HORDE_TABLE_CLOCKS:
        return ROWS_VIEW(tables->clocks, tables->clock_changes);
    case HORDE_TABLE_GROUPS:
        return (horde_rows_view){grid->blocks.items, grid->blocks.count * BLOCK_TEXELS,
                                 grid->blocks.capacity * BLOCK_TEXELS, 1, (horde_changes *)&grid->block_changes};
    case HORDE_TABLE_PARENTS:
        return ROWS_VIEW(tables->parents, tables->parent_changes);
    default:
        return ROWS_VIEW(tables->streams[table - HORDE_FIRST_STREAM].rows,
                         tables->streams[table - HORDE_FIRST_STREAM].changes);
    }
}

static horde_table fixed_table(const horde_crowd *crowd, const void *texels, uint32_t words, size_t count) {
    return (horde_table){texels, words, (uint32_t)count, (uint32_t)count, crowd->info.asset_version, {0}};
}

horde_table horde_crowd_get_table(const horde_crowd *crowd, horde_table_kind kind) {
    static const horde_sprites no_sprites = {0};
    const horde_asset *asset = crowd->info.asset;
    const horde_sprites *sprites = crowd->info.sprites ? crowd->info.sprites : &no_sprites;
    uint32_t frame_words = asset->info.store == HORDE_STORE_BONES ? 4 : 2;
    if ((uint32_t)kind < HORDE_FIRST_STREAM) {
        horde_rows_view table = horde_changing_table(crowd, kind);
        return (horde_table){
            table.rows, 4, table.count * table.row_texels, table.capacity * table.row_texels, crowd->versions[kind],
            {0}};
    }
    switch (kind) {
    case HORDE_TABLE_TIMELINE:
        return fixed_table(crowd, asset->timeline, 4, asset->timeline_count);
    case HORDE_TABLE_FRAMES:
        return fixed_table(crowd, asset->contents.frames, frame_words, asset->contents.frame_bytes / 4 / frame_words);
    case HORDE_TABLE_SKIN:
        return fixed_table(crowd, asset->contents.skin, 4, asset->contents.skin_bytes / sizeof(horde_texel));
    case HORDE_TABLE_SPRITE_TILES:
        return fixed_table(crowd, sprites->tiles, 4, sprites->tile_count);
    case HORDE_TABLE_SPRITE_TEXELS:
        return fixed_table(crowd, sprites->texels, 1, sprites->texel_count);
    default:
        return (horde_table){0};
    }
}

size_t horde_crowd_take_changes(horde_crowd *crowd, horde_table_kind kind, horde_range *ranges, size_t capacity) {
    if ((uint32_t)kind >= HORDE_FIRST_STREAM) {
        return 0;
    }
    horde_rows_view table = horde_changing_table(crowd, kind);
    horde_cursor *cursor = &crowd->cursors[kind];
    horde_cursor_attach(cursor, table.changes);
    /* Without memory, the ranges only come out larger than they need be. */
    (void)horde_cursor_reserve(cursor, &crowd->memory, table.capacity);
    size_t count = 0;
    for (horde_range rows; count < capacity && horde_cursor_next(cursor, table.count, &rows);) {
        ranges[count++] = (horde_range){rows.first * table.row_texels, rows.count * table.row_texels};
    }
    crowd->versions[kind] += count > 0;
    return count;
}
