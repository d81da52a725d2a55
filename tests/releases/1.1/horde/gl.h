/* Draws a crowd into the host's OpenGL ES 3.0 or OpenGL 3.3 context, framebuffer and viewport.
 *
 * Every call needs that context to be current. Each puts back the state that it changes, with one exception:
 * texture units from `first_texture_unit` on (HORDE_GL_TEXTURE_UNITS of them) keep Horde's textures and no sampler.
 * Depth test, depth writes, colour mask, blending and polygon offset are the host's, and are used as they stand.
 * A call that allocates on the GPU clears GL's error flags. Do not draw under conditional rendering: uploads may be
 * draws too. */
#ifndef HORDE_GL_H
#define HORDE_GL_H

#include <horde/horde.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct horde_gl horde_gl;

enum {
    HORDE_GL_TEXTURE_UNITS = 13
};

typedef struct horde_gl_desc {
    horde_host host;
    horde_gl *share;             /* a renderer of the same asset and sprites, whose copy of them this one uses */
    uint32_t first_texture_unit; /* units below it are left to the host */
    /* GLSL that defines `vec4 horde_shade(horde_surface surface)`, in place of the built-in sun and sky. */
    const char *shade_source;
    /* Called with each program bound that has either source, before it draws, for the host to set their uniforms. */
    void (*set_uniforms)(void *user, uint32_t program);
    void *user;
    /* GLSL that defines `bool horde_discard(horde_surface surface)`, which cuts holes in every pass, shadows included.
     * It comes before `shade_source`, which can use what it declares. */
    const char *discard_source;
    HORDE_POINTER_PADDING()
    /* It is asked only about instances on these layers; default: all. The compute path leaves those to the hardware. */
    uint32_t discard_layers;
    /* Colour passes also write draw buffer 1: how far each pixel's surface has moved since before the last advance, in
     * viewports. It doubles the crowd's memory on the GPU. */
    bool motion_vectors;
    uint64_t reserved[2];
} horde_gl_desc;

typedef struct horde_gl_light {
    float direction[3]; /* towards the sun. If all zero, daylight: this and the three colours get defaults. */
    float sun[3], sky[3], ground[3];
    float fog[3];
    float fog_density; /* for each unit of distance; 0: no fog */
    /* A depth texture with linear filtering and GL_COMPARE_REF_TO_TEXTURE, or 0 for no shadows. */
    uint32_t shadow_texture;
    /* The orthographic camera that it was drawn with. */
    const horde_camera *shadow_camera;
    uint64_t reserved[4];
} horde_gl_light;

typedef struct horde_gl_pass {
    bool depth_only;    /* a shadow map or a depth pre-pass: a colour pass's depths, and no colour */
    bool linear_output; /* the target converts to sRGB itself, or is not for display */
    bool flip_winding;  /* the projection turns the picture upside down */
    horde_gl_light light;
    /* On the compute path: a depth texture that holds what the host has drawn with this camera so far, such as the
     * framebuffer's own. Characters that are wholly behind it are culled. It must hold the viewport, and not be
     * multisampled. */
    uint32_t occluders;
    uint32_t reserved_word;
    const horde_camera *previous_camera; /* the last frame's, for motion vectors; NULL if it has not moved */
    HORDE_POINTER_PADDING()
    uint64_t reserved[2];
} horde_gl_pass;

typedef struct horde_gl_stats {
    uint64_t gpu_bytes;
    /* Totals since the renderer was made. The compute path's triangles are known only to the GPU, and are left out. */
    uint64_t upload_bytes, draw_calls, triangles;
    uint64_t trial_passes; /* that HORDE_PATH_AUTO timed */
} horde_gl_stats;

HORDE_API horde_gl *horde_gl_create(horde_crowd *crowd, const horde_gl_desc *desc, horde_error *error);
HORDE_API void horde_gl_destroy(horde_gl *gl);
/* After a lost context: frees the renderer with no GL calls. Make a new one, and the crowd carries on. */
HORDE_API void horde_gl_abandon(horde_gl *gl);

/* horde_view_cull, for a list that this renderer will draw, once a frame for each view. With HORDE_PATH_AUTO, it
 * times the paths on the view's own draws for up to thirty frames, and again after a large change or 1000 frames; those
 * frames wait for the GPU. The list's camera has the path that it chose. */
HORDE_API const horde_draw_list *horde_gl_cull(horde_gl *gl, horde_view *view, const horde_camera *camera,
                                               horde_error *error);
/* Uploads what changed for a list. That may switch framebuffers, which makes a phone's GPU store and reload a pass that
 * it has begun: so cull every view and call this for each list before the frame's first pass. */
HORDE_API horde_status horde_gl_upload(horde_gl *gl, const horde_draw_list *list, horde_error *error);
/* Uploads whatever is still missing, and draws. A list may be drawn in several passes. `pass` may be NULL. */
HORDE_API horde_status horde_gl_draw(horde_gl *gl, const horde_draw_list *list, const horde_gl_pass *pass,
                                     horde_error *error);
/* Copies a list's `batch_count` batches. On the compute path it fills in each one's `drawn` from the view's last pass,
 * which waits for the GPU: it is for tools and tests, not for every frame. */
HORDE_API horde_status horde_gl_read_batches(horde_gl *gl, const horde_draw_list *list, horde_batch *batches,
                                             horde_error *error);
HORDE_API const horde_gl_stats *horde_gl_get_stats(const horde_gl *gl);

/* The same as horde_shader_source, in horde/render.h: one of Horde's GLSL files, such as "horde_pose.glsl", or NULL. */
HORDE_API const char *horde_gl_source(const char *name);
/* Uploads what changed, and gives the bound `program` the tables and constants that "horde_pose.glsl" declares. */
HORDE_API horde_status horde_gl_bind_pose(horde_gl *gl, const horde_draw_list *list, uint32_t program,
                                          horde_error *error);
/* Gives the bound `program` the uniforms of "horde_light.glsl", so the host's ground is lit like the crowd on it.
 * The shadow texture is bound to `texture_unit`, with no sampler object. */
HORDE_API void horde_gl_bind_light(const horde_gl_pass *pass, const horde_camera *camera, uint32_t program,
                                   uint32_t texture_unit);

#ifdef __cplusplus
}
#endif

#endif
