/* What a HordeCrowd does in each frame: it advances and emits its signals as it is processed, and draws just before
 * Godot does, so that it shows whatever any script did to it or to the camera. */
#include "godot/crowd.h"

#include <math.h>
#include <string.h>

enum {
    PROCESS_IDLE,
    PROCESS_PHYSICS,
    PROCESS_MANUAL
};
enum {
    MAX_PREVIEW = 10000,
    /* In the editor, a crowd up to this size is not culled, so that it is right in every viewport. */
    MAX_UNCULLED = 1000
};

horde_status gd_set_process_callback(const gd_instance *node, int64_t callback, horde_error *error) {
    if (callback < PROCESS_IDLE || callback > PROCESS_MANUAL) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "it takes one of the PROCESS_CALLBACK_ constants");
    }
    gd_value self = gd_object(node->object);
    gd_do(&self, "set_process_internal", gd_bool(callback == PROCESS_IDLE));
    gd_do(&self, "set_physics_process_internal", gd_bool(callback == PROCESS_PHYSICS));
    return HORDE_OK;
}

double gd_process_seconds(const gd_instance *node, int32_t what) {
    return gd_take_float(gd_then(gd_object(node->object), what == GD_INTERNAL_PROCESS
                                                              ? "get_process_delta_time"
                                                              : "get_physics_process_delta_time"));
}

void gd_emit_all(const gd_instance *node, gd_value signals) {
    gd_value self = gd_object(node->object);
    for (size_t index = 0, count = gd_size(&signals); index < count; index++) {
        gd_value signal = gd_item(&signals, index), subject = gd_item(&signal, 1);
        if (gd_type_of(&subject) != GD(OBJECT) || gd_pointer(&subject)) {
            gd_do(&self, "callv", gd_name("emit_signal"), gd_copy(&signal));
        }
        gd_free(subject);
        gd_free(signal);
    }
    gd_free(signals);
}

/* ---- Time ---- */

static gd_value signal_of(const horde_asset *asset, const horde_event *event, gd_value name) {
    gd_value signal = gd_empty(GD(ARRAY));
    gd_do(&signal, "append", name);
    gd_do(&signal, "append", gd_int((int64_t)event->id));
    if (event->marker) {
        gd_do(&signal, "append", gd_name(event->marker));
    }
    gd_do(&signal, "append", gd_name(horde_asset_get_name(asset, HORDE_NAME_CLIP, event->clip)));
    return signal;
}

/* All are polled before the first is emitted, since a handler may do anything to the crowd. */
static horde_status advance_by(gd_crowd *crowd, double seconds, horde_error *error) {
    HORDE_TRY(horde_crowd_advance(crowd->horde, seconds, error));
    gd_value self = gd_object(crowd->base.object), signals = gd_empty(GD(ARRAY));
    const char *const names[] = {"clip_ended", "marker_reached"};
    const bool heard[] = {gd_take_int(gd_call(&self, "has_connections", gd_name(names[0]))),
                          gd_take_int(gd_call(&self, "has_connections", gd_name(names[1])))};
    horde_event events[256];
    horde_status status = HORDE_OK;
    for (size_t count = sizeof events / sizeof *events; count == sizeof events / sizeof *events && !status;) {
        status = horde_crowd_poll(crowd->horde, events, count, &count, error);
        for (const horde_event *event = events; !status && event < events + count; event++) {
            if (heard[event->marker != NULL]) {
                gd_do(&signals, "append", signal_of(crowd->model->asset, event, gd_name(names[event->marker != NULL])));
            }
        }
    }
    gd_emit_all(&crowd->base, signals);
    return status;
}

static horde_status advance(gd_request *request) {
    return advance_by(request->self, gd_take_float(request->arguments[0]), request->error);
}

/* ---- The editor's preview ---- */

