#include "cli/figures.h"

#define BRIEF "--size=96x64", "--frames=1", "--time-limit=600"
#define SMALL BRIEF, "--no-levels" /* levels take most of a bake */
#define COMPARE "compare", ZOMBIE, SMALL

static const json_t *row_of(const json_t *report, const char *method, double count) {
    const json_t *rows = json_object_get(report, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (strcmp(text_at(row, "method"), method) == 0 && number_at(row, "count") == count) {
            return row;
        }
    }
    fail_msg("there is no row %s for %g", method, count);
    return NULL;
}

static void every_method_reports_what_it_costs(void **state) {
    (void)state;
    enum {
        COUNT = 60
    };
    program_expect(0, "bake", ZOMBIE, "--no-levels", "--fps=1", "-o", "z.horde");
    program_expect(0, "info", "--json", "z.horde");
    const json_t *info = program_json();
    double vertices = COUNT * number_at(info, "vertices");
    double triangles = COUNT * number_at(info, "triangles");
    program_expect(0, "compare", ZOMBIE, BRIEF, "--scene=top", "--count=60", "--clip=run", "--json");
    const json_t *report = program_json();
    const json_t *rows = json_object_get(report, "rows");
    assert_int_equal(json_array_size(rows), 14);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        assert_near(number_at(row, "drawn"), COUNT, 0);
        assert_true(number_at(row, "frame_ms") > 0 && number_at(row, "gpu_bytes") > 0 && number_at(row, "psnr") > 20);
        if (strcmp(text_at(row, "method"), "sprites") == 0) {
            assert_true(number_at(row, "triangles") < triangles / 10);
        } else if (strstr(text_at(row, "method"), "horde") || strstr(text_at(row, "method"), "culled")) {
            assert_true(number_at(row, "triangles") > 0 && number_at(row, "triangles") < 3 * triangles);
        } else {
            assert_near(number_at(row, "triangles"), 3 * triangles, 0);
        }
    }
    double once = number_at(row_of(report, "compute-skin", COUNT), "skinned_vertices");
    double in_each_pass = number_at(row_of(report, "vertex-skin", COUNT), "skinned_vertices");
    assert_true(once > 0 && once <= vertices && in_each_pass > 2 * once && in_each_pass <= 3 * vertices);
    assert_near(number_at(row_of(report, "cpu-skin", COUNT), "skinned_vertices"), once, 0);
    assert_near(number_at(row_of(report, "bones", COUNT), "skinned_vertices"), in_each_pass, 0);
    assert_near(number_at(row_of(report, "baked", COUNT), "skinned_vertices"), 0, 0);
    assert_true(number_at(row_of(report, "compute-shared", COUNT), "skinned_vertices") < 0.8 * once);
    assert_true(number_at(row_of(report, "cpu-skin", COUNT), "upload_bytes") >= 8 * once);
    assert_near(number_at(row_of(report, "ant", COUNT), "upload_bytes"), 0, 0);
    /* Only one of these blends its frames. */
    assert_true(number_at(row_of(report, "ant", COUNT), "psnr") < number_at(row_of(report, "cpu-skin", COUNT), "psnr"));
    assert_contains(text_at(json_object_get(report, "recommendation"), "bake_flags"), "--store");
}

/* Only the compute path has buffers for each pixel, so memory tells which path a row took. */
static void the_path_is_for_the_horde_row_alone(void **state) {
    (void)state;
    const char *const paths[][2] = {{"--path=raster", "horde-raster"}, {"--path=compute", "horde-compute"}};
    double baked_bytes[2];
    for (int i = 0; i < 2; i++) {
        program_expect(0, COMPARE, "--scene=top", "--count=4", "--full-detail", "--store=bones", paths[i][0], "--json",
                       "--method=ant,baked,horde,horde-raster,horde-compute");
        const json_t *report = program_json();
        const json_t *raster = row_of(report, "horde-raster", 4);
        const json_t *compute = row_of(report, "horde-compute", 4);
        assert_true(number_at(compute, "gpu_bytes") > number_at(raster, "gpu_bytes"));
        assert_near(number_at(row_of(report, "horde", 4), "gpu_bytes"),
                    number_at(row_of(report, paths[i][1], 4), "gpu_bytes"), 0);
        baked_bytes[i] = number_at(row_of(report, "baked", 4), "gpu_bytes");
        assert_near(number_at(compute, "triangles"), number_at(row_of(report, "ant", 4), "triangles"), 0);
        assert_true(number_at(raster, "skinned_vertices") > 0);
        assert_near(number_at(compute, "skinned_vertices"), number_at(raster, "skinned_vertices"), 0);

        const json_t *lead = json_array_get(json_object_get(report, "leads"), 2);
        assert_string_equal(text_at(lead, "method"), "horde-compute");
        assert_string_equal(text_at(lead, "over"), "ant");
        double times = number_at(row_of(report, "ant", 4), "frame_ms") / number_at(compute, "frame_ms");
        assert_near(number_at(lead, "times"), times, times / 50);
    }
    assert_near(baked_bytes[0], baked_bytes[1], 0);
}

