/* The compute path follows the host's target, conventions and state, and culls against its depth. */
#include "gl/frame.h"

static fixture scene;
static const horde_viewpoint above = {.eye = {2, 6, 13}, .near = 1, .far = 60};
static const horde_viewpoint flat = {.eye = {2, 12, 26}, .span = 14, .near = 1, .far = 60};
/* One cuts through the crowd at knee height, and one hides a part of it. */
static const wall walls[] = {{{-20, 0.2F, -20}, {40, 0.5F, 0}, {0, 0, 40}}, {{-30, -9, 4}, {31, 0, 1}, {0, 30, 0}}};

static int open_scene(void **state) {
    if (canvas_open(state)) {
        return 1;
    }
    scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 12);
    add_puppets(&scene, 200, 9, 1);
    return 0;
}

static int close_scene(void **state) {
    fixture_destroy(&scene);
    return canvas_close(state);
}

static frame walled(horde_viewpoint viewpoint) {
    return (frame){.camera = frame_camera(viewpoint), .walls = walls, .wall_count = 2};
}

/* Clip space's z becomes of_z * z + of_w * w. */
static void remap_depth(horde_camera *camera, float of_z, float of_w) {
    for (float *column = camera->projection; column < camera->projection + 16; column += 4) {
        column[2] = of_z * column[2] + of_w * column[3];
    }
}

/* Returns how many the occluders culled. */
static uint32_t assert_occluders_change_nothing(frame host) {
    horde_picture truth = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
    uint32_t listed = host.listed[0];
    host.occluders = true;
    assert_int_equal(changed_pixels(&truth, frame_draw(&scene, &host, HORDE_PATH_COMPUTE)), 0);
    horde_picture_destroy(&truth);
    return listed - host.listed[0];
}

static void assert_works(frame host) {
    assert_paths_agree(&scene, host, 0.85, 1);
    assert_true(assert_occluders_change_nothing(host) > 4);
}

static void every_depth_convention_works(void **state) {
    (void)state;
    for (int kind = 0; kind < 16; kind++) {
        frame host = walled(kind & 1 ? flat : above);
        host.reversed = kind & 2;
        host.depth_from_zero = kind & 4 && has_clip_control();
        host.upper_left = kind & 8 && has_clip_control();
        host.depth_format = host.reversed ? GL_DEPTH_COMPONENT32F : GL_DEPTH24_STENCIL8;
        float scale = kind & 4 ? 0.5F : 1;
        remap_depth(&host.camera, host.reversed ? -scale : scale, 1 - scale);
        assert_works(host);
    }
}

static void infinite_and_oblique_planes_work(void **state) {
    (void)state;
    frame host = walled(above);
    host.camera.projection[10] = -1;
    host.camera.projection[14] = -2;
    assert_works(host);
    host.camera.projection[10] = 0;
    host.camera.projection[14] = 1;
    host.reversed = true;
    host.depth_format = GL_DEPTH_COMPONENT32F;
    assert_works(host);
    host.depth_from_zero = has_clip_control();
    assert_works(host);
    /* As for a reflection in water. */
    host = walled(above);
    host.camera.projection[2] = 0.1F;
    host.camera.projection[6] = 0.15F;
    assert_paths_agree(&scene, host, 0.5, 1);
    assert_occluders_change_nothing(host);
}

static void viewports_scissors_and_depth_ranges_work(void **state) {
    (void)state;
    frame host = walled(above);
    memcpy(host.viewport, (GLint[]){13, 7, 131, 101}, sizeof host.viewport);
    assert_works(host);
    host.upper_left = has_clip_control();
    memcpy(host.scissor, (GLint[]){30, 20, 100, 70}, sizeof host.scissor);
    assert_works(host);
    host = walled(above);
    memcpy(host.depth_range, (float[]){0.25F, 0.75F}, sizeof host.depth_range);
    assert_works(host);
    memcpy(host.depth_range, (float[]){1, 0}, sizeof host.depth_range);
    host.reversed = true;
    assert_works(host);
    host = walled(above);
    memcpy(host.viewport, (GLint[]){-40, -30, 240, 180}, sizeof host.viewport);
    assert_paths_agree(&scene, host, 0.85, 1);
}

static void a_flipped_projection_works(void **state) {
    (void)state;
    frame host = walled(above);
    host.camera.projection[5] *= -1;
    host.pass.flip_winding = true;
    assert_works(host);
}

