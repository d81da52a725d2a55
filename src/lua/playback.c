/* Spawning, and playing clips. */
#include "lua/looks.h"
#include "lua/results.h"

#include <float.h>
#include <string.h>

/* In the library's options 0 asks for the default, but a script that writes 0 means it. This stands in for that 0
 * during the call, and the real one is set afterwards. */
#define REALLY_ZERO FLT_MIN

/* The numbers of a packed spawn: x, y, z, yaw, phase. */
enum {
    SPAWN_WIDTH = 5
};

const char *const horde_lua_mode_names[] = {"default", "loop", "once", "then", "release", NULL};

static const float zeros[3] = {0};

static void read_clip(const horde_lua_value *value, void *out) {
    const horde_lua_crowd *crowd = value->context;
    *(uint32_t *)out = horde_lua_clip(value, crowd->asset);
}

static void read_mask(const horde_lua_value *value, void *out) {
    const horde_lua_crowd *crowd = value->context;
    *(uint32_t *)out = horde_lua_find(value, crowd->asset, HORDE_NAME_MASK);
}

static void read_mode(const horde_lua_value *value, void *out) {
    *(horde_mode *)out = (horde_mode)horde_lua_choice(value, horde_lua_mode_names);
}

static void read_speed(const horde_lua_value *value, void *out) {
    float speed = horde_lua_float(value);
    *(float *)out = speed == 0 ? REALLY_ZERO : speed;
}

/* Three numbers, or one for all three. */
static void read_factors(const horde_lua_value *value, void *out) {
    float *factors = out;
    if (lua_type(value->L, value->index) == LUA_TNUMBER) {
        factors[0] = factors[1] = factors[2] = horde_lua_float(value);
    } else {
        horde_lua_floats(value, factors, 3);
    }
    if (factors[0] == 0 && factors[1] == 0 && factors[2] == 0) {
        factors[0] = REALLY_ZERO;
    }
}

static void read_four(const horde_lua_value *value, void *out) {
    horde_lua_floats(value, out, 4);
}

/* The value itself is stored after the spawn, under the new id. */
static void read_user(const horde_lua_value *value, void *out) {
    *(uint64_t *)out = horde_lua_saved_user(value->L, value->index);
}

typedef struct spawn_options {
    horde_spawn_desc desc;
    horde_look look;
} spawn_options;

static void read_spawn_layers(const horde_lua_value *value, void *out) {
    horde_look *look = out;
    horde_lua_read_layers(value, &look->layers);
    look->hidden = !look->layers;
}

/* NULL if the look is all defaults, which spares the library the work of checking it. */
static const horde_look *look_if_any(const horde_look *look) {
    static const horde_look plain;
    return memcmp((const void *)look, (const void *)&plain, sizeof plain) == 0 ? NULL : look;
}

#define SPAWN_FIELD(name, reader, member)                                                                              \
    { name, reader, offsetof(spawn_options, desc.member) }
