/* Playback and events, at the edges that random calls never land on. */
#include "crowd/fixture.h"

#define DAY 86400.0

static void a_corpse_stays_down(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_DIE});
    /* Past the wrap of the ticks, and of the clocks themselves, with no update in between. */
    for (int step = 0; step < 40; step++) {
        advance_by(crowd, 3000 * DAY);
    }
    for (int step = 0; step < 11; step++) {
        advance_by(crowd, 3600 * pow(3, step));
        assert_true(instance_of(crowd, id).ended);
        assert_near(instance_of(crowd, id).time, 2, 0);
        assert_near(tip_x(crowd, id), 3, PUPPET_TOLERANCE);
    }
    assert_string_equal(event_names(crowd), "end ");
    set_one(crowd, id, HORDE_SPEED, (float[]){-1});
    advance_by(crowd, 0.5);
    assert_near(instance_of(crowd, id).time, 1.5, 1e-6);
}

static void steps_are_as_even_after_thirty_days(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.speed = 0.75F});
    advance_by(crowd, 30 * DAY);
    set_one(crowd, id, HORDE_VELOCITY, (float[]){1, 0, 0});
    for (int step = 1; step <= 70; step++) {
        advance_by(crowd, 1 / 60.0);
        assert_near(instance_of(crowd, id).time, step * 0.75 / 60, 1e-8);
        assert_near(get_one(crowd, id, HORDE_POSITION, 0), step / 60.0, 2e-5);
    }
}

static void walkers_outlast_the_wrap_of_their_stamps(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id ids[100];
    assert_ok(horde_crowd_spawn_many(crowd, &(horde_spawn_desc){.velocity = {0.001F}}, 100, 0, ids, &error));
    double seconds = 0;
    for (int step = 0; step < 2000; step++) {
        double length = step == 1000 ? 2 * DAY : 77.7;
        advance_by(crowd, length);
        seconds += length;
        assert_near(get_one(crowd, ids[step % 100], HORDE_POSITION, 0), seconds * 0.001, 2e-3);
    }
}

static void an_interrupted_fade_jumps_by_no_more_than_it_drops(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play = {.clip = PUPPET_DIE, .phase = 1}});
    const uint32_t clips[] = {PUPPET_WALK, PUPPET_STILL, PUPPET_WALK};
    /* Only the corpse slides, by 3. At the third play the weights are 0.9 * 0.5, 0.1 * 0.5 and 0.5. */
    const double ages[] = {0.1, 0.5, 0}, after[] = {3, 2.7, 3 * 0.45 / 0.95};
    for (int i = 0; i < 3; i++) {
        play_one(crowd, id, (horde_play_desc){.clip = clips[i], .fade = 1});
        assert_near(tip_x(crowd, id), after[i], 1e-3);
        advance_by(crowd, ages[i]);
    }
    assert_int_equal(horde_crowd_get_info(crowd)->fading_count, 1);
    advance_by(crowd, 1);
    assert_int_equal(horde_crowd_get_info(crowd)->fading_count, 0);
    assert_near(tip_x(crowd, id), 0, 1e-3);
}

static void markers_on_the_seam_fire_once_a_lap(void **state) {
    horde_crowd *crowd = crowd_of(state);
    assert_ok(horde_crowd_add_marker(crowd, PUPPET_RUN, 0.5, "last", &error));
    assert_ok(horde_crowd_add_marker(crowd, PUPPET_RUN, 0, "first", &error));
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_RUN});
    assert_string_equal(event_names(crowd), "first ");
    advance_by(crowd, 0.5);
    assert_string_equal(event_names(crowd), "last first ");
    advance_by(crowd, 0);
    assert_string_equal(event_names(crowd), "");
    assert_ok(horde_crowd_set_speed(crowd, -1, &error));
    advance_by(crowd, 1);
    assert_string_equal(event_names(crowd), "first last first last ");
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_RUN, .mode = HORDE_MODE_ONCE, .speed = 1000});
    advance_by(crowd, 1);
    assert_string_equal(event_names(crowd), "last first end ");
}

static void setting_a_time_fires_nothing(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id loop = spawn_one(crowd, (horde_spawn_desc){0});
    horde_id shot = spawn_one(crowd, (horde_spawn_desc){.play.mode = HORDE_MODE_ONCE});
    assert_ok(horde_crowd_set_clip_time(crowd, PUPPET_WALK, 0.4, &error));
    assert_near(instance_of(crowd, loop).time, 0.4, 1e-6);
    assert_near(instance_of(crowd, shot).time, 0, 0);
    set_one(crowd, shot, HORDE_PHASE, (float[]){0.9F});
    set_one(crowd, loop, HORDE_PHASE, (float[]){-0.125F});
    assert_near(get_one(crowd, loop, HORDE_PHASE, 0), 0.875, 1e-6);
    assert_string_equal(event_names(crowd), "");
    advance_by(crowd, 0.2);
    assert_string_equal(event_names(crowd), "end ");
}

