/* Each renderer's copy of a crowd stays equal to it, and is sent only what changed. */
#include "render/fake_gpu.h"

#include "crowd/crowd.h"
#include "tables/constants.h"

enum {
    SEEDS = 6,
    STEPS = 250,
    MAX_ROWS = 2500,
    READERS = 16,
    VIEWS = 3
};

/* A renderer, and what the test knows that it has been sent. */
typedef struct reader {
    fake_gpu gpu;
    bool lost; /* it may be sent everything */
    uint32_t asset_version, rows, list_versions[VIEWS];
    horde_record records[MAX_ROWS];
    bool touched[MAX_ROWS]; /* by a call, which may have left it as it was */
    uint32_t advances, trims, past_rows;
    horde_record past_records[MAX_ROWS];
} reader;

typedef struct trial {
    test_random random;
    horde_asset *assets[2];
    horde_sprites *sprites[2];
    horde_crowd *crowd;
    horde_view *views[VIEWS];
    reader readers[READERS];
    horde_texel taken[HORDE_TABLE_GROUPS + 1][8 * MAX_ROWS]; /* a copy that horde_crowd_take_changes keeps up */
} trial;

static void touch(trial *run, horde_id id) {
    for (int index = 0; index < READERS; index++) {
        run->readers[index].touched[horde_id_slot(id)] = true;
    }
}

static void change_one(trial *run, uint32_t kinds) {
    test_random *random = &run->random;
    horde_id id = horde_crowd_get_id(run->crowd, random_below(random, run->crowd->tables.records.count));
    horde_spawn_desc other = random_spawn(random, 60);
    uint32_t kind = id ? random_below(random, kinds) : 0;
    if (kind == 0 && run->crowd->tables.records.count < MAX_ROWS) {
        id = spawn_one(run->crowd, other);
    } else if (kind == 1) {
        assert_ok(horde_crowd_remove(run->crowd, id, &error));
    } else if (kind == 2) {
        play_one(run->crowd, id, other.play);
    } else if (kind == 3) {
        set_one(run->crowd, id, HORDE_POSITION, other.transform.position);
    } else if (kind == 4) {
        set_one(run->crowd, id, HORDE_CUSTOM, (float[]){other.yaw, 1, 2, 3});
        return; /* which leaves the record alone */
    } else if (kind == 5) {
        steer_at_random(run->crowd, id, random, 60);
        return;
    }
    touch(run, id);
}

static void change_the_crowd(trial *run, int step) {
    uint32_t kind = random_below(&run->random, 100);
    if (kind < 4) {
        uint32_t asset = random_below(&run->random, 2);
        const horde_sprites *sprites = random_below(&run->random, 3) ? run->sprites[asset] : NULL;
        for (uint32_t row = 0; run->assets[asset] != run->crowd->info.asset && row < MAX_ROWS; row++) {
            touch(run, row);
        }
        assert_ok(horde_crowd_set_asset(run->crowd, run->assets[asset], sprites, &error));
    } else if (kind < 10) {
        for (int i = 0; i < 150 && run->crowd->tables.records.count < MAX_ROWS; i++) {
            touch(run, spawn_one(run->crowd, random_spawn(&run->random, 60)));
        }
    } else if (kind < 12) {
        for (uint32_t slot = run->crowd->tables.records.count / 2; slot < run->crowd->tables.records.count; slot++) {
            horde_crowd_remove(run->crowd, horde_crowd_get_id(run->crowd, slot), NULL);
            touch(run, slot);
        }
        assert_ok(horde_crowd_trim(run->crowd, &error));
    } else if (kind < 40) {
        advance_by(run->crowd, random_between(&run->random, 0, 0.3F));
    } else {
        for (uint32_t count = random_below(&run->random, kind < 45 ? 600 : 20); count > 0; count--) {
            change_one(run, 4 + (uint32_t)step * 3 / STEPS);
        }
    }
}

