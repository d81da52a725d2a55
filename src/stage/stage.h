/* Draws a frame: the sun's shadow map, any number of actors, the ground at Y = 0 and the sky. */
#ifndef HORDE_STAGE_STAGE_H
#define HORDE_STAGE_STAGE_H

#include "stage/lens.h"
#include "stage/target.h"

#include <horde/gl.h>

enum {
    HORDE_SHADOW_RESOLUTION = 2048
};

/* Something to draw. horde_crowd_actor makes one of a crowd. */
typedef struct horde_actor {
    /* Once a frame, before any pass; may be NULL. `sun` is NULL when there are no shadows. */
    horde_status (*prepare)(void *self, const horde_camera *eye, const horde_camera *sun, horde_error *error);
    /* Once a pass, with one of those two cameras; `camera->shadow` tells which. */
    horde_status (*draw)(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error);
    void *self;
} horde_actor;

typedef struct horde_shot {
    horde_lens lens;
    horde_gl_light light; /* its fog is also the sky's colour at the horizon; the stage fills in the shadow */
    float ground[3];      /* the ground's colour */
    float shadow_reach;   /* see horde_lens_shadow_camera; 0: no shadows */
    float quality;        /* as in horde_camera */
    bool full_detail;
    bool depth_pass; /* lay down depth before the colour pass */
    bool no_ground;
} horde_shot;

/* Daylight on grass, with shadows to 60 m and no fog, seen from a little way off. */
horde_shot horde_shot_default(void);

typedef struct horde_stage horde_stage;

/* All of these need the context to be current. */
horde_stage *horde_stage_create(horde_error *error);
void horde_stage_destroy(horde_stage *stage);
/* Leaves the target bound. */
horde_status horde_stage_draw(horde_stage *stage, const horde_target *target, const horde_shot *shot,
                              const horde_actor *actors, size_t actor_count, horde_error *error);

#endif
