/* Preparing one of the render layer's passes, and recording its draws. */
#include "webgpu/renderer.h"

#include "base/debug.h"

#include <math.h>

enum {
    PASSES_UNTIL_UNUSED = 256 /* a view that none of them was for gives its memory back */
};

static horde_status check_pass(const horde_webgpu *gpu, const horde_draw_list *list, const horde_webgpu_pass *pass,
                               horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(pass, "horde_webgpu_pass", error));
    HORDE_TRY(HORDE_CHECK_RESERVED(&pass->light, "horde_light", error));
    WGPUCompareFunction test = pass->depth_compare;
    if (pass->depth_format < WGPUTextureFormat_Depth16Unorm ||
        pass->depth_format > WGPUTextureFormat_Depth32FloatStencil8) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "depth_format takes the format of the pass's depth attachment");
    }
    if (test != WGPUCompareFunction_Undefined && test != WGPUCompareFunction_Less &&
        test != WGPUCompareFunction_LessEqual && test != WGPUCompareFunction_Greater &&
        test != WGPUCompareFunction_GreaterEqual) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "depth_compare takes Less, LessEqual, Greater or GreaterEqual");
    }
    if (!isfinite(pass->depth_bias_slope_scale)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "depth_bias_slope_scale is not finite");
    }
    if (pass->shadow_map && !pass->light.shadow_camera) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a shadow_map needs its light.shadow_camera");
    }
    return list->camera.path == HORDE_PATH_COMPUTE ? horde_webgpu_check_compute(gpu, pass, error) : HORDE_OK;
}

static const horde_pass *make_pass(horde_webgpu *gpu, const horde_draw_list *list, const horde_webgpu_pass *pass,
                                   horde_error *error) {
    horde_pass_desc desc = {.depth_only = pass->color_format == WGPUTextureFormat_Undefined,
                            .linear_output = pass->linear_output ||
                                             pass->color_format == WGPUTextureFormat_RGBA8UnormSrgb ||
                                             pass->color_format == WGPUTextureFormat_BGRA8UnormSrgb,
                            .flip_winding = pass->flip_winding,
                            .light = pass->light};
    /* The render layer takes row 0 of a shadow map to be at -1, and WebGPU draws it at +1. */
    horde_camera sun = pass->shadow_map ? *pass->light.shadow_camera : (horde_camera){0};
    for (int column = 0; column < 4; column++) {
        sun.projection[4 * column + 1] *= -1;
    }
    desc.light.shadow_camera = pass->shadow_map ? &sun : NULL;
    desc.light.depth_from_zero = true;
    return horde_renderer_pass(gpu->renderer, list, &desc, error);
}

static horde_status list_calls(horde_webgpu *gpu, horde_webgpu_view *view, const horde_pass *draws,
                               horde_webgpu_key key, horde_error *error) {
    HORDE_TRY(horde_webgpu_reserve(gpu, &view->calls, draws->draw_count * sizeof(horde_webgpu_call), error));
    horde_webgpu_call *calls = view->calls.items;
    for (uint32_t index = 0; index < draws->draw_count; index++) {
        const horde_draw *draw = &draws->draws[index];
        bool sprite = draw->material == HORDE_NONE;
        uint32_t material = sprite ? 0 : 1 + draw->material;
        key.shader = draw->shader;
        key.cull_back = draw->cull_back;
        /* Only culling and a double-sided material's lighting ask which side is the front. */
        key.clockwise = draw->clockwise && (draw->cull_back || (draw->shader & HORDE_SHADER_DOUBLE_SIDED));
        horde_webgpu_pipeline pipeline;
        HORDE_TRY(horde_webgpu_get_pipeline(gpu, &key, &pipeline, error));
        HORDE_TRY(horde_webgpu_need_material(gpu, material, draw->textures, draw->material_rows[0], error));
        calls[index] = (horde_webgpu_call){pipeline.render,      gpu->materials[material], draw->index_count,
                                           draw->instance_count, draw->first_index,        draw->first_instance};
    }
    view->call_count = draws->draw_count;
    view->triangles = draws->triangles;
    return HORDE_OK;
}

