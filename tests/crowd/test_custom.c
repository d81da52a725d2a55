/* HORDE_CUSTOM, which is kept in a side stream. */
#include "crowd/fixture.h"

#include "crowd/crowd.h"

static const float value[4] = {1, -2, 0.3F, 1e9F}, zeros[4] = {0};

static void assert_custom(horde_crowd *crowd, horde_id id, const float expected[4]) {
    float found[4] = {9, 9, 9, 9};
    assert_ok(horde_crowd_get(crowd, id, HORDE_CUSTOM, found, &error));
    assert_memory_equal(found, expected, sizeof found);
}

static void it_takes_no_memory_until_it_is_set(void **state) {
    fixture *self = *state;
    horde_id ids[1000];
    assert_ok(horde_crowd_spawn_many(self->crowd, NULL, 1000, 0, ids, &error));
    size_t before = self->counts.bytes;
    assert_custom(self->crowd, ids[5], zeros);
    assert_ok(horde_crowd_set_many(self->crowd, ids, 0, HORDE_CUSTOM, value, 0, &error));
    assert_refused(horde_crowd_set(self->crowd, ids[5], HORDE_CUSTOM, (float[4]){[3] = NAN}, &error),
                   HORDE_ERROR_ARGUMENT, "custom");
    assert_int_equal(self->counts.bytes, before);
    set_one(self->crowd, ids[5], HORDE_CUSTOM, value);
    assert_int_equal(self->counts.bytes, before + 1000 * sizeof value);
    assert_custom(self->crowd, ids[5], value);
    assert_custom(self->crowd, ids[6], zeros);
}

static void it_goes_with_its_instance(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id kept = spawn_one(crowd, (horde_spawn_desc){0}), removed = spawn_one(crowd, (horde_spawn_desc){0});
    assert_ok(horde_crowd_set_many(crowd, (horde_id[]){kept, removed}, 2, HORDE_CUSTOM, value, 0, &error));
    assert_ok(horde_crowd_remove(crowd, removed, &error));
    horde_id newcomer = spawn_one(crowd, (horde_spawn_desc){0});
    assert_int_equal(horde_id_slot(newcomer), horde_id_slot(removed));
    assert_custom(crowd, newcomer, zeros);
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 5000, 0, NULL, &error));
    assert_custom(crowd, kept, value);
    assert_custom(crowd, horde_crowd_get_id(crowd, 5001), zeros);
}

static void each_allocation_may_fail(void **state) {
    const fixture *self = *state;
    host_counts counts = {.failed = true};
    for (size_t fail_after = 1; counts.failed; fail_after++) {
        counts = (host_counts){0};
        horde_crowd *crowd;
        assert_made(crowd =
                        horde_crowd_create(self->asset, &(horde_crowd_desc){.host = counting_host(&counts)}, &error));
        horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
        counts.fail_at = counts.allocations + fail_after;
        if (horde_crowd_set(crowd, id, HORDE_CUSTOM, value, NULL) != HORDE_OK) {
            assert_custom(crowd, id, zeros);
            set_one(crowd, id, HORDE_CUSTOM, value);
        }
        if (horde_crowd_spawn_many(crowd, NULL, 500, 0, NULL, NULL) != HORDE_OK) {
            assert_valid(horde_crowd_validate(crowd));
            assert_ok(horde_crowd_spawn_many(crowd, NULL, 500, 0, NULL, &error));
        }
        assert_valid(horde_crowd_validate(crowd));
        assert_custom(crowd, id, value);
        assert_custom(crowd, horde_crowd_get_id(crowd, 500), zeros);
        horde_crowd_destroy(crowd);
        assert_int_equal(counts.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(it_takes_no_memory_until_it_is_set),
        crowd_test(it_goes_with_its_instance),
        crowd_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
