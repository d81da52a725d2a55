/* require "horde.game": a table that the script fills in, and that is read after each frame's update. */
#include "cli/run/game.h"

#include "lua/drawing.h"
#include "lua/results.h"

typedef struct lens {
    horde_viewpoint viewpoint;
    uint32_t layers;
} lens;

#define LENS_FIELD(member, reader)                                                                                     \
    { #member, horde_lua_read_##reader, offsetof(lens, viewpoint.member) }

static lens read_lens(const horde_lua_value *value) {
    static const horde_lua_field fields[] = {
        LENS_FIELD(eye, vector),
        LENS_FIELD(target, vector),
        LENS_FIELD(field_of_view, positive),
        LENS_FIELD(span, nonnegative),
        LENS_FIELD(near, positive),
        LENS_FIELD(far, positive),
        HORDE_LUA_FIELD(lens, layers, layers),
        {0},
    };
    lens read = {horde_stage_defaults().viewpoint, UINT32_MAX};
    horde_lua_options(value, fields, &read);
    horde_viewpoint viewpoint = horde_viewpoint_complete(&read.viewpoint);
    if (viewpoint.eye[0] == viewpoint.target[0] && viewpoint.eye[1] == viewpoint.target[1] &&
        viewpoint.eye[2] == viewpoint.target[2]) {
        horde_lua_refuse(value, "the eye and the target must differ");
    }
    if (viewpoint.field_of_view >= 180 || viewpoint.near >= viewpoint.far) {
        horde_lua_refuse(value, "field_of_view must be below 180 degrees, and near below far");
    }
    return read;
}

static void read_camera(const horde_lua_value *value, void *out) {
    game_state *game = out;
    lens read = read_lens(value);
    game->settings.viewpoint = read.viewpoint;
    game->settings.layers = read.layers;
    game->crowds.hidden = !read.layers;
}

static void read_light(const horde_lua_value *value, void *out) {
    horde_lua_light read = {.light = *(horde_gl_light *)out};
    horde_lua_read_light(value, &read);
    if (read.light.shadow_camera || read.light.shadow_texture) {
        horde_lua_refuse(value, "the shadows are made for you: see game.shadow_reach");
    }
    *(horde_gl_light *)out = read.light;
}

static void read_ground(const horde_lua_value *value, void *out) {
    horde_stage_settings *settings = out;
    settings->no_ground = !lua_toboolean(value->L, value->index);
    if (!settings->no_ground) {
        horde_lua_read_vector(value, settings->ground);
    }
}

static void read_text(const horde_lua_value *value, void *out) {
    game_state *game = out;
    snprintf(game->text, sizeof game->text, "%s", horde_lua_text(value));
    game->has_frames = true;
}

static void read_update(const horde_lua_value *value, void *out) {
    horde_lua_check_type(value, LUA_TFUNCTION);
    ((game_state *)out)->has_frames = true;
}

void game_read_later(const horde_lua_value *value, void *out) {
    (void)value;
    (void)out;
}

horde_lua_value game_push_field(const horde_lua_value *table, const char *name) {
    lua_State *L = table->L;
    lua_pushstring(L, name);
    lua_rawget(L, table->index);
    return (horde_lua_value){
        .L = L, .index = lua_gettop(L), .argument = table->argument, .name = name, .parent = table};
}

void game_read_module(lua_State *L, int index, game_state *game) {
    static const horde_lua_field fields[] = {
        {"update", read_update, 0},
        {"crowds", game_read_later, 0},
        {"scenery", game_read_later, 0},
        {"camera", read_camera, 0},
        {"shading", game_read_later, 0},
        {"light", read_light, offsetof(game_state, settings.light)},
        {"ground", read_ground, offsetof(game_state, settings)},
        {"shadow_reach", horde_lua_read_nonnegative, offsetof(game_state, settings.shadow_reach)},
        {"quality", horde_lua_read_positive, offsetof(game_state, settings.quality)},
        {"path", horde_lua_read_path, offsetof(game_state, settings.path)},
        {"text", read_text, 0},
        {"folder", game_read_later, 0},
        {"down", game_read_later, 0},
        {"pressed", game_read_later, 0},
        {"mouse", game_read_later, 0},
        {"wheel", game_read_later, 0},
        {"ray", game_read_later, 0},
        {"set_terrain", game_read_later, 0},
        {"pick_terrain", game_read_later, 0},
        {"get_camera", game_read_later, 0},
        {"quit", game_read_later, 0},
        {0},
    };
    horde_lua_value module = {.L = L, .index = index, .name = "game"};
    game->settings = horde_stage_defaults();
    game->settings.path = game->default_path;
    game->text[0] = 0;
    game->crowds.hidden = false;
    horde_lua_options(&module, fields, game);
    horde_lua_value crowds = game_push_field(&module, "crowds"), scenery = game_push_field(&module, "scenery");
    game->has_frames |= crowd_list_read(&crowds, &scenery, &game->crowds) > 0 || game_terrain(game);
    horde_lua_value shading = game_push_field(&module, "shading");
    crowd_list_read_shading(&shading, &game->crowds);
    lua_pop(L, 3);
}

static int check_key(lua_State *L) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "key");
    int key = input_find_key(horde_lua_text(value));
    if (key == INPUT_NO_KEY) {
        horde_lua_refuse(
            value,
            "there is no key '%.100s'; keys are named like 'w', 'space', 'up', 'return', 'left shift' and 'mouse left'",
            horde_lua_text(value));
    }
    return key;
}

