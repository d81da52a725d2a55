#include "lua/arguments.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct message {
    char text[1024];
    size_t length;
} message;

static void note_written(message *self, int written) {
    size_t room = sizeof self->text - 1 - self->length;
    self->length += written < 0 ? 0 : (size_t)written < room ? (size_t)written : room;
}

#define APPEND(self, ...)                                                                                              \
    note_written(self, snprintf((self)->text + (self)->length, sizeof(self)->text - (self)->length, __VA_ARGS__))

static void append_path(message *self, const horde_lua_value *value) {
    for (const horde_lua_value *done = NULL; done != value;) {
        const horde_lua_value *next = value;
        while (next->parent != done) {
            next = next->parent;
        }
        if (next->name) {
            APPEND(self, "%s%s", done ? "." : "", next->name);
        } else {
            APPEND(self, "[%lu]", (unsigned long)next->element);
        }
        done = next;
    }
}

void horde_lua_refuse(const horde_lua_value *value, const char *format, ...) {
    message said = {0};
    append_path(&said, value);
    APPEND(&said, ": ");
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it overlooks va_start in a file that is built twice */
    vsnprintf(said.text + said.length, sizeof said.text - said.length, format, arguments);
    va_end(arguments);
    for (;;) { /* Lua does not declare that its errors never return */
        if (value->argument) {
            luaL_argerror(value->L, value->argument, said.text);
        }
        luaL_error(value->L, "%s", said.text);
    }
}

void horde_lua_expected(const horde_lua_value *value, const char *what) {
    horde_lua_refuse(value, "%s expected, got %s", what, luaL_typename(value->L, value->index));
}

void horde_lua_require(lua_State *L, bool succeeded, const horde_error *error) {
    if (!succeeded) {
        luaL_error(L, "%s", error->message);
    }
}

bool horde_lua_given(const horde_lua_value *value) {
    return !lua_isnoneornil(value->L, value->index);
}

void horde_lua_check_type(const horde_lua_value *value, int type) {
    if (lua_type(value->L, value->index) != type) {
        horde_lua_expected(value, lua_typename(value->L, type));
    }
}

double horde_lua_number(const horde_lua_value *value) {
    horde_lua_check_type(value, LUA_TNUMBER);
    double number = lua_tonumber(value->L, value->index);
    if (isnan(number)) {
        horde_lua_refuse(value, "number expected, got NaN");
    }
    if (fabs(number) > FLT_MAX) {
        horde_lua_refuse(value, "%g is too large", number);
    }
    return number;
}

float horde_lua_float(const horde_lua_value *value) {
    return (float)horde_lua_number(value);
}

uint64_t horde_lua_whole(const horde_lua_value *value, uint64_t most) {
    double number = horde_lua_number(value);
    if (number < 0 || number > (double)most || number != (double)(uint64_t)number) {
        horde_lua_refuse(value, "whole number from 0 to %.0f expected, got %.17g", (double)most, number);
    }
    return (uint64_t)number;
}

const char *horde_lua_text(const horde_lua_value *value) {
    horde_lua_check_type(value, LUA_TSTRING);
    size_t length = 0;
    const char *text = lua_tolstring(value->L, value->index, &length);
    if (strlen(text) != length) {
        horde_lua_refuse(value, "the string holds a zero byte");
    }
    return text;
}

int horde_lua_choice(const horde_lua_value *value, const char *const *names) {
    const char *text = horde_lua_text(value);
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], text) == 0) {
            return i;
        }
    }
    message known = {0};
    for (int i = 0; names[i]; i++) {
        APPEND(&known, "%s%s", i ? ", " : "", names[i]);
    }
    horde_lua_refuse(value, "'%.100s' is not one of %s", text, known.text);
}

size_t horde_lua_length(const horde_lua_value *list) {
    horde_lua_check_type(list, LUA_TTABLE);
    size_t length = lua_rawlen(list->L, list->index);
    if (length == 0) {
        lua_pushnil(list->L);
        if (lua_next(list->L, list->index)) {
            horde_lua_refuse(list, "list expected, got a table with no element 1");
        }
    }
    if (length > INT32_MAX) {
        horde_lua_refuse(list, "the list is too long");
    }
    return length;
}

