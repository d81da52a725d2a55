/* Groups corners into drawn vertices, and decides for each material between its texture and vertex colours. */
#include "bake/simplify/attributes.h"

#include <cglm/vec3.h>

/* Vertex colours are chosen if they cost at most this multiple of the texture's cost. It is above 1 because they
 * save draw calls; lower for a level seen from close by, where slightly misplaced detail looks better than none; and
 * lower again if a normal map would be lost. */
#define FAR_MARGIN 1.1f
#define CLOSE_MARGIN 0.85f
#define CLOSE_ERROR 0.035f
#define NORMAL_MAP_MARGIN 0.6f
/* Converts a mismatch of normals into roughly the colour error that it causes once lit. */
#define LIGHTING_WEIGHT 0.2f
/* How far a corner's normal follows the full mesh's normals under its face, and not the face's own. */
#define SHOWN_NORMAL 0.8f

enum {
    COLOR_FITTING_ROUNDS = 2
};

typedef struct group {
    uint32_t wedge; /* or HORDE_NONE for a vertex colour */
    uint32_t point, next;
    float weight;
    vec3 color;
    vec3 normal;     /* of its faces, as long as their weight */
    float agreement; /* dot product of that with the point's best normal */
} group;

typedef struct material_cost {
    float texture_cost, vertex_color_cost;
    bool has_holes, vertex_colors;
} material_cost;

typedef struct vertex_builder {
    horde_attribute_fit fit;
    material_cost *material_costs; /* one a material */
    group *groups;
    uint32_t group_count;
    uint32_t *first_group; /* one a point */
    uint32_t *indices;     /* the group of each corner */
    vec3 *corrections;     /* one a group */
} vertex_builder;

static material_cost *cost_of(const vertex_builder *state, uint32_t face) {
    return &state->material_costs[state->fit.materials[face]];
}

static group corner_group(const vertex_builder *state, uint32_t corner) {
    const horde_attribute_fit *fit = &state->fit;
    uint32_t face = corner / 3;
    group alone = {.wedge = cost_of(state, face)->vertex_colors ? HORDE_NONE : fit->wedges[corner],
                   .point = fit->shape->corners[corner],
                   .weight = HORDE_TINY};
    vec3 shown = {0};
    for (uint32_t at = fit->first_sample[face]; at != HORDE_NONE; at = fit->samples[at].next) {
        horde_color_sample *sample = &fit->samples[at];
        float weight = sample->importance * sample->weights[corner % 3] + 1e-4f;
        glm_vec3_muladds(sample->color, weight, alone.color);
        glm_vec3_muladds(sample->normal, weight, shown);
        alone.weight += weight;
    }
    glm_vec3_divs(alone.color, alone.weight, alone.color);
    horde_source_face_normal(fit->source, &fit->shape->corners[3 * face], alone.normal);
    glm_vec3_scale(alone.normal, alone.weight / (glm_vec3_norm(alone.normal) + HORDE_TINY), alone.normal);
    if (glm_vec3_dot(shown, alone.normal) > 0) { /* otherwise one of them shows a back side */
        glm_vec3_lerp(alone.normal, shown, SHOWN_NORMAL, alone.normal);
    }
    horde_source_best_normal(fit->source, alone.point, alone.normal, &alone.agreement);
    return alone;
}

/* Returns the error that it adds for two groups to share a vertex. */
static float merge(const vertex_builder *state, group *a, group *b, group *both) {
    *both = *a;
    both->weight += b->weight;
    glm_vec3_lerp(a->color, b->color, b->weight / both->weight, both->color);
    glm_vec3_add(a->normal, b->normal, both->normal);
    horde_source_best_normal(state->fit.source, a->point, both->normal, &both->agreement);
    float color_error = a->wedge == HORDE_NONE ? horde_color_error(a->color, b->color) : 0;
    return color_error * a->weight * b->weight / both->weight +
           LIGHTING_WEIGHT * (a->agreement + b->agreement - both->agreement);
}

