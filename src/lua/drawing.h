/* Cameras, views and renderers. */
#ifndef HORDE_LUA_DRAWING_H
#define HORDE_LUA_DRAWING_H

#include "lua/crowd.h"

#include <horde/gl.h>

typedef struct horde_lua_view {
    horde_lua_object object;
    horde_view *view;
    horde_lua_crowd *crowd;
    horde_camera camera;
    const horde_draw_list *list; /* NULL before the first cull, and after one that failed */
    uint64_t revision;           /* of the crowd, when it was culled */
} horde_lua_view;

/* A horde_gl_light, with room for the camera that it points to. */
typedef struct horde_lua_light {
    horde_gl_light light;
    horde_camera shadow_camera;
} horde_lua_light;

extern const horde_lua_class horde_lua_view_class;

void horde_lua_open_views(lua_State *L);
void horde_lua_open_renderers(lua_State *L);
void horde_lua_open_matrices(lua_State *L);

/* The first fills a horde_camera. The second changes only those fields of a horde_lua_light that the table gives. */
horde_lua_reader horde_lua_read_camera, horde_lua_read_light;

/* The view's list, culled again if the crowd has changed since. */
const horde_draw_list *horde_lua_current_list(const horde_lua_value *value, horde_lua_view *view);
/* Makes the userdata on top keep argument 1, a crowd, from being collected. Returns a new reference to that crowd. */
horde_lua_crowd *horde_lua_retain_crowd(lua_State *L);

#endif
