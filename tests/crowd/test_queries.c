/* Radius, nearest and ray queries, against a look at every instance. */
#include "crowd/churn.h"

#include "crowd/crowd.h"

static churn everyone;

static bool accept_even(void *context, horde_id id, uint64_t user) {
    assert_int_equal(((const churn *)context)->ids[user], id);
    return user % 2 == 0;
}

static void check_nearby(const float center[3], float radius, const horde_filter *filter) {
    static float positions[CHURN_COUNT][3];
    static horde_id found[CHURN_COUNT];
    bool listed[CHURN_COUNT] = {0};
    size_t count = 0;
    horde_crowd *crowd = everyone.crowd;
    assert_ok(horde_crowd_within(crowd, center, radius, filter, found, CHURN_COUNT, &count, &error));
    for (size_t i = 0; i < count; i++) {
        uint64_t index = instance_of(crowd, found[i]).user;
        assert_true(i == 0 || found[i] > found[i - 1]);
        listed[index] = true;
    }
    horde_id lowest[20];
    assert_ok(horde_crowd_within(crowd, center, radius, filter, lowest, 20, &count, &error));
    assert_memory_equal(lowest, found, (count < 20 ? count : 20) * sizeof *found);
    assert_ok(horde_crowd_get_many(crowd, everyone.ids, CHURN_COUNT, HORDE_POSITION, positions, 12, &error));
    double nearest = INFINITY;
    for (int i = 0; i < CHURN_COUNT; i++) {
        const float *at = positions[i];
        double distance =
            filter && i % 2 ? INFINITY : hypotf(hypotf(at[0] - center[0], at[1] - center[1]), at[2] - center[2]);
        assert_true(listed[i] == (distance <= radius) || fabs(distance - radius) < 1e-4);
        nearest = fmin(nearest, distance);
    }
    horde_hit hit;
    assert_ok(horde_crowd_nearest(crowd, center, INFINITY, filter, &hit, &error));
    assert_near(hit.distance, nearest, 1e-4 + nearest * 1e-6);
    assert_memory_equal(hit.position, positions[instance_of(crowd, hit.id).user], sizeof hit.position);
    assert_ok(horde_crowd_nearest(crowd, center, (float)nearest * 0.99F, filter, &hit, &error));
    assert_int_equal(hit.id, 0);
}

static void nearby_queries_miss_nobody(void **state) {
    everyone = (churn){.crowd = crowd_of(state), .reach = 40};
    churn_spawn(&everyone);
    horde_filter even = {accept_even, &everyone};
    for (int round = 0; round < 150; round++) {
        /* The crowd packs together and then scatters, so cells split and merge on the way. */
        everyone.reach = round < 30 ? 40.0F : round < 110 ? 2.0F : 3000.0F;
        churn_step(&everyone);
        horde_spawn_desc where = random_spawn(&everyone.random, round % 10 ? everyone.reach : 1e5F);
        check_nearby(where.transform.position, random_between(&everyone.random, 0, round % 7 ? 15 : 500),
                     round % 3 ? NULL : &even);
        assert_valid(horde_tree_validate(&everyone.crowd->tree));
    }
}

/* Straight down from `from`: the highest point of the pose over it, by signed areas on the ground plane. */
static double height_under(const horde_asset_info *info, float (*posed)[3], const float from[3]) {
    double highest = -INFINITY;
    for (const horde_part *part = info->parts; part < info->parts + info->levels[0].part_count; part++) {
        for (uint32_t first = 0; first < part->index_count; first += 3) {
            const uint32_t *corners = &info->indices[part->first_depth_index + first];
            double areas[3], total = 0, height = 0;
            for (int i = 0; i < 3; i++) {
                const float *a = posed[corners[(i + 1) % 3]], *b = posed[corners[(i + 2) % 3]];
                areas[i] = (double)(a[0] - from[0]) * (b[2] - from[2]) - (double)(b[0] - from[0]) * (a[2] - from[2]);
                total += areas[i];
                height += areas[i] * posed[corners[i]][1];
            }
            if (areas[0] / total >= 0 && areas[1] / total >= 0 && areas[2] / total >= 0) {
                highest = fmax(highest, height / total);
            }
        }
    }
    return highest;
}

