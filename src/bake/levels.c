/* One thread simplifies each level into the next; the others measure the finished levels and fit their attributes. */
#include "bake/levels.h"

#include "bake/simplify/attributes.h"
#include "bake/simplify/silhouette.h"
#include "base/error.h"

enum {
    COARSEST = 25,
    TOO_FEW_TO_SIMPLIFY = 36,
    /* Above this many triangles the silhouette is right already, and refining gains little. */
    MAX_REFINED = 2000
};

typedef struct chain {
    horde_scratch scratch;
    horde_source source;
    horde_surface surface;
    horde_silhouette *silhouette;
    horde_shape shapes[HORDE_MAX_COARSE_LEVELS];
    bool failed[HORDE_MAX_COARSE_LEVELS];
    horde_mesh *levels;
    uint32_t count;
} chain;

/* Halves the triangle count, or cuts more if too few levels are left. The last two steps are equal and end at
 * COARSEST. */
static uint32_t next_target(uint32_t triangles, uint32_t levels_left) {
    double excess = (double)triangles / COARSEST;
    if (excess < 2.6) {
        return COARSEST;
    }
    double step = excess < 4 ? sqrt(excess) : fmax(2, pow(excess, 1.0 / levels_left));
    return (uint32_t)(triangles / step);
}

static void finish_level(chain *state, uint32_t index) {
    float distance = 0;
    state->failed[index] =
        !horde_measure_shape(&state->source, &state->shapes[index], &distance) ||
        !horde_fit_attributes(&state->source, &state->shapes[index], distance, &state->levels[index]);
    state->levels[index].error = distance * state->source.size;
}

static bool simplify_to(chain *state, uint32_t target) {
    horde_surface *surface = &state->surface;
    HORDE_ZONE_BEGIN(bake_simplify);
    bool done = horde_surface_collapse(surface, target) && horde_samples_reattach(surface) &&
                (surface->live_count > MAX_REFINED || horde_surface_refine(surface, state->silhouette));
    HORDE_ZONE_END(bake_simplify);
    HORDE_ASSERT(!done || !horde_surface_validate(surface));
    return done;
}

static bool run_chain(chain *state) {
    horde_source *source = &state->source;
    if (!horde_source_weld(source, &state->scratch) || !horde_source_choose_poses(source, &state->scratch) ||
        !horde_source_render_views(source, &state->scratch) ||
        !horde_surface_create(&state->surface, source, &state->scratch)) {
        return false;
    }
    state->silhouette = horde_silhouette_create(source, &state->scratch);
    if (!state->silhouette) {
        return false;
    }
    for (uint32_t triangles = source->shape.count; triangles > TOO_FEW_TO_SIMPLIFY &&
                                                   state->count < HORDE_MAX_COARSE_LEVELS &&
                                                   !horde_work_exceeded(source->work_limit);) {
        uint32_t index = state->count;
        if (!simplify_to(state, next_target(triangles, HORDE_MAX_COARSE_LEVELS - index)) ||
            !horde_surface_snapshot(&state->surface, &state->shapes[index], &state->scratch)) {
            return false;
        }
        if (state->shapes[index].count == triangles || state->shapes[index].count == 0) {
            break;
        }
        triangles = state->shapes[state->count++].count;
#pragma omp task
        finish_level(state, index);
    }
    return true;
}

void horde_mesh_free(horde_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    free(mesh->materials);
    free(mesh->pieces);
    *mesh = (horde_mesh){0};
}

horde_status horde_make_levels(const horde_levels_input *input, horde_mesh levels[HORDE_MAX_COARSE_LEVELS],
                               uint32_t *level_count, horde_error *error) {
    *level_count = 0;
    if (input->mesh->triangle_count <= TOO_FEW_TO_SIMPLIFY) {
        return HORDE_OK;
    }
    memset(levels, 0, HORDE_MAX_COARSE_LEVELS * sizeof *levels);
    horde_work_limit unlimited = {.steps = UINT64_MAX};
    chain state = {.source = {.input = input, .work_limit = input->work_limit ? input->work_limit : &unlimited},
                   .levels = levels};
    bool done = false;
#pragma omp parallel num_threads(input->threads ? input->threads : 1)
#pragma omp single
    done = run_chain(&state);
    horde_scratch_free(&state.scratch);
    bool spent = horde_work_exceeded(state.source.work_limit);
    if (spent || !done || memchr(state.failed, true, sizeof state.failed)) {
        for (uint32_t i = 0; i < state.count; i++) {
            horde_mesh_free(&levels[i]);
        }
        return spent ? HORDE_FAIL(error, HORDE_ERROR_LIMIT, "simplifying is more work than the limit")
                     : HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 1; i < state.count; i++) {
        levels[i].error = horde_max(levels[i].error, levels[i - 1].error);
    }
    *level_count = state.count;
    return HORDE_OK;
}
