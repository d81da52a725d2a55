/* The asset's textures, their mipmaps, and the bind groups of its materials. */
#include "webgpu/renderer.h"

enum {
    MAX_LEVELS = 32
};

static const WGPUTextureFormat formats[][2 /* linear, sRGB */] = {
    [HORDE_IMAGE_RGBA] = {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb},
    [HORDE_IMAGE_BC1] = {WGPUTextureFormat_BC1RGBAUnorm, WGPUTextureFormat_BC1RGBAUnormSrgb},
    [HORDE_IMAGE_BC3] = {WGPUTextureFormat_BC3RGBAUnorm, WGPUTextureFormat_BC3RGBAUnormSrgb},
    [HORDE_IMAGE_BC5] = {WGPUTextureFormat_BC5RGUnorm}};

static WGPUSampler make_sampler(const horde_webgpu *gpu, horde_texture sampling) {
    static const WGPUAddressMode wraps[] = {WGPUAddressMode_Repeat, WGPUAddressMode_ClampToEdge,
                                            WGPUAddressMode_MirrorRepeat};
    WGPUSamplerDescriptor desc = {
        .addressModeU = wraps[sampling.wrap_u],
        .addressModeV = wraps[sampling.wrap_v],
        .addressModeW = WGPUAddressMode_Repeat,
        .magFilter = sampling.nearest ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear,
        .minFilter = sampling.minify & HORDE_MINIFY_NEAREST ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear,
        .mipmapFilter =
            sampling.minify & HORDE_MINIFY_NEAREST_MIPMAP ? WGPUMipmapFilterMode_Nearest : WGPUMipmapFilterMode_Linear,
        .lodMaxClamp = MAX_LEVELS,
        .maxAnisotropy = 1};
    return wgpuDeviceCreateSampler(gpu->device, &desc);
}

static WGPURenderPipeline make_shrinker(const horde_webgpu *gpu, WGPUTextureFormat format) {
    WGPUShaderModule module = horde_webgpu_make_module(gpu, "mipmap");
    WGPUColorTargetState target = {.format = format, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = HORDE_WEBGPU_TEXT("shrink"), .targetCount = 1, .targets = &target};
    WGPURenderPipelineDescriptor desc = {.vertex = {.module = module, .entryPoint = HORDE_WEBGPU_TEXT("cover")},
                                         .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                         .multisample = {.count = 1, .mask = UINT32_MAX},
                                         .fragment = &fragment};
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(gpu->device, &desc);
    wgpuShaderModuleRelease(module);
    return pipeline;
}

static WGPUTextureView view_level(WGPUTexture texture, uint32_t level) {
    return wgpuTextureCreateView(
        texture, &(WGPUTextureViewDescriptor){.baseMipLevel = level, .mipLevelCount = 1, .arrayLayerCount = 1});
}

static horde_status draw_mipmap(horde_webgpu *gpu, WGPUCommandEncoder encoder, WGPURenderPipeline shrinker,
                                WGPUTexture texture, uint32_t level, horde_error *error) {
    horde_webgpu_begin_check(gpu);
    WGPUBindGroupEntry entries[] = {
        {.binding = 0, .textureView = view_level(texture, level - 1)},
        {.binding = 1,
         .sampler = make_sampler(gpu, (horde_texture){.wrap_u = HORDE_WRAP_CLAMP, .wrap_v = HORDE_WRAP_CLAMP})}};
    WGPUBindGroupDescriptor desc = {
        .layout = wgpuRenderPipelineGetBindGroupLayout(shrinker, 0), .entryCount = 2, .entries = entries};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(gpu->device, &desc);
    WGPURenderPassColorAttachment target = {.view = view_level(texture, level),
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store};
    horde_status status = horde_webgpu_end_check(gpu, "a mipmap", error);
    if (status == HORDE_OK) {
        WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
            encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
        wgpuRenderPassEncoderSetPipeline(pass, shrinker);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
        wgpuRenderPassEncoderEnd(pass);
        wgpuRenderPassEncoderRelease(pass);
    }
    wgpuTextureViewRelease(target.view);
    wgpuBindGroupRelease(group);
    wgpuBindGroupLayoutRelease(desc.layout);
    wgpuSamplerRelease(entries[1].sampler);
    wgpuTextureViewRelease(entries[0].textureView);
    return status;
}

