/* A skin cache: vertices that are skinned once a frame and drawn by every pass. Each takes 8 bytes. */
#ifndef HORDE_COMPARE_SKIN_CACHE_H
#define HORDE_COMPARE_SKIN_CACHE_H

#include "compare/baseline.h"
#include "compare/skeleton.h"

/* The first member of a method's `self`. */
typedef struct horde_skin_cache {
    horde_baseline base;
    horde_skeleton skeleton;
    /* An array texture, since OpenGL ES does not promise that a vertex shader can read a storage buffer. Its texels
     * are a position, as `corner + step * texel`, and two bytes of octahedral normal. */
    uint32_t texture;
    int rows, layers;
    float corner[3], step;
    uint32_t compute_program, bones, skin; /* 0 until horde_skin_cache_start_compute */
} horde_skin_cache;

/* The `pose_index` of a method that skins a pose for each instance. */
#define HORDE_OWN_POSE "uint pose_index() { return uint(gl_InstanceID); }\n"

/* Makes room for `poses`. `desc->pose[0]` defines `uint pose_index()`: the one that this instance draws. */
horde_status horde_skin_cache_create(horde_skin_cache *self, const horde_method_input *input, uint32_t poses,
                                     horde_baseline_desc desc, horde_scene_renderer *renderer, horde_error *error);
void horde_skin_cache_destroy(void *method);
void horde_skin_cache_bind(void *self, uint32_t program);

/* `frames_shader` defines `frame_pair frames_to_skin(uint pose)`, and may read the storage buffer at binding 0. */
horde_status horde_skin_cache_start_compute(horde_skin_cache *self, const char *frames_shader, horde_error *error);
/* Skins the first `poses`, with `buffer` at binding 0. */
void horde_skin_cache_compute(horde_skin_cache *self, uint32_t buffer, uint32_t poses);

#endif
