/* horde.steer's worlds, and what the files of their methods share. */
#ifndef HORDE_LUA_WORLD_H
#define HORDE_LUA_WORLD_H

#include <horde/steer.h>

#include "lua/crowd.h"

/* A world holds a reference to each crowd that it has been given, until that is removed or closed. */
typedef struct horde_lua_world {
    horde_lua_object object;
    horde_world *world;
    horde_lua_crowd **crowds;
    size_t crowd_count;
} horde_lua_world;

/* The tables that its userdata keeps (see horde_lua_push_slot). */
enum {
    HORDE_LUA_WORLD_CROWDS = 1, /* their userdata, by the address of the horde_crowd */
    HORDE_LUA_WORLD_GOALS       /* by id */
};

extern const horde_lua_class horde_lua_world_class;
extern const luaL_Reg horde_lua_agent_methods[], horde_lua_goal_methods[];

/* horde_lua_begin, for a world's methods. It first lets go of the crowds that have been closed. */
horde_lua_call *horde_lua_begin_world(lua_State *L, int argument_count, horde_lua_access access, horde_world **world);
/* Holds a crowd for the world whose userdata is at the absolute position `index`. */
void horde_lua_hold_crowd(const horde_lua_value *value, int index);
/* Of the world in argument 1. */
void horde_lua_drop_crowd(lua_State *L, horde_lua_world *self, horde_lua_crowd *crowd);

void horde_lua_open_goals(lua_State *L);
/* Pushes a goal of the world in argument 1, or nil for 0. */
void horde_lua_push_goal(lua_State *L, horde_id id);
/* Reads one, or nil, to a horde_id. */
horde_lua_reader horde_lua_read_goal;
/* Two floats. */
horde_lua_reader horde_lua_read_point;

#endif