static void a_ray_from_above_hits_the_highest_triangle(void **state) {
    const horde_asset_info *info = horde_asset_get_info(((fixture *)*state)->asset);
    require(info->animated_vertex_count <= CHURN_MAX_VERTICES);
    everyone = (churn){.crowd = crowd_of(state), .reach = 15};
    churn_spawn(&everyone);
    int hits = 0;
    for (int round = 0; round < 30; round++) {
        churn_step(&everyone);
        float from[3] = {random_between(&everyone.random, -12, 12), 500, random_between(&everyone.random, -12, 12)};
        double highest = -INFINITY;
        for (int i = 0; i < CHURN_COUNT; i++) {
            float posed[CHURN_MAX_VERTICES][3];
            assert_ok(horde_crowd_pose(everyone.crowd, everyone.ids[i], posed[0], &error));
            highest = fmax(highest, height_under(info, posed, from));
        }
        horde_hit hit;
        assert_ok(horde_crowd_pick(everyone.crowd, from, (float[]){0, -7, 0}, INFINITY, NULL, &hit, &error));
        assert_int_equal(hit.id != 0, highest > -INFINITY);
        if (hit.id) {
            hits++;
            assert_near(hit.position[1], highest, 0.01);
            assert_near(hit.distance, 500 - highest, 0.01);
            assert_true(hit.normal[1] > 0);
        }
    }
    assert_in_range(hits, 8, 29);
}

static bool accept_one(void *context, horde_id id, uint64_t user) {
    (void)user;
    return id == *(const horde_id *)context;
}

static void a_level_ray_hits_the_first_in_its_way(void **state) {
    everyone = (churn){.crowd = crowd_of(state), .reach = 100};
    churn_spawn(&everyone);
    int far_hits = 0;
    for (int round = 0; round < 12; round++) {
        churn_step(&everyone);
        float from[3] = {-130, 1, random_between(&everyone.random, -60, 60)};
        float direction[3] = {1, 0, random_between(&everyone.random, -0.3F, 0.3F)};
        horde_hit hit, alone, first = {.distance = INFINITY};
        assert_ok(horde_crowd_pick(everyone.crowd, from, direction, INFINITY, NULL, &hit, &error));
        for (int i = 0; i < CHURN_COUNT; i++) {
            /* From just before the instance, where the index has next to no say. */
            float skipped = get_one(everyone.crowd, everyone.ids[i], HORDE_POSITION, 0) - 8 - from[0];
            float close[3] = {from[0] + fmaxf(skipped, 0), 1, from[2] + direction[2] * fmaxf(skipped, 0)};
            horde_filter only = {accept_one, &everyone.ids[i]};
            assert_ok(horde_crowd_pick(everyone.crowd, close, direction, 20, &only, &alone, &error));
            alone.distance = alone.position[0];
            first = alone.id && alone.distance < first.distance ? alone : first;
        }
        assert_int_equal(hit.id, first.id);
        far_hits += hit.distance > 50;
    }
    assert_true(far_hits > 3);
}

static void a_corpse_is_hit_where_it_lies(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id id = spawn_one(crowd, (horde_spawn_desc){.play.clip = PUPPET_DIE});
    const float stood[3] = {0, 1, 9}, lies[3] = {3, 0.1F, 9}, forwards[3] = {0, 0, -1};
    horde_hit hit;
    for (int dead = 0; dead < 2; dead++) {
        assert_ok(horde_crowd_pick(crowd, dead ? stood : lies, forwards, 100, NULL, &hit, &error));
        assert_int_equal(hit.id, 0);
        assert_ok(horde_crowd_pick(crowd, dead ? lies : stood, forwards, 100, NULL, &hit, &error));
        assert_int_equal(hit.id, id);
        assert_near(hit.distance, 8.75, 1e-3);
        advance_by(crowd, 3600);
    }
    assert_ok(horde_crowd_pick(crowd, lies, forwards, 8.7F, NULL, &hit, &error));
    assert_int_equal(hit.id, 0);
}

