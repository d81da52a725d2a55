/* Cameras, views and renderers. */
#ifndef HORDE_LUA_DRAWING_H
#define HORDE_LUA_DRAWING_H

#include "lua/crowd.h"

#include <horde/gl.h>

/* A horde_camera, with room for the viewer that it points to. After a copy, `camera.viewer` must be set again. */
typedef struct horde_lua_camera {
    horde_camera camera, viewer;
    bool no_layers; /* its layers are a written 0, which the library would take for all */
} horde_lua_camera;

typedef struct horde_lua_view {
    horde_lua_object object;
    horde_view *view;
    horde_lua_crowd *crowd;
    horde_lua_camera camera;     /* of the last cull */
    const horde_draw_list *list; /* NULL before the first cull, and after one that failed */
    uint64_t revision;           /* of the crowd's ring, when it was culled */
} horde_lua_view;

/* A horde_gl_light, with room for the camera that it points to. */
typedef struct horde_lua_light {
    horde_gl_light light;
    horde_lua_camera shadow_camera;
} horde_lua_light;

extern const horde_lua_class horde_lua_view_class;

void horde_lua_open_views(lua_State *L);
void horde_lua_open_renderers(lua_State *L);
void horde_lua_open_matrices(lua_State *L);

/* The first fills a horde_lua_camera. The second changes only those fields of a horde_lua_light that the table gives.
 */
horde_lua_reader horde_lua_read_camera, horde_lua_read_light;
/* By horde_path, and then NULL. */
extern const char *const horde_lua_path_names[];
/* A horde_path, by its name. */
horde_lua_reader horde_lua_read_path;

/* Culls for the camera that `value` describes. With a renderer, which may be NULL, the path can be chosen by timing. */
void horde_lua_cull(const horde_lua_value *value, horde_lua_view *view, horde_gl *gl);
/* Pushes how many characters the batches hold, and how many of those are sprites. Returns 2. */
int horde_lua_push_counts(lua_State *L, const horde_batch *batches, uint32_t count);

/* The view's list, culled again if the crowd has changed since. */
const horde_draw_list *horde_lua_current_list(const horde_lua_value *value, horde_lua_view *view);
/* Makes the userdata on top keep argument 1, a crowd, from being collected. Returns a new reference to that crowd. */
horde_lua_crowd *horde_lua_retain_crowd(lua_State *L);

#endif
