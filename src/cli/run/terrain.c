/* game.set_terrain and game.pick_terrain. */
#include "cli/run/game.h"

#include "lua/results.h"
#include "lua/world.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SAMPLES = 32769 /* along a side, as in a steering world */
};

#define MAX_COORDINATE 1e9F

typedef struct wall_options {
    float box[4], base, height, color[3];
} wall_options;

static void horde_lua_read_box(const horde_lua_value *value, void *out) {
    horde_lua_floats(value, out, 4);
}

static void horde_lua_read_samples(const horde_lua_value *value, void *out) {
    *(uint32_t *)out = (uint32_t)horde_lua_whole(value, MAX_SAMPLES);
}

static horde_wall read_wall(const horde_lua_value *value, const horde_landscape *landscape) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(wall_options, box, box),
        HORDE_LUA_FIELD(wall_options, base, nonnegative),
        HORDE_LUA_FIELD(wall_options, height, positive),
        HORDE_LUA_FIELD(wall_options, color, vector),
        {0},
    };
    wall_options options = {.box = {NAN}, .height = 3, .color = {HORDE_STONE_COLOR}};
    horde_lua_options(value, fields, &options);
    if (isnan(options.box[0])) {
        horde_lua_refuse(value, "a box is required: { x0, z0, x1, z1 }");
    }
    if (options.base >= options.height) {
        horde_lua_refuse(value, "the base must be below the height");
    }
    horde_wall wall = horde_landscape_wall(landscape, options.box, options.base, options.height);
    memcpy(wall.color, options.color, sizeof wall.color);
    return wall;
}

static void read_terrain(const horde_lua_value *options, horde_landscape *landscape) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_landscape, min, point),
        HORDE_LUA_FIELD(horde_landscape, max, point),
        HORDE_LUA_FIELD(horde_landscape, columns, samples),
        HORDE_LUA_FIELD(horde_landscape, rows, samples),
        {"heights", game_read_later, 0},
        {"walls", game_read_later, 0},
        {0},
    };
    horde_lua_options(options, fields, landscape);
    horde_lua_value heights = game_push_field(options, "heights"), walls = game_push_field(options, "walls");
    bool flat = !horde_lua_given(&heights);
    if (flat) {
        *landscape = (horde_landscape){.max = {1, 1}, .columns = 2, .rows = 2};
    }
    for (int axis = 0; axis < 2; axis++) {
        float min = landscape->min[axis], max = landscape->max[axis];
        if (min >= max || min < -MAX_COORDINATE || max > MAX_COORDINATE) {
            horde_lua_refuse(options, "min must be below max, and both within %g of the origin", MAX_COORDINATE);
        }
    }
    if (landscape->columns < 2 || landscape->rows < 2) {
        horde_lua_refuse(options, "2 or more columns and rows expected");
    }
    size_t count = flat ? 0 : horde_lua_number_count(&heights);
    if (!flat && count != (uint64_t)landscape->columns * landscape->rows) {
        horde_lua_refuse(&heights, "%.0f numbers expected, got %.0f", (double)landscape->columns * landscape->rows,
                         (double)count);
    }
    landscape->wall_count = horde_lua_given(&walls) ? horde_lua_length(&walls) : 0;
    HORDE_LUA_TRY(options->L, horde_landscape_allocate, landscape);
    if (!flat) {
        horde_lua_copy_numbers(&heights, 0, count, landscape->heights);
    }
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(landscape->heights[i]) <= MAX_COORDINATE)) {
            horde_lua_refuse(&heights, "numbers from %g to %g expected", -MAX_COORDINATE, MAX_COORDINATE);
        }
    }
    horde_landscape_finish(landscape);
    for (size_t i = 0; i < landscape->wall_count; i++) {
        horde_lua_value element = horde_lua_element(&walls, i);
        landscape->walls[i] = read_wall(&element, landscape);
        lua_pop(options->L, 1);
    }
}

int game_set_terrain(lua_State *L) {
    game_state *game = game_of(L);
    const horde_lua_value *options = HORDE_LUA_ARGUMENT(1, "options");
    horde_landscape_destroy(&game->next_terrain);
    if (horde_lua_given(options)) {
        read_terrain(options, &game->next_terrain);
    }
    horde_landscape_destroy(&game->terrain);
    game->terrain = game->next_terrain;
    game->next_terrain = (horde_landscape){0};
    return 0;
}

int game_pick_terrain(lua_State *L) {
    static const char *const names[] = {"x", "y", "z", "dx", "dy", "dz"};
    float ray[6], *direction = ray + 3;
    for (int i = 0; i < 6; i++) {
        ray[i] = horde_lua_float(HORDE_LUA_ARGUMENT(i + 1, names[i]));
    }
    const horde_lua_value *limit = HORDE_LUA_ARGUMENT(7, "max_distance");
    float most = INFINITY;
    if (horde_lua_given(limit) && !(lua_type(L, 7) == LUA_TNUMBER && lua_tonumber(L, 7) == HUGE_VAL)) {
        horde_lua_read_nonnegative(limit, &most);
    }
    double length = hypot(hypot((double)direction[0], (double)direction[1]), (double)direction[2]);
    if (length == 0) {
        horde_lua_refuse(HORDE_LUA_ARGUMENT(4, "dx"), "the direction has no length");
    }
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] = (float)(direction[axis] / length);
    }
    float hit[4] = {horde_landscape_cast(game_terrain(game_of(L)), ray, direction)};
    if (isinf(hit[0]) || hit[0] > most) {
        lua_pushnil(L);
        return 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        hit[axis + 1] = ray[axis] + direction[axis] * hit[0];
    }
    return horde_lua_push_floats(L, hit, 4);
}
