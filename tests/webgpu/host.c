#include "webgpu/host.h"

device gpu;

int host_open(void **state) {
    gpu = device_open(wgpuCreateInstance(NULL), NULL, true);
    return canvas_open(state);
}

int host_close(void **state) {
    device_close(&gpu);
    return canvas_close(state);
}

horde_camera depth_from_zero(horde_camera camera) {
    for (float *column = camera.projection; column < camera.projection + 16; column += 4) {
        column[2] = (column[2] + column[3]) / 2;
    }
    return camera;
}

static WGPUTextureView make_attachment(const device *on, WGPUTextureFormat format, uint32_t samples) {
    WGPUTexture texture =
        wgpuDeviceCreateTexture(on->handle, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment,
                                                                     .dimension = WGPUTextureDimension_2D,
                                                                     .size = {HOST_WIDTH, HOST_HEIGHT, 1},
                                                                     .format = format,
                                                                     .mipLevelCount = 1,
                                                                     .sampleCount = samples});
    WGPUTextureView view = wgpuTextureCreateView(texture, NULL);
    wgpuTextureRelease(texture);
    return view;
}

static WGPURenderPassEncoder begin_color(const device *on, WGPUCommandEncoder encoder, WGPUTexture color,
                                         const horde_webgpu_pass *pass) {
    uint32_t samples = pass->sample_count ? pass->sample_count : 1;
    WGPUTextureView view = wgpuTextureCreateView(color, NULL);
    WGPURenderPassColorAttachment colors = {.view =
                                                samples > 1 ? make_attachment(on, pass->color_format, samples) : view,
                                            .resolveTarget = samples > 1 ? view : NULL,
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depths = {.view = make_attachment(on, pass->depth_format, samples),
                                                   .depthLoadOp = WGPULoadOp_Clear,
                                                   .depthStoreOp = WGPUStoreOp_Store,
                                                   .depthClearValue =
                                                       pass->depth_compare != WGPUCompareFunction_Greater};
    WGPURenderPassEncoder begun = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){
                     .colorAttachmentCount = 1, .colorAttachments = &colors, .depthStencilAttachment = &depths});
    wgpuTextureViewRelease(depths.view);
    wgpuTextureViewRelease(colors.view);
    if (samples > 1) {
        wgpuTextureViewRelease(view);
    }
    return begun;
}

static const horde_draw_list *cull(horde_crowd *crowd, horde_view **view, horde_camera camera, horde_path path) {
    const horde_draw_list *list;
    camera.path = path;
    assert_made(*view = horde_view_create(crowd, &error));
    assert_made(list = horde_view_cull(*view, &camera, &error));
    return list;
}

