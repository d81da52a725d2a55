/* The crowds in a script's `game.crowds` and `game.scenery`, each with its renderer. */
#ifndef HORDE_CLI_RUN_CROWDS_H
#define HORDE_CLI_RUN_CROWDS_H

#include "lua/crowd.h"
#include "lua/uniforms.h"
#include "stage/crowd_renderer.h"

enum {
    MAX_CROWDS = 256
};

typedef struct crowd_entry {
    horde_lua_crowd *crowd; /* a reference of its own; NULL for a free entry */
    horde_crowd_renderer renderer;
    bool scenery; /* drawn first, and without the script's shading */
    bool listed;  /* marks those to keep while the list is read */
} crowd_entry;

typedef struct crowd_list {
    crowd_entry entries[MAX_CROWDS];
    char *shade_source, *discard_source; /* copies of the script's; NULL for none */
    uint32_t discard_layers;
    horde_lua_uniforms uniforms;
    bool hidden; /* the camera has no layers */
} crowd_list;

/* Reads the two lists, drops the crowds that are no longer in either, and returns how many are listed. */
size_t crowd_list_read(const horde_lua_value *list, const horde_lua_value *scenery, crowd_list *crowds);
/* Reads `game.shading`, or nil. If its GLSL has changed, the next draw makes new renderers. */
void crowd_list_read_shading(const horde_lua_value *table, crowd_list *crowds);
horde_status crowd_list_draw(crowd_list *crowds, const horde_stage *stage, const horde_stage_settings *settings,
                             horde_error *error);
/* While the context is still current. */
void crowd_list_clear(crowd_list *crowds);

#endif
