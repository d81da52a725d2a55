/* Saving crowds to a string, and restoring them. */
#include "lua/crowd.h"
#include "lua/results.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CROWDS = 64 /* in one save */
};

/* A number's bits are inverted, so that 0, and the 1 of any other value, read as NaN. */
uint64_t horde_lua_saved_user(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER) {
        return !lua_isnoneornil(L, index);
    }
    uint64_t bits;
    memcpy(&bits, &(double){lua_tonumber(L, index)}, sizeof bits);
    return ~bits;
}

static int save(lua_State *L) {
    int count = lua_gettop(L);
    horde_lua_call *call = horde_lua_begin_crowd(L, count, HORDE_LUA_SEARCH);
    horde_crowd *crowds[MAX_CROWDS];
    for (int index = 0; index < count; index++) {
        const horde_lua_value *value = HORDE_LUA_ARGUMENT(index + 1, "crowd");
        if (index == MAX_CROWDS) {
            horde_lua_refuse(value, "a save holds at most %d crowds", MAX_CROWDS);
        }
        crowds[index] = ((horde_lua_crowd *)horde_lua_check(value, &horde_lua_crowd_class))->crowd;
    }
    size_t size;
    HORDE_LUA_TRY(L, horde_crowd_save_many, crowds, (size_t)count, NULL, 0, &size);
    char *bytes = horde_lua_scratch(L, call, size, 1);
    HORDE_LUA_TRY(L, horde_crowd_save_many, crowds, (size_t)count, bytes, size, &size);
    lua_pushlstring(L, bytes, size);
    return horde_lua_end(L, call, 1);
}

const luaL_Reg horde_lua_save_methods[] = {{"save", save}, {0}};

/* Takes a crowd that was just restored, and gives its instances their numbers back. */
static int restore_users(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 1, HORDE_LUA_READ);
    horde_crowd *crowd = ((horde_lua_crowd *)call->pinned)->crowd;
    size_t count = horde_crowd_list(crowd, NULL, 0);
    horde_id *ids = horde_lua_scratch(L, call, count, sizeof *ids);
    horde_crowd_list(crowd, ids, count);
    for (size_t i = 0; i < count; i++) {
        horde_instance instance;
        HORDE_LUA_TRY(L, horde_crowd_get_instance, crowd, ids[i], &instance);
        double number;
        memcpy(&number, &(uint64_t){~instance.user}, sizeof number);
        if (fabs(number) <= 0x1p53 && number == floor(number)) {
            lua_pushinteger(L, (lua_Integer)number);
        } else {
            isunordered(number, 0.0) ? lua_pushnil(L) : lua_pushnumber(L, number);
        }
        horde_lua_set_user(L, ids[i]);
    }
    return horde_lua_end(L, call, 0);
}

typedef struct restore_options {
    uint32_t capacity;
    bool sprites, rebaked;
} restore_options;

/* Reads one table of options for all, or a list with one for each. */
static void read_options(const horde_lua_value *value, restore_options *options, size_t count) {
    static const horde_lua_field fields[] = {HORDE_LUA_FIELD(restore_options, capacity, count),
                                             HORDE_LUA_FIELD(restore_options, sprites, flag),
                                             HORDE_LUA_FIELD(restore_options, rebaked, flag),
                                             {0}};
    size_t length = lua_istable(value->L, value->index) ? lua_rawlen(value->L, value->index) : 0;
    if (length && length != count) {
        horde_lua_refuse(value, "options for %lu crowds expected, got %lu", (unsigned long)count,
                         (unsigned long)length);
    }
    for (size_t index = 0; index < count; index++) {
        options[index] = (restore_options){.sprites = true};
        horde_lua_value own = length ? horde_lua_element(value, index) : *value;
        horde_lua_options(&own, fields, &options[index]);
        lua_pop(value->L, length ? 1 : 0);
    }
}

int horde_lua_restore(lua_State *L) {
    lua_settop(L, 3);
    const horde_lua_value *assets = HORDE_LUA_ARGUMENT(1, "asset");
    size_t count = lua_istable(L, 1) ? horde_lua_length(assets) : 1, size;
    if (count < 1 || count > MAX_CROWDS) {
        horde_lua_refuse(assets, "from 1 to %d assets expected, got %lu", MAX_CROWDS, (unsigned long)count);
    }
    horde_lua_check_type(HORDE_LUA_ARGUMENT(2, "save"), LUA_TSTRING);
    restore_options options[MAX_CROWDS];
    read_options(HORDE_LUA_ARGUMENT(3, "options"), options, count);
    luaL_checkstack(L, MAX_CROWDS + LUA_MINSTACK, NULL);
    horde_lua_crowd *made[MAX_CROWDS];
    horde_restore_desc descs[MAX_CROWDS];
    for (size_t index = 0; index < count; index++) {
        lua_pushvalue(L, 1);
        horde_lua_value asset = *assets;
        if (lua_istable(L, 1)) {
            lua_pop(L, 1);
            asset = horde_lua_element(assets, index);
        }
        made[index] = horde_lua_new_crowd(&asset, options[index].sprites);
        lua_remove(L, -2);
        descs[index] = (horde_restore_desc){
            made[index]->asset->asset, {.capacity = options[index].capacity}, .rebaked = options[index].rebaked};
    }
    horde_crowd *crowds[MAX_CROWDS];
    const char *bytes = lua_tolstring(L, 2, &size);
    HORDE_LUA_TRY(L, horde_crowd_restore_many, descs, count, bytes, size, crowds);
    for (size_t index = 0; index < count; index++) {
        made[index]->crowd = crowds[index];
        horde_lua_join(made[0], made[index]);
    }
    for (size_t index = 0; index < count; index++) {
        lua_pushcfunction(L, restore_users);
        lua_pushvalue(L, 4 + (int)index);
        horde_lua_register_crowd(L, crowds[index]);
        lua_call(L, 1, 0);
    }
    return (int)count;
}
