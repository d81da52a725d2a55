/* What the renderer uploads, what it leaves alone, and how it recovers. */
#include "gl/canvas.h"

#include "support/counting_host.h"

enum {
    COUNT = 5000
};

static horde_id ids[COUNT];

static troupe scattered_troupe(const horde_gl_desc *desc) {
    troupe cast = troupe_create(NULL, desc);
    static horde_spawn_desc descs[COUNT];
    test_random random = {1};
    for (int i = 0; i < COUNT; i++) {
        descs[i] = random_spawn(&random, 150);
        descs[i].play = (horde_play_desc){.clip = PUPPET_WALK, .phase = (float)i / COUNT};
    }
    assert_ok(horde_crowd_spawn_many(cast.crowd, descs, COUNT, sizeof *descs, ids, &error));
    return cast;
}

static horde_picture overview(const troupe *cast) {
    horde_camera camera = front_camera(40);
    return troupe_picture(cast, &camera, NULL);
}

static horde_gl_stats cost_of_a_frame(const troupe *cast) {
    horde_gl_stats before = *horde_gl_get_stats(cast->gl);
    horde_picture picture = overview(cast);
    horde_picture_destroy(&picture);
    horde_gl_stats after = *horde_gl_get_stats(cast->gl);
    after.upload_bytes -= before.upload_bytes;
    after.draw_calls -= before.draw_calls;
    return after;
}

