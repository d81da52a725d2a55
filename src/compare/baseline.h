/* Common code for the methods that do not draw a horde_crowd: an instance buffer kept in step with the scene, and the
 * mesh. Only turns and changes of clip are uploaded, and a change of clip is a cut, with no fade. */
#ifndef HORDE_COMPARE_BASELINE_H
#define HORDE_COMPARE_BASELINE_H

#include "compare/mesh.h"
#include "compare/skeleton.h"

/* As shaders/clock.glsl and shaders/place.glsl read them. */
typedef struct horde_baseline_instance {
    float x, z; /* at time 0 */
    float sine, cosine;
    uint32_t phase, slot;
} horde_baseline_instance;

/* A clip of evenly spaced frames. */
typedef struct horde_even_clip {
    uint32_t first_frame, frame_count, intervals, clock;
} horde_even_clip;

typedef struct horde_frame_pair {
    uint32_t from, to;
    float weight; /* of `to` */
} horde_frame_pair;

/* The first member of a method's `self`. */
typedef struct horde_baseline {
    horde_mesh mesh;
    horde_counters counters;
    const horde_asset *asset;
    const horde_scene *scene;
    horde_even_clip clips[HORDE_SCENE_CLIPS];
    horde_baseline_instance *instances;
    uint32_t count, instance_buffer;
    /* Sets the method's own uniforms and textures, once `program` is in use; may be NULL. */
    void (*bind)(void *self, uint32_t program);
    /* Replaces the instanced draw of a part; may be NULL. */
    void (*draw_part)(void *self, const horde_mesh_part *part);
    horde_skinning_cost *skinning; /* in the vertex shader, for each level */
    bool streams;                  /* the method fills `instance_buffer` in every frame, so changes are not uploaded */
} horde_baseline;

typedef struct horde_baseline_desc {
    /* GLSL that defines `void pose(uint animated, out vec3 position, out vec3 normal)`, in the asset's space. */
    const char *pose[3];
    uint64_t bytes; /* what the method itself will take on the GPU */
    bool no_welding;
    horde_status (*prepare)(void *self, const horde_camera *eye, const horde_camera *sun, horde_error *error);
} horde_baseline_desc;

extern const char horde_clock_shader[], horde_octahedron_shader[];

horde_status horde_baseline_create(horde_baseline *self, const horde_method_input *input,
                                   const horde_baseline_desc *desc, horde_scene_renderer *renderer, horde_error *error);
void horde_baseline_destroy(horde_baseline *self);

/* Follows the scene's last step. */
void horde_baseline_update(horde_baseline *self);
/* Draws the batch's range of `instance_buffer`, at its level. */
void horde_baseline_draw(horde_baseline *self, const horde_batch *batch, const horde_camera *camera,
                         const horde_gl_pass *pass);

horde_even_clip horde_even_clip_of(const horde_asset *asset, uint32_t clip);
/* Sets the uniforms of horde_clock_shader. */
void horde_baseline_bind_clock(const horde_baseline *self, uint32_t program);
/* The CPU's versions of frames_of and nearest_frame in shaders/clock.glsl. */
horde_frame_pair horde_baseline_frames(const horde_baseline *self, uint32_t instance);
uint32_t horde_baseline_nearest_frame(const horde_baseline *self, uint32_t instance);

#endif