static horde_lua_value top_within(const horde_lua_value *parent) {
    return (horde_lua_value){.L = parent->L,
                             .index = lua_gettop(parent->L),
                             .argument = parent->argument,
                             .parent = parent,
                             .context = parent->context};
}

horde_lua_value horde_lua_element(const horde_lua_value *list, size_t offset) {
    lua_rawgeti(list->L, list->index, (int)offset + 1);
    horde_lua_value element = top_within(list);
    element.element = offset + 1;
    return element;
}

void horde_lua_floats(const horde_lua_value *list, float *floats, size_t count) {
    size_t length = horde_lua_length(list);
    if (length != count) {
        horde_lua_refuse(list, "%lu numbers expected, got %lu", (unsigned long)count, (unsigned long)length);
    }
    for (size_t i = 0; i < count; i++) {
        horde_lua_value element = horde_lua_element(list, i);
        floats[i] = horde_lua_float(&element);
        lua_pop(list->L, 1);
    }
}

static const horde_lua_field *find_field(const horde_lua_value *table, const horde_lua_field *fields, int key) {
    if (lua_type(table->L, key) != LUA_TSTRING) {
        horde_lua_refuse(table, "named options expected, got a %s as a key", luaL_typename(table->L, key));
    }
    const char *name = lua_tostring(table->L, key);
    for (const horde_lua_field *field = fields; field->name; field++) {
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    message known = {0};
    for (const horde_lua_field *field = fields; field->name; field++) {
        APPEND(&known, "%s%s", field == fields ? "" : ", ", field->name);
    }
    horde_lua_refuse(table, "unknown key '%.100s'; the keys are %s", name, known.text);
}

void horde_lua_options(const horde_lua_value *table, const horde_lua_field *fields, void *out) {
    if (!horde_lua_given(table)) {
        return;
    }
    horde_lua_check_type(table, LUA_TTABLE);
    for (lua_pushnil(table->L); lua_next(table->L, table->index); lua_pop(table->L, 1)) {
        horde_lua_value value = top_within(table);
        const horde_lua_field *field = find_field(table, fields, value.index - 1);
        value.name = field->name;
        field->read(&value, (char *)out + field->offset);
    }
}

void horde_lua_read_flag(const horde_lua_value *value, void *out) {
    horde_lua_check_type(value, LUA_TBOOLEAN);
    *(bool *)out = lua_toboolean(value->L, value->index);
}

void horde_lua_read_float(const horde_lua_value *value, void *out) {
    *(float *)out = horde_lua_float(value);
}

void horde_lua_read_nonnegative(const horde_lua_value *value, void *out) {
    horde_lua_read_float(value, out);
    if (*(float *)out < 0) {
        horde_lua_refuse(value, "0 or more expected, got %g", *(float *)out);
    }
}

void horde_lua_read_positive(const horde_lua_value *value, void *out) {
    horde_lua_read_float(value, out);
    if (*(float *)out <= 0) {
        horde_lua_refuse(value, "more than 0 expected, got %g", *(float *)out);
    }
}

void horde_lua_read_count(const horde_lua_value *value, void *out) {
    *(uint32_t *)out = (uint32_t)horde_lua_whole(value, UINT32_MAX);
}

void horde_lua_read_text(const horde_lua_value *value, void *out) {
    *(const char **)out = horde_lua_text(value);
}

void horde_lua_read_vector(const horde_lua_value *value, void *out) {
    horde_lua_floats(value, out, 3);
}

void horde_lua_read_matrix(const horde_lua_value *value, void *out) {
    horde_lua_floats(value, out, 16);
}

/* A negative mask is in two's complement, as LuaJIT's `bit` module and Lua's `~` give it. */
void horde_lua_read_layers(const horde_lua_value *value, void *out) {
    double number = horde_lua_number(value);
    if (number < -0x1p32 || number >= 0x1p32 || number != (double)(int64_t)number) {
        horde_lua_refuse(value, "a mask of 32 bits expected, got %.17g", number);
    }
    *(uint32_t *)out = (uint32_t)(int64_t)number;
}

void horde_lua_read_some_layers(const horde_lua_value *value, void *out) {
    horde_lua_read_layers(value, out);
    if (!*(uint32_t *)out) {
        horde_lua_refuse(value, "at least one layer expected");
    }
}
