/* What the renderer puts on the screen. */
#include "gl/canvas.h"

#include "base/camera.h"

/* Spreads Z from -8 to 8 over red and green. */
static const char shade_depth[] = "uniform vec3 origin;\n"
                                  "vec4 horde_shade(horde_surface surface) {\n"
                                  "    float level = (surface.position.z + origin.z + 8.0) / 16.0 * 255.0;\n"
                                  "    return vec4(floor(level) / 255.0, fract(level), 1.0, 1.0);\n"
                                  "}";

static const char shade_normal[] =
    "vec4 horde_shade(horde_surface surface) { return vec4(surface.normal * 0.5 + 0.5, 1.0); }";

/* Light of exactly 1 from every side, so that a pixel is its surface's colour. */
static const horde_gl_pass even_light = {.light = {.direction = {0, 1, 0}, .sky = {1, 1, 1}, .ground = {1, 1, 1}}};

static const horde_spawn_desc standing = {.play.clip = PUPPET_STILL};

/* As front_camera(4) sees it. */
static const uint8_t *pixel_of(const horde_picture *picture, float x, float y) {
    return pixel_at(picture, (int)((x + 2) / 4 * CANVAS_SIDE), (int)((3 - y) / 4 * CANVAS_SIDE));
}

static void assert_pixel(const uint8_t *pixel, int red, int green, int blue, int tolerance) {
    assert_near(pixel[0], red, tolerance);
    assert_near(pixel[1], green, tolerance);
    assert_near(pixel[2], blue, tolerance);
}

static fixture fixture_from(puppet *model, const horde_gl_desc *desc) {
    horde_asset *asset;
    assert_made(asset = contents_open(&model->contents, &error));
    puppet_destroy(model);
    return fixture_of(asset, desc);
}

static void set_origin(void *camera, uint32_t program) {
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, ((const horde_camera *)camera)->origin);
}

static void each_pixel_is_where_a_ray_meets_the_pose(void **state) {
    (void)state;
    for (horde_store store = HORDE_STORE_VERTICES; store <= HORDE_STORE_BONES; store++) {
        puppet *model = puppet_create(&(puppet_desc){.store = store});
        model->materials[1].flags = HORDE_MATERIAL_DOUBLE_SIDED; /* rays know nothing of masks */
        horde_camera camera = front_camera(8);
        fixture scene = fixture_from(
            model, &(horde_gl_desc){.shade_source = shade_depth, .set_uniforms = set_origin, .user = &camera});
        test_random random = {store};
        for (int i = 0; i < 16; i++) {
            play_one(scene.crowd, spawn_one(scene.crowd, random_spawn(&random, 3)), random_play(&random));
        }
        advance_by(scene.crowd, 0.23);
        horde_picture picture = fixture_picture(&scene, &camera, NULL);
        int wrong = 0;
        for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
            int x = i % CANVAS_SIDE, y = i / CANVAS_SIDE;
            float from[3] = {((float)x + 0.5F) * 8 / CANVAS_SIDE - 4, 5 - ((float)y + 0.5F) * 8 / CANVAS_SIDE, 20};
            horde_hit hit;
            assert_ok(horde_crowd_pick(scene.crowd, from, (float[]){0, 0, -1}, INFINITY, NULL, &hit, &error));
            const uint8_t *pixel = pixel_at(&picture, x, y);
            double z = (pixel[0] + pixel[1] / 255.0) / 255 * 16 - 8;
            wrong += (hit.id != 0) != (pixel[2] != 0) || (hit.id && fabs(z - hit.position[2]) > 0.01);
        }
        assert_true(covered_pixels(&picture) > 1000);
        assert_in_range(wrong, 0, 12); /* pixel centres within the rasteriser's rounding of an edge */
        horde_picture_destroy(&picture);
        fixture_destroy(&scene);
    }
}

static void textures_masks_and_both_sides_show(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    horde_id id = spawn_one(scene.crowd, standing);
    horde_camera camera = front_camera(4);
    for (int side = 1; side >= -1; side -= 2) {
        horde_picture picture = fixture_picture(&scene, &camera, &even_light);
        assert_pixel(pixel_of(&picture, 0, 1.6F), 255, 0, 0, 1);
        assert_pixel(pixel_of(&picture, 0, 0.4F), 0, 0, 255, 1);
        assert_pixel(pixel_of(&picture, 0.35F * (float)side, 1.75F), 0, 255, 0, 1);
        assert_pixel(pixel_of(&picture, 0.65F * (float)side, 1.75F), 0, 0, 0, 0);
        horde_picture_destroy(&picture);
        set_one(scene.crowd, id, HORDE_YAW, (float[]){(float)M_PI});
    }
    fixture_destroy(&scene);
}

