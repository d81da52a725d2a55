/* horde.renderer */
#include "lua/graphics.h"
#include "lua/results.h"
#include "lua/uniforms.h"

#include <epoxy/gl.h>

typedef struct renderer {
    horde_lua_object object;
    horde_lua_crowd *crowd;
    horde_lua_orphans *orphans;
    horde_lua_graphics *graphics;
    horde_lua_uniforms uniforms; /* of the draw under way */
} renderer;

static void destroy(horde_lua_object *object) {
    renderer *self = (renderer *)object;
    horde_lua_orphan(self->orphans, self->graphics);
    horde_lua_release(self->orphans);
    horde_lua_release(self->crowd);
}

static void closing(lua_State *L, horde_lua_object *object) {
    (void)L;
    renderer *self = (renderer *)object;
    horde_lua_orphan(self->orphans, self->graphics);
    self->graphics = NULL;
    horde_lua_delete_orphans(self->orphans);
}

static const horde_lua_class renderer_class = {"horde.renderer", sizeof(renderer), destroy, closing};

static renderer *check_usable(const horde_lua_value *value) {
    renderer *self = horde_lua_check(value, &renderer_class);
    horde_lua_use_crowd(value, self->crowd, HORDE_LUA_SEARCH);
    if (!horde_lua_graphics_current(self->graphics)) {
        horde_lua_refuse(value, "its OpenGL context is not current; if that is gone, make a new renderer");
    }
    return self;
}

static void horde_lua_read_share(const horde_lua_value *value, void *out) {
    *(horde_gl **)out = check_usable(value)->graphics->gl;
}

static int create(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(horde_gl_desc, first_texture_unit, count),
        HORDE_LUA_FIELD(horde_gl_desc, shade_source, text),
        HORDE_LUA_FIELD(horde_gl_desc, share, share),
        HORDE_LUA_FIELD(horde_gl_desc, discard_source, text),
        HORDE_LUA_FIELD(horde_gl_desc, discard_layers, some_layers),
        HORDE_LUA_FIELD(horde_gl_desc, motion_vectors, flag),
        {0},
    };
    lua_settop(L, 2);
    renderer *self = horde_lua_new(L, &renderer_class);
    self->orphans = horde_lua_get_orphans(L);
    self->crowd = horde_lua_retain_crowd(L);
    horde_gl_desc desc = {.set_uniforms = horde_lua_set_uniforms, .user = &self->uniforms};
    horde_lua_options(HORDE_LUA_ARGUMENT(2, "options"), fields, &desc);
    horde_lua_delete_orphans(self->orphans);
    HORDE_LUA_TRY(L, horde_lua_prepare_drawing, self->crowd);
    horde_error error;
    self->graphics = horde_lua_graphics_create(self->crowd, &desc, &error);
    horde_lua_require(L, self->graphics, &error);
    return 1;
}

static horde_lua_view *check_view(const renderer *self, const horde_lua_value *value) {
    horde_lua_view *view = horde_lua_check(value, &horde_lua_view_class);
    if (view->crowd != self->crowd) {
        horde_lua_refuse(value, "it is of another crowd than the renderer's");
    }
    return view;
}

static int cull(lua_State *L) {
    renderer *self = check_usable(HORDE_LUA_ARGUMENT(1, "self"));
    horde_lua_view *view = check_view(self, HORDE_LUA_ARGUMENT(2, "view"));
    horde_lua_cull(HORDE_LUA_ARGUMENT(3, "camera"), view, self->graphics->gl);
    lua_pushstring(L, horde_lua_path_names[view->list->camera.path]);
    return 1;
}

