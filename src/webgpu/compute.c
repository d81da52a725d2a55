/* Running the compute path's kernels. horde_compute.glsl describes the method. */
#include "webgpu/renderer.h"

#include <math.h>

enum {
    BYTES_PER_CULL_GROUP = 512,
    KERNEL_BUFFERS = 8,
    KERNEL_TEXTURES = 2,
    KERNEL_THREADS = 128,
    PIXELS_PER_TRIANGLE = 256 /* the hardware draws an instance whose triangles are larger */
};

/* One pass's kernels. Those that it does not run are NULL. */
typedef struct kernels {
    WGPUComputePassEncoder encoder;
    WGPUComputePipeline pipelines[HORDE_KERNEL_COUNT];
    WGPUBindGroup groups[HORDE_KERNEL_COUNT];
} kernels;

static horde_status check_occluders(const horde_webgpu_pass *pass, horde_error *error) {
    WGPUTexture texture = pass->occluders;
    WGPUTextureFormat format = wgpuTextureGetFormat(texture);
    if (format < WGPUTextureFormat_Depth16Unorm || format > WGPUTextureFormat_Depth32FloatStencil8 ||
        wgpuTextureGetSampleCount(texture) != 1 || !(wgpuTextureGetUsage(texture) & WGPUTextureUsage_TextureBinding)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "occluders takes a depth texture that allows TextureBinding, and is not multisampled");
    }
    if ((uint64_t)pass->x + pass->width > wgpuTextureGetWidth(texture) ||
        (uint64_t)pass->y + pass->height > wgpuTextureGetHeight(texture)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the occluders' texture does not hold the viewport");
    }
    return HORDE_OK;
}

horde_status horde_webgpu_check_compute(const horde_webgpu *gpu, const horde_webgpu_pass *pass, horde_error *error) {
    const WGPULimits *limits = &gpu->limits;
    if (limits->maxStorageBuffersPerShaderStage < KERNEL_BUFFERS ||
        limits->maxStorageTexturesPerShaderStage < KERNEL_TEXTURES ||
        limits->maxComputeInvocationsPerWorkgroup < KERNEL_THREADS) {
        return HORDE_FAIL(
            error, HORDE_ERROR_UNSUPPORTED,
            "the compute path needs %d storage buffers and %d storage textures in a stage, and %d "
            "threads in a group; this device has %u, %u and %u",
            KERNEL_BUFFERS, KERNEL_TEXTURES, KERNEL_THREADS, (unsigned)limits->maxStorageBuffersPerShaderStage,
            (unsigned)limits->maxStorageTexturesPerShaderStage, (unsigned)limits->maxComputeInvocationsPerWorkgroup);
    }
    if (!pass->width || !pass->height || pass->width > limits->maxTextureDimension2D ||
        pass->height > limits->maxTextureDimension2D) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the compute path needs the viewport's width and height, from 1 to %u",
                          (unsigned)limits->maxTextureDimension2D);
    }
    return pass->occluders ? check_occluders(pass, error) : HORDE_OK;
}

static horde_compute_desc describe_target(const horde_webgpu *gpu, const horde_webgpu_pass *pass) {
    WGPUTextureFormat format = pass->depth_format;
    bool floats = format == WGPUTextureFormat_Depth32Float || format == WGPUTextureFormat_Depth32FloatStencil8;
    bool fits = sizeof(uint32_t) * (uint64_t)pass->width * pass->height <= gpu->limits.maxStorageBufferBindingSize;
    int bits = floats ? 23 : format == WGPUTextureFormat_Depth16Unorm ? 16 : 24;
    return (horde_compute_desc){
        .width = pass->width,
        .height = pass->height,
        .pixels_per_triangle = fits && pass->sample_count <= 1 ? PIXELS_PER_TRIANGLE : 0,
        .depth_from_zero = true,
        .greater_wins = pass->depth_compare == WGPUCompareFunction_Greater ||
                        pass->depth_compare == WGPUCompareFunction_GreaterEqual,
        .float_depth = floats,
        .flip_winding = pass->flip_winding,
        .keeps_levels = true, /* a new buffer of bins is zeros, which keep none */
        .slope_offset = pass->depth_bias_slope_scale,
        .depth_offset = ldexpf((float)pass->depth_bias, -bits),
        .occluders = pass->occluders != NULL,
        .occluders_flipped = true,
        .occluder_origin = {(int32_t)pass->x, (int32_t)pass->y},
    };
}

