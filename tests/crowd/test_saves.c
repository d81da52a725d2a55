/* Saving and restoring, and that the same changes give the same results whatever else is done.
 * With a folder as its argument, it writes saves there for the fuzzer to start from. */
#include "crowd/fixture.h"
#include "save/format.h"
#include "support/saves.h"

typedef struct peer {
    horde_crowd *crowds[2];
    test_random random;
} peer;

static horde_asset *asset;

static peer peer_after(uint64_t seed, int changes) {
    peer self = {{horde_crowd_create(asset, NULL, NULL), horde_crowd_create(asset, NULL, NULL)}, {seed}};
    while (changes-- > 0) {
        change_anything(self.crowds, &self.random);
    }
    return self;
}

static void close_peer(peer *self) {
    horde_crowd_destroy(self->crowds[0]);
    horde_crowd_destroy(self->crowds[1]);
}

static void replace_with_restored(peer *self) {
    saved save = save_of(self->crowds, 2);
    close_peer(self);
    const horde_restore_desc descs[2] = {{.asset = asset}, {.asset = asset, .crowd.capacity = 100}};
    assert_ok(horde_crowd_restore_many(descs, 2, save.bytes, save.size, self->crowds, &error));
    free(save.bytes);
}

static void assert_same_events(horde_crowd *a, horde_crowd *b) {
    horde_event events[2][40];
    size_t counts[2];
    assert_ok(horde_crowd_poll(a, events[0], 40, &counts[0], &error));
    assert_ok(horde_crowd_poll(b, events[1], 40, &counts[1], &error));
    assert_int_equal(counts[0], counts[1]);
    for (const horde_event *one = events[0], *other = events[1]; one < events[0] + counts[0]; one++, other++) {
        assert_true(one->id == other->id && one->user == other->user && one->kind == other->kind &&
                    one->clip == other->clip);
        assert_string_equal(one->marker ? one->marker : "", other->marker ? other->marker : "");
    }
}

/* All that a caller can read of it. */
typedef struct answers {
    horde_id ids[64], near[5];
    size_t near_count;
    horde_hit nearest, picked;
    struct {
        float socket[16], transform[10], motion[8], dyes[16], custom[4], aim[2];
        uint32_t layers, mute;
        horde_instance instance, mask;
    } each[64];
} answers;

static void ask(horde_crowd *crowd, answers *all) {
    memset(all, 0, sizeof *all);
    size_t count = horde_crowd_list(crowd, all->ids, 64);
    for (size_t i = 0; i < count; i++) {
        const struct {
            horde_property property;
            void *value;
        } reads[] = {{HORDE_TRANSFORM, all->each[i].transform},
                     {HORDE_MOTION, all->each[i].motion},
                     {HORDE_DYES, all->each[i].dyes},
                     {HORDE_CUSTOM, all->each[i].custom},
                     {HORDE_AIM, all->each[i].aim},
                     {HORDE_LAYERS, &all->each[i].layers},
                     {HORDE_MUTE, &all->each[i].mute}};
        for (size_t read = 0; read < sizeof reads / sizeof *reads; read++) {
            assert_ok(horde_crowd_get(crowd, all->ids[i], reads[read].property, reads[read].value, &error));
        }
        assert_ok(horde_crowd_socket(crowd, all->ids[i], 0, all->each[i].socket, &error));
        assert_ok(horde_crowd_get_instance(crowd, all->ids[i], &all->each[i].instance, &error));
        assert_ok(horde_crowd_get_mask(crowd, all->ids[i], &all->each[i].mask, &error));
    }
    assert_ok(horde_crowd_within(crowd, (float[3]){0}, 7, NULL, all->near, 5, &all->near_count, &error));
    assert_ok(horde_crowd_nearest(crowd, (float[3]){0}, INFINITY, NULL, &all->nearest, &error));
    assert_ok(horde_crowd_pick(crowd, (float[]){0, 1, 20}, (float[]){0, 0, -1}, 99, NULL, &all->picked, &error));
}

