/* Pieces, dyes, variants and the host's hooks, as they are drawn on both paths. */
#include "gl/frame.h"
#include "gl/renderer.h"
#include "support/dressed.h"

static const horde_store stores[] = {HORDE_STORE_VERTICES, HORDE_STORE_BONES};
static const char unlit[] = "vec4 horde_shade(horde_surface s) { return vec4(s.color, 1.0); }";

/* In front_camera(2.4): the column's halves, and the flag. */
static const int places[3][2] = {{48, 70}, {48, 20}, {63, 18}};

static horde_picture draw_front(const fixture *scene, horde_path path, bool depth_only) {
    frame host = {.camera = front_camera(2.4F), .size = {CANVAS_SIDE, CANVAS_SIDE}, .shows_depth = depth_only};
    host.pass.depth_only = depth_only;
    return frame_draw(scene, &host, path);
}

static void assert_colors(const fixture *scene, const uint8_t expected[3][3]) {
    for (int path = 0; path < 2; path++) {
        horde_picture picture = draw_front(scene, (horde_path)path, false);
        for (int place = 0; place < 3; place++) {
            const uint8_t *pixel = pixel_at(&picture, places[place][0], places[place][1]);
            for (int channel = 0; channel < 3; channel++) {
                assert_near(pixel[channel], expected[place][channel], 2);
            }
        }
        horde_picture_destroy(&picture);
    }
}

static void each_look_has_its_colours(void **state) {
    (void)state;
    static const struct {
        horde_look look;
        float tint[3];
        uint8_t colors[3][3];
    } cases[] = {
        {{0}, {0}, {{0, 0, 255}}},
        {{.pieces = DRESSED_FLAG}, {0}, {{0, 0, 255}, {0}, {0, 255, 0}}},
        /* Red dyed blue is blue, not black, and the tint comes after the dye. */
        {{.pieces = 3, .dyes[0] = {0, 0, 1, 1}}, {1, 1, 0.5F}, {{0, 0, 128}, {0, 0, 128}, {0, 255, 0}}},
        {{.pieces = 3, .dyes[0] = {0, 1, 0, 0.5F}}, {0}, {{0, 128, 127}, {127, 128, 0}, {0, 255, 0}}},
        {{.pieces = 1, .variant = DRESSED_YELLOW, .dyes[0] = {0, 0, 1, 1}}, {0}, {{255, 255, 0}, {255, 255, 0}}},
        {{3, DRESSED_YELLOW, .dyes = {[1] = {1, 0, 0, 1}, [3] = {0, 0, 1, 1}}}, {0}, {{255}, {255}, {128, 0, 128}}},
        {{.pieces = 3, .hidden = true}, {0}, {{0}}},
    };
    fixture scene = fixture_of(dressed_asset(NULL, false), &(horde_gl_desc){.shade_source = unlit});
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        horde_spawn_desc desc = {.play.clip = PUPPET_STILL, .look = &cases[index].look};
        memcpy(desc.tint, cases[index].tint, sizeof desc.tint);
        horde_id id = spawn_one(scene.crowd, desc);
        assert_colors(&scene, cases[index].colors);
        assert_ok(horde_crowd_remove(scene.crowd, id, &error));
    }
    fixture_destroy(&scene);
}

static void add_dressed(const fixture *scene, uint32_t count) {
    test_random random = {5};
    for (uint32_t index = 0; index < count; index++) {
        horde_look look = random_look(&random);
        horde_spawn_desc desc = random_spawn(&random, 8);
        look.custom[0] = random_between(&random, 0, 1);
        desc.look = &look;
        spawn_one(scene->crowd, desc);
    }
}

static uint64_t triangles_on(const fixture *scene, horde_camera camera, horde_path path) {
    camera.path = path;
    const horde_draw_list *list = fixture_cull(scene, &camera);
    horde_batch batches[HORDE_MAX_BATCHES];
    canvas_clear();
    assert_ok(horde_gl_draw(scene->gl, list, NULL, &error));
    assert_ok(horde_gl_read_batches(scene->gl, list, batches, &error));
    uint64_t triangles = 0;
    for (uint32_t index = 0; index < list->batch_count; index++) {
        triangles += batches[index].triangles;
    }
    return triangles;
}

