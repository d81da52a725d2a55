/* horde.view, and the tables that describe cameras and light. */
#include "lua/drawing.h"

#include <math.h>
#include <string.h>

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

const char *const horde_lua_path_names[] = {"raster", "compute", "auto", NULL};

void horde_lua_read_path(const horde_lua_value *value, void *out) {
    *(horde_path *)out = (horde_path)horde_lua_choice(value, horde_lua_path_names);
}

static void read_viewer(const horde_lua_value *value, void *out) {
    /* This also stops a camera that names itself. */
    if (value->parent->name && strcmp(value->parent->name, "viewer") == 0) {
        horde_lua_refuse(value, "a viewer cannot have a viewer of its own");
    }
    horde_lua_camera *self = out;
    horde_lua_camera viewer;
    horde_lua_read_camera(value, &viewer);
    self->viewer = viewer.camera;
    self->camera.viewer = &self->viewer;
}

static void read_camera_layers(const horde_lua_value *value, void *out) {
    horde_lua_camera *self = out;
    horde_lua_read_layers(value, &self->camera.layers);
    self->no_layers = !self->camera.layers;
}

#define CAMERA_FIELD(member, reader)                                                                                   \
    { #member, horde_lua_read_##reader, offsetof(horde_lua_camera, camera.member) }

void horde_lua_read_camera(const horde_lua_value *value, void *out) {
    static const horde_lua_field fields[] = {
        CAMERA_FIELD(view, matrix),      CAMERA_FIELD(projection, matrix),  CAMERA_FIELD(origin, vector),
        CAMERA_FIELD(height, positive),  CAMERA_FIELD(quality, positive),   CAMERA_FIELD(shadow, flag),
        CAMERA_FIELD(full_detail, flag), CAMERA_FIELD(path, path),          CAMERA_FIELD(floor, float),
        {"viewer", read_viewer, 0},      {"layers", read_camera_layers, 0}, {0},
    };
    horde_lua_camera *self = out;
    const horde_camera *camera = &self->camera;
    *self = (horde_lua_camera){0};
    horde_lua_check_type(value, LUA_TTABLE);
    horde_lua_options(value, fields, self);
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
    light->shadow_camera = self->shadow_camera.camera.height > 0 ? &self->shadow_camera.camera : NULL;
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

static void cull_now(lua_State *L, horde_lua_view *self, horde_gl *gl) {
    HORDE_LUA_TRY(L, horde_lua_prepare_drawing, self->crowd);
    horde_camera *camera = &self->camera.camera;
    horde_error error;
    self->list = gl ? horde_gl_cull(gl, self->view, camera, &error) : horde_view_cull(self->view, camera, &error);
    self->revision = horde_lua_ring_revision(self->crowd);
    horde_lua_require(L, self->list, &error);
    camera->path = self->list->camera.path; /* a second cull in this frame must not choose again */
}

const horde_draw_list *horde_lua_current_list(const horde_lua_value *value, horde_lua_view *view) {
    if (!view->list) {
        horde_lua_refuse(value, "it has not been culled");
    }
    if (view->revision != horde_lua_ring_revision(view->crowd)) {
        cull_now(value->L, view, NULL);
    }
    return view->list;
}

void horde_lua_cull(const horde_lua_value *value, horde_lua_view *view, horde_gl *gl) {
    horde_lua_camera read;
    horde_lua_read_camera(value, &read);
    view->camera = read;
    view->camera.camera.viewer = read.camera.viewer ? &view->camera.viewer : NULL;
    cull_now(value->L, view, gl);
}

int horde_lua_push_counts(lua_State *L, const horde_batch *batches, uint32_t count) {
    uint32_t drawn = 0, sprites = 0;
    for (uint32_t i = 0; i < count; i++) {
        const horde_batch *batch = &batches[i];
        drawn += batch->drawn;
        sprites += batch->level >= HORDE_LEVEL_SPRITE_GROUPS ? batch->drawn : 0;
    }
    horde_lua_push_whole(L, drawn);
    horde_lua_push_whole(L, sprites);
    return 2;
}

static int cull(lua_State *L) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "self");
    horde_lua_view *self = horde_lua_check(value, &horde_lua_view_class);
    horde_lua_use_crowd(value, self->crowd, HORDE_LUA_SEARCH);
    horde_lua_cull(HORDE_LUA_ARGUMENT(2, "camera"), self, NULL);
    if (self->list->camera.path == HORDE_PATH_COMPUTE) {
        return 0; /* nothing is counted until the GPU draws it */
    }
    return horde_lua_push_counts(L, self->list->batches, self->camera.no_layers ? 0 : self->list->batch_count);
}

void horde_lua_open_views(lua_State *L) {
    static const luaL_Reg methods[] = {{"cull", cull}, {0}};
    horde_lua_define(L, &horde_lua_view_class, (const luaL_Reg *[]){methods, NULL});
    lua_pushcfunction(L, create);
    lua_setfield(L, -2, "view");
}
