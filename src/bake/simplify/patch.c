/* Proposing, measuring and applying one local edit of the mesh. */
#include "bake/simplify/surface.h"

/* The search for a sample's nearest triangle ends once its squared distance is below the sum of these multiples of
 * its previous one and of the level's squared error. */
#define SAME_DISTANCE 1.2f
#define NEAR_FRACTION 0.01f

enum {
    COARSE = 600, /* faces */
    MANY_SAMPLES = 256,
    STEPS_PER_SAMPLE = 64
};

horde_patch *horde_patch_create(const horde_surface *surface, horde_scratch *scratch) {
    horde_patch *patch;
    return HORDE_ALLOC(scratch, patch, 1) && HORDE_ALLOC(scratch, patch->samples, surface->sample_count) ? patch : NULL;
}

static bool has_corner(const uint32_t *corners, uint32_t point) {
    return corners[0] == point || corners[1] == point || corners[2] == point;
}

HORDE_MULTIVERSION(horde_patch_open)
bool horde_patch_open(horde_patch *patch, const horde_surface *surface, uint32_t point, uint32_t other) {
    patch->old_count = patch->sample_count = 0;
    patch->old_area = patch->old_energy = 0;
    if (surface->valences[point] > HORDE_MAX_PATCH) {
        return false;
    }
    for (uint32_t corner = surface->first_corner[point]; corner != HORDE_NONE; corner = surface->next_corner[corner]) {
        uint32_t face = corner / 3;
        if (!has_corner(&surface->faces.corners[3 * face], other)) {
            continue;
        }
        horde_facet *facet = &patch->old_facets[patch->old_count];
        horde_facet_prepare(facet, surface->source->posed[0], &surface->faces.corners[3 * face]);
        patch->old_area += horde_facet_area(facet);
        patch->old_faces[patch->old_count++] = face;
        for (uint32_t at = surface->first_sample[face]; at != HORDE_NONE; at = surface->samples[at].next) {
            patch->samples[patch->sample_count++] = at;
            patch->old_energy += surface->samples[at].mean * surface->samples[at].area;
        }
    }
    return patch->old_count > 0 &&
           (patch->sample_count < MANY_SAMPLES ||
            horde_charge_work(surface->source->work_limit, (uint64_t)patch->sample_count * STEPS_PER_SAMPLE));
}

static void begin_proposal(horde_patch *patch) {
    patch->new_count = patch->total_count = patch->folds = 0;
    patch->new_area = 0;
    patch->placed = HORDE_NONE;
}

static const horde_facet *add_triangle(horde_patch *patch, const horde_surface *surface, uint32_t slot,
                                       const uint32_t *corners) {
    HORDE_ASSERT(patch->total_count < HORDE_MAX_PATCH);
    uint32_t index = patch->total_count++;
    patch->slots[index] = slot;
    memcpy(patch->corners[index], corners, sizeof patch->corners[index]);
    horde_facet_prepare(&patch->facets[index], surface->source->posed[0], corners);
    return &patch->facets[index];
}

static void replace_face(horde_patch *patch, const horde_surface *surface, uint32_t old, const uint32_t *corners) {
    const horde_facet *facet = add_triangle(patch, surface, patch->old_faces[old], corners);
    patch->new_count++;
    patch->new_area += horde_facet_area(facet);
    patch->folds += (uint32_t)horde_facets_face_apart(facet, &patch->old_facets[old]);
}

static bool loses_region(const horde_patch *patch, const horde_surface *surface) {
    const horde_appearance *appearances = surface->source->appearances;
    for (uint32_t old = 0; old < patch->old_count; old++) {
        uint32_t region = appearances[patch->old_faces[old]].region, kept = 0;
        while (kept < patch->new_count && appearances[patch->slots[kept]].region != region) {
            kept++;
        }
        if (kept == patch->new_count) {
            return true;
        }
    }
    return false;
}

HORDE_MULTIVERSION(horde_patch_move)
void horde_patch_move(horde_patch *patch, const horde_surface *surface, uint32_t from, uint32_t to) {
    begin_proposal(patch);
    bool collapses = from != to && surface->valences[to] > 0;
    patch->placed = collapses ? HORDE_NONE : to;
    for (uint32_t old = 0; old < patch->old_count; old++) {
        const uint32_t *before = &surface->faces.corners[3 * patch->old_faces[old]];
        uint32_t after[3];
        for (int i = 0; i < 3; i++) {
            after[i] = before[i] == from ? to : before[i];
        }
        if (!collapses || (!has_corner(before, to) && !horde_surface_covers(surface, after))) {
            replace_face(patch, surface, old, after);
        }
    }
    if (!collapses || (patch->new_count > 2 && !loses_region(patch, surface))) {
        return;
    }
    /* A spike, a flap or the corner of a region has all but vanished, so the faces at its base take its samples. */
    for (uint32_t corner = surface->first_corner[to]; corner != HORDE_NONE && patch->total_count < HORDE_MAX_PATCH;
         corner = surface->next_corner[corner]) {
        const uint32_t *kept = &surface->faces.corners[corner - corner % 3];
        if (!has_corner(kept, from)) {
            add_triangle(patch, surface, corner / 3, kept);
        }
    }
}

