/* What the compute path keeps between frames, as the crowd, its asset, its views and its context change. */
#include "gl/frame.h"

#include "support/counting_host.h"

static const horde_viewpoint above = {.eye = {2, 7, 15}, .far = 100};

static frame lasting_frame(const fixture *scene) {
    return (frame){.camera = frame_camera(above), .views = {scene->view}};
}

static void assert_draws_nothing(const fixture *scene, frame host) {
    horde_picture picture = frame_draw(scene, &host, HORDE_PATH_COMPUTE);
    assert_int_equal(covered_pixels(&picture) + (int)host.listed[0], 0);
    horde_picture_destroy(&picture);
}

static void the_crowd_may_grow_shrink_and_empty(void **state) {
    (void)state;
    enum {
        COUNT = 2600
    }; /* more than a row of the list, and several groups of the culling */
    static horde_id ids[COUNT];
    fixture scene = fixture_create(NULL, NULL);
    frame host = lasting_frame(&scene);
    host.occluders = true;
    assert_draws_nothing(&scene, host);
    test_random random = {3};
    uint32_t count = 0;
    for (int shift = 6; shift >= 0; shift -= 2) {
        for (; count < (uint32_t)COUNT >> shift; count++) {
            ids[count] = spawn_one(scene.crowd, random_spawn(&random, 12));
        }
        assert_paths_agree(&scene, host, 0.8, 1);
    }
    assert_ok(horde_crowd_remove_many(scene.crowd, ids, count - 40, &error));
    assert_paths_agree(&scene, host, 0.8, 1);
    assert_ok(horde_crowd_remove_many(scene.crowd, &ids[count - 40], 40, &error));
    assert_draws_nothing(&scene, host);
    fixture_destroy(&scene);
}

static void a_list_of_several_layers_loses_nobody(void **state) {
    (void)state;
    enum {
        HIDDEN = 540000
    };
    fixture scene = fixture_create(NULL, NULL);
    fixture_add_sprites(&scene, 8);
    /* In view, and too small to cover a pixel. They come first in the sprites' bin, and push the rest into the next
     * layer. */
    horde_spawn_desc speck = {.transform.scale = {1e-5F, 1e-5F, 1e-5F}};
    assert_ok(horde_crowd_spawn_many(scene.crowd, &speck, HIDDEN, 0, NULL, &error));
    add_puppets(&scene, 100, 6, 1);
    frame host = lasting_frame(&scene);
    host.camera.full_detail = false;
    host.camera.height = 20;
    horde_picture truth = frame_draw(&scene, &host, HORDE_PATH_RASTER);
    assert_true(covered_pixels(&truth) > 1000);
    assert_in_range(changed_pixels(&truth, frame_draw(&scene, &host, HORDE_PATH_COMPUTE)), 0, 20);
    assert_int_equal(host.listed[0], HIDDEN + 100);
    horde_picture_destroy(&truth);
    fixture_destroy(&scene);
}

static PFNGLSHADERSOURCEPROC real_shader_source;

static void with_few_ids(GLuint shader, GLsizei count, const GLchar *const *sources, const GLint *lengths) {
    const GLchar *more[24] = {sources[0], "#define HORDE_TRIANGLE_IDS 6000u\n"};
    require(count < 24 && !lengths);
    memcpy((void *)&more[2], (const void *)&sources[1], (size_t)(count - 1) * sizeof *more);
    real_shader_source(shader, count + 1, more, NULL);
}

static void when_triangle_ids_run_out_the_hardware_draws_the_rest(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 140, 7, 2); /* of 68 triangles each; the few that are mirrored have ids of their own */
    real_shader_source = epoxy_glShaderSource;
    epoxy_glShaderSource = with_few_ids;
    agreement found = compare_paths(&scene, lasting_frame(&scene));
    epoxy_glShaderSource = real_shader_source;
    check_agreement(found, 0.1, 0.6, __FILE__, __LINE__);
    fixture_destroy(&scene);
}

