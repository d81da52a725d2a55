/* The materials, UVs, colours and normals of the levels. */
#include "figure.h"

#include <cglm/vec3.h>

static const uint8_t red[4] = {255, 0, 0, 255}, blue[4] = {0, 0, 255, 255}, clear[4] = {255, 0, 0, 0};

static figure *ball(void) {
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_BALL, 20, 12, .radius = 1});
    return model;
}

static const horde_vertex *corner_of(const horde_mesh *level, uint32_t triangle, uint32_t corner) {
    return &level->vertices[level->indices[3 * triangle + corner]];
}

static void middle_of(const figure *model, const horde_mesh *level, uint32_t triangle, vec3 middle) {
    glm_vec3_zero(middle);
    for (uint32_t i = 0; i < 3; i++) {
        glm_vec3_muladds((float *)model->rest[corner_of(level, triangle, i)->animated], 1.0f / 3, middle);
    }
}

/* One channel of the colour in the middle of a triangle, for textures of 0 and 255 alone. */
static float shade(const figure *model, const horde_mesh *level, uint32_t triangle, int channel) {
    float u = 0, color = 0;
    for (uint32_t i = 0; i < 3; i++) {
        u += corner_of(level, triangle, i)->uv[0] / 3;
        color += (float)corner_of(level, triangle, i)->color[channel] / (3 * UINT16_MAX);
    }
    if (level->materials[triangle] >= model->input.material_count) {
        return color;
    }
    const horde_material *material = &model->materials[level->materials[triangle]];
    const uint8_t *texel = model->pixels[0][(int)glm_clamp(u * FIGURE_TEXTURE_SIZE, 0, FIGURE_TEXTURE_SIZE - 1)];
    return color * material->base_color[channel] *
           (material->base_texture.image == HORDE_NONE || texel[channel] ? 1.0f : 0);
}

/* A ball's U is under a half where X is positive, and its seam is where X is 0. */
static void assert_red_and_blue(const figure *model) {
    require(model->level_count >= 4);
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; level++) {
        for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
            vec3 middle;
            middle_of(model, level, triangle, middle);
            if (fabsf(middle[0]) > 0.3f) {
                assert_near(shade(model, level, triangle, 0), middle[0] > 0, 0.2);
                assert_near(shade(model, level, triangle, 2), middle[0] < 0, 0.2);
            }
        }
    }
}

static void colors_stay_on_their_side_of_a_seam(void **state) {
    (void)state;
    figure *model = ball();
    figure_paint(model, 0, red, blue);
    figure_simplify(model);
    assert_red_and_blue(model);
    figure_destroy(model);
}

static void materials_that_glow_or_are_unlit_stay(void **state) {
    (void)state;
    for (int unlit = 0; unlit < 2; unlit++) {
        figure *model = ball();
        figure_paint(model, 0, red, blue);
        model->materials[0].flags = unlit ? HORDE_MATERIAL_UNLIT : 0;
        model->materials[0].emissive[1] = unlit ? 0 : 0.5f;
        figure_simplify(model);
        assert_red_and_blue(model);
        const horde_mesh *coarsest = figure_level(model, 36);
        for (uint32_t triangle = 0; triangle < coarsest->triangle_count; triangle++) {
            assert_int_equal(coarsest->materials[triangle], 0);
        }
        figure_destroy(model);
    }
}

static void an_atlas_too_fine_to_follow_is_averaged_in_linear_light(void **state) {
    (void)state;
    for (int wrap = HORDE_WRAP_REPEAT; wrap <= HORDE_WRAP_MIRROR; wrap += 2) {
        figure *model = ball();
        figure_paint(model, 0, red, blue);
        model->materials[0].base_texture.wrap_u = (uint8_t)wrap;
        for (uint32_t i = 0; i < model->mesh.vertex_count; i++) {
            model->vertices[i].uv[0] = model->vertices[i].uv[0] * 400 - 200;
        }
        figure_simplify(model);
        const horde_mesh *coarsest = figure_level(model, 36);
        double sum = 0;
        for (uint32_t triangle = 0; triangle < coarsest->triangle_count; triangle++) {
            assert_int_equal(coarsest->materials[triangle], model->input.material_count);
            sum += shade(model, coarsest, triangle, 0);
        }
        assert_near(sum / coarsest->triangle_count, 0.5, 0.05); /* 0.21 if averaged in sRGB */
        figure_destroy(model);
    }
}

