/* Uploads at the extremes: huge crowds, many views, and no memory. */
#include "render/fixture.h"

#include "render/renderer.h"

static void moves_keep_a_crowd_whose_layers_change_height(void **state) {
    fixture *self = *state;
    const uint32_t counts[] = {1000, 1000000, 1100000, 2200000}, heights[] = {0, 0, 512, 1024};
    set_one(self->crowd, horde_crowd_get_id(self->crowd, 7), HORDE_CUSTOM, (float[]){1, 2, 3, 4});
    fake_sync(&self->gpu, cull_from(self->view, 0, true));
    for (int step = 1; step < 4; step++) {
        uint32_t more = counts[step] - counts[step - 1];
        assert_ok(horde_crowd_spawn_many(self->crowd, &(horde_spawn_desc){.play.clip = PUPPET_RUN, .yaw = (float)step},
                                         more, 0, NULL, &error));
        fake_sync(&self->gpu, cull_from(self->view, 0, true));
        assert_int_equal(self->gpu.log.bytes[HORDE_BUFFER_CROWD], more * (sizeof(horde_record) + sizeof(horde_texel)));
        assert_true(!heights[step] || self->gpu.buffers[HORDE_BUFFER_CROWD].height == heights[step]);
    }
}

static void change_every(horde_crowd *crowd, uint32_t step, uint32_t first, uint32_t end) {
    for (uint32_t slot = first; slot < end; slot += step) {
        set_one(crowd, horde_crowd_get_id(crowd, slot), HORDE_YAW, (float[]){(float)(step + slot % 5)});
    }
}

static void only_many_short_changes_are_scattered(void **state) {
    fixture *self = *state;
    const uint32_t count = 1100000; /* in several layers */
    assert_ok(horde_crowd_spawn_many(self->crowd, NULL, count - 1000, 0, NULL, &error));
    fake_gpu gpu;
    fake_open(&gpu, self->crowd, (horde_renderer_desc){.textures = true, .scatters = true});
    const horde_draw_list *list = cull_from(self->view, 0, true);
    fake_sync(&gpu, list);

    change_every(self->crowd, 1, 60, 200);
    change_every(self->crowd, 1000, 1000, 16000);
    assert_int_equal(fake_sync(&gpu, list), (140 + 15) * sizeof(horde_record));
    assert_int_equal(gpu.log.scatters, 0);

    change_every(self->crowd, 50, 6400, count);
    change_every(self->crowd, 1, 640, 1280);
    assert_int_equal(fake_sync(&gpu, list),
                     sizeof(horde_texel_change[4]) * ((count - 6400) / 50) + 640 * sizeof(horde_record));
    assert_in_range(gpu.log.scatters, 5, 8);
    fake_close(&gpu);
}

static void the_lists_of_the_last_32_views_are_kept(void **state) {
    fixture *self = *state;
    horde_view *views[40];
    const horde_draw_list *lists[40];
    for (int index = 0; index < 40; index++) {
        assert_made(views[index] = horde_view_create(self->crowd, &error));
        lists[index] = cull_from(views[index], (float)index, false);
        fake_sync(&self->gpu, lists[index]);
        assert_int_equal(fake_sync(&self->gpu, lists[0]), 0); /* which keeps the first in use */
    }
    assert_refused(horde_renderer_pass(self->gpu.renderer, lists[8], NULL, &error), HORDE_ERROR_ARGUMENT,
                   "not on the GPU");
    for (int index = 39; index > 0; index--) {
        assert_int_equal(fake_sync(&self->gpu, lists[index]), index > 8 ? 0 : 4 * lists[index]->entry_count);
    }
    for (int index = 0; index < 40; index++) {
        horde_view_destroy(views[index]);
    }
}

