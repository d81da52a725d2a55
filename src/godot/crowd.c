/* HordeCrowd's life: its members, its asset, and saves. */
#include "godot/crowd.h"

#include "godot/arguments.h"
#include "godot/world.h"

#include <math.h>

static void forget_drawing(gd_crowd *crowd) {
    gd_drawing_destroy(crowd->drawing);
    crowd->drawing = NULL;
}

void gd_crowd_replace(gd_crowd *crowd, horde_crowd *horde) {
    forget_drawing(crowd);
    for (size_t index = gd_size(&crowd->worlds); index > 0; index--) {
        gd_value world = gd_item(&crowd->worlds, index - 1);
        gd_world_forget(&world, crowd);
        gd_free(world);
    }
    gd_assign(&crowd->worlds, (gd_value){0});
    gd_assign(&crowd->preview, (gd_value){0});
    horde_crowd_destroy(crowd->horde);
    crowd->horde = horde;
}

static void let_go(gd_crowd *crowd) {
    gd_crowd_replace(crowd, NULL);
    gd_model_release(crowd->model);
    crowd->model = NULL;
}

static void release(void *self) {
    gd_crowd *crowd = self;
    let_go(crowd);
    gd_free(crowd->relatives);
    for (size_t index = 0; index < GD_MAX_CAMERAS - 1; index++) {
        gd_free(crowd->more_cameras[index].node);
    }
}

static horde_status apply_speed(gd_crowd *crowd, horde_error *error) {
    float speed = gd_member_float(&crowd->base, CROWD_SPEED_SCALE);
    if (!(fabsf(speed) <= HORDE_MAX_SPEED)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a speed is from -%d to %d", HORDE_MAX_SPEED, HORDE_MAX_SPEED);
    }
    return crowd->horde ? horde_crowd_set_speed(crowd->horde, speed, error) : HORDE_OK;
}

horde_status gd_crowd_ready(void *self, horde_error *error) {
    gd_crowd *crowd = self;
    gd_asset *asset = gd_instance_of(&crowd->base.members[CROWD_ASSET], &gd_asset_class);
    if (!asset) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the crowd has no `asset`. " GD_HOW_TO_BAKE);
    }
    gd_model *model = gd_asset_model(asset, error);
    if (!model || model == crowd->model) {
        return model ? HORDE_OK : error->status;
    }
    forget_drawing(crowd);
    if (crowd->horde) {
        HORDE_TRY(horde_crowd_set_asset(crowd->horde, model->asset, model->sprites, error));
    } else {
        horde_crowd_desc desc = {.host = gd_host(), .sprites = model->sprites};
        crowd->horde = horde_crowd_create(model->asset, &desc, error);
        if (!crowd->horde) {
            return error->status;
        }
    }
    gd_model_release(crowd->model);
    crowd->model = model;
    model->references++;
    return apply_speed(crowd, error);
}

gd_crowd *gd_read_crowd(const gd_value *value, horde_error *error) {
    gd_crowd *crowd = gd_instance_of(value, &gd_crowd_class);
    if (!crowd) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "a crowd is null, has been freed, or is not a HordeCrowd");
    }
    return crowd && gd_crowd_ready(crowd, error) == HORDE_OK ? crowd : NULL;
}

void gd_note_node(gd_value *nodes, const gd_instance *node) {
    gd_value living = gd_empty(GD(ARRAY));
    for (size_t index = 0, count = gd_size(nodes); index < count; index++) {
        gd_value known = gd_item(nodes, index);
        if (gd_pointer(&known) && gd_pointer(&known) != node->object) {
            gd_do(&living, "append", gd_copy(&known));
        }
        gd_free(known);
    }
    gd_do(&living, "append", gd_object(node->object));
    gd_assign(nodes, living);
}

gd_value gd_find_crowd(const gd_value *nodes, const horde_crowd *horde) {
    for (size_t index = gd_size(nodes); index > 0; index--) {
        gd_value node = gd_item(nodes, index - 1);
        const gd_crowd *crowd = gd_instance_of(&node, &gd_crowd_class);
        if (crowd && crowd->horde == horde) {
            return node;
        }
        gd_free(node);
    }
    return (gd_value){0};
}

static horde_status member_changed(void *self, size_t member, horde_error *error) {
    gd_crowd *crowd = self;
    if (member == CROWD_ASSET || member == CROWD_PREVIEW_COUNT || member == CROWD_PREVIEW_CLIP) {
        gd_ids preview = gd_read_ids(&crowd->preview);
        for (size_t index = 0; index < preview.count; index++) {
            horde_crowd_remove(crowd->horde, preview.items[index], NULL); /* a tool script may have done so */
        }
        gd_assign(&crowd->preview, (gd_value){0});
    }
    switch (member) {
    case CROWD_ASSET:
        if (!gd_pointer(&crowd->base.members[CROWD_ASSET])) {
            let_go(crowd);
        }
        return HORDE_OK;
    case CROWD_SPEED_SCALE:
        return apply_speed(crowd, error);
    case CROWD_PROCESS_CALLBACK:
        return gd_set_process_callback(&crowd->base, gd_member_int(&crowd->base, member), error);
    case CROWD_QUALITY:
    case CROWD_SHADOW_DISTANCE:
    case CROWD_SHADOW_MARGIN:
        if (!(gd_member_float(&crowd->base, member) >= 0 && gd_member_float(&crowd->base, member) <= 1e6F)) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "it takes a number from 0 to a million");
        }
        return HORDE_OK;
    default:
        return HORDE_OK;
    }
}