static horde_status spawn_preview(gd_crowd *crowd, horde_error *error) {
    const gd_value *clip = &crowd->base.members[CROWD_PREVIEW_CLIP];
    int64_t wanted = gd_member_int(&crowd->base, CROWD_PREVIEW_COUNT);
    size_t count = wanted < 0 ? 0 : wanted > MAX_PREVIEW ? MAX_PREVIEW : (size_t)wanted;
    horde_spawn_desc desc = {.play.mode = HORDE_MODE_LOOP};
    if (!gd_take_int(gd_ask(clip, "is_empty"))) {
        HORDE_TRY(gd_read_name(crowd->model->asset, HORDE_NAME_CLIP, clip, &desc.play.clip, error));
    }
    crowd->preview = gd_empty(GD(PACKED_INT64_ARRAY));
    size_t side = (size_t)ceilf(sqrtf((float)count));
    float spacing = 0.75F * horde_asset_get_info(crowd->model->asset)->size, middle = 0.5F * ((float)side - 1);
    for (size_t index = 0; index < count; index++) {
        size_t row = index / side;
        desc.transform.position[0] = ((float)(index % side) - middle) * spacing;
        desc.transform.position[2] = -(float)row * spacing;
        desc.play.phase = fmodf((float)index * 0.618F, 1);
        horde_id id = horde_crowd_spawn(crowd->horde, &desc, error);
        if (!id) {
            return error->status;
        }
        gd_do(&crowd->preview, "append", gd_int((int64_t)id));
    }
    return HORDE_OK;
}

/* ---- Drawing ---- */

static gd_value main_camera(const gd_crowd *crowd, const gd_value *self) {
    if (gd_take_int(gd_ask(self, "is_part_of_edited_scene"))) {
        return gd_then(gd_then(gd_singleton("EditorInterface"), "get_editor_viewport_3d"), "get_camera_3d");
    }
    const gd_value *chosen = &crowd->base.members[CROWD_CAMERA];
    return gd_pointer(chosen) ? gd_copy(chosen) : gd_then(gd_ask(self, "get_viewport"), "get_camera_3d");
}

static void add_views(const gd_crowd *crowd, gd_frame *frame, size_t number, const gd_value *node,
                      uint32_t render_layers) {
    const gd_instance *base = &crowd->base;
    gd_camera cameras[1 + GD_SHADOW_SLICES];
    if (!gd_read_camera(node, &frame->transform, &cameras[0])) {
        return;
    }
    cameras[0].horde.quality = gd_member_float(base, CROWD_QUALITY);
    cameras[0].horde.layers = (uint32_t)gd_member_int(base, CROWD_VISIBLE_LAYERS);
    cameras[0].horde.full_detail = gd_member_int(base, CROWD_FULL_DETAIL) ||
                                   (gd_in_editor() && horde_crowd_get_info(crowd->horde)->count <= MAX_UNCULLED);
    uint32_t count = 1;
    if (gd_member_int(base, CROWD_CAST_SHADOWS)) {
        count += gd_shadow_cameras(&cameras[0], gd_member_float(base, CROWD_SHADOW_DISTANCE),
                                   gd_member_float(base, CROWD_SHADOW_MARGIN), &cameras[1]);
    }
    for (uint32_t index = 0; index < count && cameras[0].horde.layers; index++) { /* to Horde, no layers means all */
        frame->views[number * (1 + GD_SHADOW_SLICES) + index] = (gd_view){true, render_layers, cameras[index]};
    }
}

static horde_status draw(gd_crowd *crowd, horde_error *error) {
    gd_value self = gd_object(crowd->base.object);
    if (!gd_pointer(&crowd->base.members[CROWD_ASSET]) || !gd_take_int(gd_ask(&self, "is_visible_in_tree"))) {
        gd_drawing_hide(crowd->drawing);
        return HORDE_OK;
    }
    HORDE_TRY(gd_crowd_ready(crowd, error));
    if (gd_type_of(&crowd->preview) == GD(NIL) && gd_take_int(gd_ask(&self, "is_part_of_edited_scene"))) {
        HORDE_TRY(spawn_preview(crowd, error));
    }
    gd_frame frame = {.scenario = gd_then(gd_ask(&self, "get_world_3d"), "get_scenario"),
                      .material = crowd->base.members[CROWD_MATERIAL]};
    gd_take(gd_ask(&self, "get_global_transform_interpolated"), &frame.transform, sizeof frame.transform);
    gd_value camera = main_camera(crowd, &self);
    add_views(crowd, &frame, 0, &camera, (uint32_t)gd_member_int(&crowd->base, CROWD_RENDER_LAYERS));
    gd_free(camera);
    for (size_t index = 0; index < GD_MAX_CAMERAS - 1; index++) {
        add_views(crowd, &frame, index + 1, &crowd->more_cameras[index].node, crowd->more_cameras[index].render_layers);
    }
    return gd_draw(&crowd->drawing, crowd->horde, crowd->model, &frame, error);
}

