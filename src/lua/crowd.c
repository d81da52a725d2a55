/* Creating a crowd, its clocks, and listing and removing instances. */
#include "lua/crowd.h"

#include "lua/results.h"

static void destroy(horde_lua_object *object) {
    horde_lua_crowd *self = (horde_lua_crowd *)object;
    horde_lua_leave_ring(self);
    horde_crowd_destroy(self->crowd);
    horde_lua_release(self->asset);
}

static void closing(lua_State *L, horde_lua_object *object) {
    horde_lua_use_crowd(HORDE_LUA_ARGUMENT(1, "self"), (horde_lua_crowd *)object, HORDE_LUA_CHANGE);
    horde_lua_free_children(L, (horde_lua_crowd *)object);
}

const horde_lua_class horde_lua_crowd_class = {"horde.crowd", sizeof(horde_lua_crowd), destroy, closing};

void horde_lua_use_crowd(const horde_lua_value *value, horde_lua_crowd *crowd, horde_lua_access access) {
    if (crowd->object.closed) {
        horde_lua_refuse(value, "its horde.crowd is closed");
    }
    if (crowd->filtering && access != HORDE_LUA_READ) {
        horde_lua_refuse(value,
                         "a filter may only read the crowd that is calling it, and those joined to it by attachments");
    }
    crowd->revision += access == HORDE_LUA_CHANGE;
}

horde_lua_crowd *horde_lua_self(lua_State *L, horde_lua_access access) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "self");
    horde_lua_crowd *self = horde_lua_check(value, &horde_lua_crowd_class);
    horde_lua_use_crowd(value, self, access);
    return self;
}

horde_lua_call *horde_lua_begin_crowd(lua_State *L, int argument_count, horde_lua_access access) {
    horde_lua_call *call = horde_lua_begin(L, argument_count, &horde_lua_crowd_class);
    horde_lua_use_crowd(HORDE_LUA_ARGUMENT(1, "self"), call->pinned, access);
    return call;
}

horde_status horde_lua_prepare_drawing(horde_lua_crowd *crowd, horde_error *error) {
    horde_lua_asset *asset = crowd->asset;
    if (!crowd->wants_sprites || crowd->has_sprites || asset->builder) {
        return HORDE_OK;
    }
    asset->sprites = asset->sprites ? asset->sprites : horde_sprites_create(asset->asset, NULL, error);
    if (!asset->sprites) {
        return error->status;
    }
    HORDE_TRY(horde_crowd_set_asset(crowd->crowd, asset->asset, asset->sprites, error));
    crowd->has_sprites = true;
    crowd->revision++;
    return HORDE_OK;
}

void horde_lua_push_user(lua_State *L, horde_id id) {
    horde_lua_push_slot(L, 1, HORDE_LUA_CROWD_USERS);
    horde_lua_push_whole(L, id);
    lua_rawget(L, -2);
    lua_remove(L, -2);
}

