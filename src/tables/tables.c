#include "tables/tables.h"

#include "base/debug.h"
#include "tables/looks.h"
#include "tables/motion.h"

/* The bytes for each slot of the records, places, velocities and timestamps. */
static const size_t row_bytes[] = {sizeof(horde_record), sizeof(horde_place_row), sizeof(horde_velocity_row), 4};

static size_t bytes_before(int table) {
    size_t bytes = 0;
    while (table-- > 0) {
        bytes += row_bytes[table];
    }
    return bytes;
}

static int table_count(horde_layout layout) {
    return layout == HORDE_LAYOUT_VELOCITIES ? 4 : layout == HORDE_LAYOUT_PLACES ? 2 : 1;
}

/* In texels, the whole allocation. */
static uint32_t texel_capacity(uint32_t slots, horde_layout layout) {
    return (uint32_t)(slots / 4 * (bytes_before(table_count(layout)) / 4));
}

/* Moves the tables after the records from their places at one capacity to those at another. */
static void move_tables(horde_tables *tables, uint32_t from, uint32_t to) {
    char *base = (char *)tables->records.items;
    int count = table_count(tables->layout);
    for (int step = 1; step < count; step++) {
        int table = to > from ? count - step : step;
        memmove(base + bytes_before(table) * to, base + bytes_before(table) * from,
                row_bytes[table] * (to < from ? to : from));
    }
}

bool horde_resize_records(horde_tables *tables, uint32_t slots, horde_layout layout) {
    uint32_t old = tables->records.capacity, texels = texel_capacity(old, tables->layout);
    slots = slots ? (slots + 3) / 4 * 4 : 4; /* whole texels of timestamps */
    HORDE_ASSERT(slots >= tables->records.count && layout >= tables->layout);
    if (slots < old) {
        move_tables(tables, old, slots);
    }
    bool resized = horde_array_resize(tables->memory, &tables->records.items, &texels, sizeof(horde_texel),
                                      texel_capacity(slots, layout));
    if (resized ? slots > old : slots < old) {
        move_tables(tables, resized ? old : slots, resized ? slots : old);
    }
    if (resized) {
        void *after = tables->records.items + slots;
        tables->records.capacity = slots;
        tables->layout = layout;
        tables->places = layout >= HORDE_LAYOUT_PLACES ? after : NULL;
        tables->velocities = layout == HORDE_LAYOUT_VELOCITIES ? (void *)(tables->places + slots) : NULL;
        tables->timestamps = tables->velocities ? (void *)(tables->velocities + slots) : NULL;
    }
    return resized;
}

bool horde_tables_reserve(horde_tables *tables, uint64_t slots) {
    uint32_t capacity = tables->records.capacity;
    bool reserved = slots <= capacity ||
                    horde_resize_records(tables, (uint32_t)horde_grown_capacity(capacity, slots), tables->layout);
    for (int kind = 0; kind < HORDE_STREAM_COUNT && reserved; kind++) {
        reserved = !tables->streams[kind].rows.capacity || horde_stream_enable(tables, (horde_stream_kind)kind);
    }
    return reserved;
}

void horde_tables_truncate(horde_tables *tables, uint32_t count) {
    tables->records.count = count;
    horde_changes_truncate(&tables->record_changes, count);
    horde_changes_truncate(&tables->bounds_changes, count);
    horde_changes_truncate(&tables->place_changes, count);
    horde_changes_truncate(&tables->velocity_changes, count);
    horde_changes_truncate(&tables->timestamp_changes, count / 4);
    for (horde_stream *stream = tables->streams; stream < tables->streams + HORDE_STREAM_COUNT; stream++) {
        stream->rows.count = stream->rows.capacity ? count : 0;
        horde_changes_truncate(&stream->changes, count);
    }
}

void horde_tables_shrink(horde_tables *tables, uint32_t slots) {
    if (slots + 4 < tables->records.capacity) {
        (void)horde_resize_records(tables, slots, tables->layout);
    }
    for (horde_stream *stream = tables->streams; stream < tables->streams + HORDE_STREAM_COUNT; stream++) {
        HORDE_SHRINK(tables->memory, stream->rows, tables->records.capacity);
    }
}

void horde_tables_release(horde_tables *tables) {
    horde_changes_close(&tables->record_changes);
    horde_changes_close(&tables->bounds_changes);
    horde_changes_close(&tables->fade_changes);
    horde_changes_close(&tables->clock_changes);
    horde_changes_close(&tables->parent_changes);
    HORDE_RELEASE(tables->memory, tables->parents);
    horde_changes_close(&tables->place_changes);
    horde_changes_close(&tables->velocity_changes);
    horde_changes_close(&tables->timestamp_changes);
    uint32_t texels = texel_capacity(tables->records.capacity, tables->layout);
    horde_array_release(tables->memory, &tables->records.items, &texels, sizeof(horde_texel));
    HORDE_RELEASE(tables->memory, tables->fades);
    HORDE_RELEASE(tables->memory, tables->clocks);
    for (horde_stream *stream = tables->streams; stream < tables->streams + HORDE_STREAM_COUNT; stream++) {
        horde_changes_close(&stream->changes);
        HORDE_RELEASE(tables->memory, stream->rows);
    }
}

