#include "lua/objects.h"

#include "base/debug.h"

#include <stdlib.h>

#define LIVE_OBJECTS "horde.live_objects"
#define CALL "horde.call"
#define SPARE_CALL "horde.spare_call"
#define MAX_CACHED_BUFFER ((size_t)16 << 20)

/* While a state is closing, Lua does not finalize objects that finalizers create. Finalizers run newest first, and this
 * one is older than all of Horde's objects, so it runs last and finalizes any that are left. */
static int finalize_leftovers(lua_State *L) {
    lua_pushboolean(L, false);
    lua_setfield(L, LUA_REGISTRYINDEX, LIVE_OBJECTS);
    lua_getuservalue(L, 1);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (luaL_callmeta(L, -2, "__gc")) {
            lua_pop(L, 1);
        }
    }
    return 0;
}

void horde_lua_open_objects(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, LIVE_OBJECTS);
    if (lua_isnil(L, -1)) {
        lua_newuserdata(L, 1);
        lua_newtable(L); /* one metatable serves that userdata (__gc) and the set (__mode) */
        lua_pushliteral(L, "k");
        lua_setfield(L, -2, "__mode");
        lua_newtable(L);
        lua_pushvalue(L, -2);
        lua_setmetatable(L, -2);
        lua_setuservalue(L, -3);
        lua_pushcfunction(L, finalize_leftovers);
        lua_setfield(L, -2, "__gc");
        lua_setmetatable(L, -2);
        lua_setfield(L, LUA_REGISTRYINDEX, LIVE_OBJECTS);
    }
    lua_pop(L, 1);
}

/* Adds the userdata on top to the weak set of live objects. */
static void track_object(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, LIVE_OBJECTS);
    if (!lua_toboolean(L, -1)) {
        luaL_error(L, "the Lua state is closed");
    }
    lua_getuservalue(L, -1);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

void *horde_lua_retain(void *object) {
    ((horde_lua_object *)object)->references++;
    return object;
}

void horde_lua_release(void *object) {
    horde_lua_object *self = object;
    if (self && --self->references == 0) {
        self->class->destroy(self);
        free(self);
    }
}

static horde_lua_object **own_handle(lua_State *L) {
    return luaL_checkudata(L, 1, lua_tostring(L, lua_upvalueindex(1)));
}

static int collect(lua_State *L) {
    horde_lua_object **handle = own_handle(L);
    horde_lua_object *object = *handle;
    if (object) {
        *handle = NULL;
        object->closed = true;
        horde_lua_release(object);
    }
    return 0;
}

static int close_object(lua_State *L) {
    horde_lua_object *object = *own_handle(L);
    if (object && object->class->closing) {
        object->class->closing(L, object);
    }
    return collect(L);
}

static int describe(lua_State *L) {
    lua_pushfstring(L, *own_handle(L) ? "%s: %p" : "%s: %p (closed)", lua_tostring(L, lua_upvalueindex(1)),
                    lua_topointer(L, 1));
    return 1;
}

void horde_lua_define(lua_State *L, const horde_lua_class *class, const luaL_Reg *const *methods) {
    static const luaL_Reg metamethods[] = {{"__gc", collect}, {"__close", close_object}, {"__tostring", describe}, {0}};
    if (luaL_newmetatable(L, class->name)) {
        lua_pushstring(L, class->name);
        luaL_setfuncs(L, metamethods, 1);
        lua_newtable(L);
        lua_getfield(L, -2, "__close");
        lua_setfield(L, -2, "close");
        for (; *methods; methods++) {
            luaL_setfuncs(L, *methods, 0);
        }
        lua_setfield(L, -2, "__index");
    }
    lua_pop(L, 1);
}

void *horde_lua_new(lua_State *L, const horde_lua_class *class) {
    horde_lua_object **handle = lua_newuserdata(L, sizeof(horde_lua_object *));
    *handle = NULL;
    luaL_setmetatable(L, class->name);
    lua_newtable(L);
    lua_setuservalue(L, -2);
    track_object(L);
    *handle = calloc(1, class->size);
    if (*handle) {
        **handle = (horde_lua_object){.class = class, .references = 1};
    } else {
        luaL_error(L, "out of memory");
    }
    return *handle;
}

void *horde_lua_check(const horde_lua_value *value, const horde_lua_class *class) {
    horde_lua_object **handle = luaL_testudata(value->L, value->index, class->name);
    if (!handle) {
        horde_lua_expected(value, class->name);
    }
    if (!*handle) {
        horde_lua_refuse(value, "the %s is closed", class->name);
    }
    return *handle;
}

void horde_lua_push_slot(lua_State *L, int index, int slot) {
    lua_getuservalue(L, index);
    lua_rawgeti(L, -1, slot);
    lua_remove(L, -2);
}

void horde_lua_set_slot(lua_State *L, int index, int slot) {
    lua_getuservalue(L, index);
    lua_insert(L, -2);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 1);
}

static void finish(horde_lua_call *call) {
    for (int i = 0; i < 2; i++) {
        if (call->collected || call->buffers[i].size > MAX_CACHED_BUFFER) {
            free(call->buffers[i].memory);
            call->buffers[i].memory = NULL;
            call->buffers[i].size = 0;
        }
    }
    horde_lua_release(call->pinned);
    call->pinned = NULL;
    call->buffers_used = 0;
}

static int collect_call(lua_State *L) {
    horde_lua_call *call = luaL_checkudata(L, 1, CALL);
    call->collected = true;
    finish(call);
    return 0;
}

static horde_lua_call *push_call(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, SPARE_CALL);
    horde_lua_call *call = lua_touserdata(L, -1);
    if (call) {
        lua_pushboolean(L, false);
        lua_setfield(L, LUA_REGISTRYINDEX, SPARE_CALL);
        return call;
    }
    lua_pop(L, 1);
    call = lua_newuserdata(L, sizeof *call);
    *call = (horde_lua_call){0};
    luaL_newmetatable(L, CALL);
    lua_pushcfunction(L, collect_call);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    track_object(L);
    return call;
}

horde_lua_call *horde_lua_begin(lua_State *L, int argument_count, const horde_lua_class *class) {
    lua_settop(L, argument_count);
    horde_lua_call *call = push_call(L);
    call->index = lua_gettop(L);
    call->pinned = horde_lua_retain(horde_lua_check(HORDE_LUA_ARGUMENT(1, "self"), class));
    return call;
}

void *horde_lua_scratch(lua_State *L, horde_lua_call *call, size_t count, size_t size) {
    int slot = call->buffers_used++;
    HORDE_ASSERT(slot < 2);
    size_t needed = count < SIZE_MAX / 2 / size ? (count + 1) * size : SIZE_MAX;
    if (needed > call->buffers[slot].size) {
        free(call->buffers[slot].memory);
        call->buffers[slot].memory = needed < SIZE_MAX ? malloc(needed + needed / 4) : NULL;
        call->buffers[slot].size = call->buffers[slot].memory ? needed + needed / 4 : 0;
    }
    if (!call->buffers[slot].memory) {
        luaL_error(L, "out of memory");
    }
    return call->buffers[slot].memory;
}

int horde_lua_end(lua_State *L, horde_lua_call *call, int result_count) {
    finish(call);
    lua_pushvalue(L, call->index);
    lua_setfield(L, LUA_REGISTRYINDEX, SPARE_CALL);
    return result_count;
}