#define LOOK_FIELD(member, reader)                                                                                     \
    { #member, reader, offsetof(spawn_options, look.member) }

static const horde_lua_field spawn_fields[] = {
    SPAWN_FIELD("x", horde_lua_read_float, transform.position[0]),
    SPAWN_FIELD("y", horde_lua_read_float, transform.position[1]),
    SPAWN_FIELD("z", horde_lua_read_float, transform.position[2]),
    SPAWN_FIELD("yaw", horde_lua_read_float, yaw),
    SPAWN_FIELD("rotation", read_four, transform.rotation),
    SPAWN_FIELD("scale", read_factors, transform.scale),
    SPAWN_FIELD("velocity", horde_lua_read_vector, velocity),
    SPAWN_FIELD("turn_rate", horde_lua_read_float, turn_rate),
    SPAWN_FIELD("tint", read_factors, tint),
    SPAWN_FIELD("user", read_user, user),
    SPAWN_FIELD("clip", read_clip, play.clip),
    SPAWN_FIELD("mode", read_mode, play.mode),
    SPAWN_FIELD("phase", horde_lua_read_float, play.phase),
    SPAWN_FIELD("speed", read_speed, play.speed),
    SPAWN_FIELD("next_clip", read_clip, play.next_clip),
    SPAWN_FIELD("next_fade", horde_lua_read_nonnegative, play.next_fade),
    LOOK_FIELD(pieces, horde_lua_read_pieces),
    LOOK_FIELD(variant, horde_lua_read_variant),
    LOOK_FIELD(dyes, horde_lua_read_dyes),
    LOOK_FIELD(custom, read_four),
    {"layers", read_spawn_layers, offsetof(spawn_options, look)},
    {0},
};

static const horde_lua_field play_fields[] = {
    HORDE_LUA_FIELD(horde_play_desc, fade, nonnegative),
    {"mode", read_mode, offsetof(horde_play_desc, mode)},
    HORDE_LUA_FIELD(horde_play_desc, phase, float),
    HORDE_LUA_FIELD(horde_play_desc, in_step, flag),
    {"speed", read_speed, offsetof(horde_play_desc, speed)},
    {"next_clip", read_clip, offsetof(horde_play_desc, next_clip)},
    HORDE_LUA_FIELD(horde_play_desc, next_fade, nonnegative),
    {"mask", read_mask, offsetof(horde_play_desc, mask)},
    {0},
};

/* A `next_clip` is enough to ask for the mode "then". */
static void resolve_mode(const horde_lua_value *options, horde_play_desc *play) {
    bool chained = play->next_clip != HORDE_NONE;
    if (chained && play->mode == HORDE_MODE_DEFAULT) {
        play->mode = HORDE_MODE_THEN;
    }
    if (chained != (play->mode == HORDE_MODE_THEN)) {
        horde_lua_refuse(options, "next_clip and the mode 'then' go together");
    }
    play->next_clip = chained ? play->next_clip : 0;
}

static void set_real_zero(horde_crowd *crowd, horde_id id, horde_property property, float given) {
    if (given == REALLY_ZERO) {
        /* Should this fail, the stand-in looks just the same. */
        horde_crowd_set(crowd, id, property, zeros, NULL);
    }
}

static void set_real_zeros(horde_crowd *crowd, horde_id id, const horde_spawn_desc *desc) {
    set_real_zero(crowd, id, HORDE_SPEED, desc->play.speed);
    set_real_zero(crowd, id, HORDE_SCALE, desc->transform.scale[0]);
}

static void push_user_option(lua_State *L, int table) {
    if (lua_istable(L, table)) {
        lua_pushliteral(L, "user");
        lua_rawget(L, table);
    } else {
        lua_pushnil(L);
    }
}

static int spawn(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    const horde_lua_value *options = HORDE_LUA_ARGUMENT_WITH(2, "options", self);
    spawn_options given = {.desc.play.next_clip = HORDE_NONE};
    horde_lua_options(options, spawn_fields, &given);
    horde_spawn_desc desc = given.desc;
    desc.look = look_if_any(&given.look);
    resolve_mode(options, &desc.play);
    horde_error error;
    horde_id id = horde_crowd_spawn(self->crowd, &desc, &error);
    horde_lua_require(L, id, &error);
    set_real_zeros(self->crowd, id, &desc);
    if (desc.user) {
        push_user_option(L, 2);
        horde_lua_set_user(L, id);
    }
    horde_lua_push_whole(L, id);
    return 1;
}

static bool is_list_of_tables(const horde_lua_value *list) {
    if (!lua_istable(list->L, list->index)) {
        return false;
    }
    lua_rawgeti(list->L, list->index, 1);
    bool tables = lua_istable(list->L, -1);
    lua_pop(list->L, 1);
    return tables;
}

static size_t count_packed_spawns(const horde_lua_value *list) {
    size_t numbers = horde_lua_number_count(list);
    if (numbers % SPAWN_WIDTH != 0) {
        horde_lua_refuse(list, "%d numbers a spawn expected (x, y, z, yaw, phase), got %lu in all", SPAWN_WIDTH,
                         (unsigned long)numbers);
    }
    return numbers / SPAWN_WIDTH;
}

static void read_listed_spawn(const horde_lua_value *list, size_t offset, spawn_options *spawn) {
    horde_lua_value element = horde_lua_element(list, offset);
    horde_lua_check_type(&element, LUA_TTABLE);
    horde_lua_options(&element, spawn_fields, spawn);
    resolve_mode(&element, &spawn->desc.play);
    spawn->desc.look = look_if_any(&spawn->look);
    lua_pop(list->L, 1);
}

static void read_packed_spawn(const horde_lua_value *list, size_t offset, horde_spawn_desc *desc) {
    float numbers[SPAWN_WIDTH];
    horde_lua_copy_numbers(list, offset * SPAWN_WIDTH, SPAWN_WIDTH, numbers);
    memcpy(desc->transform.position, numbers, sizeof desc->transform.position);
    desc->yaw = numbers[3];
    desc->play.phase = numbers[4];
}

/* Stores the user value from the spawn's own table, or else the one from the shared options. */
static void store_listed_user(lua_State *L, size_t offset, horde_id id) {
    int top = lua_gettop(L);
    if (lua_istable(L, 2)) {
        lua_rawgeti(L, 2, (int)offset + 1);
        push_user_option(L, top + 1);
    }
    if (lua_isnoneornil(L, top + 2)) {
        push_user_option(L, 3);
    }
    horde_lua_set_user(L, id);
    lua_settop(L, top);
}

static int spawn_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 4, HORDE_LUA_CHANGE);
    horde_lua_crowd *self = call->pinned;
    const horde_lua_value *list = HORDE_LUA_ARGUMENT_WITH(2, "spawns", self);
    const horde_lua_value *options = HORDE_LUA_ARGUMENT_WITH(3, "options", self);
    spawn_options shared = {.desc.play.next_clip = HORDE_NONE};
    horde_lua_options(options, spawn_fields, &shared);
    horde_lua_check_out(L, 4);
    bool tables = is_list_of_tables(list);
    if (!tables) {
        resolve_mode(options, &shared.desc.play);
        shared.desc.look = look_if_any(&shared.look);
    }
    size_t count = tables ? horde_lua_length(list) : count_packed_spawns(list);
    horde_id *ids = horde_lua_scratch(L, call, count, sizeof *ids);
    /* Packed spawns share one look, and need no room for their own. */
    size_t stride = tables ? sizeof(spawn_options) : sizeof(horde_spawn_desc);
    char *spawns = horde_lua_scratch(L, call, count, stride);
    for (size_t i = 0; i < count; i++) {
        void *each = memcpy(spawns + i * stride, &shared, stride);
        if (tables) {
            read_listed_spawn(list, i, each);
        } else {
            read_packed_spawn(list, i, each);
        }
    }
    HORDE_LUA_TRY(L, horde_crowd_spawn_many, self->crowd, (const void *)spawns, count, stride, ids);
    for (size_t i = 0; i < count; i++) {
        const horde_spawn_desc *desc = (const void *)(spawns + i * stride);
        set_real_zeros(self->crowd, ids[i], desc);
        if (desc->user) {
            store_listed_user(L, i, ids[i]);
        }
    }
    return horde_lua_end(L, call, horde_lua_return_ids(L, 4, ids, count));
}

