/* The compute path draws what the raster path does, whatever the crowd is made of. */
#include "gl/frame.h"

static const horde_store stores[] = {HORDE_STORE_VERTICES, HORDE_STORE_BONES};
static const horde_viewpoint above = {.eye = {2, 7, 13}, .far = 100};
static const wall ground = {{-50, -0.3F, -50}, {100, 0, 0}, {0, 0, 100}};

static fixture fixture_from(puppet *model) {
    horde_asset *asset;
    assert_made(asset = contents_open(&model->contents, &error));
    puppet_destroy(model);
    return fixture_of(asset, NULL);
}

static void a_crowd_with_shadows_is_the_same_at_full_detail(void **state) {
    (void)state;
    static const float to_sun[3] = {0.45F, 0.75F, 0.5F};
    for (int store = 0; store < 2; store++) {
        fixture scene = fixture_create(&(puppet_desc){.store = stores[store], .sides = 12}, NULL);
        add_puppets(&scene, 250, 9, 1);
        const horde_viewpoint viewpoints[] = {above, {.eye = {0, 20, 20}, .span = 16, .far = 60}};
        for (int index = 0; index < 2; index++) {
            horde_camera sun = horde_viewpoint_shadow_camera(&viewpoints[index], 4.0F / 3, to_sun, 24, 256);
            sun.full_detail = true;
            frame host = {.camera = frame_camera(viewpoints[index]), .sun = &sun, .walls = &ground, .wall_count = 1};
            assert_paths_agree(&scene, host, 0.9, 1);
        }
        fixture_destroy(&scene);
    }
}

static void both_choose_the_same_levels_and_sprites(void **state) {
    (void)state;
    for (int store = 0; store < 2; store++) {
        fixture scene = fixture_create(&(puppet_desc){.store = stores[store], .sides = 12}, NULL);
        fixture_add_sprites(&scene, 12);
        add_puppets(&scene, 400, 20, 2);
        frame host = {.camera = frame_camera((horde_viewpoint){.eye = {0, 4, 22}})};
        host.camera.full_detail = false;
        assert_paths_agree(&scene, host, 0.7, 1);
        /* The CPU lists whole cells of sprites, in view or not, so this camera sees everyone. */
        horde_camera camera = frame_camera((horde_viewpoint){.eye = {0, 10, 32}, .field_of_view = 120});
        camera.full_detail = false;
        camera.height = 400;
        camera.quality = 3;
        uint32_t drawn[2][8] = {{0}}, kinds = 0;
        for (int path = 0; path < 2; path++) {
            horde_batch batches[8];
            camera.path = (horde_path)path;
            const horde_draw_list *list = fixture_cull(&scene, &camera);
            canvas_clear();
            assert_ok(horde_gl_draw(scene.gl, list, NULL, &error));
            assert_ok(horde_gl_read_batches(scene.gl, list, batches, &error));
            for (const horde_batch *batch = batches; batch < batches + list->batch_count; batch++) {
                drawn[path][batch->level < 3 ? 2 * batch->level + batch->mirrored : 6] += batch->drawn;
            }
        }
        for (int bin = 0; bin < 7; bin++) {
            assert_int_equal(drawn[0][bin], drawn[1][bin]);
            kinds += drawn[0][bin] > 0;
        }
        assert_true(kinds >= 5 && drawn[0][6] > 0);
        fixture_destroy(&scene);
    }
}

/* The flag becomes opaque, so that compute draws two materials. */
static puppet *painted_puppet(horde_store store) {
    puppet *model = puppet_create(&(puppet_desc){.store = store, .sides = 8});
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            memcpy(model->pixels[1][y][x], (uint8_t[]){(uint8_t)(70 + 16 * x), (uint8_t)(190 - 14 * y), 220, 255}, 4);
        }
    }
    for (size_t index = 0; index < model->contents.vertex_count; index++) {
        model->vertices[index].color[index % 3] = (uint16_t)(20000 + index * 977 % 40000);
    }
    model->materials[1].flags = HORDE_MATERIAL_DOUBLE_SIDED;
    return model;
}

static void every_kind_of_material_is_the_same(void **state) {
    (void)state;
    for (int store = 0; store < 2; store++) {
        puppet *model = painted_puppet(stores[store]);
        horde_material *column = &model->materials[store], *other = &model->materials[!store];
        column->normal_texture = column->emissive_texture = model->materials[1].base_texture;
        memcpy(column->base_color, (float[]){0.9F, 0.6F, 0.8F, 1}, sizeof column->base_color);
        memcpy(column->emissive, (float[]){0.05F, 0.3F, 0.02F}, sizeof column->emissive);
        memcpy(column->emissive_transform, (float[]){0, 1, -1, 0, 1, 0}, sizeof column->emissive_transform);
        other->flags |= HORDE_MATERIAL_UNLIT;
        fixture scene = fixture_from(model);
        add_puppets(&scene, 60, 4, 3);
        frame host = {.camera = frame_camera((horde_viewpoint){.eye = {1, 4, 8}})};
        assert_paths_agree(&scene, host, 0.9, 1);
        host.pass = (horde_gl_pass){.linear_output = true, .light = {.fog = {0.2F, 0.5F, 0.9F}, .fog_density = 0.1F}};
        assert_paths_agree(&scene, host, 0.9, 1);
        fixture_destroy(&scene);
    }
}

