/* What the renderer uploads, what it leaves alone, and how it recovers. */
#include "gl/canvas.h"

#include "support/counting_host.h"

enum {
    COUNT = 5000
};

static horde_id ids[COUNT];

static fixture scattered_fixture(const horde_gl_desc *desc) {
    fixture scene = fixture_create(NULL, desc);
    static horde_spawn_desc descs[COUNT];
    test_random random = {1};
    for (int i = 0; i < COUNT; i++) {
        descs[i] = random_spawn(&random, 150);
        descs[i].play = (horde_play_desc){.clip = PUPPET_WALK, .phase = (float)i / COUNT};
    }
    assert_ok(horde_crowd_spawn_many(scene.crowd, descs, COUNT, sizeof *descs, ids, &error));
    return scene;
}

static horde_picture overview(const fixture *scene) {
    horde_camera camera = front_camera(40);
    return fixture_picture(scene, &camera, NULL);
}

static horde_gl_stats cost_of_a_frame(const fixture *scene) {
    horde_gl_stats before = *horde_gl_get_stats(scene->gl);
    horde_picture picture = overview(scene);
    horde_picture_destroy(&picture);
    horde_gl_stats after = *horde_gl_get_stats(scene->gl);
    after.upload_bytes -= before.upload_bytes;
    after.draw_calls -= before.draw_calls;
    return after;
}

