#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(bool succeeded, const char *what, WGPUStringView message) {
    if (!succeeded) {
        fprintf(stderr, "%s: %.*s\n", what, (int)message.length, message.data ? message.data : "");
        exit(EXIT_FAILURE);
    }
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message, void *result,
                       void *unused) {
    (void)unused;
    check(status == WGPURequestAdapterStatus_Success, "there is no WebGPU adapter", message);
    *(WGPUAdapter *)result = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice handle, WGPUStringView message, void *result,
                      void *unused) {
    (void)unused;
    check(status == WGPURequestDeviceStatus_Success, "there is no WebGPU device", message);
    *(WGPUDevice *)result = handle;
}

static void on_error(const WGPUDevice *handle, WGPUErrorType type, WGPUStringView message, void *first, void *second) {
    (void)handle, (void)type, (void)first, (void)second;
    check(false, "WebGPU failed", message);
}

/* wgpu-native ends the process when a device that has no such callback is lost. */
static void on_lost(const WGPUDevice *handle, WGPUDeviceLostReason reason, WGPUStringView message, void *first,
                    void *second) {
    (void)handle, (void)reason, (void)message, (void)first, (void)second;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *mapped, void *unused) {
    (void)unused;
    check(status == WGPUMapAsyncStatus_Success, "the picture could not be read", message);
    *(bool *)mapped = true;
}

device device_open(WGPUInstance instance, const WGPULimits *limits, bool compression) {
    device gpu = {.instance = instance};
    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        instance, &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance},
        (WGPURequestAdapterCallbackInfo){
            .mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_adapter, .userdata1 = &adapter});
    while (!adapter) {
        wgpuInstanceProcessEvents(instance);
    }
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    snprintf(gpu.name, sizeof gpu.name, "%.*s", (int)info.device.length, info.device.data);
    wgpuAdapterInfoFreeMembers(info);

    WGPULimits most = {0};
    wgpuAdapterGetLimits(adapter, &most);
    WGPUFeatureName blocks = WGPUFeatureName_TextureCompressionBC;
    WGPUDeviceDescriptor desc = {
        .requiredFeatureCount = compression && wgpuAdapterHasFeature(adapter, blocks),
        .requiredFeatures = &blocks,
        .requiredLimits = limits ? limits : &most,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_lost},
        .uncapturedErrorCallbackInfo.callback = on_error};
    wgpuAdapterRequestDevice(adapter, &desc,
                             (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                             .callback = on_device,
                                                             .userdata1 = &gpu.handle});
    while (!gpu.handle) {
        wgpuInstanceProcessEvents(instance);
    }
    wgpuAdapterRelease(adapter);
    gpu.queue = wgpuDeviceGetQueue(gpu.handle);
    return gpu;
}

void device_close(const device *gpu) {
    wgpuQueueRelease(gpu->queue);
    wgpuDeviceRelease(gpu->handle);
}

WGPUTexture device_texture(const device *gpu, WGPUTextureFormat format, uint32_t width, uint32_t height) {
    WGPUTextureDescriptor desc = {.usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding |
                                           WGPUTextureUsage_CopySrc,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {width, height, 1},
                                  .format = format,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    return wgpuDeviceCreateTexture(gpu->handle, &desc);
}

WGPURenderPassEncoder device_begin_pass(WGPUCommandEncoder encoder, WGPUTexture color, WGPUTexture depth) {
    WGPURenderPassColorAttachment colors = {.view = color ? wgpuTextureCreateView(color, NULL) : NULL,
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depths = {.view = wgpuTextureCreateView(depth, NULL),
                                                   .depthLoadOp = WGPULoadOp_Clear,
                                                   .depthStoreOp = WGPUStoreOp_Store,
                                                   .depthClearValue = 1};
    WGPURenderPassDescriptor desc = {
        .colorAttachmentCount = color != NULL, .colorAttachments = &colors, .depthStencilAttachment = &depths};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &desc);
    wgpuTextureViewRelease(depths.view);
    if (color) {
        wgpuTextureViewRelease(colors.view);
    }
    return pass;
}

void device_end_pass(WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

void device_submit(const device *gpu, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(gpu->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

void device_read(const device *gpu, WGPUTexture texture, void *pixels) {
    WGPUExtent3D size = {wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture), 1};
    size_t bytes = (size_t)4 * size.width * size.height;
    WGPUBufferDescriptor desc = {.usage = WGPUBufferUsage_CopyDst | WGPUBufferUsage_MapRead, .size = bytes};
    WGPUTexelCopyBufferInfo to = {.layout = {.bytesPerRow = 4 * size.width, .rowsPerImage = size.height},
                                  .buffer = wgpuDeviceCreateBuffer(gpu->handle, &desc)};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->handle, NULL);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &(WGPUTexelCopyTextureInfo){.texture = texture, .aspect = WGPUTextureAspect_All}, &to, &size);
    device_submit(gpu, encoder);
    bool mapped = false;
    wgpuBufferMapAsync(to.buffer, WGPUMapMode_Read, 0, bytes,
                       (WGPUBufferMapCallbackInfo){
                           .mode = WGPUCallbackMode_AllowProcessEvents, .callback = on_mapped, .userdata1 = &mapped});
    while (!mapped) {
        wgpuInstanceProcessEvents(gpu->instance);
    }
    memcpy(pixels, wgpuBufferGetConstMappedRange(to.buffer, 0, bytes), bytes);
    wgpuBufferRelease(to.buffer);
}
