#include "godot/drawing.h"

#include "godot/shader.h"

#include <stdlib.h>
#include <string.h>

/* RenderingServer's and MultiMesh's. */
enum {
    SHADOWS_OFF = 0,
    SHADOWS_ONLY = 3,
    FLAG_USE_BAKED_LIGHT = 0,
    TRANSFORM_3D = 1
};

/* What stands for one draw in Godot's scene, from the first frame that has that draw. */
typedef struct slot {
    struct slot *next;
    horde_draw draw;
    gd_value instance, scenario; /* RIDs */
    gd_value multimesh, material;
    gd_value parameters; /* a dictionary of those that the material was given last */
    uint32_t capacity;
    bool used, visible;
} slot;

struct gd_drawing {
    gd_model *model;
    horde_renderer *renderer;
    gd_table tables[HORDE_BUFFER_COUNT]; /* the crowd's and the lists */
    horde_view *views[GD_MAX_VIEWS];
    slot *slots[GD_MAX_VIEWS];
    gd_value user_code, user_path, user_uniforms; /* of the material's shader; or null */
    gd_value user_shaders;                        /* a dictionary, by their code */
    gd_statistics statistics;
};

static void free_slot(slot *old) {
    gd_value server = gd_singleton("RenderingServer");
    gd_do(&server, "free_rid", old->instance);
    gd_free(old->multimesh);
    gd_free(old->material);
    gd_free(old->parameters);
    free(old);
}

void gd_drawing_destroy(gd_drawing *drawing) {
    if (!drawing) {
        return;
    }
    for (size_t view = 0; view < GD_MAX_VIEWS; view++) {
        for (slot *each = drawing->slots[view], *next = NULL; each; each = next) {
            next = each->next;
            free_slot(each);
        }
        horde_view_destroy(drawing->views[view]);
    }
    for (size_t buffer = 0; buffer < HORDE_BUFFER_COUNT; buffer++) {
        gd_table_release(&drawing->tables[buffer]);
    }
    horde_renderer_destroy(drawing->renderer);
    gd_free(drawing->user_code);
    gd_free(drawing->user_path);
    gd_free(drawing->user_uniforms);
    gd_free(drawing->user_shaders);
    free(drawing);
}

/* Shows the slots that have been used since the last call, and hides the others. */
static void show_used(gd_drawing *drawing) {
    gd_value server = gd_singleton("RenderingServer");
    for (size_t view = 0; view < GD_MAX_VIEWS; view++) {
        for (slot *each = drawing->slots[view]; each; each = each->next) {
            if (each->visible != each->used) {
                gd_do(&server, "instance_set_visible", each->instance, gd_bool(each->used));
            }
            each->visible = each->used;
            each->used = false;
        }
    }
}

void gd_drawing_hide(gd_drawing *drawing) {
    if (drawing) {
        drawing->statistics = (gd_statistics){0};
        show_used(drawing);
    }
}

gd_statistics gd_drawing_statistics(const gd_drawing *drawing) {
    return drawing ? drawing->statistics : (gd_statistics){0};
}

/* ---- Uploads ---- */

static horde_status upload(gd_drawing *drawing, const horde_draw_list *list, horde_error *error) {
    HORDE_TRY(horde_renderer_upload(drawing->renderer, list, error));
    for (const horde_upload *next = NULL; (next = horde_renderer_next_upload(drawing->renderer)) != NULL;) {
        if (!next->shareable) {
            HORDE_TRY(gd_table_upload(&drawing->tables[next->buffer], next, error));
        } else if (next->buffer < HORDE_DATA_BUFFERS && !gd_pointer(&drawing->model->tables[next->buffer].texture)) {
            HORDE_TRY(gd_table_upload(&drawing->model->tables[next->buffer], next, error));
        }
    }
    return HORDE_OK;
}

static void flush(gd_drawing *drawing) {
    for (size_t buffer = 0; buffer < HORDE_BUFFER_COUNT; buffer++) {
        gd_table_flush(&drawing->tables[buffer]);
    }
    for (size_t buffer = 0; buffer < HORDE_DATA_BUFFERS; buffer++) {
        gd_table *shared = &drawing->model->tables[buffer];
        gd_table_flush(shared);
        gd_assign(&shared->images, (gd_value){0}); /* it will not change */
    }
}

