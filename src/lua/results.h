/* Returns results in a new table, or in the caller's optional `out` table. Any of these may run finalizers. */
#ifndef HORDE_LUA_RESULTS_H
#define HORDE_LUA_RESULTS_H

#include "lua/arguments.h"

/* Raises unless the argument `out` is a table or nil. */
void horde_lua_check_out(lua_State *L, int argument);
/* Pushes that table, or a new one. */
void horde_lua_push_out(lua_State *L, int argument, size_t length);
/* These push that table, filled with the list and cut to its length, and return 1. Argument 0 asks for a new table. */
int horde_lua_return_floats(lua_State *L, int argument, const float *floats, size_t count);
int horde_lua_return_ids(lua_State *L, int argument, const horde_id *ids, size_t count);

/* Cuts the list on top to `count` elements, and returns 1. */
int horde_lua_truncate(lua_State *L, size_t count);
/* Pushes a new table with that `__mode`. */
void horde_lua_push_weak_table(lua_State *L, const char *mode);

/* A list of tables, on top of the stack while it is filled. */
typedef struct horde_lua_records {
    int list, spares; /* on the stack */
    int count;
} horde_lua_records;

/* Pushes the argument `out`, or a new list. */
horde_lua_records horde_lua_begin_records(lua_State *L, int argument);
/* Pushes the list's next table, which may have been used before. The caller fills and pops it. */
void horde_lua_push_record(lua_State *L, horde_lua_records *records, int field_count);
/* Cuts the list to its count. Spare tables lose the fields in `held`, which ends with NULL, so they keep nothing alive.
 */
void horde_lua_end_records(lua_State *L, const horde_lua_records *records, const char *const *held);

/* Pushes each as a result of its own, and returns `count`. */
int horde_lua_push_floats(lua_State *L, const float *floats, int count);

/* These set a field of the table on top. */
void horde_lua_set_number(lua_State *L, const char *key, double number);
void horde_lua_set_whole(lua_State *L, const char *key, uint64_t whole);
void horde_lua_set_flag(lua_State *L, const char *key, bool flag);
void horde_lua_set_text(lua_State *L, const char *key, const char *text);
void horde_lua_set_vector(lua_State *L, const char *key, const float vector[3]);

#endif