/* The renderer's place for a view. What the compute path kept there goes, unless it is still of use. */
static horde_webgpu_view *take_view(horde_webgpu *gpu, const horde_draw_list *list, const horde_pass *draws) {
    horde_webgpu_view *own = &gpu->views[draws->list_buffer - HORDE_BUFFER_LISTS];
    own->last_use = ++gpu->passes;
    for (horde_webgpu_view *view = gpu->views; view < gpu->views + HORDE_WEBGPU_VIEWS; view++) {
        bool stale = view == own ? view->view != list->view || list->camera.path != HORDE_PATH_COMPUTE
                                 : view->view == list->view || gpu->passes - view->last_use > PASSES_UNTIL_UNUSED;
        if (stale) {
            horde_webgpu_drop_view(view);
        }
    }
    own->view = list->view;
    own->version = list->version;
    own->pixel_pipeline = NULL;
    return own;
}

static horde_status prepare(horde_webgpu *gpu, WGPUCommandEncoder encoder, const horde_draw_list *list,
                            const horde_webgpu_pass *pass, horde_error *error) {
    HORDE_TRY(horde_webgpu_upload(gpu, encoder, error));
    const horde_pass *draws = make_pass(gpu, list, pass, error);
    if (!draws) {
        return error->status;
    }
    horde_webgpu_view *view = take_view(gpu, list, draws);
    bool computed = list->camera.path == HORDE_PATH_COMPUTE, shades = pass->color_format, rasterised = false;
    horde_webgpu_key key = {.layout = computed ? HORDE_LAYOUT_INDIRECT : HORDE_LAYOUT_DRAW,
                            .sample_count = pass->sample_count ? pass->sample_count : 1,
                            .color_format = pass->color_format,
                            .depth_format = pass->depth_format,
                            .depth_compare = pass->depth_compare ? pass->depth_compare : WGPUCompareFunction_LessEqual,
                            .depth_bias = pass->depth_bias,
                            .depth_bias_slope_scale = pass->depth_bias_slope_scale};
    HORDE_TRY(list_calls(gpu, view, draws, key, error));
    HORDE_TRY(horde_webgpu_make_buffer(gpu, &view->uniforms, WGPUBufferUsage_Uniform, draws->uniforms,
                                       draws->uniform_bytes, "a pass's uniforms", error));
    horde_webgpu_bindings bindings = {0};
    for (uint32_t buffer = 0; buffer < HORDE_DATA_BUFFERS; buffer++) {
        bindings.at[buffer].buffer = gpu->buffers[buffer];
    }
    bindings.at[HORDE_BIND_PASS].buffer = view->uniforms;
    bindings.at[HORDE_BIND_SHADOW_SAMPLER].sampler = gpu->shadow_sampler;
    bindings.at[HORDE_BIND_SHADOW_MAP].textureView = shades && pass->shadow_map ? pass->shadow_map : gpu->no_shadow;
    HORDE_TRY(computed ? horde_webgpu_run_compute(gpu, encoder, list, pass, view, &bindings, &rasterised, error)
                       : HORDE_OK);
    if (rasterised) {
        key.pixels = true;
        key.shader = gpu->info->crowd_shader | (shades ? 0 : HORDE_SHADER_DEPTH);
        key.depth_bias = 0; /* the kernels and this draw's shader apply it */
        key.depth_bias_slope_scale = 0;
        horde_webgpu_pipeline pipeline;
        HORDE_TRY(horde_webgpu_get_pipeline(gpu, &key, &pipeline, error));
        view->pixel_pipeline = pipeline.render;
    }
    return horde_webgpu_make_group(gpu, &view->group, key.layout, &bindings, error);
}

static uint64_t bytes_of(WGPUBuffer buffer) {
    return buffer ? wgpuBufferGetSize(buffer) : 0;
}

static uint64_t count_bytes(const horde_webgpu *gpu) {
    uint64_t bytes = gpu->info->gpu_bytes + bytes_of(gpu->clusters) + bytes_of(gpu->pyramid) + bytes_of(gpu->pixels);
    for (const horde_webgpu_view *view = gpu->views; view < gpu->views + HORDE_WEBGPU_VIEWS; view++) {
        bytes += bytes_of(view->state) + bytes_of(view->bins) + bytes_of(view->list) +
                 4 * (uint64_t)view->keys.width * view->keys.height +
                 16 * (uint64_t)view->surfaces.width * view->surfaces.height;
    }
    return bytes;
}