/* A new renderer uploads everything, so it is the truth for one that has been following changes. */
static void assert_up_to_date(const troupe *cast) {
    horde_picture followed = overview(cast);
    troupe fresh = *cast;
    assert_made(fresh.gl = horde_gl_create(cast->crowd, NULL, &error));
    horde_picture truth = overview(&fresh);
    assert_true(covered_pixels(&truth) > 100);
    assert_memory_equal(followed.pixels, truth.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
    horde_picture_destroy(&followed);
    horde_picture_destroy(&truth);
    horde_gl_destroy(fresh.gl);
}

static void move_some(const troupe *cast, int step, float x) {
    for (int i = 0; i < COUNT; i += step) {
        set_one(cast->crowd, ids[i], HORDE_POSITION, (float[]){x + (float)(i % 17), (float)(i % 13), 0});
    }
}

static void uploads_follow_changes_and_not_time(void **state) {
    (void)state;
    troupe cast = scattered_troupe(NULL);
    const uint64_t record = 64, clocks = PUPPET_CLIP_COUNT * 64;
    assert_true(cost_of_a_frame(&cast).upload_bytes > COUNT * record);
    advance_by(cast.crowd, 100);
    horde_gl_stats steady = cost_of_a_frame(&cast);
    assert_int_equal(steady.upload_bytes, clocks);
    assert_int_equal(steady.draw_calls, 4); /* two parts, plain and mirrored */
    move_some(&cast, COUNT, -10);
    assert_int_equal(cost_of_a_frame(&cast).upload_bytes, record);
    move_some(&cast, 50, -15);
    assert_in_range(cost_of_a_frame(&cast).upload_bytes, 100 * record, 130 * record);
    assert_ok(horde_crowd_spawn_many(cast.crowd, NULL, 1000, 0, NULL, &error));
    assert_int_equal(cost_of_a_frame(&cast).upload_bytes, 1000 * record + (COUNT + 1000) * sizeof(uint32_t));
    assert_up_to_date(&cast);
    troupe_destroy(&cast);
}

static void groups_of_sprites_follow_their_walkers(void **state) {
    (void)state;
    troupe cast = scattered_troupe(NULL);
    horde_sprites *sprites = horde_sprites_create(cast.asset, &(horde_sprites_desc){.max_resolution = 8}, NULL);
    assert_ok(horde_crowd_set_asset(cast.crowd, cast.asset, sprites, &error));
    horde_camera camera =
        horde_viewpoint_camera(&(horde_viewpoint){.eye = {0, 200, 200}, .span = 200}, CANVAS_SIDE, CANVAS_SIDE);
    for (int step = 0; step < 6; step++) {
        assert_ok(horde_crowd_remove_many(cast.crowd, ids + step * 300, 300, &error));
        advance_by(cast.crowd, 9);
        camera.ungrouped = false;
        horde_picture grouped = troupe_picture(&cast, &camera, NULL);
        assert_true(troupe_cull(&cast, &camera)->entry_count < COUNT / 16);
        camera.ungrouped = true;
        horde_picture single = troupe_picture(&cast, &camera, NULL);
        assert_true(covered_pixels(&single) > 100);
        assert_memory_equal(grouped.pixels, single.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
        horde_picture_destroy(&grouped);
        horde_picture_destroy(&single);
    }
    troupe_destroy(&cast);
    horde_sprites_destroy(sprites);
}

static void two_renderers_of_one_crowd_both_keep_up(void **state) {
    (void)state;
    troupe cast = scattered_troupe(NULL), second = cast;
    assert_made(second.gl = horde_gl_create(cast.crowd, &(horde_gl_desc){.share = cast.gl}, &error));
    assert_int_equal(horde_gl_get_stats(second.gl)->upload_bytes, 0);
    cost_of_a_frame(&cast);
    cost_of_a_frame(&second);
    move_some(&cast, 2, 0);
    cost_of_a_frame(&cast);
    horde_gl_destroy(cast.gl);
    assert_up_to_date(&second);
    troupe_destroy(&second);
}

static void the_hosts_state_is_respected_and_kept(void **state) {
    (void)state;
    static const GLenum names[] = {GL_CURRENT_PROGRAM,  GL_VERTEX_ARRAY_BINDING,     GL_ARRAY_BUFFER_BINDING,
                                   GL_ACTIVE_TEXTURE,   GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING,
                                   GL_VIEWPORT,         GL_COLOR_WRITEMASK,          GL_SCISSOR_TEST,
                                   GL_CULL_FACE,        GL_CULL_FACE_MODE,           GL_FRONT_FACE,
                                   GL_UNPACK_SKIP_ROWS, GL_TEXTURE_BINDING_2D_ARRAY, GL_PIXEL_UNPACK_BUFFER_BINDING};
    GLint before[sizeof names / sizeof *names][4] = {0}, after[sizeof names / sizeof *names][4] = {0};
    troupe cast = scattered_troupe(&(horde_gl_desc){.first_texture_unit = 2});
    cost_of_a_frame(&cast);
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
    move_some(&cast, 7, -5);
    assert_ok(horde_crowd_spawn_many(cast.crowd, NULL, 1000, 0, NULL, &error));
    horde_camera camera = front_camera(40);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        glGetIntegerv(names[i], before[i]);
    }
    assert_ok(horde_gl_draw(cast.gl, troupe_cull(&cast, &camera), NULL, &error));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        glGetIntegerv(names[i], after[i]);
    }
    assert_memory_equal(before, after, sizeof before);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    assert_up_to_date(&cast);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glDeleteBuffers(1, &buffer);
    troupe_destroy(&cast);
}

static void a_logic_op_does_not_mangle_uploads(void **state) {
    (void)state;
    if (!epoxy_is_desktop_gl()) {
        return; /* ES has none */
    }
    troupe cast = scattered_troupe(NULL);
    cost_of_a_frame(&cast);
    move_some(&cast, 7, -5);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    cost_of_a_frame(&cast);
    glDisable(GL_COLOR_LOGIC_OP);
    assert_up_to_date(&cast);
    troupe_destroy(&cast);
}

static void the_crowd_outlives_its_context(void **state) {
    troupe cast = scattered_troupe(NULL);
    horde_picture before = overview(&cast);
    canvas_close(state);
    horde_gl_abandon(cast.gl);
    assert_int_equal(canvas_open(state), 0);
    assert_made(cast.gl = horde_gl_create(cast.crowd, NULL, &error));
    horde_picture after = overview(&cast);
    assert_memory_equal(before.pixels, after.pixels, CANVAS_SIDE * CANVAS_SIDE * 4);
    horde_picture_destroy(&before);
    horde_picture_destroy(&after);
    troupe_destroy(&cast);
}

