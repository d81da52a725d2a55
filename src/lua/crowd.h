/* horde.crowd, and what the files of its methods share. */
#ifndef HORDE_LUA_CROWD_H
#define HORDE_LUA_CROWD_H

#include "lua/asset.h"

typedef struct horde_lua_crowd {
    horde_lua_object object;
    horde_crowd *crowd;
    horde_lua_asset *asset;
    uint64_t revision; /* goes up with each call that may change it */
    bool wants_sprites, has_sprites;
    bool filtering;                 /* a query with a Lua filter is running, on it or on another crowd of its ring */
    struct horde_lua_crowd *joined; /* the next in a ring of the crowds that attachments have joined */
} horde_lua_crowd;

/* The tables that its userdata keeps (see horde_lua_push_slot). */
enum {
    HORDE_LUA_CROWD_USERS = 1, /* each instance's user value, by id */
    HORDE_LUA_CROWD_TEXTS,     /* Lua strings, by the address of their C text */
    HORDE_LUA_CROWD_NAMES      /* its asset's */
};

/* What a method does to the crowd. */
typedef enum horde_lua_access {
    HORDE_LUA_READ,   /* the only kind that a query's filter may call */
    HORDE_LUA_SEARCH, /* updates the spatial index or the event queue, but nothing that is drawn */
    HORDE_LUA_CHANGE  /* views must cull again */
} horde_lua_access;

extern const horde_lua_class horde_lua_crowd_class;
extern const luaL_Reg horde_lua_playback_methods[], horde_lua_property_methods[], horde_lua_event_methods[],
    horde_lua_query_methods[], horde_lua_attachment_methods[], horde_lua_save_methods[];
extern const char *const horde_lua_mode_names[]; /* by horde_mode */

void horde_lua_open_crowds(lua_State *L);
/* Pushes a crowd of that asset, which has yet to be given its horde_crowd. */
horde_lua_crowd *horde_lua_new_crowd(const horde_lua_value *asset, bool sprites);
int horde_lua_restore(lua_State *L);
/* What the library keeps for a user value, so that a save has those that are numbers. Only nil gives 0. */
uint64_t horde_lua_saved_user(lua_State *L, int index);

/* Raises if the crowd is closed, or is calling a filter and `access` is not reading. */
void horde_lua_use_crowd(const horde_lua_value *value, horde_lua_crowd *crowd, horde_lua_access access);
/* Checks argument 1 and returns it, for a method that makes no Lua allocation while it needs the crowd. */
horde_lua_crowd *horde_lua_self(lua_State *L, horde_lua_access access);
/* horde_lua_begin, for the other methods. */
horde_lua_call *horde_lua_begin_crowd(lua_State *L, int argument_count, horde_lua_access access);
/* Makes the asset's sprites and gives them to the crowd, unless that is done, is being done in steps, or the crowd was
 * made without sprites. */
horde_status horde_lua_prepare_drawing(horde_lua_crowd *crowd, horde_error *error);

/* In the library, a change to a crowd, or its end, also changes those that attachments have joined to it. */

/* Notes the userdata on top as that of `crowd`, without keeping it alive. */
void horde_lua_register_crowd(lua_State *L, horde_crowd *crowd);
void horde_lua_join(horde_lua_crowd *parent, horde_lua_crowd *child);
/* Goes up whenever a crowd of the ring changes, joins or leaves. */
uint64_t horde_lua_ring_revision(const horde_lua_crowd *crowd);
/* Between these, the ring's crowds can only be read, and the collector destroys none. The caller holds `crowd`. */
void horde_lua_lock_ring(horde_lua_crowd *crowd);
void horde_lua_unlock_ring(horde_lua_crowd *crowd);
void horde_lua_leave_ring(horde_lua_crowd *crowd);
/* Empties a joined crowd that is closing, so that its children are detached even while a view still holds it. */
void horde_lua_free_children(lua_State *L, const horde_lua_crowd *crowd);

/* These raise an error for a stale id, unless `crowd` is NULL. A list is a table or a packed string; it is copied to
 * one scratch buffer. */
horde_id horde_lua_id(const horde_lua_value *value, const horde_lua_crowd *crowd);
horde_id *horde_lua_ids(const horde_lua_value *list, horde_lua_call *call, size_t *count);
horde_id *horde_lua_ids_in(const horde_lua_value *list, const horde_lua_crowd *crowd, horde_lua_call *call,
                           size_t *count);
/* A table of numbers, or a string of packed floats. It is copied to one scratch buffer. */
float *horde_lua_numbers(const horde_lua_value *list, horde_lua_call *call, size_t *count);
/* These read such a list piece by piece, with no scratch buffer. */
size_t horde_lua_number_count(const horde_lua_value *list);
void horde_lua_copy_numbers(const horde_lua_value *list, size_t first, size_t count, float *floats);

/* These use the crowd in argument 1. horde_lua_set_user pops the value that it stores. */
void horde_lua_push_user(lua_State *L, horde_id id);
void horde_lua_set_user(lua_State *L, horde_id id);
/* Pushes text that lives as long as the crowd. The Lua string is cached, so that a frame makes no garbage. */
void horde_lua_push_cached(lua_State *L, const char *text);
/* Pushes a name from the asset of the crowd whose userdata is at the absolute position `crowd`. */
void horde_lua_push_name(lua_State *L, int crowd, horde_name_kind kind, uint32_t index);

#endif