static const horde_viewpoint above = {.eye = {2, 7, 13}, .far = 100};
static const wall ground = {{-50, -0.3F, -50}, {100, 0, 0}, {0, 0, 100}};

static void the_paths_agree_on_a_varied_crowd_and_its_shadows(void **state) {
    (void)state;
    for (int store = 0; store < 2; store++) {
        fixture scene = fixture_of(dressed_asset(&(puppet_desc){.store = stores[store], .sides = 12}, false), NULL);
        add_dressed(&scene, 200);
        horde_camera sun = horde_viewpoint_shadow_camera(&above, 4.0F / 3, (float[]){0.45F, 0.75F, 0.5F}, 24, 256);
        frame host = {.camera = frame_camera(above), .sun = &sun, .walls = &ground, .wall_count = 1};
        host.camera.full_detail = store;
        host.camera.layers = (uint32_t)store;
        assert_paths_agree(&scene, host, 0.8, 1);
        assert_int_equal(triangles_on(&scene, host.camera, HORDE_PATH_COMPUTE),
                         triangles_on(&scene, host.camera, HORDE_PATH_RASTER));
        host.samples = 4;
        assert_paths_agree(&scene, host, 0, 0);
        fixture_destroy(&scene);
    }
}

static PFNGLDRAWELEMENTSINSTANCEDPROC real_draw;
static uint32_t triangles_sent;

static void count_draw(GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances) {
    triangles_sent += (uint32_t)(count / 3 * instances);
    real_draw(mode, count, type, indices, instances);
}

static void count_indirect_draw(GLenum mode, GLenum type, const void *offset) {
    (void)mode, (void)type;
    const uint32_t *arguments = glMapBufferRange(GL_DRAW_INDIRECT_BUFFER, (GLintptr)offset, 8, GL_MAP_READ_BIT);
    triangles_sent += arguments[0] / 3 * arguments[1];
    glUnmapBuffer(GL_DRAW_INDIRECT_BUFFER);
}

static void an_unworn_piece_costs_no_triangles(void **state) {
    (void)state;
    fixture scene = fixture_of(dressed_asset(NULL, false), NULL);
    spawn_one(scene.crowd, (horde_spawn_desc){0});
    spawn_one(scene.crowd, (horde_spawn_desc){.look = &(horde_look){.pieces = DRESSED_FLAG}});
    triangles_on(&scene, front_camera(3), HORDE_PATH_RASTER); /* libepoxy sets a pointer at its first call */
    real_draw = epoxy_glDrawElementsInstanced;
    PFNGLDRAWELEMENTSINDIRECTPROC real_indirect_draw = epoxy_glDrawElementsIndirect;
    epoxy_glDrawElementsInstanced = count_draw;
    epoxy_glDrawElementsIndirect = count_indirect_draw;
    glEnable(GL_BLEND); /* which leaves every triangle to the hardware */
    for (int path = 0; path < 2; path++) {
        triangles_sent = 0;
        assert_int_equal(triangles_on(&scene, front_camera(3), (horde_path)path), 2 * 32 + 2);
        assert_int_equal(triangles_sent, 2 * 32 + 2);
    }
    glDisable(GL_BLEND);
    epoxy_glDrawElementsInstanced = real_draw;
    epoxy_glDrawElementsIndirect = real_indirect_draw;
    fixture_destroy(&scene);
}