/* Greedily merges the corners at each point into vertices, and adds each vertex's cost to its material's total. */
static void group_corners(vertex_builder *state) {
    const horde_attribute_fit *fit = &state->fit;
    horde_fill_with_none(state->first_group, fit->source->point_count);
    state->group_count = 0;
    for (uint32_t corner = 0; corner < 3 * fit->shape->count; corner++) {
        group alone = corner_group(state, corner), best = alone;
        uint32_t chosen = best.next = state->first_group[alone.point];
        float least = fit->vertex_cost;
        uint32_t at = chosen;
        chosen = state->group_count;
        for (int tried = 0; at != HORDE_NONE && tried < HORDE_MAX_AT_POINT; at = state->groups[at].next, tried++) {
            group both;
            float error =
                state->groups[at].wedge == alone.wedge ? merge(state, &state->groups[at], &alone, &both) : least;
            if (error < least) {
                least = error;
                chosen = at;
                best = both;
            }
        }
        state->groups[chosen] = best;
        state->indices[corner] = chosen;
        if (chosen == state->group_count) {
            state->first_group[alone.point] = state->group_count++;
            material_cost *costs = cost_of(state, corner / 3);
            *(costs->vertex_colors ? &costs->vertex_color_cost : &costs->texture_cost) += fit->vertex_cost;
        }
    }
}

/* Adds each sample's residual to its corners' corrections, and returns the face's error. */
static float compare_colors(vertex_builder *state, uint32_t face) {
    const uint32_t *indices = &state->indices[3 * face];
    float sum = 0;
    for (uint32_t at = state->fit.first_sample[face]; at != HORDE_NONE; at = state->fit.samples[at].next) {
        horde_color_sample *sample = &state->fit.samples[at];
        vec3 color = {0};
        for (int i = 0; i < 3; i++) {
            glm_vec3_muladds(state->groups[indices[i]].color, sample->weights[i], color);
        }
        sum += sample->importance * horde_color_error(color, sample->color);
        glm_vec3_sub(sample->color, color, color);
        for (int i = 0; i < 3; i++) {
            glm_vec3_muladds(color, sample->importance * sample->weights[i], state->corrections[indices[i]]);
        }
    }
    return sum;
}

/* Averaging and then interpolating blurs the colours twice. A few steps towards the least-squares fit sharpen them. */
static void fit_colors(vertex_builder *state) {
    for (int round = 0; round < COLOR_FITTING_ROUNDS; round++) {
        memset(state->corrections, 0, state->group_count * sizeof *state->corrections);
        for (uint32_t face = 0; face < state->fit.shape->count; face++) {
            if (cost_of(state, face)->vertex_colors) {
                float error = compare_colors(state, face);
                cost_of(state, face)->vertex_color_cost += round == COLOR_FITTING_ROUNDS - 1 ? error : 0;
            }
        }
        for (uint32_t i = 0; i < state->group_count; i++) {
            glm_vec3_muladds(state->corrections[i], 1 / (state->groups[i].weight + 0.5f), state->groups[i].color);
            glm_vec3_clamp(state->groups[i].color, 0, 1);
        }
    }
}

static void find_holes(vertex_builder *state) {
    const horde_attribute_fit *fit = &state->fit;
    for (uint32_t face = 0; face < fit->shape->count; face++) {
        cost_of(state, face)->has_holes |= fit->source->appearances[fit->shape->origins[face]].cut_out;
    }
}