static void clear_slot(horde_tables *tables, uint32_t slot) {
    tables->records.items[slot] = (horde_record){0};
    if (tables->places) {
        horde_write_trajectory(tables, slot, &(horde_trajectory){0});
    }
    for (int kind = 0; kind < HORDE_STREAM_COUNT; kind++) {
        if (tables->streams[kind].rows.capacity) {
            tables->streams[kind].rows.count = tables->records.count;
            horde_stream_write(tables, (horde_stream_kind)kind, slot, &(horde_texel){{0}});
        }
    }
}

void horde_tables_append(horde_tables *tables) {
    HORDE_ASSERT(tables->records.count < tables->records.capacity);
    uint32_t slot = tables->records.count++;
    if (tables->places) {
        tables->places[slot] = (horde_place_row){0};
    }
    if (tables->velocities) {
        tables->velocities[slot] = (horde_velocity_row){0};
        memset(&tables->timestamps[slot], 0, slot % 4 ? 0 : sizeof(horde_texel));
    }
    clear_slot(tables, slot);
}

void horde_tables_add(horde_tables *tables, uint32_t slot) {
    clear_slot(tables, slot);
    tables->records.items[slot].source_and_flags = HORDE_RECORD_ALIVE;
    horde_changes_mark(&tables->bounds_changes, slot);
    tables->alive_count++;
    tables->membership_version++;
}

void horde_tables_remove(horde_tables *tables, uint32_t slot) {
    HORDE_ASSERT(!horde_record_fade(tables, &tables->records.items[slot]));
    tables->records.items[slot].source_and_flags = 0;
    horde_write_look(tables, slot, (horde_look_row){0});
    horde_changes_mark(&tables->record_changes, slot);
    horde_changes_mark(&tables->bounds_changes, slot);
    tables->alive_count--;
    tables->membership_version++;
}

static uint32_t derived_flags(const horde_record *record) {
    bool styled = (record->tint & HORDE_TINT_MASK) != HORDE_TINT_WHITE || record->speed != HORDE_SPEED_ONE ||
                  record->scale_y != record->scale_x || record->scale_z != record->scale_x;
    return (horde_all_within(record->velocity, 3, 0, 0) ? 0 : HORDE_RECORD_MOVING) | (styled ? HORDE_RECORD_STYLED : 0);
}

void horde_record_changed(horde_tables *tables, uint32_t slot) {
    horde_record *record = &tables->records.items[slot];
    record->source_and_flags &= ~(uint32_t)(HORDE_RECORD_MOVING | HORDE_RECORD_STYLED);
    record->source_and_flags |= derived_flags(record);
    tables->any_mirrored |= horde_record_mirrored(record);
    horde_changes_mark(&tables->record_changes, slot);
}

bool horde_stream_enable(horde_tables *tables, horde_stream_kind kind) {
    horde_stream *stream = &tables->streams[kind];
    if (!HORDE_RESERVE(tables->memory, stream->rows, tables->records.capacity)) {
        return false;
    }
    stream->rows.count = tables->records.count;
    return true;
}

void horde_stream_write(horde_tables *tables, horde_stream_kind kind, uint32_t slot, const void *value) {
    horde_stream *stream = &tables->streams[kind];
    HORDE_ASSERT(slot < stream->rows.count);
    if (memcmp(&stream->rows.items[slot], value, sizeof(horde_texel)) != 0) {
        memcpy(&stream->rows.items[slot], value, sizeof(horde_texel));
        horde_changes_mark(&stream->changes, slot);
    }
}

void horde_stream_read(const horde_tables *tables, horde_stream_kind kind, uint32_t slot, void *value) {
    const horde_stream *stream = &tables->streams[kind];
    memcpy(value, slot < stream->rows.count ? &stream->rows.items[slot] : &(horde_texel){{0}}, sizeof(horde_texel));
}

const char *horde_tables_validate(const horde_tables *tables) {
    uint32_t alive = 0;
    for (uint32_t slot = 0; slot < tables->records.count; slot++) {
        const horde_record *record = &tables->records.items[slot];
        uint32_t flags = record->source_and_flags;
        alive += horde_record_alive(record);
        HORDE_INVARIANT(!horde_record_alive(record) ||
                        (flags & (HORDE_RECORD_MOVING | HORDE_RECORD_STYLED)) == derived_flags(record));
        HORDE_INVARIANT(horde_record_source(record) <
                        (flags & HORDE_RECORD_FADING ? tables->fades.count : tables->clocks.count));
    }
    HORDE_INVARIANT(alive == tables->alive_count);
    HORDE_INVARIANT(tables->clocks.count == 2 * tables->asset->info.clip_count);
    for (const horde_stream *stream = tables->streams; stream < tables->streams + HORDE_STREAM_COUNT; stream++) {
        HORDE_INVARIANT(!stream->rows.capacity || stream->rows.count == tables->records.count);
        HORDE_VALIDATE(horde_changes_validate(&stream->changes));
    }
    HORDE_VALIDATE(horde_looks_validate(tables));
    HORDE_VALIDATE(horde_changes_validate(&tables->place_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->velocity_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->timestamp_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->fade_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->bounds_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->clock_changes));
    HORDE_VALIDATE(horde_changes_validate(&tables->parent_changes));
    return horde_changes_validate(&tables->record_changes);
}
