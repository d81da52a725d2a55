/* A WebGPU device with no window: what any engine has already. Nothing here knows of Horde. */
#ifndef EXAMPLE_DEVICE_H
#define EXAMPLE_DEVICE_H

#include <horde/webgpu.h> /* finds webgpu.h */

typedef struct device {
    WGPUInstance instance;
    WGPUDevice handle;
    WGPUQueue queue;
    char name[128];
} device;

/* NULL `limits` are the adapter's own. These end the program if they fail, as does any uncaptured error. */
device device_open(WGPUInstance instance, const WGPULimits *limits, bool compression);
void device_close(const device *gpu);
WGPUTexture device_texture(const device *gpu, WGPUTextureFormat format, uint32_t width, uint32_t height);
/* Clears the textures to transparent black and to the far plane. `color` may be NULL. */
WGPURenderPassEncoder device_begin_pass(WGPUCommandEncoder encoder, WGPUTexture color, WGPUTexture depth);
void device_end_pass(WGPURenderPassEncoder pass);
/* Releases the encoder too. */
void device_submit(const device *gpu, WGPUCommandEncoder encoder);
/* Waits, and copies an RGBA8 texture whose width is a multiple of 64. */
void device_read(const device *gpu, WGPUTexture texture, void *pixels);

#endif
