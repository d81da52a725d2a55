/* The same calls give the same bits. tests/routes/threads.sh runs this under ThreadSanitizer, and arm64.sh on another
 * processor. */
#include "steer/fixture.h"
#include "support/counting_host.h"
#include "support/thread_host.h"

static uint64_t battle_digest(horde_host host, uint32_t count, uint32_t frames) {
    field *self = open_battle((horde_world_desc){.host = host}, count);
    for (uint32_t frame = 0; frame < frames; frame++) {
        fight(self, frame);
    }
    uint64_t sum = digest(self);
    close_field(self);
    return sum;
}

static void threads_and_the_order_of_tasks_change_nothing(void **state) {
    (void)state;
    host_counts counts = {0};
    uint64_t alone = battle_digest((horde_host){0}, 20000, 20);
    assert_int_equal(battle_digest(counting_host(&counts), 20000, 20), alone);
    assert_true(counts.parallel_calls > 100);
    assert_int_equal(battle_digest((horde_host){.parallel_for = threaded_for}, 20000, 20), alone);
}

static void the_lengths_of_steps_change_nothing(void **state) {
    (void)state;
    uint64_t sums[3];
    horde_motion shown[3];
    for (int i = 0; i < 3; i++) {
        field *self = open_battle((horde_world_desc){.field_rate = 20000}, 900);
        for (int steps = 1 << 4 * i, done = 0; done < steps; done++) {
            step(self, 2.0 / steps);
        }
        sums[i] = digest(self);
        shown[i] = motion_of(self, 7);
        close_field(self);
        assert_int_equal(sums[i], sums[0]);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(shown[i].position[axis], shown[0].position[axis], 2e-3);
        }
    }
}

/* This number changes with any change to how agents move. It must be the same on every compiler and processor. */
static void every_platform_gets_the_same_bits(void **state) {
    (void)state;
    assert_int_equal(battle_digest((horde_host){0}, 600, 200), UINT64_C(0xE81441D960E067B2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_the_order_of_tasks_change_nothing),
        cmocka_unit_test(the_lengths_of_steps_change_nothing),
        cmocka_unit_test(every_platform_gets_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
