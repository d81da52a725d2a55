/* Making and destroying a renderer, and releasing what it has on the GPU. */
#include "webgpu/renderer.h"

enum {
    SCATTER_THREADS = 64
};

void horde_webgpu_drop_view(horde_webgpu_view *view) {
    HORDE_WEBGPU_RELEASE(BindGroup, view->group);
    HORDE_WEBGPU_RELEASE(Buffer, view->uniforms);
    HORDE_WEBGPU_RELEASE(Buffer, view->constants);
    HORDE_WEBGPU_RELEASE(Buffer, view->state);
    HORDE_WEBGPU_RELEASE(Buffer, view->bins);
    HORDE_WEBGPU_RELEASE(Buffer, view->list);
    HORDE_WEBGPU_RELEASE(TextureView, view->keys.view);
    HORDE_WEBGPU_RELEASE(TextureView, view->surfaces.view);
    *view = (horde_webgpu_view){.last_use = view->last_use, .calls = view->calls};
}

void horde_webgpu_drop_asset(horde_webgpu *gpu) {
    for (uint32_t view = 0; view < HORDE_WEBGPU_VIEWS; view++) {
        horde_webgpu_drop_view(&gpu->views[view]);
    }
    for (uint32_t index = 0; gpu->textures && index < gpu->texture_count; index++) {
        HORDE_WEBGPU_RELEASE(TextureView, gpu->textures[index].view);
        HORDE_WEBGPU_RELEASE(Sampler, gpu->textures[index].sampler);
    }
    size_t groups = 1 + 2 * (size_t)gpu->material_count;
    for (size_t index = 0; gpu->materials && index < groups; index++) {
        HORDE_WEBGPU_RELEASE(BindGroup, gpu->materials[index]);
    }
    HORDE_WEBGPU_RELEASE(Buffer, gpu->clusters);
    horde_free(&gpu->host, gpu->textures, gpu->texture_count, sizeof *gpu->textures);
    horde_free(&gpu->host, gpu->materials, groups, sizeof(WGPUBindGroup));
    gpu->textures = NULL;
    gpu->materials = NULL;
    gpu->asset_version = 0;
}

void horde_webgpu_drop_all(horde_webgpu *gpu) {
    horde_webgpu_drop_asset(gpu);
    horde_webgpu_drop_pipelines(gpu);
    for (uint32_t buffer = 0; buffer < HORDE_BUFFER_COUNT; buffer++) {
        HORDE_WEBGPU_RELEASE(Buffer, gpu->buffers[buffer]);
    }
    HORDE_WEBGPU_RELEASE(Buffer, gpu->numbers);
    HORDE_WEBGPU_RELEASE(Buffer, gpu->pyramid);
    HORDE_WEBGPU_RELEASE(Buffer, gpu->pixels);
    gpu->stats.gpu_bytes = 0;
}

void horde_webgpu_destroy(horde_webgpu *gpu) {
    if (!gpu) {
        return;
    }
    horde_host host = gpu->host;
    horde_webgpu_drop_all(gpu);
    for (uint32_t view = 0; view < HORDE_WEBGPU_VIEWS; view++) {
        horde_free(&host, gpu->views[view].calls.items, gpu->views[view].calls.bytes, 1);
    }
    horde_free(&host, gpu->modules.items, gpu->modules.bytes, 1);
    horde_free(&host, gpu->pipelines.items, gpu->pipelines.bytes, 1);
    horde_renderer_destroy(gpu->renderer);
    HORDE_WEBGPU_RELEASE(TextureView, gpu->no_shadow);
    HORDE_WEBGPU_RELEASE(Sampler, gpu->shadow_sampler);
    HORDE_WEBGPU_RELEASE(Queue, gpu->queue);
    HORDE_WEBGPU_RELEASE(Device, gpu->device);
    if (!gpu->open_reports) { /* otherwise the last of them frees it */
        horde_free(&host, gpu, 1, sizeof *gpu);
    }
}

