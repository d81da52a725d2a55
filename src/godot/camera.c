#include "godot/camera.h"

#include "base/vector.h"

#include <math.h>

/* Godot's own cascades end at these fractions of the shadows' distance, unless they are told otherwise. */
static const float slice_ends[GD_SHADOW_SLICES] = {0.1F, 0.2F, 0.5F, 1};

/* In the pixels that are drawn. A window's own size would count its black bars, and its texture's its stretch twice. */
static float viewport_height(const gd_value *camera_node) {
    gd_value viewport = gd_ask(camera_node, "get_viewport");
    double pixels = 0;
    if (gd_take_int(gd_call(&viewport, "is_class", gd_string("SubViewport")))) {
        pixels = gd_take_float(gd_then(gd_ask(&viewport, "get_texture"), "get_height"));
    } else {
        float rect[4], stretch[3][2];
        gd_take(gd_ask(&viewport, "get_visible_rect"), rect, sizeof rect);
        gd_take(gd_ask(&viewport, "get_stretch_transform"), stretch, sizeof stretch);
        pixels = rect[3] * stretch[1][1];
    }
    return fmaxf((float)(pixels * gd_take_float(gd_then(viewport, "get_scaling_3d_scale"))), 1);
}

bool gd_read_camera(const gd_value *camera_node, const gd_transform *node, gd_camera *camera) {
    if (!gd_take_int(gd_ask(camera_node, "is_inside_tree")) ||
        gd_take_float(gd_then(gd_make(GD(BASIS), node->rows), "determinant")) == 0) {
        return false;
    }
    *camera = (gd_camera){.horde.height = viewport_height(camera_node),
                          .near_depth = (float)gd_take_float(gd_ask(camera_node, "get_near")),
                          .far_depth = (float)gd_take_float(gd_ask(camera_node, "get_far"))};
    gd_value view = gd_evaluate(gd_then(gd_ask(camera_node, "get_camera_transform"), "affine_inverse"),
                                GDEXTENSION_VARIANT_OP_MULTIPLY, gd_make(GD(TRANSFORM3D), node));
    gd_take(gd_ask(&view, "affine_inverse"), &camera->to_node, sizeof camera->to_node);
    gd_take(gd_convert(GD(PROJECTION), view), camera->horde.view, sizeof camera->horde.view);
    gd_take(gd_ask(camera_node, "get_camera_projection"), camera->horde.projection, sizeof camera->horde.projection);
    return true;
}

static bool is_perspective(const gd_camera *camera) {
    return camera->horde.projection[15] == 0;
}

static void set_depths(gd_camera *camera, float from, float to) {
    float *projection = camera->horde.projection;
    projection[10] = (is_perspective(camera) ? -(to + from) : -2) / (to - from);
    projection[14] = (is_perspective(camera) ? -2 * to * from : -(to + from)) / (to - from);
    camera->near_depth = from;
    camera->far_depth = to;
}

