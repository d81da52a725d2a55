#include "lua/uniforms.h"

#include <epoxy/gl.h>

static void read_uniform(const horde_lua_value *value, horde_lua_uniform *out) {
    bool single = lua_type(value->L, value->index) == LUA_TNUMBER;
    if (snprintf(out->name, sizeof out->name, "%s", value->name) >= (int)sizeof out->name) {
        horde_lua_refuse(value, "the name is too long");
    }
    out->width = single ? 1 : horde_lua_length(value);
    if (out->width == 0 || (out->width > 4 && out->width != 16)) {
        horde_lua_refuse(value, "1 to 4 numbers, or 16, expected");
    }
    if (single) {
        out->value[0] = horde_lua_float(value);
    } else {
        horde_lua_floats(value, out->value, out->width);
    }
}

void horde_lua_read_uniforms(const horde_lua_value *table, void *unused) {
    (void)unused;
    lua_State *L = table->L;
    horde_lua_uniforms *all = table->context;
    horde_lua_check_type(table, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || all->count == HORDE_LUA_MAX_UNIFORMS) {
            horde_lua_refuse(table, "up to %d values, each under its name, expected", HORDE_LUA_MAX_UNIFORMS);
        }
        horde_lua_value value = {
            .L = L, .index = lua_gettop(L), .argument = table->argument, .name = lua_tostring(L, -2), .parent = table};
        read_uniform(&value, &all->items[all->count++]);
    }
}

void horde_lua_set_uniforms(void *user, uint32_t program) {
    const horde_lua_uniforms *all = user;
    for (const horde_lua_uniform *each = all->items; each < all->items + all->count; each++) {
        GLint location = glGetUniformLocation(program, each->name);
        if (each->width == 16) {
            glUniformMatrix4fv(location, 1, GL_FALSE, each->value);
        } else {
            PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
            setters[each->width - 1](location, 1, each->value);
        }
    }
}
