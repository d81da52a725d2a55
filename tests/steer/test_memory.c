/* What a world takes, and running out. */
#include "steer/fixture.h"
#include "support/counting_host.h"

static void an_agent_takes_96_bytes_at_most_and_a_step_nothing(void **state) {
    (void)state;
    host_counts counts = {0};
    field *self = open_field((horde_world_desc){.host = counting_host(&counts)});
    horde_agent_desc desc = {.goal = add_goal(self, 0, 0)};
    add_walker(self, 0, 0, desc);
    size_t fields = counts.bytes;
    add_walkers(self, 0, 10000, (horde_box){-40, -40, 40, 40}, desc);
    while (self->count < 20000) {
        add_walkers(self, 1, 100, (horde_box){-40, -40, 40, 40}, desc);
        assert_true(counts.bytes - fields <= (size_t)96 * self->count);
    }
    assert_int_equal(horde_world_get_info(self->world)->bytes, counts.bytes);
    size_t allocations = counts.allocations;
    for (int frame = 0; frame < 14; frame++) {
        assert_ok(self, horde_world_move_goal(self->world, desc.goal, (float)frame, 0, &self->error));
        assert_ok(self, horde_world_explode(self->world, 0, 0, 5, 5, &self->error));
        step(self, FRAME);
    }
    assert_int_equal(counts.allocations, allocations);
    close_field(self);
    assert_int_equal(counts.blocks, 0);
}

static void churn_does_not_grow_a_world(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){0});
    uint64_t settled = 0;
    for (int round = 0; round < 30; round++) {
        horde_id goal = add_goal(self, 5, 5), block = add_block(self, 0, 0, 20, 1);
        self->count = self->box_count = 0;
        add_walkers(self, 0, 100, (horde_box){-9, -9, 9, 9}, (horde_agent_desc){.goal = goal, .lift = (float)round});
        play(self, 0.15);
        horde_world_remove_crowd(self->world, self->crowds[0]);
        assert_ok(self, horde_world_remove_goal(self->world, goal, &self->error));
        assert_ok(self, horde_world_remove_block(self->world, block, &self->error));
        settled = round == 9 ? horde_world_get_info(self->world)->bytes : settled;
    }
    assert_int_equal(horde_world_get_info(self->world)->bytes, settled);
    close_field(self);
}

static void a_world_that_is_too_large_is_refused_before_any_allocation(void **state) {
    (void)state;
    host_counts counts = {0};
    horde_error error;
    const horde_world_desc descs[] = {{.min = {-1e6F, -1e6F}, .max = {1e6F, 1e6F}},
                                      {.min = {-15000, -15000}, .max = {15000, 15000}},
                                      {.max = {100, 100}, .cell_size = 0.002F},
                                      {.max = {100, 100}, .capacity = 100000000},
                                      {.max = {100, 100}, .max_bytes = 100000}};
    for (size_t i = 0; i < sizeof descs / sizeof *descs; i++) {
        horde_world_desc desc = descs[i];
        desc.host = counting_host(&counts);
        assert_null(horde_world_create(&desc, &error));
        assert_int_equal(error.status, HORDE_ERROR_LIMIT);
    }
    assert_int_equal(counts.allocations, 0);

    field *self = open_field((horde_world_desc){.max_bytes = 1000000});
    horde_id id = add_walker(self, 0, 0, (horde_agent_desc){0});
    horde_status status = HORDE_OK;
    for (int goals = 0; goals < 20 && status == HORDE_OK; goals++) {
        status = horde_world_set_goal(self->world, self->crowds[0], &id, 1, add_goal(self, 0, 0), &self->error);
    }
    assert_fails(self, status, HORDE_ERROR_LIMIT, "max_bytes");
    close_field(self);
}

/* A call that fails must have changed nothing, so it is simply made again. */
#define RETRY(succeeded)                                                                                               \
    while (!(succeeded)) {                                                                                             \
        assert_int_equal(self->error.status, HORDE_ERROR_MEMORY);                                                      \
        assert_valid(self->world ? horde_world_validate(self->world) : NULL);                                          \
    }

