/* Memory: none in a steady frame, little for each instance, and no harm when it runs out. */
#include "crowd/fixture.h"

static void frame(horde_crowd *crowd, horde_view *view) {
    horde_event events[64];
    horde_hit hit;
    horde_camera camera = camera_at((float[]){0, 2, 30}, 0);
    advance_by(crowd, 1 / 30.0);
    for (size_t count = 64; count == 64;) {
        assert_ok(horde_crowd_poll(crowd, events, 64, &count, &error));
    }
    assert_ok(horde_crowd_pick(crowd, camera.origin, (float[]){0, -0.1F, -1}, 100, NULL, &hit, &error));
    assert_made(horde_view_cull(view, &camera, &error));
}

/* Replaces some instances, and fades as many again. */
static void churn(horde_crowd *crowd, horde_id *ids, uint32_t count, test_random *random) {
    for (int change = 0; change < 20; change++) {
        horde_id *id = &ids[random_below(random, count)];
        if (*id) {
            assert_ok(horde_crowd_remove(crowd, *id, &error));
        }
        *id = spawn_one(crowd, random_spawn(random, 20));
        play_one(crowd, *id, random_play(random));
    }
}

static void churn_does_not_grow_memory(void **state) {
    fixture *self = *state;
    static horde_id ids[1000];
    test_random random = {1};
    horde_view *view = horde_view_create(self->crowd, NULL);
    host_counts warm = {0};
    for (int step = 0; step < 6000; step++) {
        warm = step == 1500 ? self->counts : warm;
        churn(self->crowd, ids, 1000, &random);
        frame(self->crowd, view);
    }
    /* An array still grows when chance sets a new record for what it holds. */
    assert_in_range(self->counts.allocations - warm.allocations, 0, 20);
    assert_in_range(self->counts.bytes, 0, warm.bytes * 21 / 20);
    assert_int_equal(horde_crowd_get_info(self->crowd)->cpu_bytes, self->counts.bytes);
    horde_view_destroy(view);
}

static void walkers_take_little_and_a_steady_frame_nothing(void **state) {
    enum {
        SIDE = 150,
        COUNT = SIDE * SIDE
    };
    fixture *self = *state;
    horde_view *view = horde_view_create(self->crowd, NULL);
    for (int i = 0; i < COUNT; i++) {
        int column = i % SIDE, row = i / SIDE;
        spawn_one(self->crowd, (horde_spawn_desc){.transform.position = {(float)column, 0, (float)row},
                                                  .velocity = {(float)(row % 2) * 0.2F - 0.1F},
                                                  .play.phase = (float)i / COUNT});
    }
    for (int step = 0; step < 30; step++) {
        frame(self->crowd, view);
    }
    size_t allocations = self->counts.allocations;
    for (int step = 0; step < 60; step++) {
        frame(self->crowd, view);
    }
    assert_int_equal(self->counts.allocations, allocations);
    assert_in_range(self->counts.bytes / COUNT, 64, 160);
    horde_view_destroy(view);
}

static void assert_lean_frame(horde_crowd *crowd, horde_view *views[2]) {
    frame(crowd, views[0]);
    frame(crowd, views[1]);
    const horde_crowd_info *info = horde_crowd_get_info(crowd);
    assert_in_range(info->cpu_bytes, 0, 160 * (uint64_t)info->count);
}

/* The worst that there is: two views, markers, arrays that have just grown, and everyone changing clips. */
static void no_instance_takes_over_160_bytes(void **state) {
    static horde_id ids[30000];
    horde_crowd *crowd = crowd_of(state);
    horde_view *views[2] = {horde_view_create(crowd, NULL), horde_view_create(crowd, NULL)};
    test_random random = {3};
    uint32_t count = 0;
    for (bool grew = false; count < 22000 || !grew; count++) {
        uint32_t capacity = horde_crowd_get_table(crowd, HORDE_TABLE_INSTANCES).capacity;
        horde_spawn_desc desc = {.play = {.clip = PUPPET_WALK, .phase = random_between(&random, 0, 1)}};
        for (int axis = 0; axis < 3; axis += 2) {
            desc.transform.position[axis] = random_between(&random, -75, 75);
            desc.velocity[axis] = random_between(&random, -1, 1);
        }
        ids[count] = spawn_one(crowd, desc);
        grew = capacity != horde_crowd_get_table(crowd, HORDE_TABLE_INSTANCES).capacity;
    }
    assert_lean_frame(crowd, views);
    for (uint32_t i = 0; i < count; i++) {
        play_one(crowd, ids[i], (horde_play_desc){.clip = i % 2 ? PUPPET_ATTACK : PUPPET_RUN, .mode = HORDE_MODE_ONCE});
        if (i % 2000 == 0) {
            assert_lean_frame(crowd, views);
        }
    }
    assert_ok(horde_crowd_play_many(crowd, ids, count, &(horde_play_desc){.clip = PUPPET_DIE}, 0, &error));
    assert_lean_frame(crowd, views);
    advance_by(crowd, 30);
    assert_lean_frame(crowd, views);
    horde_view_destroy(views[0]);
    horde_view_destroy(views[1]);
}

