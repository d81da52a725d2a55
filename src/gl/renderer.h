/* The OpenGL back end: the GL objects that carry out a horde_renderer's uploads and draws. */
#ifndef HORDE_GL_RENDERER_H
#define HORDE_GL_RENDERER_H

#include <horde/gl.h>
#include <horde/render.h>

#include "base/error.h"
#include "base/host.h"

#include <epoxy/gl.h>

enum {
    /* Texture units, from the host's first: the data buffers, then these. */
    HORDE_UNIT_MATERIAL = HORDE_DATA_BUFFERS,
    HORDE_UNIT_SHADOW = HORDE_UNIT_MATERIAL + HORDE_DRAW_TEXTURES,
    HORDE_UNIT_LIST, /* the rest are the compute path's */
    HORDE_UNIT_SURFACES,
    HORDE_UNIT_KEYS,
    HORDE_UNIT_OCCLUDERS,
    HORDE_GL_CHOICES = 3,
    HORDE_GL_VIEWS = HORDE_BUFFER_COUNT - HORDE_BUFFER_LISTS,
    HORDE_GL_SHADERS = 512 + 16, /* every set of a material's nine bits, and those of depth passes and sprites */
    HORDE_GL_DRAW_BUFFERS = 16,
    HORDE_GL_STORAGE_BINDINGS = 4,
    HORDE_GL_IMAGE_UNITS = 3,
    /* The most storage blocks and images that one kernel has. OpenGL ES 3.1 promises only 4 of the two together. */
    HORDE_GL_KERNEL_RESOURCES = 6
};

_Static_assert((int)HORDE_UNIT_OCCLUDERS < (int)HORDE_GL_TEXTURE_UNITS, "hosts keep only so many units free");

/* On the compute path, an instance with more pixels than this for each triangle is left to the hardware. */
#define HORDE_GL_PIXELS_PER_TRIANGLE 256.0F

/* An asset and its sprites on the GPU. Renderers share it. */
typedef struct horde_gl_asset {
    horde_host host;
    uint32_t users, texture_count;
    GLuint buffers[HORDE_BUFFER_LISTS]; /* the shareable ones; a data buffer is a texture */
    GLuint textures[];
} horde_gl_asset;

typedef struct horde_gl_program {
    GLuint name;
    uint32_t shader;
    GLint constants, lighting, material, compute, draw_index;
} horde_gl_program;

typedef struct horde_gl_storage {
    GLuint name;
    uint64_t bytes;
} horde_gl_storage;

typedef struct horde_gl_image {
    GLuint name;
    uint32_t width, height, layers;
    uint64_t bytes;
} horde_gl_image;

/* The last pass of a view that wrote depths. */
typedef struct horde_gl_depths {
    uint32_t view, version; /* of its list */
    GLint test;
    bool rasterised; /* in compute */
} horde_gl_depths;

/* What the compute path keeps for a view between passes. */
typedef struct horde_gl_view {
    uint32_t view;
    horde_gl_depths depths;
    horde_gl_storage state, bins;
    uint64_t known_bytes; /* of `bins`, that its last pass wrote */
} horde_gl_view;

/* All zero until the compute path is used. */
typedef struct horde_gl_compute {
    uint32_t asset_version; /* that the kernels and clusters are for */
    uint32_t crowd_shader;
    horde_gl_program kernels[HORDE_KERNEL_COUNT], pixel_programs[2 /* colour, depth */];
    horde_gl_view views[HORDE_GL_VIEWS];
    horde_gl_storage clusters, pixels, pyramid;
    GLuint depth_sampler;
    horde_gl_image images[HORDE_GL_IMAGE_UNITS];
    uint64_t bytes;
} horde_gl_compute;

/* What HORDE_PATH_AUTO knows of a view. */
typedef struct horde_gl_trial {
    const horde_view *view;
    uint32_t list; /* the `view` of its lists */
    uint64_t last_use;
    uint32_t count; /* the crowd's, and the camera's height, when the trial began */
    float height;
    uint32_t first, choice, best, frame;
    bool timing;
    uint32_t programs_linked; /* the renderer's, as of the last frame */
    double rest_seconds;
    uint32_t frames_left;             /* until the next trial */
    double cpu_seconds, gpu_seconds;  /* of this frame */
    double seconds[HORDE_GL_CHOICES]; /* each choice's best frame */
    double last_best;                 /* the winner's in the trial before, or 0 if that no longer counts */
} horde_gl_trial;

