/* A Vulkan example on lavapipe, under the validation layer, against the same scene drawn by horde-gl. */
#include "examples/example.h"
#include "examples/vulkan_scene.h"
#include "stage/context.h"

#include <glob.h>

static void assert_covers_everything(const horde_draw_list *list) {
    uint32_t levels = 0, mirrored = 0, sprites = 0, grouped = 0;
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        levels += batch->level < HORDE_LEVEL_SPRITE_GROUPS && !batch->mirrored;
        mirrored += batch->mirrored;
        sprites += batch->level == HORDE_LEVEL_SPRITE;
        grouped += batch->level == HORDE_LEVEL_SPRITE_GROUPS;
    }
    print_message("%u levels, %u mirrored, %u of sprites, %u of groups\n", levels, mirrored, sprites, grouped);
    assert_true(levels >= 2 && mirrored && sprites && grouped);
    assert_true(horde_crowd_get_info(list->crowd)->fading_count > 100);
}

static horde_picture gl_picture(const char *path) {
    scene game;
    scene_create(&game, path);
    horde_headless *context;
    horde_target target;
    assert_made(context = horde_headless_create(HORDE_CONTEXT_ANY, &error));
    assert_ok(horde_target_create(&target, SCENE_WIDTH, SCENE_HEIGHT, &error));
    glEnable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    assert_covers_everything(draw_scene_with_gl(&game, &target));
    horde_picture picture;
    assert_ok(horde_target_read(&target, &picture, &error));

    horde_target_destroy(&target);
    horde_headless_destroy(context);
    scene_destroy(&game);
    return picture;
}

static void assert_clean_run(void) {
    char *output = scratch_read("output", NULL), *errors = scratch_read("errors", NULL);
    assert_contains(errors, "Insert instance layer \"VK_LAYER_KHRONOS_validation\"");
    /* The layer writes to standard output, where any other line than a frame's is a complaint. */
    int frames = 0;
    unsigned long uploaded = 0;
    for (char *line = strtok(output, "\n"); line; line = strtok(NULL, "\n"), frames++) {
        assert_contains(line, " bytes of tables uploaded");
        uploaded = strtoul(line, NULL, 10);
    }
    assert_int_equal(frames, SCENE_STEPS);
    /* Half of what the instances alone would take. */
    assert_in_range(uploaded, 1, SCENE_ROWS * SCENE_COLUMNS * 32);
    free(output);
    free(errors);
}

static void assert_matches_gl(const char *path) {
    horde_picture vulkan = example_picture(path), gl = gl_picture(path);
    assert_clean_run();
    require(vulkan.width == gl.width && vulkan.height == gl.height);
    int covered = 0, different = 0;
    for (int i = 0; i < gl.width * gl.height; i++) {
        const uint8_t *a = &gl.pixels[i * 4], *b = &vulkan.pixels[i * 4];
        covered += (a[0] | a[1] | a[2]) != 0;
        different += abs(a[0] - b[0]) > 4 || abs(a[1] - b[1]) > 4 || abs(a[2] - b[2]) > 4;
    }
    print_message("%d of %d covered pixels differ; %.1f dB\n", different, covered, horde_picture_psnr(&gl, &vulkan));
    assert_true(covered > gl.width * gl.height / 3);
    assert_true(different < covered / 1000);
    horde_picture_destroy(&gl);
    stbi_image_free(vulkan.pixels);
}

static void assert_puppet_matches_gl(horde_store store, const uint32_t formats[2]) {
    puppet *model = puppet_create(&(puppet_desc){.store = store});
    if (example_has_normal_maps) {
        model->materials[0].normal_texture = model->materials[0].base_texture;
    }
    for (size_t block = 0; formats && block < sizeof model->pixels[0] / 8; block++) {
        /* Release 1.0's example makes its own mipmaps, which match those of the file only for a plain colour. */
        uint8_t pattern = example_has_normal_maps ? (uint8_t)(block * 57) : 0;
        const uint8_t bytes[8] = {0xFF, 0xFE, 0x1F, 0x86, pattern, 0, pattern, 0};
        for (int image = 0; image < 2; image++) {
            memcpy((uint8_t *)&model->pixels[image] + block * 8, bytes, 8);
        }
    }
    model->contents.image_formats = formats;
    model->contents.image_format_count = formats ? 2 : 0;
    size_t size = 0;
    void *bytes = contents_bytes(&model->contents, &size);
    scratch_write("puppet.horde", bytes, size);
    free(bytes);
    puppet_destroy(model);
    assert_matches_gl("puppet.horde");
}

static void the_zombie_matches(void **state) {
    (void)state;
    assert_matches_gl(ZOMBIE);
}

static void textures_normal_maps_and_masks_match(void **state) {
    (void)state;
    assert_puppet_matches_gl(HORDE_STORE_VERTICES, NULL);
}

static void bones_match(void **state) {
    (void)state;
    assert_puppet_matches_gl(HORDE_STORE_BONES, NULL);
}

static void compressed_textures_match(void **state) {
    (void)state;
    assert_puppet_matches_gl(HORDE_STORE_VERTICES, (const uint32_t[]){HORDE_IMAGE_BC1, HORDE_IMAGE_BC3});
}

int main(void) {
    glob_t drivers;
    if (glob("/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &drivers) != 0 ||
        access("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json", R_OK) != 0) {
        puts("skipped: needs lavapipe and the validation layer");
        return 77;
    }
    setenv("VK_ICD_FILENAMES", drivers.gl_pathv[drivers.gl_pathc - 1], 1);
    globfree(&drivers);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
    setenv("VK_LOADER_DEBUG", "layer", 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const struct CMUnitTest tests[] = {
        scratch_test(the_zombie_matches),
        scratch_test(textures_normal_maps_and_masks_match),
        scratch_test(bones_match),
        scratch_test(compressed_textures_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
