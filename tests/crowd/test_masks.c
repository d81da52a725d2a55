/* Playing with a mask: weights, events, aims, and what becomes of them when the crowd changes. */
#include "crowd/crowd.h"
#include "crowd/fixture.h"
#include "support/mask_play.h"

#include <stdio.h>

static int open_masked(void **state) {
    fixture_open(state);
    fixture *self = *state;
    horde_asset *asset = puppet_asset(&(puppet_desc){.mask_count = 2});
    assert_ok(horde_crowd_set_asset(self->crowd, asset, NULL, &error));
    horde_asset_destroy(self->asset);
    self->asset = asset;
    return 0;
}

#define mask_test(function) cmocka_unit_test_setup_teardown(function, open_masked, fixture_close)

static horde_id spawn_playing(horde_crowd *crowd, uint32_t clip) {
    return spawn_one(crowd, (horde_spawn_desc){.play.clip = clip, .user = 7});
}

static float tip(horde_crowd *crowd, horde_id id, int axis) {
    float matrix[16];
    assert_ok(horde_crowd_socket(crowd, id, 0, matrix, &error));
    return matrix[12 + axis];
}

static horde_instance mask_of(horde_crowd *crowd, horde_id id) {
    horde_instance instance;
    assert_ok(horde_crowd_get_mask(crowd, id, &instance, &error));
    return instance;
}

/* The mask's events, as event_names gives the body's. They must all be of this instance. */
static const char *mask_events(horde_crowd *crowd, horde_id id) {
    static char names[256];
    horde_event events[32];
    size_t count = 0, length = 0;
    names[0] = 0;
    assert_ok(horde_crowd_poll(crowd, events, 32, &count, &error));
    for (const horde_event *event = events; event < events + count; event++) {
        assert_true(event->id == id && event->user == 7);
        assert_int_equal(event->kind, event->marker ? HORDE_EVENT_MASK_MARKER : HORDE_EVENT_MASK_ENDED);
        length += (size_t)snprintf(names + length, sizeof names - length, "%s ", event->marker ? event->marker : "end");
    }
    return names;
}

static void the_top_plays_its_clip_and_goes_where_the_legs_go(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_DIE);
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_ATTACK, .mask = PUPPET_UPPER});
    advance_by(crowd, 0.3);
    puppet_pose expected = puppet_pose_at(PUPPET_DIE, 0.3);
    expected.lean = puppet_pose_at(PUPPET_ATTACK, 0.3).lean;
    puppet *model = puppet_create(NULL);
    float(*posed)[3] = calloc(model->contents.info.animated_vertex_count, sizeof *posed);
    require(posed);
    assert_ok(horde_crowd_pose(crowd, id, *posed, &error));
    for (uint32_t i = 0; i < model->contents.info.animated_vertex_count; i++) {
        float moved[3];
        puppet_move(expected, model->rest[i], moved);
        for (int axis = 0; axis < 3 && (model->rest[i][1] <= 1 || model->rest[i][1] > 1.4F); axis++) {
            assert_near(posed[i][axis], moved[axis], 2 * PUPPET_TOLERANCE);
        }
    }
    assert_near(tip(crowd, id, 0), expected.slide, 1e-4);
    assert_near(tip(crowd, id, 2), expected.lean, 1e-4);
    assert_true(instance_of(crowd, id).clip == PUPPET_DIE && instance_of(crowd, id).mask == PUPPET_UPPER);
    assert_int_equal(mask_of(crowd, id).clip, PUPPET_ATTACK);
    assert_near(mask_of(crowd, id).time, 0.3, 1e-5);
    free(posed);
    puppet_destroy(model);
}

/* The attack, all but stopped where it leans by 1. */
static horde_play_desc leaning(float fade) {
    return (horde_play_desc){.clip = PUPPET_ATTACK, .phase = 0.5F, .speed = 1e-9F, .fade = fade, .mask = PUPPET_UPPER};
}

