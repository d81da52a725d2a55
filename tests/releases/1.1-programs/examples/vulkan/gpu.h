/* What any Vulkan engine already has, in its plainest form: one command buffer that is always recording, buffers that
 * stay mapped, and images that stay in the general layout. Any failure ends the program. */
#ifndef EXAMPLE_GPU_H
#define EXAMPLE_GPU_H

#include <horde/render.h>

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(ok, message) ((ok) ? (void)0 : (fprintf(stderr, "%s\n", message), exit(1)))
#define VK_CHECK(call) CHECK((call) >= 0, #call " failed")
/* A pointer to a Vulkan struct: INFO(VkSubmitInfo, SUBMIT_INFO, fields...). */
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define GPU_COLOR VK_FORMAT_R8G8B8A8_UNORM
#define GPU_DEPTH VK_FORMAT_D32_SFLOAT

extern struct gpu {
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    VkBool32 has_bc; /* it samples block-compressed textures */
    PFN_vkCmdPushDescriptorSetKHR push_descriptors;
} gpu;

typedef struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    char *bytes;
} gpu_buffer;

typedef struct gpu_image {
    VkImage handle;
    VkImageView view;
    VkExtent3D extent;
} gpu_image;

/* The device, and the images made on it, last as long as the program. */
void gpu_open(void);
/* Runs what was recorded, and waits for it. */
void gpu_finish(void);
/* `bytes` may be NULL. */
gpu_buffer gpu_buffer_create(const void *bytes, size_t size);
void gpu_buffer_destroy(gpu_buffer buffer);
/* A texture with its mipmaps or, if `texture` is NULL, a target. */
gpu_image gpu_image_create(VkFormat format, uint32_t width, uint32_t height, const horde_render_texture *texture);

#endif
