/* Culling and the choice of levels. */
#include "crowd/churn.h"

#include "visibility/view.h"

static churn everyone;

static const horde_draw_list *cull(horde_view *view, horde_camera camera) {
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(view, &camera, &error));
    assert_valid(horde_view_validate(view));
    assert_valid(camera.full_detail ? NULL : horde_tree_validate(view->tree));
    return list;
}

static bool on_screen(const horde_camera *camera, const float point[3]) {
    const float *projection = camera->projection;
    float x = point[0] - camera->origin[0], y = point[1] - camera->origin[1], z = point[2] - camera->origin[2];
    float w = projection[11] * z + projection[15];
    return fabsf(x * projection[0]) < w && fabsf(y * projection[5]) < w &&
           fabsf(z * projection[10] + projection[14]) < w;
}

static void find_batches(const horde_draw_list *list, const horde_batch *batch_of[CHURN_COUNT]) {
    const uint32_t *groups = horde_crowd_get_table(list->crowd, HORDE_TABLE_GROUPS).texels;
    uint32_t next = 0, drawn = 0;
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        bool grouped = batch->level == HORDE_LEVEL_SPRITE_GROUPS;
        assert_int_equal(batch->first, next);
        assert_false(grouped && list->camera.ungrouped);
        for (; next < batch->first + batch->count; next++) {
            uint32_t entry = list->entries[next];
            for (uint32_t place = grouped ? entry - entry % HORDE_GROUP_SIZE : entry; place <= entry;
                 place++, drawn++) {
                uint32_t row = grouped ? groups[place] : place;
                assert_int_equal(horde_crowd_get_id(list->crowd, row), everyone.ids[row]);
                assert_null(batch_of[row]);
                batch_of[row] = batch;
            }
        }
    }
    assert_int_equal(next, list->entry_count);
    assert_int_equal(drawn, list->drawn);
}

/* Returns how many have a vertex on the screen. */
static uint32_t check_list(const horde_draw_list *list, uint32_t vertex_count) {
    const horde_batch *batch_of[CHURN_COUNT] = {0};
    uint32_t seen = 0;
    find_batches(list, batch_of);
    for (int i = 0; i < CHURN_COUNT; i++) {
        float posed[CHURN_MAX_VERTICES][3], scale[3];
        assert_ok(horde_crowd_pose(everyone.crowd, everyone.ids[i], posed[0], &error));
        assert_ok(horde_crowd_get(everyone.crowd, everyone.ids[i], HORDE_SCALE, scale, &error));
        bool visible = false;
        for (uint32_t vertex = 0; vertex < vertex_count && !visible; vertex++) {
            visible = on_screen(&list->camera, posed[vertex]);
        }
        seen += visible;
        require(batch_of[i] || !visible);
        if (batch_of[i] && batch_of[i]->level < HORDE_LEVEL_SPRITE_GROUPS) {
            assert_int_equal(batch_of[i]->mirrored, scale[0] * scale[1] * scale[2] < 0);
        }
    }
    return seen;
}

static void nothing_on_screen_is_left_out(void **state) {
    fixture *self = *state;
    everyone = (churn){.crowd = self->crowd, .reach = 60};
    churn_spawn(&everyone);
    horde_view *view = horde_view_create(self->crowd, NULL);
    horde_sprites *sprites = horde_sprites_create(self->asset, &(horde_sprites_desc){.max_resolution = 16}, NULL);
    uint32_t seen = 0, listed = 0;
    for (int round = 0; round < 24; round++) {
        assert_ok(horde_crowd_set_asset(self->crowd, self->asset, round % 2 ? sprites : NULL, &error));
        churn_step(&everyone);
        horde_camera camera =
            camera_at(random_spawn(&everyone.random, 50).transform.position, round % 3 ? 0.0F : 30.0F);
        camera.height = random_between(&everyone.random, 30, 600);
        camera.ungrouped = round % 4 == 1;
        const horde_draw_list *list = cull(view, camera);
        seen += check_list(list, horde_asset_get_info(self->asset)->animated_vertex_count);
        listed += list->drawn;
    }
    assert_in_range(listed, seen, 2 * seen);
    horde_camera all = camera_at((float[3]){0}, 0);
    all.full_detail = true;
    check_list(cull(view, all), 0);
    assert_int_equal(cull(view, all)->drawn, CHURN_COUNT);
    horde_view_destroy(view);
    horde_sprites_destroy(sprites);
}