static bool holds(WGPUBuffer buffer, uint64_t bytes) {
    return buffer && wgpuBufferGetSize(buffer) >= bytes;
}

/* With `spare`, for what grows with the crowd, it takes an eighth more where the device allows. */
static horde_status reserve(horde_webgpu *gpu, WGPUBuffer *buffer, uint64_t bytes, bool spare, horde_error *error) {
    uint64_t roomy = bytes + bytes / 8,
             size = spare && roomy <= gpu->limits.maxStorageBufferBindingSize ? roomy : bytes;
    return holds(*buffer, bytes) ? HORDE_OK
                                 : horde_webgpu_make_buffer(gpu, buffer, WGPUBufferUsage_Storage, NULL, size ? size : 4,
                                                            "the compute path's buffers", error);
}

/* WebGPU has no push constants, so a draw or a dispatch gets its number by an offset into a buffer of all numbers. */
static horde_status reserve_numbers(horde_webgpu *gpu, uint32_t count, horde_error *error) {
    if (holds(gpu->numbers, (uint64_t)count * HORDE_WEBGPU_NUMBER_STRIDE)) {
        return HORDE_OK;
    }
    char *numbers = horde_allocate(&gpu->host, count, HORDE_WEBGPU_NUMBER_STRIDE);
    if (!numbers) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t number = 0; number < count; number++) {
        memcpy(numbers + (size_t)number * HORDE_WEBGPU_NUMBER_STRIDE, &number, sizeof number);
    }
    horde_status status = horde_webgpu_make_buffer(gpu, &gpu->numbers, WGPUBufferUsage_Uniform, numbers,
                                                   (uint64_t)count * HORDE_WEBGPU_NUMBER_STRIDE, "the draws", error);
    horde_free(&gpu->host, numbers, count, HORDE_WEBGPU_NUMBER_STRIDE);
    return status;
}

static horde_status bind_storage(horde_webgpu *gpu, horde_webgpu_view *view, const horde_compute_pass *compute,
                                 const horde_webgpu_pass *pass, horde_webgpu_bindings *bindings, horde_error *error) {
    uint32_t width = compute->rasterises ? pass->width : 1, height = compute->rasterises ? pass->height : 1;
    bool shades = pass->color_format != WGPUTextureFormat_Undefined;
    HORDE_TRY(horde_webgpu_make_buffer(gpu, &view->constants, WGPUBufferUsage_Uniform, compute->constants,
                                       compute->constant_rows * sizeof(uint32_t[4]), "a pass's constants", error));
    HORDE_TRY(horde_webgpu_make_buffer(gpu, &view->state, WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect,
                                       compute->state, compute->state_bytes, "a pass's state", error));
    HORDE_TRY(gpu->clusters ? HORDE_OK
                            : horde_webgpu_make_buffer(gpu, &gpu->clusters, WGPUBufferUsage_Storage, compute->clusters,
                                                       compute->cluster_bytes, "the asset's clusters", error));
    HORDE_TRY(reserve_numbers(gpu, view->call_count + compute->texture_set_count + compute->pyramid_levels + 2, error));
    HORDE_TRY(reserve(gpu, &view->bins,
                      (uint64_t)BYTES_PER_CULL_GROUP * compute->cull_groups[0] * compute->cull_groups[1], true, error));
    HORDE_TRY(reserve(gpu, &view->list, sizeof(uint32_t) * (uint64_t)compute->list_entries, true, error));
    HORDE_TRY(reserve(gpu, &gpu->pyramid, compute->pyramid_bytes, false, error));
    HORDE_TRY(reserve(gpu, &gpu->pixels, sizeof(uint32_t) * (uint64_t)width * height, false, error));
    HORDE_TRY(horde_webgpu_reserve_image(gpu, &view->keys, WGPUTextureFormat_R32Uint, width, height, error));
    HORDE_TRY(horde_webgpu_reserve_image(gpu, &view->surfaces, WGPUTextureFormat_RGBA32Uint, shades ? width : 1,
                                         shades ? height : 1, error));
    WGPUBindGroupEntry *at = bindings->at;
    at[HORDE_BIND_COMPUTE].buffer = view->constants;
    at[HORDE_BIND_NUMBER].buffer = gpu->numbers;
    at[HORDE_BIND_LIST].buffer = view->list;
    at[HORDE_BIND_STATE].buffer = view->state;
    at[HORDE_BIND_CLUSTERS].buffer = gpu->clusters;
    at[HORDE_BIND_BINS].buffer = view->bins;
    at[HORDE_BIND_PYRAMID].buffer = gpu->pyramid;
    at[HORDE_BIND_PIXELS].buffer = gpu->pixels;
    at[HORDE_BIND_VERTICES].buffer = gpu->buffers[HORDE_BUFFER_VERTICES];
    at[HORDE_BIND_KEY_IMAGE].textureView = at[HORDE_BIND_KEYS].textureView = view->keys.view;
    at[HORDE_BIND_SURFACE_IMAGE].textureView = at[HORDE_BIND_SURFACES].textureView = view->surfaces.view;
    return HORDE_OK;
}