/* ---- Draws ---- */

/* Leaves an unchanged one alone, since setting a texture has Godot rebuild the material's bindings. */
static void set_parameter(slot *target, gd_value name, gd_value value) {
    gd_value *last = gd_entry(&target->parameters, gd_copy(&name));
    if (!gd_equal(last, &value)) {
        gd_do(&target->material, "set_shader_parameter", gd_copy(&name), gd_copy(&value));
        gd_assign(last, gd_type_of(&value) >= GD(ARRAY) ? gd_ask(&value, "duplicate") : gd_copy(&value));
    }
    gd_free(name);
    gd_free(value);
}

static horde_status find_shader(gd_drawing *drawing, const horde_draw *draw, gd_value *shader, horde_error *error) {
    gd_value code = {0};
    HORDE_TRY(gd_shader_code(horde_renderer_get_info(drawing->renderer), draw, &drawing->user_code, &code, error));
    bool is_users = gd_type_of(&drawing->user_code) != GD(NIL);
    gd_value *known = gd_entry(is_users ? &drawing->user_shaders : &drawing->model->shaders, gd_copy(&code));
    if (!gd_pointer(known)) {
        *known = gd_new("Shader");
        if (is_users) { /* for its #include lines, and Godot's messages */
            gd_do(known, "set_path_cache", gd_copy(&drawing->user_path));
        }
        gd_do(known, "set_code", gd_copy(&code));
    }
    gd_free(code);
    *shader = gd_copy(known);
    return HORDE_OK;
}

static void set_up_slot(gd_drawing *drawing, slot *fresh, gd_value shader) {
    const horde_renderer_info *info = horde_renderer_get_info(drawing->renderer);
    const horde_draw *draw = &fresh->draw;
    gd_do(&fresh->material, "set_shader", shader);
    for (size_t index = 0; index < HORDE_DRAW_TEXTURES; index++) {
        set_parameter(fresh, gd_name(gd_texture_uniforms[index]),
                      gd_model_texture(drawing->model, info, draw->textures[index]));
    }
    set_parameter(fresh, gd_name("horde_material"),
                  gd_packed(GD(PACKED_VECTOR4_ARRAY), draw->material_rows, HORDE_MATERIAL_ROWS));
    static const char *const tables[] = {
        [HORDE_BUFFER_ASSET] = "horde_asset_data", "horde_frame_data", "horde_sprite_data"};
    for (size_t buffer = HORDE_BUFFER_ASSET; buffer < HORDE_DATA_BUFFERS; buffer++) {
        set_parameter(fresh, gd_name(tables[buffer]), gd_copy(&drawing->model->tables[buffer].texture));
    }
    gd_do(&fresh->multimesh, "set_transform_format", gd_int(TRANSFORM_3D));
    gd_do(&fresh->multimesh, "set_mesh", gd_model_mesh(drawing->model, info, draw));

    gd_value server = gd_singleton("RenderingServer"), instance = gd_ask(&server, "instance_create");
    fresh->instance = instance;
    gd_do(&server, "instance_set_base", instance, gd_ask(&fresh->multimesh, "get_rid"));
    gd_do(&server, "instance_geometry_set_material_override", instance, gd_ask(&fresh->material, "get_rid"));
    gd_do(&server, "instance_geometry_set_flag", instance, gd_int(FLAG_USE_BAKED_LIGHT), gd_bool(false));
    gd_do(&server, "instance_geometry_set_cast_shadows_setting", instance,
          gd_int(draw->shader & HORDE_SHADER_DEPTH ? SHADOWS_ONLY : SHADOWS_OFF));
}

static bool can_stand_for(const slot *each, const horde_draw *draw) {
    const horde_draw *own = &each->draw;
    return !each->used && own->first_index == draw->first_index && own->index_count == draw->index_count &&
           own->shader == draw->shader && own->material == draw->material && own->clockwise == draw->clockwise &&
           own->cull_back == draw->cull_back;
}