static void before_draw(void *self, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError *call_error) {
    (void)arguments;
    (void)count;
    (void)result;
    call_error->error = GDEXTENSION_CALL_OK;
    gd_crowd *crowd = self;
    horde_error error = {0};
    if (draw(crowd, &error) != HORDE_OK) {
        gd_drawing_hide(crowd->drawing);
        if (strcmp(error.message, crowd->last_failure.message) != 0) {
            gd_report(gd_crowd_class.name, &error);
        }
    }
    crowd->last_failure = error;
}

static void follow_server(gd_crowd *crowd, const char *verb) {
    GDExtensionCallableCustomInfo2 info = {.callable_userdata = crowd,
                                           .token = gd.library,
                                           .object_id = gd.object_get_instance_id(crowd->base.object),
                                           .call_func = before_draw};
    uint64_t callable[2];
    gd.callable_custom_create2(callable, &info);
    gd_value server = gd_singleton("RenderingServer");
    gd_do(&server, verb, gd_name("frame_pre_draw"), gd_make(GD(CALLABLE), callable));
    gd.variant_get_ptr_destructor(GD(CALLABLE))(callable);
}

void gd_crowd_notified(void *self, int32_t what) {
    gd_crowd *crowd = self;
    horde_error error;
    if (what == GD_ENTER_TREE) {
        gd_set_process_callback(&crowd->base, gd_member_int(&crowd->base, CROWD_PROCESS_CALLBACK), NULL);
        follow_server(crowd, "connect");
    } else if (what == GD_EXIT_TREE) {
        follow_server(crowd, "disconnect");
        gd_drawing_hide(crowd->drawing);
    } else if ((what == GD_INTERNAL_PROCESS || what == GD_INTERNAL_PHYSICS_PROCESS) && crowd->horde &&
               advance_by(crowd, gd_process_seconds(&crowd->base, what), &error) != HORDE_OK) {
        gd_report(gd_crowd_class.name, &error);
    }
}

static horde_status remove_camera(gd_request *request) {
    gd_crowd *crowd = request->self;
    for (size_t index = 0; index < GD_MAX_CAMERAS - 1; index++) {
        if (gd_pointer(&crowd->more_cameras[index].node) == gd_pointer(&request->arguments[0])) {
            gd_assign(&crowd->more_cameras[index].node, (gd_value){0});
        }
    }
    return HORDE_OK;
}

static horde_status add_camera(gd_request *request) {
    gd_crowd *crowd = request->self;
    if (!gd_pointer(&request->arguments[0])) {
        return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "the camera is null");
    }
    remove_camera(request);
    for (size_t index = 0; index < GD_MAX_CAMERAS - 1; index++) {
        if (!gd_pointer(&crowd->more_cameras[index].node)) {
            gd_assign(&crowd->more_cameras[index].node, gd_copy(&request->arguments[0]));
            crowd->more_cameras[index].render_layers = (uint32_t)gd_take_int(request->arguments[1]);
            return HORDE_OK;
        }
    }
    return HORDE_FAIL(request->error, HORDE_ERROR_LIMIT, "a crowd takes %d more cameras at most", GD_MAX_CAMERAS - 1);
}

static horde_status get_statistics(gd_request *request) {
    gd_statistics statistics = gd_drawing_statistics(((gd_crowd *)request->self)->drawing);
    request->result = gd_empty(GD(DICTIONARY));
    gd_put(&request->result, "drawn", gd_int((int64_t)statistics.drawn));
    gd_put(&request->result, "sprites", gd_int((int64_t)statistics.sprites));
    gd_put(&request->result, "triangles", gd_int((int64_t)statistics.triangles));
    gd_put(&request->result, "draws", gd_int((int64_t)statistics.draws));
    return HORDE_OK;
}

const gd_method gd_frame_methods[] = {
    {"advance", advance},
    {"add_camera", add_camera},
    {"remove_camera", remove_camera},
    {"get_statistics", get_statistics},
    {0},
};
