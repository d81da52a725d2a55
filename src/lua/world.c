/* require "horde.steer": worlds, their blocks and ground, and saves. It is part of the library of the module horde,
 * where `require` also looks. */
#include "lua/world.h"

#include "lua/module.h"
#include "lua/results.h"

#include <stdlib.h>

static void destroy(horde_lua_object *object) {
    horde_lua_world *self = (horde_lua_world *)object;
    horde_world_destroy(self->world);
    for (size_t i = 0; i < self->crowd_count; i++) {
        horde_lua_release(self->crowds[i]);
    }
    free(self->crowds);
}

const horde_lua_class horde_lua_world_class = {"horde.world", sizeof(horde_lua_world), destroy, NULL};

static size_t place_of(const horde_lua_world *self, const horde_lua_crowd *crowd) {
    size_t place = 0;
    while (place < self->crowd_count && self->crowds[place] != crowd) {
        place++;
    }
    return place;
}

void horde_lua_hold_crowd(const horde_lua_value *value, int index) {
    lua_State *L = value->L;
    horde_lua_crowd *crowd = horde_lua_check(value, &horde_lua_crowd_class);
    horde_lua_world *self = *(horde_lua_world **)lua_touserdata(L, index);
    if (!self || place_of(self, crowd) < self->crowd_count) {
        return;
    }
    horde_lua_crowd **crowds = realloc(self->crowds, (self->crowd_count + 1) * sizeof(horde_lua_crowd *));
    if (!crowds) {
        horde_lua_refuse(value, "out of memory");
    }
    self->crowds = crowds;
    self->crowds[self->crowd_count++] = horde_lua_retain(crowd);
    horde_lua_push_slot(L, index, HORDE_LUA_WORLD_CROWDS);
    lua_pushlightuserdata(L, crowd->crowd);
    lua_pushvalue(L, value->index);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void horde_lua_drop_crowd(lua_State *L, horde_lua_world *self, horde_lua_crowd *crowd) {
    size_t place = place_of(self, crowd);
    if (place == self->crowd_count) {
        return;
    }
    self->crowds[place] = self->crowds[--self->crowd_count];
    horde_world_remove_crowd(self->world, crowd->crowd);
    horde_lua_push_slot(L, 1, HORDE_LUA_WORLD_CROWDS);
    lua_pushlightuserdata(L, crowd->crowd);
    lua_pushnil(L);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    horde_lua_release(crowd);
}

horde_lua_call *horde_lua_begin_world(lua_State *L, int argument_count, horde_lua_access access, horde_world **world) {
    horde_lua_call *call = horde_lua_begin(L, argument_count, &horde_lua_world_class);
    horde_lua_world *self = call->pinned;
    for (size_t i = self->crowd_count; i-- > 0;) {
        if (self->crowds[i]->object.closed) {
            horde_lua_drop_crowd(L, self, self->crowds[i]);
        } else {
            horde_lua_use_crowd(HORDE_LUA_ARGUMENT(1, "self"), self->crowds[i], access);
        }
    }
    *world = self->world;
    return call;
}

void horde_lua_read_point(const horde_lua_value *value, void *out) {
    horde_lua_floats(value, out, 2);
}

static void horde_lua_read_bytes(const horde_lua_value *value, void *out) {
    *(uint64_t *)out = horde_lua_whole(value, (uint64_t)1 << 53);
}

static horde_lua_world *new_world(lua_State *L) {
    horde_lua_world *self = horde_lua_new(L, &horde_lua_world_class);
    int index = lua_gettop(L);
    for (int slot = HORDE_LUA_WORLD_CROWDS; slot <= HORDE_LUA_WORLD_GOALS; slot++) {
        lua_newtable(L);
        horde_lua_set_slot(L, index, slot);
    }
    return self;
}

static int create(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_world_desc, min, point),           HORDE_LUA_FIELD(horde_world_desc, max, point),
        HORDE_LUA_FIELD(horde_world_desc, cell_size, positive),  HORDE_LUA_FIELD(horde_world_desc, tick_rate, positive),
        HORDE_LUA_FIELD(horde_world_desc, field_rate, positive), HORDE_LUA_FIELD(horde_world_desc, capacity, count),
        HORDE_LUA_FIELD(horde_world_desc, max_bytes, bytes),     {0},
    };
    horde_world_desc desc = {0};
    horde_lua_options(HORDE_LUA_ARGUMENT(1, "options"), fields, &desc);
    horde_lua_world *self = new_world(L);
    horde_error error;
    self->world = horde_world_create(&desc, &error);
    horde_lua_require(L, self->world, &error);
    return 1;
}

/* Room for a list of crowds, in a userdata that it pushes. */
static horde_crowd **push_crowd_array(const horde_lua_value *list, size_t *count) {
    *count = horde_lua_given(list) ? horde_lua_length(list) : 0;
    return lua_newuserdata(list->L, *count * sizeof(horde_crowd *));
}

/* Lua must allocate nothing between this and the array's use, since a finalizer could close a crowd. */
static void read_crowds(const horde_lua_value *list, horde_crowd **crowds, size_t count) {
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        crowds[i] = ((horde_lua_crowd *)horde_lua_check(&element, &horde_lua_crowd_class))->crowd;
        lua_pop(list->L, 1);
    }
}

