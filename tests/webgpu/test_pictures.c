/* horde-webgpu draws what horde-gl does, on each path. */
#include "webgpu/host.h"

enum {
    /* Decibels. Drawn upright, the flags' cut-outs get other noise than in OpenGL. */
    UPRIGHT = 27
};

static void meshes_sprites_and_shadows_follow_a_changing_crowd(void **state) {
    (void)state;
    horde_camera sun;
    fixture scene = varied_fixture(HORDE_STORE_VERTICES, &sun);
    horde_webgpu *renderer = renderer_of(scene.crowd, &gpu);
    frame host = frame_from_above(&sun);
    const horde_draw_list *list = fixture_cull(&scene, &host.camera);
    assert_true(list->batches[0].level < HORDE_LEVEL_SPRITE_GROUPS);
    assert_true(list->batches[list->batch_count - 1].level >= HORDE_LEVEL_SPRITE_GROUPS);
    assert_matches_gl(&scene, renderer, host);

    for (horde_path path = HORDE_PATH_RASTER; path <= HORDE_PATH_COMPUTE; path++) {
        assert_alike(frame_draw(&scene, &host, path),
                     host_draw(&gpu, renderer, scene.crowd, &host, (horde_webgpu_pass){0}, path), UPRIGHT);
    }
    frame unshadowed = frame_from_above(NULL);
    horde_picture truth = frame_draw(&scene, &host, HORDE_PATH_RASTER);
    assert_true(changed_pixels(&truth, frame_draw(&scene, &unshadowed, HORDE_PATH_RASTER)) > 1000);
    horde_picture_destroy(&truth);

    /* This outgrows the crowd's buffer, so what the GPU has is moved. */
    add_puppets(&scene, 2000, 60, 1);
    assert_matches_gl(&scene, renderer, host);

    test_random random = {2};
    for (uint32_t row = 0; row < VARIED_COUNT; row += 10) {
        play_one(scene.crowd, horde_crowd_get_id(scene.crowd, row), random_play(&random));
    }
    advance_by(scene.crowd, 0.2);
    uint64_t before = horde_webgpu_get_stats(renderer)->upload_bytes;
    assert_matches_gl(&scene, renderer, host);
    assert_in_range(horde_webgpu_get_stats(renderer)->upload_bytes - before, 100 * 64, 3000 * 64);

    /* A move from or to beyond a buffer's end is harmless in OpenGL, and fatal here. */
    for (uint32_t row = VARIED_COUNT; row < VARIED_COUNT + 2000; row++) {
        assert_ok(horde_crowd_remove(scene.crowd, horde_crowd_get_id(scene.crowd, row), &error));
    }
    assert_ok(horde_crowd_trim(scene.crowd, &error));
    assert_matches_gl(&scene, renderer, host);

    horde_asset *other = puppet_asset(&(puppet_desc){.sides = 5, .first_clip = 2});
    assert_ok(horde_crowd_set_asset(scene.crowd, other, NULL, &error));
    assert_matches_gl(&scene, renderer, host);
    horde_webgpu_destroy(renderer);
    fixture_destroy(&scene);
    horde_asset_destroy(other);
}

/* Random blocks: the column's colours, its normal map or its emission, and the flag's cut-out. */
static fixture compressed_fixture(uint32_t format) {
    puppet *model = puppet_create(NULL);
    const uint32_t formats[2] = {format, HORDE_IMAGE_BC3};
    test_random random = {format};
    for (size_t i = 0; i < sizeof model->pixels; i++) {
        ((uint8_t *)model->pixels)[i] = (uint8_t)random_below(&random, 256);
    }
    horde_material *column = &model->materials[0];
    column->base_texture.nearest = 1;
    *(format == HORDE_IMAGE_BC5 ? &column->normal_texture : &column->emissive_texture) = column->base_texture;
    column->base_texture.image = format == HORDE_IMAGE_BC5 ? HORDE_NONE : column->base_texture.image;
    column->emissive[0] = 0.25F;
    model->contents.image_formats = formats;
    model->contents.image_format_count = 2;
    horde_asset *asset;
    assert_made(asset = contents_open(&model->contents, &error));
    puppet_destroy(model);
    fixture scene = fixture_of(asset, NULL);
    spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    return scene;
}

