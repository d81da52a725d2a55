/* The ground and the sky. */
#ifndef HORDE_STAGE_SCENERY_H
#define HORDE_STAGE_SCENERY_H

#include "stage/stage.h"

typedef struct horde_scenery {
    uint32_t ground_program, sky_program;
    uint32_t vertex_array; /* empty: the shaders make their own vertices */
} horde_scenery;

horde_status horde_scenery_create(horde_scenery *scenery, horde_error *error);
void horde_scenery_destroy(horde_scenery *scenery);
void horde_scenery_draw(const horde_scenery *scenery, const horde_shot *shot, const horde_camera *camera,
                        const horde_gl_pass *pass);

#endif
