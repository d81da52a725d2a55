/* Small features, layers, pieces and back sides. */
#include "figure.h"

#include <cglm/ray.h>

enum {
    SKIN,
    COVER
};

static const uint8_t red[4] = {255, 0, 0, 255}, clear[4] = {255, 0, 0, 0};

/* Its materials are unlit, so the levels keep them. */
static figure *two_colors(void) {
    figure *model = figure_create();
    model->materials[SKIN].flags = model->materials[COVER].flags = HORDE_MATERIAL_UNLIT;
    glm_vec3_zero(model->materials[COVER].base_color);
    return model;
}

static uint32_t count_faces(const horde_mesh *level, uint32_t material) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
        count += level->materials[triangle] == material;
    }
    return count;
}

static uint32_t count_piece(const horde_mesh *level, uint32_t piece) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
        count += level->pieces[triangle] == piece;
    }
    return count;
}

/* The material of the first triangle on the way from `eye` to `target`, or HORDE_NONE. It looks through `skipped`. */
static uint32_t material_hit(figure *model, const horde_mesh *level, vec3 eye, vec3 target, uint32_t skipped) {
    vec3 direction;
    glm_vec3_sub(target, eye, direction);
    float nearest = 1, distance;
    uint32_t found = HORDE_NONE;
    for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
        float *corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = model->rest[level->vertices[level->indices[3 * triangle + i]].animated];
        }
        if (level->materials[triangle] != skipped &&
            glm_ray_triangle(eye, direction, corners[0], corners[1], corners[2], &distance) && distance < nearest) {
            nearest = distance;
            found = level->materials[triangle];
        }
    }
    return found;
}

/* The fraction of rays towards the Y axis, from all round and within `reach` of Y = 0, that meet `material` first. */
static double fraction_showing(figure *model, const horde_mesh *level, float reach, uint32_t material,
                               uint32_t skipped) {
    int hits = 0;
    for (int i = 0; i < 500; i++) {
        float y = reach * ((float)i / 250 - 1), angle = 2.39996f * (float)(i + 1);
        hits += material_hit(model, level, (vec3){9 * cosf(angle), y, 9 * sinf(angle)}, (vec3){0, y, 0}, skipped) ==
                material;
    }
    return hits / 500.0;
}

/* The eye is 0.3 wide, and rises only 0.02 above the head. */
static void an_eye_stays_until_the_error_is_about_its_width(void **state) {
    (void)state;
    figure *model = two_colors();
    figure_add(model, (figure_piece){FIGURE_BALL, 24, 16, .radius = 1});
    uint32_t first = model->mesh.vertex_count;
    figure_add(model, (figure_piece){FIGURE_BALL, 8, 6, .radius = 0.15f, .material = COVER});
    for (uint32_t i = first; i < model->mesh.vertex_count; i++) {
        model->rest[i][2] = 1 + model->rest[i][2] * 0.13f;
    }
    figure_simplify(model);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        bool shows = material_hit(model, level, (vec3){0.01f, 0.02f, 9}, (vec3){0.01f, 0.02f, 0}, HORDE_NONE) == COVER;
        assert_true(shows || (level->error > 0.15f && level->triangle_count < 100));
    }
    figure_destroy(model);
}

/* A flat card has no error of shape, however few its triangles. */
static void lost_colors_count_as_error(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_CARD, 16, 16, .radius = 1, .height = 2});
    for (uint32_t i = 0; i < model->mesh.vertex_count; i++) {
        bool dark = ((int)(model->vertices[i].uv[0] * 5.3f) + (int)(model->vertices[i].uv[1] * 5.3f)) % 2;
        memset(model->vertices[i].color, dark ? 0 : 255, 3 * sizeof(uint16_t));
    }
    figure_simplify(model);
    assert_true(figure_level(model, 36)->error > 0.1f);
    figure_destroy(model);
}