static void assert_alike(peer *a, peer *b) {
    static answers all[2];
    saved saves[2] = {save_of(a->crowds, 2), save_of(b->crowds, 2)};
    assert_int_equal(saves[0].size, saves[1].size);
    assert_memory_equal(saves[0].bytes, saves[1].bytes, saves[0].size);
    for (int index = 0; index < 2; index++) {
        free(saves[index].bytes);
        ask(a->crowds[index], &all[0]);
        ask(b->crowds[index], &all[1]);
        assert_memory_equal(&all[0], &all[1], sizeof *all);
        assert_same_events(a->crowds[index], b->crowds[index]);
        assert_valid(horde_crowd_validate(b->crowds[index]));
    }
}

static void peers_stay_alike_though_one_asks_and_is_restored(void **state) {
    (void)state;
    static answers ignored;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        peer quiet = peer_after(seed, 0), busy = peer_after(seed, 0);
        for (int step = 1; step <= 1500; step++) {
            change_anything(quiet.crowds, &quiet.random);
            change_anything(busy.crowds, &busy.random);
            assert_ok(horde_crowd_update(busy.crowds[step % 2], &error));
            if (step % 9 == 0) {
                ask(busy.crowds[step % 2], &ignored);
            }
            if (seed % 3 && step % 37 == 0) {
                replace_with_restored(&busy);
            }
            if (step % 150 == 0) {
                assert_alike(&quiet, &busy);
            }
        }
        close_peer(&quiet);
        close_peer(&busy);
    }
}

static void assert_same_save(saved before, horde_crowd *crowd) {
    saved now = save_of(&crowd, 1);
    assert_int_equal(now.size, before.size);
    assert_memory_equal(now.bytes, before.bytes, now.size);
    free(now.bytes);
}

/* Their timers are in order of the instances' ids, and those are read after them. */
static void masks_that_began_together_in_reused_slots_are_restored(void **state) {
    (void)state;
    horde_crowd *crowd = horde_crowd_create(asset, NULL, NULL), *copy;
    horde_id ids[8];
    for (int round = 0; round < 2; round++) {
        assert_ok(horde_crowd_spawn_many(crowd, NULL, 8, 0, ids, &error));
        assert_ok(horde_crowd_play_many(crowd, ids, 8, &(horde_play_desc){.mask = 1, .fade = 1}, 0, &error));
        assert_ok(horde_crowd_stop_mask_many(crowd, ids, round ? 0 : 8, 0, &error));
    }
    assert_ok(horde_crowd_remove(crowd, ids[0], &error));
    play_one(crowd, spawn_one(crowd, (horde_spawn_desc){0}), (horde_play_desc){.mask = 1, .fade = 1});
    saved save = save_of(&crowd, 1);
    host_counts counts = {0};
    const horde_restore_desc desc = {asset, .crowd.host = counting_host(&counts)};
    assert_made(copy = horde_crowd_restore(&desc, save.bytes, save.size, &error));
    assert_same_save(save, copy);
    horde_crowd_destroy(copy);
    free(save.bytes);
    horde_crowd_destroy(crowd);
}

static void a_refused_play_leaves_waiting_markers_alone(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_WALK});
    advance_by(crowd, 1);
    saved save = save_of(&crowd, 1);
    assert_refused(horde_crowd_play(crowd, id, &(horde_play_desc){.clip = 99}, &error), HORDE_ERROR_ARGUMENT, "clip");
    assert_same_save(save, crowd);
    free(save.bytes);
}

/* One way to set positions keeps the sign, and a restored crowd may take the other. */
static void a_velocity_of_zero_saves_with_no_sign(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.velocity = {-0.0F, 0, 1}});
    saved save = save_of(&crowd, 1);
    set_one(crowd, id, HORDE_POSITION, (float[3]){0});
    assert_same_save(save, crowd);
    free(save.bytes);
}

