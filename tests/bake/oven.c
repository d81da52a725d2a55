#include "bake/oven.h"

char oven_messages[4096];

static void keep_message(void *user, horde_bake_message kind, const char *text) {
    (void)user;
    size_t used = strlen(oven_messages);
    snprintf(oven_messages + used, sizeof oven_messages - used, "%s: %s\n", kind ? "warning" : "note", text);
}

horde_bake_desc oven_desc(horde_bake_desc desc) {
    static const char *const path = "model.gltf";
    if (!desc.inputs.count && !desc.recipe) {
        desc.inputs = (horde_names){&path, 1};
    }
    desc.threads = desc.threads ? desc.threads : 1;
    desc.on_message = keep_message;
    oven_messages[0] = '\0';
    return desc;
}

const horde_asset *oven_bake(horde_bake_desc desc) {
    static horde_asset *last;
    horde_asset_destroy(last);
    desc = oven_desc(desc);
    horde_error error = {0};
    last = horde_bake(&desc, &error);
    assert_string_equal(error.message, "");
    require(last);
    return last;
}

const char *oven_refuse(horde_bake_desc desc, horde_status status) {
    static horde_error error;
    desc = oven_desc(desc);
    assert_null(horde_bake(&desc, &error));
    assert_int_equal(error.status, status);
    return error.message;
}

oven_pose oven_pose_at(const horde_asset *asset, uint32_t clip, double seconds) {
    enum {
        MOST = 4096
    };
    static float positions[MOST][3];
    static float normals[MOST][3];
    require(horde_asset_get_info(asset)->animated_vertex_count <= MOST);
    assert_int_equal(horde_asset_pose(asset, clip, seconds, positions[0], normals[0], NULL), HORDE_OK);
    return (oven_pose){positions, normals};
}

horde_bounds oven_bounds_at(const horde_asset *asset, uint32_t clip, double seconds) {
    oven_pose pose = oven_pose_at(asset, clip, seconds);
    horde_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < horde_asset_get_info(asset)->animated_vertex_count * 3; i++) {
        bounds.min[i % 3] = fminf(bounds.min[i % 3], pose.positions[i / 3][i % 3]);
        bounds.max[i % 3] = fmaxf(bounds.max[i % 3], pose.positions[i / 3][i % 3]);
    }
    return bounds;
}

model oven_begin_worm(void) {
    model self;
    model_begin(&self, ".");
    worm_add(&self, SMALL_WORM);
    return self;
}

void oven_finish(model *self) {
    assert_true(model_finish(self));
}

void oven_write_two_clips(void) {
    model self = oven_begin_worm();
    worm_bend(&self, "sway", 1, 3, (float[]){0, 0.5F, 1}, (float[]){0, 1, 0});
    worm_bend(&self, "fall", 0, 2, (float[]){1, 3}, (float[]){0, 1.5F});
    oven_finish(&self);
}

void oven_write_image(const char *path, const uint32_t *texels, uint8_t width) {
    enum {
        HEADER = 18
    };
    uint8_t bytes[HEADER + UINT8_MAX * 4] = {[2] = 2, [12] = width, [14] = 1, [16] = 32, [17] = 8};
    for (size_t i = 0; i < width; i++) {
        uint8_t stored[4] = {(uint8_t)(texels[i] >> 8), (uint8_t)(texels[i] >> 16), (uint8_t)(texels[i] >> 24),
                             (uint8_t)texels[i]};
        memcpy(bytes + HEADER + i * 4, stored, sizeof stored);
    }
    scratch_write(path, bytes, HEADER + (size_t)width * 4);
}
