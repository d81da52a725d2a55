/* require "horde" */
#include "lua/module.h"

#include "lua/drawing.h"
#include "lua/results.h"

#include <string.h>

/* horde.bake is loaded when it is first used. */
static int load_bake_lazily(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING || strcmp(lua_tostring(L, 2), "bake") != 0) {
        return 0;
    }
    lua_getglobal(L, "require");
    lua_pushliteral(L, "horde.bake");
    lua_call(L, 1, 1);
    return 1;
}

int luaopen_horde(lua_State *L) {
    horde_lua_open_objects(L);
    lua_newtable(L);
    horde_lua_open_assets(L);
    horde_lua_open_crowds(L);
    horde_lua_open_views(L);
    horde_lua_open_renderers(L);
    horde_lua_open_matrices(L);
    horde_lua_set_text(L, "version", horde_version());
    lua_newtable(L);
    lua_pushcfunction(L, load_bake_lazily);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}
