/* Memory and work stay in proportion, however the crowd came about and however it is spread. */
#include "crowd/crowd.h"
#include "crowd/fixture.h"

enum {
    SIDE = 200,
    COUNT = SIDE * SIDE
};

static horde_id ids[COUNT];

/* Any query builds the index. */
static void look(horde_crowd *crowd) {
    size_t count;
    assert_ok(horde_crowd_within(crowd, (float[3]){0}, 1, NULL, NULL, 0, &count, &error));
}

static void spawn_rows(horde_crowd *crowd, int width, float spacing, float scale) {
    for (int i = 0; i < COUNT; i++) {
        int column = i % width, row = i / width;
        horde_transform transform = {.position = {(float)column * spacing, 0, (float)row * spacing},
                                     .scale = {scale, scale, scale}};
        ids[i] = spawn_one(crowd, (horde_spawn_desc){.transform = transform, .play.phase = (float)i / COUNT});
    }
}

static void scatter(horde_crowd *crowd, int count, float reach) {
    test_random random = {1};
    for (int i = 0; i < count; i++) {
        set_one(crowd, ids[i], HORDE_POSITION, random_spawn(&random, reach).transform.position);
    }
}

static void assert_lean(const fixture *self) {
    look(self->crowd);
    assert_in_range(self->counts.peak_bytes / COUNT, 64, 160);
}

/* What a query has to look through. */
static void assert_small_cells(horde_crowd *crowd) {
    look(crowd);
    for (uint32_t cell = 0; cell < crowd->tree.cells.count; cell++) {
        assert_in_range(crowd->tree.cells.items[cell].count, 0, HORDE_MAX_CELL);
    }
}

static void a_wave_that_follows_an_empty_frame_takes_little(void **state) {
    look(crowd_of(state));
    spawn_rows(crowd_of(state), SIDE, 1, 1);
    assert_lean(*state);
}

static void a_single_file_takes_little(void **state) {
    spawn_rows(crowd_of(state), COUNT, 3, 1);
    assert_lean(*state);
}

static void a_crowd_that_is_scattered_at_once_takes_little(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_rows(crowd, SIDE, 1, 1);
    look(crowd);
    scatter(crowd, COUNT, 5000);
    assert_lean(*state);
}

static void small_characters_get_small_cells(void **state) {
    look(crowd_of(state));
    spawn_rows(crowd_of(state), SIDE, 0.01F, 0.01F);
    assert_small_cells(crowd_of(state));
}

static void stragglers_do_not_leave_the_rest_in_one_cell(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_rows(crowd, SIDE, 1, 1);
    scatter(crowd, COUNT / 200, 10000);
    assert_small_cells(crowd);
    assert_lean(*state);
}

static uint32_t candidates_near(const horde_crowd *crowd, const float center[3], float radius) {
    uint32_t count = 0;
    for (const horde_cell *cell = crowd->tree.cells.items; cell < crowd->tree.cells.items + crowd->tree.cells.count;
         cell++) {
        horde_bounds box = horde_cell_bounds(&crowd->tree, cell);
        bool near = true;
        for (int axis = 0; axis < 3; axis++) {
            near &= box.min[axis] - radius <= center[axis] && box.max[axis] + radius >= center[axis];
        }
        count += near ? cell->count : 0;
    }
    return count;
}

static void a_pool_is_in_nobodys_way_and_those_who_leave_it_get_cells(void **state) {
    horde_crowd *crowd = crowd_of(state);
    const horde_spawn_desc parked = {.transform.position = {0, -1000, 0}};
    assert_ok(horde_crowd_spawn_many(crowd, &parked, COUNT, 0, ids, &error));
    look(crowd);
    for (int count = COUNT / 16; count <= COUNT / 2; count += COUNT / 16) {
        scatter(crowd, count, 70);
        look(crowd);
        assert_valid(horde_tree_validate(&crowd->tree));
        assert_in_range(candidates_near(crowd, (float[3]){0}, 1), 1, 4 * HORDE_MAX_CELL);
    }
    assert_ok(horde_crowd_set_many(crowd, ids, COUNT / 2, HORDE_LAYERS, &(uint32_t){0}, 0, &error));
    look(crowd);
    assert_int_equal(candidates_near(crowd, (float[3]){0}, 100), 0);
}

static void a_growing_crowd_and_its_bullets_disturb_few_cells(void **state) {
    horde_crowd *crowd = crowd_of(state);
    test_random random = {5};
    for (int frame = 0; frame < 200; frame++) {
        for (int i = 0; i < COUNT / 200; i++) {
            horde_spawn_desc desc = random_spawn(&random, 100);
            memcpy(desc.velocity, (float[3]){i % 100 ? 0.0F : 100.0F}, sizeof desc.velocity);
            spawn_one(crowd, desc);
        }
        advance_by(crowd, 1 / 60.0);
        look(crowd);
        assert_in_range(crowd->tree.due.count, 0, 8);
    }
    assert_small_cells(crowd);
    assert_valid(horde_tree_validate(&crowd->tree));
}

