/* Compiling the generated WGSL into pipelines, each when it is first needed. docs/shaders.md names the files. */
#include "webgpu/renderer.h"

#include "base/debug.h"

typedef struct shader_stage {
    WGPUShaderModule module;
    size_t constant_count; /* it is an error to set a constant that a module lacks */
} shader_stage;

static size_t find_source(const char *name) {
    size_t index = 0;
    while (horde_webgpu_sources[index].name && strcmp(horde_webgpu_sources[index].name, name) != 0) {
        index++;
    }
    HORDE_ASSERT(horde_webgpu_sources[index].name);
    return index;
}

WGPUShaderModule horde_webgpu_make_module(const horde_webgpu *gpu, const char *name) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = HORDE_WEBGPU_TEXT(horde_webgpu_sources[find_source(name)].text)};
    return wgpuDeviceCreateShaderModule(
        gpu->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain, .label = HORDE_WEBGPU_TEXT(name)});
}

static horde_status get_stage(horde_webgpu *gpu, const char *program, const char *ending, shader_stage *stage,
                              horde_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", program, ending);
    size_t index = find_source(name);
    HORDE_TRY(horde_webgpu_reserve(gpu, &gpu->modules, (index + 1) * sizeof *stage, error));
    shader_stage *kept = (shader_stage *)gpu->modules.items + index;
    if (!kept->module) {
        horde_webgpu_begin_check(gpu);
        *kept = (shader_stage){horde_webgpu_make_module(gpu, name),
                               strstr(horde_webgpu_sources[index].text, "@id(0)") != NULL};
        HORDE_TRY(horde_webgpu_end_check(gpu, name, error));
    }
    *stage = *kept;
    return HORDE_OK;
}

static horde_status make_kernel(horde_webgpu *gpu, horde_webgpu_pipeline *pipeline, const WGPUConstantEntry *shader,
                                horde_error *error) {
    static const char *const names[HORDE_KERNEL_COUNT] = {"cull",    "plan",     "list", "meshes",
                                                          "sprites", "surfaces", "keys", "pyramid"};
    uint32_t kernel = pipeline->key.layout;
    bool poses = kernel == HORDE_KERNEL_MESHES || kernel == HORDE_KERNEL_SURFACES;
    bool bones = poses && (pipeline->key.shader & HORDE_SHADER_BONES);
    shader_stage stage;
    HORDE_TRY(get_stage(gpu, names[kernel], bones ? "_bones.comp" : ".comp", &stage, error));
    horde_webgpu_begin_check(gpu);
    WGPUComputePipelineDescriptor desc = {
        .label = HORDE_WEBGPU_TEXT(names[kernel]),
        .layout = horde_webgpu_make_pipeline_layout(gpu, kernel),
        .compute = {NULL, stage.module, HORDE_WEBGPU_TEXT("main"), stage.constant_count, shader}};
    pipeline->compute = wgpuDeviceCreateComputePipeline(gpu->device, &desc);
    wgpuPipelineLayoutRelease(desc.layout);
    return horde_webgpu_end_check(gpu, "a compute pipeline", error);
}

