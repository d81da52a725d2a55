/* A draw list into draw calls. */
#include "renderer.h"

static void bind(const renderer *self, uint32_t binding, const VkDescriptorBufferInfo *buffer,
                 const VkDescriptorImageInfo *image) {
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = binding_type(binding),
                                  .pImageInfo = image,
                                  .pBufferInfo = buffer};
    self->gpu->push_descriptors(self->gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines.layout, 0, 1,
                                &write);
}

static void push(const renderer *self, const void *values, uint32_t size) {
    vkCmdPushConstants(self->gpu->commands, self->pipelines.layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0, size, values);
}

static void draw_level(const renderer *self, const horde_batch *batch) {
    VkCommandBuffer commands = self->gpu->commands;
    const horde_level *level = &self->info->levels[batch->level];
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines.mesh);
    for (uint32_t index = 0; index < level->part_count; index++) {
        const horde_part *part = &self->info->parts[level->first_part + index];
        const horde_material *material = &self->info->materials[part->material];
        push(self, material, sizeof *material);
        for (uint32_t role = 0; role < 2; role++) {
            const texture *used = &self->textures[part->material][role];
            VkDescriptorImageInfo image = {used->sampler, used->image.view, VK_IMAGE_LAYOUT_GENERAL};
            bind(self, BINDING_BASE_TEXTURE + role, NULL, &image);
        }
        vkCmdSetCullMode(commands,
                         material->flags & HORDE_MATERIAL_DOUBLE_SIDED ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
        vkCmdDrawIndexed(commands, part->index_count, batch->count, part->first_index, 0, batch->first);
    }
}

static void draw_sprites(const renderer *self, const horde_batch *batch) {
    VkCommandBuffer commands = self->gpu->commands;
    uint32_t grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines.sprite);
    push(self, &grouped, sizeof grouped);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdDraw(commands, grouped ? 6 * HORDE_GROUP_SIZE : 6, batch->count, 0, batch->first);
}

void renderer_draw(const renderer *self, const horde_draw_list *list) {
    VkCommandBuffer commands = self->gpu->commands;
    for (uint32_t binding = 0; binding <= BINDING_CAMERA; binding++) {
        bind(self, binding, &(VkDescriptorBufferInfo){self->buffers[binding].handle, 0, VK_WHOLE_SIZE}, NULL);
    }
    VkBuffer streams[] = {self->entries.handle, self->vertices.handle};
    vkCmdBindVertexBuffers(commands, 0, 2, streams, (VkDeviceSize[]){0, 0});
    vkCmdBindIndexBuffer(commands, self->indices.handle, 0, VK_INDEX_TYPE_UINT32);
    for (uint32_t index = 0; index < list->batch_count; index++) {
        const horde_batch *batch = &list->batches[index];
        vkCmdSetFrontFace(commands, batch->mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        if (batch->level == HORDE_LEVEL_SPRITE || batch->level == HORDE_LEVEL_SPRITE_GROUPS) {
            draw_sprites(self, batch);
        } else {
            draw_level(self, batch);
        }
    }
}
