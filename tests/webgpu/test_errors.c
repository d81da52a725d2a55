/* Mistakes, small devices and lost ones are errors, and the renderer or a new one carries on after them. */
#include "support/counting_host.h"
#include "webgpu/host.h"

typedef struct game {
    horde_asset *asset;
    horde_crowd *crowd;
    horde_view *view;
    frame host;
} game;

static const horde_webgpu_pass usual = {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_Depth24Plus, .width = 64,
                                        .height = 64};

static game game_create(void) {
    game self = {.asset = puppet_asset(NULL), .host.camera = front_camera(4)};
    assert_made(self.crowd = horde_crowd_create(self.asset, NULL, &error));
    assert_made(self.view = horde_view_create(self.crowd, &error));
    spawn_one(self.crowd, (horde_spawn_desc){0});
    return self;
}

static void game_destroy(const game *self) {
    horde_view_destroy(self->view);
    horde_crowd_destroy(self->crowd);
    horde_asset_destroy(self->asset);
}

static const horde_draw_list *cull(const game *self, horde_path path) {
    horde_camera camera = depth_from_zero(self->host.camera);
    camera.path = path;
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(self->view, &camera, &error));
    return list;
}

/* Submitting shows that a refusal leaves the encoder valid. */
static horde_status prepare(const device *on, horde_webgpu *renderer, const horde_draw_list *list,
                            horde_webgpu_pass pass, horde_error *error) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(on->handle, NULL);
    horde_status status = horde_webgpu_prepare(renderer, encoder, list, &pass, error);
    device_submit(on, encoder);
    return status;
}

static void assert_draws(const device *on, horde_webgpu *renderer, const game *self) {
    horde_picture picture =
        host_draw(on, renderer, self->crowd, &self->host, (horde_webgpu_pass){0}, HORDE_PATH_RASTER);
    assert_in_range(covered_pixels(&picture), 1000, 3000);
    horde_picture_destroy(&picture);
}

static void mistakes_are_named(void **state) {
    (void)state;
    game self = game_create(), other = game_create();
    assert_refused(horde_webgpu_create(self.crowd, NULL, NULL, &error), HORDE_ERROR_ARGUMENT, "device");
    assert_refused(horde_webgpu_create(self.crowd, gpu.handle, &(horde_webgpu_desc){.reserved = {1}}, &error),
                   HORDE_ERROR_ARGUMENT, "zeroed");
    horde_webgpu *renderer = renderer_of(self.crowd, &gpu);
    WGPUTexture color = device_texture(&gpu, usual.color_format, 64, 64),
                depth = device_texture(&gpu, usual.depth_format, 64, 64);
    WGPUTextureView colors = wgpuTextureCreateView(color, NULL);
    const WGPUTextureFormat depths = usual.depth_format;
    const struct {
        horde_webgpu_pass pass;
        const char *words;
    } cases[] = {
        {{.depth_format = usual.color_format}, "depth_format"},
        {{0, depths, .depth_compare = WGPUCompareFunction_Always}, "depth_compare"},
        {{0, depths, .depth_bias_slope_scale = NAN}, "finite"},
        {{0, depths, .shadow_map = colors}, "shadow_camera"},
        {{0, depths, .height = 64}, "width"},
        {{0, depths, 64, 64, .occluders = color}, "depth texture"},
        {{0, depths, 64, 64, .occluders = depth, .x = 1}, "viewport"},
        {{0, depths, 64, 64, .reserved = {1}}, "zeroed"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        assert_refused(prepare(&gpu, renderer, cull(&self, HORDE_PATH_COMPUTE), cases[index].pass, &error),
                       HORDE_ERROR_ARGUMENT, cases[index].words);
    }
    const horde_draw_list *list = cull(&self, HORDE_PATH_RASTER), *foreign = cull(&other, HORDE_PATH_RASTER);
    assert_refused(prepare(&gpu, renderer, foreign, usual, &error), HORDE_ERROR_ARGUMENT, "another crowd");
    horde_webgpu_pass wrong = {usual.color_format, depths, .sample_count = 3};
    assert_refused(prepare(&gpu, renderer, list, wrong, &error), HORDE_ERROR_GRAPHICS, "pipeline");
    wrong =
        (horde_webgpu_pass){usual.color_format, depths, .shadow_map = colors, .light.shadow_camera = &self.host.camera};
    assert_refused(prepare(&gpu, renderer, list, wrong, &error), HORDE_ERROR_GRAPHICS, "textures");
    wrong = usual;
    wrong.occluders = device_texture(&gpu, depths, 64, 64);
    wgpuTextureDestroy(wrong.occluders);
    assert_refused(prepare(&gpu, renderer, cull(&self, HORDE_PATH_COMPUTE), wrong, &error), HORDE_ERROR_GRAPHICS,
                   "occluders");
    wgpuTextureRelease(wrong.occluders);
    list = cull(&self, HORDE_PATH_AUTO);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.handle, NULL);
    WGPURenderPassEncoder pass = device_begin_pass(encoder, color, depth);
    assert_refused(horde_webgpu_draw(renderer, pass, list, &error), HORDE_ERROR_ARGUMENT, "not prepared");
    horde_webgpu_pass sizeless = {usual.color_format, .depth_format = depths}; /* only the raster path takes this */
    assert_ok(prepare(&gpu, renderer, list, sizeless, &error));
    assert_refused(horde_webgpu_draw(renderer, pass, foreign, &error), HORDE_ERROR_ARGUMENT, "not prepared");
    device_end_pass(pass);
    device_submit(&gpu, encoder);
    assert_draws(&gpu, renderer, &self);
    wgpuTextureViewRelease(colors);
    wgpuTextureRelease(color);
    wgpuTextureRelease(depth);
    horde_webgpu_destroy(renderer);
    game_destroy(&self);
    game_destroy(&other);
}

