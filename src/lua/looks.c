#include "lua/looks.h"

#include "lua/results.h"

#include <string.h>

enum {
    VALUE = 4, /* the argument */
    STRENGTH = 3
};

typedef union look_value {
    uint64_t pieces;
    uint32_t word;
    float dyes[HORDE_DYE_SLOTS][4];
} look_value;

static uint32_t find_name(const horde_lua_value *value, horde_name_kind kind) {
    const horde_lua_crowd *crowd = value->context;
    return horde_lua_find(value, crowd->asset, kind);
}

void horde_lua_read_pieces(const horde_lua_value *value, void *out) {
    /* A lone number is refused, as it could be taken for C's mask of bits. */
    if (lua_type(value->L, value->index) == LUA_TSTRING) {
        *(uint64_t *)out = (uint64_t)1 << find_name(value, HORDE_NAME_PIECE);
        return;
    }
    uint64_t pieces = 0;
    for (size_t i = 0, count = horde_lua_length(value); i < count; i++) {
        horde_lua_value element = horde_lua_element(value, i);
        pieces |= (uint64_t)1 << find_name(&element, HORDE_NAME_PIECE);
        lua_pop(value->L, 1);
    }
    *(uint64_t *)out = pieces;
}

void horde_lua_read_variant(const horde_lua_value *value, void *out) {
    *(uint32_t *)out = find_name(value, HORDE_NAME_VARIANT);
}

static void read_dye(const horde_lua_value *value, float dye[4]) {
    size_t length = horde_lua_length(value);
    if (length != 3 && length != 4) {
        horde_lua_refuse(value, "red, green, blue and perhaps a strength expected, got %lu numbers",
                         (unsigned long)length);
    }
    dye[STRENGTH] = 1;
    horde_lua_floats(value, dye, length);
    for (size_t i = 0; i < length; i++) {
        if (dye[i] < 0 || dye[i] > 1) {
            horde_lua_refuse(value, "numbers from 0 to 1 expected, got %g", dye[i]);
        }
    }
}

/* The table may have holes, so it is read by its keys and not by its length. */
void horde_lua_read_dyes(const horde_lua_value *value, void *out) {
    lua_State *L = value->L;
    float(*dyes)[4] = memset(out, 0, sizeof(float[HORDE_DYE_SLOTS][4]));
    horde_lua_check_type(value, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, value->index); lua_pop(L, 1)) {
        lua_Number slot = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
        if (slot < 1 || slot > HORDE_DYE_SLOTS || slot != (int)slot) {
            horde_lua_refuse(value, "colours for the slots 1 to %d expected, got another key", HORDE_DYE_SLOTS);
        }
        horde_lua_value dye = horde_lua_element(value, (size_t)slot - 1);
        if (lua_toboolean(L, dye.index)) {
            read_dye(&dye, dyes[dye.element - 1]);
        }
        lua_pop(L, 1);
    }
}

/* By their HORDE_MUTE_ bits. */
static const char *const mute_names[] = {"none", "markers", "ends", "all", NULL};

static void read_mute(const horde_lua_value *value, void *out) {
    *(uint32_t *)out = (uint32_t)horde_lua_choice(value, mute_names);
}

