/* The properties whose Lua values are not floats: pieces, variant, dyes, layers and mute. */
#ifndef HORDE_LUA_LOOKS_H
#define HORDE_LUA_LOOKS_H

#include "lua/crowd.h"

/* Readers take the crowd as their value's context. The first fills a uint64_t, and the second a uint32_t. */
horde_lua_reader horde_lua_read_pieces, horde_lua_read_variant;
/* Fills the four slots of a horde_look. */
horde_lua_reader horde_lua_read_dyes;

bool horde_lua_is_look(horde_property property);
/* These finish the methods `set`, `set_many`, `get` and `get_many`, whose argument 4 is the value or `out`. */
void horde_lua_set_look(lua_State *L, horde_lua_crowd *crowd, horde_id id, horde_property property);
void horde_lua_set_looks(lua_State *L, horde_lua_call *call, const horde_id *ids, size_t count,
                         horde_property property);
int horde_lua_get_look(lua_State *L, const horde_lua_crowd *crowd, horde_id id, horde_property property);
int horde_lua_get_looks(lua_State *L, horde_lua_call *call, const horde_id *ids, size_t count, horde_property property);

#endif
