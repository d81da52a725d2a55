#include "figure.h"

#include <cglm/vec3.h>

enum {
    PICTURES = 24
};

static void decode_frame(const void *context, uint32_t frame, float *positions, float *normals) {
    const figure *model = context;
    bool bent = frame >= model->first_bent && frame <= model->last_bent;
    float fraction =
        bent ? (float)(frame - model->first_bent + 1) / (float)(model->last_bent - model->first_bent + 1) : 0;
    for (uint32_t i = 0; i < model->mesh.vertex_count; i++) {
        float angle = fraction * GLM_PI_2f * glm_clamp_zo(model->rest[i][1] * 2 + 0.5f);
        glm_vec3_copy((float *)model->rest[i], &positions[3 * i]);
        glm_vec3_rotate(&positions[3 * i], angle, GLM_ZUP);
        if (normals) {
            glm_vec3_copy((float *)model->normals[i], &normals[3 * i]);
            glm_vec3_rotate(&normals[3 * i], angle, GLM_ZUP);
        }
    }
}

figure *figure_create(void) {
    figure *model = ruler_allocate(1, sizeof *model);
    for (int i = 0; i < 3; i++) {
        model->materials[i] = (horde_material){.base_color = {1, 1, 1, 1},
                                               .alpha_cutoff = 0.5f,
                                               .base_texture.image = HORDE_NONE,
                                               .normal_texture.image = HORDE_NONE,
                                               .emissive_texture.image = HORDE_NONE};
    }
    model->image = (horde_rig_image){FIGURE_TEXTURE_SIZE, FIGURE_TEXTURE_SIZE, .pixels = (uint8_t *)model->pixels};
    model->mesh =
        (horde_mesh){.vertices = model->vertices, .indices = model->indices, .materials = model->triangle_materials};
    model->input = (horde_levels_input){.mesh = &model->mesh,
                                        .same_position = model->same_position,
                                        .decode_frame = decode_frame,
                                        .context = model,
                                        .materials = model->materials,
                                        .images = &model->image,
                                        .material_count = 3,
                                        .threads = 1};
    figure_bend(model, 1, 1, 1);
    return model;
}

static void free_levels(figure *model) {
    for (; model->level_count > 0; model->level_count--) {
        horde_mesh_free(&model->levels[model->level_count - 1]);
    }
}

void figure_destroy(figure *model) {
    free_levels(model);
    free(model);
}

void figure_bend(figure *model, uint32_t frame_count, uint32_t first_bent, uint32_t last_bent) {
    model->input.frame_count = frame_count;
    model->first_bent = first_bent;
    model->last_bent = last_bent;
}

void figure_paint(figure *model, uint32_t material, const uint8_t left[4], const uint8_t right[4]) {
    model->materials[material].base_texture.image = 0;
    for (int y = 0; y < FIGURE_TEXTURE_SIZE; y++) {
        for (int x = 0; x < FIGURE_TEXTURE_SIZE; x++) {
            memcpy(model->pixels[y][x], x < FIGURE_TEXTURE_SIZE / 2 ? left : right, 4);
        }
    }
}

static void place(const figure_piece *piece, float u, float v, vec3 position, vec3 normal) {
    float angle = u == 1 ? 0 : 2 * GLM_PIf * u;
    float girth = piece->form != FIGURE_BALL ? 1 : v == 1 ? 0 : sinf(GLM_PIf * v);
    glm_vec3_copy((vec3){girth * sinf(angle), piece->form == FIGURE_BALL ? -cosf(GLM_PIf * v) : 0, girth * cosf(angle)},
                  normal);
    glm_vec3_scale(normal, piece->radius, position);
    if (piece->form == FIGURE_CARD) {
        glm_vec3_copy(GLM_ZUP, normal);
        glm_vec3_copy((vec3){(2 * u - 1) * piece->radius, 0, 0}, position);
    }
    position[1] += (v - 0.5f) * piece->height;
    glm_vec3_add(position, (float *)piece->centre, position);
}