/* A record that is as it was may be sent only to fill a gap. */
static void assert_no_needless_rows(const reader *self, const horde_record *records) {
    uint32_t needless = 0;
    for (const horde_range *write = self->gpu.log.writes; write < self->gpu.log.writes + self->gpu.log.write_count;
         write++) {
        for (uint32_t row = write->first / 4; row < (write->first + write->count) / 4 && row < self->rows; row++) {
            bool needed = self->touched[row] ||
                          memcmp((const void *)&self->records[row], (const void *)&records[row], sizeof *records) != 0;
            needless = needed ? 0 : needless + 1;
            assert_in_range(needless, 0, self->gpu.desc.merge_gap / sizeof *records);
        }
    }
}

/* The other half of the buffer holds what was sent last before an advance, unless that could not be kept. */
static void assert_past(reader *self, const horde_draw_list *list) {
    if (self->advances != list->crowd->tables.advances) {
        self->advances = list->crowd->tables.advances;
        self->past_rows = self->rows;
        memcpy(self->past_records, self->records, sizeof self->records);
    }
    if (self->lost || self->asset_version != list->asset_version || self->trims != list->crowd->trims ||
        (self->gpu.log.crowd_created && !self->gpu.desc.moves)) {
        self->past_rows = 0;
    }
    const horde_constants *at = horde_renderer_pass(self->gpu.renderer, list, NULL, NULL)->uniforms;
    assert_int_equal(at->past_count, self->past_rows);
    assert_true(memcmp(self->gpu.buffers[HORDE_BUFFER_CROWD].bytes + at->past * sizeof(horde_texel),
                       (const void *)self->past_records, self->past_rows * sizeof(horde_record)) == 0);
}

static void sync_reader(reader *self, const horde_draw_list *list) {
    const horde_tables *tables = &list->crowd->tables;
    const fake_log *log = &self->gpu.log;
    fake_sync(&self->gpu, list);
    if (self->lost) {
        memset(self->list_versions, 0, sizeof self->list_versions);
    }
    if (self->gpu.desc.shader) {
        assert_past(self, list);
    } else if (!self->lost && self->trims == list->crowd->trims && (self->gpu.desc.moves || !log->crowd_created)) {
        assert_no_needless_rows(self, tables->records.items);
    }
    for (int buffer = HORDE_BUFFER_ASSET; buffer < HORDE_BUFFER_LISTS; buffer++) {
        assert_true(!log->bytes[buffer] || self->lost || self->asset_version != list->asset_version);
    }
    size_t list_bytes = 0;
    for (int buffer = HORDE_BUFFER_LISTS; buffer < HORDE_BUFFER_COUNT; buffer++) {
        list_bytes += log->bytes[buffer];
    }
    assert_int_equal(list_bytes, self->list_versions[list->view - 1] == list->version ? 0 : 4 * list->entry_count);
    assert_int_equal(fake_sync(&self->gpu, list), 0);
    assert_false(log->crowd_created);

    self->lost = false;
    self->trims = list->crowd->trims;
    self->asset_version = list->asset_version;
    self->list_versions[list->view - 1] = list->version;
    self->rows = tables->records.count;
    for (uint32_t row = 0; row < self->rows; row++) {
        self->records[row] = tables->records.items[row];
    }
    /* A clip that chains to itself rewrites its record with no call, and may leave it the same. */
    for (uint32_t row = 0; row < MAX_ROWS; row++) {
        self->touched[row] = row < self->rows && list->crowd->playback.states.items[row].chained;
    }
}

static void serve_reader(trial *run, reader *self, const horde_draw_list *list) {
    uint32_t kind = random_below(&run->random, 40);
    if (kind == 0) {
        fake_lose(&self->gpu);
        horde_renderer_reset(self->gpu.renderer);
        self->lost = true;
    } else if (kind == 1) {
        /* It stops part way, and drops the upload that it was given last. */
        assert_ok(horde_renderer_upload(self->gpu.renderer, list, &error));
        if (!fake_take(&self->gpu, random_below(&run->random, 6))) {
            horde_renderer_next_upload(self->gpu.renderer);
        }
        bool unfinished = !horde_renderer_pass(self->gpu.renderer, list, NULL, NULL);
        if (!unfinished) {
            horde_renderer_reset(self->gpu.renderer);
        }
        self->lost = true;
    } else {
        sync_reader(self, list);
    }
}