horde_status horde_webgpu_prepare(horde_webgpu *gpu, WGPUCommandEncoder encoder, const horde_draw_list *list,
                                  const horde_webgpu_pass *pass, horde_error *error) {
    HORDE_REQUIRE(gpu && encoder && list && pass, "the renderer, the encoder, the draw list or the pass", error);
    HORDE_TRY(check_pass(gpu, list, pass, error));
    HORDE_TRY(horde_renderer_upload(gpu->renderer, list, error));
    horde_error unread;
    HORDE_ZONE_BEGIN(webgpu_prepare);
    horde_status status = prepare(gpu, encoder, list, pass, error ? error : &unread);
    HORDE_ZONE_END(webgpu_prepare);
    if (status != HORDE_OK) {
        /* Any object may be invalid now, and the host may drop the encoder, so the next pass makes them all again. */
        horde_webgpu_drop_all(gpu);
        horde_renderer_reset(gpu->renderer);
        HORDE_TRY(horde_webgpu_check_device(gpu, error));
        return status;
    }
    gpu->stats.gpu_bytes = count_bytes(gpu);
    return HORDE_OK;
}

static void record_draws(const horde_webgpu *gpu, WGPURenderPassEncoder encoder, const horde_webgpu_view *view) {
    const horde_webgpu_call *calls = view->calls.items;
    wgpuRenderPassEncoderSetIndexBuffer(encoder, gpu->buffers[HORDE_BUFFER_INDICES],
                                        gpu->info->index_size == 2 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32, 0,
                                        WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetVertexBuffer(encoder, 0, gpu->buffers[HORDE_BUFFER_VERTICES], 0, WGPU_WHOLE_SIZE);
    if (!view->state) {
        wgpuRenderPassEncoderSetVertexBuffer(encoder, 1, gpu->buffers[HORDE_BUFFER_LISTS + (view - gpu->views)], 0,
                                             WGPU_WHOLE_SIZE);
        wgpuRenderPassEncoderSetBindGroup(encoder, 0, view->group, 0, NULL);
    }
    for (uint32_t index = 0; index < view->call_count; index++) {
        const horde_webgpu_call *call = &calls[index];
        wgpuRenderPassEncoderSetPipeline(encoder, call->pipeline);
        wgpuRenderPassEncoderSetBindGroup(encoder, 1, call->material, 0, NULL);
        if (view->state) {
            wgpuRenderPassEncoderSetBindGroup(encoder, 0, view->group, 1,
                                              &(uint32_t){index * HORDE_WEBGPU_NUMBER_STRIDE});
            wgpuRenderPassEncoderDrawIndexedIndirect(encoder, view->state,
                                                     sizeof(horde_compute_state) + index * sizeof(uint32_t[6]));
        } else {
            wgpuRenderPassEncoderDrawIndexed(encoder, call->index_count, call->instance_count, call->first_index, 0,
                                             call->first_instance);
        }
    }
    if (view->pixel_pipeline) {
        wgpuRenderPassEncoderSetPipeline(encoder, view->pixel_pipeline);
        wgpuRenderPassEncoderDrawIndirect(encoder, view->state, offsetof(horde_compute_state, pixel_draw));
    }
}

horde_status horde_webgpu_draw(horde_webgpu *gpu, WGPURenderPassEncoder encoder, const horde_draw_list *list,
                               horde_error *error) {
    HORDE_REQUIRE(gpu && encoder && list, "the renderer, the encoder or the draw list", error);
    const horde_webgpu_view *view = gpu->views, *end = gpu->views + HORDE_WEBGPU_VIEWS;
    while (view < end && (!view->group || view->view != list->view)) {
        view++;
    }
    if (view == end || list->crowd != gpu->crowd || view->version != list->version ||
        list->asset_version != gpu->asset_version) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the list is not prepared: call horde_webgpu_prepare first");
    }
    if (view->call_count) {
        record_draws(gpu, encoder, view);
        gpu->stats.draw_calls += view->call_count + (view->pixel_pipeline != NULL);
        gpu->stats.triangles += view->triangles;
    }
    return HORDE_OK;
}