static void a_save_needs_room_and_all_of_its_parents(void **state) {
    horde_crowd *crowd = crowd_of(state), *props = horde_crowd_create(asset, NULL, NULL);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){0});
    assert_ok(horde_crowd_attach(crowd, id, 0, props, spawn_one(props, (horde_spawn_desc){0}), &error));
    size_t size;
    uint8_t bytes[100];
    assert_refused(horde_crowd_save(crowd, bytes, sizeof bytes, &size, &error), HORDE_ERROR_ARGUMENT, "room for 100");
    assert_true(size > sizeof bytes);
    assert_refused(horde_crowd_save(props, NULL, 0, &size, &error), HORDE_ERROR_ARGUMENT, "save the two together");
    assert_refused(horde_crowd_save_many((horde_crowd *[]){crowd, crowd}, 2, NULL, 0, &size, &error),
                   HORDE_ERROR_ARGUMENT, "twice");
    saved both = save_of((horde_crowd *[]){props, crowd}, 2);
    assert_refused(horde_crowd_restore(&(horde_restore_desc){.asset = asset}, both.bytes, both.size, &error),
                   HORDE_ERROR_ARGUMENT, "holds 2 crowds");
    free(both.bytes);
    horde_crowd_destroy(props);
}

static void another_asset_is_refused_unless_it_is_a_new_bake(void **state) {
    horde_crowd *crowd = crowd_of(state), *copy;
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.phase = 0.125F});
    saved save = save_of(&crowd, 1);
    horde_asset *slower = puppet_asset(&(puppet_desc){.stretch = 2});
    assert_refused(
        horde_crowd_restore(&(horde_restore_desc){.asset = asset, .rebaked = true}, save.bytes, save.size, &error),
        HORDE_ERROR_ARGUMENT, "other clips");
    assert_refused(horde_crowd_restore(&(horde_restore_desc){.asset = slower}, save.bytes, save.size, &error),
                   HORDE_ERROR_ARGUMENT, "another bake");
    assert_made(copy = horde_crowd_restore(&(horde_restore_desc){.asset = slower, .rebaked = true}, save.bytes,
                                           save.size, &error));
    assert_near(instance_of(copy, id).time, 0.25, 1e-6);
    advance_by(copy, 0.3);
    assert_string_equal(event_names(copy), "left ");
    horde_crowd_destroy(copy);
    horde_asset_destroy(slower);
    free(save.bytes);
}

static void any_damage_is_an_error(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_one(crowd, (horde_spawn_desc){0});
    saved save = save_of(&crowd, 1);
    const horde_restore_desc desc = {.asset = ((fixture *)*state)->asset};
    for (size_t at = 0; at < save.size; at++) {
        assert_refused(horde_crowd_restore(&desc, save.bytes, at, &error), HORDE_ERROR_FORMAT,
                       at ? "cut short" : "empty");
        save.bytes[at] ^= 0x10;
        assert_refused(horde_crowd_restore(&desc, save.bytes, save.size, &error),
                       at == 8 || at == 9 ? HORDE_ERROR_UNSUPPORTED : HORDE_ERROR_FORMAT,
                       at < 8 ? "not a save of a crowd" : "the save");
        save.bytes[at] ^= 0x10;
    }
    free(save.bytes);
}

