/* A sprite shows its instance's pieces, variant and dyes, in colour and in depth, on both paths. */
#include "gl/frame.h"
#include "support/dressed.h"

static const char unlit[] = "vec4 horde_shade(horde_surface s) { return vec4(s.color, 1.0); }";

typedef struct summary {
    double covered, color[3];
} summary;

/* Told that the picture is one pixel high, the crowd chooses sprites. */
static summary draw(const fixture *scene, horde_path path, bool depth_only) {
    frame host = {.camera = front_camera(2.4F), .size = {CANVAS_SIDE, CANVAS_SIDE}, .shows_depth = depth_only};
    host.pass.depth_only = depth_only;
    host.camera.full_detail = false;
    host.camera.height = 1;
    assert_true(fixture_cull(scene, &host.camera)->batches[0].level >= HORDE_LEVEL_SPRITE_GROUPS);
    horde_picture picture = frame_draw(scene, &host, path);
    const uint8_t *background = pixel_at(&picture, 0, 0);
    summary sum = {0};
    for (int at = 0; at < CANVAS_SIDE * CANVAS_SIDE; at++) {
        const uint8_t *pixel = pixel_at(&picture, at % CANVAS_SIDE, at / CANVAS_SIDE);
        bool covered = memcmp(pixel, background, 3) != 0;
        sum.covered += covered;
        for (int channel = 0; covered && channel < 3; channel++) {
            sum.color[channel] += pixel[channel] / 255.0;
        }
    }
    horde_picture_destroy(&picture);
    return sum;
}

/* Each half of the column covers 800 pixels, and the flag 200. The lower half is blue, the top red and the flag green.
 */
static void each_look_has_its_coverage_and_colours(void **state) {
    (void)state;
    static const struct {
        horde_look look;
        summary expected;
    } cases[] = {
        {{0}, {800, {0, 0, 800}}},
        {{.pieces = DRESSED_FLAG}, {1000, {0, 200, 800}}},
        {{.pieces = DRESSED_TOP, .dyes[0] = {0, 1, 0, 1}}, {1600, {0, 1600, 0}}},
        {{.pieces = DRESSED_TOP, .variant = DRESSED_YELLOW, .dyes[0] = {0, 0, 1, 1}}, {1600, {1600, 1600, 0}}},
        {{3, DRESSED_YELLOW, .dyes = {[1] = {1, 0, 0, 1}, [3] = {0, 0, 1, 1}}}, {1800, {1700, 0, 100}}},
    };
    const puppet_desc model = {.clip_count = 1, .first_clip = PUPPET_STILL};
    fixture scene = fixture_of(dressed_asset(&model, false), &(horde_gl_desc){.shade_source = unlit});
    fixture_add_sprites(&scene, 80);
    /* So that the one in view is not in row 0. */
    spawn_one(scene.crowd, (horde_spawn_desc){.transform.position = {900}});
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        horde_id id = spawn_one(scene.crowd, (horde_spawn_desc){.look = index ? &cases[index].look : NULL});
        for (int kind = 0; kind < 4; kind++) {
            bool depth_only = kind / 2;
            summary sprite = draw(&scene, kind % 2 ? HORDE_PATH_COMPUTE : HORDE_PATH_RASTER, depth_only);
            assert_near(sprite.covered, cases[index].expected.covered, 70);
            for (int channel = 0; !depth_only && channel < 3; channel++) {
                assert_near(sprite.color[channel], cases[index].expected.color[channel], 70);
            }
        }
        assert_ok(horde_crowd_remove(scene.crowd, id, &error));
    }
    fixture_destroy(&scene);
}

/* Only small sprites are rasterised by compute. */
static void compute_draws_varied_sprites_and_their_shadows_as_the_hardware_does(void **state) {
    (void)state;
    fixture scene = fixture_of(dressed_asset(&(puppet_desc){.clip_count = 2}, false), NULL);
    fixture_add_sprites(&scene, 24);
    test_random random = {4};
    for (int index = 0; index < 200; index++) {
        horde_look look = random_look(&random);
        horde_spawn_desc desc = {.play.clip = random_below(&random, 2), .look = &look};
        desc.transform.position[0] = random_between(&random, -12, 12);
        desc.transform.position[2] = random_between(&random, -12, 12);
        spawn_one(scene.crowd, desc);
    }
    const horde_viewpoint above = {.eye = {9, 16, 28}, .far = 100};
    const wall ground = {{-50, -0.3F, -50}, {100, 0, 0}, {0, 0, 100}};
    horde_camera sun = horde_viewpoint_shadow_camera(&above, 4.0F / 3, (float[]){0.45F, 0.75F, 0.5F}, 50, 256);
    frame host = {.camera = frame_camera(above), .sun = &sun, .walls = &ground, .wall_count = 1};
    host.camera.full_detail = false;
    assert_true(fixture_cull(&scene, &host.camera)->batches[0].level >= HORDE_LEVEL_SPRITE_GROUPS);
    assert_paths_agree(&scene, host, 0.8, 1.01);
    fixture_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_look_has_its_coverage_and_colours),
        cmocka_unit_test(compute_draws_varied_sprites_and_their_shadows_as_the_hardware_does),
    };
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