static int save(lua_State *L) {
    lua_settop(L, 2);
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(2, "crowds");
    size_t count = 0, size = 0;
    horde_crowd **crowds = push_crowd_array(list, &count);
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 3, HORDE_LUA_READ, &world);
    read_crowds(list, crowds, count);
    HORDE_LUA_TRY(L, horde_world_save, world, crowds, count, NULL, 0, &size);
    char *bytes = horde_lua_scratch(L, call, size, 1);
    HORDE_LUA_TRY(L, horde_world_save, world, crowds, count, bytes, size, &size);
    lua_pushlstring(L, bytes, size);
    return horde_lua_end(L, call, 1);
}

static int restore(lua_State *L) {
    static const horde_lua_field fields[] = {HORDE_LUA_FIELD(horde_world_desc, max_bytes, bytes), {0}};
    lua_settop(L, 3);
    horde_lua_check_type(HORDE_LUA_ARGUMENT(1, "bytes"), LUA_TSTRING);
    horde_world_desc desc = {0};
    horde_lua_options(HORDE_LUA_ARGUMENT(3, "options"), fields, &desc);
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(2, "crowds");
    size_t count = 0;
    horde_crowd **crowds = push_crowd_array(list, &count);
    horde_lua_world *self = new_world(L);
    int index = lua_gettop(L);
    read_crowds(list, crowds, count);
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        horde_lua_hold_crowd(&element, index);
        lua_pop(L, 1);
    }
    horde_error error;
    self->world = horde_world_restore(&desc, crowds, count, lua_tostring(L, 1), lua_rawlen(L, 1), &error);
    horde_lua_require(L, self->world, &error);
    return 1;
}

static int step(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_CHANGE, &world);
    HORDE_LUA_TRY(L, horde_world_step, world, horde_lua_number(HORDE_LUA_ARGUMENT(2, "seconds")));
    return horde_lua_end(L, call, 0);
}

static int get_info(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_READ, &world);
    horde_world_info info = *horde_world_get_info(world);
    horde_lua_push_out(L, 2, 0);
    horde_lua_set_number(L, "cell_size", info.cell_size);
    horde_lua_set_number(L, "tick_rate", info.tick_rate);
    horde_lua_set_number(L, "time", info.time);
    horde_lua_set_whole(L, "agent_count", info.agent_count);
    horde_lua_set_whole(L, "goal_count", info.goal_count);
    horde_lua_set_whole(L, "block_count", info.block_count);
    horde_lua_set_whole(L, "stale_fields", info.stale_fields);
    horde_lua_set_whole(L, "updates", info.updates);
    horde_lua_set_whole(L, "writes", info.writes);
    horde_lua_set_whole(L, "bytes", info.bytes);
    horde_lua_set_whole(L, "agent_bytes", info.agent_bytes);
    return horde_lua_end(L, call, 1);
}

static int add_block(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 5, HORDE_LUA_CHANGE, &world);
    float x0 = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x0")), z0 = horde_lua_float(HORDE_LUA_ARGUMENT(3, "z0"));
    float x1 = horde_lua_float(HORDE_LUA_ARGUMENT(4, "x1")), z1 = horde_lua_float(HORDE_LUA_ARGUMENT(5, "z1"));
    horde_error error;
    horde_id block = horde_world_add_block(world, x0, z0, x1, z1, &error);
    horde_lua_require(L, block, &error);
    horde_lua_push_whole(L, block);
    return horde_lua_end(L, call, 1);
}

static int remove_block(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_READ, &world);
    HORDE_LUA_TRY(L, horde_world_remove_block, world,
                  horde_lua_whole(HORDE_LUA_ARGUMENT(2, "block"), (uint64_t)1 << 53));
    return horde_lua_end(L, call, 0);
}

static int set_heights(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 4, HORDE_LUA_READ, &world);
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(2, "heights");
    horde_heights_desc desc = {0};
    if (horde_lua_given(list)) {
        size_t count = 0;
        horde_lua_read_count(HORDE_LUA_ARGUMENT(3, "columns"), &desc.columns);
        horde_lua_read_count(HORDE_LUA_ARGUMENT(4, "rows"), &desc.rows);
        desc.heights = horde_lua_numbers(list, call, &count);
        if (count != (uint64_t)desc.columns * desc.rows) {
            horde_lua_refuse(list, "%.0f numbers expected, got %.0f", (double)desc.columns * desc.rows, (double)count);
        }
    }
    HORDE_LUA_TRY(L, horde_world_set_heights, world, desc.heights ? &desc : NULL);
    return horde_lua_end(L, call, 0);
}

static int get_ground(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 3, HORDE_LUA_READ, &world);
    float x = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x")), z = horde_lua_float(HORDE_LUA_ARGUMENT(3, "z"));
    horde_ground ground;
    HORDE_LUA_TRY(L, horde_world_get_ground, world, x, z, &ground);
    lua_pushnumber(L, ground.height);
    lua_pushboolean(L, ground.blocked);
    return horde_lua_end(L, call, 2 + horde_lua_push_floats(L, ground.normal, 3));
}

int luaopen_horde_steer(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"step", step},
        {"get_info", get_info},
        {"block", add_block},
        {"remove_block", remove_block},
        {"set_heights", set_heights},
        {"get_ground", get_ground},
        {"save", save},
        {0},
    };
    static const luaL_Reg functions[] = {{"world", create}, {"restore", restore}, {0}};
    horde_lua_open_objects(L);
    horde_lua_open_goals(L);
    horde_lua_define(L, &horde_lua_world_class,
                     (const luaL_Reg *[]){methods, horde_lua_agent_methods, horde_lua_goal_methods, NULL});
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    return 1;
}
