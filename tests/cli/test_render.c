/* horde render and horde bench; tests/stage/view.sh drives the window. */
#include "cli/figures.h"

#include <stb_image.h>

#define RENDER "render", "z.horde", "--size=96x64", "--full-detail"
#define BENCH "bench", "z.horde", "--size=32x32", "--full-detail", "--count=9", "--frames=1", "--json"
#define LENS "--count=9", "--fov=50", "--fog=0.1", "--supersample=2"

static int bake_zombie(void **state) {
    int result = scratch_enter(state);
    program_expect(0, "bake", ZOMBIE, "--clip=walk", "--clip=die", "-o", "z.horde");
    return result;
}

/* Of two PNG files of one size, from 0 to 255. */
static double mean_difference(const char *first, const char *second) {
    int width = 0;
    int height = 0;
    uint8_t *a = stbi_load(first, &width, &height, NULL, 3);
    uint8_t *b = stbi_load(second, &width, &height, NULL, 3);
    require(a && b);
    double sum = 0;
    for (int i = 0; i < 3 * width * height; i++) {
        sum += abs(a[i] - b[i]);
    }
    stbi_image_free(a);
    stbi_image_free(b);
    return sum / (3 * width * height);
}

static void render_gives_one_picture_for_a_seed_and_a_time(void **state) {
    (void)state;
    program_expect(0, RENDER, "--count=30", "--time=2.5", "-o", "a.png");
    program_expect(0, RENDER, "--count=30", "--time=2.5", "-o", "b.png");
    assert_true(scratch_same_files("a.png", "b.png"));
    program_expect(0, RENDER, "--count=30", "--time=2.5", "--seed=2", "-o", "b.png");
    assert_false(scratch_same_files("a.png", "b.png"));
    program_expect(0, RENDER, "--count=30", "--time=2.6", "-o", "b.png");
    assert_false(scratch_same_files("a.png", "b.png"));
}

static void render_flies_the_camera_through_numbered_frames(void **state) {
    (void)state;
    program_expect(0, RENDER, LENS, "--eye", "-1,2,6", "--target=0,1,0", "--time=0.5", "--fly=60,0,0", "--frames=2",
                   "-o", "fly%s.png");
    program_expect(0, RENDER, LENS, "--eye=0,2,6", "--target=1,1,0", "--time=0.51666666666666667", "-o", "a.png");
    assert_true(scratch_same_files("a.png", "fly%s-0001.png"));
    char *png = scratch_read("fly%s-0000.png", NULL);
    assert_memory_equal(png + 12, "IHDR\0\0\0\x60\0\0\0\x40", 12);
    free(png);
}

static void render_takes_a_model_on_the_oldest_devices(void **state) {
    (void)state;
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    program_expect(0, "render", ZOMBIE, "--gl=es", "--count=2", "--scene=top", "--eye=9,9,0", "--clip=die",
                   "--size=32x32", "-o", "a.png");
    program_expect(0, RENDER, "--gl=core", "--count=2", "--scene=field", "-o", "a.png");
    assert_contains(program_errors, "--scene group shows them");
    unsetenv("MESA_GLES_VERSION_OVERRIDE");
    unsetenv("MESA_GL_VERSION_OVERRIDE");
}

static void either_path_draws_the_crowd(void **state) {
    (void)state;
    const char *const paths[] = {"raster", "compute"};
    double drawn[2];
    for (int i = 0; i < 2; i++) {
        program_expect(0, BENCH, "--path", paths[i]);
        assert_string_equal(text_at(program_json(), "path"), paths[i]);
        drawn[i] = number_at(program_json(), "drawn");
    }
    assert_near(drawn[0], 9, 0);
    assert_near(drawn[1], 9, 0);

    program_expect(0, RENDER, "--count=9", "--path=raster", "-o", "a.png");
    program_expect(0, RENDER, "--count=9", "-o", "b.png");
    assert_true(scratch_same_files("a.png", "b.png"));
    program_expect(0, RENDER, "--count=9", "--path=compute", "-o", "b.png");
    program_expect(0, RENDER, "--count=1", "--path=raster", "-o", "c.png");
    assert_true(mean_difference("a.png", "b.png") < mean_difference("a.png", "c.png") / 20);
}

static void without_compute_shaders_auto_is_raster_and_compute_fails(void **state) {
    (void)state;
    const char *const contexts[] = {"--gl=core", "--gl=es"};
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    for (int i = 0; i < 2; i++) {
        program_expect(0, BENCH, contexts[i], "--path=auto");
        if (!strstr(text_at(program_json(), "renderer"), "llvmpipe")) {
            print_message("skipped: only Mesa can be told to offer an older version\n");
            break;
        }
        assert_string_equal(text_at(program_json(), "path"), "raster");
        program_expect(1, RENDER, "--count=2", contexts[i], "--path=compute", "-o", "a.png");
        assert_contains(program_errors, "the compute path needs OpenGL 4.3 or OpenGL ES 3.1");
    }
    unsetenv("MESA_GLES_VERSION_OVERRIDE");
    unsetenv("MESA_GL_VERSION_OVERRIDE");
}

