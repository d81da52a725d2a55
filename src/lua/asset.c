#include "lua/asset.h"

#include "base/name_list.h"
#include "lua/module.h"
#include "lua/results.h"

static void destroy(horde_lua_object *object) {
    horde_lua_asset *self = (horde_lua_asset *)object;
    horde_sprite_builder_destroy(self->builder);
    horde_sprites_destroy(self->sprites);
    horde_asset_destroy(self->asset);
}

const horde_lua_class horde_lua_asset_class = {"horde.asset", sizeof(horde_lua_asset), destroy, NULL};

uint32_t horde_lua_find(const horde_lua_value *value, const horde_lua_asset *asset, horde_name_kind kind) {
    static const char *const nouns[] = {"clip", "socket", "piece", "variant", "mask"};
    bool named = lua_type(value->L, value->index) == LUA_TSTRING;
    if (!named && lua_type(value->L, value->index) != LUA_TNUMBER) {
        horde_lua_expected(value, "name or index");
    }
    uint32_t index = named ? horde_asset_find(asset->asset, kind, horde_lua_text(value), NULL)
                           : (uint32_t)horde_lua_whole(value, UINT32_MAX);
    if (horde_asset_get_name(asset->asset, kind, index)) {
        return index;
    }
    horde_name_list known = {0};
    for (uint32_t i = 0; horde_asset_get_name(asset->asset, kind, i); i++) {
        horde_name_list_add(&known, horde_asset_get_name(asset->asset, kind, i));
    }
    const char *list = horde_asset_get_name(asset->asset, kind, 0) ? known.text : "none";
    if (named) {
        horde_lua_refuse(value, "there is no %s '%.100s'; the asset has %s", nouns[kind], horde_lua_text(value), list);
    }
    horde_lua_refuse(value, "there is no %s %lu; counting from 0, the asset has %s", nouns[kind], (unsigned long)index,
                     list);
}

uint32_t horde_lua_clip(const horde_lua_value *value, const horde_lua_asset *asset) {
    return horde_lua_find(value, asset, HORDE_NAME_CLIP);
}

uint32_t horde_lua_socket(const horde_lua_value *value, const horde_lua_asset *asset) {
    return horde_lua_find(value, asset, HORDE_NAME_SOCKET);
}

static void push_names(lua_State *L, const horde_asset *asset, horde_name_kind kind, uint32_t first) {
    lua_newtable(L);
    for (uint32_t i = first; horde_asset_get_name(asset, kind, i); i++) {
        lua_pushstring(L, horde_asset_get_name(asset, kind, i));
        lua_rawseti(L, -2, (int)(i - first) + 1);
    }
}

/* Gives the new userdata, which is on top, its lists of names, so that methods need not make those strings. */
static int finish_asset(lua_State *L, const horde_lua_asset *self) {
    lua_newtable(L);
    for (int kind = HORDE_NAME_CLIP; kind <= HORDE_NAME_MASK; kind++) {
        push_names(L, self->asset, (horde_name_kind)kind, 0);
        lua_rawseti(L, -2, kind + 1);
    }
    horde_lua_set_slot(L, lua_gettop(L) - 1, HORDE_LUA_ASSET_NAMES);
    return 1;
}

static int load(lua_State *L) {
    const char *path = horde_lua_text(HORDE_LUA_ARGUMENT(1, "path"));
    horde_lua_asset *self = horde_lua_new(L, &horde_lua_asset_class);
    horde_error error;
    self->asset = horde_asset_load(path, NULL, &error);
    horde_lua_require(L, self->asset, &error);
    return finish_asset(L, self);
}

static int open_bytes(lua_State *L) {
    horde_lua_check_type(HORDE_LUA_ARGUMENT(1, "bytes"), LUA_TSTRING);
    horde_lua_asset *self = horde_lua_new(L, &horde_lua_asset_class);
    horde_error error;
    self->asset = horde_asset_open(lua_tostring(L, 1), lua_rawlen(L, 1), NULL, &error);
    horde_lua_require(L, self->asset, &error);
    return finish_asset(L, self);
}

static int adopt(lua_State *L) {
    horde_asset **baked = lua_touserdata(L, 1);
    horde_lua_asset *self = horde_lua_new(L, &horde_lua_asset_class);
    self->asset = *baked;
    *baked = NULL;
    return finish_asset(L, self);
}

static void set_bounds(lua_State *L, const char *key, const horde_bounds *bounds) {
    lua_newtable(L);
    horde_lua_set_vector(L, "min", bounds->min);
    horde_lua_set_vector(L, "max", bounds->max);
    lua_setfield(L, -2, key);
}

static void describe_clip(lua_State *L, const horde_asset *asset, uint32_t index) {
    const horde_clip *clip = horde_asset_get_clip(asset, index);
    horde_lua_set_text(L, "name", clip->name);
    horde_lua_set_whole(L, "index", index);
    horde_lua_set_number(L, "start", clip->start);
    horde_lua_set_number(L, "duration", clip->duration);
    horde_lua_set_flag(L, "loop", clip->loop);
    horde_lua_set_whole(L, "frame_count", clip->frame_count);
    horde_lua_set_number(L, "error", clip->error);
    set_bounds(L, "bounds", &clip->bounds);
    horde_lua_set_number(L, "radius", clip->radius);
    horde_lua_set_vector(L, "ground_velocity", clip->ground_velocity);
}

