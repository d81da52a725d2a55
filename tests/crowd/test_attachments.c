/* Attachments on the CPU: against a model, and what they cost. */
#include "crowd/crowd.h"
#include "crowd/fixture.h"
#include "support/family.h"

enum {
    MOST_VERTICES = 256
};

static void check_attachment(const family *self, int member) {
    const family_member *own = &self->members[member];
    horde_attachment found;
    uint32_t layers;
    assert_ok(horde_crowd_get_attachment(self->crowds[member % FAMILY_CROWDS], own->id, &found, &error));
    assert_ok(horde_crowd_get(self->crowds[member % FAMILY_CROWDS], own->id, HORDE_LAYERS, &layers, &error));
    assert_int_equal(layers, own->layers);
    if (own->parent == FAMILY_NOBODY) {
        assert_true(!found.crowd && !found.id && found.socket == HORDE_NONE);
        return;
    }
    assert_ptr_equal(found.crowd, self->crowds[own->parent % FAMILY_CROWDS]);
    assert_int_equal(found.id, self->members[own->parent].id);
    assert_string_equal(horde_asset_get_socket_name(found.crowd->info.asset, found.socket), own->socket);
    assert_memory_equal(found.offset.position, own->offset.position, sizeof found.offset.position);
    assert_memory_equal(found.offset.scale, own->offset.scale, sizeof found.offset.scale);
}

static bool is_member(void *context, horde_id id, uint64_t user) {
    (void)user;
    return id == *(const horde_id *)context;
}

static bool is_listed(const horde_draw_list *list, horde_id id, bool *mirrored) {
    for (const horde_batch *batch = list->batches; batch < list->batches + list->batch_count; batch++) {
        for (uint32_t entry = batch->first; entry < batch->first + batch->count; entry++) {
            if (horde_crowd_get_id(list->crowd, list->entries[entry]) == id) {
                *mirrored = batch->mirrored;
                return true;
            }
        }
    }
    return false;
}

/* Searches as narrow as can be must find the member, unless it is hidden. */
static void check_searches(family *self, int member, float posed[][3], const horde_affine *matrix) {
    horde_crowd *crowd = self->crowds[member % FAMILY_CROWDS];
    horde_id id = self->members[member].id, expected = family_hidden(self, member) ? 0 : id;
    horde_filter only = {is_member, &id};
    float position[3];
    size_t count;
    horde_hit hit;
    assert_ok(horde_crowd_get(crowd, id, HORDE_POSITION, position, &error));
    assert_ok(horde_crowd_within(crowd, position, 0, &only, NULL, 0, &count, &error));
    assert_int_equal(count, expected != 0);
    horde_query_desc box = {.shape = HORDE_QUERY_BOX, .filter = only};
    for (int axis = 0; axis < 3; axis++) {
        box.box.min[axis] = position[axis] - 0.01F;
        box.box.max[axis] = position[axis] + 0.01F;
    }
    assert_ok(horde_crowd_find_all(crowd, &box, NULL, 0, &count, &error));
    assert_int_equal(count, expected != 0);
    assert_ok(horde_crowd_nearest(crowd, (float[3]){0}, INFINITY, &only, &hit, &error));
    assert_int_equal(hit.id, expected);
    assert_near(hit.distance, expected ? horde_length(position) : 0, 1e-4);
    assert_valid(horde_tree_validate(&crowd->tree));

    const horde_asset_info *info = &crowd->info.asset->info;
    const uint32_t *corners = &info->indices[info->parts[0].first_depth_index];
    corners += 3 * (size_t)random_below(&self->random, info->parts[0].index_count / 3);
    float sides[2][3], normal[3], origin[3];
    horde_subtract(posed[corners[1]], posed[corners[0]], sides[0]);
    horde_subtract(posed[corners[2]], posed[corners[0]], sides[1]);
    horde_cross(sides[0], sides[1], normal);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(position[axis], matrix->rows[axis][3], 5e-3);
        origin[axis] = posed[corners[0]][axis] + (sides[0][axis] + sides[1][axis]) / 3 -
                       0.01F * normal[axis] / horde_length(normal);
    }
    assert_ok(horde_crowd_pick(crowd, origin, normal, 0.02F, &only, &hit, &error));
    assert_int_equal(hit.id, expected);

    horde_view *view;
    const horde_draw_list *list;
    horde_camera camera = camera_at((float[]){origin[0], origin[1], origin[2] + 5}, 0.05F);
    bool mirrored = false;
    assert_made(view = horde_view_create(crowd, &error));
    assert_made(list = horde_view_cull(view, &camera, &error));
    assert_int_equal(is_listed(list, id, &mirrored), expected != 0);
    horde_cross(matrix->rows[0], matrix->rows[1], normal);
    assert_int_equal(mirrored, expected && horde_dot(normal, matrix->rows[2]) < 0);
    horde_view_destroy(view);
}

