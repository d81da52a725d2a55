/* GL objects that are deleted only in the context that made them.
 *
 * A finalizer may run at any moment, with any context or none, so it makes no GL call: it puts its renderer on a
 * list of orphans, which the next call that does have a context deletes. */
#ifndef HORDE_LUA_GRAPHICS_H
#define HORDE_LUA_GRAPHICS_H

#include "lua/drawing.h"

typedef struct horde_lua_graphics {
    horde_gl *gl;
    horde_lua_crowd *crowd;
    /* Identifies the GL context: a shader whose source text is this struct's address. A context's own handle would not
     * do, since a later context may reuse it. */
    uint32_t context_marker;
    struct horde_lua_graphics *next_orphan;
} horde_lua_graphics;

/* One for each Lua state. */
typedef struct horde_lua_orphans {
    horde_lua_object object;
    horde_lua_graphics *first;
} horde_lua_orphans;

void horde_lua_open_orphans(lua_State *L);
/* Returns a new reference to the state's list. */
horde_lua_orphans *horde_lua_get_orphans(lua_State *L);
/* Adds to the list, with no GL call. Accepts NULL. */
void horde_lua_orphan(horde_lua_orphans *orphans, horde_lua_graphics *graphics);
/* Empties the list. GL objects of a context that is not current are left, to go when that context does. */
void horde_lua_delete_orphans(horde_lua_orphans *orphans);

horde_lua_graphics *horde_lua_graphics_create(horde_lua_crowd *crowd, const horde_gl_desc *desc, horde_error *error);
/* Whether the context that made it is the current one. */
bool horde_lua_graphics_current(const horde_lua_graphics *graphics);

#endif