static void describe_marker(lua_State *L, const horde_asset *asset, uint32_t index) {
    const horde_marker *marker = horde_asset_get_marker(asset, index);
    horde_lua_set_text(L, "name", marker->name);
    horde_lua_set_text(L, "clip", horde_asset_get_name(asset, HORDE_NAME_CLIP, marker->clip));
    horde_lua_set_number(L, "time", marker->time);
}

static void describe_level(lua_State *L, const horde_asset *asset, uint32_t index) {
    const horde_level *level = &horde_asset_get_info(asset)->levels[index];
    horde_lua_set_whole(L, "vertex_count", level->vertex_count);
    horde_lua_set_whole(L, "triangle_count", level->triangle_count);
    horde_lua_set_number(L, "error", level->error);
}

static void set_list(lua_State *L, const char *key, const horde_asset *asset, uint32_t count,
                     void (*describe)(lua_State *, const horde_asset *, uint32_t)) {
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        lua_newtable(L);
        describe(L, asset, i);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, key);
}

/* The built-in variant and mask are left out, as `horde info` leaves them. */
static void set_names(lua_State *L, const horde_asset *asset) {
    static const char *const keys[] = {NULL, "sockets", "pieces", "variants", "masks", "meshes", "joints", "materials"};
    for (int kind = HORDE_NAME_SOCKET; kind <= HORDE_NAME_MATERIAL; kind++) {
        push_names(L, asset, (horde_name_kind)kind, kind == HORDE_NAME_VARIANT || kind == HORDE_NAME_MASK);
        lua_setfield(L, -2, keys[kind]);
    }
}

static void set_sprites(lua_State *L, const horde_sprites_info *info) {
    lua_newtable(L);
    horde_lua_set_whole(L, "bytes", info->bytes);
    horde_lua_set_number(L, "texel_size", info->texel_size);
    horde_lua_set_number(L, "error", info->error);
    horde_lua_set_whole(L, "frame_count", info->frame_count);
    horde_lua_set_whole(L, "view_count", info->view_count);
    lua_setfield(L, -2, "sprites");
}

static int get_info(lua_State *L) {
    horde_lua_call *call = horde_lua_begin(L, 1, &horde_lua_asset_class);
    const horde_lua_asset *self = call->pinned;
    const horde_asset_info *info = horde_asset_get_info(self->asset);
    lua_newtable(L);
    horde_lua_set_text(L, "store", info->store == HORDE_STORE_BONES ? "bones" : "vertices");
    horde_lua_set_number(L, "size", info->size);
    set_bounds(L, "rest_bounds", &info->rest_bounds);
    set_bounds(L, "bounds", &info->bounds);
    horde_lua_set_whole(L, "animation_bytes", info->animation_bytes);
    horde_lua_set_whole(L, "animated_vertex_count", info->animated_vertex_count);
    set_list(L, "clips", self->asset, info->clip_count, describe_clip);
    set_list(L, "markers", self->asset, info->marker_count, describe_marker);
    set_list(L, "levels", self->asset, info->level_count, describe_level);
    set_names(L, self->asset);
    if (self->sprites) {
        set_sprites(L, horde_sprites_get_info(self->sprites));
    }
    return horde_lua_end(L, call, 1);
}

static int get_clip(lua_State *L) {
    horde_lua_call *call = horde_lua_begin(L, 2, &horde_lua_asset_class);
    const horde_lua_asset *self = call->pinned;
    uint32_t clip = horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self);
    lua_newtable(L);
    describe_clip(L, self->asset, clip);
    return horde_lua_end(L, call, 1);
}

static int pose(lua_State *L) {
    horde_lua_call *call = horde_lua_begin(L, 4, &horde_lua_asset_class);
    const horde_lua_asset *self = call->pinned;
    uint32_t clip = horde_lua_clip(HORDE_LUA_ARGUMENT(2, "clip"), self);
    float seconds = horde_lua_float(HORDE_LUA_ARGUMENT(3, "seconds"));
    size_t count = (size_t)horde_asset_get_info(self->asset)->animated_vertex_count * 3;
    float *positions = horde_lua_scratch(L, call, count, sizeof(float));
    HORDE_LUA_TRY(L, horde_asset_pose, self->asset, clip, seconds, positions, NULL);
    return horde_lua_end(L, call, horde_lua_return_floats(L, 4, positions, count));
}

void horde_lua_open_assets(lua_State *L) {
    static const luaL_Reg methods[] = {{"get_info", get_info}, {"get_clip", get_clip}, {"pose", pose}, {0}};
    static const luaL_Reg functions[] = {{"load", load}, {"open", open_bytes}, {0}};
    horde_lua_define(L, &horde_lua_asset_class, (const luaL_Reg *[]){methods, horde_lua_sprite_methods, NULL});
    luaL_setfuncs(L, functions, 0);
    lua_pushcfunction(L, adopt);
    lua_setfield(L, LUA_REGISTRYINDEX, HORDE_LUA_ADOPT);
}
