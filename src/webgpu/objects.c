/* Making buffers and images, and turning WebGPU's errors into Horde's before an invalid object reaches the host's
 * encoder: wgpu-native ends the process when such an encoder is submitted. */
#include "webgpu/renderer.h"

static void report(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message, void *self,
                   void *unused) {
    (void)unused;
    horde_webgpu *gpu = self;
    if (status == WGPUPopErrorScopeStatus_Success && type != WGPUErrorType_NoError && !gpu->reported.status) {
        size_t length = message.length < sizeof gpu->reported.message ? message.length : sizeof gpu->reported.message;
        horde_set_error(&gpu->reported, type == WGPUErrorType_OutOfMemory ? HORDE_ERROR_MEMORY : HORDE_ERROR_GRAPHICS,
                        "%.*s", (int)length, message.data ? message.data : "");
    }
    if (--gpu->open_reports == 0 && !gpu->device) {
        horde_host host = gpu->host;
        horde_free(&host, gpu, 1, sizeof *gpu);
    }
}

void horde_webgpu_begin_check(horde_webgpu *gpu) {
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_OutOfMemory);
}

horde_status horde_webgpu_end_check(horde_webgpu *gpu, const char *what, horde_error *error) {
    WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowProcessEvents, .callback = report, .userdata1 = gpu};
    gpu->open_reports += 2;
    wgpuDevicePopErrorScope(gpu->device, callback);
    wgpuDevicePopErrorScope(gpu->device, callback);
    horde_status status = gpu->reported.status;
    gpu->reported.status = HORDE_OK;
    if (status == HORDE_ERROR_MEMORY) {
        return HORDE_FAIL(error, status, "the GPU has no memory for %s", what);
    }
    return status ? HORDE_FAIL(error, status, "the GPU refused %s: %.900s", what, gpu->reported.message) : HORDE_OK;
}

/* WebGPU has no call that asks. But only a lost device refuses a write to a new buffer of one word. */
horde_status horde_webgpu_check_device(horde_webgpu *gpu, horde_error *error) {
    WGPUBuffer probe = NULL;
    horde_status status = horde_webgpu_make_buffer(gpu, &probe, 0, &(uint32_t){0}, 4, "a buffer", NULL);
    HORDE_WEBGPU_RELEASE(Buffer, probe);
    return status == HORDE_ERROR_GRAPHICS ? HORDE_FAIL(error, status, "the WebGPU device is lost") : HORDE_OK;
}

horde_status horde_webgpu_make_buffer(horde_webgpu *gpu, WGPUBuffer *buffer, WGPUBufferUsage usage, const void *data,
                                      uint64_t size, const char *what, horde_error *error) {
    HORDE_WEBGPU_RELEASE(Buffer, *buffer);
    uint64_t whole = size / 4 * 4, padded = (size + 3) / 4 * 4; /* writes come in words */
    bool bound = (usage & WGPUBufferUsage_Storage) && gpu->limits.maxStorageBufferBindingSize < padded;
    if (bound || gpu->limits.maxBufferSize < padded) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "%s would take %llu bytes: ask for a device with a larger %s", what,
                          (unsigned long long)padded, bound ? "maxStorageBufferBindingSize" : "maxBufferSize");
    }
    horde_webgpu_begin_check(gpu);
    *buffer = wgpuDeviceCreateBuffer(gpu->device, &(WGPUBufferDescriptor){.label = HORDE_WEBGPU_TEXT(what),
                                                                          .usage = usage | WGPUBufferUsage_CopyDst,
                                                                          .size = padded});
    if (data) {
        wgpuQueueWriteBuffer(gpu->queue, *buffer, 0, data, (size_t)whole);
        gpu->stats.upload_bytes += size;
    }
    if (data && whole < size) {
        uint32_t last = 0;
        memcpy(&last, (const char *)data + whole, (size_t)(size - whole));
        wgpuQueueWriteBuffer(gpu->queue, *buffer, whole, &last, sizeof last);
    }
    horde_status status = horde_webgpu_end_check(gpu, what, error);
    if (status != HORDE_OK) {
        HORDE_WEBGPU_RELEASE(Buffer, *buffer);
    }
    return status;
}

horde_status horde_webgpu_reserve_image(horde_webgpu *gpu, horde_webgpu_image *image, WGPUTextureFormat format,
                                        uint32_t width, uint32_t height, horde_error *error) {
    if (image->view && width <= image->width && height <= image->height) {
        return HORDE_OK;
    }
    HORDE_WEBGPU_RELEASE(TextureView, image->view);
    image->width = width > image->width ? width : image->width;
    image->height = height > image->height ? height : image->height;
    WGPUTextureDescriptor desc = {.usage = WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {image->width, image->height, 1},
                                  .format = format,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    horde_webgpu_begin_check(gpu);
    WGPUTexture texture = wgpuDeviceCreateTexture(gpu->device, &desc);
    image->view = wgpuTextureCreateView(texture, NULL);
    wgpuTextureRelease(texture);
    return horde_webgpu_end_check(gpu, "the compute path's textures", error);
}

horde_status horde_webgpu_reserve(horde_webgpu *gpu, horde_webgpu_array *array, size_t bytes, horde_error *error) {
    if (bytes <= array->bytes) {
        return HORDE_OK;
    }
    bytes += bytes / 2;
    char *items = horde_reallocate(&gpu->host, array->items, array->bytes, bytes);
    if (!items) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    memset(items + array->bytes, 0, bytes - array->bytes);
    *array = (horde_webgpu_array){items, bytes};
    return HORDE_OK;
}
