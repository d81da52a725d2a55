/* A running script, and its module `horde.game`. */
#ifndef HORDE_CLI_RUN_GAME_H
#define HORDE_CLI_RUN_GAME_H

#include "cli/run/crowds.h"
#include "cli/run/input.h"

typedef struct game_state {
    lua_State *L;
    char **arguments; /* the script's path, then its own arguments, then NULL */
    int64_t seed;     /* for math.random; below 0: a random seed */
    horde_path default_path;
    input_state input;
    int width, height; /* of the picture */
    double step;       /* seconds, of the frame under way */

    /* What the script asked for when it last ran. */
    horde_stage_settings settings;
    crowd_list crowds;
    horde_landscape terrain;      /* zero if there is none */
    horde_landscape next_terrain; /* while it is read; kept here so that an error does not leak it */
    char text[1024];
    bool has_frames; /* it set `update`, `crowds` or `text` */
} game_state;

/* These print a script's error, with its traceback, and return false. */
bool game_start(game_state *game);
bool game_update(game_state *game, double step);
/* While the context, if there is one, is still current. */
void game_stop(game_state *game);

/* For game.c: pushes the module, and reads the one at `index` into `game`. */
void game_push_module(lua_State *L, game_state *game);
void game_read_module(lua_State *L, int index, game_state *game);

/* For the module's functions, in module.c and terrain.c. */
int game_set_terrain(lua_State *L);
int game_pick_terrain(lua_State *L);
/* Accepts a field, which the caller then reads with game_push_field. */
horde_lua_reader game_read_later;
horde_lua_value game_push_field(const horde_lua_value *table, const char *name);

static inline game_state *game_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static inline const horde_landscape *game_terrain(const game_state *game) {
    return game->terrain.heights ? &game->terrain : NULL;
}

#endif
