/* A crowd drawn with Vulkan 1.3, from horde.h and Horde's GLSL alone. upload.c, draw.c and shaders/ are what an engine
 * would add. example-vulkan FILE.horde PICTURE.png draws a few frames with no window, and saves the last. */
#include "renderer.h"
#include "scene.h"

#include <stb_image_write.h>
#include <stdio.h>

static VkRenderingAttachmentInfo cleared(const gpu_image *image, VkClearValue value) {
    return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = image->view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .clearValue = value};
}

static void begin_pass(const gpu_context *gpu, const gpu_image *color, const gpu_image *depth) {
    VkRenderingAttachmentInfo targets[] = {cleared(color, (VkClearValue){.color.float32 = {0, 0, 0, 1}}),
                                           cleared(depth, (VkClearValue){.depthStencil.depth = 1})};
    VkRenderingInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = {SCENE_WIDTH, SCENE_HEIGHT},
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &targets[0],
                            .pDepthAttachment = &targets[1]};
    vkCmdBeginRendering(gpu->commands, &pass);
    /* A negative height puts Y up, and keeps front faces counter-clockwise. */
    vkCmdSetViewport(gpu->commands, 0, 1, &(VkViewport){0, SCENE_HEIGHT, SCENE_WIDTH, -SCENE_HEIGHT, 0, 1});
    vkCmdSetScissor(gpu->commands, 0, 1, &pass.renderArea);
}

static bool save_picture(const gpu_context *gpu, const gpu_image *color, const char *path) {
    gpu_buffer pixels = {0};
    gpu_buffer_reserve(gpu, &pixels, (size_t)SCENE_WIDTH * SCENE_HEIGHT * 4);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {SCENE_WIDTH, SCENE_HEIGHT, 1}};
    vkCmdCopyImageToBuffer(gpu->commands, color->handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &copy);
    gpu_finish(gpu);
    bool saved = stbi_write_png(path, SCENE_WIDTH, SCENE_HEIGHT, 4, pixels.bytes, 0);
    if (!saved) {
        perror(path);
    }
    gpu_buffer_destroy(gpu, &pixels);
    return saved;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: example-vulkan FILE.horde PICTURE.png\n", stderr);
        return 2;
    }
    scene game;
    scene_create(&game, argv[1]);
    gpu_context gpu = gpu_create();
    gpu_image color = gpu_target_create(&gpu, GPU_COLOR_FORMAT, SCENE_WIDTH, SCENE_HEIGHT);
    gpu_image depth = gpu_target_create(&gpu, GPU_DEPTH_FORMAT, SCENE_WIDTH, SCENE_HEIGHT);
    renderer crowd = renderer_create(&gpu, game.asset);

    for (int step = 0; step < SCENE_STEPS; step++) {
        const horde_draw_list *list = scene_step(&game);
        printf("%zu bytes of tables uploaded, %u characters drawn\n", renderer_upload(&crowd, list), list->drawn);
        begin_pass(&gpu, &color, &depth);
        renderer_draw(&crowd, list);
        vkCmdEndRendering(gpu.commands);
        gpu_finish(&gpu);
    }
    bool saved = save_picture(&gpu, &color, argv[2]);

    renderer_destroy(&crowd);
    gpu_image_destroy(&gpu, &color);
    gpu_image_destroy(&gpu, &depth);
    gpu_destroy(&gpu);
    scene_destroy(&game);
    return saved ? 0 : 1;
}
