#include "renderer.h"

#include <string.h>

/* As horde_draw.glsl declares them: the data buffers, and then these. */
enum {
    BINDING_UNIFORMS = HORDE_DATA_BUFFERS,
    BINDING_TEXTURES,
    BINDING_SHADOW_MAP = BINDING_TEXTURES + HORDE_DRAW_TEXTURES,
    BINDING_COUNT
};

static VkDescriptorType binding_type(uint32_t binding) {
    return binding < BINDING_UNIFORMS   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : binding > BINDING_UNIFORMS ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                        : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

static VkPipelineShaderStageCreateInfo load_stage(const VkSpecializationInfo *shader, VkShaderStageFlagBits kind) {
    static uint32_t words[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/%u.%s.spv", SPIRV_DIR, *(const uint32_t *)shader->pData & HORDE_SHADER_INTERFACE,
             kind == VK_SHADER_STAGE_VERTEX_BIT ? "vert" : "frag");
    FILE *file = fopen(path, "rb");
    CHECK(file, "the compiled shaders are missing from " SPIRV_DIR);
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    VK_CHECK(vkCreateShaderModule(
        gpu.device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, NULL, 0, size, words), NULL, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, kind, module, "main",
                 shader);
}

#define STATE(Name, NAME, ...) INFO(VkPipeline##Name##StateCreateInfo, PIPELINE_##NAME##_STATE_CREATE_INFO, __VA_ARGS__)

static VkPipeline create_pipeline(VkPipelineLayout layout, uint32_t shader) {
    static const VkVertexInputBindingDescription streams[] = {{0, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE},
                                                              {1, sizeof(horde_vertex), VK_VERTEX_INPUT_RATE_VERTEX}};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32_UINT, 0},
        {1, 1, VK_FORMAT_R32_UINT, offsetof(horde_vertex, animated)},
        {2, 1, VK_FORMAT_R32G32_SFLOAT, offsetof(horde_vertex, uv)},
        {3, 1, VK_FORMAT_R16G16B16A16_UNORM, offsetof(horde_vertex, color)}};
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE};
    VkSpecializationInfo constant = {1, &(VkSpecializationMapEntry){0, 0, sizeof shader}, sizeof shader, &shader};
    VkPipelineShaderStageCreateInfo stages[] = {load_stage(&constant, VK_SHADER_STAGE_VERTEX_BIT),
                                                load_stage(&constant, VK_SHADER_STAGE_FRAGMENT_BIT)};
    uint32_t colors = !(shader & HORDE_SHADER_DEPTH), mesh = !(shader & HORDE_SHADER_SPRITE);
    VkGraphicsPipelineCreateInfo *info = INFO(
        VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = colors,
                      .pColorAttachmentFormats = &(VkFormat){GPU_COLOR}, .depthAttachmentFormat = GPU_DEPTH),
        .stageCount = 2, .pStages = stages, .layout = layout,
        .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, NULL, 0, 1 + mesh, streams, 1 + 3 * mesh, attributes),
        .pInputAssemblyState = STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
        .pMultisampleState = STATE(Multisample, MULTISAMPLE, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pDepthStencilState = STATE(DepthStencil, DEPTH_STENCIL, .depthTestEnable = 1, .depthWriteEnable = 1,
                                    .depthCompareOp = VK_COMPARE_OP_LESS),
        .pColorBlendState = STATE(ColorBlend, COLOR_BLEND, .attachmentCount = colors,
                                  .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}),
        .pDynamicState =
            INFO(VkPipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 4, dynamic));
    VkPipeline pipeline;
    VK_CHECK(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    return pipeline;
}

static VkDescriptorImageInfo sampled(VkImageView view, horde_texture how, VkBool32 shadow) {
    static const VkSamplerAddressMode wraps[] = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    VkSamplerCreateInfo *info =
        INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, NULL, 0, how.nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
             how.minify & HORDE_MINIFY_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
             how.minify & HORDE_MINIFY_NEAREST_MIPMAP ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
             wraps[how.wrap_u], wraps[how.wrap_v], .compareEnable = shadow, .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
             .maxLod = VK_LOD_CLAMP_NONE);
    VkDescriptorImageInfo image = {.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VK_CHECK(vkCreateSampler(gpu.device, info, NULL, &image.sampler));
    return image;
}

