/* Making, saving and loading an asset's sprites. */
#include "lua/asset.h"

#include <math.h>

static void horde_lua_read_size(const horde_lua_value *value, void *out) {
    *(size_t *)out = (size_t)horde_lua_whole(value, UINT32_MAX);
}

static horde_sprites_desc read_options(lua_State *L, int argument) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_sprites_desc, budget, size),
        HORDE_LUA_FIELD(horde_sprites_desc, frames_per_second, positive),
        HORDE_LUA_FIELD(horde_sprites_desc, directions, count),
        HORDE_LUA_FIELD(horde_sprites_desc, max_resolution, count),
        {0},
    };
    horde_sprites_desc desc = {0};
    horde_lua_options(HORDE_LUA_ARGUMENT(argument, "options"), fields, &desc);
    return desc;
}

/* Crowds point at an asset's sprites, so those are never replaced. */
static horde_lua_asset *check_without_sprites(lua_State *L) {
    horde_lua_asset *self = horde_lua_check(HORDE_LUA_ARGUMENT(1, "self"), &horde_lua_asset_class);
    if (self->sprites) {
        luaL_error(L, "the asset has its sprites already");
    }
    return self;
}

static void drop_builder(horde_lua_asset *self) {
    horde_sprite_builder_destroy(self->builder);
    self->builder = NULL;
}

/* Raises the error if `sprites` is NULL. */
static int keep(lua_State *L, horde_lua_asset *self, horde_sprites *sprites, const horde_error *error) {
    horde_lua_require(L, sprites, error);
    self->sprites = sprites;
    drop_builder(self);
    return 0;
}

/* A builder that has failed is dropped, so that the script can start again. */
static float step(lua_State *L, horde_lua_asset *self, double milliseconds) {
    horde_error error;
    float progress = 0;
    bool stepped = horde_sprite_builder_step(self->builder, milliseconds, &progress, &error) == HORDE_OK;
    if (!stepped) {
        drop_builder(self);
    }
    horde_lua_require(L, stepped, &error);
    if (progress == 1) {
        keep(L, self, horde_sprite_builder_finish(self->builder, &error), &error);
    }
    return progress;
}

static int make_sprites(lua_State *L) {
    horde_lua_asset *self = check_without_sprites(L);
    if (self->builder && lua_isnoneornil(L, 2)) {
        step(L, self, INFINITY);
        return 0;
    }
    horde_sprites_desc desc = read_options(L, 2);
    horde_error error;
    return keep(L, self, horde_sprites_create(self->asset, &desc, &error), &error);
}

static int step_sprites(lua_State *L) {
    horde_lua_asset *self = horde_lua_check(HORDE_LUA_ARGUMENT(1, "self"), &horde_lua_asset_class);
    float milliseconds = 0;
    horde_lua_read_nonnegative(HORDE_LUA_ARGUMENT(2, "milliseconds"), &milliseconds);
    horde_sprites_desc desc = read_options(L, 3);
    if (!self->sprites && !self->builder) {
        horde_error error;
        self->builder = horde_sprite_builder_create(self->asset, &desc, &error);
        horde_lua_require(L, self->builder, &error);
    }
    lua_pushnumber(L, self->sprites ? 1 : step(L, self, milliseconds));
    return 1;
}

static int save_sprites(lua_State *L) {
    horde_lua_call *call = horde_lua_begin(L, 1, &horde_lua_asset_class);
    const horde_lua_asset *self = call->pinned;
    if (!self->sprites) {
        return luaL_error(L, "the asset has no sprites yet: call make_sprites first");
    }
    size_t size = (size_t)horde_sprites_get_info(self->sprites)->file_bytes;
    char *bytes = horde_lua_scratch(L, call, size, 1);
    HORDE_LUA_TRY(L, horde_sprites_save, self->sprites, bytes, size);
    lua_pushlstring(L, bytes, size);
    return horde_lua_end(L, call, 1);
}

static int load_sprites(lua_State *L) {
    horde_lua_asset *self = check_without_sprites(L);
    const char *path = horde_lua_text(HORDE_LUA_ARGUMENT(2, "path"));
    horde_error error;
    return keep(L, self, horde_sprites_load(self->asset, path, NULL, &error), &error);
}

static int open_sprites(lua_State *L) {
    horde_lua_asset *self = check_without_sprites(L);
    horde_lua_check_type(HORDE_LUA_ARGUMENT(2, "bytes"), LUA_TSTRING);
    horde_error error;
    return keep(L, self, horde_sprites_open(self->asset, lua_tostring(L, 2), lua_rawlen(L, 2), NULL, &error), &error);
}

const luaL_Reg horde_lua_sprite_methods[] = {
    {"make_sprites", make_sprites}, {"step_sprites", step_sprites}, {"save_sprites", save_sprites},
    {"load_sprites", load_sprites}, {"open_sprites", open_sprites}, {0},
};