static void a_chain_keeps_the_time_left_over(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(
        crowd, (horde_spawn_desc){.play = {.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN, .next_clip = PUPPET_WALK}});
    assert_int_equal(instance_of(crowd, id).mode, HORDE_MODE_THEN);
    advance_by(crowd, 2.1);
    assert_string_equal(event_names(crowd), "hit end left right left ");
    assert_int_equal(instance_of(crowd, id).mode, HORDE_MODE_LOOP);
    assert_near(instance_of(crowd, id).time, 0.3, 1e-6);
}

static void a_long_step_loses_no_marker_and_needs_no_memory(void **state) {
    fixture *self = *state;
    spawn_one(self->crowd, (horde_spawn_desc){0});
    advance_by(self->crowd, 2 * DAY);
    size_t total = 0;
    for (size_t count = 1; count; total += count) {
        horde_event events[256];
        assert_ok(horde_crowd_poll(self->crowd, events, 256, &count, &error));
    }
    assert_int_equal(total, 4 * 86400);
    assert_in_range(self->counts.peak_bytes, 0, 50000);
}

static void events_that_nobody_polls_do_not_pile_up(void **state) {
    fixture *self = *state;
    horde_id id = spawn_one(self->crowd, (horde_spawn_desc){0});
    for (int step = 0; step < 300; step++) {
        advance_by(self->crowd, 1000);
        play_one(self->crowd, id, (horde_play_desc){0});
    }
    assert_true(horde_crowd_get_info(self->crowd)->lost_events > 0);
    assert_in_range(self->counts.bytes, 0, 3 << 20);
}

static void a_removed_instance_keeps_the_events_it_had(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.user = 7});
    advance_by(crowd, 0.3);
    assert_ok(horde_crowd_remove(crowd, id, &error));
    advance_by(crowd, 5);
    horde_event events[4];
    size_t count;
    assert_ok(horde_crowd_poll(crowd, events, 4, &count, &error));
    assert_int_equal(count, 1);
    assert_true(events[0].id == id && events[0].user == 7 && events[0].clip == PUPPET_WALK);
}

static void a_new_asset_keeps_clips_by_name(void **state) {
    fixture *self = *state;
    horde_crowd *crowd = self->crowd;
    assert_ok(horde_crowd_add_marker(crowd, PUPPET_DIE, 1.5, "thud", &error));
    horde_id corpse = spawn_one(crowd, (horde_spawn_desc){.play = {.clip = PUPPET_DIE, .phase = 1}});
    horde_id dying = spawn_one(crowd, (horde_spawn_desc){0});
    horde_id runner = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_RUN});
    play_one(crowd, dying, (horde_play_desc){.clip = PUPPET_DIE, .fade = 5});
    advance_by(crowd, 0.7);
    horde_asset *slower = puppet_asset(&(puppet_desc){.first_clip = PUPPET_ATTACK, .clip_count = 5, .stretch = 2});
    assert_ok(horde_crowd_set_asset(crowd, slower, NULL, &error));
    horde_asset_destroy(self->asset);
    self->asset = slower;
    assert_int_equal(instance_of(crowd, dying).clip, horde_asset_find_clip(slower, "die"));
    assert_near(instance_of(crowd, dying).time, 1.4, 1e-5);
    assert_true(instance_of(crowd, corpse).ended);
    assert_near(get_one(crowd, runner, HORDE_PHASE, 0), 0.4, 1e-5);
    assert_ok(horde_crowd_remove(crowd, runner, &error));
    advance_by(crowd, 3);
    assert_string_equal(event_names(crowd), "end thud end ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_corpse_stays_down),
        crowd_test(steps_are_as_even_after_thirty_days),
        crowd_test(walkers_outlast_the_wrap_of_their_stamps),
        crowd_test(an_interrupted_fade_jumps_by_no_more_than_it_drops),
        crowd_test(markers_on_the_seam_fire_once_a_lap),
        crowd_test(setting_a_time_fires_nothing),
        crowd_test(a_chain_keeps_the_time_left_over),
        crowd_test(a_long_step_loses_no_marker_and_needs_no_memory),
        crowd_test(events_that_nobody_polls_do_not_pile_up),
        crowd_test(a_removed_instance_keeps_the_events_it_had),
        crowd_test(a_new_asset_keeps_clips_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
