#include "stage/landscape.h"

#include "base/error.h"
#include "base/vector.h"

#include <stdlib.h>

#define LEAST_SKIRT 30.0F
#define MOST_RAY_STEPS 1e5F

enum {
    BISECTIONS = 20
};

horde_status horde_landscape_allocate(horde_landscape *landscape, horde_error *error) {
    landscape->heights = calloc((size_t)landscape->columns * landscape->rows, sizeof *landscape->heights);
    landscape->walls = calloc(landscape->wall_count + 1, sizeof *landscape->walls);
    return landscape->heights && landscape->walls ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

void horde_landscape_finish(horde_landscape *landscape) {
    static uint64_t serial;
    landscape->serial = ++serial;
    landscape->floor = 0;
    landscape->highest = landscape->heights[0];
    for (size_t i = 0; i < (size_t)landscape->columns * landscape->rows; i++) {
        landscape->floor = fminf(landscape->floor, landscape->heights[i]);
        landscape->highest = fmaxf(landscape->highest, landscape->heights[i]);
    }
    landscape->skirt = fmaxf(LEAST_SKIRT, 4 * (landscape->highest - landscape->floor));
}

void horde_landscape_destroy(horde_landscape *landscape) {
    free(landscape->heights);
    free(landscape->walls);
    *landscape = (horde_landscape){0};
}

static uint32_t last_sample(const horde_landscape *landscape, int axis) {
    return (axis ? landscape->rows : landscape->columns) - 1;
}

float horde_landscape_spacing(const horde_landscape *landscape, int axis) {
    return (landscape->max[axis] - landscape->min[axis]) / (float)last_sample(landscape, axis);
}

/* In samples from the first, and never outside them. */
static float place_along(const horde_landscape *landscape, int axis, float coordinate) {
    float place = (coordinate - landscape->min[axis]) / horde_landscape_spacing(landscape, axis);
    return fminf(fmaxf(place, 0), (float)last_sample(landscape, axis));
}

/* shaders/landscape.vert makes the same skirt. */
static float height_at(const horde_landscape *landscape, float x, float z) {
    const float point[2] = {x, z};
    float across[2], fade = 1;
    size_t first[2];
    for (int axis = 0; axis < 2; axis++) {
        float place = place_along(landscape, axis, point[axis]);
        first[axis] = (size_t)fminf(place, (float)last_sample(landscape, axis) - 1);
        across[axis] = place - (float)first[axis];
        float outside = fmaxf(landscape->min[axis] - point[axis], point[axis] - landscape->max[axis]);
        float part = horde_clamp(outside / landscape->skirt, 0, 1);
        fade *= 1 - part * part * (3 - 2 * part);
    }
    const float *row = landscape->heights + first[1] * landscape->columns + first[0], *next = row + landscape->columns;
    float before = row[0] + (row[1] - row[0]) * across[0], after = next[0] + (next[1] - next[0]) * across[0];
    return landscape->floor + (before + (after - before) * across[1] - landscape->floor) * fade;
}

static float lowest_under(const horde_landscape *landscape, const horde_wall *wall) {
    size_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        if (wall->min[2 * axis] < landscape->min[axis] || wall->max[2 * axis] > landscape->max[axis]) {
            return landscape->floor;
        }
        first[axis] = (size_t)place_along(landscape, axis, wall->min[2 * axis]);
        last[axis] = (size_t)ceilf(place_along(landscape, axis, wall->max[2 * axis]));
    }
    float lowest = INFINITY;
    for (size_t row = first[1]; row <= last[1]; row++) {
        for (size_t column = first[0]; column <= last[0]; column++) {
            lowest = fminf(lowest, landscape->heights[row * landscape->columns + column]);
        }
    }
    return lowest;
}

horde_wall horde_landscape_wall(const horde_landscape *landscape, const float corners[4], float base, float height) {
    float ground = height_at(landscape, corners[0] / 2 + corners[2] / 2, corners[1] / 2 + corners[3] / 2);
    horde_wall wall = {{fminf(corners[0], corners[2]), ground + base, fminf(corners[1], corners[3])},
                       {fmaxf(corners[0], corners[2]), ground + height, fmaxf(corners[1], corners[3])},
                       {HORDE_STONE_COLOR}};
    wall.min[1] = base > 0 ? wall.min[1] : lowest_under(landscape, &wall);
    return wall;
}

/* Gives the distances between which a ray is in a box, and returns whether there are any. */
static bool clip_ray(const horde_wall *box, const float origin[3], const float direction[3], float span[2]) {
    span[0] = 0;
    span[1] = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (direction[axis] != 0) {
            float low = (box->min[axis] - origin[axis]) / direction[axis];
            float high = (box->max[axis] - origin[axis]) / direction[axis];
            span[0] = fmaxf(span[0], fminf(low, high));
            span[1] = fminf(span[1], fmaxf(low, high));
        } else if (origin[axis] < box->min[axis] || origin[axis] > box->max[axis]) {
            return false;
        }
    }
    return span[0] <= span[1];
}

static bool is_underground(const horde_landscape *landscape, const float origin[3], const float direction[3],
                           float distance) {
    return origin[1] + direction[1] * distance <
           height_at(landscape, origin[0] + direction[0] * distance, origin[2] + direction[2] * distance);
}

/* Walks by half a sample at a time, and then bisects the step that went under. */
static float cast_at_hills(const horde_landscape *landscape, const float origin[3], const float direction[3]) {
    float skirt = landscape->skirt, span[2];
    horde_wall hills = {.min = {landscape->min[0] - skirt, landscape->floor, landscape->min[1] - skirt},
                        .max = {landscape->max[0] + skirt, landscape->highest, landscape->max[1] + skirt}};
    if (!clip_ray(&hills, origin, direction, span)) {
        return INFINITY;
    }
    float stride = fminf(horde_landscape_spacing(landscape, 0), horde_landscape_spacing(landscape, 1)) / 2;
    int steps = (int)fminf(fmaxf(ceilf((span[1] - span[0]) / stride), 1), MOST_RAY_STEPS);
    float above = span[0];
    for (int step = 0; step <= steps; step++) {
        float under = span[0] + (span[1] - span[0]) * (float)step / (float)steps;
        if (is_underground(landscape, origin, direction, under)) {
            for (int i = 0; i < BISECTIONS; i++) {
                float middle = (above + under) / 2;
                *(is_underground(landscape, origin, direction, middle) ? &under : &above) = middle;
            }
            return under;
        }
        above = under;
    }
    return INFINITY;
}

float horde_landscape_cast(const horde_landscape *landscape, const float origin[3], const float direction[3]) {
    float over_floor = origin[1] - (landscape ? landscape->floor : 0);
    float nearest = over_floor < 0 ? 0 : direction[1] < 0 ? over_floor / -direction[1] : INFINITY, span[2];
    if (!landscape) {
        return nearest;
    }
    for (size_t i = 0; i < landscape->wall_count; i++) {
        nearest = clip_ray(&landscape->walls[i], origin, direction, span) ? fminf(nearest, span[0]) : nearest;
    }
    return fminf(nearest, cast_at_hills(landscape, origin, direction));
}
