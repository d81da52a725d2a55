#include "renderer.h"

static const uint32_t mesh_vertex[] = {
#include "mesh_vertex.inc"
};
static const uint32_t mesh_bones_vertex[] = {
#include "mesh_bones_vertex.inc"
};
static const uint32_t mesh_fragment[] = {
#include "mesh_fragment.inc"
};
static const uint32_t sprite_vertex[] = {
#include "sprite_vertex.inc"
};
static const uint32_t sprite_fragment[] = {
#include "sprite_fragment.inc"
};

#define SHADER(code)                                                                                                   \
    ((VkShaderModuleCreateInfo){                                                                                       \
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof(code), .pCode = (code)})

/* Sprites use the first of each alone. */
static const VkVertexInputBindingDescription streams[] = {
    {0, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE},
    {1, sizeof(horde_vertex), VK_VERTEX_INPUT_RATE_VERTEX},
};
static const VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32_UINT, 0},
    {1, 1, VK_FORMAT_R32_UINT, offsetof(horde_vertex, animated)},
    {2, 1, VK_FORMAT_R32G32_SFLOAT, offsetof(horde_vertex, uv)},
    {3, 1, VK_FORMAT_R16G16B16A16_UNORM, offsetof(horde_vertex, color)},
};

static VkPipelineShaderStageCreateInfo stage_create(VkDevice device, VkShaderStageFlagBits kind,
                                                    VkShaderModuleCreateInfo code) {
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
    VK_CHECK(vkCreateShaderModule(device, &code, NULL, &stage.module));
    return stage;
}

static VkPipeline pipeline_create(VkDevice device, VkPipelineLayout layout, bool mesh, VkShaderModuleCreateInfo vertex,
                                  VkShaderModuleCreateInfo fragment) {
    VkPipelineShaderStageCreateInfo stages[] = {stage_create(device, VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                stage_create(device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &(VkFormat){GPU_COLOR_FORMAT},
                                             .depthAttachmentFormat = GPU_DEPTH_FORMAT};
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  .vertexBindingDescriptionCount = mesh ? 2 : 1,
                                                  .pVertexBindingDescriptions = streams,
                                                  .vertexAttributeDescriptionCount = mesh ? 4 : 1,
                                                  .pVertexAttributeDescriptions = attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = VK_TRUE,
                                                   .depthWriteEnable = VK_TRUE,
                                                   .depthCompareOp = VK_COMPARE_OP_LESS};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1,
                                                 .pAttachments =
                                                     &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                                 VK_DYNAMIC_STATE_FRONT_FACE};
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = 4,
                                                .pDynamicStates = changing};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = layout};
    VkPipeline pipeline;
    VK_CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
    return pipeline;
}

VkDescriptorType binding_type(uint32_t binding) {
    return binding < BINDING_CAMERA    ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : binding == BINDING_CAMERA ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                       : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

pipelines pipelines_create(VkDevice device, horde_store store) {
    pipelines made;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++) {
        bindings[binding] =
            (VkDescriptorSetLayoutBinding){binding, binding_type(binding), 1, VK_SHADER_STAGE_ALL_GRAPHICS, NULL};
    }
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                           .bindingCount = BINDING_COUNT,
                                           .pBindings = bindings};
    VK_CHECK(vkCreateDescriptorSetLayout(device, &set, NULL, &made.bindings));
    VkPushConstantRange material = {VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(horde_material)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &made.bindings,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &material};
    VK_CHECK(vkCreatePipelineLayout(device, &layout, NULL, &made.layout));
    made.mesh = pipeline_create(device, made.layout, true,
                                store == HORDE_STORE_BONES ? SHADER(mesh_bones_vertex) : SHADER(mesh_vertex),
                                SHADER(mesh_fragment));
    made.sprite = pipeline_create(device, made.layout, false, SHADER(sprite_vertex), SHADER(sprite_fragment));
    return made;
}

void pipelines_destroy(VkDevice device, pipelines *made) {
    vkDestroyPipeline(device, made->mesh, NULL);
    vkDestroyPipeline(device, made->sprite, NULL);
    vkDestroyPipelineLayout(device, made->layout, NULL);
    vkDestroyDescriptorSetLayout(device, made->bindings, NULL);
}
