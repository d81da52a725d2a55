/* Every animated mesh method draws the same picture where times and phases fall on whole frames. */
#include "compare/baseline.h"
#include "compare/sources.h"
#include "stage/helpers.h"
#include "support/outside.h"
#include "support/puppet.h"

#include <unistd.h>

/* In percent of the pixels: a few at edges, where positions round differently. */
#define SAME 0.15

typedef struct fixture {
    horde_stage stage;
    horde_sources sources;
    horde_scene_desc scene;
    double time;
    float quality;           /* 0: full detail */
    horde_counters counters; /* of the last picture alone */
} fixture;

static horde_error error;

static double percent_different(const horde_picture *a, const horde_picture *b) {
    int count = a->width * a->height;
    int different = 0;
    for (int i = 0; i < 4 * count; i += 4) {
        int most = 0;
        for (int channel = i; channel < i + 3; channel++) {
            most = (int)fmax(most, abs(a->pixels[channel] - b->pixels[channel]));
        }
        different += most > 12;
    }
    return 100.0 * different / count;
}

/* Phases and clocks are whole frames at `time` once this has moved the phases, those of later switches included. */
static void align_phases(horde_scene *scene, const horde_asset *even, double time, horde_indices which) {
    horde_scene later = *scene;
    later.time = time;
    for (uint32_t i = 0; i < which.count; i++) {
        horde_character *character = &scene->characters[which.items ? which.items[i] : i];
        uint64_t intervals = horde_even_clip_of(even, scene->clips[character->slot]).intervals;
        uint64_t frame = character->phase * intervals >> 32;
        uint32_t just_after = (uint32_t)((frame << 32) / (intervals ? intervals : 1)) + 4096;
        character->phase = just_after - horde_scene_clock(&later, character->slot);
    }
}

static horde_status draw_with(fixture *self, const horde_method *method, horde_picture *picture) {
    const horde_asset *even = horde_sources_get(&self->sources, HORDE_SOURCE_EVEN, &error);
    const horde_asset *asset = horde_sources_get(&self->sources, method->source, &error);
    require(even && asset);
    horde_scene scene;
    expect_ok(horde_scene_create(&scene, &self->scene, even, &error));
    align_phases(&scene, even, self->time, (horde_indices){.count = scene.desc.count});
    horde_runner runner = runner_for(&self->stage, &scene);
    runner.settings.viewpoint = (horde_viewpoint){.eye = {1, 3, 4}, .target = {0, 0.5F, 0}};
    runner.settings.shadow_reach = 12;
    runner.settings.full_detail = self->quality == 0;
    runner.settings.quality = self->quality;
    horde_method_input input = {asset, &scene, &runner.settings, self->stage.target.height, .memory_limit = 1 << 30};
    horde_method_run run;
    horde_status status = horde_method_start(&run, method, &input, &runner, &error);
    if (status == HORDE_OK) {
        expect_ok(horde_runner_draw(&runner, &error));
        while (horde_scene_advance(&scene, self->time)) {
            align_phases(&scene, even, self->time, scene.switched);
            expect_ok(runner.renderer.update(run.self, &scene, &error));
        }
        uint64_t before = runner.renderer.count(run.self).triangles;
        *picture = take_picture(&runner);
        self->counters = runner.renderer.count(run.self);
        self->counters.triangles -= before;
    }
    horde_method_stop(&run);
    horde_scene_destroy(&scene);
    return status;
}

static void expect_one_picture(fixture *self, horde_context_kind kind) {
    self->stage = open_stage(kind, 192, 128);
    self->sources.desc.frames_per_second = 30;
    self->sources.desc.no_levels = true;
    horde_picture baked;
    expect_ok(draw_with(self, &horde_baked_method, &baked));
    for (int i = 0; i < HORDE_METHOD_COUNT; i++) {
        const horde_method *method = horde_methods[i];
        bool is_ant = method == &horde_ant_method || method == &horde_ant_ordered_method;
        horde_picture picture;
        if (method == &horde_sprites_method) {
            continue;
        }
        if (is_ant && kind == HORDE_CONTEXT_ES) {
            assert_int_equal(draw_with(self, method, &picture), HORDE_ERROR_UNSUPPORTED);
            continue;
        }
        expect_ok(draw_with(self, method, &picture));
        double different = percent_different(&picture, &baked);
        horde_picture_destroy(&picture);
        if (method->is_static ? different < 20 * SAME : different > SAME) {
            fail_msg("%s differs from baked in %.2f%% of the pixels", method->name, different);
        }
    }
    horde_picture_destroy(&baked);
    horde_sources_destroy(&self->sources);
    horde_stage_close(&self->stage);
}

static fixture fixture_for(const char *const *path, horde_scene_kind kind, double time) {
    return (fixture){.sources.desc.inputs = {path, 1}, .scene = {kind, 12, HORDE_NONE, 1}, .time = time};
}

