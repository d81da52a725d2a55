/* Which bindings each program has, and bind groups of them. */
#include "webgpu/renderer.h"

#define DATA(name) (1U << HORDE_BUFFER_##name)
#define BIT(name) (1U << HORDE_BIND_##name)
#define KERNEL (BIT(COMPUTE) | BIT(NUMBER))
#define POSES (KERNEL | BIT(PASS) | DATA(CROWD) | DATA(ASSET) | BIT(STATE))
#define RASTERISER (POSES | BIT(LIST) | BIT(PIXELS) | BIT(KEY_IMAGE))
#define DRAW                                                                                                           \
    (DATA(CROWD) | DATA(ASSET) | DATA(FRAMES) | DATA(SPRITES) | BIT(PASS) | BIT(SHADOW_SAMPLER) | BIT(SHADOW_MAP))

/* A stage may have only eight storage buffers, so one layout cannot serve all. */
static const uint32_t members[HORDE_LAYOUT_COUNT] = {
    [HORDE_KERNEL_CULL] = POSES | BIT(BINS) | BIT(PYRAMID),
    [HORDE_KERNEL_PLAN] = KERNEL | BIT(STATE) | BIT(LIST) | BIT(CLUSTERS),
    [HORDE_KERNEL_LIST] = POSES | BIT(BINS) | BIT(LIST),
    [HORDE_KERNEL_MESHES] = RASTERISER | DATA(FRAMES) | BIT(CLUSTERS),
    [HORDE_KERNEL_SPRITES] = RASTERISER | DATA(SPRITES) | BIT(SURFACE_IMAGE),
    [HORDE_KERNEL_SURFACES] = RASTERISER | DATA(FRAMES) | BIT(CLUSTERS) | BIT(VERTICES) | BIT(SURFACE_IMAGE),
    [HORDE_KERNEL_KEYS] = KERNEL | BIT(PIXELS) | BIT(KEY_IMAGE),
    [HORDE_KERNEL_PYRAMID] = KERNEL | BIT(PYRAMID) | BIT(OCCLUDERS),
    [HORDE_LAYOUT_DRAW] = DRAW,
    [HORDE_LAYOUT_INDIRECT] = DRAW | KERNEL | BIT(LIST) | BIT(KEYS) | BIT(SURFACES),
    [HORDE_LAYOUT_MATERIAL] = BIT(MATERIAL) | 15U << HORDE_BIND_SAMPLERS | 15U << HORDE_BIND_TEXTURES,
};

static WGPUBindGroupLayoutEntry describe(uint32_t layout, uint32_t binding) {
    WGPUBindGroupLayoutEntry entry = {.binding = binding};
    entry.visibility = layout < HORDE_KERNEL_COUNT       ? WGPUShaderStage_Compute
                       : layout == HORDE_LAYOUT_MATERIAL ? WGPUShaderStage_Fragment | WGPUShaderStage_Compute
                                                         : WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    uint32_t bit = 1U << binding, written = BIT(BINS) | BIT(PYRAMID) | BIT(PIXELS);
    written |= layout <= HORDE_KERNEL_LIST ? BIT(LIST) | BIT(STATE) : 0;
    if (bit & (BIT(PASS) | BIT(MATERIAL) | KERNEL)) {
        entry.buffer.type = WGPUBufferBindingType_Uniform;
        entry.buffer.hasDynamicOffset = bit == BIT(NUMBER);
    } else if (binding >= HORDE_BIND_SAMPLERS && binding <= HORDE_BIND_SHADOW_SAMPLER) {
        entry.sampler.type =
            bit == BIT(SHADOW_SAMPLER) ? WGPUSamplerBindingType_Comparison : WGPUSamplerBindingType_Filtering;
    } else if (bit & (BIT(KEY_IMAGE) | BIT(SURFACE_IMAGE))) {
        bool keys = bit == BIT(KEY_IMAGE);
        entry.storageTexture.access = keys ? WGPUStorageTextureAccess_ReadWrite : WGPUStorageTextureAccess_WriteOnly;
        entry.storageTexture.format = keys ? WGPUTextureFormat_R32Uint : WGPUTextureFormat_RGBA32Uint;
        entry.storageTexture.viewDimension = WGPUTextureViewDimension_2D;
    } else if ((binding >= HORDE_BIND_TEXTURES && binding <= HORDE_BIND_SHADOW_MAP) ||
               binding >= HORDE_BIND_OCCLUDERS) {
        entry.texture.sampleType = bit == BIT(SHADOW_MAP)       ? WGPUTextureSampleType_Depth
                                   : bit == BIT(OCCLUDERS)      ? WGPUTextureSampleType_UnfilterableFloat
                                   : binding >= HORDE_BIND_KEYS ? WGPUTextureSampleType_Uint
                                                                : WGPUTextureSampleType_Float;
        entry.texture.viewDimension = WGPUTextureViewDimension_2D;
    } else {
        entry.buffer.type = bit & written ? WGPUBufferBindingType_Storage : WGPUBufferBindingType_ReadOnlyStorage;
    }
    return entry;
}

static WGPUBindGroupLayout get_layout(horde_webgpu *gpu, uint32_t layout) {
    if (!gpu->layouts[layout]) {
        WGPUBindGroupLayoutEntry entries[HORDE_BIND_COUNT];
        WGPUBindGroupLayoutDescriptor desc = {.entries = entries};
        for (uint32_t binding = 0; binding < HORDE_BIND_COUNT; binding++) {
            if (members[layout] >> binding & 1) {
                entries[desc.entryCount++] = describe(layout, binding);
            }
        }
        gpu->layouts[layout] = wgpuDeviceCreateBindGroupLayout(gpu->device, &desc);
    }
    return gpu->layouts[layout];
}

WGPUPipelineLayout horde_webgpu_make_pipeline_layout(horde_webgpu *gpu, uint32_t layout) {
    WGPUBindGroupLayout groups[] = {get_layout(gpu, layout), get_layout(gpu, HORDE_LAYOUT_MATERIAL)};
    return wgpuDeviceCreatePipelineLayout(
        gpu->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 2, .bindGroupLayouts = groups});
}

horde_status horde_webgpu_make_group(horde_webgpu *gpu, WGPUBindGroup *group, uint32_t layout,
                                     const horde_webgpu_bindings *bindings, horde_error *error) {
    WGPUBindGroupEntry entries[HORDE_BIND_COUNT];
    WGPUBindGroupDescriptor desc = {.entries = entries};
    for (uint32_t binding = 0; binding < HORDE_BIND_COUNT; binding++) {
        if (members[layout] >> binding & 1) {
            WGPUBindGroupEntry *entry = &entries[desc.entryCount++];
            *entry = bindings->at[binding];
            entry->binding = binding;
            entry->size = binding == HORDE_BIND_NUMBER ? 16 : WGPU_WHOLE_SIZE;
        }
    }
    HORDE_WEBGPU_RELEASE(BindGroup, *group);
    horde_webgpu_begin_check(gpu);
    desc.layout = get_layout(gpu, layout);
    *group = wgpuDeviceCreateBindGroup(gpu->device, &desc);
    return horde_webgpu_end_check(gpu, "a pass's textures or buffers", error);
}
