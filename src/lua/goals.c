/* A goal is a userdata that holds its id, and keeps its world. The world keeps one for each goal, so they compare. */
#include "lua/results.h"
#include "lua/world.h"

#define GOAL "horde.goal"

enum {
    WORLD_SLOT = 1
};

void horde_lua_push_goal(lua_State *L, horde_id id) {
    horde_lua_push_slot(L, 1, HORDE_LUA_WORLD_GOALS);
    horde_lua_push_whole(L, id);
    lua_rawget(L, -2);
    if (id && lua_isnil(L, -1)) {
        lua_pop(L, 1);
        *(horde_id *)lua_newuserdata(L, sizeof id) = id;
        luaL_setmetatable(L, GOAL);
        lua_newtable(L);
        lua_pushvalue(L, 1);
        lua_rawseti(L, -2, WORLD_SLOT);
        lua_setuservalue(L, -2);
        horde_lua_push_whole(L, id);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

static horde_id check_goal(const horde_lua_value *value) {
    const horde_id *id = luaL_testudata(value->L, value->index, GOAL);
    if (!id) {
        horde_lua_expected(value, GOAL);
    }
    return *id;
}

void horde_lua_read_goal(const horde_lua_value *value, void *out) {
    *(horde_id *)out = horde_lua_given(value) ? check_goal(value) : 0;
    if (horde_lua_given(value)) {
        horde_lua_push_slot(value->L, value->index, WORLD_SLOT);
        if (!lua_rawequal(value->L, -1, 1)) {
            horde_lua_refuse(value, "it is a goal of another world");
        }
        lua_pop(value->L, 1);
    }
}

/* Starts a goal's method as one of its world, which takes its place as argument 1. */
static horde_lua_call *begin_goal(lua_State *L, int argument_count, horde_world **world, horde_id *id) {
    *id = check_goal(HORDE_LUA_ARGUMENT(1, "self"));
    horde_lua_push_slot(L, 1, WORLD_SLOT);
    lua_replace(L, 1);
    return horde_lua_begin_world(L, argument_count, HORDE_LUA_READ, world);
}

static int move_goal(lua_State *L) {
    horde_world *world;
    horde_id id;
    horde_lua_call *call = begin_goal(L, 3, &world, &id);
    float x = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x")), z = horde_lua_float(HORDE_LUA_ARGUMENT(3, "z"));
    HORDE_LUA_TRY(L, horde_world_move_goal, world, id, x, z);
    return horde_lua_end(L, call, 0);
}

static int get_position(lua_State *L) {
    horde_world *world;
    horde_id id;
    horde_lua_call *call = begin_goal(L, 1, &world, &id);
    horde_goal_desc desc;
    HORDE_LUA_TRY(L, horde_world_get_goal, world, id, &desc);
    return horde_lua_end(L, call, horde_lua_push_floats(L, desc.position, 2));
}

static int get_id(lua_State *L) {
    horde_lua_push_whole(L, check_goal(HORDE_LUA_ARGUMENT(1, "self")));
    return 1;
}

static int remove_goal(lua_State *L) {
    horde_world *world;
    horde_id id;
    horde_lua_call *call = begin_goal(L, 1, &world, &id);
    HORDE_LUA_TRY(L, horde_world_remove_goal, world, id);
    horde_lua_push_slot(L, 1, HORDE_LUA_WORLD_GOALS);
    horde_lua_push_whole(L, id);
    lua_pushnil(L);
    lua_rawset(L, -3);
    return horde_lua_end(L, call, 0);
}

void horde_lua_open_goals(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"move", move_goal}, {"get_position", get_position}, {"get_id", get_id}, {"remove", remove_goal}, {0}};
    if (luaL_newmetatable(L, GOAL)) {
        lua_newtable(L);
        luaL_setfuncs(L, methods, 0);
        lua_setfield(L, -2, "__index");
    }
    lua_pop(L, 1);
}

static int add_goal(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_goal_desc, size, point), HORDE_LUA_FIELD(horde_goal_desc, radius, nonnegative), {0}};
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 4, HORDE_LUA_READ, &world);
    horde_goal_desc desc = {0};
    desc.position[0] = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x"));
    desc.position[1] = horde_lua_float(HORDE_LUA_ARGUMENT(3, "z"));
    horde_lua_options(HORDE_LUA_ARGUMENT(4, "options"), fields, &desc);
    horde_error error;
    horde_id id = horde_world_add_goal(world, &desc, &error);
    horde_lua_require(L, id, &error);
    horde_lua_push_goal(L, id);
    return horde_lua_end(L, call, 1);
}

static int get_goal(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_READ, &world);
    horde_id id = horde_lua_whole(HORDE_LUA_ARGUMENT(2, "id"), (uint64_t)1 << 53);
    HORDE_LUA_TRY(L, horde_world_get_goal, world, id, &(horde_goal_desc){0});
    horde_lua_push_goal(L, id);
    return horde_lua_end(L, call, 1);
}

static int finish_fields(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 1, HORDE_LUA_READ, &world);
    HORDE_LUA_TRY(L, horde_world_finish_fields, world);
    return horde_lua_end(L, call, 0);
}

const luaL_Reg horde_lua_goal_methods[] = {
    {"goal", add_goal}, {"get_goal", get_goal}, {"finish_fields", finish_fields}, {0}};