static void check_member(family *self, int member) {
    horde_crowd *crowd = self->crowds[member % FAMILY_CROWDS];
    float posed[MOST_VERTICES][3], own[MOST_VERTICES][3];
    uint32_t count = crowd->info.asset->info.animated_vertex_count;
    require(count <= MOST_VERTICES);
    assert_ok(horde_crowd_pose(crowd, self->members[member].id, posed[0], &error));
    assert_ok(horde_crowd_pose(self->twins[member % FAMILY_CROWDS], self->members[member].twin, own[0], &error));
    horde_affine matrix = family_matrix(self, member);
    for (uint32_t i = 0; i < 3 * count; i++) {
        assert_near(posed[i / 3][i % 3], horde_dot(matrix.rows[i % 3], own[i / 3]) + matrix.rows[i % 3][3], 5e-3);
    }
    check_attachment(self, member);
    check_searches(self, member, posed, &matrix);
}

static void run_model(uint64_t seed, bool starved, int deepest[HORDE_MAX_ATTACHMENT_DEPTH + 1]) {
    family self = {.starved = starved};
    family_open(&self, seed);
    for (int round = 0; round < 600; round++) {
        for (uint32_t steps = 1 + random_below(&self.random, 6); steps > 0; steps--) {
            family_step(&self);
        }
        int member = (int)random_below(&self.random, FAMILY_MEMBERS);
        if (round % 40 == 39) {
            family_replace_crowd(&self, member % FAMILY_CROWDS);
        }
        if (starved) {
            self.counts.fail_at = self.counts.allocations + 1 + random_below(&self.random, 3);
            self.out_of_memory += horde_update_index(self.crowds[member % FAMILY_CROWDS], NULL) != HORDE_OK;
            self.counts.fail_at = 0;
        }
        for (int i = 0; i < 4; i++) {
            deepest[family_depth(&self, (member + i) % FAMILY_MEMBERS)]++;
            check_member(&self, (member + i) % FAMILY_MEMBERS);
            assert_valid(horde_crowd_validate(self.crowds[i % FAMILY_CROWDS]));
        }
    }
    assert_true(self.cycles > 0 && self.too_deep > 0 && (self.out_of_memory > 20) == starved);
    family_close(&self);
}

static void random_calls_match_the_model_with_and_without_memory(void **state) {
    (void)state;
    int checked[HORDE_MAX_ATTACHMENT_DEPTH + 1] = {0};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        run_model(seed, seed > 2, checked);
    }
    assert_true(checked[HORDE_MAX_ATTACHMENT_DEPTH] > 50);
}

