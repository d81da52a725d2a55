/* The values that a script gives to its own GLSL. */
#ifndef HORDE_LUA_UNIFORMS_H
#define HORDE_LUA_UNIFORMS_H

#include "lua/arguments.h"

enum {
    HORDE_LUA_MAX_UNIFORMS = 32
};

typedef struct horde_lua_uniform {
    char name[256];
    size_t width;
    float value[16];
} horde_lua_uniform;

typedef struct horde_lua_uniforms {
    horde_lua_uniform items[HORDE_LUA_MAX_UNIFORMS];
    int count;
} horde_lua_uniforms;

/* Adds a table's values to the horde_lua_uniforms that is its context, and leaves `out` alone. */
horde_lua_reader horde_lua_read_uniforms;
/* For horde_gl_desc.set_uniforms, with a horde_lua_uniforms as `user`. */
void horde_lua_set_uniforms(void *user, uint32_t program);

#endif
