/* What any Vulkan engine already has, in its plainest form: one command buffer that is always recording, buffers that
 * stay mapped, and images that stay in the general layout. Any failure ends the program. */
#ifndef EXAMPLE_GPU_H
#define EXAMPLE_GPU_H

#include <vulkan/vulkan.h>

#define VK_CHECK(call) gpu_check(call, #call)
#define GPU_COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define GPU_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct gpu_context {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    PFN_vkCmdPushDescriptorSetKHR push_descriptors;
} gpu_context;

typedef struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    char *bytes;
    size_t size;
} gpu_buffer;

typedef struct gpu_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} gpu_image;

/* device.c */
void gpu_check(VkResult result, const char *call);
gpu_context gpu_create(void);
void gpu_destroy(gpu_context *gpu);
/* Later commands, and the CPU, see all that earlier ones wrote. */
void gpu_barrier(const gpu_context *gpu);
/* Runs what was recorded, and waits for it. */
void gpu_finish(const gpu_context *gpu);

/* memory.c */
/* Makes `buffer`, which starts zeroed, hold `size` bytes. Returns true if it is a new and empty one. */
VkBool32 gpu_buffer_reserve(const gpu_context *gpu, gpu_buffer *buffer, size_t size);
void gpu_buffer_write(const gpu_context *gpu, gpu_buffer *buffer, const void *bytes, size_t size);
void gpu_buffer_destroy(const gpu_context *gpu, gpu_buffer *buffer);
gpu_image gpu_target_create(const gpu_context *gpu, VkFormat format, uint32_t width, uint32_t height);
/* From sRGB pixels, with mipmaps. */
gpu_image gpu_texture_create(const gpu_context *gpu, const uint8_t *pixels, uint32_t width, uint32_t height);
void gpu_image_destroy(const gpu_context *gpu, gpu_image *image);

#endif
