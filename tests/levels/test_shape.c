/* The geometry of the levels, and the errors that they store. */
#include "bake/simplify/silhouette.h"
#include "figure.h"
#include "support/random.h"

#define TUBE_RADIUS 0.25f

static figure *straight_tube(void) {
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_TUBE, .columns = 8, .rows = 15, .radius = TUBE_RADIUS, .height = 4});
    return model;
}

/* A body, a head and four limbs that overlap and share no vertex. */
static figure *doll(void) {
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 14, 12, .radius = 0.4f, .height = 0.8f});
    figure_add(model, (figure_piece){FIGURE_BALL, 10, 8, {0, 1, 0}, .radius = 0.3f, .material = 1, .flat = true});
    for (int limb = 0; limb < 4; limb++) {
        float side = limb % 2 ? 1 : -1;
        figure_add(model, (figure_piece){FIGURE_BALL,
                                         8,
                                         8,
                                         {side * (limb < 2 ? 0.5f : 0.2f), limb < 2 ? 0 : -1.1f, 0},
                                         .radius = 0.14f,
                                         .height = 0.8f,
                                         .material = 2});
    }
    figure_bend(model, 5, 1, 4);
    return model;
}

static void a_tube_keeps_its_bend_at_a_quarter_of_the_triangles(void **state) {
    (void)state;
    figure *model = straight_tube();
    uint32_t quarter = model->mesh.triangle_count / 4;
    figure_simplify(model);
    figure_bend(model, 9, 1, 8);
    /* A level that knows only the straight pose cuts the corner. */
    assert_true(figure_judge(model, figure_level(model, quarter)).largest > TUBE_RADIUS * 0.6);
    figure_simplify(model);
    assert_in_range(figure_level(model, quarter)->triangle_count, quarter - 2, quarter);
    assert_true(figure_judge(model, figure_level(model, quarter)).largest < TUBE_RADIUS / 2);
    figure_destroy(model);
}

static void one_bent_frame_among_thousands_is_found(void **state) {
    (void)state;
    figure *model = straight_tube();
    figure_bend(model, 3000, 1237, 1237);
    figure_simplify(model);
    assert_true(figure_judge(model, figure_level(model, 60)).largest < TUBE_RADIUS / 2);
    figure_destroy(model);
}

static void stored_errors_are_true_and_the_silhouette_keeps_its_area(void **state) {
    (void)state;
    figure *model = doll();
    figure_simplify(model);
    assert_in_range(model->level_count, 5, HORDE_MAX_COARSE_LEVELS);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        figure_verdict verdict = figure_judge(model, level);
        assert_true(level->error >= 0.9 * verdict.largest_seen);
        assert_true(level->error <= 1.2 * verdict.largest);
        assert_near(verdict.coverage, 1, level->triangle_count > 100 ? 0.05 : 0.1);
    }
    figure_destroy(model);
}

static horde_source source_of(figure *model, horde_scratch *scratch) {
    static horde_work_limit unlimited = {.steps = UINT64_MAX};
    horde_source source = {.input = &model->input, .work_limit = &unlimited};
    require(horde_source_weld(&source, scratch) && horde_source_choose_poses(&source, scratch) &&
            horde_source_survey(&source, scratch));
    return source;
}

/* The level is the bare edges of a square's two triangles, so the farthest points are their incentres. */
static void a_distance_inside_a_large_triangle_is_found(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_CARD, 1, 1, .radius = 1, .height = 2});
    horde_scratch scratch = {0};
    horde_source source = source_of(model, &scratch);
    uint32_t edges[6][3];
    for (uint32_t corner = 0; corner < 6; corner++) {
        edges[corner][0] = edges[corner][1] = source.shape.corners[corner];
        edges[corner][2] = source.shape.corners[corner - corner % 3 + (corner + 1) % 3];
    }
    float distance = 0;
    require(
        horde_measure_shape(&source, &(horde_shape){.count = 6, .corners = edges[0]}, (const bool[6]){0}, &distance));
    assert_near(distance * source.size, 2 - sqrt(2), 0.04);
    horde_scratch_free(&scratch);
    figure_destroy(model);
}

