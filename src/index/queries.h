/* Searches of the spatial index. The tree must be up to date, and the arguments checked. A filter may be NULL.
 * They write to nothing but their results, and those do not depend on the tree's shape: ties go to the lower id. */
#ifndef HORDE_INDEX_QUERIES_H
#define HORDE_INDEX_QUERIES_H

#include "index/tree.h"
#include "playback/pose.h"
#include "tables/looks.h"

typedef struct horde_query {
    const horde_tree *tree;
    const horde_playback *playback;
    const horde_filter *filter;
    const float *point;
    float distance;
    uint32_t layers; /* never 0 */
} horde_query;

enum {
    HORDE_VOLUME_PLANES = 6
};

typedef struct horde_volume {
    float origin[3];
    float planes[HORDE_VOLUME_PLANES][4]; /* about the origin; facing in, and of unit length or infinitely far */
    bool touching;                        /* as in horde_query_desc */
} horde_volume;

/* Keeps the lowest `capacity` of the ids that it is given, and counts them all. */
typedef struct horde_found {
    horde_id *ids;
    size_t capacity, count;
} horde_found;

void horde_add_found(horde_found *found, horde_id id);
void horde_sort_found(horde_found *found);

void horde_find_within(const horde_query *query, horde_found *found);
void horde_find_in_volume(const horde_query *query, const horde_volume *volume, horde_found *found);
horde_hit horde_find_nearest(const horde_query *query);
horde_hit horde_cast_ray(const horde_query *query, const float direction[3]);
/* Turned inside out if the instance wears no triangle. */
horde_bounds horde_posed_bounds(const horde_playback *playback, uint32_t slot);

static inline bool horde_query_accepts(const horde_query *query, uint32_t slot) {
    const horde_filter *filter = query->filter;
    return (horde_slot_layers(query->tree->tables, slot) & query->layers) &&
           (!filter || !filter->accept ||
            filter->accept(filter->context, horde_slot_id(query->playback, slot), query->playback->users.items[slot]));
}

/* Whether a result takes the place of the best so far. Before the first, that has the query's distance and no id. */
static inline bool horde_is_better(float distance, horde_id id, const horde_hit *best) {
    return distance < best->distance || (distance == best->distance && (!best->id || id <= best->id));
}

/* A box, and `radius` around it with room for rounding. */
static inline horde_bounds horde_padded(const horde_bounds *box, float radius) {
    horde_bounds padded;
    for (int axis = 0; axis < 3; axis++) {
        padded.min[axis] = box->min[axis] - (1.002F * radius + 1e-6F * fabsf(box->min[axis]));
        padded.max[axis] = box->max[axis] + (1.002F * radius + 1e-6F * fabsf(box->max[axis]));
    }
    return padded;
}

#endif