static void fades_in_between_and_out_without_a_jump(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_STILL);
    play_one(crowd, id, leaning(1));
    advance_by(crowd, 0.75);
    assert_near(tip(crowd, id, 2), 0.75, 1e-3);
    assert_ok(horde_crowd_stop_mask(crowd, id, 2, &error));
    advance_by(crowd, 0.5);
    assert_near(tip(crowd, id, 2), 0.5, 1e-3);
    play_one(crowd, id, leaning(0.5F));
    assert_near(tip(crowd, id, 2), 0.5, 1e-3);
    advance_by(crowd, 30 * 86400.0);
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_STILL, .fade = 1, .mask = PUPPET_UPPER});
    advance_by(crowd, 0.25);
    assert_near(tip(crowd, id, 2), 0.75, 1e-3);
    assert_near(mask_of(crowd, id).fade, 0.25, 1e-3);
    assert_near(mask_of(crowd, id).mask_weight, 1, 0);
    assert_ok(horde_crowd_stop_mask(crowd, id, 0, &error));
    assert_near(tip(crowd, id, 2), 0, 0);
    assert_true(mask_of(crowd, id).mask == 0 && mask_of(crowd, id).clip == HORDE_NONE);
    assert_valid(horde_crowd_validate(crowd));
}

static void modes_and_events_are_its_own(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_RUN);
    set_one(crowd, id, HORDE_SPEED, (float[]){3});
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_ATTACK, .mask = PUPPET_UPPER});
    advance_by(crowd, 0.7);
    assert_string_equal(mask_events(crowd, id), "hit ");
    advance_by(crowd, 5);
    assert_string_equal(mask_events(crowd, id), "end ");
    assert_true(mask_of(crowd, id).ended && !instance_of(crowd, id).ended);

    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN, .mask = PUPPET_UPPER});
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_JUMP, .fade = 1});
    advance_by(crowd, 0.8 + 0.5);
    /* The marker that has been passed is kept, and the one that the fade out passes is not. */
    assert_ok(horde_crowd_stop_mask(crowd, id, 1, &error));
    advance_by(crowd, 0.9);
    assert_string_equal(mask_events(crowd, id), "hit end left ");
}

static void a_one_shot_gives_the_top_back_on_time(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_STILL);
    horde_play_desc shot = {.clip = PUPPET_ATTACK, .mode = HORDE_MODE_RELEASE, .next_fade = 1, .mask = PUPPET_TOP};
    play_one(crowd, id, shot);
    assert_int_equal(mask_of(crowd, id).mode, HORDE_MODE_RELEASE);
    advance_by(crowd, 0.8 + 0.25);
    assert_near(instance_of(crowd, id).mask_weight, 0.75, 1e-3);
    assert_string_equal(mask_events(crowd, id), "hit end ");
    for (int fade = 0; fade < 2; fade++) {
        shot.next_fade = (float)fade;
        shot.speed = -2;
        play_one(crowd, id, shot);
        advance_by(crowd, fade ? 86400 : 0.4);
        assert_int_equal(instance_of(crowd, id).mask, 0);
        assert_string_equal(mask_events(crowd, id), "hit end ");
    }
}

static void follows_clocks_speeds_and_new_markers(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_STILL);
    set_one(crowd, id, HORDE_MASK_SPEED, (float[]){5});
    assert_near(get_one(crowd, id, HORDE_MASK_SPEED, 0), 0, 0);
    set_one(crowd, id, HORDE_PHASE, (float[]){0.125F});
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_JUMP, .in_step = true, .mask = PUPPET_UPPER});
    assert_ok(horde_crowd_add_marker(crowd, PUPPET_JUMP, 0.3, "up", &error));
    assert_ok(horde_crowd_set_clip_speed(crowd, PUPPET_JUMP, 2, &error));
    set_one(crowd, id, HORDE_MASK_SPEED, (float[]){0.5F});
    advance_by(crowd, 0.25);
    assert_near(get_one(crowd, id, HORDE_MASK_PHASE, 0), 0.375, 1e-5);
    assert_ok(horde_crowd_set_speed(crowd, -1, &error));
    advance_by(crowd, 0.125);
    assert_near(get_one(crowd, id, HORDE_MASK_PHASE, 0), 0.25, 1e-5);
    assert_string_equal(mask_events(crowd, id), "up up ");
    assert_near(get_one(crowd, id, HORDE_SPEED, 0), 1, 0);
}

