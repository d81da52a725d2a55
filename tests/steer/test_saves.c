/* Saving and restoring. With a folder as its argument, it writes the fuzzer's first inputs there. */
#include "base/bytes.h"
#include "steer/mutate.h"

static horde_status restore(field *self, const void *bytes, size_t size, horde_crowd *const *crowds, size_t count) {
    horde_world *world = horde_world_restore(NULL, crowds, count, bytes, size, &self->error);
    if (!world) {
        return self->error.status;
    }
    horde_world_destroy(self->world);
    self->world = world;
    return HORDE_OK;
}

/* Replaces each crowd with one that was restored from its save. */
static void restore_crowds(field *self) {
    for (int i = 0; i < 2; i++) {
        size_t size;
        horde_crowd *old = self->crowds[i];
        assert_ok(self, horde_crowd_save(old, NULL, 0, &size, &self->error));
        void *bytes = malloc(size);
        assert_ok(self, horde_crowd_save(old, bytes, size, &size, &self->error));
        self->crowds[i] = horde_crowd_restore(&(horde_restore_desc){.asset = self->asset}, bytes, size, &self->error);
        for (walker *one = self->walkers; one < self->walkers + self->count; one++) {
            one->crowd = one->crowd == old ? self->crowds[i] : one->crowd;
        }
        horde_crowd_destroy(old);
        free(bytes);
    }
}