static horde_play_desc read_play(lua_State *L, horde_lua_crowd *self) {
    const horde_lua_value *options = HORDE_LUA_ARGUMENT_WITH(4, "options", self);
    horde_play_desc desc = {.next_clip = HORDE_NONE};
    horde_lua_options(options, play_fields, &desc);
    resolve_mode(options, &desc);
    return desc;
}

static void start(lua_State *L, horde_crowd *crowd, const horde_id *ids, size_t count, const horde_play_desc *descs,
                  size_t stride) {
    HORDE_LUA_TRY(L, horde_crowd_play_many, crowd, ids, count, descs, stride);
    for (size_t i = 0; i < count; i++) {
        set_real_zero(crowd, ids[i], descs->mask ? HORDE_MASK_SPEED : HORDE_SPEED, descs->speed);
    }
}

static int play(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_play_desc desc = read_play(L, self);
    desc.clip = horde_lua_clip(HORDE_LUA_ARGUMENT(3, "clip"), self->asset);
    start(L, self->crowd, &id, 1, &desc, 0);
    return 0;
}

static int play_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 4, HORDE_LUA_CHANGE);
    horde_lua_crowd *self = call->pinned;
    size_t count = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    const horde_lua_value *clips = HORDE_LUA_ARGUMENT(3, "clip");
    horde_play_desc shared = read_play(L, self);
    if (!lua_istable(L, 3)) {
        shared.clip = horde_lua_clip(clips, self->asset);
        start(L, self->crowd, ids, count, &shared, 0);
        return horde_lua_end(L, call, 0);
    }
    if (horde_lua_length(clips) != count) {
        horde_lua_refuse(clips, "one clip, or one for each of the %lu ids, expected", (unsigned long)count);
    }
    horde_play_desc *descs = horde_lua_scratch(L, call, count, sizeof *descs);
    for (size_t i = 0; i < count; i++) {
        horde_lua_value clip = horde_lua_element(clips, i);
        descs[i] = shared;
        descs[i].clip = horde_lua_clip(&clip, self->asset);
        lua_pop(L, 1);
    }
    start(L, self->crowd, ids, count, descs, sizeof *descs);
    return horde_lua_end(L, call, 0);
}

static void stop_masks(lua_State *L, const horde_lua_crowd *self, const horde_id *ids, size_t count) {
    float fade = 0;
    if (!lua_isnoneornil(L, 3)) {
        horde_lua_read_nonnegative(HORDE_LUA_ARGUMENT(3, "fade"), &fade);
    }
    HORDE_LUA_TRY(L, horde_crowd_stop_mask_many, self->crowd, ids, count, fade);
}

static int stop_mask(lua_State *L) {
    const horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    stop_masks(L, self, &(horde_id){horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self)}, 1);
    return 0;
}

static int stop_mask_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 3, HORDE_LUA_CHANGE);
    size_t count = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    stop_masks(L, call->pinned, ids, count);
    return horde_lua_end(L, call, 0);
}

const luaL_Reg horde_lua_playback_methods[] = {
    {"spawn", spawn},
    {"spawn_many", spawn_many},
    {"play", play},
    {"play_many", play_many},
    {"stop_mask", stop_mask},
    {"stop_mask_many", stop_mask_many},
    {0},
};
