/* Culls and draws a horde_crowd on the stage, for the main camera (the eye) and the shadow camera (the sun). */
#ifndef HORDE_STAGE_CROWD_RENDERER_H
#define HORDE_STAGE_CROWD_RENDERER_H

#include "stage/stage.h"

typedef struct horde_crowd_renderer {
    horde_gl *gl;
    horde_view *eye_view, *sun_view;
    const horde_draw_list *eye_list, *sun_list; /* the last frame's */
    double cull_seconds;                        /* in all frames so far */
    uint64_t compute_passes[2];                 /* so far, for the eye and the sun */
} horde_crowd_renderer;

enum {
    HORDE_COUNTED_LEVELS = 16 /* no view uses more */
};

typedef struct horde_list_counts {
    uint32_t drawn, sprites, levels[HORDE_COUNTED_LEVELS];
    uint64_t triangles;
} horde_list_counts;

/* `desc` may be NULL, but not `error`. Destroy it before the crowd; destroying a zeroed one does nothing. */
horde_status horde_crowd_renderer_create(horde_crowd_renderer *renderer, horde_crowd *crowd, const horde_gl_desc *desc,
                                         horde_error *error);
void horde_crowd_renderer_destroy(horde_crowd_renderer *renderer);
/* The last list that was culled for the eye or the sun, whichever `camera` is. */
const horde_draw_list *horde_crowd_renderer_list(const horde_crowd_renderer *renderer, const horde_camera *camera);
/* What one of the last frame's lists drew. On the compute path this waits for the GPU. */
horde_list_counts horde_crowd_renderer_counts(const horde_crowd_renderer *renderer, const horde_draw_list *list);
horde_drawable horde_crowd_drawable(horde_crowd_renderer *renderer);

#endif