/* A new renderer uploads everything, so it is the truth for one that has been following changes. */
static void assert_up_to_date(const fixture *scene) {
    horde_picture followed = overview(scene);
    fixture fresh = *scene;
    assert_made(fresh.gl = horde_gl_create(scene->crowd, NULL, &error));
    horde_picture truth = overview(&fresh);
    assert_true(covered_pixels(&truth) > 100);
    assert_memory_equal(followed.pixels, truth.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
    horde_picture_destroy(&followed);
    horde_picture_destroy(&truth);
    horde_gl_destroy(fresh.gl);
}

static void move_some(const fixture *scene, int step, float x) {
    for (int i = 0; i < COUNT; i += step) {
        set_one(scene->crowd, ids[i], HORDE_POSITION, (float[]){x + (float)(i % 17), (float)(i % 13), 0});
    }
}

static void uploads_follow_changes_and_not_time(void **state) {
    (void)state;
    fixture scene = scattered_fixture(NULL);
    const uint64_t record = 64, clocks = PUPPET_CLIP_COUNT * 64;
    assert_true(cost_of_a_frame(&scene).upload_bytes > COUNT * record);
    advance_by(scene.crowd, 100);
    horde_gl_stats steady = cost_of_a_frame(&scene);
    assert_int_equal(steady.upload_bytes, clocks);
    assert_int_equal(steady.draw_calls, 4); /* two parts, plain and mirrored */
    move_some(&scene, COUNT, -10);
    assert_int_equal(cost_of_a_frame(&scene).upload_bytes, record);
    move_some(&scene, 50, -15);
    assert_in_range(cost_of_a_frame(&scene).upload_bytes, 100 * record, 130 * record);
    assert_ok(horde_crowd_spawn_many(scene.crowd, NULL, 1000, 0, NULL, &error));
    assert_int_equal(cost_of_a_frame(&scene).upload_bytes, 1000 * record + (COUNT + 1000) * sizeof(uint32_t));
    assert_up_to_date(&scene);
    fixture_destroy(&scene);
}

static void groups_of_sprites_follow_their_walkers(void **state) {
    (void)state;
    fixture scene = scattered_fixture(NULL);
    fixture_add_sprites(&scene, 8);
    horde_camera camera =
        horde_viewpoint_camera(&(horde_viewpoint){.eye = {0, 200, 200}, .span = 200}, CANVAS_SIDE, CANVAS_SIDE);
    for (int step = 0; step < 6; step++) {
        assert_ok(horde_crowd_remove_many(scene.crowd, ids + step * 300, 300, &error));
        advance_by(scene.crowd, 9);
        camera.ungrouped = false;
        horde_picture grouped = fixture_picture(&scene, &camera, NULL);
        assert_true(fixture_cull(&scene, &camera)->entry_count < COUNT / 16);
        camera.ungrouped = true;
        horde_picture single = fixture_picture(&scene, &camera, NULL);
        assert_true(covered_pixels(&single) > 100);
        assert_memory_equal(grouped.pixels, single.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
        horde_picture_destroy(&grouped);
        horde_picture_destroy(&single);
    }
    fixture_destroy(&scene);
}

static void two_renderers_of_one_crowd_each_upload_only_what_changed(void **state) {
    (void)state;
    fixture scene = scattered_fixture(NULL), second = scene;
    assert_made(second.gl = horde_gl_create(scene.crowd, &(horde_gl_desc){.share = scene.gl}, &error));
    assert_int_equal(horde_gl_get_stats(second.gl)->upload_bytes, 0);
    cost_of_a_frame(&scene);
    cost_of_a_frame(&second);
    move_some(&scene, COUNT, 3);
    assert_int_equal(cost_of_a_frame(&scene).upload_bytes, 64);
    move_some(&scene, COUNT / 2, 5);
    assert_int_equal(cost_of_a_frame(&second).upload_bytes, 2 * 64);
    assert_int_equal(cost_of_a_frame(&scene).upload_bytes, 2 * 64);
    assert_int_equal(cost_of_a_frame(&second).upload_bytes, 0);
    move_some(&scene, 2, 0);
    cost_of_a_frame(&scene);
    horde_gl_destroy(scene.gl);
    assert_up_to_date(&second);
    fixture_destroy(&second);
}

static void the_hosts_state_is_respected_and_kept(void **state) {
    (void)state;
    static const GLenum names[] = {GL_CURRENT_PROGRAM,  GL_VERTEX_ARRAY_BINDING,     GL_ARRAY_BUFFER_BINDING,
                                   GL_ACTIVE_TEXTURE,   GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING,
                                   GL_VIEWPORT,         GL_COLOR_WRITEMASK,          GL_SCISSOR_TEST,
                                   GL_CULL_FACE,        GL_CULL_FACE_MODE,           GL_FRONT_FACE,
                                   GL_UNPACK_SKIP_ROWS, GL_TEXTURE_BINDING_2D_ARRAY, GL_PIXEL_UNPACK_BUFFER_BINDING};
    GLint before[sizeof names / sizeof *names][4] = {0}, after[sizeof names / sizeof *names][4] = {0};
    fixture scene = scattered_fixture(&(horde_gl_desc){.first_texture_unit = 2});
    cost_of_a_frame(&scene);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glActiveTexture(GL_TEXTURE1);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glCullFace(GL_FRONT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    move_some(&scene, 7, -5);
    assert_ok(horde_crowd_spawn_many(scene.crowd, NULL, 1000, 0, NULL, &error));
    horde_camera camera = front_camera(40);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        glGetIntegerv(names[i], before[i]);
    }
    assert_ok(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), NULL, &error));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        glGetIntegerv(names[i], after[i]);
    }
    assert_memory_equal(before, after, sizeof before);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    assert_up_to_date(&scene);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glDeleteBuffers(1, &buffer);
    fixture_destroy(&scene);
}

static void large_uploads_are_the_same_on_the_hosts_threads(void **state) {
    (void)state;
    host_counts counter = {0};
    fixture scene = scattered_fixture(&(horde_gl_desc){.host = counting_host(&counter)});
    assert_up_to_date(&scene);
    assert_int_equal(counter.parallel_calls, 1); /* the copy of every record */
    for (int i = 0; i < COUNT; i++) {
        if (i % 10) {
            int column = i % 71 - 35, row = i / 71 - 35;
            set_one(scene.crowd, ids[i], HORDE_POSITION, (float[]){(float)column, (float)row, 0});
        }
    }
    assert_up_to_date(&scene);
    assert_int_equal(counter.parallel_calls, 3); /* gathering the changes, and their copy */
    fixture_destroy(&scene);
}

static void a_logic_op_does_not_mangle_uploads(void **state) {
    (void)state;
    if (!epoxy_is_desktop_gl()) {
        skip(); /* ES has none */
    }
    fixture scene = scattered_fixture(NULL);
    cost_of_a_frame(&scene);
    move_some(&scene, 7, -5);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    cost_of_a_frame(&scene);
    glDisable(GL_COLOR_LOGIC_OP);
    assert_up_to_date(&scene);
    fixture_destroy(&scene);
}