static void picks_and_culling_follow_an_aim(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_STILL);
    horde_view *view = horde_view_create(crowd, NULL);
    horde_camera camera = camera_at((float[]){-3, 1, 5}, 1);
    horde_hit hit;
    const float above[3] = {-0.9F, 5, 0}, down[3] = {0, -1, 0};
    assert_int_equal(horde_view_cull(view, &camera, NULL)->drawn, 0);
    /* Leaning right back and turned a quarter, the top lies along -X. A whole turn more changes nothing. */
    set_one(crowd, id, HORDE_AIM, (float[]){(float)(2.5 * M_PI), (float)M_PI / 2});
    assert_near(get_one(crowd, id, HORDE_AIM, 0), M_PI / 2, 1e-4);
    assert_near(tip(crowd, id, 0), -1, 1e-3);
    assert_near(tip(crowd, id, 1), 1, 1e-3);
    assert_ok(horde_crowd_pick(crowd, above, down, 100, NULL, &hit, &error));
    assert_true(hit.id == id);
    assert_near(hit.position[1], 1.25, 1e-3);
    assert_int_equal(horde_view_cull(view, &camera, NULL)->drawn, 1);
    set_one(crowd, id, HORDE_AIM, (float[]){0, 0});
    assert_ok(horde_crowd_pick(crowd, above, down, 100, NULL, &hit, &error));
    assert_true(hit.id == 0);
    horde_view_destroy(view);
}

static void an_overlay_is_no_instance_and_is_not_inherited(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_view *view = horde_view_create(crowd, NULL);
    horde_camera camera = camera_at((float[]){0, 1, 5}, 0);
    for (int round = 0; round < 4; round++) {
        horde_id id = spawn_playing(crowd, PUPPET_STILL), ids[4];
        assert_true(instance_of(crowd, id).mask == 0 && get_one(crowd, id, HORDE_AIM, 0) == 0);
        play_one(crowd, id, leaning(0));
        play_one(crowd, id, leaning(1));
        set_one(crowd, id, HORDE_AIM, (float[]){1, 0});
        size_t near = 0;
        assert_ok(horde_crowd_within(crowd, (float[3]){0}, 100, NULL, ids, 4, &near, &error));
        camera.full_detail = round % 2;
        assert_true(near == 1 && horde_crowd_list(crowd, ids, 4) == 1 && horde_crowd_get_id(crowd, 1) == 0);
        assert_int_equal(horde_view_cull(view, &camera, NULL)->drawn, 1);
        assert_false(horde_crowd_has(crowd, 1));
        assert_ok(horde_crowd_remove(crowd, id, &error));
        assert_true(crowd->tables.records.count == 2 && horde_crowd_get_info(crowd)->fading_count == 0);
        assert_valid(horde_crowd_validate(crowd));
    }
    horde_view_destroy(view);
}

static void a_swap_finds_masks_by_name(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_asset *other = puppet_asset(&(puppet_desc){.mask_count = 1, .first_mask = 1, .first_clip = 1});
    horde_id kept = spawn_playing(crowd, PUPPET_STILL), lost = spawn_playing(crowd, PUPPET_STILL);
    play_one(crowd, kept, (horde_play_desc){.clip = PUPPET_ATTACK, .mode = HORDE_MODE_RELEASE, .mask = PUPPET_TOP});
    play_one(crowd, lost, leaning(1));
    assert_ok(horde_crowd_set_many(crowd, (horde_id[]){kept, lost}, 2, HORDE_AIM, (float[]){1, 0}, 0, &error));
    advance_by(crowd, 0.2);
    float before = tip(crowd, kept, 0);
    assert_ok(horde_crowd_set_asset(crowd, other, NULL, &error));
    assert_valid(horde_crowd_validate(crowd));
    assert_true(mask_of(crowd, kept).mask == 1 && mask_of(crowd, kept).clip == PUPPET_ATTACK - 1);
    assert_near(tip(crowd, kept, 0), before, 1e-5);
    assert_true(mask_of(crowd, lost).mask == 0 && get_one(crowd, lost, HORDE_AIM, 0) == 0);
    advance_by(crowd, 0.7);
    assert_int_equal(mask_of(crowd, kept).mask, 0);
    assert_ok(horde_crowd_set_asset(crowd, ((fixture *)*state)->asset, NULL, &error));
    horde_asset_destroy(other);
}