/* Three texels in every eight are solid, and those between are black. */
static void thin_strands_keep_their_coverage_and_color(void **state) {
    (void)state;
    static const float texels_a_pixel[] = {0.25F, 1.3F, 5.5F, 8, 16, 37};
    for (size_t size = 0; size < sizeof texels_a_pixel / sizeof *texels_a_pixel; size++) {
        puppet *model = puppet_create(NULL);
        for (int texel = 0; texel < 64; texel++) {
            memset(model->pixels[1][texel / 8][texel % 8], texel % 8 < 3 ? 255 : 0, 4);
        }
        model->materials[1].base_texture.wrap_u = HORDE_WRAP_REPEAT;
        for (size_t i = 0; i < model->contents.vertex_count; i++) {
            model->vertices[i].uv[0] *= texels_a_pixel[size] * 16;
        }
        fixture scene = fixture_from(model, NULL);
        set_one(scene.crowd, spawn_one(scene.crowd, standing), HORDE_POSITION, (float[]){-0.5F, -0.75F, 0});
        horde_camera camera = front_camera(0.375F); /* only the flag, with 128 pixels to its width */
        horde_picture picture = fixture_picture(&scene, &camera, &even_light);
        double green = 0, covered = covered_pixels(&picture);
        for (int i = 0; i < CANVAS_SIDE * CANVAS_SIDE; i++) {
            const uint8_t *pixel = pixel_at(&picture, i % CANVAS_SIDE, i / CANVAS_SIDE);
            green += pixel[1];
        }
        assert_near(covered / (CANVAS_SIDE * CANVAS_SIDE), 3.0 / 8, 0.05);
        assert_true(green / covered > 225);
        horde_picture_destroy(&picture);
        fixture_destroy(&scene);
    }
}

static void colors_multiply_in_linear_light(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    memset(model->pixels[0], 188, sizeof model->pixels[0]); /* a half, in sRGB */
    memcpy(model->materials[0].base_color, (float[]){0.5F, 1, 1, 1}, sizeof(float[4]));
    for (size_t i = 0; i < model->contents.vertex_count; i++) {
        model->vertices[i].color[1] = UINT16_MAX / 4;
    }
    fixture scene = fixture_from(model, NULL);
    set_one(scene.crowd, spawn_one(scene.crowd, standing), HORDE_TINT, (float[]){1, 1, 1.5F});
    horde_camera camera = front_camera(4);
    horde_gl_pass pass = even_light;
    horde_picture encoded = fixture_picture(&scene, &camera, &pass);
    pass.linear_output = true;
    horde_picture linear = fixture_picture(&scene, &camera, &pass);
    assert_pixel(pixel_of(&encoded, 0, 1), 137, 99, 225, 2);
    assert_pixel(pixel_of(&linear, 0, 1), 64, 32, 192, 2);
    horde_picture_destroy(&encoded);
    horde_picture_destroy(&linear);
    fixture_destroy(&scene);
}

static void emissive_and_unlit_surfaces_show_in_the_dark(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    horde_material *column = &model->materials[0];
    column->emissive_texture = column->base_texture;
    memcpy(column->emissive, (float[]){1, 1, 0.5F}, sizeof column->emissive);
    memcpy(column->emissive_transform, (float[]){1, 0, 0, -1, 0, 1}, sizeof column->emissive_transform);
    model->materials[1].flags |= HORDE_MATERIAL_UNLIT;
    fixture scene = fixture_from(model, NULL);
    spawn_one(scene.crowd, standing);
    horde_camera camera = front_camera(4);
    horde_picture picture = fixture_picture(&scene, &camera, &(horde_gl_pass){.light.direction = {0, 1, 0}});
    assert_pixel(pixel_of(&picture, 0, 1.6F), 0, 0, 188, 1);
    assert_pixel(pixel_of(&picture, 0, 0.4F), 255, 0, 0, 1);
    assert_pixel(pixel_of(&picture, 0.35F, 1.75F), 0, 255, 0, 1);
    horde_picture_destroy(&picture);
    fixture_destroy(&scene);
}

static void a_normal_map_turns_with_the_surface(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    for (size_t i = 0; i < model->contents.vertex_count; i++) {
        const float *rest = model->rest[model->vertices[i].animated];
        memcpy(model->vertices[i].uv, (float[]){rest[0], -rest[1]}, sizeof(float[2]));
    }
    for (int i = 0; i < 64; i++) {
        memcpy(model->pixels[1][i / 8][i % 8], (uint8_t[]){189, 204, 209, 255}, 4); /* (0.48, 0.6, 0.64) */
    }
    horde_material *flag = &model->materials[1];
    flag->normal_texture = flag->base_texture;
    flag->normal_scale = 1;
    memcpy(flag->normal_transform, (float[]){1, 0, 0, 1, 0, 0}, sizeof flag->normal_transform);
    fixture scene = fixture_from(model, &(horde_gl_desc){.shade_source = shade_normal});
    horde_id id = spawn_one(scene.crowd, standing);
    horde_camera camera = front_camera(4);
    horde_picture upright = fixture_picture(&scene, &camera, NULL);
    set_one(scene.crowd, id, HORDE_ROTATION, (float[]){0, 0, 1, 1});
    horde_picture rolled = fixture_picture(&scene, &camera, NULL);
    assert_pixel(pixel_of(&upright, 0.5F, 1.75F), 189, 204, 209, 3);
    assert_pixel(pixel_of(&rolled, -1.75F, 0.5F), 255 - 204, 189, 209, 3);
    horde_picture_destroy(&upright);
    horde_picture_destroy(&rolled);
    fixture_destroy(&scene);
}