static void an_empty_crowd_and_a_stack_answer_too(void **state) {
    horde_crowd *crowd = crowd_of(state);
    const float origin[3] = {0}, up[3] = {0, 1, 0};
    horde_hit hit;
    horde_id first;
    size_t count;
    assert_ok(horde_crowd_nearest(crowd, origin, INFINITY, NULL, &hit, &error));
    assert_int_equal(hit.id, 0);
    assert_ok(horde_crowd_pick(crowd, origin, up, INFINITY, NULL, &hit, &error));
    assert_int_equal(hit.id, 0);
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 2000, 0, NULL, &error));
    spawn_one(crowd, (horde_spawn_desc){.transform.position = {1e12F}, .velocity = {0, 0, -1e12F}});
    advance_by(crowd, 1e8);
    assert_ok(horde_crowd_within(crowd, origin, 0, NULL, &first, 1, &count, &error));
    assert_int_equal(count, 2000);
}

static void ties_go_to_the_lower_id(void **state) {
    horde_crowd *crowd = crowd_of(state);
    horde_id ids[1000];
    horde_hit hit;
    assert_ok(horde_crowd_spawn_many(crowd, NULL, 1000, 0, ids, &error));
    for (int i = 0; i < 30; i++) {
        assert_ok(horde_crowd_nearest(crowd, (float[]){5, 0, 0}, 5, NULL, &hit, &error));
        assert_int_equal(hit.id, ids[i]);
        assert_ok(horde_crowd_pick(crowd, (float[]){0, 0.5F, 9}, (float[]){0, 0, -1}, 99, NULL, &hit, &error));
        assert_int_equal(hit.id, ids[i]);
        /* Its slot stays the lowest, but its next id is higher than any. */
        assert_ok(horde_crowd_remove(crowd, ids[i], &error));
        spawn_one(crowd, (horde_spawn_desc){0});
    }
}

static void a_pick_in_a_stack_finds_what_picking_each_alone_finds(void **state) {
    enum {
        COUNT = 600
    };
    horde_crowd *crowd = crowd_of(state);
    horde_id ids[COUNT];
    test_random random = {4};
    for (int i = 0; i < COUNT; i++) {
        horde_play_desc play = {.clip = random_below(&random, 3), .phase = random_between(&random, 0, 1)};
        ids[i] = spawn_one(crowd, (horde_spawn_desc){.yaw = i % 20 ? 0.3F : (float)i, .play = play});
    }
    for (int round = 0; round < 40; round++) {
        float from[3] = {random_between(&random, -0.7F, 0.7F), random_between(&random, 0, 2), round % 2 ? 9 : -9};
        float direction[3] = {random_between(&random, -0.02F, 0.02F), 0, -from[2] / 9};
        horde_hit hit, alone, first = {0};
        for (int i = 0; i < COUNT; i++) {
            assert_ok(
                horde_crowd_pick(crowd, from, direction, 99, &(horde_filter){accept_one, &ids[i]}, &alone, &error));
            first = alone.id && (!first.id || alone.distance < first.distance) ? alone : first;
        }
        assert_ok(horde_crowd_pick(crowd, from, direction, 99, NULL, &hit, &error));
        assert_true(hit.id == first.id && hit.distance == first.distance && hit.triangle == first.triangle);
    }
}

static void a_query_may_start_from_the_hit_that_it_replaces(void **state) {
    horde_crowd *crowd = crowd_of(state);
    spawn_one(crowd, (horde_spawn_desc){0});
    horde_id far = spawn_one(crowd, (horde_spawn_desc){.transform.position = {50}});
    horde_hit hit = {.position = {50, 1, 9}, .normal = {0, 0, -1}};
    assert_ok(horde_crowd_pick(crowd, hit.position, hit.normal, 100, NULL, &hit, &error));
    assert_int_equal(hit.id, far);
    assert_ok(horde_crowd_nearest(crowd, hit.position, 100, NULL, &hit, &error));
    assert_int_equal(hit.id, far);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(nearby_queries_miss_nobody),
        crowd_test(a_ray_from_above_hits_the_highest_triangle),
        crowd_test(a_level_ray_hits_the_first_in_its_way),
        crowd_test(a_corpse_is_hit_where_it_lies),
        crowd_test(a_query_may_start_from_the_hit_that_it_replaces),
        crowd_test(ties_go_to_the_lower_id),
        crowd_test(a_pick_in_a_stack_finds_what_picking_each_alone_finds),
        crowd_test(an_empty_crowd_and_a_stack_answer_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
