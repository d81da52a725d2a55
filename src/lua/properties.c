/* Setting and reading what instances hold. */
#include "lua/looks.h"
#include "lua/results.h"

enum {
    MAX_WIDTH = 10
};

/* By horde_property. Those of no width are not floats: see looks.h. */
static const char *const names[] = {"transform", "position", "rotation", "yaw",        "scale",      "velocity",
                                    "tint",      "speed",    "phase",    "custom",     "pieces",     "variant",
                                    "dyes",      "layers",   "aim",      "mask_speed", "mask_phase", "place",
                                    "turn_rate", "motion",   "mute",     NULL};
static const int widths[] = {MAX_WIDTH, 3, 4, 1, 3, 3, 3, 1, 1, 4, 0, 0, 0, 0, 2, 1, 1, 4, 1, 8, 0};

static horde_property check_property(lua_State *L) {
    return (horde_property)horde_lua_choice(HORDE_LUA_ARGUMENT(3, "property"), names);
}

static void read_value(lua_State *L, horde_property property, float value[MAX_WIDTH]) {
    int width = widths[property];
    if (lua_istable(L, 4)) {
        horde_lua_floats(HORDE_LUA_ARGUMENT(4, names[property]), value, (size_t)width);
        return;
    }
    bool one_for_all = lua_gettop(L) == 4 && (property == HORDE_SCALE || property == HORDE_TINT);
    for (int i = 0; i < width; i++) {
        value[i] = horde_lua_float(HORDE_LUA_ARGUMENT(one_for_all ? 4 : 4 + i, names[property]));
    }
    if (!lua_isnoneornil(L, 4 + width)) {
        horde_lua_refuse(HORDE_LUA_ARGUMENT(4 + width, names[property]), "it takes only %d", width);
    }
}

/* `stride` is in numbers. */
static void store(lua_State *L, horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                  const float *values, size_t stride) {
    HORDE_LUA_TRY(L, horde_crowd_set_many, crowd, ids, count, property, values, stride * sizeof(float));
    /* In the library's transform a scale of 0 asks for 1, but a script that writes 0 means it. */
    for (size_t i = 0; property == HORDE_TRANSFORM && i < count; i++) {
        const float *scales = values + offsetof(horde_transform, scale) / sizeof(float);
        if (scales[i * stride] == 0) {
            HORDE_LUA_TRY(L, horde_crowd_set_many, crowd, ids, count, HORDE_SCALE, scales, stride * sizeof(float));
            break;
        }
    }
}

static int set(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_property property = check_property(L);
    if (horde_lua_is_look(property)) {
        horde_lua_set_look(L, self, id, property);
        return 0;
    }
    float value[MAX_WIDTH] = {0};
    read_value(L, property, value);
    store(L, self->crowd, &id, 1, property, value, 0);
    return 0;
}

static int get(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_property property = check_property(L);
    if (horde_lua_is_look(property)) {
        return horde_lua_get_look(L, self, id, property);
    }
    float value[MAX_WIDTH];
    HORDE_LUA_TRY(L, horde_crowd_get, self->crowd, id, property, value);
    return horde_lua_push_floats(L, value, widths[property]);
}

static int set_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 4, HORDE_LUA_CHANGE);
    const horde_lua_crowd *self = call->pinned;
    size_t count = 0, given = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    horde_property property = check_property(L);
    if (horde_lua_is_look(property)) {
        horde_lua_set_looks(L, call, ids, count, property);
        return horde_lua_end(L, call, 0);
    }
    size_t width = (size_t)widths[property];
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(4, "values");
    float one_value[MAX_WIDTH] = {0};
    const float *values = one_value;
    if (lua_type(L, 4) == LUA_TNUMBER && (width == 1 || property == HORDE_SCALE || property == HORDE_TINT)) {
        one_value[0] = one_value[1] = one_value[2] = horde_lua_float(list);
        given = width;
    } else {
        values = horde_lua_numbers(list, call, &given);
    }
    if (given != width && given != width * count) {
        horde_lua_refuse(list, "%lu numbers for all or %lu for each of %lu ids expected, got %lu", (unsigned long)width,
                         (unsigned long)width, (unsigned long)count, (unsigned long)given);
    }
    store(L, self->crowd, ids, count, property, values, given == width ? 0 : width);
    return horde_lua_end(L, call, 0);
}