/* A compressed level is written in whole blocks, even where it is smaller than one. */
static void write_level(horde_webgpu *gpu, WGPUTexture texture, const horde_render_texture *source, uint32_t index) {
    const horde_render_level *level = &source->levels[index];
    uint32_t block = source->format == HORDE_IMAGE_RGBA ? 1 : 4, rows = (level->height + block - 1) / block;
    WGPUTexelCopyTextureInfo to = {.texture = texture, .mipLevel = index, .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferLayout layout = {.bytesPerRow = (uint32_t)(level->size / rows), .rowsPerImage = rows};
    WGPUExtent3D size = {(level->width + block - 1) / block * block, rows * block, 1};
    wgpuQueueWriteTexture(gpu->queue, &to, level->data, level->size, &layout, &size);
    gpu->stats.upload_bytes += level->size;
}

/* `shrinker` is the pipeline that draws mipmaps of this texture's format, or NULL until one is needed. */
static horde_status make_texture(horde_webgpu *gpu, WGPUCommandEncoder encoder, uint32_t index,
                                 WGPURenderPipeline *shrinker, horde_error *error) {
    const horde_render_texture *source = &gpu->info->textures[index];
    uint32_t width = source->levels[0].width, height = source->levels[0].height;
    if (width > gpu->limits.maxTextureDimension2D || height > gpu->limits.maxTextureDimension2D) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a texture is %ux%u, and the device's maxTextureDimension2D is %u",
                          (unsigned)width, (unsigned)height, (unsigned)gpu->limits.maxTextureDimension2D);
    }
    uint32_t given = source->format == HORDE_IMAGE_RGBA ? 1 : source->level_count;
    bool drawn = given < source->level_count;
    WGPUTextureDescriptor desc = {.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst |
                                           (drawn ? WGPUTextureUsage_RenderAttachment : 0),
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {width, height, 1},
                                  .format = formats[source->format][source->srgb],
                                  .mipLevelCount = source->level_count,
                                  .sampleCount = 1};
    horde_webgpu_begin_check(gpu);
    WGPUTexture texture = wgpuDeviceCreateTexture(gpu->device, &desc);
    gpu->textures[index] =
        (horde_webgpu_texture){wgpuTextureCreateView(texture, NULL), make_sampler(gpu, source->sampling)};
    for (uint32_t level = 0; level < given; level++) {
        write_level(gpu, texture, source, level);
    }
    *shrinker = *shrinker || !drawn ? *shrinker : make_shrinker(gpu, desc.format);
    horde_status status = horde_webgpu_end_check(gpu, "the asset's textures", error);
    for (uint32_t level = given; status == HORDE_OK && level < source->level_count; level++) {
        status = draw_mipmap(gpu, encoder, *shrinker, texture, level, error);
    }
    wgpuTextureRelease(texture);
    return status;
}

horde_status horde_webgpu_make_textures(horde_webgpu *gpu, WGPUCommandEncoder encoder, horde_error *error) {
    gpu->texture_count = gpu->info->texture_count;
    gpu->material_count = horde_asset_get_info(gpu->info->asset)->material_count;
    gpu->textures = horde_allocate(&gpu->host, gpu->texture_count, sizeof *gpu->textures);
    gpu->materials = horde_allocate(&gpu->host, 1 + 2 * (size_t)gpu->material_count, sizeof(WGPUBindGroup));
    if (!gpu->textures || !gpu->materials) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    WGPURenderPipeline shrinkers[2] = {NULL, NULL};
    horde_status status = HORDE_OK;
    for (uint32_t index = 0; status == HORDE_OK && index < gpu->texture_count; index++) {
        status = make_texture(gpu, encoder, index, &shrinkers[gpu->info->textures[index].srgb], error);
    }
    HORDE_WEBGPU_RELEASE(RenderPipeline, shrinkers[0]);
    HORDE_WEBGPU_RELEASE(RenderPipeline, shrinkers[1]);
    HORDE_TRY(status);
    return horde_webgpu_need_material(gpu, 0, (const uint32_t[HORDE_DRAW_TEXTURES]){0}, NULL, error);
}

horde_status horde_webgpu_need_material(horde_webgpu *gpu, uint32_t index, const uint32_t *textures, const float *rows,
                                        horde_error *error) {
    if (gpu->materials[index]) {
        return HORDE_OK;
    }
    horde_webgpu_bindings bindings = {0};
    for (uint32_t role = 0; role < HORDE_DRAW_TEXTURES; role++) {
        bindings.at[HORDE_BIND_SAMPLERS + role].sampler = gpu->textures[textures[role]].sampler;
        bindings.at[HORDE_BIND_TEXTURES + role].textureView = gpu->textures[textures[role]].view;
    }
    WGPUBuffer *uniforms = &bindings.at[HORDE_BIND_MATERIAL].buffer;
    HORDE_TRY(horde_webgpu_make_buffer(gpu, uniforms, WGPUBufferUsage_Uniform, rows,
                                       sizeof(float[HORDE_MATERIAL_ROWS][4]), "a material", error));
    horde_status status = horde_webgpu_make_group(gpu, &gpu->materials[index], HORDE_LAYOUT_MATERIAL, &bindings, error);
    wgpuBufferRelease(*uniforms);
    return status;
}
