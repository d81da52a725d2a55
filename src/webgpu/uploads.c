/* Carrying out the render layer's uploads. The crowd's buffer is written by commands in the host's encoder, so that
 * each pass sees the crowd as it was prepared. A write through the queue would come before all of them. */
#include "webgpu/renderer.h"

enum {
    SCATTER_GROUP = 64
};

typedef struct uploader {
    horde_webgpu *gpu;
    WGPUCommandEncoder encoder;
    WGPUBuffer replaced; /* the crowd's old buffer, for the moves */
} uploader;

static horde_status make_scatter(horde_webgpu *gpu, horde_error *error) {
    horde_webgpu_begin_check(gpu);
    WGPUComputePipelineDescriptor desc = {
        .compute = {.module = horde_webgpu_make_module(gpu, "scatter"), .entryPoint = HORDE_WEBGPU_TEXT("main")}};
    gpu->scatter = wgpuDeviceCreateComputePipeline(gpu->device, &desc);
    wgpuShaderModuleRelease(desc.compute.module);
    return horde_webgpu_end_check(gpu, "the kernel that uploads changes", error);
}

static horde_status scatter(const uploader *self, const horde_upload *upload, horde_error *error) {
    horde_webgpu *gpu = self->gpu;
    HORDE_TRY(gpu->scatter ? HORDE_OK : make_scatter(gpu, error));
    WGPUBindGroupEntry entries[] = {{.binding = 0, .buffer = gpu->buffers[HORDE_BUFFER_CROWD], .size = WGPU_WHOLE_SIZE},
                                    {.binding = 1, .size = WGPU_WHOLE_SIZE}};
    HORDE_TRY(horde_webgpu_make_buffer(gpu, &entries[1].buffer, WGPUBufferUsage_Storage, upload->data, upload->size,
                                       "the crowd's changes", error));
    horde_webgpu_begin_check(gpu);
    WGPUBindGroupDescriptor desc = {
        .layout = wgpuComputePipelineGetBindGroupLayout(gpu->scatter, 0), .entryCount = 2, .entries = entries};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(gpu->device, &desc);
    horde_status status = horde_webgpu_end_check(gpu, "the crowd's changes", error);
    if (status == HORDE_OK) {
        WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(self->encoder, NULL);
        wgpuComputePassEncoderSetPipeline(pass, gpu->scatter);
        wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
        uint32_t count = (uint32_t)(upload->size / sizeof(horde_texel_change));
        wgpuComputePassEncoderDispatchWorkgroups(pass, (count + SCATTER_GROUP - 1) / SCATTER_GROUP, 1, 1);
        wgpuComputePassEncoderEnd(pass);
        wgpuComputePassEncoderRelease(pass);
    }
    wgpuBindGroupRelease(group);
    wgpuBindGroupLayoutRelease(desc.layout);
    wgpuBufferRelease(entries[1].buffer);
    return status;
}

static horde_status copy(const uploader *self, const horde_upload *upload, horde_error *error) {
    WGPUBuffer staging = NULL;
    HORDE_TRY(horde_webgpu_make_buffer(self->gpu, &staging, WGPUBufferUsage_CopySrc, upload->data, upload->size,
                                       "an upload", error));
    wgpuCommandEncoderCopyBufferToBuffer(self->encoder, staging, 0, self->gpu->buffers[upload->buffer], upload->offset,
                                         upload->size);
    wgpuBufferRelease(staging);
    return HORDE_OK;
}

static horde_status create(uploader *self, const horde_upload *upload, horde_error *error) {
    static const char *const names[] = {"the crowd",    "the asset's tables",   "the asset's frames",
                                        "the sprites",  "the asset's vertices", "the asset's indices",
                                        "a view's list"};
    const WGPUBufferUsage storage = WGPUBufferUsage_Storage;
    const WGPUBufferUsage usages[] = {storage | WGPUBufferUsage_CopySrc,
                                      storage,
                                      storage,
                                      storage,
                                      storage | WGPUBufferUsage_Vertex,
                                      WGPUBufferUsage_Index,
                                      WGPUBufferUsage_Vertex};
    WGPUBuffer *buffer = &self->gpu->buffers[upload->buffer];
    if (upload->buffer == HORDE_BUFFER_CROWD) {
        self->replaced = *buffer;
        *buffer = NULL;
    }
    uint32_t kind = upload->buffer < HORDE_BUFFER_LISTS ? upload->buffer : HORDE_BUFFER_LISTS;
    return horde_webgpu_make_buffer(self->gpu, buffer, usages[kind], upload->data, upload->size, names[kind], error);
}

static horde_status run_uploads(uploader *self, horde_error *error) {
    for (const horde_upload *upload; (upload = horde_renderer_next_upload(self->gpu->renderer));) {
        if (upload->kind == HORDE_UPLOAD_CREATE) {
            HORDE_TRY(create(self, upload, error));
        } else if (upload->kind == HORDE_UPLOAD_MOVE) {
            wgpuCommandEncoderCopyBufferToBuffer(self->encoder, self->replaced, upload->source,
                                                 self->gpu->buffers[upload->buffer], upload->offset, upload->size);
        } else {
            HORDE_TRY((upload->kind == HORDE_UPLOAD_SCATTER ? scatter : copy)(self, upload, error));
        }
    }
    return HORDE_OK;
}

horde_status horde_webgpu_upload(horde_webgpu *gpu, WGPUCommandEncoder encoder, horde_error *error) {
    if (gpu->asset_version != gpu->info->asset_version) {
        horde_webgpu_drop_asset(gpu);
        HORDE_TRY(horde_webgpu_make_textures(gpu, encoder, error));
        gpu->asset_version = gpu->info->asset_version;
    }
    uploader self = {.gpu = gpu, .encoder = encoder};
    horde_status status = run_uploads(&self, error);
    HORDE_WEBGPU_RELEASE(Buffer, self.replaced);
    return status;
}