/* A pass without shadows still needs a depth texture to bind. */
static horde_status make_shadow_bindings(horde_webgpu *gpu, horde_error *error) {
    WGPUTextureDescriptor blank = {.usage = WGPUTextureUsage_TextureBinding,
                                   .dimension = WGPUTextureDimension_2D,
                                   .size = {1, 1, 1},
                                   .format = WGPUTextureFormat_Depth16Unorm,
                                   .mipLevelCount = 1,
                                   .sampleCount = 1};
    WGPUSamplerDescriptor sampler = {.addressModeU = WGPUAddressMode_ClampToEdge,
                                     .addressModeV = WGPUAddressMode_ClampToEdge,
                                     .magFilter = WGPUFilterMode_Linear,
                                     .minFilter = WGPUFilterMode_Linear,
                                     .compare = WGPUCompareFunction_LessEqual,
                                     .maxAnisotropy = 1};
    horde_webgpu_begin_check(gpu);
    WGPUTexture texture = wgpuDeviceCreateTexture(gpu->device, &blank);
    gpu->no_shadow = wgpuTextureCreateView(texture, NULL);
    wgpuTextureRelease(texture);
    gpu->shadow_sampler = wgpuDeviceCreateSampler(gpu->device, &sampler);
    return horde_webgpu_end_check(gpu, "a shadow sampler", error);
}

static horde_status set_up(horde_webgpu *gpu, horde_error *error) {
    wgpuDeviceGetLimits(gpu->device, &gpu->limits);
    if (gpu->limits.maxStorageBuffersPerShaderStage < HORDE_DATA_BUFFERS ||
        gpu->limits.maxComputeInvocationsPerWorkgroup < SCATTER_THREADS) {
        return HORDE_FAIL(
            error, HORDE_ERROR_UNSUPPORTED,
            "Horde needs %d storage buffers in a stage and %d threads in a group; this device has %u and %u",
            HORDE_DATA_BUFFERS, SCATTER_THREADS, (unsigned)gpu->limits.maxStorageBuffersPerShaderStage,
            (unsigned)gpu->limits.maxComputeInvocationsPerWorkgroup);
    }
    HORDE_TRY(horde_webgpu_check_device(gpu, error));
    HORDE_TRY(make_shadow_bindings(gpu, error));
    horde_renderer_desc desc = {.host = gpu->host, .moves = true, .scatters = true};
    if (wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_TextureCompressionBC)) {
        desc.image_formats = 1U << HORDE_IMAGE_BC1 | 1U << HORDE_IMAGE_BC3 | 1U << HORDE_IMAGE_BC5;
    }
    gpu->renderer = horde_renderer_create(gpu->crowd, &desc, NULL);
    if (!gpu->renderer) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    gpu->info = horde_renderer_get_info(gpu->renderer);
    return HORDE_OK;
}

horde_webgpu *horde_webgpu_create(horde_crowd *crowd, WGPUDevice device, const horde_webgpu_desc *desc,
                                  horde_error *error) {
    static const horde_webgpu_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!crowd || !device) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the crowd or the device is NULL");
        return NULL;
    }
    if (HORDE_CHECK_RESERVED(desc, "horde_webgpu_desc", error) != HORDE_OK) {
        return NULL;
    }
    horde_webgpu *gpu = horde_allocate(&desc->host, 1, sizeof *gpu);
    if (!gpu) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    wgpuDeviceAddRef(device);
    gpu->host = desc->host;
    gpu->crowd = crowd;
    gpu->device = device;
    gpu->queue = wgpuDeviceGetQueue(device);
    if (set_up(gpu, error) != HORDE_OK) {
        horde_webgpu_destroy(gpu);
        return NULL;
    }
    return gpu;
}

const horde_webgpu_stats *horde_webgpu_get_stats(const horde_webgpu *gpu) {
    return &gpu->stats;
}