static uint32_t level_from(horde_view *view, float distance, float quality, bool shadow) {
    horde_camera camera = camera_at((float[]){0, 1, distance}, 0);
    camera.quality = quality;
    camera.shadow = shadow;
    camera.ungrouped = true;
    const horde_draw_list *list = cull(view, camera);
    require(list->batch_count == 1);
    return list->batches[0].level;
}

static void levels_follow_the_error_in_pixels_without_flicker(void **state) {
    fixture *self = *state;
    const horde_asset_info *info = horde_asset_get_info(self->asset);
    spawn_one(self->crowd, (horde_spawn_desc){0});
    horde_view *view = horde_view_create(self->crowd, NULL);
    uint32_t level = 0;
    for (int step = 0; step < 700; step++) {
        float distance = powf(1.01F, (float)step) + 0.5F;
        uint32_t next = level_from(view, distance, 0, false);
        assert_true(next >= level);
        assert_true(info->levels[next].error / 100 * info->size * 500 / distance <= 2.5F);
        if (next != level) {
            assert_int_equal(level_from(view, distance * 0.95F, 0, false), next);
            assert_true(level_from(view, distance, 2, false) < next);
            assert_true(level_from(view, distance * 0.7F, 0, true) >= next);
        }
        level = next;
    }
    assert_int_equal(level, info->level_count - 1);
    horde_view_destroy(view);
}

/* Each of these changes the matrices and leaves the picture as it was, or upside down. */
static void use_convention(horde_camera *camera, int convention) {
    float *projection = camera->projection;
    switch (convention) {
    case 0: /* depth from 0 to 1 */
    case 1: /* and reversed */
        for (int column = 0; column < 16; column += 4) {
            projection[column + 2] = (projection[column + 3] + projection[column + 2] * (convention ? -1.0F : 1)) / 2;
        }
        break;
    case 2: /* Y down */
        projection[5] = -projection[5];
        break;
    case 3: /* an eye that looks along +Z */
    case 4: /* a view that stretches one axis */
    case 5:
    case 6: {
        int axis = convention == 3 ? 2 : convention - 4;
        float stretch = convention == 3 ? -1 : 8;
        for (int i = 0; i < 4; i++) {
            camera->view[i * 4 + axis] *= stretch;
            projection[axis * 4 + i] /= stretch;
        }
        break;
    }
    default: /* a projection that is a multiple of the usual one */
        for (int i = 0; i < 16; i++) {
            projection[i] *= 4;
        }
    }
}

static void other_conventions_give_the_same_list(void **state) {
    everyone = (churn){.crowd = crowd_of(state), .reach = 300};
    churn_spawn(&everyone);
    for (int trial = 0; trial < 16; trial++) {
        horde_view *views[2] = {horde_view_create(everyone.crowd, NULL), horde_view_create(everyone.crowd, NULL)};
        horde_camera camera = camera_at((float[]){0, 0, 300}, trial % 2 ? 100.0F : 0);
        camera.view[12] = 20;
        camera.view[14] = -10;
        const horde_draw_list *usual = cull(views[0], camera);
        use_convention(&camera, trial / 2);
        const horde_draw_list *other = cull(views[1], camera);
        assert_true(usual->drawn > 0);
        assert_int_equal(other->batch_count, usual->batch_count);
        assert_memory_equal(other->batches, usual->batches, usual->batch_count * sizeof *usual->batches);
        /* The eye, for sprites. Nothing tells which way an orthographic camera that looks along +Z is facing. */
        float eyes[2][4];
        memcpy(eyes[0], usual->constants[3], sizeof *eyes);
        memcpy(eyes[1], other->constants[3], sizeof *eyes);
        for (int i = 0; i < 4 && trial != 7; i++) {
            assert_near(eyes[1][i], eyes[0][i], 1e-4);
        }
        horde_view_destroy(views[0]);
        horde_view_destroy(views[1]);
    }
}