static void set_glow(void *user, uint32_t program) {
    glUniform1f(glGetUniformLocation(program, "glow"), *(const float *)user);
}

static void the_hosts_shading_is_the_same(void **state) {
    (void)state;
    static const struct {
        const char *source;
        double share;
    } shaders[] = {
        {"uniform float glow;\n"
         "vec4 horde_shade(horde_surface s) {\n"
         "    return vec4(s.color * glow + 0.2 * s.normal + 0.02 * s.position + 0.001 * gl_FragCoord.x, 1.0);\n"
         "}",
         0.9},
        /* These need their triangle, or show what is behind it. */
        {"vec4 horde_shade(horde_surface s) { return vec4(abs(normalize(cross(dFdx(s.position), dFdy(s.position)))), "
         "1.0); }",
         0},
        {"vec4 horde_shade(horde_surface s) { if (fract(s.position.y) < 0.5) discard; return vec4(s.color, 1.0); }", 0},
        {"vec4 horde_shade(horde_surface s) { return vec4(gl_FragCoord.www * 4.0, 1.0); }", 0},
    };
    float glow = 0.7F;
    for (size_t index = 0; index < sizeof shaders / sizeof *shaders; index++) {
        horde_gl_desc desc = {.shade_source = shaders[index].source, .set_uniforms = set_glow, .user = &glow};
        fixture scene = fixture_create(NULL, &desc);
        add_puppets(&scene, 100, 6, 4);
        assert_paths_agree(&scene, (frame){.camera = frame_camera(above)}, shaders[index].share,
                           shaders[index].share > 0);
        fixture_destroy(&scene);
    }
}

static void large_and_clipped_characters_leave_no_seams(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    add_puppets(&scene, 200, 8, 5);
    spawn_one(scene.crowd, (horde_spawn_desc){.transform = {.position = {-9, -20, -4}, .scale = {12, 12, 12}}});
    /* From among them, with both planes cutting through the crowd. */
    const horde_viewpoint viewpoints[] = {
        {.eye = {0, 2.5F, 7}, .near = 2, .far = 11},
        {.eye = {5, 3, 0}, .field_of_view = 130},
        {.eye = {0, 3, 7}, .span = 8, .near = 2, .far = 11},
    };
    for (size_t index = 0; index < sizeof viewpoints / sizeof *viewpoints; index++) {
        frame host = {.camera = frame_camera(viewpoints[index])};
        assert_paths_agree(&scene, host, 0.1, 0.95);
        host.camera.full_detail = false;
        assert_paths_agree(&scene, host, 0.1, 0.95);
    }
    fixture_destroy(&scene);
}

/* A crack would show the background, since the column is closed and its far side is culled. */
static void a_mesh_of_many_clusters_has_no_cracks(void **state) {
    (void)state;
    for (int store = 0; store < 2; store++) {
        fixture scene = fixture_create(&(puppet_desc){.store = stores[store], .sides = 96, .segments = 64}, NULL);
        horde_id id = spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
        frame host = {
            .camera = frame_camera((horde_viewpoint){.eye = {0, 1, 9}, .target = {0, 1, 0}, .span = 2.5F, .far = 20}),
            .compute_only = true};
        for (int turn = 0; turn < 8; turn++) {
            set_one(scene.crowd, id, HORDE_YAW, (float[]){0.37F * (float)turn});
            horde_picture picture = frame_draw(&scene, &host, HORDE_PATH_COMPUTE);
            for (int at = 0; at < 22 * 94; at++) {
                assert_int_equal(pixel_at(&picture, 69 + at % 22, 13 + at / 22)[3], 255);
            }
            horde_picture_destroy(&picture);
        }
        add_puppets(&scene, 8, 2, 6);
        assert_paths_agree(&scene, (frame){.camera = frame_camera((horde_viewpoint){.eye = {0, 3, 6}})}, 0.8, 1);
        fixture_destroy(&scene);
    }
}

static void a_mesh_that_is_all_masked_goes_to_the_hardware(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    model->materials[0].flags = HORDE_MATERIAL_MASKED;
    fixture scene = fixture_from(model);
    add_puppets(&scene, 100, 6, 7);
    assert_paths_agree(&scene, (frame){.camera = frame_camera(above)}, 0, 0);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_with_shadows_is_the_same_at_full_detail),
        cmocka_unit_test(both_choose_the_same_levels_and_sprites),
        cmocka_unit_test(every_kind_of_material_is_the_same),
        cmocka_unit_test(the_hosts_shading_is_the_same),
        cmocka_unit_test(large_and_clipped_characters_leave_no_seams),
        cmocka_unit_test(a_mesh_of_many_clusters_has_no_cracks),
        cmocka_unit_test(a_mesh_that_is_all_masked_goes_to_the_hardware),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
