/* The inside of horde-webgpu. Objects are released and never destroyed, so commands that are still to run keep them. */
#ifndef HORDE_WEBGPU_RENDERER_H
#define HORDE_WEBGPU_RENDERER_H

#include <horde/webgpu.h>

#include "base/error.h"
#include "base/host.h"

#define HORDE_WEBGPU_TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})
#define HORDE_WEBGPU_RELEASE(Type, object) ((object) ? wgpu##Type##Release(object) : (void)0, (object) = NULL)

/* As portable.glsl numbers them. The data buffers are 0 to 3. */
enum {
    HORDE_BIND_PASS = 4,
    HORDE_BIND_MATERIAL = 5,
    HORDE_BIND_COMPUTE = 6,
    HORDE_BIND_NUMBER = 7,
    HORDE_BIND_SAMPLERS = 8,
    HORDE_BIND_SHADOW_SAMPLER = 12,
    HORDE_BIND_TEXTURES = 13,
    HORDE_BIND_SHADOW_MAP = 17,
    HORDE_BIND_LIST = 18,
    HORDE_BIND_STATE = 19,
    HORDE_BIND_CLUSTERS = 20,
    HORDE_BIND_BINS = 21,
    HORDE_BIND_PYRAMID = 22,
    HORDE_BIND_PIXELS = 23,
    HORDE_BIND_VERTICES = 24,
    HORDE_BIND_KEY_IMAGE = 25,
    HORDE_BIND_SURFACE_IMAGE = 26,
    HORDE_BIND_OCCLUDERS = 27,
    HORDE_BIND_KEYS = 28,
    HORDE_BIND_SURFACES = 29,
    HORDE_BIND_COUNT = 30
};

/* Layouts of bind groups. Each horde_kernel has one, and these follow. */
enum {
    HORDE_LAYOUT_DRAW = HORDE_KERNEL_COUNT,
    HORDE_LAYOUT_INDIRECT, /* the compute path's draws */
    HORDE_LAYOUT_MATERIAL, /* group 1 of every pipeline */
    HORDE_LAYOUT_COUNT
};

enum {
    HORDE_WEBGPU_VIEWS = HORDE_BUFFER_COUNT - HORDE_BUFFER_LISTS,
    HORDE_WEBGPU_NUMBER_STRIDE = 256 /* the largest alignment of a uniform buffer */
};

/* What there is to bind, by number. It holds no references. */
typedef struct horde_webgpu_bindings {
    WGPUBindGroupEntry at[HORDE_BIND_COUNT];
} horde_webgpu_bindings;

typedef struct horde_webgpu_array {
    void *items;
    size_t bytes;
} horde_webgpu_array;

typedef struct horde_webgpu_image {
    WGPUTextureView view;
    uint32_t width, height;
} horde_webgpu_image;

typedef struct horde_webgpu_texture {
    WGPUTextureView view;
    WGPUSampler sampler;
} horde_webgpu_texture;

/* All that a pipeline depends on. A kernel has only the first two. It has no padding, so memcmp compares it. */
typedef struct horde_webgpu_key {
    uint32_t layout, shader;
    uint32_t pixels; /* the draw that covers the viewport */
    uint32_t cull_back, clockwise, sample_count;
    WGPUTextureFormat color_format, depth_format;
    WGPUCompareFunction depth_compare;
    int32_t depth_bias;
    float depth_bias_slope_scale;
} horde_webgpu_key;

typedef struct horde_webgpu_pipeline {
    horde_webgpu_key key;
    WGPURenderPipeline render;
    WGPUComputePipeline compute;
} horde_webgpu_pipeline;

typedef struct horde_webgpu_call {
    WGPURenderPipeline pipeline;
    WGPUBindGroup material;
    uint32_t index_count, instance_count, first_index, first_instance;
} horde_webgpu_call;

/* A view's prepared pass, and what the compute path keeps for it. */
typedef struct horde_webgpu_view {
    uint32_t view, version; /* of its list */
    uint64_t last_use, triangles;
    WGPUBindGroup group; /* NULL until a pass is prepared */
    horde_webgpu_array calls;
    uint32_t call_count;
    WGPURenderPipeline pixel_pipeline; /* NULL unless compute rasterises */
    WGPUBuffer uniforms, constants, state, bins, list;
    horde_webgpu_image keys, surfaces;
} horde_webgpu_view;