static void plain_materials_merge_into_one_with_few_vertices(void **state) {
    (void)state;
    figure *model = figure_create();
    for (uint32_t i = 0; i < 3; i++) {
        figure_add(model, (figure_piece){FIGURE_BALL, 12, 8, {30 * (float)i, 0, 0}, .radius = 1, .material = i});
        model->materials[i].base_color[1] = 0.4f * (float)i;
        model->materials[i].flags = HORDE_MATERIAL_DOUBLE_SIDED;
    }
    figure_simplify(model);
    const horde_mesh *level = figure_level(model, 150);
    assert_in_range(level->vertex_count, 1, level->triangle_count * 2 / 3);
    for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
        vec3 middle;
        middle_of(model, level, triangle, middle);
        assert_in_range(level->materials[triangle], model->input.material_count, model->input.material_count + 1);
        assert_near(shade(model, level, triangle, 1), 0.4 * round(middle[0] / 30.0), 0.05);
    }
    figure_destroy(model);
}

static void a_masked_card_keeps_its_holes(void **state) {
    (void)state;
    figure *model = ball();
    figure_add(model, (figure_piece){FIGURE_CARD, 6, 6, {0, 2.5f, 0}, .radius = 1, .height = 2, .material = 1});
    figure_paint(model, 1, red, clear);
    model->materials[1].flags = HORDE_MATERIAL_MASKED | HORDE_MATERIAL_DOUBLE_SIDED;
    figure_simplify(model);
    const horde_mesh *coarsest = figure_level(model, 36);
    uint32_t card_triangles = 0;
    for (uint32_t triangle = 0; triangle < coarsest->triangle_count; triangle++) {
        vec3 middle;
        middle_of(model, coarsest, triangle, middle);
        assert_int_equal(coarsest->materials[triangle] == 1, middle[1] > 1.5f);
        card_triangles += middle[1] > 1.5f;
        for (uint32_t i = 0; i < 3 && middle[1] > 1.5f; i++) {
            const horde_vertex *vertex = corner_of(coarsest, triangle, i);
            assert_near(vertex->uv[0], (model->rest[vertex->animated][0] + 1) / 2, 0.1);
        }
    }
    assert_in_range(card_triangles, 2, 4);
    figure_destroy(model);
}

static void corners_take_normals_that_suit_their_faces(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_TUBE, 4, 20, .radius = 1, .height = 4, .flat = true});
    figure_simplify(model);
    const horde_mesh *level = figure_level(model, 36);
    double agreement = 0, area = 0;
    for (uint32_t triangle = 0; triangle < level->triangle_count; triangle++) {
        vec3 edges[2], face;
        for (uint32_t i = 0; i < 2; i++) {
            glm_vec3_sub(model->rest[corner_of(level, triangle, i + 1)->animated],
                         model->rest[corner_of(level, triangle, 0)->animated], edges[i]);
        }
        glm_vec3_cross(edges[0], edges[1], face);
        for (uint32_t i = 0; i < 3; i++) {
            agreement += glm_vec3_dot(face, model->normals[corner_of(level, triangle, i)->animated]);
            area += glm_vec3_norm(face);
        }
    }
    assert_true(agreement / area > 0.9); /* 0.5 if each position had one normal */
    figure_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colors_stay_on_their_side_of_a_seam),
        cmocka_unit_test(materials_that_glow_or_are_unlit_stay),
        cmocka_unit_test(an_atlas_too_fine_to_follow_is_averaged_in_linear_light),
        cmocka_unit_test(plain_materials_merge_into_one_with_few_vertices),
        cmocka_unit_test(a_masked_card_keeps_its_holes),
        cmocka_unit_test(corners_take_normals_that_suit_their_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
