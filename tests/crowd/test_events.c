/* Choosing events, their order, and what a long step costs. */
#include "crowd/crowd.h"
#include "crowd/fixture.h"

static void set_mute(horde_crowd *crowd, horde_id id, uint32_t kinds) {
    assert_ok(horde_crowd_set(crowd, id, HORDE_MUTE, &kinds, &error));
}

static uint32_t walk_timers(const horde_crowd *crowd) {
    return horde_track_timers(&crowd->playback, horde_track(PUPPET_WALK, false))->count;
}

static void a_muted_marker_fires_nothing_and_needs_no_timer(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_one(crowd, (horde_spawn_desc){0});
    advance_by(crowd, 0.5);
    assert_ok(horde_crowd_mute_marker(crowd, "left", true, &error));
    advance_by(crowd, 2);
    assert_string_equal(event_names(crowd), "left right right "); /* the first was passed before */
    assert_ok(horde_crowd_mute_marker(crowd, NULL, true, &error));
    assert_int_equal(walk_timers(crowd), 0);
    spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_ATTACK});
    advance_by(crowd, 2);
    assert_string_equal(event_names(crowd), "end ");
    assert_ok(horde_crowd_mute_marker(crowd, "left", false, &error));
    advance_by(crowd, 1);
    assert_string_equal(event_names(crowd), "left ");
    assert_refused(horde_crowd_mute_marker(crowd, "lift", true, &error), HORDE_ERROR_ARGUMENT, "'lift'");
}

static void a_marker_stays_muted_in_another_asset(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_asset *other = puppet_asset(&(puppet_desc){.first_clip = 2});
    spawn_one(crowd, (horde_spawn_desc){0});
    assert_ok(horde_crowd_mute_marker(crowd, "right", true, &error));
    assert_ok(horde_crowd_set_asset(crowd, other, NULL, &error));
    advance_by(crowd, 2);
    assert_string_equal(event_names(crowd), "left left ");
    assert_ok(horde_crowd_set_asset(crowd, ((fixture *)*state)->asset, NULL, &error));
    horde_asset_destroy(other);
}

static void an_instance_is_muted_by_kind(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    static const char *const heard[] = {"hit end left ", "end ", "hit left ", ""};
    for (uint32_t kinds = 0; kinds < 4; kinds++) {
        set_mute(crowd, id, kinds);
        play_one(crowd, id, (horde_play_desc){.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN});
        advance_by(crowd, 1.2);
        assert_string_equal(event_names(crowd), heard[kinds]);
        assert_int_equal(instance_of(crowd, id).clip, PUPPET_WALK);
        assert_int_equal(walk_timers(crowd), !(kinds & HORDE_MUTE_MARKERS));
    }
    set_mute(crowd, id, 0);
    advance_by(crowd, 0.5);
    assert_string_equal(event_names(crowd), "right ");
    assert_refused(horde_crowd_set(crowd, id, HORDE_MUTE, &(uint32_t){4}, &error), HORDE_ERROR_ARGUMENT, "mute takes");
}

static void events_at_one_moment_come_by_id(void **state) {
    enum {
        COUNT = 200
    };
    horde_crowd *crowd = crowd_of(state);
    horde_id ids[COUNT];
    assert_ok(horde_crowd_spawn_many(crowd, NULL, COUNT, 0, ids, &error));
    for (int i = 0; i < COUNT; i += 3) {
        assert_ok(horde_crowd_remove(crowd, ids[i], &error));
        ids[i] = spawn_one(crowd, (horde_spawn_desc){0});
    }
    for (uint32_t clip = PUPPET_WALK; clip <= PUPPET_ATTACK; clip += 2) {
        for (int i = 0; i < COUNT; i++) {
            play_one(crowd, ids[i * 77 % COUNT], (horde_play_desc){.clip = clip});
        }
        advance_by(crowd, 0.5);
        horde_event events[2 * COUNT];
        size_t count;
        assert_ok(horde_crowd_poll(crowd, events, sizeof events / sizeof *events, &count, &error));
        assert_int_equal(count, COUNT);
        for (int i = 1; i < COUNT; i++) {
            assert_true(events[i].id > events[i - 1].id);
        }
    }
}