static void edits_keep_the_mesh_valid(void **state) {
    (void)state;
    figure *model = doll();
    horde_scratch scratch = {0};
    horde_source source = source_of(model, &scratch);
    horde_surface surface;
    horde_silhouette *silhouette = horde_silhouette_create(&source, &scratch);
    require(silhouette && horde_surface_create(&surface, &source, &(horde_neighbors){0}, &scratch));
    for (uint32_t target = 400; target >= 25; target /= 4) {
        require(horde_surface_collapse(&surface, target) && !horde_surface_validate(&surface));
        require(horde_samples_reattach(&surface) && !horde_surface_validate(&surface));
        require(horde_surface_refine(&surface, silhouette) && !horde_surface_validate(&surface));
    }
    surface.valences[0]++;
    assert_non_null(horde_surface_validate(&surface));
    horde_scratch_free(&scratch);
    figure_destroy(model);
}

static void a_hidden_piece_adds_no_error(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 16, 12, .radius = 1});
    figure_add(model, (figure_piece){FIGURE_BALL, 8, 6, {0.4f, 0, 0}, .radius = 0.15f});
    figure_simplify(model);
    const horde_mesh *coarsest = figure_level(model, 36);
    figure_verdict verdict = figure_judge(model, coarsest);
    assert_true(verdict.largest > 1.2 * verdict.largest_seen);
    assert_near(coarsest->error, verdict.largest_seen, 0.1 * verdict.largest_seen);
    figure_destroy(model);
}

static void dozens_of_pieces_do_not_stall_it(void **state) {
    (void)state;
    figure *model = figure_create();
    test_random random = {1};
    model->materials[2].flags = HORDE_MATERIAL_DOUBLE_SIDED;
    for (uint32_t i = 0; i < 60; i++) {
        figure_piece piece = {(figure_form)(i % 3), 4, 3, .radius = 0.1f, .height = 0.2f, .material = i % 3,
                              .flat = i % 2};
        for (int axis = 0; axis < 3; axis++) {
            piece.centre[axis] = random_between(&random, -1, 1);
        }
        figure_add(model, piece);
    }
    figure_bend(model, 40, 1, 39);
    figure_simplify(model);
    assert_in_range(model->levels[model->level_count - 1].triangle_count, 20, 36);
    figure_destroy(model);
}

/* Random triangles over few vertices: repeated, degenerate, and many on one edge. */
static void any_topology_comes_down_to_a_few_triangles(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        figure *model = straight_tube();
        test_random random = {seed};
        for (uint32_t corner = 0; corner < 3 * model->mesh.triangle_count; corner++) {
            bool on_hub = seed % 2 && corner % 3 == 0;
            model->indices[corner] = on_hub ? 0 : random_below(&random, 6 + 15 * (uint32_t)seed);
        }
        figure_simplify(model);
        assert_in_range(figure_level(model, 36)->triangle_count, 8, 36);
        figure_destroy(model);
    }
}

/* Small triangles, apart or each with one corner at the origin, where no two have the same UV or normal. */
static figure *scattered_triangles(uint32_t count, bool on_hub) {
    figure *model = figure_create();
    test_random random = {3};
    for (uint32_t i = 0; i < 3 * count; i++) {
        bool is_hub = on_hub && i % 3 == 2;
        for (int axis = 0; axis < 3; axis++) {
            float step = model->normals[i][axis] = random_between(&random, -1, 1);
            model->rest[i][axis] = is_hub ? 0 : i % 3 ? model->rest[i - 1][axis] + step / 20 : step;
        }
        model->vertices[i] = (horde_vertex){.animated = i, .uv = {(float)i}};
        model->same_position[i] = is_hub ? 2 : i;
        model->indices[i] = i;
    }
    model->mesh.triangle_count = count;
    model->mesh.vertex_count = model->input.animated_vertex_count = 3 * count;
    return model;
}