static void an_aim_after_a_swap_uses_the_mask_that_was_played_last(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_asset *other = puppet_asset(&(puppet_desc){.mask_count = 2, .first_clip = 1});
    horde_id before = spawn_playing(crowd, PUPPET_STILL), after = spawn_playing(crowd, PUPPET_STILL);
    const horde_play_desc play = {.mask = PUPPET_TOP};
    assert_ok(horde_crowd_play_many(crowd, (horde_id[]){before, after}, 2, &play, 0, &error));
    assert_ok(horde_crowd_stop_mask_many(crowd, (horde_id[]){before, after}, 2, 0, &error));
    set_one(crowd, before, HORDE_AIM, (float[]){0, 1});
    assert_ok(horde_crowd_set_asset(crowd, other, NULL, &error));
    set_one(crowd, after, HORDE_AIM, (float[]){0, 1});
    assert_near(tip(crowd, after, 2), tip(crowd, before, 2), 0);
    assert_ok(horde_crowd_set_asset(crowd, ((fixture *)*state)->asset, NULL, &error));
    horde_asset_destroy(other);
}

static void mistakes_are_refused(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_playing(crowd, PUPPET_WALK);
    const horde_status bad = HORDE_ERROR_ARGUMENT;
    assert_refused(horde_crowd_play(crowd, id, &(horde_play_desc){.mask = 1}, &error), bad, "no mask 1");
    assert_refused(horde_crowd_play(crowd, id, &(horde_play_desc){.mask = HORDE_NONE}, &error), bad, "of that name");
    assert_refused(horde_crowd_play(crowd, id, &(horde_play_desc){.mode = HORDE_MODE_RELEASE}, &error), bad, "a mask");
    assert_refused(horde_crowd_spawn(crowd, &(horde_spawn_desc){.play.mask = 1}, &error), bad, "whole body");
    assert_refused(horde_crowd_set(crowd, id, HORDE_AIM, (float[]){1, 0}, &error), bad, "needs a mask");
    assert_refused(horde_crowd_set(crowd, id, HORDE_AIM, (float[]){NAN, 0}, &error), bad, "aim takes");
    assert_refused(horde_crowd_stop_mask(crowd, id, -1, &error), bad, "a fade takes");
    assert_refused(horde_crowd_stop_mask(crowd, id + 1, 0, &error), HORDE_ERROR_STALE_ID, "stale");
    assert_ok(horde_crowd_stop_mask(crowd, id, 1, &error));
    assert_true(crowd->tables.shader == 0 && crowd->tables.streams[HORDE_STREAM_MASK].rows.capacity == 0);
}

static void damaged_masks_are_refused(void **state) {
    (void)state;
    for (int damage = 0; damage < 5; damage++) {
        puppet *model = puppet_create(&(puppet_desc){.mask_count = 2});
        model->contents.name_count -= damage == 0;
        model->contents.mask_frame_count -= damage == 1;
        model->contents.mask_weight_count -= damage == 2;
        model->masks[1].radius *= damage == 3 ? -1.0F : 1.0F;
        model->mask_frames[3].rows[1][1] *= damage == 4 ? NAN : 1;
        assert_refused(contents_open(&model->contents, &error), HORDE_ERROR_FORMAT, "its masks'");
        puppet_destroy(model);
    }
}

