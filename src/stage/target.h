/* Somewhere to draw: a window's framebuffer, or one off screen. */
#ifndef HORDE_STAGE_TARGET_H
#define HORDE_STAGE_TARGET_H

#include "stage/picture.h"

typedef struct horde_target {
    int width, height;
    uint32_t framebuffer;
    uint32_t color, depth; /* textures; 0 for a window */
} horde_target;

/* RGBA8 with 24 bits of depth. It is left bound. */
horde_status horde_target_create(horde_target *target, int width, int height, horde_error *error);
/* Depth alone, set up for a sampler2DShadow. */
horde_status horde_shadow_map_create(horde_target *map, int side, horde_error *error);
void horde_target_destroy(horde_target *target);
/* Binds the framebuffer and sets the viewport. */
void horde_target_bind(const horde_target *target);
/* The caller destroys the picture. */
horde_status horde_target_read(const horde_target *target, horde_picture *picture, horde_error *error);
horde_status horde_target_write_png(const horde_target *target, const char *path, horde_error *error);

#endif
