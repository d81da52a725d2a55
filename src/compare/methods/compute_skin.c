/* A compute shader skins each instance once a frame, into memory that all passes draw from. */
#include "base/error.h"
#include "compare/skin_cache.h"

static const char frames_shader[] =
    "layout(std430, binding = 0) readonly buffer instance_buffer { uvec2 instances[]; };\n"
    "frame_pair frames_to_skin(uint pose) { return frames_of(instances[pose * 3u + 2u]); }\n";

static horde_status skin(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    (void)eye, (void)sun, (void)error;
    horde_skin_cache *self = method;
    horde_skin_cache_compute(self, self->base.instance_buffer, self->base.count);
    return HORDE_OK;
}

static horde_status create(void *self, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    uint32_t count = input->scene->desc.count;
    HORDE_TRY(horde_require_compute(count * sizeof(horde_baseline_instance), error));
    horde_baseline_desc desc = {.pose = {HORDE_OWN_POSE}, .prepare = skin};
    HORDE_TRY(horde_skin_cache_create(self, input, count, desc, renderer, error));
    return horde_skin_cache_start_compute(self, frames_shader, error);
}

const horde_method horde_compute_skin_method = {
    .name = "compute-skin",
    .summary = "A compute shader skins each instance once a frame, for all passes",
    .source = HORDE_SOURCE_BONES,
    .size = sizeof(horde_skin_cache),
    .create = create,
    .destroy = horde_skin_cache_destroy,
};