static void bad_calls_name_their_cause(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id ids[HORDE_MAX_ATTACHMENT_DEPTH + 4], last = HORDE_MAX_ATTACHMENT_DEPTH;
    size_t count = sizeof ids / sizeof *ids;
    assert_ok(horde_crowd_spawn_many(crowd, NULL, count, 0, ids, &error));
    assert_refused(horde_crowd_attach(crowd, ids[0], 0, crowd, ids[0], &error), HORDE_ERROR_ARGUMENT, "cycle");
    assert_refused(horde_crowd_attach(crowd, ids[0], 1, crowd, ids[1], &error), HORDE_ERROR_ARGUMENT, "no such socket");
    assert_refused(horde_crowd_attach(crowd, ids[0], 0, NULL, ids[1], &error), HORDE_ERROR_ARGUMENT, "child's crowd");
    assert_refused(horde_crowd_attach(crowd, ids[0], 0, crowd, 7, &error), HORDE_ERROR_STALE_ID, "stale");
    assert_refused(horde_crowd_detach(crowd, 7, &error), HORDE_ERROR_STALE_ID, "stale");
    assert_refused(horde_crowd_get_attachment(crowd, ids[0], NULL, &error), HORDE_ERROR_ARGUMENT, "NULL");
    assert_refused(horde_crowd_attach_many(crowd, ids, 2, 0, crowd, (horde_id[]){ids[2], ids[2]}, &error),
                   HORDE_ERROR_ARGUMENT, "twice");
    horde_id ring[sizeof ids / sizeof *ids];
    for (size_t i = 0; i < count; i++) {
        ring[i] = ids[(i + 1) % count];
    }
    assert_refused(horde_crowd_attach_many(crowd, ids, count, 0, crowd, ring, &error), HORDE_ERROR_ARGUMENT, "cycle");
    assert_ok(horde_crowd_attach_many(crowd, ids, last, 0, crowd, ids + 1, &error));
    assert_near(get_one(crowd, ids[last], HORDE_POSITION, 1), 2.0 * HORDE_MAX_ATTACHMENT_DEPTH, 1e-5);
    assert_refused(horde_crowd_attach(crowd, ids[last], 0, crowd, ids[last + 1], &error), HORDE_ERROR_LIMIT, "4 deep");
    assert_refused(horde_crowd_attach(crowd, ids[last + 1], 0, crowd, ids[0], &error), HORDE_ERROR_LIMIT, "4 deep");
    assert_refused(horde_crowd_set(crowd, ids[1], HORDE_VELOCITY, (float[3]){1}, &error), HORDE_ERROR_ARGUMENT,
                   "attached");
}

/* Even with a scale of 0 along one or two axes, which leaves the rotation to be found from the others. */
static void a_detached_instance_keeps_its_pose_and_stops(void **state) {
    horde_crowd *crowd = crowd_of(state);
    test_random random = {3};
    for (uint32_t round = 0; round < 200; round++) {
        horde_spawn_desc parent = random_spawn(&random, 5), child = random_spawn(&random, 1);
        parent.transform.scale[2] = parent.transform.scale[1] = fabsf(parent.transform.scale[0]);
        for (int axis = 0; axis < 3; axis++) {
            child.transform.rotation[axis] = random_between(&random, -3, 3);
            child.transform.scale[axis] *= round % 7 >> axis & 1 ? 0.0F : 1.0F;
        }
        horde_id ids[2] = {spawn_one(crowd, parent), spawn_one(crowd, child)};
        float before[16], after[16];
        assert_ok(horde_crowd_attach(crowd, ids[0], 0, crowd, ids[1], &error));
        assert_ok(horde_crowd_set(crowd, ids[1], HORDE_TRANSFORM, &child.transform, &error));
        advance_by(crowd, 0.3);
        assert_near(get_one(crowd, ids[1], HORDE_VELOCITY, 0), parent.velocity[0], 0);
        assert_ok(horde_crowd_socket(crowd, ids[1], 0, before, &error));
        assert_ok(round % 2 ? horde_crowd_detach(crowd, ids[1], &error) : horde_crowd_remove(crowd, ids[0], &error));
        assert_ok(horde_crowd_socket(crowd, ids[1], 0, after, &error));
        for (int i = 0; i < 16; i++) {
            assert_near(after[i], before[i], 2e-3);
        }
        assert_near(get_one(crowd, ids[1], HORDE_VELOCITY, 0), 0, 0);
    }
}