static void the_asset_and_its_sprites_may_be_swapped(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 200, 12, 4);
    frame host = {.camera = frame_camera(above)};
    host.camera.full_detail = false;
    assert_paths_agree(&scene, host, 0.8, 1);
    horde_asset *old = scene.asset;
    scene.asset = puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .sides = 24, .segments = 16});
    assert_ok(horde_crowd_set_asset(scene.crowd, scene.asset, NULL, &error));
    horde_asset_destroy(old);
    assert_paths_agree(&scene, host, 0.8, 1);
    fixture_add_sprites(&scene, 16);
    assert_paths_agree(&scene, host, 0.8, 1);
    assert_ok(horde_crowd_set_asset(scene.crowd, scene.asset, NULL, &error));
    assert_paths_agree(&scene, host, 0.8, 1);
    fixture_destroy(&scene);
}

static void the_target_may_be_resized_and_the_context_lost(void **state) {
    static const int sizes[][2] = {{67, 51}, {201, 53}, {50, 190}, {160, 120}};
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 200, 9, 5);
    frame host = lasting_frame(&scene);
    host.occluders = true;
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        memcpy(host.size, sizes[index], sizeof host.size);
        assert_paths_agree(&scene, host, 0.8, 1);
    }
    horde_camera camera = host.camera;
    camera.path = HORDE_PATH_COMPUTE;
    canvas_clear();
    glViewport(0, 0, 0, 0); /* a window that is minimised */
    assert_ok(horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), NULL, &error));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    canvas_close(state);
    horde_gl_abandon(scene.gl);
    assert_int_equal(canvas_open(state), 0);
    assert_made(scene.gl = horde_gl_create(scene.crowd, NULL, &error));
    assert_paths_agree(&scene, host, 0.8, 1);
    fixture_destroy(&scene);
}

static uint32_t drawn_of(const fixture *scene, const horde_draw_list *list) {
    horde_batch batches[8];
    uint32_t count = 0;
    assert_ok(horde_gl_read_batches(scene->gl, list, batches, &error));
    for (uint32_t index = 0; index < list->batch_count; index++) {
        count += batches[index].drawn;
    }
    return count;
}

static void any_number_of_views_may_take_turns(void **state) {
    (void)state;
    enum {
        VIEWS = 35
    };
    fixture scene = fixture_create(NULL, NULL), others[VIEWS];
    add_puppets(&scene, 60, 9, 6);
    test_random random = {6};
    for (int turn = 0; turn < 4 * VIEWS; turn++) {
        fixture *own = &others[turn < VIEWS ? (uint32_t)turn : random_below(&random, VIEWS)];
        if (turn < VIEWS) {
            *own = scene;
            assert_made(own->view = horde_view_create(scene.crowd, &error));
        }
        horde_camera camera = front_camera(random_between(&random, 4, 20));
        camera.full_detail = false;
        camera.quality = 100;
        horde_picture truth = fixture_picture(&scene, &camera, NULL);
        uint32_t drawn = fixture_cull(&scene, &camera)->drawn;
        camera.path = random_below(&random, 3) ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER;
        const horde_draw_list *list = fixture_cull(own, &camera);
        canvas_clear();
        assert_ok(horde_gl_draw(scene.gl, list, NULL, &error));
        assert_in_range(changed_pixels(&truth, canvas_read()), 0, 10);
        assert_int_equal(drawn_of(own, list), drawn);
        horde_picture_destroy(&truth);
    }
    horde_camera camera = front_camera(4);
    camera.path = HORDE_PATH_COMPUTE;
    horde_batch batches[8];
    assert_refused(horde_gl_read_batches(scene.gl, fixture_cull(&scene, &camera), batches, &error),
                   HORDE_ERROR_ARGUMENT, "has not drawn");
    for (int index = 0; index < VIEWS; index++) {
        horde_view_destroy(others[index].view);
    }
    fixture_destroy(&scene);
}

