/* Hills and walls on the stage's flat ground: their shape. landscape_renderer.h draws them. */
#ifndef HORDE_STAGE_LANDSCAPE_H
#define HORDE_STAGE_LANDSCAPE_H

#include <horde/horde.h>

#define HORDE_STONE_COLOR 0.3F, 0.29F, 0.27F

typedef struct horde_wall {
    float min[3], max[3];
    float color[3];
} horde_wall;

typedef struct horde_landscape {
    float min[2], max[2];   /* X and Z */
    uint32_t columns, rows; /* 2 or more each */
    float *heights;         /* rows along X, from `min` to `max`, as a steering world takes them */
    horde_wall *walls;
    size_t wall_count;

    /* horde_landscape_finish sets these. */
    float floor;     /* the flat ground's height: 0, or the lowest of `heights` if that is less */
    float highest;   /* of `heights` */
    float skirt;     /* how far outside the rectangle the hills have come down to the floor */
    uint64_t serial; /* differs between any two landscapes */
} horde_landscape;

/* Takes one whose rectangle, columns, rows and wall count are set, and allocates its zeroed arrays. Then fill in the
 * heights, finish it, and fill in the walls. Destroy it even when this fails. */
horde_status horde_landscape_allocate(horde_landscape *landscape, horde_error *error);
void horde_landscape_finish(horde_landscape *landscape);
void horde_landscape_destroy(horde_landscape *landscape);

/* Between samples, along X for axis 0 and along Z for axis 1. */
float horde_landscape_spacing(const horde_landscape *landscape, int axis);
/* A wall on the box from x0, z0 to x1, z1, from `base` to `height` above the ground at its middle. With a base of 0, it
 * goes down as far as the ground does. */
horde_wall horde_landscape_wall(const horde_landscape *landscape, const float corners[4], float base, float height);
/* How far a ray goes before it meets the ground or a wall, or INFINITY. `direction` is of unit length. A NULL landscape
 * is the flat ground alone. */
float horde_landscape_cast(const horde_landscape *landscape, const float origin[3], const float direction[3]);

#endif