uint32_t gd_shadow_cameras(const gd_camera *eye, float distance, float margin, gd_camera slices[GD_SHADOW_SLICES]) {
    gd_camera wide = *eye;
    float *projection = wide.horde.projection;
    wide.horde.shadow = true;
    if (!is_perspective(eye) || eye->horde.full_detail) { /* Godot shadows all that an orthographic camera sees */
        for (int axis = 0; axis < 2; axis++) {
            float shrink = 1 / (1 + margin * fabsf(projection[5 * axis]));
            projection[5 * axis] *= shrink;
            projection[12 + axis] *= shrink;
            wide.horde.height /= axis ? shrink : 1;
        }
        set_depths(&wide, eye->near_depth - margin, eye->far_depth + margin);
        slices[0] = wide;
        return 1;
    }
    /* A cascade is a quarter of the sun's map, and spans about the diagonal of its slice's far end. This is the height
     * of a picture that is as sharp there, and no shadow needs to be sharper than the screen. */
    gd_value settings = gd_singleton("ProjectSettings");
    double map = gd_take_float(gd_call(&settings, "get_setting_with_override",
                                       gd_name("rendering/lights_and_shadows/directional_shadow/size")));
    float height = fminf(eye->horde.height, (float)map / 2 / hypotf(1, projection[5] / projection[0]));
    /* Stepping back moves all four sides outwards. Each slice gets more pixels, to make up for the distance. */
    float back = margin * hypotf(1, fmaxf(fabsf(projection[0]), fabsf(projection[5])));
    wide.horde.view[14] -= back;
    for (int axis = 0; axis < 3; axis++) {
        wide.to_node.origin[axis] += wide.to_node.rows[axis][2] * back;
    }
    float from = fmaxf(back - margin, eye->near_depth);
    for (uint32_t slice = 0; slice < GD_SHADOW_SLICES; slice++) {
        float to = fmaxf(back + fminf(distance, eye->far_depth) * slice_ends[slice], from * 1.01F);
        slices[slice] = wide;
        slices[slice].horde.height =
            fminf(fmaxf(height * sqrtf(from * to) / fmaxf(to - back, eye->near_depth), 1), 1e5F);
        set_depths(&slices[slice], from, to);
        from = to;
    }
    return GD_SHADOW_SLICES;
}

horde_bounds gd_camera_bounds(const gd_camera *camera) {
    const float *projection = camera->horde.projection, all = 1e5F;
    if (camera->horde.full_detail) {
        return (horde_bounds){{-all, -all, -all}, {all, all, all}};
    }
    horde_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int corner = 0; corner < 8; corner++) {
        float z = corner & 4 ? -camera->far_depth : -camera->near_depth, w = projection[11] * z + projection[15];
        float x = ((corner & 1 ? w : -w) - projection[8] * z - projection[12]) / projection[0];
        float y = ((corner & 2 ? w : -w) - projection[9] * z - projection[13]) / projection[5];
        for (int axis = 0; axis < 3; axis++) {
            const float *row = camera->to_node.rows[axis];
            float place = row[0] * x + row[1] * y + row[2] * z + camera->to_node.origin[axis];
            bounds.min[axis] = fminf(bounds.min[axis], place);
            bounds.max[axis] = fmaxf(bounds.max[axis], place);
        }
    }
    return bounds;
}

horde_bounds gd_mesh_bounds(const horde_draw_list *list, horde_bounds seen) {
    enum {
        AT_ONCE = 256,
        MOST = 16384 /* that are worth the time */
    };
    uint32_t count = 0; /* meshes come first in a list */
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        count += batch->level < HORDE_LEVEL_SPRITE_GROUPS ? batch->count : 0;
    }
    const horde_bounds *poses = &horde_asset_get_info(horde_crowd_get_info(list->crowd)->asset)->bounds;
    horde_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    float radius = 0, largest = 0;
    for (uint32_t first = 0; first < count; first += AT_ONCE) {
        horde_id ids[AT_ONCE];
        horde_transform transforms[AT_ONCE];
        uint32_t taken = count - first < AT_ONCE ? count - first : AT_ONCE;
        for (uint32_t index = 0; index < taken; index++) {
            ids[index] = horde_crowd_get_id(list->crowd, list->entries[first + index]);
        }
        if (count > MOST ||
            horde_crowd_get_many(list->crowd, ids, taken, HORDE_TRANSFORM, transforms, sizeof *transforms, NULL)) {
            return seen;
        }
        for (const horde_transform *each = transforms; each < transforms + taken; each++) {
            for (int axis = 0; axis < 3; axis++) {
                bounds.min[axis] = horde_min(bounds.min[axis], each->position[axis]);
                bounds.max[axis] = horde_max(bounds.max[axis], each->position[axis]);
                largest = horde_max(largest, fabsf(each->scale[axis]));
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        radius = hypotf(radius, horde_max(-poses->min[axis], poses->max[axis]));
    }
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] -= radius * largest;
        bounds.max[axis] += radius * largest;
    }
    return bounds;
}
