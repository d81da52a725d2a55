/* A window or an off-screen target, and the passes of a frame: shadow map, crowds, the ground and the sky. */
#ifndef HORDE_STAGE_STAGE_H
#define HORDE_STAGE_STAGE_H

#include "stage/background.h"
#include "stage/landscape_renderer.h"
#include "stage/viewpoint.h"
#include "stage/window.h"

/* Something that the stage draws, such as a crowd. */
typedef struct horde_drawable {
    /* Once a frame, before any pass; may be NULL. `sun` is NULL when there are no shadows. */
    horde_status (*prepare)(void *self, const horde_camera *eye, const horde_camera *sun, horde_error *error);
    /* Once a pass, with one of those two cameras; `camera->shadow` tells which. */
    horde_status (*draw)(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error);
    void *self;
    bool occludes; /* it is scenery: the crowds that are drawn after it are culled against its depth */
} horde_drawable;

/* The camera, light and passes of one frame. */
typedef struct horde_stage_settings {
    horde_viewpoint viewpoint;
    horde_gl_light light; /* its fog is also the sky's colour at the horizon; the stage fills in the shadow */
    float ground[3];      /* the ground's colour */
    float shadow_reach;   /* how far from the camera shadows are drawn; 0: no shadows */
    float quality;        /* as in horde_camera */
    uint32_t layers;      /* likewise */
    horde_path path;
    const horde_landscape *landscape; /* hills and walls, which hide the crowds; may be NULL */
    bool full_detail;
    bool depth_pass; /* draw a depth prepass */
    bool no_ground;
} horde_stage_settings;

typedef struct horde_stage {
    horde_window window;      /* zero when headless */
    horde_headless *headless; /* NULL with a window */
    horde_target target, shadow_map;
    horde_background background;
    horde_landscape_renderer *landscape;
} horde_stage;

/* By horde_path, and then NULL. */
extern const char *const horde_path_names[];

/* Daylight on grass, with shadows to 60 m and no fog, seen from a little way off. */
horde_stage_settings horde_stage_defaults(void);

/* Makes an OpenGL context current: in a window if there is a `title`, or else with no display. Close the stage even
 * when this fails, and only after destroying what was made in its context. */
horde_status horde_stage_open(horde_stage *stage, const char *title, int width, int height, horde_context_kind kind,
                              horde_error *error);
void horde_stage_close(horde_stage *stage);
/* Leaves the target bound. */
horde_status horde_stage_draw(const horde_stage *stage, const horde_stage_settings *settings,
                              const horde_drawable *drawables, size_t count, horde_error *error);

/* The height of the flat ground, which a landscape's valleys lower. */
static inline float horde_stage_floor(const horde_stage_settings *settings) {
    return settings->landscape ? settings->landscape->floor : 0;
}

static inline float horde_stage_aspect(const horde_stage *stage) {
    return (float)stage->target.width / (float)stage->target.height;
}

#endif
