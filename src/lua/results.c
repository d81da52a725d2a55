#include "lua/results.h"

void horde_lua_check_out(lua_State *L, int argument) {
    if (!lua_isnoneornil(L, argument)) {
        horde_lua_check_type(HORDE_LUA_ARGUMENT(argument, "out"), LUA_TTABLE);
    }
}

void horde_lua_push_out(lua_State *L, int argument, size_t length) {
    if (length > INT32_MAX) {
        luaL_error(L, "the result is too long for a table");
    }
    if (argument == 0 || lua_isnoneornil(L, argument)) {
        lua_createtable(L, (int)length, 0);
    } else {
        horde_lua_check_out(L, argument);
        lua_pushvalue(L, argument);
    }
}

int horde_lua_truncate(lua_State *L, size_t count) {
    for (size_t length = lua_rawlen(L, -1); length > count; length--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, (int)length);
    }
    return 1;
}

int horde_lua_return_floats(lua_State *L, int argument, const float *floats, size_t count) {
    horde_lua_push_out(L, argument, count);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, floats[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return horde_lua_truncate(L, count);
}

int horde_lua_return_ids(lua_State *L, int argument, const horde_id *ids, size_t count) {
    horde_lua_push_out(L, argument, count);
    for (size_t i = 0; i < count; i++) {
        horde_lua_push_whole(L, ids[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return horde_lua_truncate(L, count);
}

void horde_lua_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_newtable(L);
    horde_lua_set_text(L, "__mode", mode);
    lua_setmetatable(L, -2);
}

int horde_lua_push_floats(lua_State *L, const float *floats, int count) {
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, floats[i]);
    }
    return count;
}

void horde_lua_set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

void horde_lua_set_whole(lua_State *L, const char *key, uint64_t whole) {
    horde_lua_push_whole(L, whole);
    lua_setfield(L, -2, key);
}

void horde_lua_set_flag(lua_State *L, const char *key, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, key);
}

void horde_lua_set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

void horde_lua_set_vector(lua_State *L, const char *key, const float vector[3]) {
    horde_lua_return_floats(L, 0, vector, 3);
    lua_setfield(L, -2, key);
}