static void bench_reports_its_figures(void **state) {
    (void)state;
    program_expect(0, "bench", "z.horde", "--count=600", "--size=96x64", "--frames=2", "--cull-threads=2",
                   "--quality=0.5", "--check-picture", "--json");
    const json_t *report = program_json();
    assert_string_not_equal(text_at(report, "renderer"), "");
    assert_string_equal(text_at(report, "scene"), "field");
    assert_near(number_at(report, "count"), 600, 0);
    assert_near(number_at(report, "frames"), 2, 0);
    const char *const positive[] = {"draw_calls", "frame_ms", "p99_ms", "cpu_ms", "upload_bytes", "gpu_bytes"};
    for (size_t i = 0; i < sizeof positive / sizeof *positive; i++) {
        assert_true(number_at(report, positive[i]) > 0);
    }
    const json_t *camera = json_object_get(report, "camera");
    const json_t *levels = json_object_get(camera, "levels");
    double drawn = number_at(camera, "sprites");
    for (size_t i = 0; i < json_array_size(levels); i++) {
        drawn += json_number_value(json_array_get(levels, i));
    }
    assert_near(number_at(report, "drawn"), drawn, 0);
    assert_in_range((int)drawn, 100, 600);
    const json_t *picture = json_object_get(report, "picture");
    assert_in_range((int)number_at(picture, "psnr"), 20, 98);
    assert_int_equal(json_array_size(json_object_get(picture, "bands")), 8);

    program_expect(0, "bench", "z.horde", "--count=3", "--size=32x32", "--frames=1", "--full-detail",
                   "--check-picture");
    assert_contains(program_output, "drawn     3: by level 3, 0,");
    assert_contains(program_output, "coverage within 0.0%");

    program_expect(0, "bench", "z.horde", "--scene=siege", "--count=600", "--size=32x32", "--frames=6", "--json");
    report = program_json();
    assert_string_equal(text_at(report, "scene"), "siege");
    assert_true(number_at(report, "steer_ms") > 0 && number_at(report, "steer_ms") <= number_at(report, "update_ms"));
}

static void wrong_usage_exits_with_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"second.horde", "Too many arguments"},
        {"--count=0", "--count takes a whole number"},
        {"--count=100,000", "not '100,000'"},
        {"--count=100.000", "not '100.000'"},
        {"--size=640", "such as 1920x1080"},
        {"--size=640x-1", "the height of --size"},
        {"--scene=moon", "not 'moon'"},
        {"--time=nan", "--time takes a number"},
        {"--eye=1,2", "--eye takes three numbers"},
        {"--fly=1,2,3", "--fly goes with --frames"},
        {"--fly=1,2,3,4", "--fly takes three numbers"},
        {"--gl=vulkan", "core or es"},
        {"--path=gpu", "--path takes auto, raster or compute, not 'gpu'"},
        {"--frames=0", "--frames takes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program_expect(2, RENDER, "-o", "a.png", cases[i][0]);
        assert_contains(program_errors, cases[i][1]);
    }
    program_expect(2, RENDER);
    assert_contains(program_errors, "-o OUT.png");
    program_expect(2, "view");
    assert_contains(program_errors, "name a .horde file");
}

static void failures_exit_with_1_and_lose_nothing(void **state) {
    (void)state;
    scratch_write_text("old.png", "kept");
    scratch_write_text("copy.png", "kept");
    static const char *const cases[][2] = {
        {"--clip=dance", "dance"},
        {"--eye=1,1,1", "the same place"},
        {"-oabsent/a.png", "absent/a.png"},
        {"-oz.horde", "one of the inputs"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program_expect(1, RENDER, "--target=1,1,1", "-o", "old.png", cases[i][0]);
        assert_contains(program_errors, cases[i][1]);
    }
    program_expect(1, "render", "absent.horde", "-o", "old.png");
    assert_contains(program_errors, "absent.horde");
    assert_true(scratch_same_files("old.png", "copy.png"));

    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    program_expect(1, "view", "z.horde", "--full-detail");
    assert_contains(program_errors, "there is no display");
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json", 1);
    program_expect(1, "bench", "z.horde", "--full-detail");
    assert_contains(program_errors, "no EGL device");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(render_gives_one_picture_for_a_seed_and_a_time),
        cmocka_unit_test(render_flies_the_camera_through_numbered_frames),
        cmocka_unit_test(render_takes_a_model_on_the_oldest_devices),
        cmocka_unit_test(either_path_draws_the_crowd),
        cmocka_unit_test(without_compute_shaders_auto_is_raster_and_compute_fails),
        cmocka_unit_test(bench_reports_its_figures),
        cmocka_unit_test(wrong_usage_exits_with_2),
        cmocka_unit_test(failures_exit_with_1_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, bake_zombie, scratch_leave);
}