static void a_cloud_of_triangles_and_a_crowded_vertex_come_down_too(void **state) {
    (void)state;
    for (int on_hub = 0; on_hub < 2; on_hub++) {
        figure *model = scattered_triangles(600, on_hub);
        figure_simplify(model);
        const horde_mesh *coarsest = figure_level(model, 36);
        assert_true(coarsest->error >= 0.9 * figure_judge(model, coarsest).largest_seen);
        figure_destroy(model);
    }
}

static void work_beyond_the_limit_is_refused(void **state) {
    (void)state;
    figure *model = scattered_triangles(200, true);
    horde_work_limit work_limit = {.steps = UINT64_MAX};
    model->input.work_limit = &work_limit;
    figure_simplify(model);
    uint64_t needed = work_limit.spent;
    for (uint64_t quarters = 0; quarters <= 4; quarters++) {
        work_limit.spent = 0;
        work_limit.steps = needed * quarters / 4;
        assert_int_equal(figure_try(model, NULL), quarters < 4 ? HORDE_ERROR_LIMIT : HORDE_OK);
        assert_int_equal(model->level_count > 0, quarters == 4);
    }
    figure_destroy(model);
}

static void the_units_do_not_matter(void **state) {
    (void)state;
    figure *model = straight_tube();
    figure_simplify(model);
    float error = figure_level(model, 30)->error;
    for (uint32_t i = 0; i < 3 * model->mesh.vertex_count; i++) {
        model->rest[i / 3][i % 3] /= 65536;
    }
    figure_simplify(model);
    assert_near(figure_level(model, 30)->error * 65536, error, error * 1e-3);
    memset(model->rest, 0, sizeof model->rest);
    figure_simplify(model);
    assert_near(figure_level(model, 36)->error, 0, 1e-12);
    figure_destroy(model);
}

static void a_tiny_mesh_gets_no_levels(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_TUBE, 4, 3, .radius = 1, .height = 1});
    figure_simplify(model);
    assert_int_equal(model->level_count, 0);
    figure_destroy(model);
}

static void threads_do_not_change_the_result(void **state) {
    (void)state;
    figure *alone = doll(), *shared = doll();
    shared->input.threads = 5;
    figure_simplify(alone);
    figure_simplify(shared);
    assert_int_equal(alone->level_count, shared->level_count);
    for (uint32_t i = 0; i < alone->level_count; i++) {
        const horde_mesh *a = &alone->levels[i], *b = &shared->levels[i];
        require(a->vertex_count == b->vertex_count && a->triangle_count == b->triangle_count && a->error == b->error);
        assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
        assert_memory_equal(a->indices, b->indices, a->triangle_count * 3 * sizeof *a->indices);
        assert_memory_equal(a->materials, b->materials, a->triangle_count * sizeof *a->materials);
    }
    figure_destroy(alone);
    figure_destroy(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tube_keeps_its_bend_at_a_quarter_of_the_triangles),
        cmocka_unit_test(one_bent_frame_among_thousands_is_found),
        cmocka_unit_test(stored_errors_are_true_and_the_silhouette_keeps_its_area),
        cmocka_unit_test(a_distance_inside_a_large_triangle_is_found),
        cmocka_unit_test(edits_keep_the_mesh_valid),
        cmocka_unit_test(a_hidden_piece_adds_no_error),
        cmocka_unit_test(dozens_of_pieces_do_not_stall_it),
        cmocka_unit_test(any_topology_comes_down_to_a_few_triangles),
        cmocka_unit_test(a_cloud_of_triangles_and_a_crowded_vertex_come_down_too),
        cmocka_unit_test(work_beyond_the_limit_is_refused),
        cmocka_unit_test(the_units_do_not_matter),
        cmocka_unit_test(a_tiny_mesh_gets_no_levels),
        cmocka_unit_test(threads_do_not_change_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