static horde_status find_slot(gd_drawing *drawing, size_t view, const horde_draw *draw, slot **found,
                              horde_error *error) {
    for (*found = drawing->slots[view]; *found; *found = (*found)->next) {
        if (can_stand_for(*found, draw)) {
            return HORDE_OK;
        }
    }
    gd_value shader = {0};
    HORDE_TRY(find_shader(drawing, draw, &shader, error));
    *found = malloc(sizeof **found);
    if (!*found) {
        gd_free(shader);
        return HORDE_OUT_OF_MEMORY(error);
    }
    **found = (slot){.next = drawing->slots[view],
                     .draw = *draw,
                     .multimesh = gd_new("MultiMesh"),
                     .material = gd_new("ShaderMaterial"),
                     .parameters = gd_empty(GD(DICTIONARY)),
                     .visible = true};
    drawing->slots[view] = *found;
    set_up_slot(drawing, *found, shader);
    return HORDE_OK;
}

static void set_count(slot *target, uint32_t count) {
    static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    if (count > target->capacity) {
        target->capacity = count + count / 2 + 16;
        gd_value buffer = gd_packed(GD(PACKED_FLOAT32_ARRAY), NULL, (size_t)target->capacity * 12);
        float *transforms = gd_writable_items(&buffer);
        for (size_t index = 0; transforms && index < target->capacity; index++) {
            memcpy(&transforms[index * 12], identity, sizeof identity);
        }
        gd_do(&target->multimesh, "set_instance_count", gd_int(target->capacity));
        gd_do(&target->multimesh, "set_buffer", buffer);
    }
    gd_do(&target->multimesh, "set_visible_instance_count", gd_int(count));
}

static void update_slot(gd_drawing *drawing, slot *target, const gd_frame *frame, size_t view, const horde_pass *pass,
                        const horde_draw *draw) {
    const gd_table *list = &drawing->tables[pass->list_buffer], *crowd = &drawing->tables[HORDE_BUFFER_CROWD];
    const uint32_t row[4] = {draw->first_instance, list->layer_shift, crowd->layer_shift};
    set_parameter(target, gd_name("horde_draw"), gd_make(GD(VECTOR4I), row));
    set_parameter(target, gd_name("horde_list"), gd_copy(&list->texture));
    set_parameter(target, gd_name("horde_crowd_data"), gd_copy(&crowd->texture));
    set_parameter(target, gd_name("horde_constants"),
                  gd_packed(GD(PACKED_INT32_ARRAY), pass->uniforms, (size_t)pass->constant_rows * 4));
    set_parameter(target, gd_name("horde_normal_matrix"),
                  gd_then(gd_then(gd_make(GD(BASIS), frame->transform.rows), "inverse"), "transposed"));
    for (size_t index = gd_size(&drawing->user_uniforms); index > 0; index--) {
        gd_value uniform = gd_item(&drawing->user_uniforms, index - 1);
        gd_value name = gd_convert(GD(STRING_NAME), gd_call(&uniform, "get", gd_string("name")));
        gd_value value = gd_call(&frame->material, "get_shader_parameter", gd_copy(&name));
        if (gd_type_of(&value) == GD(NIL)) { /* a VisualShader keeps its textures there */
            gd_value shader = gd_ask(&frame->material, "get_shader");
            value = gd_call(&shader, "get_default_texture_parameter", gd_copy(&name));
            gd_free(shader);
        }
        set_parameter(target, name, gd_type_of(&value) == GD(OBJECT) && !gd_pointer(&value) ? (gd_value){0} : value);
        gd_free(uniform);
    }
    set_count(target, draw->instance_count);
    gd_value server = gd_singleton("RenderingServer");
    gd_do(&server, "instance_set_transform", target->instance, gd_make(GD(TRANSFORM3D), &frame->transform));
    gd_do(&server, "instance_set_layer_mask", target->instance, gd_int(frame->views[view].render_layers));
    if (!gd_equal(&target->scenario, &frame->scenario)) {
        target->scenario = frame->scenario;
        gd_do(&server, "instance_set_scenario", target->instance, frame->scenario);
    }
    target->used = true;
}

