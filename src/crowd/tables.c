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

static horde_rows_view slot_table(const horde_tables *tables, const void *rows, uint32_t slots_in_texel,
                                  const horde_changes *changes) {
    uint32_t count = rows ? (tables->records.count + slots_in_texel - 1) / slots_in_texel : 0;
    return rows_view(rows, count, rows ? tables->records.capacity / slots_in_texel : 0, sizeof(horde_texel), changes);
}

horde_rows_view horde_changing_table(const horde_crowd *crowd, uint32_t table) {
    enum {
        BLOCK_TEXELS = sizeof(horde_block) / sizeof(horde_texel)
    };
    const horde_tables *tables = &crowd->tables;
    const horde_tree *tree = &crowd->tree;
    switch (table) {
    case HORDE_TABLE_INSTANCES:
        return ROWS_VIEW(tables->records, tables->record_changes);
    case HORDE_TABLE_FADES:
        return ROWS_VIEW(tables->fades, tables->fade_changes);
    case HORDE_TABLE_CLOCKS:
        return ROWS_VIEW(tables->clocks, tables->clock_changes);
    case HORDE_TABLE_GROUPS:
        return (horde_rows_view){tree->blocks.items, tree->blocks.count * BLOCK_TEXELS,
                                 tree->blocks.capacity * BLOCK_TEXELS, 1, (horde_changes *)&tree->block_changes};
    case HORDE_TABLE_PLACES:
        return slot_table(tables, tables->places, 1, &tables->place_changes);
    case HORDE_TABLE_VELOCITIES:
        return slot_table(tables, tables->velocities, 1, &tables->velocity_changes);
    case HORDE_TABLE_TIMESTAMPS:
        return slot_table(tables, tables->timestamps, 4, &tables->timestamp_changes);
    case HORDE_TABLE_PARENTS:
        return ROWS_VIEW(tables->parents, tables->parent_changes);
    default:
        return ROWS_VIEW(tables->streams[table - HORDE_FIRST_STREAM].rows,
                         tables->streams[table - HORDE_FIRST_STREAM].changes);
    }
}

uint32_t horde_table_start(const horde_crowd *crowd, uint32_t table) {
    const horde_texel *rows = horde_changing_table(crowd, table).rows;
    return rows ? (uint32_t)(rows - (const horde_texel *)(const void *)crowd->tables.records.items) : 0;
}

static horde_table fixed_table(const horde_crowd *crowd, const void *texels, uint32_t words, size_t count) {
    return (horde_table){texels, words, (uint32_t)count, (uint32_t)count, crowd->info.asset_version, {0}};
}

horde_table horde_crowd_get_table(const horde_crowd *crowd, horde_table_kind kind) {
    static const horde_sprites no_sprites = {0};
    const horde_asset *asset = crowd->info.asset;
    const horde_sprites *sprites = crowd->info.sprites ? crowd->info.sprites : &no_sprites;
    uint32_t frame_words = asset->info.store == HORDE_STORE_BONES ? 4 : 2;
    if ((uint32_t)kind <= HORDE_TABLE_GROUPS) {
        uint32_t last = kind != HORDE_TABLE_INSTANCES ? (uint32_t)kind
                        : crowd->tables.timestamps    ? HORDE_TABLE_TIMESTAMPS
                        : crowd->tables.places        ? HORDE_TABLE_PLACES
                                                      : HORDE_TABLE_INSTANCES;
        horde_rows_view table = horde_changing_table(crowd, last);
        uint32_t start = last == (uint32_t)kind ? 0 : horde_table_start(crowd, last);
        return (horde_table){.texels = horde_changing_table(crowd, kind).rows,
                             .texel_words = 4,
                             .count = start + table.count * table.row_texels,
                             .capacity = start + table.capacity * table.row_texels,
                             .version = crowd->versions[kind]};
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

static size_t take_ranges(horde_crowd *crowd, uint32_t index, uint32_t start, horde_range *ranges, size_t count,
                          size_t capacity) {
    horde_rows_view table = horde_changing_table(crowd, index);
    horde_cursor *cursor = &crowd->cursors[index];
    horde_cursor_attach(cursor, table.changes);
    /* Without memory, the ranges only come out larger than they need be. */
    (void)horde_cursor_reserve(cursor, &crowd->memory, table.capacity);
    for (horde_range rows; count < capacity && horde_cursor_next(cursor, table.count, &rows);) {
        ranges[count++] = (horde_range){start + rows.first * table.row_texels, rows.count * table.row_texels};
    }
    return count;
}

size_t horde_crowd_take_changes(horde_crowd *crowd, horde_table_kind kind, horde_range *ranges, size_t capacity) {
    if ((uint32_t)kind > HORDE_TABLE_GROUPS) {
        return 0;
    }
    size_t count = take_ranges(crowd, kind, 0, ranges, 0, capacity);
    if (kind == HORDE_TABLE_INSTANCES) {
        for (uint32_t index = HORDE_TABLE_PLACES; index <= HORDE_TABLE_TIMESTAMPS; index++) {
            crowd->cursors[index].seen *= crowd->taken_capacity == crowd->tables.records.capacity;
            count = take_ranges(crowd, index, horde_table_start(crowd, index), ranges, count, capacity);
        }
        crowd->taken_capacity = crowd->tables.records.capacity;
    }
    crowd->versions[kind] += count > 0;
    return count;
}