static void textures_stay_compressed_where_the_device_allows(void **state) {
    (void)state;
    canvas_close(NULL);
    device plain = device_open(gpu.instance, NULL, false);
    assert_int_equal(canvas_open(NULL), 0);
    frame host = {.camera = horde_viewpoint_camera(
                      &(horde_viewpoint){.eye = {0, 1, 9}, .target = {0, 1, 0}, .span = 2.2F}, HOST_WIDTH, HOST_HEIGHT),
                  .size = {HOST_WIDTH, HOST_HEIGHT}};
    host.camera.full_detail = true;
    for (uint32_t format = HORDE_IMAGE_BC1; format <= HORDE_IMAGE_BC5; format += HORDE_IMAGE_BC5 - HORDE_IMAGE_BC1) {
        fixture scene = compressed_fixture(format);
        horde_webgpu *blocks = renderer_of(scene.crowd, &gpu), *decoded = renderer_of(scene.crowd, &plain);
        horde_picture picture =
            host_draw(&plain, decoded, scene.crowd, &host, (horde_webgpu_pass){0}, HORDE_PATH_RASTER);
        horde_picture truth = host_draw(&gpu, blocks, scene.crowd, &host, (horde_webgpu_pass){0}, HORDE_PATH_RASTER);
        assert_true(horde_picture_psnr(&truth, &picture) > 45);
        assert_true(horde_webgpu_get_stats(blocks)->gpu_bytes < horde_webgpu_get_stats(decoded)->gpu_bytes);
        assert_matches_gl(&scene, blocks, host);
        horde_picture_destroy(&picture);
        horde_picture_destroy(&truth);
        horde_webgpu_destroy(blocks);
        horde_webgpu_destroy(decoded);
        fixture_destroy(&scene);
    }
    device_close(&plain);
}

/* A depth texture whose upper half is at the near plane, and the rest at the far one. */
static WGPUTexture make_occluders(void) {
    static uint16_t depths[HOST_HEIGHT][HOST_WIDTH];
    memset(depths[HOST_HEIGHT / 2], 0xFF, sizeof depths / 2);
    WGPUTextureDescriptor desc = {.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {HOST_WIDTH, HOST_HEIGHT, 1},
                                  .format = WGPUTextureFormat_Depth16Unorm,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    WGPUTexelCopyTextureInfo to = {wgpuDeviceCreateTexture(gpu.handle, &desc), .aspect = WGPUTextureAspect_All};
    wgpuQueueWriteTexture(gpu.queue, &to, depths, sizeof depths,
                          &(WGPUTexelCopyBufferLayout){0, sizeof *depths, HOST_HEIGHT}, &desc.size);
    return to.texture;
}

static void other_targets_show_the_same_and_occluders_hide(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 300, 25, 4);
    horde_webgpu *renderer = renderer_of(scene.crowd, &gpu);
    frame host = frame_from_above(NULL);
    horde_webgpu_pass reversed = {WGPUTextureFormat_RGBA8UnormSrgb, WGPUTextureFormat_Depth32Float,
                                  .depth_compare = WGPUCompareFunction_Greater};
    assert_alike(frame_draw(&scene, &host, HORDE_PATH_COMPUTE),
                 host_draw(&gpu, renderer, scene.crowd, &host, reversed, HORDE_PATH_COMPUTE), UPRIGHT);

    horde_webgpu_pass smooth = {.sample_count = 4};
    assert_alike(host_draw(&gpu, renderer, scene.crowd, &host, smooth, HORDE_PATH_RASTER),
                 host_draw(&gpu, renderer, scene.crowd, &host, smooth, HORDE_PATH_COMPUTE), 45);

    horde_webgpu_pass hiding = {.occluders = make_occluders()};
    horde_picture truth = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
    horde_picture hidden = host_draw(&gpu, renderer, scene.crowd, &host, hiding, HORDE_PATH_COMPUTE);
    horde_picture far[] = {{HOST_WIDTH, 32, truth.pixels}, {HOST_WIDTH, 32, hidden.pixels}};
    assert_true(covered_pixels(&far[0]) > 500 && covered_pixels(&far[1]) < covered_pixels(&far[0]) / 4);
    size_t half = (size_t)HOST_WIDTH * HOST_HEIGHT * 2;
    memset(truth.pixels, 0, half);
    memset(hidden.pixels, 0, half);
    assert_alike(truth, hidden, UPRIGHT);
    wgpuTextureRelease(hiding.occluders);
    horde_webgpu_destroy(renderer);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_sprites_and_shadows_follow_a_changing_crowd),
        cmocka_unit_test(textures_stay_compressed_where_the_device_allows),
        cmocka_unit_test(other_targets_show_the_same_and_occluders_hide),
    };
    return cmocka_run_group_tests(tests, host_open, host_close);
}
