/* Markers and events. Each event is a table, and polling reuses those tables so that a frame makes no garbage. */
#include "lua/crowd.h"
#include "lua/results.h"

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

static int poll_events(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 2, HORDE_LUA_SEARCH);
    const horde_lua_crowd *self = call->pinned;
    horde_lua_records records = horde_lua_begin_records(L, 2);
    for (size_t count = BATCH; count == BATCH && records.count < INT32_MAX - BATCH;) {
        horde_event events[BATCH];
        HORDE_LUA_TRY(L, horde_crowd_poll, self->crowd, events, BATCH, &count);
        for (size_t i = 0; i < count; i++) {
            horde_lua_push_record(L, &records, EVENT_FIELDS);
            fill_record(L, &events[i]);
            lua_pop(L, 1);
        }
    }
    horde_lua_end_records(L, &records, (const char *[]){"user", NULL});
    return horde_lua_end(L, call, 1);
}

const luaL_Reg horde_lua_event_methods[] = {
    {"add_marker", add_marker}, {"mute_marker", mute_marker}, {"poll", poll_events}, {0}};
