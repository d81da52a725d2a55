/* Keeps spots, such as eyes, in sight. A face can cover one while both stay close to the full mesh, as when the skin
 * bridges an eye socket. So the most exposed triangles of spots each send out a ray, which other colours must not
 * cross. */
#ifndef HORDE_BAKE_SIMPLIFY_SPOTS_H
#define HORDE_BAKE_SIMPLIFY_SPOTS_H

#include "bake/simplify/layers.h"

enum {
    HORDE_MAX_SPOT_RAYS = 48
};

typedef struct horde_spot_ray {
    horde_ray ray;
    uint32_t triangle;
    float priority;
} horde_spot_ray;

typedef struct horde_spots {
    horde_spot_ray rays[HORDE_MAX_SPOT_RAYS + 1]; /* by falling priority; the last is spare */
    uint32_t count;
} horde_spots;

void horde_spots_find(horde_spots *spots, const horde_source *source);
/* The squared error of the worst spot that a proposed edit would newly cover, or `floor` if that is more. */
float horde_spots_patch_error(const horde_surface *surface, const horde_patch *patch, float floor);

#endif
