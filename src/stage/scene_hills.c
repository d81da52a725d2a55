#include "stage/scene_hills.h"

#include "base/error.h"

#include <math.h>

#define HILL_HEIGHT 5.0F
#define HILL_SPACING 3.0F /* between samples, at most */
#define WALL_SIDE 10.0F
#define WALL_HEIGHT 4.0F
#define WALL_SPACING 30.0F

static const float hill_waves[2] = {2 * (float)M_PI / 120, 2 * (float)M_PI / 90}; /* radians a metre */

float horde_hill_height(float x, float z) {
    return HILL_HEIGHT / 2 * (1 + sinf(x * hill_waves[0]) * sinf(z * hill_waves[1]));
}

/* The walls stand in this many rows and columns. */
static uint32_t wall_rows(float side) {
    return (uint32_t)roundf(side / WALL_SPACING);
}

static float wall_centre(float side, size_t row) {
    return ((float)row - ((float)wall_rows(side) - 1) / 2) * WALL_SPACING;
}

bool horde_is_near_wall(float side, float x, float z, float margin) {
    float first = wall_centre(side, 0), reach = WALL_SIDE / 2 + margin;
    return fabsf(remainderf(x - first, WALL_SPACING)) < reach && fabsf(remainderf(z - first, WALL_SPACING)) < reach &&
           fmaxf(fabsf(x), fabsf(z)) < reach - first;
}

horde_status horde_hills_create(horde_landscape *landscape, float side, horde_error *error) {
    uint32_t squares = (uint32_t)ceilf(side / HILL_SPACING), samples = squares + 1;
    size_t rows = wall_rows(side);
    *landscape = (horde_landscape){.min = {-side / 2, -side / 2},
                                   .max = {side / 2, side / 2},
                                   .columns = samples,
                                   .rows = samples,
                                   .wall_count = rows * rows};
    HORDE_TRY(horde_landscape_allocate(landscape, error));
    float spacing = side / (float)squares, half = WALL_SIDE / 2;
    for (uint32_t row = 0; row < samples; row++) {
        for (uint32_t column = 0; column < samples; column++) {
            landscape->heights[(size_t)row * samples + column] =
                horde_hill_height((float)column * spacing - side / 2, (float)row * spacing - side / 2);
        }
    }
    horde_landscape_finish(landscape);
    for (size_t i = 0; i < landscape->wall_count; i++) {
        float x = wall_centre(side, i % rows), z = wall_centre(side, i / rows);
        landscape->walls[i] =
            horde_landscape_wall(landscape, (float[]){x - half, z - half, x + half, z + half}, 0, WALL_HEIGHT);
    }
    return HORDE_OK;
}
