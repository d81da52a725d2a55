/* The modules' entry points, for a host that links them in. */
#ifndef HORDE_LUA_MODULE_H
#define HORDE_LUA_MODULE_H

#include "lua/compat.h"

HORDE_LUA_EXPORT int luaopen_horde(lua_State *L);
HORDE_LUA_EXPORT int luaopen_horde_bake(lua_State *L);
HORDE_LUA_EXPORT int luaopen_horde_steer(lua_State *L);

/* In the registry, for horde.bake: a function that takes the address of a `horde_asset *`, moves the asset out of it
 * and returns it as a Lua object. The version in its name keeps modules of two releases apart. */
#define HORDE_LUA_ADOPT "horde.adopt " HORDE_VERSION

#endif