/* A call that ran out of memory says so, and then works. */
#define assert_recovers(call)                                                                                          \
    do {                                                                                                               \
        horde_error error = {0};                                                                                       \
        if (!(call)) {                                                                                                 \
            assert_int_equal(error.status, HORDE_ERROR_MEMORY);                                                        \
            require(call);                                                                                             \
        }                                                                                                              \
    } while (0)

static void change_everyone(horde_crowd *crowd, const horde_id *ids, size_t count) {
    const horde_play_desc play = {.clip = PUPPET_ATTACK, .mode = HORDE_MODE_THEN, .fade = 0.1F, .next_fade = 0.5F};
    assert_recovers(!horde_crowd_add_marker(crowd, PUPPET_RUN, 0.1, "step", &error));
    assert_recovers(!horde_crowd_set_many(crowd, ids, count, HORDE_SPEED, (float[]){1.5F}, 0, &error));
    assert_recovers(!horde_crowd_advance(crowd, 3, &error));
    assert_recovers(!horde_crowd_play_many(crowd, ids, count / 2, &play, 0, &error));
    assert_recovers(!horde_crowd_advance(crowd, 0.7, &error));
    assert_recovers(!horde_crowd_set_speed(crowd, -1, &error));
    assert_recovers(!horde_crowd_advance(crowd, 9, &error));
}

/* Uses every call that allocates, and sums up what came of it. */
static double outcome(const horde_asset *asset, const horde_asset *other, host_counts *counts) {
    enum {
        COUNT = 100
    };
    horde_crowd *crowd;
    horde_view *view;
    horde_id ids[COUNT];
    horde_hit hit;
    const horde_draw_list *list;
    horde_camera camera = camera_at((float[]){0, 2, 30}, 0);
    test_random random = {2};
    assert_recovers(crowd = horde_crowd_create(asset, &(horde_crowd_desc){.host = counting_host(counts)}, &error));
    assert_recovers(view = horde_view_create(crowd, &error));
    for (int i = 0; i < COUNT; i++) {
        horde_spawn_desc desc = random_spawn(&random, 40);
        assert_recovers(ids[i] = horde_crowd_spawn(crowd, &desc, &error));
        assert_recovers(horde_view_cull(view, &camera, &error));
    }
    change_everyone(crowd, ids, COUNT);
    assert_recovers(!horde_crowd_set_asset(crowd, other, NULL, &error));
    assert_recovers(!horde_crowd_pick(crowd, camera.origin, (float[]){0, 0, -1}, 100, NULL, &hit, &error));
    camera.full_detail = true;
    assert_recovers(list = horde_view_cull(view, &camera, &error));
    double sum = (double)list->drawn + hit.distance;
    for (size_t count = 1; count; sum += (double)count) {
        horde_event events[64];
        assert_recovers(!horde_crowd_poll(crowd, events, 64, &count, &error));
    }
    for (int i = 0; i < COUNT; i++) {
        sum += tip_x(crowd, ids[i]);
    }
    horde_view_destroy(view);
    horde_crowd_destroy(crowd);
    assert_int_equal(counts->blocks, 0);
    return sum;
}

static void each_allocation_may_fail_with_nothing_lost(void **state) {
    fixture *self = *state;
    horde_asset *other = puppet_asset(&(puppet_desc){.first_clip = 1});
    host_counts counts = {0};
    double expected = outcome(self->asset, other, &counts);
    for (size_t fail_at = counts.allocations; fail_at > 0; fail_at--) {
        counts = (host_counts){.fail_at = fail_at};
        assert_near(outcome(self->asset, other, &counts), expected, 0);
        assert_true(counts.failed);
    }
    horde_asset_destroy(other);
}

/* So many are not inserted one by one, but sorted into a new tree. */
static void building_a_large_index_may_run_out_at_any_point(void **state) {
    fixture *self = *state;
    test_random random = {4};
    for (int i = 0; i < 4200; i++) {
        spawn_one(self->crowd, random_spawn(&random, 40));
    }
    self->counts.failed = true;
    for (size_t failing = 1; self->counts.failed; failing++) {
        size_t count;
        assert_ok(horde_crowd_trim(self->crowd, &error));
        self->counts.fail_at = self->counts.allocations + failing;
        self->counts.failed = false;
        assert_recovers(!horde_crowd_within(self->crowd, (float[3]){0}, 99, NULL, NULL, 0, &count, &error));
        self->counts.fail_at = 0;
        assert_int_equal(count, 4200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(churn_does_not_grow_memory),
        crowd_test(walkers_take_little_and_a_steady_frame_nothing),
        crowd_test(no_instance_takes_over_160_bytes),
        crowd_test(building_a_large_index_may_run_out_at_any_point),
        crowd_test(each_allocation_may_fail_with_nothing_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
