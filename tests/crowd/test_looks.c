/* Pieces, variants, dyes and layers: what is stored, listed and found. */
#include "crowd/crowd.h"
#include "support/dressed.h"
#include "visibility/view.h"

enum {
    COUNT = 3000
};

typedef struct army {
    horde_asset *asset;
    horde_crowd *crowd;
    horde_id ids[COUNT];
    horde_look looks[COUNT];
} army;

static int set_up(void **state) {
    army *self = *state = calloc(1, sizeof *self);
    require(self);
    self->asset = dressed_asset(NULL, false);
    assert_made(self->crowd = horde_crowd_create(self->asset, NULL, &error));
    return 0;
}

static int tear_down(void **state) {
    army *self = *state;
    assert_null(horde_crowd_validate(self->crowd));
    horde_crowd_destroy(self->crowd);
    horde_asset_destroy(self->asset);
    free(self);
    return 0;
}

static void muster(army *self) {
    test_random random = {7};
    for (uint32_t index = 0; index < COUNT; index++) {
        horde_spawn_desc desc = random_spawn(&random, 40);
        horde_look *look = &self->looks[index];
        *look = random_look(&random);
        desc.look = look;
        self->ids[index] = spawn_one(self->crowd, desc);
        look->layers = look->hidden ? 0 : look->layers;
    }
    advance_by(self->crowd, 0.3);
}

static uint64_t whole(horde_crowd *crowd, horde_id id, horde_property property) {
    uint64_t wide = 0;
    uint32_t narrow = 0;
    assert_ok(horde_crowd_get(crowd, id, property, property == HORDE_PIECES ? (void *)&wide : &narrow, &error));
    return wide | narrow;
}

/* From 60 above the origin, with -Z up the view, seeing 50 to each side. */
static horde_camera from_above(void) {
    return (horde_camera){.view = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -60, 1},
                          .projection = {0.02F, [5] = 0.02F, [10] = -0.01F, [15] = 1},
                          .height = 500};
}

static void defaults_take_no_memory_and_values_read_back(void **state) {
    army *self = *state;
    horde_id id = spawn_one(self->crowd, (horde_spawn_desc){0});
    uint64_t bytes = horde_crowd_get_info(self->crowd)->cpu_bytes;
    assert_ok(horde_crowd_set(self->crowd, id, HORDE_LAYERS, &(uint32_t){1}, &error));
    assert_ok(horde_crowd_set(self->crowd, id, HORDE_PIECES, &(uint64_t){0}, &error));
    set_one(self->crowd, id, HORDE_DYES, (float[16]){0});
    assert_int_equal(horde_crowd_get_info(self->crowd)->cpu_bytes, bytes);
    assert_int_equal(whole(self->crowd, id, HORDE_LAYERS), 1);

    horde_look look = {DRESSED_FLAG, DRESSED_YELLOW, 6, .dyes[3] = {0.25F, 0, 1, 0.5F}};
    id = spawn_one(self->crowd, (horde_spawn_desc){.look = &look});
    assert_int_equal(whole(self->crowd, id, HORDE_PIECES), DRESSED_FLAG);
    assert_int_equal(whole(self->crowd, id, HORDE_VARIANT), DRESSED_YELLOW);
    assert_int_equal(whole(self->crowd, id, HORDE_LAYERS), 6);
    float dyes[4][4];
    assert_ok(horde_crowd_get(self->crowd, id, HORDE_DYES, dyes, &error));
    for (int index = 0; index < 16; index++) {
        assert_near(dyes[index / 4][index % 4], look.dyes[index / 4][index % 4], 0.003);
    }
    assert_ok(horde_crowd_remove(self->crowd, id, &error));
    id = spawn_one(self->crowd, (horde_spawn_desc){0});
    assert_int_equal(whole(self->crowd, id, HORDE_PIECES), 0);
    assert_int_equal(whole(self->crowd, id, HORDE_LAYERS), 1);
}

static void what_the_asset_lacks_is_refused(void **state) {
    army *self = *state;
    horde_id ids[2];
    assert_ok(horde_crowd_spawn_many(self->crowd, NULL, 2, 0, ids, &error));
    assert_refused(horde_crowd_set_many(self->crowd, ids, 2, HORDE_PIECES, (uint64_t[]){1, 4}, 8, &error),
                   HORDE_ERROR_ARGUMENT, "the asset has 2");
    assert_int_equal(whole(self->crowd, ids[0], HORDE_PIECES), 0);
    assert_refused(horde_crowd_spawn(self->crowd, &(horde_spawn_desc){.look = &(horde_look){.variant = 2}}, &error),
                   HORDE_ERROR_ARGUMENT, "no variant 2");
    assert_refused(horde_crowd_set(self->crowd, ids[0], HORDE_DYES, (float[16]){[9] = 2}, &error), HORDE_ERROR_ARGUMENT,
                   "from 0 to 1");
    assert_refused(horde_asset_find(self->asset, HORDE_NAME_PIECE, "hat", &error), HORDE_ERROR_ARGUMENT,
                   "no piece 'hat': the asset has 'top', 'flag'");
    assert_int_equal(horde_asset_find(self->asset, HORDE_NAME_VARIANT, "default", NULL), 0);
}

