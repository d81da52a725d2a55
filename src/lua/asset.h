/* The class horde.asset. */
#ifndef HORDE_LUA_ASSET_H
#define HORDE_LUA_ASSET_H

#include "lua/objects.h"

typedef struct horde_lua_asset {
    horde_lua_object object;
    horde_asset *asset;
    horde_sprites *sprites;        /* NULL until they are needed */
    horde_sprite_builder *builder; /* while the script makes them in steps; crowds do without until then */
} horde_lua_asset;

/* The slot (see horde_lua_push_slot) that holds a list of names for each horde_name_kind, up to masks. */
enum {
    HORDE_LUA_ASSET_NAMES = 1
};

extern const horde_lua_class horde_lua_asset_class;
extern const luaL_Reg horde_lua_sprite_methods[];

/* Each horde_lua_open_ function adds its functions to the module's table, which is on top of the stack. */
void horde_lua_open_assets(lua_State *L);

/* These take a name or an index from 0, and return the index. An unknown one raises an error that lists the names. */
uint32_t horde_lua_find(const horde_lua_value *value, const horde_lua_asset *asset, horde_name_kind kind);
uint32_t horde_lua_clip(const horde_lua_value *value, const horde_lua_asset *asset);
uint32_t horde_lua_socket(const horde_lua_value *value, const horde_lua_asset *asset);

#endif
