#include "gpu.h"

#include <string.h>

static VkDeviceMemory allocate(const gpu_context *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
    uint32_t kind = 0;
    /* Vulkan promises a kind for each use here. */
    while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & flags) != flags) {
        kind++;
    }
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = kind};
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

VkBool32 gpu_buffer_reserve(const gpu_context *gpu, gpu_buffer *buffer, size_t size) {
    if (buffer->handle && buffer->size >= size) {
        return VK_FALSE;
    }
    gpu_buffer_destroy(gpu, buffer);
    buffer->size = size ? size : 16; /* an empty table still needs a buffer to bind */
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VK_CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer->handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    buffer->memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK_CHECK(vkBindBufferMemory(gpu->device, buffer->handle, buffer->memory, 0));
    VK_CHECK(vkMapMemory(gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer->bytes));
    return VK_TRUE;
}

void gpu_buffer_write(const gpu_context *gpu, gpu_buffer *buffer, const void *bytes, size_t size) {
    gpu_buffer_reserve(gpu, buffer, size);
    if (size) {
        memcpy(buffer->bytes, bytes, size);
    }
}

void gpu_buffer_destroy(const gpu_context *gpu, gpu_buffer *buffer) {
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

static gpu_image image_create(const gpu_context *gpu, VkFormat format, VkExtent3D extent, uint32_t levels,
                              VkImageUsageFlags usage) {
    gpu_image image;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = extent,
        .mipLevels = levels,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VK_CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    image.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK_CHECK(vkBindImageMemory(gpu->device, image.handle, image.memory, 0));

    VkImageSubresourceRange all = {format == GPU_DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                                   0, levels, 0, 1};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = all};
    VK_CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    VkImageMemoryBarrier layout = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                   .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                   .image = image.handle,
                                   .subresourceRange = all};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &layout);
    return image;
}

gpu_image gpu_target_create(const gpu_context *gpu, VkFormat format, uint32_t width, uint32_t height) {
    return image_create(gpu, format, (VkExtent3D){width, height, 1}, 1,
                        format == GPU_DEPTH_FORMAT ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                   : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
}

static int32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? (int32_t)(side >> level) : 1;
}

gpu_image gpu_texture_create(const gpu_context *gpu, const uint8_t *pixels, uint32_t width, uint32_t height) {
    uint32_t levels = 1;
    while ((width | height) >> levels) {
        levels++;
    }
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {width, height, 1}};
    gpu_image image = image_create(gpu, VK_FORMAT_R8G8B8A8_SRGB, copy.imageExtent, levels,
                                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    gpu_buffer staging = {0};
    gpu_buffer_write(gpu, &staging, pixels, (size_t)width * height * 4);
    vkCmdCopyBufferToImage(gpu->commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    for (uint32_t level = 1; level < levels; level++) {
        VkImageBlit blit = {
            .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
            .srcOffsets[1] = {side_at(width, level - 1), side_at(height, level - 1), 1},
            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .dstOffsets[1] = {side_at(width, level), side_at(height, level), 1},
        };
        gpu_barrier(gpu);
        vkCmdBlitImage(gpu->commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                       &blit, VK_FILTER_LINEAR);
    }
    gpu_finish(gpu);
    gpu_buffer_destroy(gpu, &staging);
    return image;
}

void gpu_image_destroy(const gpu_context *gpu, gpu_image *image) {
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
}
