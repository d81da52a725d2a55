/* Draws a landscape, and keeps the last one on the GPU. */
#ifndef HORDE_STAGE_LANDSCAPE_RENDERER_H
#define HORDE_STAGE_LANDSCAPE_RENDERER_H

#include <horde/gl.h>

#include "stage/landscape.h"

typedef struct horde_landscape_renderer horde_landscape_renderer;

/* Destroy it even when this fails. */
horde_status horde_landscape_renderer_create(horde_landscape_renderer **renderer, horde_error *error);
/* Accepts NULL. */
void horde_landscape_renderer_destroy(horde_landscape_renderer *renderer);
horde_status horde_landscape_draw(horde_landscape_renderer *renderer, const horde_landscape *landscape,
                                  const float ground_color[3], const horde_camera *camera, const horde_gl_pass *pass,
                                  horde_error *error);

#endif
