/* A list of tables that is filled every frame. Its tables are reused, so that a frame makes no garbage. */
#include "lua/results.h"

#define SPARES "horde.spare_records"

/* Pushes the pool of tables left over from when `list` was longer. The pool belongs to the list and not to what is
 * polled, since one list may serve several. */
static void push_spares(lua_State *L, int list) {
    lua_getfield(L, LUA_REGISTRYINDEX, SPARES);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        horde_lua_push_weak_table(L, "k");
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, SPARES);
    }
    lua_pushvalue(L, list);
    lua_rawget(L, -2);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, list);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

horde_lua_records horde_lua_begin_records(lua_State *L, int argument) {
    if (lua_istable(L, argument)) {
        push_spares(L, argument);
    } else {
        lua_pushnil(L); /* a new list has none, and is never cut short */
    }
    horde_lua_push_out(L, argument, 0);
    return (horde_lua_records){.list = lua_gettop(L), .spares = lua_gettop(L) - 1};
}

void horde_lua_push_record(lua_State *L, horde_lua_records *records, int field_count) {
    lua_rawgeti(L, records->list, ++records->count);
    if (lua_istable(L, -1)) {
        return;
    }
    lua_pop(L, 1);
    int spare_count = (int)lua_rawlen(L, records->spares);
    if (spare_count > 0) {
        lua_rawgeti(L, records->spares, spare_count);
        lua_pushnil(L);
        lua_rawseti(L, records->spares, spare_count);
    } else {
        lua_createtable(L, 0, field_count);
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, records->list, records->count);
}

void horde_lua_end_records(lua_State *L, const horde_lua_records *records, const char *const *held) {
    for (int place = (int)lua_rawlen(L, records->list); place > records->count; place--) {
        lua_rawgeti(L, records->list, place);
        if (lua_istable(L, -1)) {
            for (const char *const *key = held; *key; key++) {
                lua_pushnil(L);
                lua_setfield(L, -2, *key);
            }
            lua_rawseti(L, records->spares, (int)lua_rawlen(L, records->spares) + 1);
        } else {
            lua_pop(L, 1);
        }
        lua_pushnil(L);
        lua_rawseti(L, records->list, place);
    }
}