renderer renderer_create(horde_crowd *crowd, const gpu_image *shadow_map) {
    static const VkFormat formats[][2 /* linear, sRGB */] = {
        [HORDE_IMAGE_RGBA] = {GPU_COLOR, VK_FORMAT_R8G8B8A8_SRGB},
        [HORDE_IMAGE_BC1] = {VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC1_RGB_SRGB_BLOCK},
        [HORDE_IMAGE_BC3] = {VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK},
        [HORDE_IMAGE_BC5] = {VK_FORMAT_BC5_UNORM_BLOCK}};
    const uint32_t blocks = 1 << HORDE_IMAGE_BC1 | 1 << HORDE_IMAGE_BC3 | 1 << HORDE_IMAGE_BC5;
    horde_renderer_desc desc = {.image_formats = gpu.has_bc ? blocks : 0};
    horde_error error;
    renderer self = {.horde = horde_renderer_create(crowd, &desc, &error)};
    CHECK(self.horde, error.message);
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t index = 0; index < BINDING_COUNT; index++) {
        bindings[index] = (VkDescriptorSetLayoutBinding){index, binding_type(index), 1, VK_SHADER_STAGE_ALL, NULL};
    }
    VkDescriptorSetLayout set;
    VkDescriptorSetLayoutCreateInfo *pushed =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
             VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, BINDING_COUNT, bindings);
    VK_CHECK(vkCreateDescriptorSetLayout(gpu.device, pushed, NULL, &set));
    VkPushConstantRange material = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(float[HORDE_MATERIAL_ROWS][4])};
    VK_CHECK(vkCreatePipelineLayout(
        gpu.device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &set, 1, &material), NULL,
        &self.layout));

    const horde_renderer_info *info = horde_renderer_get_info(self.horde);
    self.pipelines = calloc(info->shader_count, sizeof(VkPipeline));
    self.textures = calloc(info->texture_count, sizeof *self.textures);
    CHECK(self.pipelines && self.textures, "out of memory");
    for (uint32_t index = 0; index < info->shader_count; index++) {
        self.pipelines[index] = create_pipeline(self.layout, info->shaders[index]);
    }
    for (uint32_t index = 0; index < info->texture_count; index++) {
        const horde_render_texture *texture = &info->textures[index];
        gpu_image image = gpu_image_create(formats[texture->format][texture->srgb], texture->image.width,
                                           texture->image.height, texture);
        self.textures[index] = sampled(image.view, texture->sampling, VK_FALSE);
    }
    self.shadow_map = sampled(shadow_map->view, (horde_texture){0, HORDE_WRAP_CLAMP, HORDE_WRAP_CLAMP, 0, 0}, VK_TRUE);
    return self;
}

size_t renderer_upload(renderer *self, const horde_draw_list *list) {
    horde_error error;
    CHECK(horde_renderer_upload(self->horde, list, &error) == HORDE_OK, error.message);
    size_t copied = 0;
    for (const horde_upload *upload; (upload = horde_renderer_next_upload(self->horde));) {
        gpu_buffer *buffer = &self->buffers[upload->buffer];
        if (upload->kind == HORDE_UPLOAD_CREATE) {
            gpu_buffer_destroy(*buffer);
            *buffer = gpu_buffer_create(upload->data, upload->size);
        } else {
            memcpy(buffer->bytes + upload->offset, upload->data, upload->size);
        }
        copied += upload->data ? upload->size : 0;
    }
    return copied;
}

static void bind(const renderer *self, uint32_t binding, const gpu_buffer *buffer, const VkDescriptorImageInfo *image) {
    VkDescriptorBufferInfo whole = {buffer ? buffer->handle : VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
    gpu.push_descriptors(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->layout, 0, 1,
                         INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstBinding = binding, 0, 1,
                              binding_type(binding), image, &whole));
}

void renderer_draw(renderer *self, const horde_draw_list *list, const horde_pass_desc *desc) {
    horde_error error;
    const horde_pass *pass = horde_renderer_pass(self->horde, list, desc, &error);
    CHECK(pass, error.message);
    gpu_buffer_destroy(self->uniforms);
    self->uniforms = gpu_buffer_create(pass->uniforms, pass->uniform_bytes);
    for (uint32_t binding = 0; binding <= BINDING_UNIFORMS; binding++) {
        bind(self, binding, binding == BINDING_UNIFORMS ? &self->uniforms : &self->buffers[binding], NULL);
    }
    bind(self, BINDING_SHADOW_MAP, NULL, &self->shadow_map);
    vkCmdBindIndexBuffer(gpu.commands, self->buffers[HORDE_BUFFER_INDICES].handle, 0,
                         horde_renderer_get_info(self->horde)->index_size == 2 ? VK_INDEX_TYPE_UINT16
                                                                               : VK_INDEX_TYPE_UINT32);
    VkBuffer streams[] = {self->buffers[pass->list_buffer].handle, self->buffers[HORDE_BUFFER_VERTICES].handle};
    for (const horde_draw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines[draw->program]);
        vkCmdBindVertexBuffers(gpu.commands, 0, 2, streams, (VkDeviceSize[]){0, 0});
        for (uint32_t role = 0; role < HORDE_DRAW_TEXTURES; role++) {
            bind(self, BINDING_TEXTURES + role, NULL, &self->textures[draw->textures[role]]);
        }
        vkCmdPushConstants(gpu.commands, self->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof draw->material_rows,
                           draw->material_rows);
        vkCmdSetCullMode(gpu.commands, draw->cull_back ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
        vkCmdSetFrontFace(gpu.commands, draw->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        vkCmdDrawIndexed(gpu.commands, draw->index_count, draw->instance_count, draw->first_index, 0,
                         draw->first_instance);
    }
}
