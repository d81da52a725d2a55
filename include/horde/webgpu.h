/* Draws a crowd with the host's WebGPU device, and so on Metal, Direct3D 12 or Vulkan. For each pass of a frame:
 *
 *   1. Call horde_view_cull, with a projection whose depth runs from 0 to 1. HORDE_PATH_AUTO gives the raster path.
 *   2. Call horde_webgpu_prepare, outside any render pass.
 *   3. Call horde_webgpu_draw, inside the host's render pass.
 *
 * The renderer submits nothing and never waits. It belongs to the thread that processes the instance's events. */
#ifndef HORDE_WEBGPU_H
#define HORDE_WEBGPU_H

#include <horde/render.h>

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct horde_webgpu horde_webgpu;

typedef struct horde_webgpu_desc {
    horde_host host;
    uint64_t reserved[8];
} horde_webgpu_desc;

/* The render pass that a list will be drawn in. New formats, tests or biases compile new pipelines. */
typedef struct horde_webgpu_pass {
    WGPUTextureFormat color_format;    /* of its one colour attachment; none for a shadow map or a depth pre-pass */
    WGPUTextureFormat depth_format;    /* required */
    uint32_t width, height;            /* of the viewport, whose depth is 0 to 1; required on the compute path */
    uint32_t sample_count;             /* default 1. With more, the compute path culls, and the hardware rasterises. */
    WGPUCompareFunction depth_compare; /* LessEqual by default, or Less, Greater or GreaterEqual */
    int32_t depth_bias;                /* these two as in WGPUDepthStencilState */
    float depth_bias_slope_scale;
    bool linear_output; /* the target is not for display; an sRGB format implies it */
    bool flip_winding;  /* the projection mirrors the picture */
    horde_light light;  /* its `depth_from_zero` is ignored */
    /* A 2D view of the depth that `light.shadow_camera` drew, with 0 nearest the sun; or NULL for no shadows. */
    WGPUTextureView shadow_map;
    /* On the compute path: a depth texture that holds what the host has drawn with this camera so far. Characters that
     * are wholly behind it are culled. It must allow TextureBinding, not be multisampled, and hold the viewport. */
    WGPUTexture occluders;
    uint32_t x, y; /* where the viewport starts in it */
    uint64_t reserved[8];
} horde_webgpu_pass;

typedef struct horde_webgpu_stats {
    uint64_t gpu_bytes;
    /* Totals since the renderer was made. The compute path's triangles are known only to the GPU, and are left out. */
    uint64_t upload_bytes, draw_calls, triangles;
} horde_webgpu_stats;

/* Keeps a reference to the device. Textures stay compressed if it has TextureCompressionBC. `desc` may be NULL. */
HORDE_API horde_webgpu *horde_webgpu_create(horde_crowd *crowd, WGPUDevice device, const horde_webgpu_desc *desc,
                                            horde_error *error);
/* Also after the device was lost: make a new renderer on the new one, and the crowd carries on. Where WebGPU reports
 * errors late, as Dawn does, the last of its memory goes back to the host in the next wgpuInstanceProcessEvents. */
HORDE_API void horde_webgpu_destroy(horde_webgpu *gpu);

/* Records the uploads of what changed and, on the compute path, the kernels. Each change is recorded once, so submit
 * every encoder that this succeeded with, and in order. Up to 32 views may be prepared before they are drawn. */
HORDE_API horde_status horde_webgpu_prepare(horde_webgpu *gpu, WGPUCommandEncoder encoder, const horde_draw_list *list,
                                            const horde_webgpu_pass *pass, horde_error *error);
/* Draws a list as it was last prepared, in a render pass with the attachments that were described then. It sets the
 * pipeline, bind groups 0 and 1, vertex buffers 0 and 1, and the index buffer. */
HORDE_API horde_status horde_webgpu_draw(horde_webgpu *gpu, WGPURenderPassEncoder encoder, const horde_draw_list *list,
                                         horde_error *error);
/* The pointer is good for the renderer's life. */
HORDE_API const horde_webgpu_stats *horde_webgpu_get_stats(const horde_webgpu *gpu);

#ifdef __cplusplus
}
#endif

#endif
