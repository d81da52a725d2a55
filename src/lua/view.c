/* horde.view, and the tables that describe cameras and light. */
#include "lua/drawing.h"

#include <math.h>

static void destroy(horde_lua_object *object) {
    horde_lua_view *self = (horde_lua_view *)object;
    horde_view_destroy(self->view);
    horde_lua_release(self->crowd);
}

const horde_lua_class horde_lua_view_class = {"horde.view", sizeof(horde_lua_view), destroy, NULL};

static bool all_zero(const float *floats, int count) {
    while (count > 0 && floats[count - 1] == 0) {
        count--;
    }
    return count == 0;
}

void horde_lua_read_camera(const horde_lua_value *value, void *out) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_camera, view, matrix),      HORDE_LUA_FIELD(horde_camera, projection, matrix),
        HORDE_LUA_FIELD(horde_camera, origin, vector),    HORDE_LUA_FIELD(horde_camera, height, positive),
        HORDE_LUA_FIELD(horde_camera, quality, positive), HORDE_LUA_FIELD(horde_camera, shadow, flag),
        HORDE_LUA_FIELD(horde_camera, full_detail, flag), {0},
    };
    horde_camera *camera = out;
    *camera = (horde_camera){0};
    horde_lua_check_type(value, LUA_TTABLE);
    horde_lua_options(value, fields, camera);
    if (all_zero(camera->view, 16) || all_zero(camera->projection, 16) || camera->height == 0) {
        horde_lua_refuse(value, "a camera needs a view, a projection and a height");
    }
}

#define LIGHT_FIELD(member, reader)                                                                                    \
    { #member, horde_lua_read_##reader, offsetof(horde_lua_light, light.member) }

void horde_lua_read_light(const horde_lua_value *value, void *out) {
    static const horde_lua_field fields[] = {
        LIGHT_FIELD(direction, vector),
        LIGHT_FIELD(sun, vector),
        LIGHT_FIELD(sky, vector),
        LIGHT_FIELD(ground, vector),
        LIGHT_FIELD(fog, vector),
        LIGHT_FIELD(fog_density, nonnegative),
        LIGHT_FIELD(shadow_texture, count),
        HORDE_LUA_FIELD(horde_lua_light, shadow_camera, camera),
        {0},
    };
    horde_lua_light *self = out;
    horde_gl_light *light = &self->light;
    float *colors[] = {light->sun, light->sky, light->ground};
    /* If the caller gave no default light, mark the colours with NaN to see which ones the table sets. */
    for (int i = 0; i < 3 && all_zero(light->direction, 3); i++) {
        colors[i][0] = NAN;
    }
    horde_lua_options(value, fields, self);
    light->shadow_camera = self->shadow_camera.height > 0 ? &self->shadow_camera : NULL;
    bool colored = false;
    for (int i = 0; i < 3; i++) {
        colored |= !isnan(colors[i][0]);
        colors[i][0] = isnan(colors[i][0]) ? 0 : colors[i][0];
    }
    if (colored == all_zero(light->direction, 3)) {
        horde_lua_refuse(value, "a direction and the colours sun, sky and ground go together");
    }
}

horde_lua_crowd *horde_lua_retain_crowd(lua_State *L) {
    lua_pushvalue(L, 1);
    horde_lua_set_slot(L, lua_gettop(L) - 1, 1);
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "crowd");
    horde_lua_crowd *crowd = horde_lua_check(value, &horde_lua_crowd_class);
    horde_lua_use_crowd(value, crowd, HORDE_LUA_SEARCH);
    return horde_lua_retain(crowd);
}

static int create(lua_State *L) {
    lua_settop(L, 1);
    horde_lua_view *self = horde_lua_new(L, &horde_lua_view_class);
    self->crowd = horde_lua_retain_crowd(L);
    horde_error error;
    self->view = horde_view_create(self->crowd->crowd, &error);
    horde_lua_require(L, self->view, &error);
    return 1;
}

static void cull_now(lua_State *L, horde_lua_view *self) {
    HORDE_LUA_TRY(L, horde_lua_prepare_drawing, self->crowd);
    horde_error error;
    self->list = horde_view_cull(self->view, &self->camera, &error);
    self->revision = self->crowd->revision;
    horde_lua_require(L, self->list, &error);
}

const horde_draw_list *horde_lua_current_list(const horde_lua_value *value, horde_lua_view *view) {
    if (!view->list) {
        horde_lua_refuse(value, "it has not been culled");
    }
    if (view->revision != view->crowd->revision) {
        cull_now(value->L, view);
    }
    return view->list;
}

static int cull(lua_State *L) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "self");
    horde_lua_view *self = horde_lua_check(value, &horde_lua_view_class);
    horde_lua_use_crowd(value, self->crowd, HORDE_LUA_SEARCH);
    horde_camera camera;
    horde_lua_read_camera(HORDE_LUA_ARGUMENT(2, "camera"), &camera);
    self->camera = camera;
    cull_now(L, self);
    uint32_t sprites = 0;
    for (uint32_t i = 0; i < self->list->batch_count; i++) {
        sprites += self->list->batches[i].level >= HORDE_LEVEL_SPRITE_GROUPS ? self->list->batches[i].drawn : 0;
    }
    horde_lua_push_whole(L, self->list->drawn);
    horde_lua_push_whole(L, sprites);
    return 2;
}

void horde_lua_open_views(lua_State *L) {
    static const luaL_Reg methods[] = {{"cull", cull}, {0}};
    horde_lua_define(L, &horde_lua_view_class, (const luaL_Reg *[]){methods, NULL});
    lua_pushcfunction(L, create);
    lua_setfield(L, -2, "view");
}