/* One is polled, which makes its markers one by one; the other is removed first, which queues them all at once. */
static void a_long_step_queues_every_marker_in_the_room_of_one_lap(void **state) {
    fixture *self = *state;
    test_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        horde_crowd *crowds[2] = {horde_crowd_create(self->asset, NULL, NULL), self->crowd};
        horde_spawn_desc desc = {.play.phase = (float)random_below(&random, 8) / 8};
        desc.play.speed = trial % 2 ? random_between(&random, -9, 9) : 1;
        double seconds = trial % 3 ? random_between(&random, 0, 40) : random_below(&random, 100) / 4.0;
        horde_id id = 0;
        for (int side = 0; side < 2; side++) {
            id = spawn_one(crowds[side], desc);
            advance_by(crowds[side], seconds);
        }
        assert_ok(horde_crowd_remove(self->crowd, id, &error));
        assert_in_range(self->crowd->playback.events.entries.count, 0, 3);
        horde_event events[2][7];
        for (size_t counts[2] = {7}; counts[0] == 7;) {
            assert_ok(horde_crowd_poll(crowds[0], events[0], 7, &counts[0], &error));
            assert_ok(horde_crowd_poll(crowds[1], events[1], 7, &counts[1], &error));
            assert_int_equal(counts[1], counts[0]);
            for (size_t i = 0; i < counts[0]; i++) {
                assert_string_equal(events[1][i].marker, events[0][i].marker);
                assert_int_equal(events[1][i].id, id);
            }
        }
        horde_crowd_destroy(crowds[0]);
    }
}

static void a_chain_with_no_fade_cuts_a_fade_in_too(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    play_one(crowd, id, (horde_play_desc){.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN, .phase = 0.9F, .fade = 1});
    advance_by(crowd, 0.25);
    assert_int_equal(instance_of(crowd, id).clip, PUPPET_WALK);
    assert_near(instance_of(crowd, id).fade, 1, 0);
}

/* After 2^31 laps with no poll, the timers' times have wrapped, and their heap is out of order. */
static void loops_that_go_unpolled_for_ages_stay_within_the_queue(void **state) {
    fixture *self = *state;
    test_random random = {1};
    for (int round = 0; round < 200; round++) {
        horde_crowd *crowd = horde_crowd_create(self->asset, NULL, NULL);
        for (int step = 0; step < 10 + round % 30; step++) {
            const horde_spawn_desc slow = {.play = {.clip = PUPPET_WALK, .speed = 1e-4F}};
            const horde_spawn_desc paused = {.play = {.clip = PUPPET_WALK, .phase = 0.25F, .speed = 1e-9F}};
            assert_ok(horde_crowd_spawn_many(crowd, random_below(&random, 3) ? &paused : &slow, 10, 0, NULL, &error));
            advance_by(crowd, random_between(&random, 1e8F, 5e8F));
        }
        assert_ok(horde_crowd_set_speed(crowd, -1, &error));
        assert_true(crowd->playback.events.entries.count <= crowd->playback.events.entries.capacity);
        horde_crowd_destroy(crowd);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_muted_marker_fires_nothing_and_needs_no_timer),
        crowd_test(a_marker_stays_muted_in_another_asset),
        crowd_test(an_instance_is_muted_by_kind),
        crowd_test(events_at_one_moment_come_by_id),
        crowd_test(a_long_step_queues_every_marker_in_the_room_of_one_lap),
        crowd_test(a_chain_with_no_fade_cuts_a_fade_in_too),
        crowd_test(loops_that_go_unpolled_for_ages_stay_within_the_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
