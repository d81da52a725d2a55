#include "stage/helpers.h"
#include "stage/picture_check.h"
#include "stage/program.h"
#include "stage/scene_crowd.h"
#include "stage/scene_hills.h"
#include "stage/text.h"
#include "stage/timing.h"
#include "support/dressed.h"
#include "support/puppet.h"

typedef struct fixture {
    horde_stage stage;
    horde_asset *asset;
    horde_scene scene;
    horde_scene_crowd scene_crowd;
    horde_runner runner;
} fixture;

static horde_error error;

static void start(fixture *self, horde_context_kind context, horde_scene_kind kind, uint32_t count) {
    self->stage = open_stage(context, 160, 96);
    self->asset = puppet_asset(NULL);
    expect_ok(horde_scene_create(&self->scene, &(horde_scene_desc){kind, count, HORDE_NONE, 1}, self->asset, &error));
    expect_ok(horde_scene_crowd_create(&self->scene_crowd, &self->scene, self->asset, &(horde_crowd_desc){0}, &error));
    self->runner = runner_for(&self->stage, &self->scene);
    self->runner.renderer = horde_scene_crowd_renderer(&self->scene_crowd);
}

static void stop(fixture *self) {
    horde_scene_crowd_destroy(&self->scene_crowd);
    horde_scene_destroy(&self->scene);
    horde_asset_destroy(self->asset);
    horde_stage_close(&self->stage);
}

static void a_varied_scene_has_every_look(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ANY, HORDE_SCENE_TOP, 400);
    horde_crowd *crowd = self.scene_crowd.crowd;
    horde_asset *dressed = dressed_asset(NULL, false);
    expect_ok(horde_crowd_set_asset(crowd, dressed, NULL, &error));
    expect_ok(horde_scene_crowd_vary(&self.scene_crowd, &self.scene, &error));
    int looks[8] = {0}, reds = 0;
    for (const horde_id *id = self.scene_crowd.ids; id < self.scene_crowd.ids + 400; id++) {
        horde_look look;
        expect_ok(horde_crowd_get(crowd, *id, HORDE_PIECES, &look.pieces, &error));
        expect_ok(horde_crowd_get(crowd, *id, HORDE_VARIANT, &look.variant, &error));
        expect_ok(horde_crowd_get(crowd, *id, HORDE_DYES, look.dyes, &error));
        looks[2 * look.pieces + look.variant]++;
        reds += look.dyes[0][0] > fmaxf(look.dyes[0][1], look.dyes[0][2]) && look.dyes[0][3] == 1;
    }
    for (int index = 0; index < 8; index++) {
        assert_in_range(looks[index], 25, 75);
    }
    assert_in_range(reds, 100, 170);
    stop(&self);
    horde_asset_destroy(dressed);
}

static const uint8_t *pixel_at(const horde_picture *picture, int x, int y) {
    return picture->pixels + 4 * (y * picture->width + x);
}

static void pictures_shrink_and_compare(void **state) {
    (void)state;
    uint8_t bytes[3][5][4] = {{{10}, {20}, {0, 8}, {0}, {99}}, {{30}, {41}, {0}, {0}, {99}}, {{99}}};
    horde_picture picture = {5, 3, (uint8_t *)bytes};
    horde_picture_shrink(&picture, 2);
    assert_true(picture.width == 2 && picture.height == 1);
    assert_memory_equal(picture.pixels, ((uint8_t[]){25, 0, 0, 0, 0, 2, 0, 0}), 8);
    horde_picture other = {2, 1, (uint8_t[]){30, 5, 5, 200, 5, 7, 5, 0}};
    assert_near(horde_picture_psnr(&picture, &other), 20 * log10(255.0 / 5), 1e-9);
    assert_near(horde_picture_psnr(&picture, &picture), HORDE_PSNR_EQUAL, 0);
}