static void running_out_of_memory_changes_nothing(void **state) {
    enum {
        COUNT = 40
    };
    bool failed = true;
    for (size_t nth = 1; failed; nth++) {
        host_counts counts = {0};
        horde_crowd *crowd =
            horde_crowd_create(((fixture *)*state)->asset, &(horde_crowd_desc){.host = counting_host(&counts)}, NULL);
        horde_id ids[2 * COUNT];
        assert_ok(horde_crowd_spawn_many(crowd, NULL, COUNT, 0, ids, &error));
        memcpy(ids + COUNT, ids, sizeof ids / 2); /* listed twice, so the second play fades from the first */
        horde_play_desc play = {.clip = PUPPET_ATTACK, .fade = 1, .mask = PUPPET_UPPER};
        counts.fail_at = counts.allocations + nth;
        horde_status status = horde_crowd_play_many(crowd, ids, sizeof ids / sizeof *ids, &play, 0, NULL);
        failed = counts.failed;
        counts.fail_at = 0;
        assert_int_equal(status, failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(instance_of(crowd, ids[i]).mask, !failed);
        }
        spawn_playing(crowd, PUPPET_WALK);
        assert_valid(horde_crowd_validate(crowd));
        horde_crowd_destroy(crowd);
        assert_int_equal(counts.blocks, 0);
    }
}

static void random_play_keeps_the_invariants_and_its_memory(void **state) {
    enum {
        COUNT = 30
    };
    fixture *self = *state;
    horde_crowd *crowd = self->crowd;
    horde_asset *assets[] = {puppet_asset(NULL), self->asset};
    horde_id ids[COUNT];
    test_random random = {13};
    assert_ok(horde_crowd_spawn_many(crowd, NULL, COUNT, 0, ids, &error));
    for (int step = 1; step <= 5000; step++) {
        horde_id *id = &ids[random_below(&random, COUNT)];
        uint32_t choice = random_below(&random, 16), clip = random_below(&random, PUPPET_CLIP_COUNT);
        float number = random_between(&random, -1, 2);
        horde_hit hit;
        change_mask_at_random(crowd, *id, &random);
        if (choice == 0) {
            assert_ok(horde_crowd_remove(crowd, *id, &error));
            *id = spawn_one(crowd, random_spawn(&random, 10));
        } else if (choice == 1) {
            assert_ok(horde_crowd_set_speed(crowd, number, &error));
        } else if (choice == 2) {
            assert_ok(horde_crowd_set_clip_speed(crowd, clip, number, &error));
            assert_ok(horde_crowd_set_clip_time(crowd, clip, number, &error));
        } else if (choice < 6) {
            play_one(crowd, *id, random_play(&random));
        } else if (choice < 10) {
            advance_by(crowd, fabsf(number) / 8);
        }
        for (int swap = 0; step % 1000 == 0 && swap < 2; swap++) {
            assert_ok(horde_crowd_set_asset(crowd, assets[swap], NULL, &error));
            assert_valid(horde_crowd_validate(crowd));
        }
        assert_ok(horde_crowd_nearest(crowd, (float[3]){0}, 1, NULL, &hit, &error));
        assert_valid(horde_crowd_validate(crowd));
        assert_valid(horde_tree_validate(&crowd->tree));
    }
    assert_in_range(crowd->tables.records.count, COUNT + 1, 2 * COUNT);
    horde_asset_destroy(assets[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mask_test(the_top_plays_its_clip_and_goes_where_the_legs_go),
        mask_test(fades_in_between_and_out_without_a_jump),
        mask_test(modes_and_events_are_its_own),
        mask_test(a_one_shot_gives_the_top_back_on_time),
        mask_test(follows_clocks_speeds_and_new_markers),
        mask_test(picks_and_culling_follow_an_aim),
        mask_test(an_overlay_is_no_instance_and_is_not_inherited),
        mask_test(a_swap_finds_masks_by_name),
        mask_test(an_aim_after_a_swap_uses_the_mask_that_was_played_last),
        crowd_test(mistakes_are_refused),
        cmocka_unit_test(damaged_masks_are_refused),
        mask_test(running_out_of_memory_changes_nothing),
        mask_test(random_play_keeps_the_invariants_and_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
