#include "gpu.h"

#include <string.h>

struct gpu gpu;

/* Returns the device's graphics queue family, or -1 if it lacks something that the example needs. */
static int usable_family(VkPhysicalDevice physical) {
    static VkExtensionProperties extensions[1024];
    VkQueueFamilyProperties families[16];
    VkPhysicalDeviceProperties properties;
    VkFormatProperties depth;
    uint32_t extension_count = 1024, family_count = 16, can_push = 0;
    vkGetPhysicalDeviceProperties(physical, &properties);
    vkGetPhysicalDeviceFormatProperties(physical, GPU_DEPTH, &depth);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families);
    VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &extension_count, extensions));
    while (extension_count--) {
        can_push |= strcmp(extensions[extension_count].extensionName, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME) == 0;
    }
    int family = (int)family_count - 1;
    while (family >= 0 && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
        family--;
    }
    VkFormatFeatureFlags shadows = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    return properties.apiVersion >= VK_API_VERSION_1_3 && can_push && (depth.optimalTilingFeatures & shadows) == shadows
               ? family
               : -1;
}

void gpu_open(void) {
    VkInstance instance;
    VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    CHECK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
                           &instance) == VK_SUCCESS,
          "there is no Vulkan driver");
    VkPhysicalDevice devices[16];
    uint32_t count = 16;
    int family = -1;
    count = vkEnumeratePhysicalDevices(instance, &count, devices) < 0 ? 0 : count; /* drivers with no hardware fail */
    for (uint32_t index = 0; index < count && family < 0; index++) {
        family = usable_family(gpu.physical = devices[index]);
    }
    CHECK(family >= 0, "no device has Vulkan 1.3, VK_KHR_push_descriptor, a graphics queue and 32-bit depth textures");

    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(gpu.physical, &features);
    gpu.has_bc = features.textureCompressionBC;
    VkDeviceCreateInfo *device = INFO(
        VkDeviceCreateInfo, DEVICE_CREATE_INFO,
        .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = 1),
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = 1, .textureCompressionBC = gpu.has_bc},
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, NULL, 0, (uint32_t)family, 1, &(float){1}),
        .enabledExtensionCount = 1, .ppEnabledExtensionNames = &(const char *){VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME});
    VK_CHECK(vkCreateDevice(gpu.physical, device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, (uint32_t)family, 0, &gpu.queue);
    gpu.push_descriptors = (PFN_vkCmdPushDescriptorSetKHR)vkGetDeviceProcAddr(gpu.device, "vkCmdPushDescriptorSetKHR");

    VkCommandPool pool;
    VkCommandPoolCreateInfo *reusable =
        INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, .queueFamilyIndex = (uint32_t)family);
    VK_CHECK(vkCreateCommandPool(gpu.device, reusable, NULL, &pool));
    VkCommandBufferAllocateInfo *one =
        INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1);
    VK_CHECK(vkAllocateCommandBuffers(gpu.device, one, &gpu.commands));
    VK_CHECK(vkBeginCommandBuffer(gpu.commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, NULL)));
}

void gpu_finish(void) {
    VkMemoryBarrier *all = INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(gpu.commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, all, 0, NULL, 0, NULL);
    VK_CHECK(vkEndCommandBuffer(gpu.commands));
    VkSubmitInfo *submit = INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu.commands);
    VK_CHECK(vkQueueSubmit(gpu.queue, 1, submit, VK_NULL_HANDLE));
    VK_CHECK(vkQueueWaitIdle(gpu.queue));
    VK_CHECK(vkBeginCommandBuffer(gpu.commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, NULL)));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &kinds);
    VkMemoryAllocateInfo *info = INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    /* Vulkan guarantees a kind for each use here. */
    for (uint32_t kind = 0; !(needs.memoryTypeBits >> kind & 1) || (~kinds.memoryTypes[kind].propertyFlags & flags);) {
        info->memoryTypeIndex = ++kind;
    }
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(gpu.device, info, NULL, &memory));
    return memory;
}

gpu_buffer gpu_buffer_create(const void *bytes, size_t size) {
    VkBufferCreateInfo *info = INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size);
    info->usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    gpu_buffer buffer;
    VkMemoryRequirements needs;
    VK_CHECK(vkCreateBuffer(gpu.device, info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(gpu.device, buffer.handle, &needs);
    buffer.memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK_CHECK(vkBindBufferMemory(gpu.device, buffer.handle, buffer.memory, 0));
    VK_CHECK(vkMapMemory(gpu.device, buffer.memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer.bytes));
    if (bytes) {
        memcpy(buffer.bytes, bytes, size);
    }
    return buffer;
}

void gpu_buffer_destroy(gpu_buffer buffer) {
    vkDestroyBuffer(gpu.device, buffer.handle, NULL);
    vkFreeMemory(gpu.device, buffer.memory, NULL);
}

static VkOffset3D level_size(VkExtent3D full, uint32_t level) {
    return (VkOffset3D){(int32_t)(full.width >> level ? full.width >> level : 1),
                        (int32_t)(full.height >> level ? full.height >> level : 1), 1};
}

gpu_image gpu_image_create(VkFormat format, uint32_t width, uint32_t height, const horde_render_texture *texture) {
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    gpu_image image = {.extent = {width, height, 1}};
    VkImageSubresourceRange all = {format == GPU_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                   1};
    all.levelCount = texture ? texture->level_count : 1;
    VkImageCreateInfo *info = INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, NULL, 0, VK_IMAGE_TYPE_2D, format,
                                   image.extent, all.levelCount, 1, VK_SAMPLE_COUNT_1_BIT);
    info->usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (!texture) {
        info->usage |=
            format == GPU_DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    VkMemoryRequirements needs;
    VK_CHECK(vkCreateImage(gpu.device, info, NULL, &image.handle));
    vkGetImageMemoryRequirements(gpu.device, image.handle, &needs);
    VK_CHECK(vkBindImageMemory(gpu.device, image.handle, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    VkImageViewCreateInfo *view = INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, NULL, 0, image.handle,
                                       VK_IMAGE_VIEW_TYPE_2D, format, .subresourceRange = all);
    VK_CHECK(vkCreateImageView(gpu.device, view, NULL, &image.view));
    vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1,
                         INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .newLayout = general, .image = image.handle,
                              .subresourceRange = all));
    gpu_finish();
    /* A compressed texture brings all of its levels. Those of any other are made from the first. */
    uint32_t given = texture && texture->format != HORDE_IMAGE_RGBA ? all.levelCount : 1;
    for (uint32_t level = 0; texture && level < given; level++) {
        const horde_render_level *from = &texture->levels[level];
        gpu_buffer staging = gpu_buffer_create(from->data, from->size);
        VkBufferImageCopy copy = {.imageSubresource = {all.aspectMask, level, 0, 1},
                                  .imageExtent = {from->width, from->height, 1}};
        vkCmdCopyBufferToImage(gpu.commands, staging.handle, image.handle, general, 1, &copy);
        gpu_finish();
        gpu_buffer_destroy(staging);
    }
    for (uint32_t level = given; level < all.levelCount; level++) {
        VkImageBlit blit = {{all.aspectMask, level - 1, 0, 1},
                            {{0}, level_size(image.extent, level - 1)},
                            {all.aspectMask, level, 0, 1},
                            {{0}, level_size(image.extent, level)}};
        vkCmdBlitImage(gpu.commands, image.handle, general, image.handle, general, 1, &blit, VK_FILTER_LINEAR);
        gpu_finish();
    }
    return image;
}