static void a_swap_keeps_pieces_by_name(void **state) {
    army *self = *state;
    horde_id id =
        spawn_one(self->crowd, (horde_spawn_desc){.look = &(horde_look){.pieces = DRESSED_TOP, .variant = 1}});
    horde_asset *other = dressed_asset(NULL, true);
    assert_ok(horde_crowd_set_asset(self->crowd, other, NULL, &error));
    assert_int_equal(whole(self->crowd, id, HORDE_PIECES), 2);
    assert_int_equal(whole(self->crowd, id, HORDE_VARIANT), 0);
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, NULL, &error));
    assert_int_equal(whole(self->crowd, id, HORDE_PIECES), DRESSED_TOP);
    horde_asset_destroy(other);
}

static void check_list(const army *self, const horde_draw_list *list, uint32_t layers) {
    uint32_t expected[6] = {0}, listed[6] = {0};
    for (const horde_look *look = self->looks; look < self->looks + COUNT; look++) {
        for (uint32_t piece = 0; piece < 3 && (look->layers & layers); piece++) {
            expected[2 * piece + look->variant] += piece == 0 || (look->pieces & piece);
        }
    }
    for (uint32_t cell = 0; cell < 6 * list->batch_count; cell++) {
        const uint32_t key = cell % 6, *starts = &list->look_starts[cell / 6 * 7 + key];
        for (uint32_t entry = starts[0]; entry < starts[1]; entry++, listed[key]++) {
            const horde_look *look = &self->looks[list->entries[entry]];
            assert_true((look->layers & layers) && look->variant == key % 2 && (key < 2 || (look->pieces & key / 2)));
        }
    }
    assert_memory_equal(listed, expected, sizeof expected);
    assert_int_equal(list->drawn, expected[0] + expected[1]);
}

static void a_view_lists_its_layers_by_piece_and_variant(void **state) {
    army *self = *state;
    muster(self);
    horde_view *view = horde_view_create(self->crowd, NULL);
    for (uint32_t round = 0; round < 12; round++) {
        horde_camera camera = from_above();
        camera.full_detail = round >= 6;
        camera.layers = round / 2 % 3;
        const horde_draw_list *list;
        assert_made(list = horde_view_cull(view, &camera, &error));
        assert_null(horde_view_validate(view));
        check_list(self, list, camera.layers ? camera.layers : UINT32_MAX);
        horde_look *look = &self->looks[round];
        look->layers = look->layers ? 0 : 3;
        assert_ok(horde_crowd_set(self->crowd, self->ids[round], HORDE_LAYERS, &look->layers, &error));
    }
    horde_view_destroy(view);
}

static void picks_and_bounds_follow_what_is_worn(void **state) {
    army *self = *state;
    horde_id id = spawn_one(self->crowd, (horde_spawn_desc){.play.clip = PUPPET_STILL});
    for (uint64_t pieces = 0; pieces < 4; pieces++) {
        assert_ok(horde_crowd_set(self->crowd, id, HORDE_PIECES, &pieces, &error));
        horde_hit top, flag;
        assert_ok(horde_crowd_pick(self->crowd, (float[]){0, 1.7F, 5}, (float[]){0, 0, -1}, 9, NULL, &top, &error));
        assert_ok(horde_crowd_pick(self->crowd, (float[]){0.4F, 1.7F, 5}, (float[]){0, 0, -1}, 9, NULL, &flag, &error));
        assert_int_equal(top.id, pieces & DRESSED_TOP ? id : 0);
        assert_int_equal(flag.id, pieces & DRESSED_FLAG ? id : 0);
        horde_bounds bounds;
        assert_ok(horde_crowd_bounds(self->crowd, id, &bounds, &error));
        assert_near(bounds.max[0], pieces & DRESSED_FLAG ? 0.75 : 0.25, 1e-3);
        assert_near(bounds.max[1], pieces ? 2 : 1, 1e-3);
        horde_query_desc box = {HORDE_QUERY_BOX, .box = {{-1, 1.2F, -1}, {1, 1.4F, 1}}, .touching = true};
        size_t count;
        assert_ok(horde_crowd_find_all(self->crowd, &box, NULL, 0, &count, &error));
        assert_int_equal(count, pieces & DRESSED_TOP);
    }
    assert_ok(horde_crowd_set(self->crowd, id, HORDE_LAYERS, &(uint32_t){0}, &error));
    horde_hit hit;
    assert_ok(horde_crowd_pick(self->crowd, (float[]){0, 0.5F, 5}, (float[]){0, 0, -1}, 9, NULL, &hit, &error));
    assert_int_equal(hit.id, 0);
    assert_ok(horde_crowd_nearest(self->crowd, (float[]){0, 0, 0}, INFINITY, NULL, &hit, &error));
    assert_int_equal(hit.id, 0);
}

