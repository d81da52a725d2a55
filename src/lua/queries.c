/* Sockets, poses, and searches with a Lua function as their filter. */
#include "lua/crowd.h"
#include "lua/results.h"

#include <math.h>

enum {
    MATRIX = 16
};

static int get_socket(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    uint32_t socket = horde_lua_socket(HORDE_LUA_ARGUMENT(3, "socket"), self->asset);
    float matrix[MATRIX];
    HORDE_LUA_TRY(L, horde_crowd_socket, self->crowd, id, socket, matrix);
    return horde_lua_return_floats(L, 4, matrix, MATRIX);
}

static int socket_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 4, HORDE_LUA_READ);
    const horde_lua_crowd *self = call->pinned;
    size_t count = 0, stride = sizeof(float[MATRIX]);
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    uint32_t socket = horde_lua_socket(HORDE_LUA_ARGUMENT(3, "socket"), self->asset);
    float *matrices = horde_lua_scratch(L, call, count, stride);
    HORDE_LUA_TRY(L, horde_crowd_socket_many, self->crowd, ids, count, socket, matrices, stride);
    return horde_lua_end(L, call, horde_lua_return_floats(L, 4, matrices, count * MATRIX));
}

static int pose(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 3, HORDE_LUA_READ);
    const horde_lua_crowd *self = call->pinned;
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    size_t count = (size_t)horde_asset_get_info(self->asset->asset)->animated_vertex_count * 3;
    float *positions = horde_lua_scratch(L, call, count, sizeof(float));
    HORDE_LUA_TRY(L, horde_crowd_pose, self->crowd, id, positions);
    return horde_lua_end(L, call, horde_lua_return_floats(L, 3, positions, count));
}

typedef struct search {
    lua_State *L;
    horde_lua_crowd *crowd;
    int function;
    bool failed; /* the function's error is on top, and is raised once the library has returned */
    horde_filter filter;
    horde_error error;
} search;

/* A Lua error must not jump out through the library. Outside lua_pcall, this only pushes values that exist already, on
 * stack space that Lua guarantees, so nothing else can raise one. */
static bool call_filter(void *context, horde_id id, uint64_t user) {
    (void)user;
    search *self = context;
    lua_State *L = self->L;
    if (self->failed) {
        return false;
    }
    lua_pushvalue(L, self->function);
    horde_lua_push_whole(L, id);
    horde_lua_push_user(L, id);
    self->crowd->filtering = true;
    self->failed = lua_pcall(L, 2, 1, 0) != 0;
    self->crowd->filtering = false;
    if (self->failed) {
        return false;
    }
    bool accepted = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return accepted;
}

/* Returns NULL if there is no filter function, which is the last argument of every search. */
static const horde_filter *start_search(search *self, lua_State *L, const horde_lua_call *call) {
    self->L = L;
    self->crowd = call->pinned;
    self->function = call->index - 1;
    self->failed = false;
    self->filter = (horde_filter){call_filter, self};
    if (lua_isnil(L, self->function)) {
        return NULL;
    }
    horde_lua_check_type(HORDE_LUA_ARGUMENT(self->function, "filter"), LUA_TFUNCTION);
    return &self->filter;
}

static void finish_search(const search *self, horde_status status) {
    if (self->failed) {
        lua_error(self->L);
    }
    horde_lua_require(self->L, status == HORDE_OK, &self->error);
}

static void read_point(lua_State *L, int first, const char *const names[3], float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = horde_lua_float(HORDE_LUA_ARGUMENT(first + axis, names[axis]));
    }
}

static const char *const position_names[3] = {"x", "y", "z"};

/* A distance of 0 or more, which may be math.huge. */
static float read_distance(const horde_lua_value *value) {
    float distance = INFINITY;
    if (lua_type(value->L, value->index) != LUA_TNUMBER || lua_tonumber(value->L, value->index) != INFINITY) {
        horde_lua_read_nonnegative(value, &distance);
    }
    return distance;
}

static float read_max_distance(lua_State *L, int argument) {
    return lua_isnil(L, argument) ? INFINITY : read_distance(HORDE_LUA_ARGUMENT(argument, "max_distance"));
}

static int within(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 7, HORDE_LUA_SEARCH);
    float center[3];
    read_point(L, 2, position_names, center);
    float radius = read_distance(HORDE_LUA_ARGUMENT(5, "radius"));
    horde_lua_check_out(L, 6);
    search query;
    const horde_filter *filter = start_search(&query, L, call);
    /* Room for all, so that no filter is asked twice. The pages that are not written cost nothing. */
    size_t count = 0, capacity = horde_crowd_list(query.crowd->crowd, NULL, 0);
    horde_id *ids = horde_lua_scratch(L, call, capacity, sizeof *ids);
    finish_search(&query,
                  horde_crowd_within(query.crowd->crowd, center, radius, filter, ids, capacity, &count, &query.error));
    return horde_lua_end(L, call, horde_lua_return_ids(L, 6, ids, count));
}

static int push_hit(lua_State *L, const horde_hit *hit) {
    if (!hit->id) {
        lua_pushnil(L);
        return 1;
    }
    horde_lua_push_whole(L, hit->id);
    lua_pushnumber(L, hit->distance);
    return 2 + horde_lua_push_floats(L, hit->position, 3);
}

static int nearest(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 6, HORDE_LUA_SEARCH);
    float center[3];
    read_point(L, 2, position_names, center);
    float max_distance = read_max_distance(L, 5);
    search query;
    const horde_filter *filter = start_search(&query, L, call);
    horde_hit hit;
    finish_search(&query, horde_crowd_nearest(query.crowd->crowd, center, max_distance, filter, &hit, &query.error));
    return horde_lua_end(L, call, push_hit(L, &hit));
}

static int pick(lua_State *L) {
    static const char *const direction_names[3] = {"dx", "dy", "dz"};
    horde_lua_call *call = horde_lua_begin_crowd(L, 9, HORDE_LUA_SEARCH);
    float origin[3], direction[3];
    read_point(L, 2, position_names, origin);
    read_point(L, 5, direction_names, direction);
    float max_distance = read_max_distance(L, 8);
    search query;
    const horde_filter *filter = start_search(&query, L, call);
    horde_hit hit;
    finish_search(&query,
                  horde_crowd_pick(query.crowd->crowd, origin, direction, max_distance, filter, &hit, &query.error));
    int results = push_hit(L, &hit);
    if (hit.id) {
        results += horde_lua_push_floats(L, hit.normal, 3) + 1;
        horde_lua_push_whole(L, hit.triangle);
    }
    return horde_lua_end(L, call, results);
}

const luaL_Reg horde_lua_query_methods[] = {
    {"socket", get_socket},
    {"socket_many", socket_many},
    {"pose", pose},
    {"within", within},
    {"nearest", nearest},
    {"pick", pick},
    {0},
};