void horde_lua_set_user(lua_State *L, horde_id id) {
    if (lua_isnil(L, -1)) {
        /* LuaJIT makes room for a new key even to store nil. */
        horde_lua_push_user(L, id);
        bool had_none = lua_isnil(L, -1);
        lua_pop(L, had_none ? 2 : 1);
        if (had_none) {
            return;
        }
    }
    horde_lua_push_slot(L, 1, HORDE_LUA_CROWD_USERS);
    horde_lua_push_whole(L, id);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

void horde_lua_push_name(lua_State *L, int crowd, horde_name_kind kind, uint32_t index) {
    horde_lua_push_slot(L, crowd, HORDE_LUA_CROWD_NAMES);
    lua_rawgeti(L, -1, (int)kind + 1);
    lua_rawgeti(L, -1, (int)index + 1);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void horde_lua_push_cached(lua_State *L, const char *text) {
    horde_lua_push_slot(L, 1, HORDE_LUA_CROWD_TEXTS);
    lua_pushlightuserdata(L, (void *)text);
    lua_rawget(L, -2);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_pushstring(L, text);
        lua_pushlightuserdata(L, (void *)text);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

typedef struct crowd_options {
    uint32_t capacity;
    bool sprites;
} crowd_options;

horde_lua_crowd *horde_lua_new_crowd(const horde_lua_value *asset, bool sprites) {
    lua_State *L = asset->L;
    horde_lua_crowd *self = horde_lua_new(L, &horde_lua_crowd_class);
    int top = lua_gettop(L);
    self->joined = self;
    self->wants_sprites = sprites;
    self->asset = horde_lua_retain(horde_lua_check(asset, &horde_lua_asset_class));
    for (int slot = HORDE_LUA_CROWD_USERS; slot < HORDE_LUA_CROWD_NAMES; slot++) {
        lua_newtable(L);
        horde_lua_set_slot(L, top, slot);
    }
    horde_lua_push_slot(L, asset->index, HORDE_LUA_ASSET_NAMES);
    horde_lua_set_slot(L, top, HORDE_LUA_CROWD_NAMES);
    return self;
}

static int create(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(crowd_options, capacity, count), HORDE_LUA_FIELD(crowd_options, sprites, flag), {0}};
    lua_settop(L, 2);
    crowd_options options = {.sprites = true};
    horde_lua_options(HORDE_LUA_ARGUMENT(2, "options"), fields, &options);
    horde_lua_crowd *self = horde_lua_new_crowd(HORDE_LUA_ARGUMENT(1, "asset"), options.sprites);
    horde_error error;
    self->crowd = horde_crowd_create(self->asset->asset, &(horde_crowd_desc){.capacity = options.capacity}, &error);
    horde_lua_require(L, self->crowd, &error);
    horde_lua_register_crowd(L, self->crowd);
    return 1;
}

static int trim(lua_State *L) {
    HORDE_LUA_TRY(L, horde_crowd_trim, horde_lua_self(L, HORDE_LUA_CHANGE)->crowd);
    return 0;
}

static int set_asset(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    horde_lua_asset *asset = horde_lua_check(HORDE_LUA_ARGUMENT(2, "asset"), &horde_lua_asset_class);
    HORDE_LUA_TRY(L, horde_crowd_set_asset, self->crowd, asset->asset, NULL);
    horde_lua_retain(asset);
    horde_lua_release(self->asset);
    self->asset = asset;
    self->has_sprites = false;
    horde_lua_push_slot(L, 2, HORDE_LUA_ASSET_NAMES);
    horde_lua_set_slot(L, 1, HORDE_LUA_CROWD_NAMES);
    return 0;
}

static int get_info(lua_State *L) {
    horde_crowd_info info = *horde_crowd_get_info(horde_lua_self(L, HORDE_LUA_READ)->crowd);
    horde_lua_push_out(L, 2, 0);
    horde_lua_set_whole(L, "count", info.count);
    horde_lua_set_whole(L, "fading_count", info.fading_count);
    horde_lua_set_number(L, "time", info.time);
    horde_lua_set_number(L, "speed", info.speed);
    horde_lua_set_whole(L, "cpu_bytes", info.cpu_bytes);
    horde_lua_set_whole(L, "lost_events", info.lost_events);
    return 1;
}

/* Raises the library's error, if any. For calls in which `value` is the only argument that can be wrong. */
static int check_status(const horde_lua_value *value, horde_status status, const horde_error *error) {
    if (status == HORDE_ERROR_ARGUMENT || status == HORDE_ERROR_STALE_ID) {
        horde_lua_refuse(value, "%s", error->message);
    }
    horde_lua_require(value->L, status == HORDE_OK, error);
    return 0;
}

static int advance(lua_State *L) {
    horde_crowd *crowd = horde_lua_self(L, HORDE_LUA_CHANGE)->crowd;
    const horde_lua_value *seconds = HORDE_LUA_ARGUMENT(2, "seconds");
    horde_error error;
    return check_status(seconds, horde_crowd_advance(crowd, horde_lua_number(seconds), &error), &error);
}

static int set_speed(lua_State *L) {
    horde_crowd *crowd = horde_lua_self(L, HORDE_LUA_CHANGE)->crowd;
    const horde_lua_value *speed = HORDE_LUA_ARGUMENT(2, "speed");
    horde_error error;
    return check_status(speed, horde_crowd_set_speed(crowd, horde_lua_float(speed), &error), &error);
}

static int set_clip_speed(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    uint32_t clip = horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self->asset);
    const horde_lua_value *speed = HORDE_LUA_ARGUMENT(3, "speed");
    horde_error error;
    return check_status(speed, horde_crowd_set_clip_speed(self->crowd, clip, horde_lua_float(speed), &error), &error);
}

static int set_clip_time(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    uint32_t clip = horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self->asset);
    const horde_lua_value *seconds = HORDE_LUA_ARGUMENT(3, "seconds");
    horde_error error;
    return check_status(seconds, horde_crowd_set_clip_time(self->crowd, clip, horde_lua_number(seconds), &error),
                        &error);
}

