/* An asset goes to the GPU once, and a crowd by what changed. */
#include "renderer.h"

#include <stdlib.h>
#include <string.h>

static texture texture_create(const renderer *self, horde_texture source) {
    static const uint8_t white[] = {255, 255, 255, 255};
    static const VkSamplerAddressMode wraps[] = {
        [HORDE_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [HORDE_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [HORDE_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
    horde_image image = source.image == HORDE_NONE ? (horde_image){1, 1, white} : self->info->images[source.image];
    texture made = {.image = gpu_texture_create(self->gpu, image.pixels, image.width, image.height)};
    VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = source.nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wraps[source.wrap_u],
        .addressModeV = wraps[source.wrap_v],
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VK_CHECK(vkCreateSampler(self->gpu->device, &sampler, NULL, &made.sampler));
    return made;
}

renderer renderer_create(const gpu_context *gpu, const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    renderer self = {.gpu = gpu, .info = info, .pipelines = pipelines_create(gpu->device, info->store)};
    gpu_buffer_write(gpu, &self.vertices, info->vertices, info->vertex_count * sizeof *info->vertices);
    gpu_buffer_write(gpu, &self.indices, info->indices, info->index_count * sizeof *info->indices);
    self.textures = calloc(info->material_count, sizeof *self.textures);
    if (!self.textures) {
        abort();
    }
    for (uint32_t material = 0; material < info->material_count; material++) {
        self.textures[material][0] = texture_create(&self, info->materials[material].base_texture);
        self.textures[material][1] = texture_create(&self, info->materials[material].emissive_texture);
    }
    return self;
}

void renderer_destroy(renderer *self) {
    for (uint32_t material = 0; material < self->info->material_count; material++) {
        for (int role = 0; role < 2; role++) {
            gpu_image_destroy(self->gpu, &self->textures[material][role].image);
            vkDestroySampler(self->gpu->device, self->textures[material][role].sampler, NULL);
        }
    }
    free(self->textures);
    for (uint32_t binding = 0; binding <= BINDING_CAMERA; binding++) {
        gpu_buffer_destroy(self->gpu, &self->buffers[binding]);
    }
    gpu_buffer_destroy(self->gpu, &self->vertices);
    gpu_buffer_destroy(self->gpu, &self->indices);
    gpu_buffer_destroy(self->gpu, &self->entries);
    pipelines_destroy(self->gpu->device, &self->pipelines);
}

static size_t copy_range(gpu_buffer *buffer, const horde_table *table, horde_range range) {
    size_t texel = table->texel_words * sizeof(uint32_t);
    if (range.count) {
        memcpy(buffer->bytes + range.first * texel, (const char *)table->texels + range.first * texel,
               range.count * texel);
    }
    return range.count * texel;
}

static size_t upload_table(renderer *self, horde_crowd *crowd, horde_table_kind kind) {
    gpu_buffer *buffer = &self->buffers[kind];
    horde_table table = horde_crowd_get_table(crowd, kind);
    bool is_new = gpu_buffer_reserve(self->gpu, buffer, (size_t)table.capacity * table.texel_words * sizeof(uint32_t));
    size_t copied = is_new ? copy_range(buffer, &table, (horde_range){0, table.count}) : 0;
    horde_range ranges[64];
    for (size_t count = 64; count == 64;) {
        count = horde_crowd_take_changes(crowd, kind, ranges, 64);
        for (size_t i = 0; i < count && !is_new; i++) {
            copied += copy_range(buffer, &table, ranges[i]);
        }
    }
    return copied;
}

size_t renderer_upload(renderer *self, const horde_draw_list *list) {
    struct {
        uint32_t constants[HORDE_CONSTANT_ROWS][4];
        float view[16], projection[16];
    } camera;
    memcpy(camera.constants, list->constants, sizeof camera.constants);
    memcpy(camera.view, list->camera.view, sizeof camera.view);
    memcpy(camera.projection, list->camera.projection, sizeof camera.projection);
    gpu_buffer_write(self->gpu, &self->buffers[BINDING_CAMERA], &camera, sizeof camera);

    if (!self->entries.handle || self->list_version != list->version) {
        gpu_buffer_write(self->gpu, &self->entries, list->entries, list->entry_count * sizeof *list->entries);
        self->list_version = list->version;
    }
    size_t copied = 0;
    for (uint32_t kind = 0; kind < HORDE_TABLE_COUNT; kind++) {
        copied += upload_table(self, list->crowd, (horde_table_kind)kind);
    }
    return copied;
}
