/* Sockets, poses, and searches with a Lua function as their filter. */
#include "lua/drawing.h"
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

static int bounds(lua_State *L) {
    const horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_SEARCH);
    horde_bounds box;
    HORDE_LUA_TRY(L, horde_crowd_bounds, self->crowd, horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self), &box);
    horde_lua_push_floats(L, box.min, 3);
    return 3 + horde_lua_push_floats(L, box.max, 3);
}

typedef struct search {
    lua_State *L;
    horde_lua_crowd *crowd;
    int function;
    bool failed;    /* the function's error is on top, and is raised once the library has returned */
    bool no_layers; /* a written 0, which the library would take for all */
    horde_query_desc desc;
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
    self->failed = lua_pcall(L, 2, 1, 0) != 0;
    if (self->failed) {
        return false;
    }
    bool accepted = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return accepted;
}

static void read_function(const horde_lua_value *value, void *out) {
    search *self = out;
    horde_lua_check_type(value, LUA_TFUNCTION);
    lua_pushvalue(self->L, value->index);
    lua_replace(self->L, self->function);
    self->desc.filter = (horde_filter){call_filter, self};
}

static void read_search_layers(const horde_lua_value *value, void *out) {
    search *self = out;
    horde_lua_read_layers(value, &self->desc.layers);
    self->no_layers = !self->desc.layers;
}

/* Reads the last argument of every search: nil, a function, or a table of options. */
static void start_search(search *self, lua_State *L, const horde_lua_call *call) {
    static const horde_lua_field fields[] = {{"touching", horde_lua_read_flag, offsetof(search, desc.touching)},
                                             {"layers", read_search_layers, 0},
                                             {"accept", read_function, 0},
                                             {0}};
    const horde_lua_value *filter = HORDE_LUA_ARGUMENT(call->index - 1, "filter");
    lua_pushnil(L);
    self->L = L;
    self->crowd = call->pinned;
    self->function = lua_gettop(L);
    if (lua_istable(L, filter->index)) {
        bool volume = self->desc.shape == HORDE_QUERY_BOX || self->desc.shape == HORDE_QUERY_FRUSTUM;
        horde_lua_options(filter, volume ? fields : fields + 1, self);
    } else if (lua_isfunction(L, filter->index)) {
        read_function(filter, self);
    } else if (horde_lua_given(filter)) {
        horde_lua_expected(filter, "function or table");
    }
}

/* Finds the first if there is a `hit`, and otherwise all. Returns how many ids it wrote. */
static size_t run_search(search *self, horde_hit *hit, horde_id *ids, size_t capacity) {
    size_t count = 0;
    if (self->no_layers) {
        return 0;
    }
    horde_crowd *crowd = self->crowd->crowd;
    horde_error error;
    if (self->desc.filter.accept) {
        horde_lua_lock_ring(self->crowd);
    }
    horde_status status = hit ? horde_crowd_find_first(crowd, &self->desc, hit, &error)
                              : horde_crowd_find_all(crowd, &self->desc, ids, capacity, &count, &error);
    if (self->desc.filter.accept) {
        horde_lua_unlock_ring(self->crowd);
    }
    if (self->failed) {
        lua_error(self->L);
    }
    horde_lua_require(self->L, status == HORDE_OK, &error);
    return count;
}

/* Finishes a method whose last arguments are `out` and the filter. */
static int find_all(search *self, lua_State *L, horde_lua_call *call) {
    int out = call->index - 2;
    horde_lua_check_out(L, out);
    start_search(self, L, call);
    /* Room for all, so that no filter is asked twice. The pages that are not written cost nothing. */
    size_t capacity = horde_crowd_list(self->crowd->crowd, NULL, 0);
    horde_id *ids = horde_lua_scratch(L, call, capacity, sizeof *ids);
    return horde_lua_end(L, call, horde_lua_return_ids(L, out, ids, run_search(self, NULL, ids, capacity)));
}

static horde_hit find_first(search *self, lua_State *L, const horde_lua_call *call) {
    horde_hit hit = {0};
    start_search(self, L, call);
    run_search(self, &hit, NULL, 0);
    return hit;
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
    search query = {.desc.shape = HORDE_QUERY_SPHERE};
    read_point(L, 2, position_names, query.desc.point);
    query.desc.distance = read_distance(HORDE_LUA_ARGUMENT(5, "radius"));
    return find_all(&query, L, call);
}

static int in_box(lua_State *L) {
    static const char *const names[] = {"x0", "y0", "z0", "x1", "y1", "z1"};
    horde_lua_call *call = horde_lua_begin_crowd(L, 9, HORDE_LUA_SEARCH);
    search query = {.desc.shape = HORDE_QUERY_BOX};
    for (int i = 0; i < 6; i++) {
        bool endless = lua_type(L, 2 + i) == LUA_TNUMBER && isinf(lua_tonumber(L, 2 + i));
        float *corner = i < 3 ? query.desc.box.min : query.desc.box.max;
        corner[i % 3] = endless ? (float)lua_tonumber(L, 2 + i) : horde_lua_float(HORDE_LUA_ARGUMENT(2 + i, names[i]));
    }
    return find_all(&query, L, call);
}

static int in_frustum(lua_State *L) {
    static const char *const names[] = {"x0", "y0", "x1", "y1"};
    horde_lua_call *call = horde_lua_begin_crowd(L, 8, HORDE_LUA_SEARCH);
    horde_lua_camera camera;
    horde_lua_read_camera(HORDE_LUA_ARGUMENT(2, "camera"), &camera);
    search query = {.desc = {.shape = HORDE_QUERY_FRUSTUM, .camera = &camera.camera}, .no_layers = camera.no_layers};
    bool whole = lua_isnil(L, 3) && lua_isnil(L, 4) && lua_isnil(L, 5) && lua_isnil(L, 6);
    for (int i = 0; i < 4; i++) {
        float fraction = whole ? (float)(i >= 2) : horde_lua_float(HORDE_LUA_ARGUMENT(3 + i, names[i]));
        query.desc.rectangle[i] = i % 2 ? 1 - 2 * fraction : 2 * fraction - 1;
    }
    return find_all(&query, L, call);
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
    search query = {.desc.shape = HORDE_QUERY_SPHERE};
    read_point(L, 2, position_names, query.desc.point);
    query.desc.distance = read_max_distance(L, 5);
    horde_hit hit = find_first(&query, L, call);
    return horde_lua_end(L, call, push_hit(L, &hit));
}

static int pick(lua_State *L) {
    static const char *const direction_names[3] = {"dx", "dy", "dz"};
    horde_lua_call *call = horde_lua_begin_crowd(L, 9, HORDE_LUA_SEARCH);
    search query = {.desc.shape = HORDE_QUERY_RAY};
    read_point(L, 2, position_names, query.desc.point);
    read_point(L, 5, direction_names, query.desc.direction);
    query.desc.distance = read_max_distance(L, 8);
    horde_hit hit = find_first(&query, L, call);
    int results = push_hit(L, &hit);
    if (hit.id) {
        results += horde_lua_push_floats(L, hit.normal, 3) + 1;
        horde_lua_push_whole(L, hit.triangle);
    }
    return horde_lua_end(L, call, results);
}

const luaL_Reg horde_lua_query_methods[] = {
    {"socket", get_socket}, {"socket_many", socket_many}, {"pose", pose},       {"bounds", bounds}, {"within", within},
    {"in_box", in_box},     {"in_frustum", in_frustum},   {"nearest", nearest}, {"pick", pick},     {0},
};
