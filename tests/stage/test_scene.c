#include "stage/scene.h"
#include "support/check.h"
#include "support/puppet.h"

#include <cglm/cglm.h>

static horde_scene make_scene(horde_scene_desc desc, const horde_asset *asset) {
    horde_scene scene;
    require(horde_scene_create(&scene, &desc, asset, NULL) == HORDE_OK);
    return scene;
}

static horde_scene make_field(uint32_t count, uint64_t seed, const horde_asset *asset) {
    return make_scene((horde_scene_desc){HORDE_SCENE_FIELD, count, HORDE_NONE, seed}, asset);
}

static void play_until(horde_scene *scene, double time) {
    while (horde_scene_advance(scene, time)) {
    }
}

static void a_seed_and_a_time_decide_the_scene_however_it_is_stepped(void **state) {
    horde_scene at_once = make_field(400, 7, *state);
    horde_scene unevenly = make_field(400, 7, *state);
    horde_scene other = make_field(400, 8, *state);
    play_until(&at_once, 30.005);
    play_until(&other, 30.005);
    for (int i = 1; i <= 4000; i++) {
        play_until(&unevenly, fmin(i * 0.0077, 30.005));
    }
    assert_memory_equal(at_once.characters, unevenly.characters, 400 * sizeof(horde_character));
    assert_memory_not_equal(at_once.characters, other.characters, 400 * sizeof(horde_character));
    horde_scene_destroy(&at_once);
    horde_scene_destroy(&unevenly);
    horde_scene_destroy(&other);
}

static void characters_keep_their_pace_and_turn_only_at_the_edge(void **state) {
    enum {
        COUNT = 100
    };
    const double stride = 1.0 / HORDE_SCENE_RATE;
    horde_scene scene = make_field(COUNT, 1, *state);
    assert_near(scene.side, 10, 0);
    vec3 last[COUNT];
    for (int i = 0; i < COUNT; i++) {
        horde_scene_position(&scene, &scene.characters[i], 0, last[i]);
    }
    uint32_t turns = 0;
    while (horde_scene_advance(&scene, 60)) {
        for (int i = 0; i < COUNT; i++) {
            vec3 now;
            horde_scene_position(&scene, &scene.characters[i], scene.time, now);
            assert_near(glm_vec3_distance(now, last[i]), stride, 1e-5);
            assert_true(fmaxf(fabsf(now[0]), fabsf(now[2])) <= 5 + stride);
            glm_vec3_copy(now, last[i]);
        }
        for (uint32_t i = 0; i < scene.turned.count; i++, turns++) {
            const float *place = last[scene.turned.items[i]];
            assert_near(fmaxf(fabsf(place[0]), fabsf(place[2])), 5, stride * 1.01);
        }
    }
    assert_in_range(turns, 4 * COUNT, 20 * COUNT);
    horde_scene_destroy(&scene);
}

static void one_in_a_thousand_changes_clip_each_step(void **state) {
    horde_scene scene = make_field(250, 1, *state);
    uint32_t slots[250];
    for (int i = 0; i < 250; i++) {
        slots[i] = scene.characters[i].slot;
    }
    uint32_t switches = 0;
    while (horde_scene_advance(&scene, 10)) {
        for (uint32_t i = 0; i < scene.switched.count; i++, switches++) {
            uint32_t index = scene.switched.items[i];
            assert_int_not_equal(scene.characters[index].slot, slots[index]);
            slots[index] = scene.characters[index].slot;
        }
    }
    assert_int_equal(switches, 150);
    horde_scene_destroy(&scene);
}

static void the_first_looping_clips_play_or_else_the_first_clips(void **state) {
    horde_scene scene = make_field(2000, 1, *state);
    assert_int_equal(scene.clip_count, 3);
    assert_memory_equal(scene.clips, ((uint32_t[]){PUPPET_WALK, PUPPET_RUN, PUPPET_JUMP}), sizeof scene.clips);

    horde_asset *no_loops = puppet_asset(&(puppet_desc){.first_clip = PUPPET_ATTACK, .clip_count = 2});
    horde_scene_set_clip(&scene, no_loops, HORDE_NONE);
    assert_int_equal(scene.clip_count, 2);
    horde_asset_destroy(no_loops);

    horde_scene_set_clip(&scene, *state, PUPPET_STILL);
    play_until(&scene, 1);
    for (int i = 0; i < 2000; i++) {
        assert_int_equal(scene.clips[scene.characters[i].slot], PUPPET_STILL);
    }
    assert_int_equal(horde_scene_clock(&scene, 0), 0);
    horde_scene_destroy(&scene);
}

