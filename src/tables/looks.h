/* What an instance wears and which layers it is on, as two side streams. horde_look.glsl reads them. */
#ifndef HORDE_TABLES_LOOKS_H
#define HORDE_TABLES_LOOKS_H

#include "tables/tables.h"

/* A row of HORDE_STREAM_LOOK. A row of HORDE_STREAM_DYES is four dyes: the square roots of red, green and blue, and
 * then the strength, in a byte each. */
typedef struct horde_look_row {
    uint32_t pieces[2], variant;
    uint32_t layers; /* with the lowest bit inverted, so that zeros mean the default */
} horde_look_row;

static inline horde_look_row horde_slot_look(const horde_tables *tables, uint32_t slot) {
    horde_look_row look;
    horde_stream_read(tables, HORDE_STREAM_LOOK, slot, &look);
    return look;
}

static inline uint64_t horde_look_pieces(horde_look_row look) {
    return (uint64_t)look.pieces[1] << 32 | look.pieces[0];
}

static inline uint32_t horde_slot_layers(const horde_tables *tables, uint32_t slot) {
    const horde_stream *stream = &tables->streams[HORDE_STREAM_LOOK];
    return slot < stream->rows.count ? stream->rows.items[slot].words[3] ^ 1 : 1;
}

/* A camera's or a query's `layers`, where 0 stands for all. */
static inline uint32_t horde_seen_layers(uint32_t layers) {
    return layers ? layers : UINT32_MAX;
}

/* The most entries that a list of all instances can have, in steps large enough that it seldom changes. */
static inline uint64_t horde_list_room(const horde_tables *tables) {
    uint64_t slots = tables->records.capacity;
    return horde_look_keys(&tables->asset->info) && slots ? slots * (3 + tables->worn_count / slots) : slots;
}

/* Needs the stream to be enabled, unless the row stays as it is. */
void horde_write_look(horde_tables *tables, uint32_t slot, horde_look_row look);
/* Before the asset is swapped: each instance takes the pieces and the variant of the same names in `next`. */
void horde_swap_looks(horde_tables *tables, const horde_asset *next);
const char *horde_looks_validate(const horde_tables *tables);

#endif
