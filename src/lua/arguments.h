/* Reads Lua values strictly, and raises errors that say where a bad one is, such as `spawns[3].tint[2]`.
 * Until it fails, nothing here allocates or calls a metamethod, so no Lua code can run in the middle of it. */
#ifndef HORDE_LUA_ARGUMENTS_H
#define HORDE_LUA_ARGUMENTS_H

#include "base/error.h"
#include "lua/compat.h"

/* A value on the Lua stack, and where it came from, for errors. */
typedef struct horde_lua_value {
    lua_State *L;
    int index;    /* its absolute position on the stack */
    int argument; /* the number of the argument that holds it, or 0 */
    const char *name;
    size_t element; /* its index in `parent`, from 1, if it has no name */
    const struct horde_lua_value *parent;
    void *context; /* for readers; a table's contents inherit it */
} horde_lua_value;

#define HORDE_LUA_ARGUMENT_WITH(number, label, extra)                                                                  \
    (&(horde_lua_value){.L = L, .index = (number), .argument = (number), .name = (label), .context = (extra)})
#define HORDE_LUA_ARGUMENT(number, label) HORDE_LUA_ARGUMENT_WITH(number, label, NULL)

/* These raise an error that starts with the value's path. */
HORDE_PRINTF(2) _Noreturn void horde_lua_refuse(const horde_lua_value *value, const char *format, ...);
_Noreturn void horde_lua_expected(const horde_lua_value *value, const char *what);
/* Raises the library's message, unless `succeeded`. */
void horde_lua_require(lua_State *L, bool succeeded, const horde_error *error);
/* Calls a function whose last parameter is a horde_error, and raises its message unless it returns HORDE_OK. */
#define HORDE_LUA_TRY(L, function, ...)                                                                                \
    do {                                                                                                               \
        horde_error lua_try_error;                                                                                     \
        horde_lua_require(L, function(__VA_ARGS__, &lua_try_error) == HORDE_OK, &lua_try_error);                       \
    } while (0)

/* False for nil, or a missing argument. The functions after it raise an error for a value that they cannot take. */
bool horde_lua_given(const horde_lua_value *value);
void horde_lua_check_type(const horde_lua_value *value, int type);
/* The number must be finite, and must fit a float. */
double horde_lua_number(const horde_lua_value *value);
float horde_lua_float(const horde_lua_value *value);
uint64_t horde_lua_whole(const horde_lua_value *value, uint64_t most);
const char *horde_lua_text(const horde_lua_value *value);
/* The position of the value in `names`, which ends with NULL. */
int horde_lua_choice(const horde_lua_value *value, const char *const *names);
/* The length of a table, which must be a list. */
size_t horde_lua_length(const horde_lua_value *list);
/* Pushes an element, counted from 0; the caller pops it. */
horde_lua_value horde_lua_element(const horde_lua_value *list, size_t offset);
/* A list of exactly `count` numbers. */
void horde_lua_floats(const horde_lua_value *list, float *floats, size_t count);

/* Checks a value, and stores it in the C field at `out`. */
typedef void horde_lua_reader(const horde_lua_value *value, void *out);

typedef struct horde_lua_field {
    const char *name;
    horde_lua_reader *read;
    size_t offset;
} horde_lua_field;

#define HORDE_LUA_FIELD(type, member, reader)                                                                          \
    { #member, horde_lua_read_##reader, offsetof(type, member) }

/* Reads a table of options, or nil, into a struct. `fields` ends with a NULL name; any other key is an error. */
void horde_lua_options(const horde_lua_value *table, const horde_lua_field *fields, void *out);

horde_lua_reader horde_lua_read_flag, horde_lua_read_float, horde_lua_read_count, horde_lua_read_text;
/* Floats: 0 or more, and above 0. */
horde_lua_reader horde_lua_read_nonnegative, horde_lua_read_positive;
horde_lua_reader horde_lua_read_vector, horde_lua_read_matrix;
/* A mask of 32 bits, in a uint32_t. The second refuses 0. */
horde_lua_reader horde_lua_read_layers, horde_lua_read_some_layers;

#endif