static void mirrored_instances_and_flipped_cameras_show_their_outsides(void **state) {
    (void)state;
    fixture scene = fixture_create(&(puppet_desc){.sides = 16}, &(horde_gl_desc){.shade_source = shade_normal});
    set_one(scene.crowd, spawn_one(scene.crowd, standing), HORDE_SCALE, (float[]){-1, 1, 1});
    horde_camera camera = front_camera(4);
    for (int flipped = 0; flipped < 2; flipped++) {
        horde_picture picture = fixture_picture(&scene, &camera, &(horde_gl_pass){.flip_winding = flipped});
        assert_pixel(pixel_of(&picture, 0.01F, 1), 138, 128, 255, 8);
        assert_pixel(pixel_of(&picture, -0.35F, flipped ? 0.25F : 1.75F), 128, 128, 255, 2);
        horde_picture_destroy(&picture);
        camera.projection[5] *= -1;
    }
    fixture_destroy(&scene);
}

/* As an engine that keeps only their product would give them. */
static horde_camera with_joined_matrices(horde_camera camera) {
    horde_camera joined = camera;
    memcpy(joined.view, (float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, sizeof joined.view);
    horde_multiply(camera.projection, camera.view, joined.projection);
    return joined;
}

static void fog_is_the_same_however_the_matrices_are_split(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    spawn_one(scene.crowd, (horde_spawn_desc){0});
    horde_camera camera = horde_viewpoint_camera(&(horde_viewpoint){.eye = {1, 1, 3}}, CANVAS_SIDE, CANVAS_SIDE);
    horde_camera joined = with_joined_matrices(camera);
    const horde_gl_pass pass = {.light = {.fog = {0, 0, 1}, .fog_density = 0.3F}};
    horde_picture usual = fixture_picture(&scene, &camera, &pass), other = fixture_picture(&scene, &joined, &pass);
    assert_true(covered_pixels(&usual) > 100);
    assert_true(horde_picture_psnr(&usual, &other) > 45);
    horde_picture_destroy(&usual);
    horde_picture_destroy(&other);
    fixture_destroy(&scene);
}

static void a_depth_pass_writes_the_same_depths_and_no_colour(void **state) {
    (void)state;
    horde_camera camera;
    fixture scene = varied_fixture(HORDE_STORE_VERTICES, &camera);
    horde_picture plain = fixture_picture(&scene, &camera, NULL);
    const horde_draw_list *list = fixture_cull(&scene, &camera);
    canvas_clear();
    glClearColor(0.2F, 0.4F, 0.6F, 1); /* not black, which an unwritten output may well be */
    glClear(GL_COLOR_BUFFER_BIT);
    horde_picture background = canvas_read();
    assert_ok(horde_gl_draw(scene.gl, list, &(horde_gl_pass){.depth_only = true}, &error));
    assert_int_equal(changed_pixels(&background, canvas_read()), 0);
    horde_picture_destroy(&background);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glDepthFunc(GL_EQUAL);
    assert_ok(horde_gl_draw(scene.gl, list, NULL, &error));
    horde_picture after_depth = canvas_read();
    assert_true(covered_pixels(&plain) > 2000);
    assert_int_equal(covered_pixels(&after_depth), covered_pixels(&plain));
    assert_true(horde_picture_psnr(&plain, &after_depth) > 45);
    horde_picture_destroy(&plain);
    horde_picture_destroy(&after_depth);
    fixture_destroy(&scene);
}

static void sprites_look_like_the_meshes_that_they_replace(void **state) {
    (void)state;
    fixture scene = fixture_create(&(puppet_desc){.sides = 16}, NULL);
    fixture_add_sprites(&scene, 24);
    test_random random = {9};
    for (int i = 0; i < 40; i++) {
        horde_play_desc play = random_play(&random);
        play.fade = i % 2 ? 100 : 0.3F; /* barely begun, or over */
        play.next_fade = 0;
        play_one(scene.crowd, spawn_one(scene.crowd, random_spawn(&random, 8)), play);
    }
    advance_by(scene.crowd, 0.4);
    horde_viewpoint viewpoint = {.eye = {0, 10, 20}, .span = 20};
    horde_camera camera = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE);
    camera.quality = 0.01F;
    horde_picture flat = fixture_picture(&scene, &camera, NULL);
    assert_int_equal(fixture_cull(&scene, &camera)->batches[0].level, HORDE_LEVEL_SPRITE_GROUPS);
    camera.full_detail = true;
    horde_picture solid = fixture_picture(&scene, &camera, NULL);
    assert_near((double)covered_pixels(&flat) / covered_pixels(&solid), 1, 0.05);
    horde_picture_shrink(&flat, 4);
    horde_picture_shrink(&solid, 4);
    assert_true(horde_picture_psnr(&flat, &solid) > 31);
    horde_picture_destroy(&flat);
    horde_picture_destroy(&solid);
    fixture_destroy(&scene);
}