/* ---- Saves ---- */

horde_status gd_read_crowds(const gd_value *nodes, gd_crowd *first, gd_crowds *crowds, horde_error *error) {
    size_t count = gd_size(nodes);
    if (count >= GD_MAX_SAVED_CROWDS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a save takes a list of up to %d crowds", GD_MAX_SAVED_CROWDS - 1);
    }
    *crowds = (gd_crowds){.nodes = {first}, .count = first != NULL};
    for (size_t index = 0; index < count; index++) {
        gd_value node = gd_item(nodes, index);
        gd_crowd *crowd = gd_read_crowd(&node, error);
        gd_free(node);
        if (!crowd) {
            return error->status;
        }
        for (size_t earlier = 0; earlier < crowds->count; earlier++) {
            if (crowds->nodes[earlier] == crowd) {
                return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a crowd is listed twice");
            }
        }
        crowds->nodes[crowds->count++] = crowd;
    }
    for (size_t index = 0; index < crowds->count; index++) {
        crowds->hordes[index] = crowds->nodes[index]->horde;
    }
    return HORDE_OK;
}

static horde_status save(gd_request *request) {
    gd_crowds crowds;
    size_t size = 0;
    HORDE_TRY(gd_read_crowds(&request->arguments[0], request->self, &crowds, request->error));
    HORDE_TRY(horde_crowd_save_many(crowds.hordes, crowds.count, NULL, 0, &size, request->error));
    request->result = gd_packed(GD(PACKED_BYTE_ARRAY), NULL, size);
    return horde_crowd_save_many(crowds.hordes, crowds.count, gd_writable_items(&request->result), size, &size,
                                 request->error);
}

static horde_status restore(gd_request *request) {
    gd_crowds crowds;
    HORDE_TRY(gd_read_crowds(&request->arguments[1], request->self, &crowds, request->error));
    horde_restore_desc descs[GD_MAX_SAVED_CROWDS];
    for (size_t index = 0; index < crowds.count; index++) {
        const gd_model *model = crowds.nodes[index]->model;
        descs[index] = (horde_restore_desc){
            .asset = model->asset, .crowd = {.host = gd_host(), .sprites = model->sprites}, .rebaked = true};
    }
    const gd_value *bytes = &request->arguments[0];
    HORDE_TRY(
        horde_crowd_restore_many(descs, crowds.count, gd_items(bytes), gd_size(bytes), crowds.hordes, request->error));
    for (size_t index = 0; index < crowds.count; index++) {
        gd_crowd *crowd = crowds.nodes[index];
        gd_crowd_replace(crowd, crowds.hordes[index]);
        gd_assign(&crowd->base.members[CROWD_SPEED_SCALE], gd_float(horde_crowd_get_info(crowd->horde)->speed));
        for (size_t other = 0; other < crowds.count; other++) {
            gd_note_node(&crowd->relatives, &crowds.nodes[other]->base);
        }
    }
    return HORDE_OK;
}

static const char reference[] = {
#include "HordeCrowd.xml.inc"
};
static const gd_member members[] = {
    [CROWD_ASSET] = {"asset", GD_HINT_RESOURCE_TYPE, .hint_text = "HordeAsset"},
    [CROWD_SPEED_SCALE] = {"speed_scale", GD_HINT_RANGE, .hint_text = "-4,4,0.01,or_less,or_greater"},
    [CROWD_PROCESS_CALLBACK] = {"process_callback", GD_HINT_ENUM, .hint_text = GD_PROCESS_CALLBACKS},
    [CROWD_MATERIAL] = {"material", GD_HINT_RESOURCE_TYPE, .hint_text = "ShaderMaterial"},
    [CROWD_CAMERA] = {"camera", GD_HINT_NODE_TYPE, .hint_text = "Camera3D"},
    [CROWD_QUALITY] = {"quality", GD_HINT_RANGE, .hint_text = "0.1,4,0.01,or_greater"},
    [CROWD_FULL_DETAIL] = {.name = "full_detail"},
    [CROWD_VISIBLE_LAYERS] = {.name = "visible_layers"},
    [CROWD_RENDER_LAYERS] = {.name = "render_layers", .hint = GD_HINT_RENDER_LAYERS},
    [CROWD_CAST_SHADOWS] = {.name = "cast_shadows"},
    [CROWD_SHADOW_DISTANCE] = {"shadow_distance", GD_HINT_RANGE, .hint_text = "0,500,0.1,or_greater,suffix:m"},
    [CROWD_SHADOW_MARGIN] = {"shadow_margin", GD_HINT_RANGE, .hint_text = "0,50,0.1,or_greater,suffix:m"},
    [CROWD_PREVIEW_COUNT] = {"preview_count", GD_HINT_RANGE, .hint_text = "0,10000,1"},
    [CROWD_PREVIEW_CLIP] = {.name = "preview_clip"},
    {0},
};
static const gd_method save_methods[] = {{"save", save}, {"restore", restore}, {0}};
static const gd_method *const method_lists[] = {gd_instance_methods, gd_query_methods, gd_frame_methods, save_methods,
                                                NULL};

const gd_class gd_crowd_class = {
    .name = "HordeCrowd",
    .parent = "Node3D",
    .reference = reference,
    .size = sizeof(gd_crowd),
    .members = members,
    .methods = method_lists,
    .before_method = gd_crowd_ready,
    .changed = member_changed,
    .notified = gd_crowd_notified,
    .release = release,
};