static uint32_t add_vertex(figure *model, const figure_piece *piece, uint32_t column, uint32_t row,
                           const uint32_t *quad) {
    uint32_t index = model->mesh.vertex_count;
    require(index < FIGURE_CAPACITY);
    horde_vertex *vertex = &model->vertices[index];
    *vertex = (horde_vertex){index,
                             {(float)column / (float)piece->columns, (float)row / (float)piece->rows},
                             {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
    place(piece, vertex->uv[0], vertex->uv[1], model->rest[index], model->normals[index]);
    if (piece->flat) {
        vec3 middle;
        place(piece, ((float)quad[0] + 0.5f) / (float)piece->columns, ((float)quad[1] + 0.5f) / (float)piece->rows,
              middle, model->normals[index]);
    }
    model->same_position[index] = index;
    for (uint32_t other = index; other-- > 0;) {
        if (glm_vec3_eqv(model->rest[other], model->rest[index])) {
            model->same_position[index] = model->same_position[other];
            if (!piece->flat && model->vertices[other].uv[0] == vertex->uv[0] &&
                model->vertices[other].uv[1] == vertex->uv[1]) {
                return other;
            }
        }
    }
    model->input.animated_vertex_count = ++model->mesh.vertex_count;
    return index;
}

void figure_add(figure *model, figure_piece piece) {
    for (uint32_t i = 0; i < piece.columns * piece.rows; i++) {
        uint32_t quad[2] = {i % piece.columns, i / piece.columns}, corners[4];
        for (uint32_t corner = 0; corner < 4; corner++) {
            corners[corner] = add_vertex(model, &piece, quad[0] + corner % 2, quad[1] + corner / 2, quad);
        }
        uint32_t triangle = model->mesh.triangle_count;
        require(triangle + 2 <= FIGURE_CAPACITY);
        memcpy(&model->indices[3 * triangle],
               (uint32_t[]){corners[0], corners[1], corners[3], corners[0], corners[3], corners[2]},
               6 * sizeof(uint32_t));
        model->triangle_materials[triangle] = model->triangle_materials[triangle + 1] = piece.material;
        model->mesh.triangle_count += 2;
    }
}

void figure_make_piece(figure *model, uint32_t first, uint32_t piece) {
    for (uint32_t triangle = model->mesh.pieces ? first : 0; triangle < model->mesh.triangle_count; triangle++) {
        model->triangle_pieces[triangle] = triangle < first ? HORDE_NONE : piece;
    }
    model->mesh.pieces = model->triangle_pieces;
}

horde_status figure_try(figure *model, horde_error *error) {
    free_levels(model);
    return horde_make_levels(&model->input, model->levels, &model->level_count, error);
}

void figure_simplify(figure *model) {
    assert_int_equal(figure_try(model, NULL), HORDE_OK);
    const horde_mesh *finer = &model->mesh;
    for (const horde_mesh *level = model->levels; level < model->levels + model->level_count; finer = level++) {
        assert_in_range(level->triangle_count, 1, finer->triangle_count - 1);
        assert_true(isfinite(level->error) && level->error >= finer->error);
        for (uint32_t corner = 0; corner < 3 * level->triangle_count; corner++) {
            require(level->indices[corner] < level->vertex_count);
            require(level->vertices[level->indices[corner]].animated < model->mesh.vertex_count);
            assert_in_range(level->materials[corner / 3], 0, 2 * model->input.material_count + 1);
        }
    }
}

const horde_mesh *figure_level(const figure *model, uint32_t triangles) {
    uint32_t index = 0;
    while (index < model->level_count && model->levels[index].triangle_count > triangles) {
        index++;
    }
    require(index < model->level_count);
    return &model->levels[index];
}

static ruler_mesh to_ruler(const figure *model, const horde_mesh *mesh, uint32_t piece) {
    uint32_t count = 0, plain = model->input.material_count;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        count += !mesh->pieces || mesh->pieces[triangle] == piece;
    }
    require(count > 0);
    ruler_mesh result = ruler_mesh_create(count);
    for (uint32_t triangle = 0, kept = 0; triangle < mesh->triangle_count; triangle++) {
        if (mesh->pieces && mesh->pieces[triangle] != piece) {
            continue;
        }
        for (uint32_t i = 0; i < 3; i++) {
            result.corners[kept][i] = mesh->vertices[mesh->indices[3 * triangle + i]].animated;
        }
        uint32_t material = mesh->materials[triangle];
        result.double_sided[kept++] =
            material < plain ? model->materials[material].flags & HORDE_MATERIAL_DOUBLE_SIDED : material == plain + 1;
    }
    return result;
}

figure_verdict figure_judge(const figure *model, const horde_mesh *level) {
    return figure_judge_piece(model, level, HORDE_NONE);
}

figure_verdict figure_judge_piece(const figure *model, const horde_mesh *level, uint32_t piece) {
    ruler_mesh full = to_ruler(model, &model->mesh, piece), coarse = to_ruler(model, level, piece);
    float *positions = ruler_allocate(model->mesh.vertex_count, 3 * sizeof *positions);
    ruler_pixel *pixels = ruler_allocate((size_t)RULER_PICTURE_SIZE * RULER_PICTURE_SIZE, sizeof *pixels);
    uint32_t bent_count = model->first_bent < model->input.frame_count ? model->last_bent - model->first_bent + 1 : 0;
    ruler_result distances = {0};
    double full_pixels = 0, coarse_pixels = 0;
    for (uint32_t picture = 0; picture < PICTURES; picture++) {
        uint32_t back = picture % (bent_count + 1);
        decode_frame(model, back < bent_count ? model->last_bent - back : 0, positions, NULL);
        ruler_mesh_pose(&full, positions);
        ruler_mesh_pose(&coarse, positions);
        ruler_camera camera = ruler_aim(&full, picture);
        full_pixels += ruler_draw(&full, &camera, pixels);
        coarse_pixels += ruler_draw(&coarse, &camera, pixels);
        if (picture + bent_count + 1 >= PICTURES) {
            ruler_compare(&full, &coarse, 3000, picture, &distances);
        }
    }
    free(pixels);
    free(positions);
    ruler_mesh_destroy(&full);
    ruler_mesh_destroy(&coarse);
    return (figure_verdict){distances.largest, distances.largest_seen, coarse_pixels / full_pixels};
}