static void damage_behind_a_good_checksum_does_no_harm(void **state) {
    (void)state;
    static const uint32_t words[] = {0, 1, 2, 7, 40, UINT32_MAX, 0x7FC00000, 0x7F800000, 0x80000000, 0x7E000000};
    int used = 0, refused = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        peer self = peer_after(seed, 120);
        saved save = save_of(self.crowds, 2), copy = save_of(self.crowds, 2);
        assert_true(use_or_refuse_save(asset, save.bytes, save.size));
        for (int trial = 0; trial < 500; trial++) {
            memcpy(copy.bytes, save.bytes, save.size);
            uint8_t *at = copy.bytes + 32 + random_below(&self.random, (uint32_t)save.size - 36);
            *at ^= (uint8_t)(1 << trial % 8);
            memcpy(at, &words[trial / 2 % 10], trial % 2 ? sizeof *words : 0);
            use_or_refuse_save(asset, copy.bytes, save.size) ? used++ : refused++;
        }
        free(save.bytes);
        free(copy.bytes);
        close_peer(&self);
    }
    assert_true(used > 300 && refused > 300);
}

/* Such a time would be both before and after the others, and break the order of the timers. */
static void a_timer_on_the_far_side_of_the_clock_is_refused(void **state) {
    (void)state;
    horde_asset *busy = busy_asset();
    horde_crowd *own = horde_crowd_create(busy, NULL, NULL);
    horde_id id = horde_crowd_spawn(own, &(horde_spawn_desc){0}, NULL);
    assert_ok(horde_crowd_play(own, id, &(horde_play_desc){.clip = 1, .fade = 1.37F}, &error));
    saved save = save_of(&own, 1);
    uint64_t due = own->playback.fade_timers.items[0].due;
    uint8_t *field = memmem(save.bytes, save.size, &due, sizeof due);
    require(field);
    field[7] ^= 0x40;
    seal_save(save.bytes, save.size);
    horde_error refusal;
    assert_null(horde_crowd_restore(&(horde_restore_desc){.asset = busy}, save.bytes, save.size, &refusal));
    assert_contains(refusal.message, "how its parts fit together");
    free(save.bytes);
    horde_crowd_destroy(own);
    horde_asset_destroy(busy);
}

static void each_allocation_of_a_restore_may_fail(void **state) {
    (void)state;
    peer self = peer_after(3, 600);
    saved save = save_of(self.crowds, 2);
    host_counts counts = {.failed = true};
    for (size_t fail_at = 1; counts.failed; fail_at++) {
        counts = (host_counts){.fail_at = fail_at};
        const horde_restore_desc desc = {asset, .crowd.host = counting_host(&counts)}, descs[2] = {desc, desc};
        peer copy;
        horde_status status = horde_crowd_restore_many(descs, 2, save.bytes, save.size, copy.crowds, NULL);
        assert_int_equal(status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        close_peer(&copy);
        assert_int_equal(counts.blocks, 0);
    }
    free(save.bytes);
    close_peer(&self);
}

static void write_corpus(const char *folder) {
    for (int seed = 1; seed <= 16; seed++) {
        peer self = peer_after((uint64_t)seed, seed * seed);
        saved save = save_of(self.crowds, 2);
        char path[1024];
        snprintf(path, sizeof path, "%s/%d.save", folder, seed);
        FILE *file = fopen(path, "wb");
        require(file && fwrite(save.bytes, save.size, 1, file) == 1 && fclose(file) == 0);
        free(save.bytes);
        close_peer(&self);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peers_stay_alike_though_one_asks_and_is_restored),
        cmocka_unit_test(masks_that_began_together_in_reused_slots_are_restored),
        crowd_test(a_refused_play_leaves_waiting_markers_alone),
        crowd_test(a_velocity_of_zero_saves_with_no_sign),
        crowd_test(a_save_needs_room_and_all_of_its_parents),
        crowd_test(another_asset_is_refused_unless_it_is_a_new_bake),
        crowd_test(any_damage_is_an_error),
        cmocka_unit_test(damage_behind_a_good_checksum_does_no_harm),
        cmocka_unit_test(a_timer_on_the_far_side_of_the_clock_is_refused),
        cmocka_unit_test(each_allocation_of_a_restore_may_fail),
    };
    asset = busy_asset();
    if (argc > 1) {
        write_corpus(argv[1]);
    }
    int failures = argc > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
    horde_asset_destroy(asset);
    return failures;
}
