/* A context and a small target for the renderer's tests. */
#ifndef HORDE_TESTS_GL_CANVAS_H
#define HORDE_TESTS_GL_CANVAS_H

#include "stage/target.h"
#include "stage/viewpoint.h"
#include "support/play.h"

#include <horde/gl.h>

#include <epoxy/gl.h>

enum {
    CANVAS_SIDE = 96
};

/* cmocka's group set-up and tear-down. The context is ES where MESA_GLES_VERSION_OVERRIDE is set. */
int canvas_open(void **state);
int canvas_close(void **state);
void canvas_clear(void);
/* The caller destroys it. Also fails the test on any GL error. */
horde_picture canvas_read(void);
const uint8_t *pixel_at(const horde_picture *picture, int x, int y);
/* Pixels that anything was drawn on. */
int covered_pixels(const horde_picture *picture);

/* A puppet's crowd, with a view and a renderer. */
typedef struct troupe {
    horde_asset *asset;
    horde_crowd *crowd;
    horde_view *view;
    horde_gl *gl;
} troupe;

troupe troupe_create(const puppet_desc *model, const horde_gl_desc *desc);
/* Takes the asset over. */
troupe troupe_of(horde_asset *asset, const horde_gl_desc *desc);
void troupe_destroy(troupe *cast);
const horde_draw_list *troupe_cull(const troupe *cast, const horde_camera *camera);
/* Clears, culls, draws and reads back. */
horde_picture troupe_picture(const troupe *cast, const horde_camera *camera, const horde_gl_pass *pass);

/* Sees X from -span/2 to span/2 and Y from 1 - span/2 to 1 + span/2, from +Z, at full detail. */
horde_camera front_camera(float span);

#endif
