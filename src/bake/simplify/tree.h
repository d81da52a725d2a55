/* A bounding volume hierarchy for point-to-mesh distances in HORDE_LANES poses at once. */
#ifndef HORDE_BAKE_SIMPLIFY_TREE_H
#define HORDE_BAKE_SIMPLIFY_TREE_H

#include "bake/simplify/lanes.h"
#include "bake/simplify/scratch.h"
#include "bake/work_limit.h"

/* Triangles over the source's points. A coarse level is one of these until it gets its drawn vertices. */
typedef struct horde_shape {
    uint32_t count;
    uint32_t *corners; /* three a triangle */
    uint32_t *origins; /* the full mesh's triangle that each descends from */
} horde_shape;

typedef struct horde_tree {
    const horde_vec3_lanes *posed;
    horde_shape shape; /* indexes `posed` */
    horde_work_limit *work_limit;
    const uint32_t *ranks; /* one a triangle, or NULL for all 0 */
    struct horde_tree_entry *entries;
    struct horde_tree_node *nodes;
} horde_tree;

typedef struct horde_search {
    horde_lanes squared; /* out: the distances found, never less than the true ones */
    float enough;        /* a lane is left alone once its squared distance is down to this */
    float slack;         /* the relative error allowed in a squared distance */
    float reach;         /* if above 0, a squared distance of this or more is given as HORDE_FAR */
    uint32_t rank_limit; /* only triangles of a lower rank count */
    uint32_t triangle;   /* in: one to try first, or HORDE_NONE; out: the nearest on average */
} horde_search;

typedef struct horde_ray {
    float origin[3], direction[3];
    int lane;
} horde_ray;

typedef enum horde_hit_choice {
    HORDE_FIRST_HIT,
    HORDE_LAST_HIT,
    HORDE_ANY_HIT
} horde_hit_choice;

/* Fill in the fields up to `ranks` first. Skips triangles whose first corner is HORDE_NONE. False if out of memory. */
bool horde_tree_build(horde_tree *tree, horde_scratch *scratch);
void horde_tree_search(const horde_tree *tree, const horde_vec3_lanes *point, horde_search *search);
/* The greater of `floor` and the point's largest squared distance. `hint` is as horde_search.triangle. */
float horde_tree_farthest(const horde_tree *tree, const horde_vec3_lanes *point, float floor, uint32_t *hint);
/* The same, over only the poses in which the point is out in the open. A point inside the mesh spoils no picture. */
float horde_tree_farthest_outside(const horde_tree *tree, const horde_vec3_lanes *point, float floor, uint32_t *hint);
/* Whether three points, and so the triangle between them, are within squared distance `limit` of `triangle`. */
bool horde_tree_triangle_within(const horde_tree *tree, uint32_t triangle, const horde_vec3_lanes *const corners[3],
                                float limit);

/* How far along the ray's line a triangle is, negative if behind the origin; or -HORDE_FAR if the line misses it. */
float horde_ray_meets(const horde_ray *ray, const horde_vec3_lanes *posed, const uint32_t *corners);
/* A triangle that the ray meets within `reach`, or HORDE_NONE. It ignores those whose entry in `groups`, which may be
 * NULL, is `skipped`. */
uint32_t horde_tree_cast(const horde_tree *tree, const horde_ray *ray, float reach, horde_hit_choice wanted,
                         const uint32_t *groups, uint32_t skipped);

#endif