static void a_rest_pose_under_the_ground_does_not_lift_the_crowd(void **state) {
    (void)state;
    puppet *model = puppet_create(NULL);
    model->contents.info.rest_bounds.min[1] -= 2;
    model->contents.info.rest_bounds.max[1] -= 2;
    horde_asset *asset = contents_open(&model->contents, NULL);
    require(asset);
    horde_scene scene = make_field(1, 1, asset);
    assert_near(scene.scale, 0.9, 1e-6);
    assert_near(scene.lift, 0, 0);
    horde_scene_destroy(&scene);
    horde_asset_destroy(asset);
    puppet_destroy(model);
}

static bool sees(const horde_camera *camera, const float point[3]) {
    mat4 matrix;
    horde_camera_matrix(camera, (float *)matrix);
    vec4 clip = {point[0] - camera->origin[0], point[1] - camera->origin[1], point[2] - camera->origin[2], 1};
    glm_mat4_mulv(matrix, clip, clip);
    return fmaxf(fmaxf(fabsf(clip[0]), fabsf(clip[1])), fabsf(clip[2])) <= clip[3];
}

static void standing_crowds_are_all_in_sight_and_in_the_shadow_map(void **state) {
    const uint32_t counts[] = {1, 3, 50, 100000};
    for (int run = 0; run < 16; run++) {
        int width = run & 1 ? 300 : 1920;
        horde_scene_desc desc = {run & 2 ? HORDE_SCENE_TOP : HORDE_SCENE_GROUP, counts[run / 4], HORDE_NONE, 1};
        horde_scene scene = make_scene(desc, *state);
        float aspect = (float)width / 1080;
        horde_stage_settings settings = horde_scene_settings(&scene, aspect);
        horde_camera eye = horde_viewpoint_camera(&settings.viewpoint, width, 1080);
        horde_camera sun = horde_viewpoint_shadow_camera(&settings.viewpoint, aspect, settings.light.direction,
                                                         settings.shadow_reach, 2048);
        for (uint32_t i = 0; i < desc.count * 2; i++) {
            const float point[3] = {scene.characters[i / 2].x, i % 2 ? 1.8F : 0, scene.characters[i / 2].z};
            assert_true(sees(&eye, point) && sees(&sun, point));
        }
        horde_scene_destroy(&scene);
    }
}

static void the_field_is_seen_from_12_metres_up_with_shadows_to_60(void **state) {
    horde_scene scene = make_field(10000, 1, *state);
    horde_stage_settings settings = horde_scene_settings(&scene, 16.0F / 9);
    vec3 eye;
    vec3 direction;
    horde_viewpoint_ray(&settings.viewpoint, 16.0F / 9, 0.5F, 1, eye, direction);
    assert_true(glm_vec3_eqv(eye, (vec3){0, 12, 50}));
    assert_near(glm_deg(asinf(direction[1])), -20 - 30, 1e-3);
    horde_camera sun = horde_viewpoint_shadow_camera(&settings.viewpoint, 16.0F / 9, settings.light.direction,
                                                     settings.shadow_reach, 2048);
    for (int corner = 0; corner < 9; corner++) {
        div_t place = div(corner, 3);
        horde_viewpoint_ray(&settings.viewpoint, 16.0F / 9, (float)place.quot / 2, (float)place.rem / 2, eye,
                            direction);
        glm_vec3_muladds(direction, 59.9F, eye);
        assert_true(sees(&sun, eye));
    }
    horde_scene_destroy(&scene);
}

static int open_puppet(void **state) {
    *state = puppet_asset(NULL);
    return 0;
}

static int close_puppet(void **state) {
    horde_asset_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_and_a_time_decide_the_scene_however_it_is_stepped),
        cmocka_unit_test(characters_keep_their_pace_and_turn_only_at_the_edge),
        cmocka_unit_test(one_in_a_thousand_changes_clip_each_step),
        cmocka_unit_test(the_first_looping_clips_play_or_else_the_first_clips),
        cmocka_unit_test(a_rest_pose_under_the_ground_does_not_lift_the_crowd),
        cmocka_unit_test(standing_crowds_are_all_in_sight_and_in_the_shadow_map),
        cmocka_unit_test(the_field_is_seen_from_12_metres_up_with_shadows_to_60),
    };
    return cmocka_run_group_tests(tests, open_puppet, close_puppet);
}