static horde_status make_draw(horde_webgpu *gpu, horde_webgpu_pipeline *pipeline, const WGPUConstantEntry *shader,
                              horde_error *error) {
    static const char *const names[HORDE_SHADER_INTERFACE + 1] = {
        "mesh", "mesh_depth", "mesh_bones", "mesh_bones_depth", "sprite", "sprite_depth"};
    static const WGPUVertexAttribute attributes[] = {
        {.format = WGPUVertexFormat_Uint32, .shaderLocation = 0},
        {.format = WGPUVertexFormat_Uint32, .offset = offsetof(horde_vertex, animated), .shaderLocation = 1},
        {.format = WGPUVertexFormat_Float32x2, .offset = offsetof(horde_vertex, uv), .shaderLocation = 2},
        {.format = WGPUVertexFormat_Unorm16x4, .offset = offsetof(horde_vertex, color), .shaderLocation = 3}};
    static const WGPUVertexBufferLayout buffers[] = {
        {.stepMode = WGPUVertexStepMode_Vertex, .arrayStride = sizeof(horde_vertex), 3, &attributes[1]},
        {.stepMode = WGPUVertexStepMode_Instance, .arrayStride = sizeof(uint32_t), 1, &attributes[0]}};
    const horde_webgpu_key *key = &pipeline->key;
    bool indirect = key->layout == HORDE_LAYOUT_INDIRECT, depth = key->shader & HORDE_SHADER_DEPTH;
    const char *name = key->pixels ? "pixels" : names[key->shader & HORDE_SHADER_INTERFACE];
    shader_stage vertex, fragment;
    HORDE_TRY(get_stage(gpu, name, indirect && !key->pixels ? "_indirect.vert" : ".vert", &vertex, error));
    HORDE_TRY(get_stage(gpu, name, depth && key->pixels ? "_depth.frag" : ".frag", &fragment, error));

    WGPUStencilFaceState keep = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep, WGPUStencilOperation_Keep,
                                 WGPUStencilOperation_Keep};
    WGPUDepthStencilState depths = {.format = key->depth_format,
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = key->depth_compare,
                                    .stencilFront = keep,
                                    .stencilBack = keep,
                                    .depthBias = key->depth_bias,
                                    .depthBiasSlopeScale = key->depth_bias_slope_scale};
    WGPUColorTargetState target = {.format = key->color_format, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState shading = {
        NULL, fragment.module, HORDE_WEBGPU_TEXT("main"), fragment.constant_count, shader, depth ? 0 : 1, &target};
    horde_webgpu_begin_check(gpu);
    WGPURenderPipelineDescriptor desc = {
        .label = HORDE_WEBGPU_TEXT(name),
        .layout = horde_webgpu_make_pipeline_layout(gpu, key->layout),
        .vertex = {NULL, vertex.module, HORDE_WEBGPU_TEXT("main"), vertex.constant_count, shader,
                   key->pixels ? 0
                   : indirect  ? 1
                               : 2,
                   buffers},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = key->clockwise ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                      .cullMode = key->cull_back ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = &depths,
        .multisample = {.count = key->sample_count, .mask = UINT32_MAX},
        .fragment = key->shader & HORDE_SHADER_POSITIONS ? NULL : &shading};
    pipeline->render = wgpuDeviceCreateRenderPipeline(gpu->device, &desc);
    wgpuPipelineLayoutRelease(desc.layout);
    return horde_webgpu_end_check(gpu, "a pipeline for this pass", error);
}

horde_status horde_webgpu_get_pipeline(horde_webgpu *gpu, const horde_webgpu_key *key, horde_webgpu_pipeline *pipeline,
                                       horde_error *error) {
    HORDE_TRY(horde_webgpu_reserve(gpu, &gpu->pipelines, (gpu->pipeline_count + 1) * sizeof *pipeline, error));
    horde_webgpu_pipeline *kept = gpu->pipelines.items, *end = kept + gpu->pipeline_count;
    while (kept < end && memcmp((const char *)&kept->key, (const char *)key, sizeof *key) != 0) {
        kept++;
    }
    if (kept == end) {
        *kept = (horde_webgpu_pipeline){.key = *key};
        gpu->pipeline_count++;
        WGPUConstantEntry shader = {.key = HORDE_WEBGPU_TEXT("0"), .value = key->shader};
        HORDE_TRY((key->layout < HORDE_KERNEL_COUNT ? make_kernel : make_draw)(gpu, kept, &shader, error));
    }
    *pipeline = *kept;
    return HORDE_OK;
}

void horde_webgpu_drop_pipelines(horde_webgpu *gpu) {
    for (horde_webgpu_pipeline *pipelines = gpu->pipelines.items; gpu->pipeline_count > 0;) {
        horde_webgpu_pipeline *last = &pipelines[--gpu->pipeline_count];
        HORDE_WEBGPU_RELEASE(RenderPipeline, last->render);
        HORDE_WEBGPU_RELEASE(ComputePipeline, last->compute);
    }
    shader_stage *stages = gpu->modules.items;
    for (size_t index = 0; index < gpu->modules.bytes / sizeof *stages; index++) {
        HORDE_WEBGPU_RELEASE(ShaderModule, stages[index].module);
    }
    for (uint32_t layout = 0; layout < HORDE_LAYOUT_COUNT; layout++) {
        HORDE_WEBGPU_RELEASE(BindGroupLayout, gpu->layouts[layout]);
    }
    HORDE_WEBGPU_RELEASE(ComputePipeline, gpu->scatter);
}
