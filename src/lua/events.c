/* Markers and events. Each event is a table, and polling reuses those tables so that a frame makes no garbage. */
#include "lua/crowd.h"
#include "lua/results.h"

#define SPARES "horde.spare_events"

enum {
    BATCH = 256,
    EVENT_FIELDS = 6
};

static int add_marker(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    uint32_t clip = horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self->asset);
    double seconds = horde_lua_number(HORDE_LUA_ARGUMENT(3, "seconds"));
    const char *name = horde_lua_text(HORDE_LUA_ARGUMENT(4, "name"));
    HORDE_LUA_TRY(L, horde_crowd_add_marker, self->crowd, clip, seconds, name);
    return 0;
}

static int mute_marker(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_SEARCH);
    const horde_lua_value *name = HORDE_LUA_ARGUMENT(2, "name"), *given = HORDE_LUA_ARGUMENT(3, "muted");
    bool muted = true;
    if (horde_lua_given(given)) {
        horde_lua_read_flag(given, &muted);
    }
    HORDE_LUA_TRY(L, horde_crowd_mute_marker, self->crowd, horde_lua_given(name) ? horde_lua_text(name) : NULL, muted);
    return 0;
}

/* Pushes the pool of event tables left over from when `list` was longer. The pool belongs to the list and not to the
 * crowd, since one list may serve several crowds. */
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

/* Pushes list[place], after filling it from the pool, or with a new table, if it is empty. */
static void push_record(lua_State *L, int list, int spares, int place) {
    lua_rawgeti(L, list, place);
    if (lua_istable(L, -1)) {
        return;
    }
    lua_pop(L, 1);
    int spare_count = (int)lua_rawlen(L, spares);
    if (spare_count > 0) {
        lua_rawgeti(L, spares, spare_count);
        lua_pushnil(L);
        lua_rawseti(L, spares, spare_count);
    } else {
        lua_createtable(L, 0, EVENT_FIELDS);
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, list, place);
}

static void fill_record(lua_State *L, const horde_event *event) {
    horde_lua_set_whole(L, "id", event->id);
    horde_lua_push_cached(L, event->marker ? "marker" : "ended");
    lua_setfield(L, -2, "kind");
    if (event->kind == HORDE_EVENT_MASK_MARKER || event->kind == HORDE_EVENT_MASK_ENDED) {
        lua_pushboolean(L, true);
    } else {
        lua_pushnil(L);
    }
    lua_setfield(L, -2, "masked");
    horde_lua_push_name(L, 1, HORDE_NAME_CLIP, event->clip);
    lua_setfield(L, -2, "clip");
    if (event->marker) {
        horde_lua_push_cached(L, event->marker);
    } else {
        lua_pushnil(L);
    }
    lua_setfield(L, -2, "marker");
    horde_lua_push_user(L, event->id);
    lua_setfield(L, -2, "user");
}

static void recycle_records(lua_State *L, int list, int spares, int kept) {
    for (int place = (int)lua_rawlen(L, list); place > kept; place--) {
        lua_rawgeti(L, list, place);
        if (lua_istable(L, -1)) {
            lua_pushnil(L);
            lua_setfield(L, -2, "user");
            lua_rawseti(L, spares, (int)lua_rawlen(L, spares) + 1);
        } else {
            lua_pop(L, 1);
        }
        lua_pushnil(L);
        lua_rawseti(L, list, place);
    }
}

static int poll_events(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 2, HORDE_LUA_SEARCH);
    const horde_lua_crowd *self = call->pinned;
    if (lua_istable(L, 2)) {
        push_spares(L, 2);
    } else {
        lua_pushnil(L); /* a new list has none, and is never cut short */
    }
    horde_lua_push_out(L, 2, 0);
    int list = lua_gettop(L), spares = list - 1, total = 0;
    for (size_t count = BATCH; count == BATCH && total < INT32_MAX - BATCH;) {
        horde_event events[BATCH];
        HORDE_LUA_TRY(L, horde_crowd_poll, self->crowd, events, BATCH, &count);
        for (size_t i = 0; i < count; i++) {
            push_record(L, list, spares, ++total);
            fill_record(L, &events[i]);
            lua_pop(L, 1);
        }
    }
    recycle_records(L, list, spares, total);
    return horde_lua_end(L, call, 1);
}

const luaL_Reg horde_lua_event_methods[] = {
    {"add_marker", add_marker}, {"mute_marker", mute_marker}, {"poll", poll_events}, {0}};