static int get_clip_clock(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    double seconds = 0;
    float speed = 0;
    horde_crowd_get_clip_clock(self->crowd, horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self->asset), &seconds,
                               &speed, NULL);
    lua_pushnumber(L, seconds);
    lua_pushnumber(L, speed);
    return 2;
}

static int has(lua_State *L) {
    horde_crowd *crowd = horde_lua_self(L, HORDE_LUA_READ)->crowd;
    lua_pushboolean(L, horde_crowd_has(crowd, horde_lua_whole(HORDE_LUA_ARGUMENT(2, "id"), (uint64_t)1 << 53)));
    return 1;
}

static int list(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 2, HORDE_LUA_READ);
    const horde_lua_crowd *self = call->pinned;
    size_t count = horde_crowd_list(self->crowd, NULL, 0);
    horde_id *ids = horde_lua_scratch(L, call, count, sizeof *ids);
    horde_crowd_list(self->crowd, ids, count);
    return horde_lua_end(L, call, horde_lua_return_ids(L, 2, ids, count));
}

static void remove_ids(const horde_lua_value *value, horde_lua_crowd *self, const horde_id *ids, size_t count) {
    horde_error error;
    check_status(value, horde_crowd_remove_many(self->crowd, ids, count, &error), &error);
    for (size_t i = 0; i < count; i++) {
        lua_pushnil(value->L);
        horde_lua_set_user(value->L, ids[i]);
    }
}

static int remove_one(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(2, "id");
    remove_ids(value, self, &(horde_id){horde_lua_id(value, self)}, 1);
    return 0;
}

static int remove_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 2, HORDE_LUA_CHANGE);
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(2, "ids");
    size_t count = 0;
    const horde_id *ids = horde_lua_ids(value, call, &count);
    remove_ids(value, call->pinned, ids, count);
    return horde_lua_end(L, call, 0);
}

void horde_lua_open_crowds(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"set_asset", set_asset},
        {"get_info", get_info},
        {"advance", advance},
        {"trim", trim},
        {"set_speed", set_speed},
        {"set_clip_speed", set_clip_speed},
        {"set_clip_time", set_clip_time},
        {"get_clip_clock", get_clip_clock},
        {"has", has},
        {"list", list},
        {"remove", remove_one},
        {"remove_many", remove_many},
        {0},
    };
    horde_lua_define(L, &horde_lua_crowd_class,
                     (const luaL_Reg *[]){methods, horde_lua_playback_methods, horde_lua_property_methods,
                                          horde_lua_event_methods, horde_lua_query_methods,
                                          horde_lua_attachment_methods, horde_lua_save_methods, NULL});
    lua_pushcfunction(L, create);
    lua_setfield(L, -2, "crowd");
    lua_pushcfunction(L, horde_lua_restore);
    lua_setfield(L, -2, "restore");
}