static void one_instance_shades_another(void **state) {
    (void)state;
    fixture scene = fixture_create(NULL, NULL);
    spawn_one(scene.crowd, (horde_spawn_desc){.transform.scale = {4, 1, 1}, .play.clip = PUPPET_STILL});
    spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {3, 0, 3.25F}, .play.clip = PUPPET_STILL});
    horde_viewpoint viewpoint = {.eye = {10, 1, 10}, .target = {0, 1, 0}, .span = 6, .near = 1, .far = 30};
    horde_camera sun = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE), camera = front_camera(4);
    sun.shadow = true;
    horde_target map;
    assert_ok(horde_target_create(&map, CANVAS_SIDE, CANVAS_SIDE, &error));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glClear(GL_DEPTH_BUFFER_BIT);
    assert_ok(horde_gl_draw(scene.gl, fixture_cull(&scene, &sun), &(horde_gl_pass){.depth_only = true}, &error));
    glBindTexture(GL_TEXTURE_2D, map.depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    horde_gl_pass pass = {.light = {.direction = {1, 0, 1}, .sun = {1, 1, 1}, .sky = {0.1F, 0, 0}}};
    horde_picture open = fixture_picture(&scene, &camera, &pass);
    pass.light.shadow_texture = map.depth;
    pass.light.shadow_camera = &sun;
    horde_picture shaded = fixture_picture(&scene, &camera, &pass);
    assert_true(pixel_of(&open, 0, 1.6F)[0] > 180);
    assert_true(pixel_of(&shaded, 0, 1.6F)[0] < 70);
    assert_memory_equal(pixel_of(&shaded, 0.85F, 1.3F), pixel_of(&open, 0.85F, 1.3F), 3);
    horde_picture_destroy(&open);
    horde_picture_destroy(&shaded);
    horde_target_destroy(&map);
    fixture_destroy(&scene);
}

static void a_sun_overhead_may_have_its_matrices_joined(void **state) {
    (void)state;
    const char *source =
        "vec4 horde_shade(horde_surface surface) { return vec4(vec3(HORDE_SHADOW_TEXEL * 8.0), 1.0); }";
    fixture scene = fixture_create(NULL, &(horde_gl_desc){.shade_source = source});
    spawn_one(scene.crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    horde_viewpoint viewpoint = {.eye = {0, 10, 0}, .span = 6, .near = 1, .far = 30};
    horde_camera sun = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE), camera = front_camera(4);
    horde_target map;
    assert_ok(horde_target_create(&map, CANVAS_SIDE, CANVAS_SIDE, &error));
    horde_gl_pass pass = {.light = {.shadow_texture = map.depth, .shadow_camera = &sun}};
    sun = with_joined_matrices(sun);
    horde_picture picture = fixture_picture(&scene, &camera, &pass);
    assert_pixel(pixel_of(&picture, 0, 1), 128, 128, 128, 2);
    horde_picture_destroy(&picture);
    horde_target_destroy(&map);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_is_where_a_ray_meets_the_pose),
        cmocka_unit_test(textures_masks_and_both_sides_show),
        cmocka_unit_test(thin_strands_keep_their_coverage_and_color),
        cmocka_unit_test(colors_multiply_in_linear_light),
        cmocka_unit_test(emissive_and_unlit_surfaces_show_in_the_dark),
        cmocka_unit_test(a_normal_map_turns_with_the_surface),
        cmocka_unit_test(mirrored_instances_and_flipped_cameras_show_their_outsides),
        cmocka_unit_test(fog_is_the_same_however_the_matrices_are_split),
        cmocka_unit_test(a_depth_pass_writes_the_same_depths_and_no_colour),
        cmocka_unit_test(sprites_look_like_the_meshes_that_they_replace),
        cmocka_unit_test(one_instance_shades_another),
        cmocka_unit_test(a_sun_overhead_may_have_its_matrices_joined),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
