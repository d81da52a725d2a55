/* HORDE_PATH_AUTO, on contexts with compute shaders and without. Which path wins depends on the machine. */
#include "gl/frame.h"

static const horde_viewpoint above = {.eye = {2, 7, 13}, .far = 100};

static bool has_compute(void) {
    return epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 43 : 31);
}

static void every_frame_of_a_trial_is_right_and_the_trial_ends(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 12);
    add_puppets(&scene, 150, 9, 1);
    horde_camera sun = horde_viewpoint_shadow_camera(&above, 1, (float[]){1, 2, 1}, 24, 128);
    frame host = {.camera = frame_camera(above), .sun = &sun, .views = {scene.view}}, fixed = host;
    assert_made(host.views[1] = horde_view_create(scene.crowd, &error));
    const horde_gl_stats *stats = horde_gl_get_stats(scene.gl);
    fixed.views[0] = NULL;
    sun.full_detail = true;
    for (int trial = 0; trial < 2; trial++) {
        uint64_t before = stats->trial_passes, timed = 0;
        for (int turn = 0; turn < 32; turn++) {
            advance_by(scene.crowd, 0.02);
            horde_picture truth = frame_draw(&scene, &fixed, HORDE_PATH_RASTER);
            assert_in_range(changed_pixels(&truth, frame_draw(&scene, &host, HORDE_PATH_AUTO)), 0,
                            (unsigned)covered_pixels(&truth) / 50);
            horde_picture_destroy(&truth);
            assert_true(turn < 30 || stats->trial_passes == timed);
            timed = stats->trial_passes;
        }
        assert_int_equal(timed > before, has_compute());
        add_puppets(&scene, 300, 9, 2); /* a large change, which starts another */
    }
    horde_view_destroy(host.views[1]);
    fixture_destroy(&scene);
}

static void trials_end_however_many_views_there_are(void **state) {
    (void)state;
    enum {
        VIEWS = 40
    };
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 2, 1, 3);
    horde_view *views[VIEWS] = {0};
    horde_camera camera = front_camera(40);
    camera.path = HORDE_PATH_AUTO;
    canvas_clear();
    glViewport(0, 0, 8, 8);
    uint64_t timed = 0;
    for (int turn = 0; turn < 32 * VIEWS; turn++) {
        horde_view **view = &views[turn % VIEWS];
        const horde_draw_list *list;
        assert_made(*view = *view ? *view : horde_view_create(scene.crowd, &error));
        assert_made(list = horde_gl_cull(scene.gl, *view, &camera, &error));
        assert_ok(horde_gl_draw(scene.gl, list, NULL, &error));
        assert_true(turn < 31 * VIEWS || horde_gl_get_stats(scene.gl)->trial_passes == timed);
        timed = horde_gl_get_stats(scene.gl)->trial_passes;
    }
    for (int index = 0; index < VIEWS; index++) {
        horde_view_destroy(views[index]);
    }
    fixture_destroy(&scene);
}

static void without_support_compute_is_refused_and_auto_falls_back(void **state) {
    (void)state;
    if (has_compute()) {
        skip();
    }
    fixture scene = fixture_create(NULL, NULL);
    horde_camera camera = front_camera(4);
    camera.path = HORDE_PATH_COMPUTE;
    canvas_clear();
    assert_refused(horde_gl_cull(scene.gl, scene.view, &camera, &error), HORDE_ERROR_UNSUPPORTED,
                   "OpenGL 4.3 or OpenGL ES 3.1");
    assert_refused(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), NULL, &error), HORDE_ERROR_UNSUPPORTED,
                   "OpenGL 4.3 or OpenGL ES 3.1");
    camera.path = HORDE_PATH_AUTO;
    const horde_draw_list *list;
    assert_made(list = horde_gl_cull(scene.gl, scene.view, &camera, &error));
    assert_int_equal(list->camera.path, HORDE_PATH_RASTER);
    fixture_destroy(&scene);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_of_a_trial_is_right_and_the_trial_ends),
        cmocka_unit_test(trials_end_however_many_views_there_are),
        cmocka_unit_test(without_support_compute_is_refused_and_auto_falls_back),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