static void the_crowd_is_where_the_scene_says(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ANY, HORDE_SCENE_FIELD, 600);
    expect_ok(horde_runner_advance(&self.runner, 40.01, &error));
    for (uint32_t i = 0; i < 600; i++) {
        const horde_character *character = &self.scene.characters[i];
        float expected[3];
        float position[3];
        horde_instance instance;
        horde_scene_position(&self.scene, character, 40.01, expected);
        expect_ok(horde_crowd_get(self.scene_crowd.crowd, self.scene_crowd.ids[i], HORDE_POSITION, position, &error));
        expect_ok(horde_crowd_get_instance(self.scene_crowd.crowd, self.scene_crowd.ids[i], &instance, &error));
        assert_near(hypotf(position[0] - expected[0], position[2] - expected[2]), 0, 0.005);
        assert_int_equal(instance.clip, self.scene.clips[character->slot]);
        double phase = (character->phase + horde_scene_clock(&self.scene, character->slot)) / 4294967296.0;
        assert_near(remainder(instance.time / self.scene.durations[character->slot] - phase, 1), 0, 1e-4);
    }
    stop(&self);
}

static void the_siege_is_steered_over_the_hills_and_round_the_walls_that_are_drawn(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ES, HORDE_SCENE_SIEGE, 3600);
    expect_ok(horde_runner_advance(&self.runner, 3.01, &error));
    assert_int_equal(self.scene.clip_count, HORDE_SCENE_CLIPS);
    assert_true(horde_crowd_get_info(self.scene_crowd.crowd)->fading_count > 10);
    assert_int_equal(horde_world_get_info(self.scene_crowd.siege.world)->block_count, 4);
    double speeds = 0;
    for (uint32_t i = 0; i < 3600; i++) {
        horde_motion now;
        expect_ok(horde_crowd_get(self.scene_crowd.crowd, self.scene_crowd.ids[i], HORDE_MOTION, &now, &error));
        assert_near(now.position[1], horde_hill_height(now.position[0], now.position[2]), 0.03);
        assert_false(horde_is_near_wall(60, now.position[0], now.position[2], 0.1F));
        speeds += hypotf(now.velocity[0], now.velocity[2]);
    }
    assert_true(speeds / 3600 > 0.6 && speeds / 3600 < 1.5); /* four crowds that cross hold each other up */
    horde_goal_desc goal;
    expect_ok(horde_world_get_goal(self.scene_crowd.siege.world, self.scene_crowd.siege.goals[0], &goal, &error));
    assert_near(15 * atan2f(goal.position[0], goal.position[1]), 3 * 5, 1e-3);

    /* From the ground before a wall, that wall is all there is to see, and the compute path draws nobody. */
    float y = horde_hill_height(15, 20) + 2;
    self.runner.settings.viewpoint = (horde_viewpoint){.eye = {15, y, 20.15F}, .target = {15, y, 0}, .near = 0.05F};
    self.runner.settings.path = HORDE_PATH_COMPUTE;
    const horde_crowd_renderer *renderer = &self.scene_crowd.renderer;
    for (int hidden = 1; hidden >= 0; hidden--) {
        self.runner.settings.no_ground = !hidden;
        expect_ok(horde_runner_draw(&self.runner, &error));
        uint32_t drawn = horde_crowd_renderer_counts(renderer, renderer->eye_list).drawn;
        assert_in_range(drawn, hidden ? 0 : 1000, hidden ? 20 : 3600);
    }
    stop(&self);
}

/* From straight above, the ground towards the sun and the column's flat top must be as bright as with no shadows. */
static void shadows_fall_away_from_the_sun_with_no_acne(void **state) {
    (void)state;
    for (horde_context_kind kind = HORDE_CONTEXT_ES; kind <= HORDE_CONTEXT_CORE; kind++) {
        fixture self;
        start(&self, kind, HORDE_SCENE_GROUP, 1);
        horde_stage_settings *settings = &self.runner.settings;
        settings->viewpoint = (horde_viewpoint){.eye = {0, 10, 0}, .span = 3};
        memcpy(settings->light.direction, (float[]){-0.6F, 0.8F, 0}, sizeof settings->light.direction);
        settings->shadow_reach = 45;
        horde_picture shadowed = take_picture(&self.runner);
        settings->shadow_reach = 0;
        horde_picture plain = take_picture(&self.runner);
        for (int y = 0; y < 96; y++) {
            assert_memory_equal(pixel_at(&shadowed, 0, y), pixel_at(&plain, 0, y),
                                4 * (size_t)(abs(y - 48) < 5 ? 84 : 68));
        }
        assert_true(pixel_at(&shadowed, 105, 48)[0] < 0.7 * pixel_at(&plain, 105, 48)[0]);
        horde_picture_destroy(&shadowed);
        horde_picture_destroy(&plain);
        stop(&self);
    }
}

