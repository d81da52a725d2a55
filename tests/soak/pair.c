#include "soak/pair.h"

#include "crowd/crowd.h"
#include "support/dressed.h"
#include "support/family.h"
#include "support/saves.h"

/* Its header and the crowd's cannot be included together. */
const char *horde_world_validate(const horde_world *world);

static void open_views(game *on, int crowd) {
    assert_made(on->views[crowd] = horde_view_create(on->crowds[crowd], &error));
    fake_open(&on->gpus[crowd], on->crowds[crowd],
              (horde_renderer_desc){.host = counting_host(&on->counts),
                                    .textures = crowd == 0,
                                    .moves = crowd < 2,
                                    .shader = crowd == 1 ? HORDE_SHADER_HISTORY : 0});
}

static void close_crowd(game *on, int crowd) {
    fake_close(&on->gpus[crowd]);
    memset(&on->gpus[crowd], 0, sizeof on->gpus[crowd]);
    horde_view_destroy(on->views[crowd]);
    horde_world_remove_crowd(on->world, on->crowds[crowd]);
    horde_crowd_destroy(on->crowds[crowd]);
}

static void close_game(game *on) {
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        close_crowd(on, crowd);
    }
    horde_world_destroy(on->world);
}

static void open_crowd(game *on, int crowd, const horde_asset *asset) {
    assert_made(on->crowds[crowd] =
                    horde_crowd_create(asset, &(horde_crowd_desc){.host = counting_host(&on->counts)}, &error));
    open_views(on, crowd);
}

void pair_open(pair *self, uint64_t seed) {
    self->random.state = seed;
    for (int number = 0; number < FAMILY_ASSETS; number++) {
        self->assets[number] = family_asset(number);
    }
    self->assets[3] = busy_asset();
    self->assets[4] = dressed_asset(&(puppet_desc){HORDE_STORE_BONES, .first_clip = 2, .mask_count = 2}, true);
    assert_made(self->sprites[3] = horde_sprites_create(
                    self->assets[3], &(horde_sprites_desc){.directions = 1, .max_resolution = 4}, &error));
    for (game *on = &self->calm; on; on = on == &self->calm ? &self->troubled : NULL) {
        horde_world_desc desc = {
            counting_host(&on->counts), {-WORLD_REACH, -WORLD_REACH}, {WORLD_REACH, WORLD_REACH}, .field_rate = 8000};
        assert_made(on->world = horde_world_create(&desc, &error));
        for (int crowd = 0; crowd < CROWDS; crowd++) {
            open_crowd(on, crowd, self->assets[crowd]);
        }
    }
}

void pair_close(pair *self) {
    close_game(&self->calm);
    close_game(&self->troubled);
    assert_int_equal(self->calm.counts.blocks, 0);
    assert_int_equal(self->troubled.counts.blocks, 0);
    for (int number = 0; number < ASSETS; number++) {
        horde_sprites_destroy(self->sprites[number]);
        horde_asset_destroy(self->assets[number]);
    }
}

void pair_replace_crowd(pair *self, int crowd, int asset) {
    for (game *on = &self->calm; on; on = on == &self->calm ? &self->troubled : NULL) {
        close_crowd(on, crowd);
        open_crowd(on, crowd, self->assets[asset]);
    }
}

static saved save_world(const game *on) {
    saved save = {0};
    assert_ok(horde_world_save(on->world, on->crowds, CROWDS, NULL, 0, &save.size, &error));
    save.bytes = malloc(save.size);
    assert_ok(horde_world_save(on->world, on->crowds, CROWDS, save.bytes, save.size, &save.size, &error));
    return save;
}

static void assert_same_bytes(saved a, saved b, const char *what) {
    if (a.size != b.size || memcmp(a.bytes, b.bytes, a.size) != 0) {
        size_t at = sizeof(horde_file_header);
        while (at < a.size && at < b.size && a.bytes[at] == b.bytes[at]) {
            at++;
        }
        fail_msg("the two games' %s save %zu and %zu bytes, which differ from byte %zu", what, a.size, b.size, at);
    }
    free(a.bytes);
    free(b.bytes);
}

static void compare_saves(pair *self) {
    assert_same_bytes(save_of(self->calm.crowds, CROWDS), save_of(self->troubled.crowds, CROWDS), "crowds");
    assert_same_bytes(save_world(&self->calm), save_world(&self->troubled), "worlds");
}

static void validate(const game *on) {
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        assert_valid(horde_crowd_validate(on->crowds[crowd]));
    }
    assert_valid(horde_world_validate(on->world));
}

void pair_compare(pair *self) {
    validate(&self->troubled);
    compare_saves(self);
}

void pair_restore(pair *self, game *into) {
    saved crowds = save_of(self->troubled.crowds, CROWDS), world = save_world(&self->troubled);
    horde_world_desc desc = {.host = counting_host(&into->counts)};
    horde_restore_desc descs[CROWDS];
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        const horde_crowd_info *info = horde_crowd_get_info(into->crowds[crowd]);
        descs[crowd] = (horde_restore_desc){info->asset, .crowd = {desc.host, .sprites = info->sprites}};
    }
    /* Other tests fail each allocation of a restore. This fails one, which may be past the last. */
    horde_crowd *restored[CROWDS];
    horde_error failure = {0};
    into->counts.fail_at = into->counts.allocations + 1 + random_below(&self->random, 200);
    while (horde_crowd_restore_many(descs, CROWDS, crowds.bytes, crowds.size, restored, &failure) != HORDE_OK) {
        assert_string_equal(failure.message, "out of memory");
    }
    close_game(into);
    memcpy(into->crowds, restored, sizeof restored);
    while (!(into->world = horde_world_restore(&desc, restored, CROWDS, world.bytes, world.size, &failure))) {
        assert_string_equal(failure.message, "out of memory");
    }
    into->counts.fail_at = 0;
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        open_views(into, crowd);
    }
    free(crowds.bytes);
    free(world.bytes);
}

static game *starve(pair *self) {
    host_counts *counts = &self->troubled.counts;
    counts->fail_at = counts->allocations + self->failing;
    counts->failed = false;
    self->bytes_before = counts->bytes;
    return &self->troubled;
}

game *first_attempt(pair *self, bool on_both, horde_status expected) {
    self->on_both = on_both;
    self->expected = expected;
    self->failing = self->attempts = 1;
    return starve(self);
}

game *next_attempt(pair *self, game *on, horde_status status) {
    on->counts.fail_at = 0;
    if (on == &self->troubled && status == HORDE_ERROR_MEMORY && on->counts.failed) {
        self->refusals++;
        if (self->attempts++ == 1000) {
            fail_msg("a call takes more memory each time that it fails");
        }
        /* A call that kept what it got starts from there next time. */
        self->failing = on->counts.bytes == self->bytes_before ? self->failing + 1 : 2;
        validate(on);
        /* Saving does the crowds' pending work, so half the time that is left for the next attempt to go on with. */
        if (random_below(&self->random, 2)) {
            compare_saves(self);
        }
        return starve(self);
    }
    if (status != self->expected) {
        fail_msg("status %d, not %d: %s", status, self->expected, status ? on->error.message : "");
    }
    if (on == &self->calm) {
        assert_memory_equal(on->made, self->troubled.made, sizeof on->made);
    } else if (status != HORDE_OK) {
        compare_saves(self);
    }
    return on == &self->troubled && self->on_both ? &self->calm : NULL;
}