/* A pass that is being drawn. */
typedef struct horde_gl_job {
    const horde_gl_pass *how;
    const horde_pass *pass;
    horde_gl_trial *trial; /* if the pass is being timed */
    float pixels_per_triangle;
    const horde_compute_pass *compute; /* NULL on the raster path */
    GLuint state;                      /* the buffer of indirect draws */
    bool rasterised;                   /* compute may have drawn pixels */
} horde_gl_job;

struct horde_gl {
    horde_gl_desc desc; /* its GLSL is in `sources` */
    char *sources;
    size_t source_bytes;
    horde_crowd *crowd;
    horde_renderer *renderer;
    const horde_renderer_info *info;
    horde_gl_stats stats;
    /* What the context has. */
    bool desktop, has_compute, clip_control, depth_clamp, viewport_arrays;
    bool shades_triangles; /* the shading source is right only on the hardware's fragments */
    GLint64 max_storage_bytes;
    GLint max_texture_side;
    GLint draw_buffers; /* with a colour mask each, or 0 if there is one mask for all */
    GLint clip_distances;

    horde_gl_asset *asset;
    uint32_t asset_version; /* that `asset` and the programs are ready for, or 0 */
    uint32_t crowd_shader;
    GLuint buffers[HORDE_BUFFER_COUNT]; /* those that are not shareable */
    horde_gl_program programs[2 /* by horde_path */][HORDE_GL_SHADERS];
    horde_gl_compute compute;
    horde_gl_trial trials[HORDE_GL_VIEWS];
    uint64_t trial_uses, raster_passes; /* the second since the last on the compute path */
    bool compute_failed;
    uint32_t programs_linked;
    GLuint vertex_array, staging, no_shadow;

    GLuint scatter_program, scatter_array, framebuffer;
    uint32_t crowd_height; /* of a layer of the crowd's texture */
};

static inline const void *horde_gl_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): GL takes offsets into buffers as pointers */
}

/* That the compute path keeps for each pixel. */
static inline uint32_t horde_gl_surface_texels(const horde_gl *gl) {
    return gl->crowd_shader & (HORDE_SHADER_IDENTITY | HORDE_SHADER_MOTION) ? 2 : 1;
}

static inline horde_gl_view *horde_gl_view_of(horde_gl *gl, const horde_gl_job *job) {
    return &gl->compute.views[job->pass->list_buffer - HORDE_BUFFER_LISTS];
}

/* ---- state.c: the host's state is saved before it is changed, and restored before a call returns ---- */

typedef struct horde_gl_state {
    GLint program, vertex_array, array_buffer, active_texture, unpack_buffer, cull_mode, front_face, unpack[7];
    bool culling, restart;
} horde_gl_state;

typedef struct horde_gl_masks {
    GLint of[HORDE_GL_DRAW_BUFFERS][4];
} horde_gl_masks;

/* What the kernels bind. */
typedef struct horde_gl_bindings {
    GLint storage, dispatch, buffers[HORDE_GL_STORAGE_BINDINGS], images[HORDE_GL_IMAGE_UNITS][6];
    GLint64 ranges[HORDE_GL_STORAGE_BINDINGS][2];
} horde_gl_bindings;

/* Also turns off what would change an upload or a draw: unusual pixel unpacking, and primitive restart. */
horde_gl_state horde_gl_save_state(const horde_gl *gl);
void horde_gl_restore_state(const horde_gl *gl, const horde_gl_state *state);
/* Turns all colour writes on or off, and returns the masks as they were. */
horde_gl_masks horde_gl_write_colors(const horde_gl *gl, bool write);
void horde_gl_restore_masks(const horde_gl *gl, const horde_gl_masks *masks);
/* Returns whether it was enabled before. */
bool horde_gl_enable(GLenum capability, bool enabled);
void horde_gl_bind_texture(const horde_gl *gl, uint32_t unit, GLenum target, GLuint texture);
horde_gl_bindings horde_gl_save_bindings(void);
void horde_gl_restore_bindings(const horde_gl_bindings *saved);