static int get_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 4, HORDE_LUA_READ);
    const horde_lua_crowd *self = call->pinned;
    size_t count = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    horde_property property = check_property(L);
    if (horde_lua_is_look(property)) {
        return horde_lua_end(L, call, horde_lua_get_looks(L, call, ids, count, property));
    }
    size_t width = (size_t)widths[property];
    float *values = horde_lua_scratch(L, call, count, width * sizeof(float));
    HORDE_LUA_TRY(L, horde_crowd_get_many, self->crowd, ids, count, property, values, width * sizeof(float));
    return horde_lua_end(L, call, horde_lua_return_floats(L, 4, values, count * width));
}

static int set_user(lua_State *L) {
    const horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    lua_settop(L, 3);
    HORDE_LUA_TRY(L, horde_crowd_set_user, self->crowd, id, horde_lua_saved_user(L, 3));
    horde_lua_set_user(L, id);
    return 0;
}

static int get_user(lua_State *L) {
    horde_lua_push_user(L, horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), horde_lua_self(L, HORDE_LUA_READ)));
    return 1;
}

static horde_id read_instance(lua_State *L, horde_instance *instance) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    HORDE_LUA_TRY(L, horde_crowd_get_instance, self->crowd, id, instance);
    return id;
}

static int get_time(lua_State *L) {
    horde_instance instance;
    read_instance(L, &instance);
    lua_pushnumber(L, instance.time);
    return 1;
}

static int get_clip(lua_State *L) {
    horde_instance instance;
    read_instance(L, &instance);
    horde_lua_push_name(L, 1, HORDE_NAME_CLIP, instance.clip);
    return 1;
}

static int return_instance(lua_State *L, horde_id id, const horde_instance *instance) {
    horde_lua_push_out(L, 3, 0);
    horde_lua_push_name(L, 1, HORDE_NAME_CLIP, instance->clip);
    lua_setfield(L, -2, "clip");
    horde_lua_push_cached(L, horde_lua_mode_names[instance->mode]);
    lua_setfield(L, -2, "mode");
    horde_lua_set_number(L, "time", instance->time);
    horde_lua_set_flag(L, "ended", instance->ended);
    horde_lua_set_number(L, "fade", instance->fade);
    horde_lua_push_user(L, id);
    lua_setfield(L, -2, "user");
    if (instance->mask) {
        lua_pushnumber(L, instance->mask_weight);
        horde_lua_push_name(L, 1, HORDE_NAME_MASK, instance->mask);
    } else {
        lua_pushnil(L);
        lua_pushnil(L);
    }
    lua_setfield(L, -3, "mask");
    lua_setfield(L, -2, "mask_weight");
    return 1;
}

static int get_instance(lua_State *L) {
    horde_instance instance;
    return return_instance(L, read_instance(L, &instance), &instance);
}

static int get_mask(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_instance instance;
    HORDE_LUA_TRY(L, horde_crowd_get_mask, self->crowd, id, &instance);
    if (!instance.mask) {
        lua_pushnil(L);
        return 1;
    }
    return return_instance(L, id, &instance);
}

const luaL_Reg horde_lua_property_methods[] = {
    {"set", set},
    {"get", get},
    {"set_many", set_many},
    {"get_many", get_many},
    {"set_user", set_user},
    {"time", get_time},
    {"clip", get_clip},
    {"get_instance", get_instance},
    {"get_user", get_user},
    {"get_mask", get_mask},
    {0},
};