static void indexed_state_is_kept(void **state) {
    (void)state;
    bool viewports = epoxy_has_gl_extension("GL_ARB_viewport_array") || epoxy_has_gl_extension("GL_OES_viewport_array");
    fixture scene = scattered_fixture(NULL);
    cost_of_a_frame(&scene);
    move_some(&scene, 7, -5);
    glColorMaski(1, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    if (viewports) {
        glViewportIndexedf(1, 1, 2, 3, 4);
        glEnablei(GL_SCISSOR_TEST, 1);
    }
    horde_camera camera = front_camera(40);
    assert_ok(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), &(horde_gl_pass){.depth_only = true}, &error));
    GLint values[4];
    glGetIntegeri_v(GL_COLOR_WRITEMASK, 1, values);
    assert_memory_equal(values, ((GLint[]){0, 1, 0, 1}), sizeof values);
    if (viewports) {
        glGetIntegeri_v(GL_VIEWPORT, 1, values);
        assert_memory_equal(values, ((GLint[]){1, 2, 3, 4}), sizeof values);
        assert_true(glIsEnabledi(GL_SCISSOR_TEST, 1) && !glIsEnabledi(GL_SCISSOR_TEST, 0));
    }
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    assert_up_to_date(&scene);
    fixture_destroy(&scene);
}

static void primitive_restart_and_swapped_bytes_change_nothing(void **state) {
    (void)state;
    if (!epoxy_is_desktop_gl()) {
        skip(); /* ES has neither */
    }
    fixture scene = fixture_create(NULL, NULL), other = scene;
    spawn_one(scene.crowd, (horde_spawn_desc){0});
    horde_camera camera = front_camera(3);
    horde_picture truth = fixture_picture(&scene, &camera, NULL);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);
    glEnable(GL_PRIMITIVE_RESTART);
    assert_made(other.gl = horde_gl_create(scene.crowd, NULL, &error));
    for (GLuint index = 0; index < 20; index++) {
        glPrimitiveRestartIndex(index);
        assert_int_equal(changed_pixels(&truth, fixture_picture(&other, &camera, NULL)), 0);
    }
    GLint swapped = 0;
    glGetIntegerv(GL_UNPACK_SWAP_BYTES, &swapped);
    assert_true(swapped && glIsEnabled(GL_PRIMITIVE_RESTART));
    glPixelStorei(GL_UNPACK_SWAP_BYTES, 0);
    glDisable(GL_PRIMITIVE_RESTART);
    horde_picture_destroy(&truth);
    horde_gl_destroy(other.gl);
    fixture_destroy(&scene);
}

