/* Ids, and the tables and packed strings of bulk calls. */
#include "lua/crowd.h"

#include <math.h>
#include <string.h>

static void check_alive(const horde_lua_value *value, const horde_lua_crowd *crowd, horde_id id) {
    if (crowd && !horde_crowd_has(crowd->crowd, id)) {
        horde_lua_refuse(value, "%.0f is stale: the crowd has no such instance", (double)id);
    }
}

horde_id horde_lua_id(const horde_lua_value *value, const horde_lua_crowd *crowd) {
    horde_id id = horde_lua_whole(value, (uint64_t)1 << 53);
    check_alive(value, crowd, id);
    return id;
}

static bool is_packed(const horde_lua_value *list) {
    return lua_type(list->L, list->index) == LUA_TSTRING;
}

static size_t count_elements(const horde_lua_value *list, size_t size) {
    if (lua_istable(list->L, list->index)) {
        return horde_lua_length(list);
    }
    if (!is_packed(list)) {
        horde_lua_expected(list, "table or packed string");
    }
    size_t bytes = lua_rawlen(list->L, list->index);
    if (bytes % size != 0) {
        horde_lua_refuse(list, "a multiple of %d bytes expected, got %lu", (int)size, (unsigned long)bytes);
    }
    return bytes / size;
}

/* Names an element of a packed string in an error. */
static horde_lua_value packed_element(const horde_lua_value *list, size_t offset) {
    return (horde_lua_value){.L = list->L, .argument = list->argument, .element = offset + 1, .parent = list};
}

horde_id *horde_lua_ids_in(const horde_lua_value *list, const horde_lua_crowd *crowd, horde_lua_call *call,
                           size_t *count) {
    *count = count_elements(list, sizeof(horde_id));
    horde_id *ids = horde_lua_scratch(list->L, call, *count, sizeof *ids);
    if (is_packed(list)) {
        memcpy(ids, lua_tostring(list->L, list->index), *count * sizeof *ids);
        for (size_t i = 0; i < *count; i++) {
            horde_lua_value element = packed_element(list, i);
            check_alive(&element, crowd, ids[i]);
        }
        return ids;
    }
    for (size_t i = 0; i < *count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        ids[i] = horde_lua_id(&element, crowd);
        lua_pop(list->L, 1);
    }
    return ids;
}

horde_id *horde_lua_ids(const horde_lua_value *list, horde_lua_call *call, size_t *count) {
    return horde_lua_ids_in(list, call->pinned, call, count);
}

size_t horde_lua_number_count(const horde_lua_value *list) {
    return count_elements(list, sizeof(float));
}

void horde_lua_copy_numbers(const horde_lua_value *list, size_t first, size_t count, float *floats) {
    if (is_packed(list)) {
        memcpy(floats, lua_tostring(list->L, list->index) + first * sizeof *floats, count * sizeof *floats);
        for (size_t i = 0; i < count; i++) {
            if (!isfinite(floats[i])) {
                horde_lua_value element = packed_element(list, first + i);
                horde_lua_refuse(&element, "number expected, got %s", isnan(floats[i]) ? "NaN" : "infinity");
            }
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, first + i);
        floats[i] = horde_lua_float(&element);
        lua_pop(list->L, 1);
    }
}

float *horde_lua_numbers(const horde_lua_value *list, horde_lua_call *call, size_t *count) {
    *count = horde_lua_number_count(list);
    float *floats = horde_lua_scratch(list->L, call, *count, sizeof *floats);
    horde_lua_copy_numbers(list, 0, *count, floats);
    return floats;
}