static void assert_same_saves(field *a, field *b) {
    size_t sizes[2];
    void *first = save_world(a, &sizes[0]), *second = save_world(b, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
    free(first);
    free(second);
}

static void a_world_that_is_restored_at_every_frame_keeps_up_exactly(void **state) {
    (void)state;
    field *kept = open_battle((horde_world_desc){.field_rate = 30000}, 700);
    field *restored = open_battle((horde_world_desc){.field_rate = 30000}, 700);
    uint32_t stages = 0;
    for (uint32_t frame = 0; frame < 150; frame++) {
        size_t size;
        void *bytes = save_world(restored, &size);
        restore_crowds(restored);
        assert_ok(restored, restore(restored, bytes, size, restored->crowds, 2));
        free(bytes);
        for (int i = 0; i < HORDE_MARCHERS; i++) {
            stages |= 1U << restored->world->marchers[i].stage;
        }
        fight(kept, frame);
        fight(restored, frame);
        assert_same_saves(kept, restored);
    }
    assert_true(stages >> HORDE_MARCH_CLEAR & stages >> HORDE_MARCH_SPREAD & stages >> HORDE_MARCH_SCAN & 1);
    for (uint32_t i = 0; i < kept->count; i++) {
        if (horde_crowd_has(kept->walkers[i].crowd, kept->walkers[i].id)) {
            horde_motion a = motion_of(kept, i), b = motion_of(restored, i);
            assert_memory_equal(&a, &b, sizeof a);
        }
    }
    close_field(kept);
    close_field(restored);
}

static void an_empty_world_needs_no_crowds(void **state) {
    (void)state;
    field *self = open_field((horde_world_desc){.tick_rate = 20});
    size_t size;
    void *bytes = save_world(self, &size);
    assert_ok(self, restore(self, bytes, size, NULL, 0));
    assert_near(horde_world_get_info(self->world)->tick_rate, 20, 0);
    free(bytes);
    close_field(self);
}

static void the_wrong_crowds_and_too_little_room_are_named(void **state) {
    (void)state;
    field *self = small_battle(20);
    size_t size, needed;
    uint8_t *bytes = save_world(self, &size), untouched[64] = {0};
    horde_crowd *swapped[] = {self->crowds[1], self->crowds[0]}, *twice[] = {self->crowds[0], self->crowds[0]};
    assert_fails(self, restore(self, bytes, size, swapped, 2), HORDE_ERROR_ARGUMENT, "same order");
    assert_fails(self, restore(self, bytes, size, twice, 2), HORDE_ERROR_ARGUMENT, "place 2");
    assert_fails(self, restore(self, bytes, size, self->crowds, 1), HORDE_ERROR_ARGUMENT, "place 2");
    assert_fails(self, horde_world_save(self->world, self->crowds, 1, NULL, 0, &needed, &self->error),
                 HORDE_ERROR_ARGUMENT, "not in the list");
    assert_fails(self, horde_world_save(self->world, self->crowds, 2, untouched, 64, &needed, &self->error),
                 HORDE_ERROR_ARGUMENT, "room for 64");
    assert_int_equal(needed, size);
    assert_memory_equal(untouched, (uint8_t[64]){0}, 64);
    free(bytes);
    close_field(self);
}

static void cut_damaged_and_newer_saves_are_refused(void **state) {
    (void)state;
    field *self = small_battle(20);
    size_t size;
    uint8_t *bytes = save_world(self, &size);
    for (size_t at = 0; at < size; at += 1 + at / 50) {
        assert_fails(self, restore(self, bytes, at, self->crowds, 2), HORDE_ERROR_FORMAT, "save");
        assert_false(use_or_refuse_save(self, bytes, at / 8 * 8));
        bytes[at] ^= 4;
        bool is_version = at / 2 == offsetof(horde_file_header, major) / 2;
        assert_fails(self, restore(self, bytes, size, self->crowds, 2),
                     is_version ? HORDE_ERROR_UNSUPPORTED : HORDE_ERROR_FORMAT, "save");
        bytes[at] ^= 4;
    }
    assert_ok(self, restore(self, bytes, size, self->crowds, 2));
    free(bytes);
    close_field(self);
}

static void changed_saves_are_refused_or_safe_to_use(void **state) {
    (void)state;
    field *self = small_battle(30);
    size_t size;
    uint8_t *bytes = save_world(self, &size), *changed = malloc(size);
    require(changed);
    uint32_t accepted = 0, trials = 1500;
    for (uint32_t seed = 0; seed < trials; seed++) {
        memcpy(changed, bytes, size);
        mutate_save(changed, size, &(test_random){seed});
        accepted += use_or_refuse_save(self, changed, size);
    }
    assert_in_range(accepted, trials / 10, trials * 9 / 10);
    free(changed);
    free(bytes);
    close_field(self);
}

static void the_validator_sees_damage(void **state) {
    (void)state;
    field *self = small_battle(30);
    horde_world *world = self->world;
    horde_agent_slot *agent = world->slots;
    while (!agent->id) {
        agent++;
    }
    assert_catches(horde_world_validate(world), agent->start.x, NAN);
    assert_catches(horde_world_validate(world), agent->goal, 9);
    assert_catches(horde_world_validate(world), agent->id, agent->id + 1000);
    assert_catches(horde_world_validate(world), world->sorted[0].z, world->bounds.z1);
    assert_catches(horde_world_validate(world), world->goals[0].users, 0);
    assert_catches(horde_world_validate(world), world->goals[0].fields[0].active, !world->goals[0].fields[0].active);
    assert_catches(horde_world_validate(world), world->arrival_count, world->arrival_count + 1);
    close_field(self);
}

static int write_first_inputs(const char *folder) {
    for (uint32_t frames = 0; frames < 4; frames++) {
        field *self = small_battle(0);
        for (uint32_t frame = 0; frame < frames * frames * 12; frame++) {
            step(self, FRAME / 2);
        }
        char path[4096];
        snprintf(path, sizeof path, "%s/world-%u", folder, frames);
        size_t size;
        void *bytes = save_world(self, &size);
        FILE *file = fopen(path, "wb");
        require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
        free(bytes);
        close_field(self);
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return write_first_inputs(argv[1]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_is_restored_at_every_frame_keeps_up_exactly),
        cmocka_unit_test(an_empty_world_needs_no_crowds),
        cmocka_unit_test(the_wrong_crowds_and_too_little_room_are_named),
        cmocka_unit_test(cut_damaged_and_newer_saves_are_refused),
        cmocka_unit_test(changed_saves_are_refused_or_safe_to_use),
        cmocka_unit_test(the_validator_sees_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