static void both_halves_keep_their_groups_through_new_sprites_and_growth(void **state) {
    fixture *self = *state;
    horde_sprites *other;
    assert_made(other = horde_sprites_create(self->asset, &(horde_sprites_desc){.max_resolution = 8}, &error));
    horde_renderer_keep_history(self->gpu.renderer);
    for (int frame = 0; frame < 5; frame++) {
        if (frame % 3 == 0) {
            assert_ok(horde_crowd_set_asset(self->crowd, self->asset, frame ? self->sprites : other, &error));
        }
        set_one(self->crowd, horde_crowd_get_id(self->crowd, 7), HORDE_CUSTOM, (float[4]){frame == 3});
        advance_by(self->crowd, 0.01);
        fake_sync(&self->gpu, cull_from(self->view, 0, false));
    }
    horde_sprites_destroy(other);
}

static void a_steady_frame_allocates_nothing(void **state) {
    fixture *self = *state;
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, self->sprites, &error));
    size_t allocations = 0;
    for (uint32_t frame = 0; frame < 100; frame++) {
        set_one(self->crowd, horde_crowd_get_id(self->crowd, frame * 7), HORDE_CUSTOM, (float[4]){1});
        set_one(self->crowd, horde_crowd_get_id(self->crowd, frame * 9), HORDE_YAW, (float[]){1});
        advance_by(self->crowd, 0.01);
        fake_sync(&self->gpu, cull_from(self->view, (float)frame, false));
        allocations = frame ? allocations : self->counts.allocations;
        assert_int_equal(self->counts.allocations, allocations);
        assert_true(!frame || !self->gpu.log.crowd_created);
    }
}

static void each_allocation_may_fail(void **state) {
    fixture *self = *state;
    host_counts counts = {.failed = true};
    size_t fail_at = 1;
    for (; counts.failed; fail_at++) {
        counts = (host_counts){.fail_at = fail_at};
        fake_gpu gpu = {.desc = {.host = counting_host(&counts), .scatters = true}};
        horde_error error = {0};
        gpu.renderer = horde_renderer_create(self->crowd, &gpu.desc, &error);
        /* The first upload, and then those that follow new sprites and growth. */
        for (int round = 0; gpu.renderer && round < 3; round++) {
            require(horde_crowd_set_asset(self->crowd, self->asset, round ? self->sprites : NULL, NULL) == HORDE_OK);
            require(horde_crowd_spawn_many(self->crowd, NULL, round == 2 ? 1500 : 0, 0, NULL, NULL) == HORDE_OK);
            const horde_draw_list *list = cull_from(self->view, 50, false);
            if (horde_renderer_upload(gpu.renderer, list, &error) == HORDE_OK) {
                fake_take(&gpu, UINT32_MAX);
            }
            fake_sync(&gpu, list);
        }
        assert_int_equal(error.status, counts.failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        fake_close(&gpu);
        assert_int_equal(counts.blocks, 0);
    }
    assert_true(fail_at > 20);
}

static void the_validator_catches_a_broken_renderer(void **state) {
    fixture *self = *state;
    horde_renderer *renderer = self->gpu.renderer;
    fake_sync(&self->gpu, cull_from(self->view, 0, false));
    assert_catches(horde_renderer_validate(renderer), renderer->regions[HORDE_TABLE_CLOCKS].first, 0);
    assert_catches(horde_renderer_validate(renderer), renderer->cursors[HORDE_TABLE_INSTANCES].seen, 100000);
    assert_catches(horde_renderer_validate(renderer), renderer->buffers[HORDE_BUFFER_CROWD].size, 16);
    assert_catches(horde_renderer_validate(renderer), renderer->tables_to_send, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(moves_keep_a_crowd_whose_layers_change_height),
        fixture_test(only_many_short_changes_are_scattered),
        fixture_test(the_lists_of_the_last_32_views_are_kept),
        fixture_test(both_halves_keep_their_groups_through_new_sprites_and_growth),
        fixture_test(a_steady_frame_allocates_nothing),
        fixture_test(each_allocation_may_fail),
        fixture_test(the_validator_catches_a_broken_renderer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