static void bullets_and_giants_far_from_the_origin_stay_in_view(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_view *view = horde_view_create(crowd, NULL);
    horde_spawn_desc desc = {.transform.position = {10000, 0, 10000}, .play.clip = PUPPET_STILL};
    horde_id giant = spawn_one(crowd, desc);
    horde_camera above = camera_at((float[]){10000, 100, 10050}, 4);
    assert_int_equal(cull(view, above)->drawn, 0);
    set_one(crowd, giant, HORDE_SCALE, (float[]){1, 60, 1});
    assert_int_equal(cull(view, above)->drawn, 1);
    assert_ok(horde_crowd_remove(crowd, giant, &error));
    desc.velocity[0] = 3e5F;
    horde_id bullet = spawn_one(crowd, desc);
    for (int step = 0; step < 200; step++) {
        advance_by(crowd, step < 100 ? 1e-6 : 1e-3);
        float at[3] = {get_one(crowd, bullet, HORDE_POSITION, 0), 0, 10000};
        size_t count;
        assert_ok(horde_crowd_within(crowd, at, 0.1F, NULL, NULL, 0, &count, &error));
        assert_int_equal(count, 1);
        assert_int_equal(cull(view, camera_at((float[]){at[0], 1, 10005}, 1))->drawn, 1);
    }
    horde_view_destroy(view);
}

static void sprites_are_never_magnified(void **state) {
    fixture *self = *state;
    horde_sprites *sprites = horde_sprites_create(self->asset, &(horde_sprites_desc){.max_resolution = 16}, NULL);
    assert_ok(horde_crowd_set_asset(self->crowd, self->asset, sprites, &error));
    spawn_one(self->crowd, (horde_spawn_desc){.transform.scale = {1, 3, 1}});
    horde_view *view = horde_view_create(self->crowd, NULL);
    float one_to_one = 3 * horde_sprites_get_info(sprites)->texel_size * 500;
    assert_int_equal(level_from(view, one_to_one * 1.5F, 1e-3F, true), HORDE_LEVEL_SPRITE);
    /* Its position is far enough, and its nearest part is not. */
    assert_int_not_equal(level_from(view, one_to_one + 2, 1e-3F, true), HORDE_LEVEL_SPRITE);
    horde_view_destroy(view);
    horde_sprites_destroy(sprites);
}

static void the_hosts_threads_give_the_same_list(void **state) {
    fixture *self = *state;
    horde_crowd *crowds[2] = {self->crowd, horde_crowd_create(self->asset, NULL, NULL)};
    horde_view *views[2];
    const horde_draw_list *lists[2];
    for (int i = 0; i < 2; i++) {
        test_random random = {3};
        for (int count = 0; count < 30000; count++) {
            spawn_one(crowds[i], random_spawn(&random, 100));
        }
        views[i] = horde_view_create(crowds[i], NULL);
        lists[i] = cull(views[i], camera_at((float[]){0, 2, 90}, 0));
    }
    assert_true(self->counts.parallel_calls > 0);
    assert_int_equal(lists[0]->entry_count, lists[1]->entry_count);
    assert_memory_equal(lists[0]->entries, lists[1]->entries, lists[0]->entry_count * sizeof(uint32_t));
    horde_view_destroy(views[0]);
    horde_view_destroy(views[1]);
    horde_crowd_destroy(crowds[1]);
}

static void a_camera_that_was_not_filled_in_is_named(void **state) {
    horde_view *view = horde_view_create(crowd_of(state), NULL);
    horde_camera camera = camera_at((float[3]){0}, 0);
    camera.quality = -1;
    assert_refused(horde_view_cull(view, &camera, &error), HORDE_ERROR_ARGUMENT, "quality");
    camera.height = 0;
    assert_refused(horde_view_cull(view, &camera, &error), HORDE_ERROR_ARGUMENT, "height");
    assert_refused(horde_view_cull(view, &(horde_camera){.height = 1}, &error), HORDE_ERROR_ARGUMENT, "projection");
    horde_view_destroy(view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(nothing_on_screen_is_left_out),
        crowd_test(levels_follow_the_error_in_pixels_without_flicker),
        crowd_test(other_conventions_give_the_same_list),
        crowd_test(bullets_and_giants_far_from_the_origin_stay_in_view),
        crowd_test(sprites_are_never_magnified),
        crowd_test(the_hosts_threads_give_the_same_list),
        crowd_test(a_camera_that_was_not_filled_in_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
