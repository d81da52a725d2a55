/* The crowds that a script has on the stage, each with its renderer. */
#ifndef HORDE_CLI_RUN_CAST_H
#define HORDE_CLI_RUN_CAST_H

#include "lua/crowd.h"
#include "stage/crowd_actor.h"

enum {
    CAST_LIMIT = 256
};

typedef struct cast_member {
    horde_lua_crowd *crowd; /* a reference of its own; NULL for an empty place */
    horde_crowd_renderer renderer;
    bool listed;
} cast_member;

typedef struct game_cast {
    cast_member members[CAST_LIMIT];
} game_cast;

/* Reads a list of crowds, and drops those that are no longer in it. */
void cast_read(const horde_lua_value *list, game_cast *cast);
horde_status cast_draw(game_cast *cast, horde_stage *stage, const horde_target *target, const horde_shot *shot,
                       horde_error *error);
/* While the context is still current. */
void cast_clear(game_cast *cast);

#endif