struct horde_webgpu {
    horde_host host;
    horde_crowd *crowd;
    horde_renderer *renderer;
    const horde_renderer_info *info;
    WGPUDevice device; /* NULL once the host has destroyed the renderer */
    WGPUQueue queue;
    WGPULimits limits;
    horde_webgpu_stats stats;
    uint32_t open_reports; /* error scopes whose callbacks are still to come */
    horde_error reported;

    WGPUBuffer buffers[HORDE_BUFFER_COUNT];
    WGPUComputePipeline scatter;
    WGPUTextureView no_shadow;
    WGPUSampler shadow_sampler;

    /* The asset's. `materials` has a blank group, and then, once they are used, each material's and each texture set's.
     */
    uint32_t asset_version, texture_count, material_count;
    horde_webgpu_texture *textures;
    WGPUBindGroup *materials;
    WGPUBuffer clusters;

    WGPUBindGroupLayout layouts[HORDE_LAYOUT_COUNT];
    horde_webgpu_array modules, pipelines;
    uint32_t pipeline_count;

    WGPUBuffer numbers, pyramid, pixels;
    horde_webgpu_view views[HORDE_WEBGPU_VIEWS];
    uint64_t passes;
};

/* wgsl.c, which the build writes. It ends with NULLs. */
typedef struct horde_webgpu_source {
    const char *name, *text;
} horde_webgpu_source;
extern const horde_webgpu_source horde_webgpu_sources[];

/* objects.c. Whatever is made between these two calls is checked. An implementation that reports errors later fails a
 * later check. */
void horde_webgpu_begin_check(horde_webgpu *gpu);
horde_status horde_webgpu_end_check(horde_webgpu *gpu, const char *what, horde_error *error);
horde_status horde_webgpu_check_device(horde_webgpu *gpu, horde_error *error);
/* Replaces `*buffer` with one that holds `data`, or zeros for NULL. `what` names it in errors. */
horde_status horde_webgpu_make_buffer(horde_webgpu *gpu, WGPUBuffer *buffer, WGPUBufferUsage usage, const void *data,
                                      uint64_t size, const char *what, horde_error *error);
/* Replaces it only if it is too small. */
horde_status horde_webgpu_reserve_image(horde_webgpu *gpu, horde_webgpu_image *image, WGPUTextureFormat format,
                                        uint32_t width, uint32_t height, horde_error *error);
/* New room is zeroed. */
horde_status horde_webgpu_reserve(horde_webgpu *gpu, horde_webgpu_array *array, size_t bytes, horde_error *error);

/* renderer.c */
void horde_webgpu_drop_view(horde_webgpu_view *view);
void horde_webgpu_drop_asset(horde_webgpu *gpu);
void horde_webgpu_drop_all(horde_webgpu *gpu);

/* bindings.c */
WGPUPipelineLayout horde_webgpu_make_pipeline_layout(horde_webgpu *gpu, uint32_t layout);
/* Replaces `*group`. */
horde_status horde_webgpu_make_group(horde_webgpu *gpu, WGPUBindGroup *group, uint32_t layout,
                                     const horde_webgpu_bindings *bindings, horde_error *error);

/* pipelines.c */
WGPUShaderModule horde_webgpu_make_module(const horde_webgpu *gpu, const char *name);
/* Finds it, or compiles it. The renderer keeps the reference. */
horde_status horde_webgpu_get_pipeline(horde_webgpu *gpu, const horde_webgpu_key *key, horde_webgpu_pipeline *pipeline,
                                       horde_error *error);
void horde_webgpu_drop_pipelines(horde_webgpu *gpu);

/* textures.c */
horde_status horde_webgpu_make_textures(horde_webgpu *gpu, WGPUCommandEncoder encoder, horde_error *error);
/* Makes `materials[index]`, unless it is there. `rows` is NULL for a set of textures alone. */
horde_status horde_webgpu_need_material(horde_webgpu *gpu, uint32_t index, const uint32_t *textures, const float *rows,
                                        horde_error *error);

/* uploads.c. Follows horde_renderer_upload. */
horde_status horde_webgpu_upload(horde_webgpu *gpu, WGPUCommandEncoder encoder, horde_error *error);

/* compute.c */
horde_status horde_webgpu_check_compute(const horde_webgpu *gpu, const horde_webgpu_pass *pass, horde_error *error);
/* Records the kernels, and adds what the draws need to `bindings`. `error` is not NULL. */
horde_status horde_webgpu_run_compute(horde_webgpu *gpu, WGPUCommandEncoder encoder, const horde_draw_list *list,
                                      const horde_webgpu_pass *pass, horde_webgpu_view *view,
                                      horde_webgpu_bindings *bindings, bool *rasterised, horde_error *error);

#endif