/* Tries each material with its texture and, where possible, as vertex colours, and keeps the cheaper. */
static void choose_coloring(vertex_builder *state, float shape_error) {
    const horde_levels_input *input = state->fit.source->input;
    for (uint32_t face = 0; face < state->fit.shape->count; face++) {
        float error = horde_fit_map_face(&state->fit, face);
        cost_of(state, face)->texture_cost += error;
    }
    group_corners(state);
    find_holes(state);
    for (uint32_t i = 0; i < input->material_count; i++) {
        const horde_material *material = &input->materials[i];
        bool glows = (material->flags & HORDE_MATERIAL_UNLIT) || glm_vec3_max((float *)material->emissive) > 0;
        state->material_costs[i].vertex_colors =
            !glows && !state->material_costs[i].has_holes && !horde_source_varies(state->fit.source, i);
    }
    group_corners(state);
    fit_colors(state);
    bool changed = false;
    for (uint32_t i = 0; i < input->material_count; i++) {
        material_cost *costs = &state->material_costs[i];
        float margin = input->materials[i].normal_texture.image != HORDE_NONE ? NORMAL_MAP_MARGIN : 1;
        margin *= shape_error < CLOSE_ERROR ? CLOSE_MARGIN : FAR_MARGIN;
        if (costs->vertex_colors && costs->vertex_color_cost > costs->texture_cost * margin) {
            costs->vertex_colors = false;
            changed = true;
        }
    }
    if (changed) {
        group_corners(state);
        fit_colors(state);
    }
}

static horde_vertex drawn_vertex(const horde_source *source, const group *members) {
    horde_vertex vertex = {.color[3] = UINT16_MAX};
    if (members->wedge != HORDE_NONE) {
        vertex = *horde_source_vertex(source, members->wedge);
    } else {
        for (int i = 0; i < 3; i++) {
            vertex.color[i] = (uint16_t)(members->color[i] * UINT16_MAX + 0.5f);
        }
    }
    float agreement;
    vertex.animated = horde_source_best_normal(source, members->point, members->normal, &agreement);
    return vertex;
}

static bool write_mesh(const vertex_builder *state, horde_mesh *mesh) {
    const horde_source *source = state->fit.source;
    const horde_shape *shape = state->fit.shape;
    mesh->vertex_count = state->group_count;
    mesh->triangle_count = shape->count;
    mesh->vertices = calloc(3 * (size_t)shape->count, sizeof *mesh->vertices);
    mesh->indices = calloc(3 * (size_t)shape->count, sizeof *mesh->indices);
    mesh->materials = calloc(shape->count, sizeof *mesh->materials);
    if (!mesh->vertices || !mesh->indices || !mesh->materials) {
        return false;
    }
    for (uint32_t i = 0; i < state->group_count; i++) {
        mesh->vertices[i] = drawn_vertex(source, &state->groups[i]);
    }
    memcpy(mesh->indices, state->indices, 3 * (size_t)shape->count * sizeof *mesh->indices);
    for (uint32_t face = 0; face < shape->count; face++) {
        uint32_t vertex_colors =
            source->input->material_count + horde_source_double_sided(source, shape->origins[face]);
        mesh->materials[face] = cost_of(state, face)->vertex_colors ? vertex_colors : state->fit.materials[face];
    }
    return true;
}

bool horde_fit_attributes(const horde_source *source, const horde_shape *shape, float error, horde_mesh *mesh) {
    horde_scratch scratch = {0};
    vertex_builder state = {.fit = {.source = source, .shape = shape}};
    size_t corner_count = 3 * (size_t)shape->count;
    HORDE_ALLOC(&scratch, state.fit.materials, shape->count);
    HORDE_ALLOC(&scratch, state.fit.wedges, corner_count);
    HORDE_ALLOC(&scratch, state.material_costs, source->input->material_count);
    HORDE_ALLOC(&scratch, state.groups, corner_count);
    HORDE_ALLOC(&scratch, state.first_group, source->point_count);
    HORDE_ALLOC(&scratch, state.indices, corner_count);
    HORDE_ALLOC(&scratch, state.corrections, corner_count);
    bool done = !scratch.failed && horde_fit_collect_samples(&state.fit, error, &scratch);
    if (done) {
        choose_coloring(&state, error);
        done = write_mesh(&state, mesh);
    }
    horde_scratch_free(&scratch);
    return done;
}