static void the_renderer_follows_a_new_asset(void **state) {
    (void)state;
    troupe cast = scattered_troupe(NULL);
    horde_camera camera = front_camera(40);
    cost_of_a_frame(&cast);
    const horde_draw_list *old_list = troupe_cull(&cast, &camera);
    horde_asset *old = cast.asset;
    cast.asset = puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .first_clip = 2, .clip_count = 9});
    assert_ok(horde_crowd_set_asset(cast.crowd, cast.asset, NULL, &error));
    horde_asset_destroy(old);
    assert_refused(horde_gl_draw(cast.gl, old_list, NULL, &error), HORDE_ERROR_ARGUMENT, "swapped");
    assert_up_to_date(&cast);
    troupe_destroy(&cast);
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
    troupe cast = scattered_troupe(&(horde_gl_desc){
        .shade_source = "uniform float mark; vec4 horde_shade(horde_surface surface) { return vec4(mark); }",
        .set_uniforms = mark_program,
        .user = &new_programs});
    cost_of_a_frame(&cast);
    int at_first = new_programs;
    horde_sprites *sprites = horde_sprites_create(cast.asset, &(horde_sprites_desc){.max_resolution = 8}, NULL);
    assert_ok(horde_crowd_set_asset(cast.crowd, cast.asset, sprites, &error));
    cost_of_a_frame(&cast);
    assert_true(at_first > 0);
    assert_int_equal(new_programs, at_first);
    assert_ok(horde_crowd_set_asset(cast.crowd, cast.asset, NULL, &error));
    horde_sprites_destroy(sprites);
    troupe_destroy(&cast);
}

static void mistakes_are_named(void **state) {
    (void)state;
    troupe cast = troupe_create(NULL, NULL), other = troupe_create(NULL, NULL);
    horde_camera camera = front_camera(4);
    assert_refused(horde_gl_create(cast.crowd, &(horde_gl_desc){.shade_source = "nonsense"}, &error),
                   HORDE_ERROR_GRAPHICS, "did not compile");
    assert_refused(horde_gl_create(cast.crowd, &(horde_gl_desc){.share = other.gl}, &error), HORDE_ERROR_ARGUMENT,
                   "another asset");
    assert_refused(horde_gl_create(cast.crowd, &(horde_gl_desc){.first_texture_unit = 9999}, &error),
                   HORDE_ERROR_ARGUMENT, "first_texture_unit");
    assert_refused(horde_gl_draw(cast.gl, troupe_cull(&other, &camera), NULL, &error), HORDE_ERROR_ARGUMENT,
                   "another crowd");
    assert_refused(horde_gl_draw(cast.gl, troupe_cull(&cast, &camera), &(horde_gl_pass){.reserved = {1}}, &error),
                   HORDE_ERROR_ARGUMENT, "not zeroed");
    assert_refused(horde_gl_draw(NULL, NULL, NULL, &error), HORDE_ERROR_ARGUMENT, "renderer is NULL");
    troupe_destroy(&cast);
    troupe_destroy(&other);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    troupe cast = troupe_create(NULL, NULL);
    host_counts counts = {.failed = true};
    for (size_t fail_at = 1; counts.failed; fail_at++) {
        counts = (host_counts){.fail_at = fail_at};
        horde_gl_desc desc = {.host = counting_host(&counts),
                              .shade_source = "vec4 horde_shade(horde_surface surface) { return vec4(1.0); }"};
        horde_error error = {0};
        horde_gl_destroy(horde_gl_create(cast.crowd, &desc, &error));
        assert_int_equal(error.status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        assert_int_equal(counts.blocks, 0);
    }
    troupe_destroy(&cast);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uploads_follow_changes_and_not_time),
        cmocka_unit_test(groups_of_sprites_follow_their_walkers),
        cmocka_unit_test(two_renderers_of_one_crowd_both_keep_up),
        cmocka_unit_test(the_hosts_state_is_respected_and_kept),
        cmocka_unit_test(a_logic_op_does_not_mangle_uploads),
        cmocka_unit_test(the_crowd_outlives_its_context),
        cmocka_unit_test(the_renderer_follows_a_new_asset),
        cmocka_unit_test(new_sprites_leave_the_programs_as_they_are),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