static int down(lua_State *L) {
    lua_pushboolean(L, game_of(L)->input.down[check_key(L)]);
    return 1;
}

static int pressed(lua_State *L) {
    lua_pushboolean(L, game_of(L)->input.pressed[check_key(L)]);
    return 1;
}

static int mouse(lua_State *L) {
    return horde_lua_push_floats(L, game_of(L)->input.mouse, 2);
}

static int wheel(lua_State *L) {
    return horde_lua_push_floats(L, &game_of(L)->input.wheel, 1);
}

/* `game.camera` as it is now, which may be newer than the last frame's. */
static lens own_lens(lua_State *L) {
    horde_lua_value module = {.L = L, .index = lua_upvalueindex(2), .name = "game"};
    horde_lua_value camera = game_push_field(&module, "camera");
    return read_lens(&camera);
}

static int ray(lua_State *L) {
    const game_state *game = game_of(L);
    bool placed = !lua_isnone(L, 1);
    float x = placed ? horde_lua_float(HORDE_LUA_ARGUMENT(1, "x")) : game->input.mouse[0];
    float y = placed ? horde_lua_float(HORDE_LUA_ARGUMENT(2, "y")) : game->input.mouse[1];
    lens camera = own_lens(L);
    float results[6];
    horde_viewpoint_ray(&camera.viewpoint, (float)game->width / (float)game->height, x, y, results, results + 3);
    return horde_lua_push_floats(L, results, 6);
}

/* Sets a list in the table on top, and reuses the one that is there. */
static void set_floats(lua_State *L, const char *key, const float *floats, size_t count) {
    lua_getfield(L, -1, key);
    horde_lua_return_floats(L, lua_istable(L, -1) ? lua_gettop(L) : 0, floats, count);
    lua_setfield(L, -3, key);
    lua_pop(L, 1);
}

static int get_camera(lua_State *L) {
    const game_state *game = game_of(L);
    lua_settop(L, 1);
    lens read = own_lens(L);
    horde_camera camera = horde_viewpoint_camera(&read.viewpoint, game->width, game->height);
    horde_lua_push_out(L, 1, 0);
    set_floats(L, "view", camera.view, 16);
    set_floats(L, "projection", camera.projection, 16);
    set_floats(L, "origin", camera.origin, 3);
    horde_lua_set_number(L, "height", camera.height);
    horde_lua_set_whole(L, "layers", read.layers);
    return 1;
}

static int quit(lua_State *L) {
    game_of(L)->input.quit = true;
    return 0;
}

void game_push_module(lua_State *L, game_state *game) {
    static const luaL_Reg functions[] = {{"down", down},
                                         {"pressed", pressed},
                                         {"mouse", mouse},
                                         {"wheel", wheel},
                                         {"ray", ray},
                                         {"set_terrain", game_set_terrain},
                                         {"pick_terrain", game_pick_terrain},
                                         {"quit", quit},
                                         {"get_camera", get_camera},
                                         {0}};
    horde_stage_settings settings = horde_stage_defaults();
    lua_newtable(L);
    lua_pushlightuserdata(L, game);
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, functions, 2);
    lua_newtable(L);
    lua_setfield(L, -2, "crowds");
    lua_newtable(L);
    lua_setfield(L, -2, "scenery");
    lua_newtable(L);
    horde_lua_set_vector(L, "eye", settings.viewpoint.eye);
    horde_lua_set_vector(L, "target", settings.viewpoint.target);
    lua_setfield(L, -2, "camera");
    lua_newtable(L);
    lua_setfield(L, -2, "light");
}