static void shading_knows_its_uv_material_and_instance(void **state) {
    (void)state;
    static const char shade[] =
        "vec4 horde_shade(horde_surface s) {\n"
        "    return vec4(s.uv.y, float(s.material + 10u * s.instance) / 255.0, s.custom.w, 1.0);\n"
        "}";
    fixture scene = fixture_of(dressed_asset(NULL, false), &(horde_gl_desc){.shade_source = shade});
    spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {9}});
    spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL,
                                              .look = &(horde_look){3, DRESSED_YELLOW, .custom[3] = 0.2F}});
    assert_colors(&scene, (const uint8_t[3][3]){{199, 12, 51}, {40, 12, 51}, {134, 11, 51}});
    fixture_destroy(&scene);
}

static void shading_with_similar_names_does_not_pay_for_them(void **state) {
    (void)state;
    static const char shade[] = "uniform vec4 material_color, screen_uv;\n"
                                "vec4 horde_shade(horde_surface s) { return material_color + screen_uv; }";
    fixture scene = fixture_create(NULL, &(horde_gl_desc){.shade_source = shade});
    assert_int_equal(scene.gl->crowd_shader, 0);
    fixture_destroy(&scene);
}

static void the_hook_cuts_colour_and_depth_on_its_layers(void **state) {
    (void)state;
    static const char cut[] = "bool horde_discard(horde_surface s) { return s.position.y < s.custom.x; }";
    fixture scene = fixture_of(dressed_asset(NULL, false),
                               &(horde_gl_desc){.shade_source = unlit, .discard_source = cut, .discard_layers = 2});
    horde_id id =
        spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL, .look = &(horde_look){3, .custom = {1}}});
    assert_colors(&scene, (const uint8_t[3][3]){{0, 0, 255}, {255}, {0, 255}});
    assert_ok(horde_crowd_set(scene.crowd, id, HORDE_LAYERS, &(uint32_t){3}, &error));
    assert_colors(&scene, (const uint8_t[3][3]){{0}, {255}, {0, 255}});
    for (int path = 0; path < 2; path++) {
        horde_picture picture = draw_front(&scene, (horde_path)path, true);
        for (int place = 0; place < 3; place++) {
            float depth;
            memcpy(&depth, pixel_at(&picture, places[place][0], places[place][1]), sizeof depth);
            assert_int_equal(depth<1, place> 0);
        }
        horde_picture_destroy(&picture);
    }
    fixture_destroy(&scene);
}

static void hooks_reach_sprites_on_both_paths(void **state) {
    (void)state;
    static const char cut[] = "bool horde_discard(horde_surface s) { return s.custom.x > 0.5; }";
    static const char shade[] =
        "vec4 horde_shade(horde_surface s) { return vec4(s.custom.x, s.material == 65535u, 0, 1); }";
    fixture scene = fixture_of(dressed_asset(NULL, false),
                               &(horde_gl_desc){.shade_source = shade, .discard_source = cut, .discard_layers = 2});
    fixture_add_sprites(&scene, 24);
    add_dressed(&scene, 200);
    frame host = {.camera = frame_camera((horde_viewpoint){.eye = {0, 10, 32}, .field_of_view = 30})};
    host.camera.full_detail = false;
    host.camera.height = 20;
    assert_paths_agree(&scene, host, 0.2, 0.9);
    host.camera.layers = 2;
    horde_picture picture = frame_draw(&scene, &host, HORDE_PATH_RASTER);
    assert_true(covered_pixels(&picture) > 200);
    for (int at = 0; at < picture.width * picture.height; at++) {
        const uint8_t *pixel = pixel_at(&picture, at, 0);
        assert_true(pixel[0] <= 128 && pixel[1] == pixel[3]);
    }
    horde_picture_destroy(&picture);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_look_has_its_colours),
        cmocka_unit_test(the_paths_agree_on_a_varied_crowd_and_its_shadows),
        cmocka_unit_test(an_unworn_piece_costs_no_triangles),
        cmocka_unit_test(shading_knows_its_uv_material_and_instance),
        cmocka_unit_test(shading_with_similar_names_does_not_pay_for_them),
        cmocka_unit_test(the_hook_cuts_colour_and_depth_on_its_layers),
        cmocka_unit_test(hooks_reach_sprites_on_both_paths),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