static const char *const zombie = SOURCE_DIR "/assets/zombie.glb";

static void standing_in_three_passes(void **state) {
    (void)state;
    fixture self = fixture_for(&zombie, HORDE_SCENE_TOP, 0.7);
    expect_one_picture(&self, HORDE_CONTEXT_ES);
}

/* By 6.5 s all have turned at the edge, and four have changed clip and finished their fades. */
static void walking_turning_and_changing_clips(void **state) {
    (void)state;
    fixture self = fixture_for(&zombie, HORDE_SCENE_FIELD, 6.5);
    expect_one_picture(&self, HORDE_CONTEXT_CORE);
}

/* The reference is Horde itself on the same bake, with no sprites. The camera stands in the crowd, so that some are
 * culled, some only cast shadows, and the rest are at several levels. */
static void culled_skinning_draws_what_horde_does(void **state) {
    (void)state;
    fixture self = fixture_for(&zombie, HORDE_SCENE_FIELD, 0.1);
    self.scene.count = 150;
    self.stage = open_stage(HORDE_CONTEXT_ES, 192, 128);
    self.quality = 1;
    horde_method meshes = horde_baked_method;
    meshes.source = HORDE_SOURCE_BONE_LEVELS;
    meshes.reduces_detail = true;
    horde_picture expected;
    horde_picture picture;
    expect_ok(draw_with(&self, &meshes, &expected));
    horde_counters horde = self.counters;
    expect_ok(draw_with(&self, &horde_culled_skin_method, &picture));
    assert_true(percent_different(&picture, &expected) < SAME);
    assert_int_equal(self.counters.drawn, horde.drawn);
    assert_int_equal(self.counters.triangles, horde.triangles);
    assert_in_range(horde.drawn, 20, 130);
    uint64_t full = horde_asset_get_info(self.sources.assets[HORDE_SOURCE_BONE_LEVELS])->levels->triangle_count;
    assert_true(horde.pass_triangles[0] < full * horde.drawn * 3 / 4);
    horde_picture_destroy(&picture);
    horde_picture_destroy(&expected);
    horde_sources_destroy(&self.sources);
    horde_stage_close(&self.stage);
}

static void a_textured_character_from_outside(void **state) {
    (void)state;
    char text[512];
    const char *const path = outside_model("ant-zombies/12-walk1.glb", text);
    fixture self = fixture_for(&path, HORDE_SCENE_TOP, 0.3);
    expect_one_picture(&self, HORDE_CONTEXT_CORE);
}

/* The puppet has two materials, one of them masked and double-sided; its still clip is evenly spaced as it is. */
static void masks_and_several_materials(void **state) {
    (void)state;
    horde_stage stage = open_stage(HORDE_CONTEXT_CORE, 96, 96);
    horde_picture pictures[HORDE_METHOD_COUNT];
    for (int i = 0; i < HORDE_METHOD_COUNT; i++) {
        const horde_method *method = horde_methods[i];
        bool bones = method->source == HORDE_SOURCE_BONES || method->source == HORDE_SOURCE_BONE_LEVELS;
        horde_store store = bones ? HORDE_STORE_BONES : HORDE_STORE_VERTICES;
        horde_asset *asset = puppet_asset(&(puppet_desc){.store = store, .first_clip = PUPPET_STILL, .clip_count = 1});
        horde_scene scene;
        expect_ok(horde_scene_create(&scene, &(horde_scene_desc){HORDE_SCENE_TOP, 6, 0, 1}, asset, &error));
        /* In a row, since flat tops that overlap would fight over their pixels. */
        for (int character = 0; character < 6; character++) {
            scene.characters[character].x = 0.7F * (float)character - 1.75F;
        }
        horde_runner runner = runner_for(&stage, &scene);
        runner.settings.full_detail = true;
        horde_method_input input = {asset, &scene, &runner.settings, 96, .memory_limit = 1 << 30};
        horde_method_run run;
        expect_ok(horde_method_start(&run, method, &input, &runner, &error));
        pictures[i] = take_picture(&runner);
        double different = percent_different(&pictures[i], &pictures[0]);
        if (different > (method == &horde_sprites_method ? 20 : SAME)) {
            fail_msg("%s differs from %s in %.2f%% of the pixels", method->name, horde_methods[0]->name, different);
        }
        horde_method_stop(&run);
        horde_scene_destroy(&scene);
        horde_asset_destroy(asset);
    }
    for (int i = 0; i < HORDE_METHOD_COUNT; i++) {
        horde_picture_destroy(&pictures[i]);
    }
    horde_stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standing_in_three_passes),
        cmocka_unit_test(walking_turning_and_changing_clips),
        cmocka_unit_test(culled_skinning_draws_what_horde_does),
        cmocka_unit_test(a_textured_character_from_outside),
        cmocka_unit_test(masks_and_several_materials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
