/* The height field. */
#ifndef HORDE_STEER_GROUND_H
#define HORDE_STEER_GROUND_H

#include "steer/world.h"

/* What a look-up needs, worked out once for many. */
typedef struct horde_terrain {
    const float *heights; /* NULL: flat */
    uint32_t columns;
    horde_xz origin, scale, last;
} horde_terrain;

static inline horde_terrain horde_terrain_of(const horde_world *world) {
    horde_box box = world->bounds;
    horde_xz last = {(float)world->height_columns - 1, (float)world->height_rows - 1};
    return (horde_terrain){world->heights,
                           world->height_columns,
                           {box.x0, box.z0},
                           {last.x / (box.x1 - box.x0), last.z / (box.z1 - box.z0)},
                           last};
}

/* The first sample of the square that a point is in, and how far across and along the square that is. */
static inline int32_t horde_terrain_square(const horde_terrain *terrain, horde_xz point, float *across, float *along) {
    float x = horde_clamp((point.x - terrain->origin.x) * terrain->scale.x, 0, terrain->last.x);
    float z = horde_clamp((point.z - terrain->origin.z) * terrain->scale.z, 0, terrain->last.z);
    int32_t column = (int32_t)horde_min(x, terrain->last.x - 1), row = (int32_t)horde_min(z, terrain->last.z - 1);
    *across = x - (float)column;
    *along = z - (float)row;
    return row * (int32_t)terrain->columns + column;
}

static inline float horde_bilinear(float near0, float near1, float far0, float far1, float across, float along) {
    float near = near0 + (near1 - near0) * across, far = far0 + (far1 - far0) * across;
    return near + (far - near) * along;
}

static inline float horde_height_at(const horde_terrain *terrain, horde_xz point) {
    if (!terrain->heights) {
        return 0;
    }
    float across, along;
    const float *near = terrain->heights + horde_terrain_square(terrain, point, &across, &along);
    return horde_bilinear(near[0], near[1], near[terrain->columns], near[terrain->columns + 1], across, along);
}

#define HORDE_MAX_HEIGHT 1e9F
#define HORDE_MAX_HEIGHT_SAMPLES 32769 /* along a side */

#endif