static horde_status draw_view(gd_drawing *drawing, const gd_frame *frame, size_t view, const horde_draw_list *list,
                              horde_error *error) {
    bool shadow = list->camera.shadow;
    const horde_pass *pass =
        horde_renderer_pass(drawing->renderer, list, &(horde_pass_desc){.depth_only = shadow}, error);
    if (!pass) {
        return error->status;
    }
    horde_bounds seen = gd_camera_bounds(&frame->views[view].camera),
                 meshes = shadow ? gd_mesh_bounds(list, seen) : seen;
    for (const horde_draw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        slot *found = NULL;
        HORDE_TRY(find_slot(drawing, view, draw, &found, error));
        gd_do(&found->multimesh, "set_custom_aabb", gd_bounds(draw->shader & HORDE_SHADER_SPRITE ? &seen : &meshes));
        update_slot(drawing, found, frame, view, pass, draw);
    }
    if (!shadow) {
        drawing->statistics.drawn += list->drawn;
        drawing->statistics.sprites += pass->sprites;
        drawing->statistics.triangles += pass->triangles;
        drawing->statistics.draws += pass->draw_count;
    }
    return HORDE_OK;
}

static horde_status draw_views(gd_drawing *drawing, horde_crowd *crowd, const gd_frame *frame, horde_error *error) {
    const horde_draw_list *lists[GD_MAX_VIEWS] = {0};
    for (size_t view = 0; view < GD_MAX_VIEWS; view++) {
        if (frame->views[view].used) {
            drawing->views[view] = drawing->views[view] ? drawing->views[view] : horde_view_create(crowd, error);
            if (!drawing->views[view] || (lists[view] = horde_view_cull(
                                              drawing->views[view], &frame->views[view].camera.horde, error)) == NULL) {
                return error->status;
            }
        }
    }
    for (size_t view = 0; view < GD_MAX_VIEWS; view++) {
        HORDE_TRY(lists[view] ? upload(drawing, lists[view], error) : HORDE_OK);
    }
    flush(drawing);
    drawing->statistics = (gd_statistics){0};
    for (size_t view = 0; view < GD_MAX_VIEWS; view++) {
        HORDE_TRY(lists[view] ? draw_view(drawing, frame, view, lists[view], error) : HORDE_OK);
    }
    show_used(drawing);
    return HORDE_OK;
}

static gd_drawing *create(horde_crowd *crowd, gd_model *model, const gd_value *shader, horde_error *error) {
    gd_drawing *drawing = calloc(1, sizeof *drawing);
    if (!drawing) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    drawing->model = model;
    drawing->user_code = gd_ask(shader, "get_code");
    drawing->user_path = gd_ask(shader, "get_path");
    if (gd_pointer(shader)) { /* its own list leaves out those that have a default texture */
        gd_value server = gd_singleton("RenderingServer");
        drawing->user_uniforms = gd_call(&server, "get_shader_parameter_list", gd_ask(shader, "get_rid"));
    }
    drawing->user_shaders = gd_empty(GD(DICTIONARY));
    /* A user's shader may discard by its UV, so then the shadows need whole vertices too. */
    horde_renderer_desc desc = {.shader = gd_pointer(shader) ? HORDE_SHADER_DISCARD : 0,
                                .image_formats = gd_image_formats()};
    drawing->renderer = horde_renderer_create(crowd, &desc, error);
    if (!drawing->renderer) {
        gd_drawing_destroy(drawing);
        return NULL;
    }
    return drawing;
}

horde_status gd_draw(gd_drawing **drawing, horde_crowd *crowd, gd_model *model, const gd_frame *frame,
                     horde_error *error) {
    gd_value shader = gd_ask(&frame->material, "get_shader"), code = gd_ask(&shader, "get_code");
    if (!*drawing || !gd_equal(&code, &(*drawing)->user_code)) {
        gd_drawing_destroy(*drawing);
        *drawing = create(crowd, model, &shader, error);
    }
    gd_free(shader);
    gd_free(code);
    if (*drawing && draw_views(*drawing, crowd, frame, error) == HORDE_OK) {
        return HORDE_OK;
    }
    gd_drawing_destroy(*drawing);
    *drawing = NULL;
    return error->status;
}
