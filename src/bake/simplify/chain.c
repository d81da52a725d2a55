/* One thread simplifies each level into the next; the others fit the finished levels' attributes and measure them. */
#include "bake/simplify/chain.h"

#include "bake/simplify/attributes.h"
#include "bake/simplify/picture.h"
#include "bake/simplify/silhouette.h"

enum {
    /* Above this many triangles the silhouette is right already, and refining gains little. */
    MAX_REFINED = 2000
};

/* A level whose shape is final. Errors are fractions of the source's size. */
typedef struct draft {
    horde_shape shape;
    float estimated_error, neighbor_error;
    bool failed;
} draft;

/* Halves the triangle count, or cuts more if too few levels are left. The last two steps are equal and end at
 * `coarsest`. A body and its pieces have to meet each other's errors, so they take smaller steps to choose from. */
static uint32_t next_target(uint32_t triangles, uint32_t coarsest, uint32_t levels_left, bool fine) {
    double excess = (double)triangles / coarsest;
    if (excess < 2.6) {
        return coarsest;
    }
    double step = excess < 4 ? sqrt(excess) : fmax(fine ? 1.35 : 2, pow(excess, 1.0 / levels_left));
    return (uint32_t)(triangles / step);
}

static bool finish_level(const horde_source *source, const draft *level, horde_mesh *mesh) {
    horde_scratch scratch = {0};
    horde_comparison comparison = {0};
    float distance = 0;
    bool done = horde_fit_attributes(source, &level->shape, level->estimated_error, mesh) &&
                horde_compare_pictures(source, &level->shape, mesh, &comparison, &scratch) &&
                horde_drop_back_sides(source, &level->shape, comparison.seen_from_behind, mesh, &scratch) &&
                horde_measure_shape(source, &level->shape, comparison.seen, &distance);
    mesh->error = horde_max(horde_max(distance, comparison.error), level->neighbor_error) * source->size;
    horde_scratch_free(&scratch);
    return done;
}

static bool simplify_to(horde_surface *surface, horde_silhouette *silhouette, uint32_t target) {
    HORDE_ZONE_BEGIN(bake_simplify);
    bool done = horde_surface_collapse(surface, target) && horde_samples_reattach(surface) &&
                (surface->live_count > MAX_REFINED || horde_surface_refine(surface, silhouette));
    HORDE_ZONE_END(bake_simplify);
    HORDE_ASSERT(!done || !horde_surface_validate(surface));
    return done;
}

static bool draft_levels(horde_chain *chain, horde_surface *surface, uint32_t coarsest, bool fine, draft *drafts,
                         horde_scratch *scratch) {
    const horde_source *source = surface->source;
    horde_silhouette *silhouette = horde_silhouette_create(source, scratch);
    uint32_t triangles = source->shape.count;
    while (silhouette && horde_worth_simplifying(triangles, coarsest) && chain->count < HORDE_MAX_COARSE_LEVELS &&
           !horde_work_exceeded(source->work_limit)) {
        draft *level = &drafts[chain->count];
        if (!simplify_to(surface, silhouette,
                         next_target(triangles, coarsest, HORDE_MAX_COARSE_LEVELS - chain->count, fine)) ||
            !horde_surface_snapshot(surface, &level->shape, scratch)) {
            return false;
        }
        if (level->shape.count == triangles || level->shape.count == 0) {
            break;
        }
        triangles = level->shape.count;
        level->estimated_error = surface->error;
        level->neighbor_error = horde_layers_neighbor_error(surface);
        horde_mesh *mesh = &chain->levels[chain->count++];
#pragma omp task
        level->failed = !finish_level(source, level, mesh);
    }
    return silhouette != NULL;
}

bool horde_chain_build(horde_chain *chain, horde_source *source, const horde_neighbors *neighbors, uint32_t coarsest) {
    if (!horde_worth_simplifying(source->shape.count, coarsest)) {
        return true;
    }
    bool fine = neighbors->source->shape.count > source->shape.count;
    horde_scratch scratch = {0};
    horde_surface surface;
    draft drafts[HORDE_MAX_COARSE_LEVELS] = {0};
    bool done = horde_source_survey(source, &scratch) && horde_surface_create(&surface, source, neighbors, &scratch);
#pragma omp taskgroup
    done = done && draft_levels(chain, &surface, coarsest, fine, drafts, &scratch);
    horde_scratch_free(&scratch);
    for (uint32_t i = 0; i < chain->count; i++) {
        done = done && !drafts[i].failed;
    }
    /* Errors must not fall. With fine steps, a mesh that is worse than a coarser one is passed over, by sharing its
     * error. */
    for (uint32_t i = chain->count; fine && i-- > 1;) {
        chain->levels[i - 1].error = horde_min(chain->levels[i - 1].error, chain->levels[i].error);
    }
    for (uint32_t i = 1; i < chain->count; i++) {
        chain->levels[i].error = horde_max(chain->levels[i].error, chain->levels[i - 1].error);
    }
    return done;
}