static void *outcome(host_counts *counts, size_t *size) {
    field *self = open_field((horde_world_desc){0});
    horde_error *error = &self->error;
    horde_world_destroy(self->world);
    horde_world_desc desc = {.host = counting_host(counts), .min = {-8, -8}, .max = {8, 8}};
    RETRY(self->world = horde_world_create(&desc, error))
    horde_heights_desc hill = {.heights = (float[]){0, 1, 2, 4}, .columns = 2, .rows = 2};
    RETRY(horde_world_set_heights(self->world, &hill, error) == HORDE_OK)
    for (int round = 0; round < 3; round++) {
        horde_agent_desc descs[4] = {{.radius = 0.3F}, {.radius = 0.7F}, {.lift = 1}, {.lift = 2}};
        horde_id ids[4], goal;
        RETRY(horde_world_add_block(self->world, (float)round * 2, 0, (float)round * 2 + 1, 3, error))
        RETRY(goal = horde_world_add_goal(self->world, &(horde_goal_desc){.position = {(float)round, 6}}, error))
        for (int i = 0; i < 4; i++) {
            ids[i] = spawn_at(self, round % 2, (float)i, -5);
            descs[i].goal = i == 1 ? 0 : goal;
        }
        RETRY(horde_world_add(self->world, self->crowds[round % 2], ids, 4, descs, sizeof *descs, error) == HORDE_OK)
        RETRY(horde_world_set_goal(self->world, self->crowds[round % 2], ids, 4, goal, error) == HORDE_OK)
        step(self, 0.33);
    }
    void *bytes = save_world(self, size);
    horde_world_destroy(self->world);
    RETRY(self->world = horde_world_restore(&desc, self->crowds, 2, bytes, *size, error))
    close_field(self);
    assert_int_equal(counts->blocks, 0);
    return bytes;
}

static void each_allocation_may_fail_with_nothing_changed(void **state) {
    (void)state;
    host_counts counts = {0};
    size_t expected_size, size;
    void *expected = outcome(&counts, &expected_size);
    for (size_t fail_at = counts.allocations; fail_at > 0; fail_at--) {
        counts = (host_counts){.fail_at = fail_at};
        void *bytes = outcome(&counts, &size);
        assert_true(counts.failed);
        assert_int_equal(size, expected_size);
        assert_memory_equal(bytes, expected, size);
        free(bytes);
    }
    free(expected);
}

static void a_step_goes_on_when_a_crowd_has_no_memory(void **state) {
    (void)state;
    host_counts counts = {0};
    field *self = open_field((horde_world_desc){0});
    horde_crowd_destroy(self->crowds[0]);
    self->crowds[0] = horde_crowd_create(self->asset, &(horde_crowd_desc){.host = counting_host(&counts)}, NULL);
    horde_id id = add_walker(self, 0, 0, (horde_agent_desc){.goal = add_goal(self, 0, 30), .speed = RUN_SPEED});
    counts.fail_at = counts.allocations + 1;
    assert_fails(self, horde_world_step(self->world, 1, &self->error), HORDE_ERROR_MEMORY, "memory");
    assert_ok(self, horde_crowd_advance(self->crowds[0], 1, &self->error));
    play(self, 1);
    horde_instance instance;
    assert_ok(self, horde_crowd_get_instance(self->crowds[0], id, &instance, &self->error));
    assert_int_equal(instance.clip, PUPPET_RUN);
    assert_near(motion_of(self, 0).position[2], 2 * RUN_SPEED, 0.6);
    close_field(self);
}

/* A crowd's first motion takes memory, and so does its first after it was restored with everyone standing. */
static void a_call_that_cannot_move_an_instance_fails(void **state) {
    (void)state;
    host_counts counts = {0};
    field *self = open_field((horde_world_desc){0});
    const horde_crowd_desc desc = {.host = counting_host(&counts)};
    horde_crowd **crowd = &self->crowds[0];
    horde_crowd_destroy(*crowd);
    *crowd = horde_crowd_create(self->asset, &desc, NULL);
    horde_id id = spawn_at(self, 0, 1, 1);
    counts.fail_at = counts.allocations + 1;
    assert_fails(self, horde_world_add(self->world, *crowd, &id, 1, NULL, 0, &self->error), HORDE_ERROR_MEMORY,
                 "memory");
    assert_false(horde_world_has(self->world, *crowd, id));
    assert_ok(self, horde_world_add(self->world, *crowd, &id, 1, NULL, 0, &self->error));

    uint8_t bytes[2000];
    size_t size;
    assert_ok(self, horde_crowd_save(*crowd, bytes, sizeof bytes, &size, &self->error));
    horde_crowd *copy = horde_crowd_restore(&(horde_restore_desc){self->asset, .crowd = desc}, bytes, size, NULL);
    void *save = save_world(self, &size);
    horde_world_destroy(self->world);
    horde_crowd_destroy(*crowd);
    *crowd = copy;
    self->world = horde_world_restore(NULL, self->crowds, 2, save, size, NULL);
    free(save);
    counts.fail_at = counts.allocations + 1;
    assert_int_equal(horde_world_add_block(self->world, 0, 0, 2, 2, &self->error), 0);
    assert_int_equal(horde_world_get_info(self->world)->block_count, 0);
    close_field(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_takes_96_bytes_at_most_and_a_step_nothing),
        cmocka_unit_test(churn_does_not_grow_a_world),
        cmocka_unit_test(a_world_that_is_too_large_is_refused_before_any_allocation),
        cmocka_unit_test(each_allocation_may_fail_with_nothing_changed),
        cmocka_unit_test(a_call_that_cannot_move_an_instance_fails),
        cmocka_unit_test(a_step_goes_on_when_a_crowd_has_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
