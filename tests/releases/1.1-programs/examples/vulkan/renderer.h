/* Horde's render layer on Vulkan, for one crowd whose asset stays the same. */
#ifndef EXAMPLE_RENDERER_H
#define EXAMPLE_RENDERER_H

#include "gpu.h"

#include <horde/render.h>

typedef struct renderer {
    horde_renderer *horde;
    gpu_buffer buffers[HORDE_BUFFER_COUNT], uniforms;
    VkPipelineLayout layout;
    VkPipeline *pipelines;           /* for each of the asset's shaders */
    VkDescriptorImageInfo *textures; /* for each of its textures */
    VkDescriptorImageInfo shadow_map;
} renderer;

renderer renderer_create(horde_crowd *crowd, const gpu_image *shadow_map);
/* For both of these, the GPU must be done with what was drawn before. This one returns the bytes that it copied. */
size_t renderer_upload(renderer *self, const horde_draw_list *list);
void renderer_draw(renderer *self, const horde_draw_list *list, const horde_pass_desc *desc);

#endif
