#include "gl/canvas.h"

static void the_readme_draws_a_crowd(void **state) {
    (void)state;
    horde_error error = {0};
    double seconds = 0.5;
    horde_camera camera = front_camera(4);
    canvas_clear();
#include "c.inc"
    assert_string_equal(error.message, "");
    horde_picture picture = canvas_read();
    assert_true(covered_pixels(&picture) > 500);
    assert_int_equal(horde_crowd_get_info(crowd)->count, 100);
    horde_picture_destroy(&picture);
    fixture_destroy(&(fixture){asset, crowd, view, gl, sprites});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_readme_draws_a_crowd)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