static void a_box_and_a_drag_find_those_on_their_layers(void **state) {
    army *self = *state;
    muster(self);
    static horde_id found[COUNT];
    horde_camera camera = from_above();
    test_random random = {3};
    for (uint32_t round = 0; round < 40; round++) {
        float x[2], z[2];
        for (int end = 0; end < 2; end++) {
            x[end] = random_between(&random, -45, 45);
            z[end] = random_between(&random, -45, 45);
        }
        horde_query_desc desc = {round % 2 ? HORDE_QUERY_BOX : HORDE_QUERY_FRUSTUM, round % 3,
                                 .box = {{x[0], -INFINITY, z[0]}, {x[1], INFINITY, z[1]}}, .camera = &camera,
                                 .rectangle = {x[0] / 50, -z[0] / 50, x[1] / 50, -z[1] / 50}};
        size_t count, expected = 0;
        assert_ok(horde_crowd_find_all(self->crowd, &desc, found, COUNT, &count, &error));
        bool selected[COUNT] = {0};
        for (size_t index = 0; index < count; index++) {
            selected[horde_id_slot(found[index])] = true;
        }
        for (uint32_t index = 0; index < COUNT; index++) {
            float at[3];
            assert_ok(horde_crowd_get(self->crowd, self->ids[index], HORDE_POSITION, at, &error));
            bool inside = (at[0] > x[0]) != (at[0] > x[1]) && (at[2] > z[0]) != (at[2] > z[1]) &&
                          (self->looks[index].layers & (desc.layers ? desc.layers : UINT32_MAX));
            assert_int_equal(selected[index], inside);
            expected += inside;
        }
        assert_int_equal(count, expected);
    }
    size_t count;
    assert_refused(
        horde_crowd_find_all(self->crowd, &(horde_query_desc){.shape = HORDE_QUERY_FRUSTUM}, NULL, 0, &count, &error),
        HORDE_ERROR_ARGUMENT, "camera is NULL");
}

static void a_drag_needs_no_far_plane(void **state) {
    army *self = *state;
    spawn_one(self->crowd, (horde_spawn_desc){.transform.position = {0, 0, -50}});
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                           .projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -0.2F}};
    horde_query_desc drag = {HORDE_QUERY_FRUSTUM, .camera = &camera, .rectangle = {-1, -1, 1, 1}, .touching = true};
    size_t count;
    assert_ok(horde_crowd_find_all(self->crowd, &drag, NULL, 0, &count, &error));
    assert_int_equal(count, 1);
}

static void the_validator_catches_a_broken_look(void **state) {
    army *self = *state;
    spawn_one(self->crowd, (horde_spawn_desc){.look = &(horde_look){.pieces = DRESSED_TOP}});
    assert_ok(horde_crowd_remove(self->crowd, spawn_one(self->crowd, (horde_spawn_desc){0}), &error));
    horde_texel *rows = self->crowd->tables.streams[HORDE_STREAM_LOOK].rows.items;
    assert_catches(horde_crowd_validate(self->crowd), self->crowd->tables.worn_count, 0);
    assert_catches(horde_crowd_validate(self->crowd), rows[0].words[0], 4);
    assert_catches(horde_crowd_validate(self->crowd), rows[0].words[2], 2);
    assert_catches(horde_crowd_validate(self->crowd), rows[1].words[2], 1);
}

static void an_orthographic_zoom_changes_a_few_levels_at_a_time(void **state) {
    army *self = *state;
    assert_ok(horde_crowd_spawn_many(self->crowd, NULL, 1000, 0, NULL, &error));
    horde_view *view = horde_view_create(self->crowd, NULL);
    horde_camera camera = from_above();
    uint32_t finest = 1000;
    for (int step = 0; step < 500; step++) {
        camera.height = 20000 * powf(0.99F, (float)step);
        const horde_draw_list *list;
        assert_made(list = horde_view_cull(view, &camera, &error));
        uint32_t now = list->batches->level == 0 ? list->batches->drawn : 0;
        assert_in_range(finest - now, 0, 100);
        finest = now;
    }
    assert_int_equal(finest, 0);
    horde_view_destroy(view);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(defaults_take_no_memory_and_values_read_back),
        TEST(what_the_asset_lacks_is_refused),
        TEST(a_swap_keeps_pieces_by_name),
        TEST(a_view_lists_its_layers_by_piece_and_variant),
        TEST(picks_and_bounds_follow_what_is_worn),
        TEST(a_box_and_a_drag_find_those_on_their_layers),
        TEST(a_drag_needs_no_far_plane),
        TEST(the_validator_catches_a_broken_look),
        TEST(an_orthographic_zoom_changes_a_few_levels_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