static void the_largest_scales_stay_finite(void **state) {
    horde_crowd *crowd = crowd_of(state);
    const float most = HORDE_MAX_MAGNITUDE;
    horde_id ids[HORDE_MAX_ATTACHMENT_DEPTH + 1], last = HORDE_MAX_ATTACHMENT_DEPTH;
    horde_transform huge = {{most, most, most}, {1, 2, 3, 4}, {most, -most, most}};
    horde_hit hit;
    assert_ok(horde_crowd_spawn_many(crowd, NULL, last + 1, 0, ids, &error));
    assert_ok(horde_crowd_attach_many(crowd, ids, last, 0, crowd, ids + 1, &error));
    assert_ok(horde_crowd_set_many(crowd, ids, last + 1, HORDE_TRANSFORM, &huge, 0, &error));
    assert_ok(horde_crowd_pick(crowd, (float[3]){0}, (float[3]){1}, INFINITY, NULL, &hit, &error));
    assert_valid(horde_tree_validate(&crowd->tree));
    assert_ok(horde_crowd_detach(crowd, ids[last], &error));
    for (int i = 0; i < 10; i++) {
        assert_true(fabsf(get_one(crowd, ids[last], HORDE_TRANSFORM, i)) <= 2 * most);
    }
}

/* The texels that a renderer would upload. */
static uint32_t take_changes(horde_crowd *crowd, horde_cursor cursors[HORDE_CHANGING_TABLES]) {
    uint32_t texels = 0;
    assert_ok(horde_follow_parents(&crowd->playback, &error));
    for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
        horde_rows_view table = horde_changing_table(crowd, index);
        horde_cursor_attach(&cursors[index], table.changes);
        require(index == HORDE_TABLE_GROUPS || horde_cursor_reserve(&cursors[index], &crowd->memory, table.capacity));
        for (horde_range rows; index != HORDE_TABLE_GROUPS && horde_cursor_next(&cursors[index], table.count, &rows);) {
            texels += rows.count * table.row_texels;
        }
    }
    return texels;
}

/* The children's crowd is never advanced, and the index must follow them all the same. */
static void walking_parents_cost_their_children_no_upload_and_no_allocation(void **state) {
    enum {
        COUNT = 2000
    };
    fixture *scene = *state;
    static horde_id parents[COUNT], children[COUNT];
    horde_crowd *props;
    horde_cursor cursors[HORDE_CHANGING_TABLES] = {0};
    assert_made(
        props = horde_crowd_create(scene->asset, &(horde_crowd_desc){.host = counting_host(&scene->counts)}, &error));
    for (int i = 0; i < COUNT; i++) {
        parents[i] =
            spawn_one(scene->crowd, (horde_spawn_desc){.transform.position = {(float)i}, .velocity = {0, 0, 2}});
    }
    assert_ok(horde_crowd_spawn_many(props, NULL, COUNT, 0, children, &error));
    assert_ok(horde_crowd_attach_many(scene->crowd, parents, COUNT, 0, props, children, &error));
    assert_true(take_changes(props, cursors) > COUNT);
    size_t allocations = scene->counts.allocations;
    const uint32_t clocks = 1 + 4 * PUPPET_CLIP_COUNT;
    for (int frame = 0; frame < 20; frame++) {
        advance_by(scene->crowd, 0.1);
        assert_int_equal(take_changes(props, cursors), clocks);
    }
    set_one(scene->crowd, parents[7], HORDE_YAW, (float[]){1});
    assert_in_range(take_changes(props, cursors), 3, 8);
    assert_int_equal(scene->counts.allocations, allocations);

    for (int frame = 0; frame < 60; frame++) {
        horde_hit hit;
        advance_by(scene->crowd, frame < 50 ? 20 : 4000);
        float z = get_one(scene->crowd, parents[100], HORDE_POSITION, 2);
        assert_ok(horde_crowd_nearest(props, (float[]){100, 2, z}, 0.6F, NULL, &hit, &error));
        assert_int_equal(hit.id, children[100]);
        assert_valid(horde_tree_validate(&props->tree));
    }
    for (uint32_t index = 0; index < HORDE_CHANGING_TABLES; index++) {
        horde_cursor_release(&cursors[index], &props->memory);
    }
    horde_crowd_destroy(props);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_match_the_model_with_and_without_memory),
        crowd_test(bad_calls_name_their_cause),
        crowd_test(a_detached_instance_keeps_its_pose_and_stops),
        crowd_test(the_largest_scales_stay_finite),
        crowd_test(walking_parents_cost_their_children_no_upload_and_no_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