static void assert_taken(const trial *run, uint32_t kind, uint32_t index, uint32_t start) {
    horde_rows_view table = horde_changing_table(run->crowd, index);
    size_t bytes = sizeof(horde_texel) * table.count * table.row_texels;
    assert_true(!bytes || memcmp(&run->taken[kind][start], table.rows, bytes) == 0);
}

static void take_changes(trial *run) {
    for (int kind = 0; kind <= HORDE_TABLE_GROUPS; kind++) {
        horde_table table = horde_crowd_get_table(run->crowd, (horde_table_kind)kind);
        require(table.count <= 8 * MAX_ROWS);
        horde_range ranges[3];
        for (size_t count = 3; count == 3;) {
            count = horde_crowd_take_changes(run->crowd, (horde_table_kind)kind, ranges, 3);
            for (size_t i = 0; i < count; i++) {
                require(ranges[i].first + ranges[i].count <= table.count);
                memcpy(&run->taken[kind][ranges[i].first], (const horde_texel *)table.texels + ranges[i].first,
                       ranges[i].count * sizeof(horde_texel));
            }
        }
        assert_taken(run, (uint32_t)kind, (uint32_t)kind, 0);
    }
    for (uint32_t index = HORDE_TABLE_PLACES; index <= HORDE_TABLE_TIMESTAMPS; index++) {
        assert_taken(run, HORDE_TABLE_INSTANCES, index, horde_table_start(run->crowd, index));
    }
}

static void run_trial(trial *run) {
    assert_made(run->crowd =
                    horde_crowd_create(run->assets[0], &(horde_crowd_desc){.sprites = run->sprites[0]}, &error));
    for (int view = 0; view < VIEWS; view++) {
        assert_made(run->views[view] = horde_view_create(run->crowd, &error));
    }
    for (uint32_t index = 0; index < READERS; index++) {
        horde_renderer_desc desc = {.textures = index & 1, .moves = index & 2, .merge_gap = index & 4 ? 300 : 0};
        desc.scatters = index % 3 == 0;
        desc.shader = index & 8 ? HORDE_SHADER_HISTORY : 0;
        fake_open(&run->readers[index].gpu, run->crowd, desc);
        run->readers[index].lost = true;
    }
    uint32_t first_rate = random_below(&run->random, READERS);
    for (int step = 0; step < STEPS; step++) {
        change_the_crowd(run, step);
        uint32_t view = random_below(&run->random, VIEWS);
        const horde_draw_list *list = cull_from(run->views[view], random_between(&run->random, -90, 90), view == 0);
        for (uint32_t index = 0; index < READERS; index++) {
            if (random_below(&run->random, 1 + (first_rate + 3 * index) % READERS) == 0) {
                serve_reader(run, &run->readers[index], list);
            }
        }
        if (random_below(&run->random, 3) == 0) {
            take_changes(run);
        }
        assert_valid(horde_crowd_validate(run->crowd));
    }
    for (int view = 0; view < VIEWS; view++) {
        horde_view_destroy(run->views[view]);
    }
    /* Half of the renderers outlive the crowd. */
    for (uint32_t index = 0; index < READERS; index++) {
        if (index == READERS / 2) {
            horde_crowd_destroy(run->crowd);
        }
        fake_close(&run->readers[index * 3 % READERS].gpu);
    }
}

static void every_copy_follows_the_crowd(void **state) {
    (void)state;
    static trial run;
    run.assets[0] = puppet_asset(NULL);
    run.assets[1] = puppet_asset(&(puppet_desc){.store = HORDE_STORE_BONES, .first_clip = 2, .clip_count = 600});
    for (int index = 0; index < 2; index++) {
        horde_sprites_desc desc = {.max_resolution = 8, .directions = 4, .frames_per_second = 1};
        assert_made(run.sprites[index] = horde_sprites_create(run.assets[index], &desc, &error));
    }
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        run.random = (test_random){seed << 32};
        run_trial(&run);
    }
    for (int index = 0; index < 2; index++) {
        horde_sprites_destroy(run.sprites[index]);
        horde_asset_destroy(run.assets[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_copy_follows_the_crowd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
