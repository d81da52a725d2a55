/* A world's methods that take a crowd and its ids, and its arrivals. */
#include "lua/results.h"
#include "lua/world.h"

enum {
    BATCH = 256,
    ARRIVAL_FIELDS = 4
};

static const char *const state_names[] = {"idle", "moving", "arrived", "blocked"};

/* A method's world, and its arguments 2 and 3. */
typedef struct agents {
    horde_lua_call *call;
    horde_world *world;
    horde_crowd *crowd;
    horde_id *ids;
    size_t count;
} agents;

/* One id may stand for a list. The library says which are stale. */
static agents begin_agents(lua_State *L, int argument_count, horde_lua_access access) {
    agents self = {.count = 1};
    self.call = horde_lua_begin_world(L, argument_count, HORDE_LUA_READ, &self.world);
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(2, "crowd"), *list = HORDE_LUA_ARGUMENT(3, "ids");
    horde_lua_crowd *crowd = horde_lua_check(value, &horde_lua_crowd_class);
    horde_lua_use_crowd(value, crowd, access);
    self.crowd = crowd->crowd;
    if (lua_type(L, 3) == LUA_TNUMBER) {
        self.ids = horde_lua_scratch(L, self.call, 1, sizeof *self.ids);
        *self.ids = horde_lua_whole(list, (uint64_t)1 << 53);
    } else {
        self.ids = horde_lua_ids_in(list, NULL, self.call, &self.count);
    }
    return self;
}

/* False, to leave the animation to the game, or a table. */
static void horde_lua_read_gait(const horde_lua_value *value, void *out) {
    static const horde_lua_field fields[] = {
        {"idle", horde_lua_read_text, offsetof(horde_gait_desc, clips[HORDE_GAIT_IDLE])},
        {"walk", horde_lua_read_text, offsetof(horde_gait_desc, clips[HORDE_GAIT_WALK])},
        {"run", horde_lua_read_text, offsetof(horde_gait_desc, clips[HORDE_GAIT_RUN])},
        {"walk_speed", horde_lua_read_positive, offsetof(horde_gait_desc, speeds[HORDE_GAIT_WALK])},
        {"run_speed", horde_lua_read_positive, offsetof(horde_gait_desc, speeds[HORDE_GAIT_RUN])},
        HORDE_LUA_FIELD(horde_gait_desc, fade, positive),
        {0},
    };
    if (lua_isboolean(value->L, value->index)) {
        ((horde_gait_desc *)out)->manual = !lua_toboolean(value->L, value->index);
    } else {
        horde_lua_options(value, fields, out);
    }
}

static int add(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_agent_desc, goal, goal),
        HORDE_LUA_FIELD(horde_agent_desc, speed, nonnegative),
        HORDE_LUA_FIELD(horde_agent_desc, radius, positive),
        HORDE_LUA_FIELD(horde_agent_desc, turn_rate, positive),
        HORDE_LUA_FIELD(horde_agent_desc, lift, float),
        HORDE_LUA_FIELD(horde_agent_desc, gait, gait),
        {0},
    };
    agents self = begin_agents(L, 4, HORDE_LUA_CHANGE);
    horde_agent_desc desc = {.speed = -1};
    horde_lua_options(HORDE_LUA_ARGUMENT(4, "options"), fields, &desc);
    /* In C a speed of 0 asks for the default. */
    bool stands = desc.speed == 0;
    desc.speed = desc.speed > 0 ? desc.speed : 0;
    horde_lua_hold_crowd(HORDE_LUA_ARGUMENT(2, "crowd"), 1);
    HORDE_LUA_TRY(L, horde_world_add, self.world, self.crowd, self.ids, self.count, &desc, 0);
    HORDE_LUA_TRY(L, horde_world_set_speed, self.world, self.crowd, self.ids, stands ? self.count : 0, &desc.speed, 0);
    return horde_lua_end(L, self.call, 0);
}

static int remove_agents(lua_State *L) {
    agents self = begin_agents(L, 3, HORDE_LUA_CHANGE);
    HORDE_LUA_TRY(L, horde_world_remove, self.world, self.crowd, self.ids, self.count);
    return horde_lua_end(L, self.call, 0);
}

static int remove_crowd(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_READ, &world);
    horde_lua_drop_crowd(L, call->pinned, horde_lua_check(HORDE_LUA_ARGUMENT(2, "crowd"), &horde_lua_crowd_class));
    return horde_lua_end(L, call, 0);
}

static int lay(lua_State *L) {
    agents self = begin_agents(L, 4, HORDE_LUA_CHANGE);
    const horde_lua_value *length = HORDE_LUA_ARGUMENT(4, "length");
    HORDE_LUA_TRY(L, horde_world_lay, self.world, self.crowd, self.ids, self.count,
                  horde_lua_given(length) ? horde_lua_float(length) : 0);
    return horde_lua_end(L, self.call, 0);
}

static int has(lua_State *L) {
    horde_lua_check_type(HORDE_LUA_ARGUMENT(3, "id"), LUA_TNUMBER);
    agents self = begin_agents(L, 3, HORDE_LUA_READ);
    lua_pushboolean(L, horde_world_has(self.world, self.crowd, *self.ids));
    return horde_lua_end(L, self.call, 1);
}