static horde_status view_occluders(horde_webgpu *gpu, WGPUTexture texture, WGPUTextureView *view, horde_error *error) {
    WGPUTextureViewDescriptor desc = {.dimension = WGPUTextureViewDimension_2D,
                                      .mipLevelCount = 1,
                                      .arrayLayerCount = 1,
                                      .aspect = WGPUTextureAspect_DepthOnly};
    horde_webgpu_begin_check(gpu);
    *view = wgpuTextureCreateView(texture, &desc);
    return horde_webgpu_end_check(gpu, "the occluders", error);
}

static horde_status make_kernels(horde_webgpu *gpu, kernels *self, const horde_compute_pass *compute,
                                 const horde_webgpu_pass *pass, const horde_webgpu_bindings *bindings,
                                 horde_error *error) {
    bool bones = horde_asset_get_info(gpu->info->asset)->store == HORDE_STORE_BONES;
    bool shades = compute->rasterises && pass->color_format != WGPUTextureFormat_Undefined;
    const bool skipped[HORDE_KERNEL_COUNT] = {[HORDE_KERNEL_MESHES] = !compute->rasterises,
                                              [HORDE_KERNEL_SPRITES] = !compute->rasterises || !gpu->info->sprites,
                                              [HORDE_KERNEL_SURFACES] = !shades,
                                              [HORDE_KERNEL_KEYS] = !compute->rasterises,
                                              [HORDE_KERNEL_PYRAMID] = !compute->pyramid_levels};
    for (uint32_t kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        if (!skipped[kernel]) {
            horde_webgpu_key key = {.layout = kernel,
                                    .shader = gpu->info->crowd_shader | (bones ? HORDE_SHADER_BONES : 0)};
            horde_webgpu_pipeline pipeline;
            HORDE_TRY(horde_webgpu_get_pipeline(gpu, &key, &pipeline, error));
            HORDE_TRY(horde_webgpu_make_group(gpu, &self->groups[kernel], kernel, bindings, error));
            self->pipelines[kernel] = pipeline.compute;
        }
    }
    for (uint32_t set = 0; shades && set < compute->texture_set_count; set++) {
        HORDE_TRY(horde_webgpu_need_material(gpu, 1 + gpu->material_count + set,
                                             &compute->texture_sets[(size_t)set * HORDE_DRAW_TEXTURES], NULL, error));
    }
    return HORDE_OK;
}

static bool use(const kernels *self, horde_kernel kernel, uint32_t number) {
    if (self->pipelines[kernel]) {
        wgpuComputePassEncoderSetPipeline(self->encoder, self->pipelines[kernel]);
        wgpuComputePassEncoderSetBindGroup(self->encoder, 0, self->groups[kernel], 1,
                                           &(uint32_t){number * HORDE_WEBGPU_NUMBER_STRIDE});
    }
    return self->pipelines[kernel] != NULL;
}