/* ---- extensions.c ---- */

/* `top` and `rest` start as copies of a shading source, and `undo` is as large. `top` is left with the #extension lines
 * and the macros and conditionals that they may depend on, `undo` undefines those macros again, and `rest` loses the
 * #extension lines. Every line keeps its number. */
void horde_gl_hoist_extensions(char *top, char *undo, char *rest);

/* ---- programs.c ---- */

/* Leaves the program in use. */
horde_status horde_gl_link(const horde_gl *gl, GLuint *program, const char *defines, const char *shade,
                           const char *body, horde_error *error);
/* Compiles each of the asset's shaders that is missing, so that no frame waits for one. */
horde_status horde_gl_make_programs(horde_gl *gl, horde_path path, horde_error *error);
horde_status horde_gl_make_compute_programs(horde_gl *gl, horde_error *error);
void horde_gl_set_data_units(const horde_gl *gl, GLuint program);

/* ---- draw.c, compute.c and auto.c ---- */

void horde_gl_use_program(const horde_gl_program *program, const horde_gl_job *job);
/* `textures` are HORDE_DRAW_TEXTURES indices. */
void horde_gl_use_textures(const horde_gl *gl, const uint32_t *textures);
/* Culls and rasterises on the GPU, and fills in the rest of the job for the draws that follow. */
horde_status horde_gl_run_compute(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list, horde_error *error);
/* Around a pass: these apply HORDE_PATH_AUTO's choice, and time it during a trial. */
void horde_gl_begin_job(horde_gl *gl, horde_gl_job *job, const horde_draw_list *list);
void horde_gl_end_job(horde_gl *gl, const horde_gl_job *job, const horde_draw_list *list, horde_status status);

/* ---- support.c ---- */

void horde_gl_find_support(horde_gl *gl);
horde_status horde_gl_check_compute(const horde_gl *gl, horde_error *error);
/* From the host's state as it stands. */
horde_status horde_gl_describe_target(horde_gl *gl, const horde_gl_job *job, const horde_draw_list *list,
                                      horde_compute_desc *desc, horde_error *error);

/* ---- storage.c ---- */

/* Binds a buffer, first making it if it is too small, which loses its contents. */
horde_status horde_gl_reserve_buffer(horde_gl_storage *storage, GLuint binding, uint64_t bytes, horde_error *error);
/* Writes the last buffer that was bound, by way of another: a driver may wait for the GPU before a direct write. */
void horde_gl_write_buffer(horde_gl *gl, const void *data, uint32_t bytes);
/* Binds a texture to its unit and to the image unit of the same order, first making it if it is too small. */
horde_status horde_gl_reserve_texture(horde_gl *gl, uint32_t unit, GLenum format, uint32_t width, uint32_t height,
                                      uint32_t layers, horde_error *error);
uint64_t horde_gl_compute_bytes(const horde_gl_compute *compute);
/* The first keeps the programs. */
void horde_gl_release_storage(horde_gl *gl);
void horde_gl_drop_compute(horde_gl *gl);

/* ---- uploads.c and scatter.c ---- */

/* Uploads what the GPU lacks for a list or, with NULL, the asset alone. Leaves the data buffers bound. */
horde_status horde_gl_synchronise(horde_gl *gl, const horde_draw_list *list, horde_error *error);
/* Around calls that allocate on the GPU. */
void horde_gl_clear_errors(void);
horde_status horde_gl_check_errors(const char *what, horde_error *error);
void horde_gl_drop_asset(horde_gl *gl, bool has_context);
/* Fills the staging buffer, and leaves it bound to `target`. */
void horde_gl_stage(horde_gl *gl, GLenum target, const void *data, size_t size);
horde_status horde_gl_scatter_create(horde_gl *gl, horde_error *error);
void horde_gl_scatter(horde_gl *gl, const horde_upload *upload);

#endif
