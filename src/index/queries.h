/* Searches of the spatial index. The grid must be up to date, and the arguments checked. A filter may be NULL. */
#ifndef HORDE_INDEX_QUERIES_H
#define HORDE_INDEX_QUERIES_H

#include "index/grid.h"
#include "playback/playback.h"
#include "tables/looks.h"

typedef struct horde_query {
    const horde_grid *grid;
    const horde_playback *playback;
    const horde_filter *filter;
    const float *point;
    float distance;
    uint32_t layers; /* 0: all */
} horde_query;

enum {
    HORDE_VOLUME_PLANES = 6
};

typedef struct horde_volume {
    float origin[3];
    float planes[HORDE_VOLUME_PLANES][4]; /* about the origin; facing in, and of unit length or infinitely far */
    horde_bounds bounds;                  /* in the world; may be infinite */
    bool touching;                        /* as in horde_query_desc */
} horde_volume;

/* Writes up to `capacity` ids, and returns how many were found. */
size_t horde_find_within(const horde_query *query, horde_id *ids, size_t capacity);
horde_hit horde_find_nearest(const horde_query *query);
/* `posed` is scratch: three floats for each animated vertex. */
horde_hit horde_cast_ray(const horde_query *query, const float direction[3], float *posed);
size_t horde_find_in_volume(const horde_query *query, const horde_volume *volume, float *posed, horde_id *ids,
                            size_t capacity);
/* Turned inside out if the instance wears no triangle. */
horde_bounds horde_posed_bounds(const horde_playback *playback, uint32_t slot, float *posed);

static inline bool horde_query_accepts(const horde_query *query, uint32_t slot) {
    const horde_filter *filter = query->filter;
    return (horde_slot_layers(query->grid->tables, slot) & horde_seen_layers(query->layers)) &&
           (!filter || !filter->accept ||
            filter->accept(filter->context, horde_slot_id(query->playback, slot), query->playback->users.items[slot]));
}

/* The index has an attached instance at its root's position. This is how far from there it may be, given the radius of
 * its cell or of the grid. */
static inline float horde_query_slack(const horde_query *query, float radius) {
    return query->playback->attachments.count ? radius : 0;
}

/* A search for the nearest widens step by step, until it is as cheap to look at every cell. */
static inline float horde_next_reach(const horde_grid *grid, float reach) {
    float cells = reach / grid->cell_size;
    return cells * cells > (float)grid->cells.count ? INFINITY : reach * 3;
}

#endif
