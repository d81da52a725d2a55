/* A light that knows its viewer lists fewer characters, and casts the same shadows. */
#include "gl/frame.h"

static void the_picture_is_the_same_with_fewer_casters(void **state) {
    (void)state;
    enum {
        ROUNDS = 24,
        COUNT = 300
    };
    fixture scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 12);
    test_random random = {1};
    uint32_t listed[2][2] = {{0}}; /* by path: without the viewer, and with it */
    for (int round = 0; round < ROUNDS; round++) {
        horde_viewpoint viewpoint = {
            .span = round % 5 ? 0 : 10, .field_of_view = random_between(&random, 25, 90), .far = 200};
        float to_sun[3], *middle = viewpoint.target;
        for (int axis = 0; axis < 3; axis++) {
            middle[axis] = round % 3 ? random_between(&random, -300, 300) : 0;
            viewpoint.eye[axis] =
                middle[axis] + (axis == 1 ? random_between(&random, 1, 12) : random_between(&random, -12, 12));
            to_sun[axis] = random_between(&random, axis == 1 ? -0.1F : -1, 1);
        }
        horde_id ids[COUNT];
        for (int index = 0; index < COUNT; index++) {
            horde_spawn_desc desc = random_spawn(&random, 25);
            desc.transform.position[1] += index % 4 ? 0 : random_between(&random, 0, 10); /* some fly */
            for (int axis = 0; axis < 3; axis++) {
                desc.transform.position[axis] += middle[axis];
            }
            ids[index] = spawn_one(scene.crowd, desc);
        }
        wall ground = {{middle[0] - 200, middle[1], middle[2] - 200}, {400, 0, 0}, {0, 0, 400}};
        horde_camera sun = horde_viewpoint_shadow_camera(&viewpoint, 4.0F / 3, to_sun, 30, 256);
        frame host = {.camera = frame_camera(viewpoint), .sun = &sun, .walls = &ground, .wall_count = 1};
        host.pass.light = (horde_gl_light){.direction = {to_sun[0], to_sun[1], to_sun[2]}, .sun = {2, 2, 2}};
        host.camera.full_detail = false;
        horde_path path = round % 2 ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER;
        horde_picture truth = frame_draw(&scene, &host, path);
        listed[path][0] += host.listed[1];
        sun.viewer = &host.camera;
        sun.floor = middle[1];
        assert_int_equal(changed_pixels(&truth, frame_draw(&scene, &host, path)), 0);
        listed[path][1] += host.listed[1];
        horde_picture_destroy(&truth);
        assert_ok(horde_crowd_remove_many(scene.crowd, ids, COUNT, &error));
    }
    for (int path = 0; path < 2; path++) {
        assert_in_range(listed[path][1], listed[path][0] / 10, listed[path][0] * 9 / 10);
    }
    fixture_destroy(&scene);
}

static void the_list_keeps_its_own_copy_of_the_viewer(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    horde_camera sun = front_camera(10), viewer = front_camera(4);
    sun.viewer = &viewer;
    const horde_draw_list *list = fixture_cull(&scene, &sun);
    viewer = (horde_camera){0};
    canvas_clear();
    assert_ok(horde_gl_draw(scene.gl, list, NULL, &error));
    fixture_destroy(&scene);
}

static void bad_values_are_refused(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    horde_camera sun = front_camera(10), viewer = {0}, lamp = frame_camera((horde_viewpoint){.eye = {0, 5, 5}});
    sun.viewer = &viewer;
    assert_refused(horde_view_cull(scene.view, &sun, &error), HORDE_ERROR_ARGUMENT, "the viewer's view");
    viewer = lamp;
    sun.floor = NAN;
    assert_refused(horde_view_cull(scene.view, &sun, &error), HORDE_ERROR_ARGUMENT, "floor");
    lamp.viewer = &viewer;
    assert_refused(horde_view_cull(scene.view, &lamp, &error), HORDE_ERROR_ARGUMENT, "orthographic");
    viewer.path = (horde_path)3;
    assert_refused(horde_gl_cull(scene.gl, scene.view, &viewer, &error), HORDE_ERROR_ARGUMENT, "no path 3");
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_is_the_same_with_fewer_casters),
        cmocka_unit_test(the_list_keeps_its_own_copy_of_the_viewer),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