static void a_burst_of_fades_gives_its_memory_back(void **state) {
    fixture *self = *state;
    spawn_rows(self->crowd, SIDE, 1, 1);
    size_t before = self->counts.bytes;
    assert_ok(horde_crowd_play_many(self->crowd, ids, COUNT - 1, &(horde_play_desc){.fade = 0.3F}, 0, &error));
    play_one(self->crowd, ids[COUNT - 1], (horde_play_desc){.fade = 1});
    advance_by(self->crowd, 0.5);
    assert_near(instance_of(self->crowd, ids[COUNT - 1]).fade, 0.5, 1e-3);
    assert_valid(horde_crowd_validate(self->crowd));
    assert_in_range(self->counts.bytes, 0, before + COUNT * sizeof(horde_fade) / 16);
}

static void a_crowd_that_is_nearly_all_removed_gives_its_memory_back(void **state) {
    fixture *self = *state;
    horde_view *view = horde_view_create(self->crowd, NULL);
    horde_camera camera = camera_at((float[]){50, 1, 50}, 0);
    spawn_rows(self->crowd, SIDE, 1, 1);
    assert_ok(horde_crowd_set_many(self->crowd, ids, COUNT, HORDE_CUSTOM, (float[4]){1}, 0, &error));
    set_one(self->crowd, ids[7], HORDE_MOTION, (float[8]){7, 0, 0, 0, 1});
    assert_made(horde_view_cull(view, &camera, &error));
    assert_ok(horde_crowd_remove_many(self->crowd, ids + 100, COUNT - 100, &error));
    advance_by(self->crowd, 0.1);
    assert_int_equal(horde_view_cull(view, &camera, NULL)->drawn, 100);
    assert_in_range(self->counts.bytes, 0, 2 * COUNT);
    assert_near(get_one(self->crowd, ids[7], HORDE_POSITION, 0), 7.1, 1e-4);
    /* The slots come back, and their old ids stay stale. */
    assert_ok(horde_crowd_spawn_many(self->crowd, NULL, COUNT, 0, NULL, &error));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(horde_crowd_has(self->crowd, ids[i]), i < 100);
    }
    assert_valid(horde_crowd_validate(self->crowd));
    horde_view_destroy(view);
}

static void only_the_caller_trims_a_crowds_first_capacity(void **state) {
    horde_crowd *crowd = horde_crowd_create(((fixture *)*state)->asset, &(horde_crowd_desc){.capacity = COUNT}, NULL);
    spawn_rows(crowd, SIDE, 1, 1);
    assert_ok(horde_crowd_remove_many(crowd, ids + 100, COUNT - 100, &error));
    advance_by(crowd, 0.1);
    assert_true(horde_crowd_get_info(crowd)->cpu_bytes > COUNT * sizeof(horde_record));
    assert_ok(horde_crowd_trim(crowd, &error));
    assert_in_range(horde_crowd_get_info(crowd)->cpu_bytes, 0, COUNT);
    horde_crowd_destroy(crowd);
}

static void clips_that_the_crowd_has_left_give_their_memory_back(void **state) {
    fixture *self = *state;
    spawn_rows(self->crowd, SIDE, 1, 1);
    size_t before = self->counts.bytes;
    for (uint32_t clip = 0; clip < PUPPET_STILL; clip++) {
        const horde_play_desc play = {.clip = clip, .mode = HORDE_MODE_ONCE};
        assert_ok(horde_crowd_play_many(self->crowd, ids, COUNT, &play, 0, &error));
    }
    assert_in_range((self->counts.bytes - before) / COUNT, 0, sizeof(horde_timer) * 5 / 4);
    advance_by(self->crowd, 0.001);
    assert_in_range(horde_crowd_get_info(self->crowd)->cpu_bytes, 0, before + COUNT);
}

static void a_clock_that_is_set_forwards_touches_only_those_that_skip_a_marker(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_rows(crowd, SIDE, 1, 1);
    assert_string_equal(event_names(crowd), "left right ");
    /* Sets a trap: a timer that is worked out again comes back to its true time. */
    horde_timers *timers = horde_track_timers(&crowd->playback, horde_track(PUPPET_WALK, false));
    uint32_t last = 0;
    for (uint32_t index = 0; index < timers->count; index++) {
        last = timers->items[index].due > timers->items[last].due ? index : last;
    }
    horde_timer trap = {++timers->items[last].due, timers->items[last].item};
    assert_ok(horde_crowd_set_clip_time(crowd, PUPPET_WALK, 0.001, &error));
    assert_int_equal(timers->items[crowd->playback.timer_places.items[trap.item] - 1].due, trap.due);
    assert_string_equal(event_names(crowd), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_wave_that_follows_an_empty_frame_takes_little),
        crowd_test(a_single_file_takes_little),
        crowd_test(a_crowd_that_is_scattered_at_once_takes_little),
        crowd_test(small_characters_get_small_cells),
        crowd_test(stragglers_do_not_leave_the_rest_in_one_cell),
        crowd_test(a_pool_is_in_nobodys_way_and_those_who_leave_it_get_cells),
        crowd_test(a_growing_crowd_and_its_bullets_disturb_few_cells),
        crowd_test(a_burst_of_fades_gives_its_memory_back),
        crowd_test(a_crowd_that_is_nearly_all_removed_gives_its_memory_back),
        crowd_test(only_the_caller_trims_a_crowds_first_capacity),
        crowd_test(clips_that_the_crowd_has_left_give_their_memory_back),
        crowd_test(a_clock_that_is_set_forwards_touches_only_those_that_skip_a_marker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
