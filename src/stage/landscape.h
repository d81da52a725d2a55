/* The hills and walls of scene siege, on a square that is centred on the origin: their shape, and drawing them. */
#ifndef HORDE_STAGE_LANDSCAPE_H
#define HORDE_STAGE_LANDSCAPE_H

#include <horde/gl.h>

#define HORDE_WALL_SIDE 10.0F

/* The hills are sampled on a grid with this many squares along a side. */
uint32_t horde_hill_squares(float side);
float horde_hill_height(float x, float z);
/* The walls stand in this many rows and columns. */
uint32_t horde_wall_rows(float side);
/* The middle of a row or a column. */
float horde_wall_centre(float side, uint32_t row);
bool horde_is_near_wall(float side, float x, float z, float margin);

typedef struct horde_landscape {
    uint32_t programs[2]; /* for colour and for depth alone */
    uint32_t vertex_array;
} horde_landscape;

/* Destroy it even when this fails. */
horde_status horde_landscape_create(horde_landscape *landscape, horde_error *error);
void horde_landscape_destroy(horde_landscape *landscape);
void horde_landscape_draw(const horde_landscape *landscape, float side, const float ground_color[3],
                          const horde_camera *camera, const horde_gl_pass *pass);

#endif
