/* A crowd drawn with Vulkan 1.3 through Horde's render layer. renderer.c is all that an engine would add.
 * example-vulkan FILE.horde PICTURE.png draws a few frames with no window, and saves the last. */
#include "renderer.h"
#include "scene.h"

#include <stb_image_write.h>

static VkRenderingAttachmentInfo cleared(const gpu_image *image, VkClearValue value) {
    return *INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                 .imageView = image ? image->view : VK_NULL_HANDLE, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                 .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = value);
}

/* Without `color`, this draws a shadow map. */
static void draw_pass(renderer *crowd, const scene *game, const gpu_image *color, const gpu_image *depth) {
    VkRenderingAttachmentInfo targets[] = {cleared(color, (VkClearValue){.color.float32 = {0, 0, 0, 1}}),
                                           cleared(depth, (VkClearValue){.depthStencil.depth = 1})};
    VkRect2D area = {.extent = {depth->extent.width, depth->extent.height}};
    vkCmdBeginRendering(gpu.commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = area, .layerCount = 1,
                                           .colorAttachmentCount = color != NULL, .pColorAttachments = &targets[0],
                                           .pDepthAttachment = &targets[1]));
    /* A negative height puts Y up in the picture. The shadow map keeps Vulkan's Y, and so has its winding flipped. */
    float width = (float)area.extent.width, height = (float)area.extent.height;
    vkCmdSetViewport(gpu.commands, 0, 1, &(VkViewport){0, color ? height : 0, width, color ? -height : height, 0, 1});
    vkCmdSetScissor(gpu.commands, 0, 1, &area);
    horde_pass_desc pass = {.depth_only = !color,
                            .flip_winding = !color,
                            .light = {.shadow_camera = &game->sun->camera, .depth_from_zero = true}};
    renderer_draw(crowd, color ? game->eye : game->sun, &pass);
    vkCmdEndRendering(gpu.commands);
    gpu_finish();
}

int main(int argc, char **argv) {
    CHECK(argc == 3, "usage: example-vulkan FILE.horde PICTURE.png");
    static scene game;
    scene_create(&game, argv[1]);
    gpu_open();
    gpu_image color = gpu_image_create(GPU_COLOR, SCENE_WIDTH, SCENE_HEIGHT, NULL);
    gpu_image depth = gpu_image_create(GPU_DEPTH, SCENE_WIDTH, SCENE_HEIGHT, NULL);
    gpu_image shadow_map = gpu_image_create(GPU_DEPTH, SCENE_SHADOW_SIDE, SCENE_SHADOW_SIDE, NULL);
    static renderer crowd;
    crowd = renderer_create(game.crowd, &shadow_map);
    for (int step = 0; step < SCENE_STEPS; step++) {
        scene_step(&game);
        size_t bytes = renderer_upload(&crowd, game.sun) + renderer_upload(&crowd, game.eye);
        printf("%zu bytes of tables uploaded, %u characters drawn\n", bytes, game.eye->drawn);
        draw_pass(&crowd, &game, NULL, &shadow_map);
        draw_pass(&crowd, &game, &color, &depth);
    }
    gpu_buffer pixels = gpu_buffer_create(NULL, (size_t)SCENE_WIDTH * SCENE_HEIGHT * 4);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = color.extent};
    vkCmdCopyImageToBuffer(gpu.commands, color.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &copy);
    gpu_finish();
    CHECK(stbi_write_png(argv[2], SCENE_WIDTH, SCENE_HEIGHT, 4, pixels.bytes, 0), "the picture could not be saved");
    return 0;
}