static void the_picture_is_the_same_ten_kilometres_out(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ANY, HORDE_SCENE_GROUP, 1);
    horde_viewpoint *viewpoint = &self.runner.settings.viewpoint;
    *viewpoint = (horde_viewpoint){.eye = {1, 2, 4}, .target = {0, 1, 0}};
    horde_picture near = take_picture(&self.runner);
    const uint8_t *sky = pixel_at(&near, 0, 0);
    const uint8_t *ground = pixel_at(&near, 0, 95);
    assert_true(sky[2] > sky[0] && ground[0] > ground[2]);

    viewpoint->eye[0] += 10240;
    viewpoint->target[0] += 10240;
    expect_ok(
        horde_crowd_set(self.scene_crowd.crowd, *self.scene_crowd.ids, HORDE_POSITION, (float[]){10240, 0, 0}, &error));
    horde_picture far = take_picture(&self.runner);
    assert_true(horde_picture_psnr(&near, &far) > 55);
    horde_picture_destroy(&near);
    horde_picture_destroy(&far);
    stop(&self);
}

/* The middle row looks at the ground 7,700 m away: inside the corners of its rim, and outside the sides. */
static void the_horizon_is_level(void **state) {
    (void)state;
    horde_stage stage = open_stage(HORDE_CONTEXT_ANY, 1024, 11);
    horde_stage_settings settings = horde_stage_defaults();
    settings.viewpoint = (horde_viewpoint){.eye = {0, 12, 0}, .target = {0, 0, -7700}, .field_of_view = 0.6F};
    settings.shadow_reach = 0;
    horde_picture picture;
    expect_ok(horde_stage_draw(&stage, &settings, NULL, 0, &error));
    expect_ok(horde_target_read(&stage.target, &picture, &error));
    for (int x = 0; x < picture.width; x++) {
        assert_near(pixel_at(&picture, x, 5)[2], pixel_at(&picture, 0, 5)[2], 2);
    }
    assert_true(pixel_at(&picture, 512, 10)[2] + 50 < pixel_at(&picture, 512, 0)[2]);
    horde_picture_destroy(&picture);
    horde_stage_close(&stage);
}

static void a_crowd_too_large_for_the_machine_is_refused(void **state) {
    (void)state;
    horde_scene_crowd scene_crowd;
    horde_scene scene = {.desc.count = UINT32_MAX};
    assert_int_equal(horde_scene_crowd_create(&scene_crowd, &scene, NULL, &(horde_crowd_desc){0}, &error),
                     HORDE_ERROR_MEMORY);
    assert_contains(error.message, "this machine has");
}

static void text_is_drawn_whatever_its_bytes(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ES, HORDE_SCENE_GROUP, 1);
    horde_text *text = horde_text_create(&error);
    require(text);
    char endless[5000] = {0};
    memset(endless, '#', sizeof endless - 1);
    const char *const lines[] = {"", "z??e?", "z\xC3\xB6\xE5\x83\xB5\x65\t", endless};
    horde_picture pictures[4];
    for (int i = 0; i < 4; i++) {
        expect_ok(horde_runner_draw(&self.runner, &error));
        horde_text_draw(text, &self.stage.target, lines[i]);
        expect_ok(horde_target_read(&self.stage.target, &pictures[i], &error));
    }
    assert_true(horde_picture_psnr(&pictures[0], &pictures[1]) < 45);
    assert_near(horde_picture_psnr(&pictures[1], &pictures[2]), HORDE_PSNR_EQUAL, 0);
    assert_true(horde_picture_psnr(&pictures[0], &pictures[3]) < 35);
    for (int i = 0; i < 4; i++) {
        horde_picture_destroy(&pictures[i]);
    }
    horde_text_destroy(text);
    stop(&self);
}

static horde_status draw_half(void *self, const horde_camera *camera, const horde_gl_pass *pass, horde_error *failure) {
    const horde_crowd_renderer *renderer = self;
    horde_draw_list list = *horde_crowd_renderer_list(renderer, camera);
    horde_batch half = {.count = list.drawn / 2};
    if (!camera->full_detail) {
        list.batches = &half;
        list.batch_count = 1;
    }
    return horde_gl_draw(renderer->gl, &list, pass, failure);
}