static void set_goal_and_state(lua_State *L, horde_id goal, horde_agent_state state) {
    horde_lua_push_goal(L, goal);
    lua_setfield(L, -2, "goal");
    horde_lua_set_text(L, "state", state_names[state]);
}

static int get_agent(lua_State *L) {
    horde_lua_check_type(HORDE_LUA_ARGUMENT(3, "id"), LUA_TNUMBER);
    agents self = begin_agents(L, 4, HORDE_LUA_READ);
    horde_agent agent;
    HORDE_LUA_TRY(L, horde_world_get_agent, self.world, self.crowd, *self.ids, &agent);
    horde_lua_push_out(L, 4, 0);
    set_goal_and_state(L, agent.goal, agent.state);
    horde_lua_set_number(L, "x", agent.position[0]);
    horde_lua_set_number(L, "y", agent.position[1]);
    horde_lua_set_number(L, "z", agent.position[2]);
    horde_lua_set_number(L, "yaw", agent.yaw);
    horde_lua_set_number(L, "velocity_x", agent.velocity[0]);
    horde_lua_set_number(L, "velocity_z", agent.velocity[1]);
    horde_lua_set_number(L, "speed", agent.speed);
    horde_lua_set_number(L, "radius", agent.radius);
    return horde_lua_end(L, self.call, 1);
}

static int set_goal(lua_State *L) {
    agents self = begin_agents(L, 4, HORDE_LUA_READ);
    horde_id goal;
    horde_lua_read_goal(HORDE_LUA_ARGUMENT(4, "goal"), &goal);
    HORDE_LUA_TRY(L, horde_world_set_goal, self.world, self.crowd, self.ids, self.count, goal);
    return horde_lua_end(L, self.call, 0);
}

/* Reads `width` numbers for all, from argument 4 on, or a list of that many for each. Returns their stride. */
static size_t read_values(lua_State *L, const agents *self, const char *name, size_t width, float **values) {
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(4, name);
    if (lua_type(L, 4) == LUA_TNUMBER) {
        *values = horde_lua_scratch(L, self->call, width, sizeof(float));
        for (size_t i = 0; i < width; i++) {
            (*values)[i] = horde_lua_float(HORDE_LUA_ARGUMENT(4 + (int)i, name));
        }
        return 0;
    }
    size_t count = 0;
    *values = horde_lua_numbers(list, self->call, &count);
    if (count != self->count * width) {
        horde_lua_refuse(list, "%.0f numbers expected, got %.0f", (double)(self->count * width), (double)count);
    }
    return width * sizeof(float);
}

static int set_speed(lua_State *L) {
    agents self = begin_agents(L, 4, HORDE_LUA_READ);
    float *speeds;
    size_t stride = read_values(L, &self, "speed", 1, &speeds);
    HORDE_LUA_TRY(L, horde_world_set_speed, self.world, self.crowd, self.ids, self.count, speeds, stride);
    return horde_lua_end(L, self.call, 0);
}

static int push(lua_State *L) {
    agents self = begin_agents(L, 5, HORDE_LUA_READ);
    float *velocities;
    size_t stride = read_values(L, &self, "velocity", 2, &velocities);
    HORDE_LUA_TRY(L, horde_world_push, self.world, self.crowd, self.ids, self.count, velocities, stride);
    return horde_lua_end(L, self.call, 0);
}

static int explode(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 5, HORDE_LUA_READ, &world);
    float x = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x")), z = horde_lua_float(HORDE_LUA_ARGUMENT(3, "z"));
    float radius = horde_lua_float(HORDE_LUA_ARGUMENT(4, "radius"));
    HORDE_LUA_TRY(L, horde_world_explode, world, x, z, radius, horde_lua_float(HORDE_LUA_ARGUMENT(5, "speed")));
    return horde_lua_end(L, call, 0);
}

static int poll_arrivals(lua_State *L) {
    horde_world *world;
    horde_lua_call *call = horde_lua_begin_world(L, 2, HORDE_LUA_READ, &world);
    horde_lua_records records = horde_lua_begin_records(L, 2);
    for (size_t count = BATCH; count == BATCH;) {
        horde_arrival arrivals[BATCH];
        HORDE_LUA_TRY(L, horde_world_poll, world, arrivals, BATCH, &count);
        for (size_t i = 0; i < count; i++) {
            horde_lua_push_record(L, &records, ARRIVAL_FIELDS);
            horde_lua_push_slot(L, 1, HORDE_LUA_WORLD_CROWDS);
            lua_pushlightuserdata(L, arrivals[i].crowd);
            lua_rawget(L, -2);
            lua_setfield(L, -3, "crowd");
            lua_pop(L, 1);
            horde_lua_set_whole(L, "id", arrivals[i].id);
            set_goal_and_state(L, arrivals[i].goal, arrivals[i].state);
            lua_pop(L, 1);
        }
    }
    horde_lua_end_records(L, &records, (const char *[]){"crowd", "goal", NULL});
    return horde_lua_end(L, call, 1);
}

const luaL_Reg horde_lua_agent_methods[] = {
    {"add", add},   {"remove", remove_agents}, {"remove_crowd", remove_crowd}, {"lay", lay},
    {"has", has},   {"get_agent", get_agent},  {"set_goal", set_goal},         {"set_speed", set_speed},
    {"push", push}, {"explode", explode},      {"poll", poll_arrivals},        {0},
};