static int count(lua_State *L) {
    renderer *self = check_usable(HORDE_LUA_ARGUMENT(1, "self"));
    const horde_lua_value *view_value = HORDE_LUA_ARGUMENT(2, "view");
    horde_lua_view *view = check_view(self, view_value);
    const horde_draw_list *list = horde_lua_current_list(view_value, view);
    if (view->camera.no_layers) {
        return horde_lua_push_counts(L, NULL, 0);
    }
    horde_batch batches[HORDE_MAX_BATCHES];
    HORDE_LUA_TRY(L, horde_gl_read_batches, self->graphics->gl, list, batches);
    return horde_lua_push_counts(L, batches, list->batch_count);
}

typedef struct pass_options {
    bool depth_only, linear_output, flip_winding;
    uint32_t occluders;
    horde_lua_light light;
    horde_lua_camera previous_camera;
} pass_options;

static int draw(lua_State *L) {
    static const horde_lua_field fields[] = {
        HORDE_LUA_FIELD(pass_options, depth_only, flag),   HORDE_LUA_FIELD(pass_options, linear_output, flag),
        HORDE_LUA_FIELD(pass_options, flip_winding, flag), HORDE_LUA_FIELD(pass_options, light, light),
        HORDE_LUA_FIELD(pass_options, occluders, count),   HORDE_LUA_FIELD(pass_options, previous_camera, camera),
        {"uniforms", horde_lua_read_uniforms, 0},          {0},
    };
    renderer *self = check_usable(HORDE_LUA_ARGUMENT(1, "self"));
    const horde_lua_value *view_value = HORDE_LUA_ARGUMENT(2, "view");
    horde_lua_view *view = check_view(self, view_value);
    pass_options options = {0};
    self->uniforms.count = 0;
    horde_lua_options(HORDE_LUA_ARGUMENT_WITH(3, "pass", &self->uniforms), fields, &options);
    horde_gl_pass pass = {.depth_only = options.depth_only,
                          .linear_output = options.linear_output,
                          .flip_winding = options.flip_winding,
                          .light = options.light.light,
                          .occluders = options.occluders};
    pass.previous_camera = options.previous_camera.camera.height > 0 ? &options.previous_camera.camera : NULL;
    const horde_draw_list *list = horde_lua_current_list(view_value, view);
    horde_lua_delete_orphans(self->orphans);
    if (!view->camera.no_layers) {
        HORDE_LUA_TRY(L, horde_gl_draw, self->graphics->gl, list, &pass);
    }
    return 0;
}

static int get_stats(lua_State *L) {
    const renderer *self = horde_lua_check(HORDE_LUA_ARGUMENT(1, "self"), &renderer_class);
    horde_gl_stats stats = *horde_gl_get_stats(self->graphics->gl);
    horde_lua_push_out(L, 2, 0);
    horde_lua_set_whole(L, "gpu_bytes", stats.gpu_bytes);
    horde_lua_set_whole(L, "upload_bytes", stats.upload_bytes);
    horde_lua_set_whole(L, "draw_calls", stats.draw_calls);
    horde_lua_set_whole(L, "triangles", stats.triangles);
    horde_lua_set_whole(L, "trial_passes", stats.trial_passes);
    return 1;
}

/* Hosts such as LÖVE do not tell scripts the GL names of their textures. */
static int depth_texture(lua_State *L) {
    GLint framebuffer = 0, type = GL_NONE, name = 0;
    if (epoxy_gl_version() >= 30) {
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    }
    if (framebuffer) {
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    }
    if (type != GL_TEXTURE) {
        return luaL_error(L, "no framebuffer is bound that has a texture as its depth");
    }
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    lua_pushinteger(L, name);
    return 1;
}

void horde_lua_open_renderers(lua_State *L) {
    static const luaL_Reg methods[] = {{"cull", cull}, {"draw", draw}, {"count", count}, {"get_stats", get_stats}, {0}};
    static const luaL_Reg functions[] = {{"renderer", create}, {"depth_texture", depth_texture}, {0}};
    horde_lua_open_orphans(L);
    horde_lua_define(L, &renderer_class, (const luaL_Reg *[]){methods, NULL});
    luaL_setfuncs(L, functions, 0);
}