static void the_picture_check_measures_distance_and_sees_missing_characters(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ES, HORDE_SCENE_GROUP, 1);
    self.runner.settings.viewpoint = (horde_viewpoint){.eye = {0, 1, 5}, .target = {0, 1, 0}};
    self.runner.settings.quality = 1000;
    horde_picture_check check;
    expect_ok(horde_check_picture(&self.runner, &check, &error));
    assert_true(check.psnr > 50);
    assert_near(check.worst_coverage_error, 0, 0);
    assert_near(check.bands[0].from, 5 - 0.9 * 0.25, 0.01);
    assert_near(check.bands[HORDE_CHECK_BANDS - 1].to, 5.07, 0.03);
    uint32_t pixels = 0;
    for (int band = 0; band < HORDE_CHECK_BANDS; band++) {
        pixels += check.bands[band].pixels;
    }
    /* The column's face and the flag, at 48 / tan(30 degrees) pixels to a unit of slope. */
    assert_near(pixels, 83.1 * 83.1 * (0.45 * 1.8 / (4.775 * 4.775) + 0.225 * 0.45 / 25), 30);
    stop(&self);

    start(&self, HORDE_CONTEXT_CORE, HORDE_SCENE_TOP, 100);
    self.runner.renderer.drawable.draw = draw_half;
    expect_ok(horde_check_picture(&self.runner, &check, &error));
    assert_true(check.psnr < 28 && check.worst_coverage_error > 30);
    stop(&self);
}

static void a_measurement_counts_the_timed_frames_alone(void **state) {
    (void)state;
    fixture self;
    start(&self, HORDE_CONTEXT_ANY, HORDE_SCENE_TOP, 10);
    self.runner.settings.full_detail = true;
    horde_measurement result;
    expect_ok(horde_runner_measure(&self.runner, 3, 0, &result, &error));
    const horde_level *mesh = horde_asset_get_info(self.asset)->levels;
    assert_int_equal(result.frames, 3);
    assert_int_equal(result.drawn, 10);
    assert_int_equal(result.draw_calls, 3 * mesh->part_count);
    assert_int_equal(result.triangles, 3 * 10 * mesh->triangle_count);
    assert_true(result.upload_bytes < 1000);
    assert_true(result.cpu_ms <= result.frame_ms);
    assert_true(result.update_ms + result.cull_ms <= result.cpu_ms);

    expect_ok(horde_runner_measure(&self.runner, 1000, 1e-9, &result, &error));
    assert_int_equal(result.frames, 1);
    stop(&self);
}

static void failures_say_why(void **state) {
    (void)state;
    horde_stage stage = open_stage(HORDE_CONTEXT_ANY, 1, 1);
    horde_target target;
    assert_int_equal(horde_target_create(&target, 1 << 20, 1, &error), HORDE_ERROR_LIMIT);
    assert_contains(error.message, "1048576x1");
    uint32_t program = 0;
    horde_program_desc desc = {.name = "broken", .vertex = {"nonsense"}};
    assert_int_equal(horde_program_create(&program, &desc, &error), HORDE_ERROR_GRAPHICS);
    assert_contains(error.message, "the broken shader did not compile");
    assert_int_equal(horde_target_write_png(&stage.target, BUILD_DIR "/absent/a.png", &error), HORDE_ERROR_IO);
    assert_contains(error.message, "absent/a.png");
    horde_stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_shrink_and_compare),
        cmocka_unit_test(a_varied_scene_has_every_look),
        cmocka_unit_test(the_crowd_is_where_the_scene_says),
        cmocka_unit_test(the_siege_is_steered_over_the_hills_and_round_the_walls_that_are_drawn),
        cmocka_unit_test(shadows_fall_away_from_the_sun_with_no_acne),
        cmocka_unit_test(the_picture_is_the_same_ten_kilometres_out),
        cmocka_unit_test(the_horizon_is_level),
        cmocka_unit_test(a_crowd_too_large_for_the_machine_is_refused),
        cmocka_unit_test(text_is_drawn_whatever_its_bytes),
        cmocka_unit_test(the_picture_check_measures_distance_and_sees_missing_characters),
        cmocka_unit_test(a_measurement_counts_the_timed_frames_alone),
        cmocka_unit_test(failures_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