/* Replaces the value on top with a new table, unless it is one. */
static void reuse_table(lua_State *L) {
    if (!lua_istable(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
}

/* These five replace the value on top with the result, and reuse it if both are tables. */

static void give_pieces(lua_State *L, const look_value *value) {
    reuse_table(L);
    size_t count = 0;
    for (uint32_t piece = 0; piece < HORDE_MAX_PIECES; piece++) {
        if (value->pieces >> piece & 1) {
            horde_lua_push_name(L, 1, HORDE_NAME_PIECE, piece);
            lua_rawseti(L, -2, (int)++count);
        }
    }
    horde_lua_truncate(L, count);
}

static void give_variant(lua_State *L, const look_value *value) {
    lua_pop(L, 1);
    horde_lua_push_name(L, 1, HORDE_NAME_VARIANT, value->word);
}

static void give_dyes(lua_State *L, const look_value *value) {
    reuse_table(L);
    for (int slot = 0; slot < HORDE_DYE_SLOTS; slot++) {
        if (value->dyes[slot][STRENGTH] > 0) {
            lua_rawgeti(L, -1, slot + 1);
            reuse_table(L);
            horde_lua_return_floats(L, lua_gettop(L), value->dyes[slot], 4);
            lua_pop(L, 1);
        } else {
            lua_pushnil(L);
        }
        lua_rawseti(L, -2, slot + 1);
    }
}

static void give_layers(lua_State *L, const look_value *value) {
    lua_pop(L, 1);
    horde_lua_push_whole(L, value->word);
}

static void give_mute(lua_State *L, const look_value *value) {
    lua_pop(L, 1);
    horde_lua_push_cached(L, mute_names[value->word]);
}

typedef struct look_kind {
    const char *name;
    size_t size;
    horde_lua_reader *read;
    void (*give)(lua_State *L, const look_value *value);
} look_kind;

static const look_kind kinds[] = {
    [HORDE_PIECES] = {"pieces", sizeof(uint64_t), horde_lua_read_pieces, give_pieces},
    [HORDE_VARIANT] = {"variant", sizeof(uint32_t), horde_lua_read_variant, give_variant},
    [HORDE_DYES] = {"dyes", sizeof(float[HORDE_DYE_SLOTS][4]), horde_lua_read_dyes, give_dyes},
    [HORDE_LAYERS] = {"layers", sizeof(uint32_t), horde_lua_read_layers, give_layers},
    [HORDE_MUTE] = {"mute", sizeof(uint32_t), read_mute, give_mute},
};

bool horde_lua_is_look(horde_property property) {
    return (size_t)property < sizeof kinds / sizeof *kinds && kinds[property].name;
}

void horde_lua_set_look(lua_State *L, horde_lua_crowd *crowd, horde_id id, horde_property property) {
    look_value value;
    kinds[property].read(HORDE_LUA_ARGUMENT_WITH(VALUE, kinds[property].name, crowd), &value);
    if (!lua_isnoneornil(L, VALUE + 1)) {
        horde_lua_refuse(HORDE_LUA_ARGUMENT(VALUE + 1, kinds[property].name), "it takes only 1");
    }
    HORDE_LUA_TRY(L, horde_crowd_set, crowd->crowd, id, property, &value);
}

/* A list with a value for each id is nested one deeper than a value for all. */
static bool has_one_each(lua_State *L, horde_property property) {
    if (!lua_istable(L, VALUE)) {
        return false;
    }
    if (property != HORDE_PIECES && property != HORDE_DYES) {
        return true;
    }
    int top = lua_gettop(L);
    lua_rawgeti(L, VALUE, 1);
    bool nested = lua_istable(L, -1);
    if (nested && property == HORDE_DYES) {
        lua_rawgeti(L, -1, 1);
        nested = lua_type(L, -1) != LUA_TNUMBER;
    }
    lua_settop(L, top);
    return nested;
}

void horde_lua_set_looks(lua_State *L, horde_lua_call *call, const horde_id *ids, size_t count,
                         horde_property property) {
    const horde_lua_crowd *crowd = call->pinned;
    const look_kind *kind = &kinds[property];
    const horde_lua_value *list = HORDE_LUA_ARGUMENT_WITH(VALUE, "values", call->pinned);
    bool nested = has_one_each(L, property);
    size_t given = nested ? horde_lua_length(list) : 1;
    if (given != 1 && given != count) {
        horde_lua_refuse(list, "one value for all, or one for each of %lu ids, expected, got %lu", (unsigned long)count,
                         (unsigned long)given);
    }
    char *values = horde_lua_scratch(L, call, given, kind->size);
    for (size_t i = 0; i < given; i++) {
        horde_lua_value element = nested ? horde_lua_element(list, i) : *list;
        kind->read(&element, values + i * kind->size);
        lua_pop(L, nested ? 1 : 0);
    }
    HORDE_LUA_TRY(L, horde_crowd_set_many, crowd->crowd, ids, count, property, values, given == 1 ? 0 : kind->size);
}

int horde_lua_get_look(lua_State *L, const horde_lua_crowd *crowd, horde_id id, horde_property property) {
    look_value value;
    HORDE_LUA_TRY(L, horde_crowd_get, crowd->crowd, id, property, &value);
    horde_lua_check_out(L, VALUE);
    lua_settop(L, VALUE);
    kinds[property].give(L, &value);
    return 1;
}

int horde_lua_get_looks(lua_State *L, horde_lua_call *call, const horde_id *ids, size_t count,
                        horde_property property) {
    const horde_lua_crowd *crowd = call->pinned;
    const look_kind *kind = &kinds[property];
    char *values = horde_lua_scratch(L, call, count, kind->size);
    HORDE_LUA_TRY(L, horde_crowd_get_many, crowd->crowd, ids, count, property, values, kind->size);
    horde_lua_push_out(L, VALUE, count);
    for (size_t i = 0; i < count; i++) {
        look_value value;
        memcpy(&value, values + i * kind->size, kind->size);
        lua_rawgeti(L, -1, (int)i + 1);
        kind->give(L, &value);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return horde_lua_truncate(L, count);
}