static void a_small_device_is_told_what_it_lacks(void **state) {
    (void)state;
    game self = game_create();
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(gpu.handle, &limits);
    limits.maxStorageBuffersPerShaderStage = 3;
    device small = device_open(gpu.instance, &limits, false);
    assert_refused(horde_webgpu_create(self.crowd, small.handle, NULL, &error), HORDE_ERROR_UNSUPPORTED, "4 storage");
    device_close(&small);

    limits.maxStorageBuffersPerShaderStage = 4;
    limits.maxStorageBufferBindingSize = 1 << 20;
    small = device_open(gpu.instance, &limits, false);
    horde_webgpu *renderer = renderer_of(self.crowd, &small);
    assert_refused(prepare(&small, renderer, cull(&self, HORDE_PATH_COMPUTE), usual, &error), HORDE_ERROR_UNSUPPORTED,
                   "8 storage");
    assert_draws(&small, renderer, &self);
    for (int i = 0; i < 20000; i++) {
        spawn_one(self.crowd, (horde_spawn_desc){0});
    }
    assert_refused(prepare(&small, renderer, cull(&self, HORDE_PATH_RASTER), usual, &error), HORDE_ERROR_LIMIT,
                   "maxStorageBufferBindingSize");
    horde_webgpu_destroy(renderer);
    device_close(&small);
    game_destroy(&self);
}

static void a_crowd_outlives_a_lost_device(void **state) {
    (void)state;
    game self = game_create();
    device doomed = device_open(gpu.instance, NULL, false);
    horde_webgpu *renderers[2];
    for (int index = 0; index < 2; index++) {
        renderers[index] = renderer_of(self.crowd, &doomed);
    }
    assert_draws(&doomed, renderers[0], &self); /* the other has uploaded nothing */
    wgpuDeviceDestroy(doomed.handle);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(doomed.handle, NULL);
    for (int round = 0; round < 4; round++) {
        assert_refused(
            horde_webgpu_prepare(renderers[round % 2], encoder, cull(&self, (horde_path)(round / 2)), &usual, &error),
            HORDE_ERROR_GRAPHICS, "device is lost");
    }
    assert_refused(horde_webgpu_create(self.crowd, doomed.handle, NULL, &error), HORDE_ERROR_GRAPHICS,
                   "device is lost");
    wgpuCommandEncoderRelease(encoder);
    device_close(&doomed);
    horde_webgpu_destroy(renderers[0]);
    horde_webgpu_destroy(renderers[1]);
    renderers[0] = renderer_of(self.crowd, &gpu);
    assert_draws(&gpu, renderers[0], &self);
    horde_webgpu_destroy(renderers[0]);
    game_destroy(&self);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    game self = game_create();
    const horde_draw_list *list = cull(&self, HORDE_PATH_RASTER);
    host_counts counts = {.failed = true};
    for (size_t failing = 1; counts.failed; failing++) {
        counts = (host_counts){.fail_at = failing};
        horde_error error = {0};
        horde_webgpu *renderer =
            horde_webgpu_create(self.crowd, gpu.handle, &(horde_webgpu_desc){.host = counting_host(&counts)}, &error);
        horde_status status = renderer ? prepare(&gpu, renderer, list, usual, &error) : error.status;
        assert_int_equal(status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        horde_webgpu_destroy(renderer);
        wgpuInstanceProcessEvents(gpu.instance);
        assert_int_equal(counts.bytes, 0);
    }
    game_destroy(&self);
}

static void an_empty_crowd_draws_nothing(void **state) {
    (void)state;
    game self = game_create();
    assert_ok(horde_crowd_remove(self.crowd, horde_crowd_get_id(self.crowd, 0), &error));
    horde_webgpu *renderer = renderer_of(self.crowd, &gpu);
    for (horde_path path = HORDE_PATH_RASTER; path <= HORDE_PATH_COMPUTE; path++) {
        horde_picture picture = host_draw(&gpu, renderer, self.crowd, &self.host, (horde_webgpu_pass){0}, path);
        assert_int_equal(covered_pixels(&picture), 0);
        horde_picture_destroy(&picture);
    }
    horde_webgpu_destroy(renderer);
    game_destroy(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_small_device_is_told_what_it_lacks),
        cmocka_unit_test(a_crowd_outlives_a_lost_device),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(an_empty_crowd_draws_nothing),
    };
    gpu = device_open(wgpuCreateInstance(NULL), NULL, true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