/* Both views are prepared before either is drawn. */
horde_picture host_draw(const device *on, horde_webgpu *renderer, horde_crowd *crowd, const frame *host,
                        horde_webgpu_pass pass, horde_path path) {
    horde_camera eye = depth_from_zero(host->camera), sun = depth_from_zero(host->sun ? *host->sun : host->camera);
    for (int column = 0; pass.depth_compare == WGPUCompareFunction_Greater && column < 4; column++) {
        eye.projection[4 * column + 2] = eye.projection[4 * column + 3] - eye.projection[4 * column + 2];
    }
    for (int column = 0; pass.flip_winding && column < 4; column++) {
        eye.projection[4 * column + 1] *= -1;
        sun.projection[4 * column + 1] *= -1;
    }
    pass.color_format = pass.color_format ? pass.color_format : WGPUTextureFormat_RGBA8Unorm;
    pass.depth_format = pass.depth_format ? pass.depth_format : WGPUTextureFormat_Depth24Plus;
    pass.width = HOST_WIDTH;
    pass.height = HOST_HEIGHT;
    uint32_t side = (uint32_t)sun.height;
    WGPUTexture color = device_texture(on, pass.color_format, HOST_WIDTH, HOST_HEIGHT);
    WGPUTexture shadows = device_texture(on, WGPUTextureFormat_Depth24Plus, side, side);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(on->handle, NULL);
    horde_view *views[2] = {NULL, NULL};
    const horde_draw_list *seen = cull(crowd, &views[0], eye, path);
    const horde_draw_list *lit = host->sun ? cull(crowd, &views[1], sun, path) : NULL;
    if (lit) {
        horde_webgpu_pass casters = {0,
                                     WGPUTextureFormat_Depth24Plus,
                                     side,
                                     side,
                                     .flip_winding = pass.flip_winding,
                                     .depth_bias = 4,
                                     .depth_bias_slope_scale = 1.5F};
        assert_ok(horde_webgpu_prepare(renderer, encoder, lit, &casters, &error));
        pass.shadow_map = wgpuTextureCreateView(shadows, NULL);
        pass.light.shadow_camera = &sun;
    }
    assert_ok(horde_webgpu_prepare(renderer, encoder, seen, &pass, &error));
    if (lit) {
        WGPURenderPassEncoder casting = device_begin_pass(encoder, NULL, shadows);
        assert_ok(horde_webgpu_draw(renderer, casting, lit, &error));
        device_end_pass(casting);
        wgpuTextureViewRelease(pass.shadow_map);
    }
    WGPURenderPassEncoder shading = begin_color(on, encoder, color, &pass);
    assert_ok(horde_webgpu_draw(renderer, shading, seen, &error));
    device_end_pass(shading);
    device_submit(on, encoder);
    horde_picture picture;
    assert_ok(horde_picture_create(&picture, HOST_WIDTH, HOST_HEIGHT, &error));
    static uint8_t rows[HOST_HEIGHT][HOST_WIDTH * 4];
    device_read(on, color, rows);
    for (size_t y = 0; y < HOST_HEIGHT; y++) {
        memcpy(picture.pixels + y * sizeof *rows, rows[pass.flip_winding ? HOST_HEIGHT - 1 - y : y], sizeof *rows);
    }
    wgpuTextureRelease(color);
    wgpuTextureRelease(shadows);
    horde_view_destroy(views[0]);
    horde_view_destroy(views[1]);
    return picture;
}

horde_webgpu *renderer_of(horde_crowd *crowd, const device *on) {
    horde_webgpu *renderer;
    assert_made(renderer = horde_webgpu_create(crowd, on->handle, NULL, &error));
    return renderer;
}

frame frame_from_above(horde_camera *sun) {
    static const horde_viewpoint above = {.eye = {4, 9, 18}, .field_of_view = 40, .far = 200};
    if (sun) {
        *sun = horde_viewpoint_shadow_camera(&above, 1.5F, (float[]){0.45F, 0.75F, 0.5F}, 40, 256);
    }
    return (frame){.camera = horde_viewpoint_camera(&above, HOST_WIDTH, HOST_HEIGHT),
                   .sun = sun,
                   .size = {HOST_WIDTH, HOST_HEIGHT}};
}

void assert_alike(horde_picture truth, horde_picture picture, double least_decibels) {
    double decibels = horde_picture_psnr(&truth, &picture);
    int covered = covered_pixels(&truth), changed = changed_pixels(&truth, picture);
    print_message("%d of %d covered pixels differ; %.1f dB\n", changed, covered, decibels);
    assert_in_range(covered, 500, HOST_WIDTH * HOST_HEIGHT);
    assert_in_range(changed, 0, (unsigned)covered * 15 / 1000);
    assert_true(decibels >= least_decibels);
    horde_picture_destroy(&truth);
}

void assert_matches_gl(const fixture *scene, horde_webgpu *renderer, frame host) {
    for (horde_path path = HORDE_PATH_RASTER; path <= HORDE_PATH_COMPUTE; path++) {
        assert_alike(frame_draw(scene, &host, path),
                     host_draw(&gpu, renderer, scene->crowd, &host, (horde_webgpu_pass){.flip_winding = true}, path),
                     45);
    }
}
