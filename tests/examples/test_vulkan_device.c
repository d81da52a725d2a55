/* The Vulkan example says what it lacks. The functions here take the place of the loader's, and describe one device. */
#include "gpu.h"
#include "support/scratch.h"

#include <sys/wait.h>

static enum {
    NO_DRIVER,
    NO_DEVICE,
    OLD_VERSION,
    NO_PUSH_DESCRIPTORS,
    NO_GRAPHICS,
    NO_DEPTH_TEXTURES,
    NOTHING_LACKING
} fault;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *host, VkInstance *instance) {
    (void)info, (void)host;
    *instance = VK_NULL_HANDLE;
    return fault == NO_DRIVER ? VK_ERROR_INCOMPATIBLE_DRIVER : VK_SUCCESS;
}

/* The loader gives this error where drivers are installed, and none has its hardware. */
VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    (void)instance;
    *count = 1;
    *devices = VK_NULL_HANDLE;
    return fault == NO_DEVICE ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS;
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    (void)device;
    properties->apiVersion = fault == OLD_VERSION ? VK_API_VERSION_1_2 : VK_API_VERSION_1_3;
}

void vkGetPhysicalDeviceFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures *features) {
    (void)device;
    *features = (VkPhysicalDeviceFeatures){0};
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format, VkFormatProperties *properties) {
    (void)device, (void)format;
    properties->optimalTilingFeatures = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                        (fault == NO_DEPTH_TEXTURES ? 0 : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                              VkQueueFamilyProperties *families) {
    (void)device;
    *count = 1;
    families->queueFlags = fault == NO_GRAPHICS ? VK_QUEUE_COMPUTE_BIT : VK_QUEUE_GRAPHICS_BIT;
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                              VkExtensionProperties *extensions) {
    (void)device, (void)layer;
    *count = fault != NO_PUSH_DESCRIPTORS;
    *extensions = (VkExtensionProperties){VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, 1};
    return VK_SUCCESS;
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *host,
                        VkDevice *device) {
    (void)physical, (void)info, (void)host, (void)device;
    fputs("accepted", stderr);
    exit(1);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void what_is_lacking_is_named(void **state) {
    (void)state;
    static const char *const words[] = {"no Vulkan driver", "no device has",  "Vulkan 1.3", "VK_KHR_push_descriptor",
                                        "a graphics queue", "depth textures", "accepted"};
    for (fault = NO_DRIVER; fault <= NOTHING_LACKING; fault++) {
        fflush(NULL);
        pid_t child = fork();
        if (child == 0 && freopen("errors", "w", stderr)) {
            gpu_open();
        }
        int status = 0;
        require(child > 0 && waitpid(child, &status, 0) == child);
        assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
        char *errors = scratch_read("errors", NULL);
        assert_contains(errors, words[fault]);
        free(errors);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(what_is_lacking_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
