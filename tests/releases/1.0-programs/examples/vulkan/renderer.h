/* Draws one view of one crowd. */
#ifndef EXAMPLE_RENDERER_H
#define EXAMPLE_RENDERER_H

#include "gpu.h"

#include <horde/horde.h>

/* The tables come first, each at its horde_table_kind. */
enum {
    BINDING_CAMERA = HORDE_TABLE_COUNT,
    BINDING_BASE_TEXTURE,
    BINDING_EMISSIVE_TEXTURE,
    BINDING_COUNT
};

typedef struct pipelines {
    VkDescriptorSetLayout bindings;
    VkPipelineLayout layout;
    VkPipeline mesh, sprite;
} pipelines;

typedef struct texture {
    gpu_image image;
    VkSampler sampler;
} texture;

typedef struct renderer {
    const gpu_context *gpu;
    const horde_asset_info *info;
    pipelines pipelines;
    gpu_buffer vertices, indices, entries;
    gpu_buffer buffers[BINDING_CAMERA + 1];
    texture (*textures)[2]; /* base and emissive, for each material */
    uint32_t list_version;
} renderer;

/* pipelines.c */
VkDescriptorType binding_type(uint32_t binding);
pipelines pipelines_create(VkDevice device, horde_store store);
void pipelines_destroy(VkDevice device, pipelines *made);

/* upload.c */
renderer renderer_create(const gpu_context *gpu, const horde_asset *asset);
void renderer_destroy(renderer *self);
/* The GPU must be done with the frame before. Returns how many bytes of the tables it copied. */
size_t renderer_upload(renderer *self, const horde_draw_list *list);

/* draw.c */
void renderer_draw(const renderer *self, const horde_draw_list *list);

#endif