static void clip_control_does_not_misplace_uploads(void **state) {
    (void)state;
    if (!epoxy_has_gl_extension("GL_ARB_clip_control") && !epoxy_has_gl_extension("GL_EXT_clip_control")) {
        skip();
    }
    void (*clip_control)(GLenum, GLenum) = epoxy_is_desktop_gl() ? glClipControl : glClipControlEXT;
    fixture scene = scattered_fixture(NULL);
    cost_of_a_frame(&scene);
    move_some(&scene, 7, -5);
    clip_control(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    cost_of_a_frame(&scene);
    clip_control(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    assert_up_to_date(&scene);
    fixture_destroy(&scene);
}

static PFNGLBINDFRAMEBUFFERPROC real_bind_framebuffer;
static int framebuffer_binds;

static void count_bind(GLenum target, GLuint framebuffer) {
    framebuffer_binds++;
    real_bind_framebuffer(target, framebuffer);
}

static void after_an_upload_a_draw_only_draws(void **state) {
    (void)state;
    fixture scene = scattered_fixture(NULL), light = scene;
    fixture_add_sprites(&scene, 8);
    assert_made(light.view = horde_view_create(scene.crowd, &error));
    cost_of_a_frame(&scene);
    move_some(&scene, 7, -5);
    assert_ok(horde_crowd_spawn_many(scene.crowd, NULL, 1000, 0, NULL, &error));
    advance_by(scene.crowd, 0.1);
    horde_camera near = front_camera(40), far = front_camera(400);
    far.full_detail = false;
    const horde_draw_list *lists[] = {fixture_cull(&scene, &near), fixture_cull(&light, &far)};
    /* libepoxy makes every GL call through a pointer. */
    real_bind_framebuffer = epoxy_glBindFramebuffer;
    epoxy_glBindFramebuffer = count_bind;
    assert_ok(horde_gl_upload(scene.gl, lists[0], &error));
    assert_ok(horde_gl_upload(scene.gl, lists[1], &error));
    int binds = framebuffer_binds;
    uint64_t bytes = horde_gl_get_stats(scene.gl)->upload_bytes;
    assert_ok(horde_gl_draw(scene.gl, lists[1], &(horde_gl_pass){.depth_only = true}, &error));
    assert_ok(horde_gl_draw(scene.gl, lists[0], NULL, &error));
    epoxy_glBindFramebuffer = real_bind_framebuffer;
    assert_true(binds > 0);
    assert_int_equal(framebuffer_binds, binds);
    assert_int_equal(horde_gl_get_stats(scene.gl)->upload_bytes, bytes);
    assert_up_to_date(&scene);
    horde_view_destroy(light.view);
    fixture_destroy(&scene);
}

static void a_crowd_is_drawn_the_same_after_outgrowing_a_layer(void **state) {
    (void)state;
    enum {
        SHOWN = 100,
        BETWEEN = 11000 /* SHOWN times this many rows are more than one layer holds */
    };
    fixture scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 8);
    horde_spawn_desc descs[SHOWN], hidden = {.transform.position = {0, 0, 5000}, .play.clip = PUPPET_STILL};
    test_random random = {2};
    for (int i = 0; i < SHOWN; i++) {
        descs[i] = random_spawn(&random, 15);
        descs[i].transform.position[1] = random_between(&random, -15, 15);
        ids[i] = spawn_one(scene.crowd, descs[i]);
    }
    horde_camera camera = front_camera(40);
    camera.full_detail = false;
    camera.shadow = true; /* in any other view, twins in different rows change level at different sizes */
    camera.quality = 0.6F;
    horde_picture truth = fixture_picture(&scene, &camera, NULL);
    assert_true(covered_pixels(&truth) > 200);
    for (int i = 0; i < SHOWN; i++) {
        assert_ok(horde_crowd_spawn_many(scene.crowd, &hidden, BETWEEN, 0, NULL, &error));
        ids[SHOWN + i] = spawn_one(scene.crowd, descs[i]);
        set_one(scene.crowd, ids[SHOWN + i], HORDE_POSITION, hidden.transform.position);
    }
    assert_int_equal(changed_pixels(&truth, fixture_picture(&scene, &camera, NULL)), 0);
    /* Each swaps places with its twin, and those are spread through every layer. */
    for (int i = 0; i < SHOWN; i++) {
        set_one(scene.crowd, ids[i], HORDE_POSITION, hidden.transform.position);
        set_one(scene.crowd, ids[SHOWN + i], HORDE_POSITION, descs[i].transform.position);
    }
    assert_int_equal(changed_pixels(&truth, fixture_picture(&scene, &camera, NULL)), 0);
    horde_picture_destroy(&truth);
    fixture_destroy(&scene);
}

static void the_crowd_outlives_its_context(void **state) {
    fixture scene = scattered_fixture(NULL);
    horde_picture before = overview(&scene);
    canvas_close(state);
    horde_gl_abandon(scene.gl);
    assert_int_equal(canvas_open(state), 0);
    assert_made(scene.gl = horde_gl_create(scene.crowd, NULL, &error));
    horde_picture after = overview(&scene);
    assert_memory_equal(before.pixels, after.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
    horde_picture_destroy(&before);
    horde_picture_destroy(&after);
    fixture_destroy(&scene);
}

static void the_renderer_follows_a_new_asset(void **state) {
    (void)state;
    fixture scene = scattered_fixture(NULL);
    horde_camera camera = front_camera(40);
    cost_of_a_frame(&scene);
    const horde_draw_list *old_list = fixture_cull(&scene, &camera);
    horde_asset *old = scene.asset;
    scene.asset = puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .first_clip = 2, .clip_count = 9});
    assert_ok(horde_crowd_set_asset(scene.crowd, scene.asset, NULL, &error));
    horde_asset_destroy(old);
    assert_refused(horde_gl_draw(scene.gl, old_list, NULL, &error), HORDE_ERROR_ARGUMENT, "swapped");
    assert_up_to_date(&scene);
    fixture_destroy(&scene);
}

