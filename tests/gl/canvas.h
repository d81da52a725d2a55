/* A context and a small target for the renderer's tests. */
#ifndef HORDE_TESTS_GL_CANVAS_H
#define HORDE_TESTS_GL_CANVAS_H

#include "stage/target.h"
#include "stage/viewpoint.h"
#include "support/play.h"

#include <horde/gl.h>

#include <epoxy/gl.h>

enum {
    CANVAS_SIDE = 96,
    VARIED_COUNT = 1000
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
/* Counts the pixels that differ by more than rounding, and destroys `picture`. */
int changed_pixels(const horde_picture *truth, horde_picture picture);

/* Each list of sources ends with NULL, and gets a #version line. `captured` names outputs for transform feedback, and
 * also ends with NULL. The program is left in use. */
GLuint link_program(const char *const *vertex, const char *const *fragment, const char *const *captured);
/* Runs the bound program on `count` points, and copies the `size` bytes that each one gives. */
void capture_points(uint32_t count, size_t size, void *outputs);

/* A puppet's crowd, with a view and a renderer. */
typedef struct fixture {
    horde_asset *asset;
    horde_crowd *crowd;
    horde_view *view;
    horde_gl *gl;
    horde_sprites *sprites; /* or NULL */
} fixture;

fixture fixture_create(const puppet_desc *model, const horde_gl_desc *desc);
/* VARIED_COUNT puppets of every kind, some in mid-fade. `camera` sees meshes, single sprites and groups of them. */
fixture varied_fixture(horde_store store, horde_camera *camera);
/* Takes the asset over. */
fixture fixture_of(horde_asset *asset, const horde_gl_desc *desc);
void fixture_add_sprites(fixture *scene, uint32_t resolution);
void fixture_destroy(fixture *scene);
const horde_draw_list *fixture_cull(const fixture *scene, const horde_camera *camera);
/* Clears, culls, draws and reads back. */
horde_picture fixture_picture(const fixture *scene, const horde_camera *camera, const horde_gl_pass *pass);

/* Sees X from -span/2 to span/2 and Y from 1 - span/2 to 1 + span/2, from +Z, at full detail. */
horde_camera front_camera(float span);

#endif