static void the_table_ends_with_a_recommendation(void **state) {
    (void)state;
    program_expect(0, COMPARE, "--scene=top", "--count=900", "--method=sprites", "--memory-limit=8M");
    assert_contains(program_output, "For 900 of this character on this device, use sprites");
    assert_contains(program_output, "Bake with: horde bake --store");
}

static void a_device_that_lacks_something_is_told_what(void **state) {
    (void)state;
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    program_expect(0, COMPARE, "--gl=es", "--count=4", "--json",
                   "--method=ant,compute-skin,compute-shared,cpu-skin,horde,horde-compute,culled-skin");
    unsetenv("MESA_GLES_VERSION_OVERRIDE");
    const json_t *report = program_json();
    assert_contains(text_at(row_of(report, "ant", 4), "skipped"), "multi-draw indirect");
    assert_true(number_at(row_of(report, "cpu-skin", 4), "psnr") > 35);
    assert_true(number_at(row_of(report, "culled-skin", 4), "psnr") > 35);
    assert_true(number_at(row_of(report, "horde", 4), "psnr") > 30);
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(json_array_get(json_object_get(report, "rows"), 0), key, value) {
        assert_non_null(json_object_get(row_of(report, "ant", 4), key));
    }
    assert_true(json_is_null(json_object_get(row_of(report, "ant", 4), "frame_ms")));
    if (strstr(text_at(row_of(report, "ant", 4), "renderer"), "llvmpipe")) {
        assert_contains(text_at(row_of(report, "compute-skin", 4), "skipped"), "needs compute shaders");
        assert_contains(text_at(row_of(report, "compute-shared", 4), "skipped"), "needs compute shaders");
        assert_contains(text_at(row_of(report, "horde-compute", 4), "skipped"), "needs OpenGL 4.3 or OpenGL ES 3.1");
    }
}

static void rows_over_a_limit_say_so(void **state) {
    (void)state;
    program_expect(0, COMPARE, "--count=300000,4", "--memory-limit=256M", "--time-limit=0.001", "--json",
                   "--method=compute-skin", "--method=vertex-skin");
    const json_t *report = program_json();
    assert_near(number_at(row_of(report, "compute-skin", 4), "frames"), 1, 0);
    assert_contains(text_at(row_of(report, "compute-skin", 300000), "skipped"), "over the limit of 256 MiB");
    assert_contains(text_at(row_of(report, "vertex-skin", 300000), "skipped"), "over the time limit of 0.001 s");

    program_expect(0, COMPARE, "--count=4", "--memory-limit=1K", "--method=baked,static,sprites,horde");
    assert_contains(program_output, "baked           not run: needs");
    assert_contains(program_output, "No animated method");
}

static void the_page_stands_alone_and_keeps_names_as_text(void **state) {
    (void)state;
    size_t size = 0;
    char *model = scratch_read(ZOMBIE, &size);
    scratch_write("<b>&\xE9.glb", model, size);
    free(model);
    program_expect(0, "compare", "<b>&\xE9.glb", SMALL, "--count=2,8,2", "--gl=es", "--rename=walk=<script>",
                   "--method=ant,baked", "--html=page.html");
    assert_null(strstr(strstr(program_output, "\n2 characters") + 1, "\n2 characters"));
    char *page = scratch_read("page.html", NULL);
    const char *const wanted[] = {"&#60;b&#62;&#38;?.glb",
                                  "&#60;script&#62;",
                                  "src=\"data:image/jpeg;base64,/9j/",
                                  "<circle",
                                  "not run: needs multi-draw indirect",
                                  "horde bake --store vertices"};
    const char *const unwanted[] = {"<script", "<b>", "://", "href=", "=nan", "=-nan"};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        assert_contains(page, wanted[i]);
        assert_null(strstr(page, unwanted[i]));
    }
    free(page);
}

static void mistakes_are_reported(void **state) {
    (void)state;
    static const struct {
        int status;
        const char *argument, *message;
    } cases[] = {
        {2, "--method=baked,magic", "no method 'magic'"},
        {2, "--count=100,000", "not '000'"},
        {2, "--count=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", "up to 16"},
        {2, "--memory-limit=lots", "--memory-limit takes a size"},
        {1, "absent.glb", "absent.glb"},
        {1, "--clip=dance", "dance"},
        {1, "--html=absent/page.html", "absent/page.html"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program_expect(cases[i].status, COMPARE, cases[i].argument);
        assert_contains(program_errors, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_reports_what_it_costs),
        cmocka_unit_test(the_path_is_for_the_horde_row_alone),
        cmocka_unit_test(the_table_ends_with_a_recommendation),
        cmocka_unit_test(a_device_that_lacks_something_is_told_what),
        cmocka_unit_test(rows_over_a_limit_say_so),
        cmocka_unit_test(the_page_stands_alone_and_keeps_names_as_text),
        cmocka_unit_test(mistakes_are_reported),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
