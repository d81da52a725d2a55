#include "lua/graphics.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#define ORPHANS "horde.the_orphans"

enum {
    MARKER_SIZE = 48
};

static void write_marker(const horde_lua_graphics *graphics, char text[MARKER_SIZE]) {
    snprintf(text, MARKER_SIZE, "// horde %p", (const void *)graphics);
}

horde_lua_graphics *horde_lua_graphics_create(horde_lua_crowd *crowd, const horde_gl_desc *desc, horde_error *error) {
    horde_lua_graphics *self = calloc(1, sizeof *self);
    if (!self) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    self->gl = horde_gl_create(crowd->crowd, desc, error);
    if (!self->gl) {
        free(self);
        return NULL;
    }
    char text[MARKER_SIZE];
    write_marker(self, text);
    self->crowd = horde_lua_retain(crowd);
    self->context_marker = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(self->context_marker, 1, (const char *[]){text}, NULL);
    return self;
}

bool horde_lua_graphics_current(const horde_lua_graphics *graphics) {
    if (epoxy_gl_version() < 30 || !glIsShader(graphics->context_marker)) {
        return false;
    }
    char expected[MARKER_SIZE], found[MARKER_SIZE] = "";
    write_marker(graphics, expected);
    glGetShaderSource(graphics->context_marker, sizeof found, NULL, found);
    return strcmp(found, expected) == 0;
}

static void free_orphans(horde_lua_orphans *orphans, bool may_call_gl) {
    while (orphans->first) {
        horde_lua_graphics *graphics = orphans->first;
        orphans->first = graphics->next_orphan;
        if (may_call_gl && horde_lua_graphics_current(graphics)) {
            horde_gl_destroy(graphics->gl);
            glDeleteShader(graphics->context_marker);
        } else {
            horde_gl_abandon(graphics->gl);
        }
        horde_lua_release(graphics->crowd);
        free(graphics);
    }
}

void horde_lua_delete_orphans(horde_lua_orphans *orphans) {
    free_orphans(orphans, true);
}

void horde_lua_orphan(horde_lua_orphans *orphans, horde_lua_graphics *graphics) {
    if (graphics) {
        graphics->next_orphan = orphans->first;
        orphans->first = graphics;
    }
}

static void destroy(horde_lua_object *object) {
    free_orphans((horde_lua_orphans *)object, false);
}

static const horde_lua_class orphans_class = {"horde.orphans", sizeof(horde_lua_orphans), destroy, NULL};

void horde_lua_open_orphans(lua_State *L) {
    horde_lua_define(L, &orphans_class, (const luaL_Reg *[]){NULL});
    horde_lua_new(L, &orphans_class);
    lua_setfield(L, LUA_REGISTRYINDEX, ORPHANS);
}

horde_lua_orphans *horde_lua_get_orphans(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, ORPHANS);
    horde_lua_value value = {.L = L, .index = lua_gettop(L), .name = "the Lua state"};
    horde_lua_orphans *orphans = horde_lua_retain(horde_lua_check(&value, &orphans_class));
    lua_pop(L, 1);
    return orphans;
}