/* With the view folded into the projection, only the depth test says which way an orthographic camera looks. */
static void joined_matrices_work_from_any_side(void **state) {
    (void)state;
    for (int side = 0; side < 4; side++) {
        horde_viewpoint viewpoint = side & 1 ? flat : above;
        viewpoint.eye[2] *= side & 2 ? -1.0F : 1.0F;
        frame host = walled(viewpoint);
        horde_camera split = host.camera;
        horde_camera_matrix(&split, host.camera.projection);
        memcpy(host.camera.view, (float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, sizeof host.camera.view);
        assert_paths_agree(&scene, host, 0, 1);
        assert_occluders_change_nothing(host);
    }
}

static void nothing(void) {
}

static void test_equal(void) {
    glDepthFunc(GL_EQUAL);
    glDepthMask(GL_FALSE);
}

static void test_less_or_equal(void) {
    glDepthFunc(GL_LEQUAL);
}

static void add_light(void) {
    test_equal();
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void mark_stencil(void) {
    glEnable(GL_STENCIL_TEST);
}

static void end_stencil(void) {
    glDisable(GL_STENCIL_TEST);
    test_equal();
}

static void a_colour_pass_finds_the_depths_of_its_pre_pass(void **state) {
    (void)state;
    void (*const passes[][2])(void) = {
        {nothing, test_less_or_equal}, {nothing, test_equal}, {nothing, add_light}, {mark_stencil, end_stencil}};
    for (int index = 0; index < 8; index++) {
        frame host = walled(above);
        host.before_depth = passes[index % 4][0];
        host.before_color = passes[index % 4][1];
        host.depth_format = index < 4 ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT32F;
        host.camera.full_detail = index < 4;
        host.occluders = true;
        assert_paths_agree(&scene, host, host.before_depth == nothing ? 0.85 : 0, 1);
    }
}

static void blend(void) {
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void show_what_is_hidden(void) {
    blend();
    glDepthFunc(GL_GREATER);
}

static void ignore_depth(void) {
    blend();
    glDisable(GL_DEPTH_TEST);
}

static void keep_the_farthest(void) {
    glClearDepthf(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_GREATER);
}

static void passes_that_need_more_than_the_nearest_go_to_the_hardware(void **state) {
    (void)state;
    void (*const passes[])(void) = {blend, show_what_is_hidden, ignore_depth, keep_the_farthest};
    frame host = walled(above);
    host.samples = 4;
    assert_paths_agree(&scene, host, 0, 0);
    host.camera.full_detail = false;
    assert_paths_agree(&scene, host, 0, 0);
    host = walled(above);
    host.occluders = true;
    for (size_t index = 0; index < sizeof passes / sizeof *passes; index++) {
        host.before_color = passes[index];
        assert_paths_agree(&scene, host, 0, 0);
    }
}

static void wireframe_and_depth_clamp_work(void **state) {
    (void)state;
    if (!epoxy_is_desktop_gl()) {
        skip(); /* ES has neither */
    }
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    agreement lines = compare_paths(&scene, (frame){.camera = frame_camera(above)});
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    check_agreement(lines, 0, 0, __FILE__, __LINE__);
    /* Beyond the far plane all have one depth, so only their outline is defined. */
    horde_viewpoint short_sighted = above;
    short_sighted.far = 12;
    glEnable(GL_DEPTH_CLAMP);
    agreement clamped = compare_paths(
        &scene, (frame){.camera = frame_camera(short_sighted), .before_color = test_less_or_equal, .occluders = true});
    glDisable(GL_DEPTH_CLAMP);
    assert_true(clamped.coverage < 0.005 && clamped.compute_share > 0.85);
}

/* How far the offset moves the crowd's depths, on average. */
static double depth_shift(frame host, horde_path path) {
    horde_picture moved = frame_draw(&scene, &host, path);
    memset(host.polygon_offset, 0, sizeof host.polygon_offset);
    horde_picture plain = frame_draw(&scene, &host, path);
    double sum = 0, count = 0;
    for (int at = 0; at < plain.width * plain.height; at++) {
        float before, after;
        memcpy(&before, pixel_at(&plain, at, 0), sizeof before);
        memcpy(&after, pixel_at(&moved, at, 0), sizeof after);
        sum += after - before;
        count += before > 0 && before < 1;
    }
    horde_picture_destroy(&moved);
    horde_picture_destroy(&plain);
    return sum / count;
}

static void polygon_offset_suits_the_depth_format(void **state) {
    (void)state;
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32F};
    for (int index = 0; index < 12; index++) {
        frame host = {.camera = frame_camera(flat),
                      .pass = {.depth_only = true},
                      .depth_format = formats[index % 3],
                      .shows_depth = true};
        bool units = index / 3 % 2;
        host.polygon_offset[units] = units ? 64 : 1.5F;
        if (index >= 6) {
            host.depth_range[0] = 0.5F;
            host.reversed = true;
        }
        double ratio = depth_shift(host, HORDE_PATH_COMPUTE) / depth_shift(host, HORDE_PATH_RASTER);
        /* A driver may take up to two steps of the depth buffer for a unit. */
        assert_true(ratio > (units ? 0.45 : 0.95) && ratio < 1.05);
    }
}

static void an_offset_towards_the_eye_is_not_hidden(void **state) {
    (void)state;
    frame host = walled(flat);
    host.depth_format = GL_DEPTH_COMPONENT16;
    host.polygon_offset[1] = -8000;
    assert_occluders_change_nothing(host);
}

static void occluders_never_hide_what_is_visible(void **state) {
    (void)state;
    test_random random = {11};
    uint32_t culled = 0;
    for (int round = 0; round < 40; round++) {
        wall some[4];
        for (wall *each = some; each < some + 4; each++) {
            for (int axis = 0; axis < 3; axis++) {
                each->across[axis] = random_between(&random, -40, 40) * (axis == 1 ? 0.1F : 1);
                each->up[axis] = axis == 1 ? random_between(&random, 8, 30) : random_between(&random, -2, 2);
                each->corner[axis] = axis == 1 ? -8 : random_between(&random, -9, 9) - each->across[axis] / 2;
            }
        }
        horde_viewpoint viewpoint = {.span = round % 4 ? 0 : 16, .far = 100};
        viewpoint.field_of_view = random_between(&random, 30, 110);
        for (int axis = 0; axis < 3; axis++) {
            viewpoint.eye[axis] = axis == 1 ? random_between(&random, 1, 8) : random_between(&random, -18, 18);
        }
        frame host = {.walls = some, .wall_count = 4, .depth_format = round % 3 ? 0 : GL_DEPTH_COMPONENT16};
        host.size[0] = 1 + (int)random_below(&random, round % 8 == 1 ? 6 : 200);
        host.size[1] = 1 + (int)random_below(&random, round % 8 == 2 ? 6 : 200);
        host.camera = horde_viewpoint_camera(&viewpoint, host.size[0], host.size[1]);
        culled += assert_occluders_change_nothing(host);
    }
    assert_true(culled > 400);
}

static void a_crowd_shows_in_the_frame_that_its_wall_goes(void **state) {
    (void)state;
    static const wall across = {{-50, -50, 14}, {100, 0, 0}, {0, 100, 0}};
    frame host = {.camera = frame_camera((horde_viewpoint){.eye = {0, 4, 20}}),
                  .views = {scene.view},
                  .walls = &across,
                  .occluders = true};
    host.camera.full_detail = false;
    horde_picture open = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
    assert_true(host.listed[0] > 190);
    host.wall_count = 1;
    assert_true(changed_pixels(&open, frame_draw(&scene, &host, HORDE_PATH_COMPUTE)) > 1000);
    assert_in_range(host.listed[0], 0, 10); /* a few that die have spheres that reach through the wall */
    host.wall_count = 0;
    assert_int_equal(changed_pixels(&open, frame_draw(&scene, &host, HORDE_PATH_COMPUTE)), 0);
    horde_picture_destroy(&open);
}

static void occluders_that_cannot_be_read_are_refused(void **state) {
    (void)state;
    horde_target small;
    GLuint multisampled;
    assert_ok(horde_target_create(&small, CANVAS_SIDE / 2, CANVAS_SIDE, &error));
    glGenTextures(1, &multisampled);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, multisampled);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_DEPTH_COMPONENT24, CANVAS_SIDE, CANVAS_SIDE, GL_TRUE);
    horde_camera camera = front_camera(10);
    camera.path = HORDE_PATH_COMPUTE;
    canvas_clear();
    const GLuint textures[] = {small.depth, small.color, multisampled, 12345};
    for (size_t index = 0; index < sizeof textures / sizeof *textures; index++) {
        horde_gl_pass pass = {.occluders = textures[index]};
        assert_refused(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), &pass, &error), HORDE_ERROR_ARGUMENT,
                       index ? "2D depth texture" : "does not hold the viewport");
        assert_int_equal(glGetError(), GL_NO_ERROR);
    }
    glDeleteTextures(1, &multisampled);
    horde_target_destroy(&small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_depth_convention_works),
        cmocka_unit_test(infinite_and_oblique_planes_work),
        cmocka_unit_test(viewports_scissors_and_depth_ranges_work),
        cmocka_unit_test(a_flipped_projection_works),
        cmocka_unit_test(joined_matrices_work_from_any_side),
        cmocka_unit_test(a_colour_pass_finds_the_depths_of_its_pre_pass),
        cmocka_unit_test(passes_that_need_more_than_the_nearest_go_to_the_hardware),
        cmocka_unit_test(wireframe_and_depth_clamp_work),
        cmocka_unit_test(polygon_offset_suits_the_depth_format),
        cmocka_unit_test(an_offset_towards_the_eye_is_not_hidden),
        cmocka_unit_test(occluders_never_hide_what_is_visible),
        cmocka_unit_test(a_crowd_shows_in_the_frame_that_its_wall_goes),
        cmocka_unit_test(occluders_that_cannot_be_read_are_refused),
    };
    return cmocka_run_group_tests(tests, open_scene, close_scene);
}