static void the_skin_under_a_decal_stays(void **state) {
    (void)state;
    figure *model = two_colors();
    figure_add(model, (figure_piece){FIGURE_BALL, 24, 16, .radius = 1});
    uint32_t first = model->mesh.vertex_count;
    figure_add(model, (figure_piece){FIGURE_CARD, 6, 6, {0, 0, 1}, .radius = 0.5f, .height = 1, .material = COVER});
    for (uint32_t i = first; i < model->mesh.vertex_count; i++) {
        glm_vec3_scale_as(model->rest[i], 1.008f, model->rest[i]);
    }
    figure_paint(model, COVER, red, clear);
    model->materials[COVER].flags |= HORDE_MATERIAL_MASKED;
    figure_simplify(model);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        assert_near(fraction_showing(model, level, 0.5f, SKIN, COVER), 1, 0.005);
        assert_true(count_faces(level, COVER) > 0);
    }
    figure_destroy(model);
}

/* A limb in a sleeve that is 0.02 wider, and shares none of its lines. */
static figure *sleeved_limb(bool as_piece) {
    figure *model = two_colors();
    figure_add(model, (figure_piece){FIGURE_BALL, 19, 21, .radius = 0.5f, .height = 3});
    uint32_t first = model->mesh.vertex_count, limb_triangles = model->mesh.triangle_count;
    figure_add(model, (figure_piece){FIGURE_TUBE, 24, 12, .radius = 1, .height = 2, .material = COVER});
    for (uint32_t i = first; i < model->mesh.vertex_count; i++) {
        float v = 0.5f; /* finds the limb's girth at this height */
        for (int step = 0; step < 20; step++) {
            v += (model->rest[i][1] - (3 * (v - 0.5f) - 0.5f * cosf(GLM_PIf * v))) / 5;
        }
        model->rest[i][0] *= 0.5f * sinf(GLM_PIf * v) + 0.02f;
        model->rest[i][2] *= 0.5f * sinf(GLM_PIf * v) + 0.02f;
    }
    if (as_piece) {
        figure_make_piece(model, limb_triangles, 0);
    }
    return model;
}

static void skin_does_not_show_through_tight_clothes(void **state) {
    (void)state;
    for (int as_piece = 0; as_piece < 2; as_piece++) {
        figure *model = sleeved_limb(as_piece);
        require(fraction_showing(model, &model->mesh, 0.8f, SKIN, HORDE_NONE) == 0);
        figure_simplify(model);
        require(model->level_count >= 4);
        for (const horde_mesh *level = model->levels; level < model->levels + model->level_count && level->error < 0.2f;
             level++) {
            assert_near(fraction_showing(model, level, 0.8f, SKIN, HORDE_NONE), 0,
                        level->triangle_count > 80 ? 0.01 : 0.03);
        }
        figure_destroy(model);
    }
}

static void a_piece_hides_nothing_and_merges_with_nothing(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 16, 12, .radius = 1});
    uint32_t ends[3] = {model->mesh.vertex_count};
    for (uint32_t piece = 0; piece < 2; piece++) { /* one round the body, and one between the two */
        uint32_t first = model->mesh.triangle_count;
        figure_add(model, (figure_piece){FIGURE_BALL, 12, 8, .radius = piece ? 1.2f : 1.4f});
        figure_make_piece(model, first, piece);
        ends[piece + 1] = model->mesh.vertex_count;
    }
    figure_bend(model, 3, 1, 2);
    figure_simplify(model);
    require(model->level_count >= 4);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        for (uint32_t corner = 0; corner < 3 * level->triangle_count; corner++) {
            uint32_t animated = level->vertices[level->indices[corner]].animated, group = level->pieces[corner / 3] + 1;
            assert_in_range(animated, group ? ends[group - 1] : 0, ends[group] - 1);
        }
        for (uint32_t piece = HORDE_NONE; piece != 2; piece++) {
            assert_true(level->error >= 0.9 * figure_judge_piece(model, level, piece).largest);
        }
    }
    assert_in_range(count_piece(&model->levels[model->level_count - 1], 1), 4, 48);
    figure_destroy(model);
}

