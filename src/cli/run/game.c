/* Starting a script, and calling it with a traceback ready. */
#include "cli/run/game.h"

#include "lua/module.h"

#include <lualib.h>
#include <string.h>

#define MODULE "horde.game"

static int add_traceback(lua_State *L) {
    const char *message = luaL_tolstring(L, 1, NULL);
    lua_Debug caller;
    /* With no caller on the stack, the script was not running and a traceback would be empty. */
    if (lua_getstack(L, 2, &caller)) {
        luaL_traceback(L, L, message, 1);
    }
    return 1;
}

static bool call_protected(game_state *game, lua_CFunction function) {
    lua_State *L = game->L;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, game);
    bool succeeded = lua_pcall(L, 1, 0, 1) == LUA_OK;
    if (!succeeded) {
        fprintf(stderr, "horde: %s\n", lua_tostring(L, -1));
    }
    lua_settop(L, 0);
    return succeeded;
}

static void preload(lua_State *L, const char *name, lua_CFunction open) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, open);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/* Sets `folder` in the table on top of the stack. Also puts it first in package.path, unless it holds a ';' or '?'. */
static void set_folder(lua_State *L, const char *script) {
    const char *slash = strrchr(script, '/');
    const char *folder = slash ? lua_pushlstring(L, script, (size_t)(slash - script)) : lua_pushliteral(L, ".");
    if (!strpbrk(folder, LUA_PATH_SEP LUA_PATH_MARK)) {
        lua_getglobal(L, "package");
        lua_pushfstring(L, "%s/?.lua;%s/?/init.lua;", folder, folder);
        lua_getfield(L, -2, "path");
        lua_concat(L, 2);
        lua_setfield(L, -2, "path");
        lua_pop(L, 1);
    }
    lua_setfield(L, -2, "folder");
}

static void seed_random(lua_State *L, int64_t seed) {
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, seed);
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

/* As the `lua` program does it: in the global `arg`, and as `...`. */
static void call_with_arguments(lua_State *L, char **arguments) {
    int count = 0;
    lua_newtable(L);
    for (; arguments[count]; count++) {
        lua_pushstring(L, arguments[count]);
        lua_rawseti(L, -2, count);
    }
    lua_setglobal(L, "arg");
    luaL_checkstack(L, count, "too many arguments");
    for (int i = 1; i < count; i++) {
        lua_pushstring(L, arguments[i]);
    }
    lua_call(L, count - 1, 0);
}

static int start(lua_State *L) {
    game_state *game = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload(L, "horde", luaopen_horde);
    preload(L, "horde.bake", luaopen_horde_bake);
    preload(L, "horde.steer", luaopen_horde_steer);
    if (game->seed >= 0) {
        seed_random(L, game->seed);
    }
    game_push_module(L, game);
    set_folder(L, game->arguments[0]);
    lua_pushvalue(L, 2);
    lua_setfield(L, LUA_REGISTRYINDEX, MODULE);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, MODULE);
    if (luaL_loadfilex(L, game->arguments[0], "t") != LUA_OK) {
        return lua_error(L);
    }
    call_with_arguments(L, game->arguments);
    game_read_module(L, 2, game);
    return 0;
}

bool game_start(game_state *game) {
    game->L = luaL_newstate();
    if (!game->L) {
        fputs("horde: out of memory\n", stderr);
        return false;
    }
    return call_protected(game, start);
}

static int update(lua_State *L) {
    game_state *game = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, MODULE);
    if (lua_getfield(L, 2, "update") != LUA_TNIL) {
        lua_pushnumber(L, game->step);
        lua_call(L, 1, 0);
    }
    game_read_module(L, 2, game);
    return 0;
}

bool game_update(game_state *game, double step) {
    game->step = step;
    return call_protected(game, update);
}

void game_stop(game_state *game) {
    crowd_list_clear(&game->crowds);
    if (game->L) {
        lua_close(game->L);
        game->L = NULL;
    }
    horde_landscape_destroy(&game->terrain);
    horde_landscape_destroy(&game->next_terrain);
}