static void run(const kernels *self, horde_kernel kernel, uint32_t number, uint32_t columns, uint32_t rows) {
    if (columns && use(self, kernel, number)) {
        wgpuComputePassEncoderDispatchWorkgroups(self->encoder, columns, rows, 1);
    }
}

static void run_indirect(const kernels *self, horde_kernel kernel, uint32_t number, WGPUBuffer state, size_t offset) {
    if (use(self, kernel, number)) {
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(self->encoder, state, offset);
    }
}

static void record(const horde_webgpu *gpu, const kernels *self, const horde_compute_pass *compute,
                   const horde_webgpu_pass *pass, WGPUBuffer state) {
    bool shades = self->pipelines[HORDE_KERNEL_SURFACES] != NULL;
    wgpuComputePassEncoderSetBindGroup(self->encoder, 1, gpu->materials[0], 0, NULL);
    for (uint32_t level = 0; level < compute->pyramid_levels; level++) {
        run(self, HORDE_KERNEL_PYRAMID, level, ((pass->width - 1) >> (level + 5)) + 1,
            ((pass->height - 1) >> (level + 5)) + 1);
    }
    run(self, HORDE_KERNEL_CULL, 0, compute->cull_groups[0], compute->cull_groups[1]);
    run(self, HORDE_KERNEL_PLAN, 0, 1, 1);
    run(self, HORDE_KERNEL_LIST, 0, compute->cull_groups[0], compute->cull_groups[1]);
    for (uint32_t second = 0; second <= shades; second++) {
        run_indirect(self, HORDE_KERNEL_MESHES, second, state, offsetof(horde_compute_state, mesh_groups));
        run_indirect(self, HORDE_KERNEL_SPRITES, second, state, offsetof(horde_compute_state, sprite_groups));
    }
    /* Not indirect, since WebGPU checks each indirect dispatch with another dispatch. */
    uint32_t columns = (pass->width + 7) / 8, rows = (pass->height + 7) / 8;
    for (uint32_t set = 0; shades && set < compute->texture_set_count; set++) {
        wgpuComputePassEncoderSetBindGroup(self->encoder, 1, gpu->materials[1 + gpu->material_count + set], 0, NULL);
        run(self, HORDE_KERNEL_SURFACES, set, columns, rows);
    }
    run(self, HORDE_KERNEL_KEYS, 0, columns, rows);
}

horde_status horde_webgpu_run_compute(horde_webgpu *gpu, WGPUCommandEncoder encoder, const horde_draw_list *list,
                                      const horde_webgpu_pass *pass, horde_webgpu_view *view,
                                      horde_webgpu_bindings *bindings, bool *rasterised, horde_error *error) {
    horde_compute_desc desc = describe_target(gpu, pass);
    const horde_compute_pass *compute = horde_renderer_compute_pass(gpu->renderer, list, &desc, error);
    if (!compute) {
        return error->status;
    }
    *rasterised = compute->rasterises;
    HORDE_TRY(bind_storage(gpu, view, compute, pass, bindings, error));
    WGPUTextureView *occluders = &bindings->at[HORDE_BIND_OCCLUDERS].textureView;
    kernels self = {0};
    horde_status status = compute->pyramid_levels ? view_occluders(gpu, pass->occluders, occluders, error) : HORDE_OK;
    status = status == HORDE_OK ? make_kernels(gpu, &self, compute, pass, bindings, error) : status;
    if (status == HORDE_OK) {
        self.encoder = wgpuCommandEncoderBeginComputePass(encoder, NULL);
        record(gpu, &self, compute, pass, view->state);
        wgpuComputePassEncoderEnd(self.encoder);
        wgpuComputePassEncoderRelease(self.encoder);
    }
    for (uint32_t kernel = 0; kernel < HORDE_KERNEL_COUNT; kernel++) {
        HORDE_WEBGPU_RELEASE(BindGroup, self.groups[kernel]);
    }
    HORDE_WEBGPU_RELEASE(TextureView, *occluders);
    return status;
}