/* A rod that runs as far into the body as out of it, and is as knobbly at both ends. */
static void what_the_body_hides_of_a_piece_goes_first(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 16, 12, .radius = 1});
    uint32_t first = model->mesh.triangle_count, first_vertex = model->mesh.vertex_count;
    figure_add(model, (figure_piece){FIGURE_BALL, 16, 40, {0, 1, 0}, .radius = 0.2f, .height = 1.4f});
    for (uint32_t i = first_vertex; i < model->mesh.vertex_count; i++) {
        float swell = 1 + 0.2f * cosf(20 * (model->rest[i][1] - 1));
        model->rest[i][0] *= swell;
        model->rest[i][2] *= swell;
    }
    figure_make_piece(model, first, 0);
    figure_simplify(model);
    const horde_mesh *level = figure_level(model, 500);
    uint32_t corners[2] = {0};
    for (uint32_t corner = 0; corner < 3 * level->triangle_count; corner++) {
        bool hidden = model->rest[level->vertices[level->indices[corner]].animated][1] < 1;
        corners[hidden] += level->pieces[corner / 3] == 0;
    }
    assert_in_range(corners[true], 1, corners[false] * 2 / 3);
    figure_destroy(model);
}

static void pieces_get_levels_without_a_body(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 16, 12, .radius = 1});
    figure_make_piece(model, 0, HORDE_MAX_PIECES - 1);
    figure_simplify(model);
    const horde_mesh *coarse = figure_level(model, 36);
    assert_int_equal(count_piece(coarse, HORDE_MAX_PIECES - 1), coarse->triangle_count);
    figure_destroy(model);
}

static void a_material_that_varies_keeps_its_own_faces(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 20, 12, .radius = 1});
    for (uint32_t triangle = 0; triangle < model->mesh.triangle_count / 2; triangle++) {
        model->triangle_materials[triangle] = COVER; /* the lower half, which looks the same undyed */
    }
    model->materials[COVER].flags = HORDE_MATERIAL_DOUBLE_SIDED;
    model->input.material_varies = (const bool[]){false, true, false};
    figure_simplify(model);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        for (int i = 0; i < 20; i++) {
            float y = i % 2 ? 0.35f : -0.35f;
            vec3 eye = {9 * cosf((float)i), y, 9 * sinf((float)i)};
            uint32_t hit = material_hit(model, level, eye, (vec3){0, y, 0}, HORDE_NONE);
            assert_int_equal(hit == COVER || hit == model->input.material_count + 2 + COVER, y < 0); /* or one-sided */
        }
    }
    figure_destroy(model);
}

static void only_faces_whose_backs_can_show_stay_double_sided(void **state) {
    (void)state;
    figure *model = two_colors();
    model->materials[SKIN].flags |= HORDE_MATERIAL_DOUBLE_SIDED;
    figure_add(model, (figure_piece){FIGURE_BALL, 20, 12, .radius = 1});
    uint32_t first_open = model->mesh.vertex_count;
    figure_add(model, (figure_piece){FIGURE_TUBE, 8, 6, {0, 3, 0}, .radius = 0.6f, .height = 1});
    figure_simplify(model);
    for (const horde_mesh *level = model->levels; level->triangle_count > 50; level++) {
        for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
            bool open = level->vertices[level->indices[3 * triangle]].animated >= first_open;
            assert_int_equal(level->materials[triangle], open ? SKIN : model->input.material_count + 2 + SKIN);
        }
    }
    figure_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_eye_stays_until_the_error_is_about_its_width),
        cmocka_unit_test(lost_colors_count_as_error),
        cmocka_unit_test(the_skin_under_a_decal_stays),
        cmocka_unit_test(skin_does_not_show_through_tight_clothes),
        cmocka_unit_test(a_piece_hides_nothing_and_merges_with_nothing),
        cmocka_unit_test(what_the_body_hides_of_a_piece_goes_first),
        cmocka_unit_test(pieces_get_levels_without_a_body),
        cmocka_unit_test(a_material_that_varies_keeps_its_own_faces),
        cmocka_unit_test(only_faces_whose_backs_can_show_stay_double_sided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
