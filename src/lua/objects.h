/* Objects whose lifetimes do not depend on the order of garbage collection.
 *
 * An object is reference-counted, and is allocated outside Lua. Its userdata holds one reference, which closing or
 * collecting drops; objects made from it hold others. Any Lua allocation may run a finalizer that closes any object, so
 * a method that allocates holds a reference of its own, between horde_lua_begin and horde_lua_end. */
#ifndef HORDE_LUA_OBJECTS_H
#define HORDE_LUA_OBJECTS_H

#include "lua/arguments.h"

typedef struct horde_lua_object horde_lua_object;

typedef struct horde_lua_class {
    const char *name; /* of its metatable */
    size_t size;      /* of its struct, which starts with a horde_lua_object */
    /* Frees what it holds, even if it is half made. */
    void (*destroy)(horde_lua_object *object);
    /* Called before an explicit close, which it may stop by raising an error. May be NULL. */
    void (*closing)(lua_State *L, horde_lua_object *object);
} horde_lua_class;

struct horde_lua_object {
    const horde_lua_class *class;
    size_t references;
    bool closed; /* its userdata has dropped its reference */
};

/* Call this once for a Lua state, before any other function here. */
void horde_lua_open_objects(lua_State *L);
/* Registers the class's metatable. `methods` is a list of luaL_Reg lists that ends with NULL; `close` is added. */
void horde_lua_define(lua_State *L, const horde_lua_class *class, const luaL_Reg *const *methods);
/* Pushes the userdata of a new, zeroed object, with an empty table as its user value. */
void *horde_lua_new(lua_State *L, const horde_lua_class *class);
/* Returns the object, or raises an error if the value is of another type or is closed. */
void *horde_lua_check(const horde_lua_value *value, const horde_lua_class *class);
void *horde_lua_retain(void *object);
/* Accepts NULL. */
void horde_lua_release(void *object);

/* Each userdata has a table of Lua values that it keeps alive. These push a slot of that table, and pop a value into a
 * slot. `index` is the userdata's absolute position on the stack. */
void horde_lua_push_slot(lua_State *L, int index, int slot);
void horde_lua_set_slot(lua_State *L, int index, int slot);

/* What one method call holds: a reference to `self`, and scratch memory. It is a userdata, so that the collector frees
 * both if the method raises an error. Otherwise the next call reuses it, and makes no garbage. */
typedef struct horde_lua_call {
    void *pinned; /* argument 1 */
    struct {
        void *memory;
        size_t size;
    } buffers[2];
    int buffers_used;
    int index;      /* on the stack */
    bool collected; /* by lua_close, with other finalizers still to run */
} horde_lua_call;

/* Starts a method: sets the stack to `argument_count` values, pushes the call's userdata, and takes a reference to
 * argument 1, which must be of the class. */
horde_lua_call *horde_lua_begin(lua_State *L, int argument_count, const horde_lua_class *class);
/* Returns uninitialised memory that lasts until horde_lua_end, or raises an error. A call may ask at most twice. */
void *horde_lua_scratch(lua_State *L, horde_lua_call *call, size_t count, size_t size);
/* Ends the method, and returns `result_count`. */
int horde_lua_end(lua_State *L, horde_lua_call *call, int result_count);

#endif