HORDE_MULTIVERSION(horde_patch_flip)
bool horde_patch_flip(horde_patch *patch, const horde_surface *surface, uint32_t from, uint32_t to) {
    if (patch->old_count != 2) {
        return false;
    }
    /* The far corners of the faces that run from `from` to `to`, and back. */
    uint32_t tips[2] = {HORDE_NONE, HORDE_NONE};
    for (int old = 0; old < 2; old++) {
        const uint32_t *corners = &surface->faces.corners[3 * patch->old_faces[old]];
        for (int i = 0; i < 3; i++) {
            if (corners[i] != from && corners[i] != to) {
                tips[corners[(i + 1) % 3] == to] = corners[i];
            }
        }
    }
    if (tips[0] == HORDE_NONE || tips[1] == HORDE_NONE || tips[0] == tips[1]) {
        return false;
    }
    for (uint32_t corner = surface->first_corner[tips[0]]; corner != HORDE_NONE;
         corner = surface->next_corner[corner]) {
        if (has_corner(&surface->faces.corners[corner - corner % 3], tips[1])) {
            return false;
        }
    }
    begin_proposal(patch);
    replace_face(patch, surface, 0, (const uint32_t[]){tips[0], from, tips[1]});
    replace_face(patch, surface, 1, (const uint32_t[]){tips[1], to, tips[0]});
    return true;
}

static void measure_to(const horde_patch *patch, const horde_surface *surface, uint32_t triangle,
                       const horde_sample *sample, horde_lanes *squared) {
    horde_facet_squared_distance(&patch->facets[triangle], &sample->lanes, squared);
    horde_lanes_add(squared, horde_source_mismatch(surface->source, sample->triangle, patch->slots[triangle]));
}

/* Starts from the sample's own face, and looks no further once it is about as near as it was. */
static void measure_sample(const horde_patch *patch, const horde_surface *surface, const horde_sample *sample,
                           float near_enough, horde_lanes *least) {
    uint32_t triangle = 0;
    for (uint32_t i = 1; i < patch->new_count; i++) {
        triangle = patch->slots[i] == sample->face ? i : triangle;
    }
    float enough = sample->largest * SAME_DISTANCE + near_enough;
    *least = sample->fallback;
    for (uint32_t tried = 0; tried < patch->total_count; tried++) {
        horde_lanes squared;
        measure_to(patch, surface, triangle, sample, &squared);
        horde_lanes_keep_min(least, &squared);
        if (horde_lanes_largest(least) * sample->importance <= enough) {
            return;
        }
        triangle = triangle + 1 < patch->total_count ? triangle + 1 : 0;
    }
}

HORDE_MULTIVERSION(horde_patch_fit)
bool horde_patch_fit(horde_patch *patch, const horde_surface *surface, horde_fit_error limit, horde_fit_error *fit) {
    *fit = (horde_fit_error){0};
    for (uint32_t i = 0; i < patch->sample_count; i++) {
        uint32_t index = patch->samples[i];
        const horde_sample *sample = &surface->samples[index];
        horde_lanes least;
        measure_sample(patch, surface, sample, NEAR_FRACTION * surface->error * surface->error, &least);
        float largest = horde_lanes_largest(&least) * sample->importance;
        fit->energy += horde_lanes_mean(&least) * sample->importance * sample->area;
        if (largest > fit->largest) {
            /* Move-to-front: the worst samples are tested first, and reject the next proposal sooner. */
            fit->largest = largest;
            memmove(&patch->samples[1], &patch->samples[0], i * sizeof *patch->samples);
            patch->samples[0] = index;
        }
        if (fit->largest > limit.largest || fit->energy > limit.energy) {
            return false;
        }
    }
    fit->largest = horde_max(fit->largest, horde_layers_patch_error(surface, patch));
    fit->largest = horde_spots_patch_error(surface, patch, fit->largest);
    return fit->largest <= limit.largest;
}

float horde_patch_reverse_error(const horde_patch *patch, const horde_surface *surface, float floor) {
    /* The middles of the edges and of the face. The long edges of a coarse mesh get one more point, whose mirror image
     * is tried by the face across the edge. */
    static const float places[][2] = {{0.5f, 0},  {1.0f / 3, 1.0f / 3}, {0.5f, 0.5f}, {0, 0.5f},
                                      {0.28f, 0}, {0.72f, 0.28f},       {0, 0.72f}};
    int count = surface->live_count < COARSE ? 7 : 4;
    const horde_source *source = surface->source;
    for (uint32_t triangle = 0; triangle < patch->new_count; triangle++) {
        const uint32_t *corners = patch->corners[triangle];
        uint32_t hint = patch->slots[triangle];
        for (int i = 0; i < count; i++) {
            horde_vec3_lanes point;
            horde_point_in_triangle(&point, source->posed[0], corners, places[i][0], places[i][1]);
            floor = horde_tree_farthest(&source->trees[0], &point, floor, &hint);
        }
    }
    return floor;
}

HORDE_MULTIVERSION(horde_patch_apply)
void horde_patch_apply(const horde_patch *patch, horde_surface *surface) {
    horde_layers_apply(surface, patch);
    for (uint32_t old = 0; old < patch->old_count; old++) {
        horde_surface_remove_face(surface, patch->old_faces[old]);
    }
    for (uint32_t triangle = 0; triangle < patch->new_count; triangle++) {
        horde_surface_add_face(surface, patch->slots[triangle], patch->corners[triangle]);
    }
    for (uint32_t i = 0; i < patch->sample_count; i++) {
        const horde_sample *sample = &surface->samples[patch->samples[i]];
        horde_lanes least = sample->fallback, squared;
        uint32_t nearest = HORDE_NONE;
        float nearest_mean = HORDE_FAR;
        for (uint32_t triangle = 0; triangle < patch->total_count; triangle++) {
            measure_to(patch, surface, triangle, sample, &squared);
            horde_lanes_keep_min(&least, &squared);
            float mean = horde_lanes_mean(&squared);
            if (mean < nearest_mean) {
                nearest_mean = mean;
                nearest = patch->slots[triangle];
            }
        }
        horde_sample_attach(surface, patch->samples[i], nearest, &least);
    }
}
