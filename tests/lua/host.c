/* Runs a test script with the global `host`: the puppet, OpenGL contexts, and Lua's allocator. */
#include "stage/context.h"
#include "stage/target.h"
#include "support/check.h"
#include "support/puppet.h"

#include <epoxy/gl.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

typedef struct test_host {
    const char *script;
    lua_Alloc allocate;
    void *allocator;
    lua_Integer allocations, fail_from;
    horde_headless *context;
    horde_target screen, shadow_map;
} test_host;

enum {
    SIDE = 64,
    SHADOW_SIDE = 256,
    NAMES_TO_TRY = 4096
};

static test_host *own_host(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static void *count_allocation(void *user, void *memory, size_t old_size, size_t new_size) {
    test_host *host = user;
    bool grows = new_size > (memory ? old_size : 0);
    host->allocations += grows;
    if (grows && host->fail_from && host->allocations >= host->fail_from) {
        return NULL;
    }
    return host->allocate(host->allocator, memory, old_size, new_size);
}

static int allocations(lua_State *L) {
    lua_pushinteger(L, own_host(L)->allocations);
    return 1;
}

/* starve(n, f): calls f with only n allocations left, and returns whether it finished. */
static int starve(lua_State *L) {
    test_host *host = own_host(L);
    host->fail_from = host->allocations + 1 + luaL_checkinteger(L, 1);
    bool finished = lua_pcall(L, 0, 0, 0) == 0;
    host->fail_from = 0;
    lua_pushboolean(L, finished);
    return 1;
}

/* puppet(first_clip, clip_count, mask_count): the bytes of its file. */
static int puppet_bytes(lua_State *L) {
    puppet *model = puppet_create(&(puppet_desc){.first_clip = (uint32_t)luaL_optinteger(L, 1, 0),
                                                 .clip_count = (uint32_t)luaL_optinteger(L, 2, 0),
                                                 .mask_count = (uint32_t)luaL_optinteger(L, 3, 0)});
    size_t size = 0;
    char *bytes = contents_bytes(&model->contents, &size);
    lua_pushlstring(L, bytes, size);
    free(bytes);
    puppet_destroy(model);
    return 1;
}

static int close_context(lua_State *L) {
    test_host *host = own_host(L);
    horde_headless_destroy(host->context);
    host->context = NULL;
    return 0;
}

static int open_context(lua_State *L) {
    test_host *host = own_host(L);
    horde_error error;
    host->context = horde_headless_create(HORDE_CONTEXT_ANY, &error);
    require(host->context);
    require(horde_target_create(&host->screen, SIDE, SIDE, &error) == HORDE_OK);
    require(horde_target_create(&host->shadow_map, SHADOW_SIDE, SHADOW_SIDE, &error) == HORDE_OK);
    glBindTexture(GL_TEXTURE_2D, host->shadow_map.depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return 0;
}

/* clear(shadow_map): binds and clears the screen, or the shadow map. */
static int clear(lua_State *L) {
    horde_target_bind(lua_toboolean(L, 1) ? &own_host(L)->shadow_map : &own_host(L)->screen);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return 0;
}

/* pixel(x, y): red, green and blue from 0 to 255, at shares of the screen from its top left. */
static int pixel(lua_State *L) {
    uint8_t color[4] = {0};
    glReadPixels((int)(luaL_checknumber(L, 1) * SIDE), (int)((1 - luaL_checknumber(L, 2)) * SIDE), 1, 1, GL_RGBA,
                 GL_UNSIGNED_BYTE, color);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (int channel = 0; channel < 3; channel++) {
        lua_pushinteger(L, color[channel]);
    }
    return 3;
}

/* Gives the screen a second draw buffer, for motion vectors. */
static int add_motion_buffer(lua_State *L) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RG32F, SIDE, SIDE);
    horde_target_bind(&own_host(L)->screen);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, buffer);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    return 0;
}

/* motion(x, y): the vector in that buffer, at a place as for `pixel`. */
static int motion(lua_State *L) {
    float vector[4] = {0};
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    glReadPixels((int)(luaL_checknumber(L, 1) * SIDE), (int)((1 - luaL_checknumber(L, 2)) * SIDE), 1, 1, GL_RGBA,
                 GL_FLOAT, vector);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    lua_pushnumber(L, vector[0]);
    lua_pushnumber(L, vector[1]);
    return 2;
}

static int count_gl_objects(lua_State *L) {
    int count = 0;
    for (GLuint name = 1; name < NAMES_TO_TRY; name++) {
        count += glIsTexture(name) + glIsBuffer(name) + glIsProgram(name) + glIsShader(name) + glIsVertexArray(name);
    }
    lua_pushinteger(L, count);
    return 1;
}

static void script_passes(void **state) {
    static const luaL_Reg functions[] = {
        {"allocations", allocations},
        {"starve", starve},
        {"puppet", puppet_bytes},
        {"open_context", open_context},
        {"close_context", close_context},
        {"clear", clear},
        {"pixel", pixel},
        {"add_motion_buffer", add_motion_buffer},
        {"motion", motion},
        {"count_gl_objects", count_gl_objects},
        {0},
    };
    test_host *host = *state;
    lua_State *L = luaL_newstate();
    host->allocate = lua_getallocf(L, &host->allocator);
    lua_setallocf(L, count_allocation, host);
    luaL_openlibs(L);
    lua_newtable(L);
    lua_pushlightuserdata(L, host);
    luaL_setfuncs(L, functions, 1);
    lua_setglobal(L, "host");
    if (luaL_dofile(L, host->script)) {
        fail_msg("%s", lua_tostring(L, -1));
    }
    lua_setallocf(L, host->allocate, host->allocator);
    lua_close(L);
    horde_headless_destroy(host->context);
}

int main(int argc, char **argv) {
    test_host host = {.script = argc == 2 ? argv[1] : ""};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(script_passes, &host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