static void two_crowds_share_an_asset_and_a_target(void **state) {
    (void)state;
    fixture first = fixture_create(NULL, NULL), second = {.asset = first.asset};
    assert_made(second.crowd = horde_crowd_create(first.asset, NULL, &error));
    assert_made(second.view = horde_view_create(second.crowd, &error));
    assert_made(second.gl = horde_gl_create(second.crowd, &(horde_gl_desc){.share = first.gl}, &error));
    add_puppets(&first, 60, 5, 7);
    add_puppets(&second, 60, 5, 8);
    horde_camera camera = front_camera(12);
    horde_picture pictures[2];
    for (int path = 0; path < 2; path++) {
        camera.path = (horde_path)path;
        canvas_clear();
        assert_ok(horde_gl_draw(first.gl, fixture_cull(&first, &camera), NULL, &error));
        assert_ok(horde_gl_draw(second.gl, fixture_cull(&second, &camera), NULL, &error));
        pictures[path] = canvas_read();
    }
    assert_in_range(changed_pixels(&pictures[0], pictures[1]), 0, 10);
    horde_picture_destroy(&pictures[0]);
    first.asset = NULL;
    fixture_destroy(&first);
    assert_paths_agree(&second, lasting_frame(&second), 0.8, 1);
    fixture_destroy(&second);
}

static void memory_is_bounded_and_a_steady_frame_takes_none(void **state) {
    (void)state;
    enum {
        COUNT = 20000
    };
    host_counts counts = {0};
    fixture scene = {.asset = puppet_asset(NULL)};
    horde_host host_memory = counting_host(&counts);
    assert_made(scene.crowd = horde_crowd_create(scene.asset,
                                                 &(horde_crowd_desc){.host = host_memory, .capacity = COUNT}, &error));
    fixture_add_sprites(&scene, 8);
    assert_made(scene.view = horde_view_create(scene.crowd, &error));
    assert_made(scene.gl = horde_gl_create(scene.crowd, &(horde_gl_desc){.host = host_memory}, &error));
    const horde_gl_stats *stats = horde_gl_get_stats(scene.gl);
    uint64_t asset_bytes = stats->gpu_bytes, bytes = 0;
    test_random random = {9};
    for (int index = 0; index < COUNT; index++) {
        horde_spawn_desc desc = random_spawn(&random, 150);
        desc.play = (horde_play_desc){.clip = PUPPET_RUN};
        spawn_one(scene.crowd, desc);
    }
    horde_camera sun = horde_viewpoint_shadow_camera(&above, 1, (float[]){1, 2, 1}, 20, FRAME_HEIGHT);
    frame host = {.camera = frame_camera(above), .sun = &sun, .views = {scene.view}, .occluders = true};
    assert_made(host.views[1] = horde_view_create(scene.crowd, &error));
    host.camera.full_detail = false;
    size_t allocations = 0;
    for (int turn = 0; turn < 4; turn++) {
        advance_by(scene.crowd, 0.1);
        horde_picture picture = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
        horde_picture_destroy(&picture);
        assert_true(turn == 0 || (counts.allocations == allocations && stats->gpu_bytes == bytes));
        allocations = counts.allocations;
        bytes = stats->gpu_bytes;
    }
    assert_in_range(bytes - asset_bytes, 64 * COUNT, 96 * COUNT + 32 * FRAME_WIDTH * FRAME_HEIGHT);
    host.size[0] = 4 * FRAME_WIDTH + 1;
    host.size[1] = 4 * FRAME_HEIGHT + 40;
    horde_picture picture = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
    horde_picture_destroy(&picture);
    assert_in_range(stats->gpu_bytes - bytes, 1, 32 * (host.size[0] * host.size[1] - FRAME_WIDTH * FRAME_HEIGHT));
    horde_view_destroy(host.views[1]);
    fixture_destroy(&scene);
    assert_int_equal(counts.blocks, 0);
}

static void a_draw_recovers_from_any_failed_allocation(void **state) {
    (void)state;
    host_counts counts = {0};
    fixture scene = fixture_create(NULL, &(horde_gl_desc){.host = counting_host(&counts)});
    add_puppets(&scene, 60, 5, 10);
    horde_camera camera = front_camera(12);
    camera.path = HORDE_PATH_COMPUTE;
    horde_status status = HORDE_ERROR_MEMORY;
    /* Each try gets one allocation further. */
    for (size_t allowed = 0; status != HORDE_OK; allowed++) {
        assert_int_equal(status, HORDE_ERROR_MEMORY);
        counts.fail_at = counts.allocations + 1 + (allowed > 0) + allowed / 16;
        canvas_clear();
        status = horde_gl_draw(scene.gl, fixture_cull(&scene, &camera), NULL, NULL);
    }
    assert_true(counts.failed);
    counts.fail_at = 0;
    assert_paths_agree(&scene, lasting_frame(&scene), 0.8, 1);
    fixture_destroy(&scene);
    assert_int_equal(counts.blocks, 0);
}

