/* A crowd's GPU data: the tables that the shaders read, and the time that they are read at.
 * Playback writes them. The spatial index and the renderers follow their changes. A slot is an instance's row. */
#ifndef HORDE_TABLES_TABLES_H
#define HORDE_TABLES_TABLES_H

#include "asset/asset.h"
#include "base/prefetch.h"
#include "tables/changes.h"
#include "tables/mask_row.h"
#include "tables/parents.h"

/* A side stream is one more texel for each instance. It takes no memory until it is enabled, and starts as zeros. */
typedef enum horde_stream_kind {
    HORDE_STREAM_CUSTOM,
    HORDE_STREAM_LOOK,
    HORDE_STREAM_DYES,
    HORDE_STREAM_ANCHORS,
    HORDE_STREAM_MASK,
    HORDE_STREAM_COUNT
} horde_stream_kind;

typedef struct horde_texel {
    uint32_t words[4];
} horde_texel;

typedef struct horde_stream {
    HORDE_ARRAY(horde_texel) rows; /* as many as there are records, or no capacity at all */
    horde_changes changes;
} horde_stream;

/* Where positions and velocities are. A record is slow to write and to upload for a move alone, so a crowd that is
 * placed in bulk, or that turns, keeps them in tables of their own from then on, and those of its records go unused. */
typedef enum horde_layout {
    HORDE_LAYOUT_RECORDS,
    HORDE_LAYOUT_PLACES,    /* and nobody has a velocity */
    HORDE_LAYOUT_VELOCITIES /* places, velocities and timestamps */
} horde_layout;

typedef struct horde_tables {
    horde_memory *memory;
    const horde_asset *asset;
    uint64_t now;    /* the crowd's clock, which velocities follow; it runs backwards at a negative speed */
    uint64_t age;    /* the same time without its sign, which fades follow */
    float last_step; /* seconds */
    uint32_t advances;

    HORDE_ARRAY(horde_record) records; /* by slot, dead ones included */
    HORDE_ARRAY(horde_fade) fades;
    HORDE_ARRAY(horde_clock) clocks; /* by track */
    horde_changes record_changes, fade_changes, clock_changes;
    horde_changes bounds_changes; /* the records that came, went, moved or grew, for the spatial index */
    /* By slot, or NULL. They follow the records in one allocation, so that the nine tables' first can hold them all. */
    horde_place_row *places;
    horde_velocity_row *velocities;
    uint32_t *timestamps;
    horde_changes place_changes;                       /* of any of the three */
    horde_changes velocity_changes, timestamp_changes; /* the second in texels, of four slots each */
    horde_layout layout;
    bool any_turning; /* now or at any time before */
    horde_stream streams[HORDE_STREAM_COUNT];
    uint32_t clock_version; /* goes up whenever the clocks are written */

    HORDE_ARRAY(horde_texel) parents; /* see parents.h */
    horde_changes parent_changes;
    uint64_t parents_lead; /* how much longer than `age` an attached instance can have walked, on its root's clock */

    uint32_t shader; /* the HORDE_SHADER_ bits of the features that the crowd has used */
    uint32_t alive_count;
    uint64_t worn_count;         /* the pieces that are worn, over all instances */
    bool any_mirrored;           /* now or at any time before */
    uint32_t membership_version; /* changes when an instance comes, goes, changes its look, or is mirrored */
} horde_tables;

/* Makes room for `slots` records in all, and as many rows in each enabled stream. */
bool horde_tables_reserve(horde_tables *tables, uint64_t slots);
/* Gives the records, and the tables of a layout no earlier than the present one, room for `slots`. */
bool horde_resize_records(horde_tables *tables, uint32_t slots, horde_layout layout);
/* Drops the slots from `count` on, which are dead. */
void horde_tables_truncate(horde_tables *tables, uint32_t count);
void horde_tables_shrink(horde_tables *tables, uint32_t slots);
void horde_tables_release(horde_tables *tables);
const char *horde_tables_validate(const horde_tables *tables);

/* Adds a dead slot. */
void horde_tables_append(horde_tables *tables);
/* Brings a dead slot to life, with a zeroed record and zeros in each stream. */
void horde_tables_add(horde_tables *tables, uint32_t slot);
void horde_tables_remove(horde_tables *tables, uint32_t slot);
/* Call after writing to a record: works out its MOVING and STYLED flags, and marks it as changed. */
void horde_record_changed(horde_tables *tables, uint32_t slot);

bool horde_stream_enable(horde_tables *tables, horde_stream_kind kind);
/* `value` is 16 bytes. Writing needs the stream to be enabled; reading gives zeros if it is not. */
void horde_stream_write(horde_tables *tables, horde_stream_kind kind, uint32_t slot, const void *value);
void horde_stream_read(const horde_tables *tables, horde_stream_kind kind, uint32_t slot, void *value);

/* NULL unless the instance is fading. */
static inline horde_fade *horde_record_fade(const horde_tables *tables, const horde_record *record) {
    return record->source_and_flags & HORDE_RECORD_FADING ? &tables->fades.items[horde_record_source(record)] : NULL;
}

/* Zeros unless the instance is attached. */
static inline horde_anchor horde_slot_anchor(const horde_tables *tables, uint32_t slot) {
    const horde_stream *stream = &tables->streams[HORDE_STREAM_ANCHORS];
    horde_anchor anchor = {0};
    if (slot < stream->rows.count) {
        memcpy(&anchor, &stream->rows.items[slot], sizeof anchor);
    }
    return anchor;
}

static inline horde_anchor horde_record_anchor(const horde_tables *tables, const horde_record *record) {
    return tables->parents.count ? horde_slot_anchor(tables, (uint32_t)(record - tables->records.items))
                                 : (horde_anchor){0};
}

/* A time that never runs backwards, and runs at least as fast as the clock of any instance's velocity. */
static inline uint64_t horde_walking_age(const horde_tables *tables) {
    return tables->age + tables->parents_lead;
}

static inline horde_mask_row horde_read_mask_row(const horde_tables *tables, uint32_t slot) {
    horde_mask_row row = {0};
    if (slot < tables->streams[HORDE_STREAM_MASK].rows.count) {
        memcpy(&row, &tables->streams[HORDE_STREAM_MASK].rows.items[slot], sizeof row);
    }
    return row;
}

/* Of the sphere about the origin that holds the instance's mask with any clips and aim; 0 if it uses none. */
static inline float horde_mask_radius(const horde_tables *tables, uint32_t slot) {
    horde_mask_row row = horde_read_mask_row(tables, slot);
    return horde_is_masked(&row) ? tables->asset->contents.masks[horde_row_mask(&row) - 1].radius : 0;
}

/* Of the sphere about its position, or its root's, that holds every clip the instance is showing. */
static inline float horde_record_radius(const horde_tables *tables, const horde_record *record) {
    const horde_clip *clips = tables->asset->clips;
    const horde_fade *fade = horde_record_fade(tables, record);
    float radius = clips[horde_track_clip(fade ? fade->track : horde_record_source(record))].radius;
    for (int index = 0; fade && index < 2; index++) {
        radius = horde_max(radius, clips[horde_track_clip(fade->outgoing[index].track)].radius);
    }
    radius = horde_max(radius, horde_mask_radius(tables, (uint32_t)(record - tables->records.items)));
    return horde_record_scale(record) * (radius + horde_record_anchor(tables, record).reach);
}

#endif