static void mark_program(void *user, uint32_t program) {
    GLint location = glGetUniformLocation(program, "mark");
    GLfloat mark = 0;
    glGetUniformfv(program, location, &mark);
    *(int *)user += mark == 0;
    glUniform1f(location, 1);
}

static void new_sprites_leave_the_programs_as_they_are(void **state) {
    (void)state;
    int new_programs = 0;
    fixture scene = scattered_fixture(&(horde_gl_desc){
        .shade_source = "uniform float mark; vec4 horde_shade(horde_surface surface) { return vec4(mark); }",
        .set_uniforms = mark_program,
        .user = &new_programs});
    cost_of_a_frame(&scene);
    int at_first = new_programs;
    fixture_add_sprites(&scene, 8);
    cost_of_a_frame(&scene);
    assert_true(at_first > 0);
    assert_int_equal(new_programs, at_first);
    fixture_destroy(&scene);
}

static void mistakes_are_named(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL), other = fixture_create(NULL, NULL);
    horde_camera camera = front_camera(4);
    assert_refused(horde_gl_create(scene.crowd, &(horde_gl_desc){.shade_source = "nonsense"}, &error),
                   HORDE_ERROR_GRAPHICS, "did not compile");
    assert_refused(horde_gl_create(scene.crowd, &(horde_gl_desc){.share = other.gl}, &error), HORDE_ERROR_ARGUMENT,
                   "another asset");
    assert_refused(horde_gl_create(scene.crowd, &(horde_gl_desc){.first_texture_unit = 9999}, &error),
                   HORDE_ERROR_ARGUMENT, "first_texture_unit");
    assert_refused(horde_gl_draw(scene.gl, fixture_cull(&other, &camera), NULL, &error), HORDE_ERROR_ARGUMENT,
                   "another crowd");
    assert_refused(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), &(horde_gl_pass){.reserved = {1}}, &error),
                   HORDE_ERROR_ARGUMENT, "not zeroed");
    assert_refused(horde_gl_draw(NULL, NULL, NULL, &error), HORDE_ERROR_ARGUMENT, "renderer is NULL");
    fixture_destroy(&scene);
    fixture_destroy(&other);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    host_counts counts = {.failed = true};
    for (size_t fail_at = 1; counts.failed; fail_at++) {
        counts = (host_counts){.fail_at = fail_at};
        horde_gl_desc desc = {.host = counting_host(&counts),
                              .shade_source = "vec4 horde_shade(horde_surface surface) { return vec4(1.0); }"};
        horde_error error = {0};
        horde_gl_destroy(horde_gl_create(scene.crowd, &desc, &error));
        assert_int_equal(error.status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        assert_int_equal(counts.blocks, 0);
    }
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uploads_follow_changes_and_not_time),
        cmocka_unit_test(groups_of_sprites_follow_their_walkers),
        cmocka_unit_test(two_renderers_of_one_crowd_each_upload_only_what_changed),
        cmocka_unit_test(the_hosts_state_is_respected_and_kept),
        cmocka_unit_test(large_uploads_are_the_same_on_the_hosts_threads),
        cmocka_unit_test(a_logic_op_does_not_mangle_uploads),
        cmocka_unit_test(indexed_state_is_kept),
        cmocka_unit_test(primitive_restart_and_swapped_bytes_change_nothing),
        cmocka_unit_test(clip_control_does_not_misplace_uploads),
        cmocka_unit_test(after_an_upload_a_draw_only_draws),
        cmocka_unit_test(a_crowd_is_drawn_the_same_after_outgrowing_a_layer),
        cmocka_unit_test(the_crowd_outlives_its_context),
        cmocka_unit_test(the_renderer_follows_a_new_asset),
        cmocka_unit_test(new_sprites_leave_the_programs_as_they_are),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