enum {
    BINDINGS = 4,
    FIRST_UNIT = 2,
    UNITS = FIRST_UNIT + HORDE_GL_TEXTURE_UNITS + 2
};

static void read_state(GLint64 *values) {
    static const GLenum plain[] = {GL_SHADER_STORAGE_BUFFER_BINDING,
                                   GL_DISPATCH_INDIRECT_BUFFER_BINDING,
                                   GL_DRAW_INDIRECT_BUFFER_BINDING,
                                   GL_COPY_READ_BUFFER_BINDING,
                                   GL_COPY_WRITE_BUFFER_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ACTIVE_TEXTURE,
                                   GL_CULL_FACE,
                                   GL_FRONT_FACE,
                                   GL_DRAW_FRAMEBUFFER_BINDING};
    static const GLenum indexed[] = {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                     GL_SHADER_STORAGE_BUFFER_SIZE,    GL_IMAGE_BINDING_NAME,
                                     GL_IMAGE_BINDING_LEVEL,           GL_IMAGE_BINDING_ACCESS,
                                     GL_IMAGE_BINDING_FORMAT};
    for (size_t index = 0; index < sizeof plain / sizeof *plain; index++) {
        glGetInteger64v(plain[index], values++);
    }
    for (size_t index = 0; index < BINDINGS * (sizeof indexed / sizeof *indexed); index++) {
        glGetInteger64i_v(indexed[index / BINDINGS], index % BINDINGS, values++);
    }
    for (GLenum unit = 0; unit < UNITS; unit += unit == FIRST_UNIT - 1 ? HORDE_GL_TEXTURE_UNITS + 1 : 1) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetInteger64v(GL_TEXTURE_BINDING_2D, values++);
        glGetInteger64v(GL_TEXTURE_BINDING_2D_ARRAY, values++);
        glGetInteger64v(GL_SAMPLER_BINDING, values++);
    }
}

static void the_hosts_bindings_are_put_back(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, &(horde_gl_desc){.first_texture_unit = FIRST_UNIT});
    add_puppets(&scene, 60, 5, 11);
    horde_target target;
    assert_ok(horde_target_create(&target, CANVAS_SIDE, CANVAS_SIDE, &error));
    glClear(GL_DEPTH_BUFFER_BIT);
    GLuint buffer, texture;
    glGenBuffers(1, &buffer);
    glGenTextures(1, &texture);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 4, 4);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, 2048, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    for (GLuint index = 0; index < BINDINGS; index++) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, 256 * (GLintptr)index, 64);
        glBindImageTexture(index, texture, (GLint)index % 2, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, 0);
    glEnable(GL_CULL_FACE);
    GLint64 before[64] = {0}, after[64] = {0};
    read_state(before);
    horde_camera camera = front_camera(12);
    camera.path = HORDE_PATH_COMPUTE;
    const horde_draw_list *list = fixture_cull(&scene, &camera);
    assert_ok(horde_gl_draw(scene.gl, list, &(horde_gl_pass){.occluders = target.depth}, &error));
    assert_int_equal(drawn_of(&scene, list), 60);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glDisable(GL_CULL_FACE);
    glDeleteBuffers(1, &buffer);
    glDeleteTextures(1, &texture);
    horde_target_destroy(&target);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_crowd_may_grow_shrink_and_empty),
        cmocka_unit_test(a_list_of_several_layers_loses_nobody),
        cmocka_unit_test(when_triangle_ids_run_out_the_hardware_draws_the_rest),
        cmocka_unit_test(the_asset_and_its_sprites_may_be_swapped),
        cmocka_unit_test(the_target_may_be_resized_and_the_context_lost),
        cmocka_unit_test(any_number_of_views_may_take_turns),
        cmocka_unit_test(two_crowds_share_an_asset_and_a_target),
        cmocka_unit_test(memory_is_bounded_and_a_steady_frame_takes_none),
        cmocka_unit_test(a_draw_recovers_from_any_failed_allocation),
        cmocka_unit_test(the_hosts_bindings_are_put_back),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
