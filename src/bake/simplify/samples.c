/* Point samples of the full mesh, each attached to its nearest face of the simplified one. */
#include "bake/simplify/sets.h"
#include "bake/simplify/surface.h"

/* A triangle is large if it exceeds this fraction of the total area, or this multiple of the mean. It then gets a
 * sample at its centre, as does an edge whose squared length is LONG_EDGE times that area. An even, dense mesh is
 * therefore sampled only at its vertices. */
#define LARGE_TRIANGLE 0.002f
#define ABOVE_MEAN 2.0f
#define LONG_EDGE 5.0f
#define SLIVER 12.0f /* so does one whose squared length is this many times its own triangle's area, as on a strap */
#define SHORT_EDGE 0.025f /* of the size: shorter edges get no sample */
/* A sample stands for a mix of its area and its exposure, so that triangles go where they are seen most. */
#define AREA_WEIGHT 0.2f
#define EXPOSURE_WEIGHT 1.6f
#define HIDDEN_IMPORTANCE 0.25f
#define CLOSE_ENOUGH 0.1f /* of the squared error: a sample this close to a face has no need of a better one */
/* Values of horde_search.slack. Searching for the fallback is slow, and an approximate answer is enough. */
#define NEAREST_SLACK 0.2f
#define FALLBACK_SLACK 2.0f
#define DENSE_REACH 1e-4f /* squared: while a mesh is dense, no collapse counts on a fallback that is much further */
#define SAMPLES_PER_FACE 5.0f
#define MIN_SAMPLES 1000.0f

enum {
    SAMPLES_PER_TASK = 512,
    MAX_CLUSTERS = 64,
    DENSE = 8000 /* faces */
};

void horde_sample_attach(horde_surface *surface, uint32_t sample, uint32_t face, const horde_lanes *squared) {
    horde_sample *attached = &surface->samples[sample];
    attached->mean = horde_lanes_mean(squared) * attached->importance;
    attached->largest = horde_lanes_largest(squared) * attached->importance;
    attached->face = face;
    if (face != HORDE_NONE) {
        attached->next = surface->first_sample[face];
        surface->first_sample[face] = sample;
    }
}

static void add_area(horde_surface *surface, uint32_t index, uint32_t face, float area) {
    horde_sample *sample = &surface->samples[index];
    sample->area += area;
    sample->face = sample->triangle = face;
    float emphasis = surface->source->exposures[face] > 0 ? surface->source->appearances[face].emphasis : 1;
    sample->importance =
        horde_max(sample->importance, surface->source->visible[face] ? emphasis * emphasis : HIDDEN_IMPORTANCE);
}

/* A point has a sample for each region that meets there. Returns the corner that stands for this one's region. */
static uint32_t leading_corner(const horde_source *source, uint32_t corner) {
    uint32_t at = source->first_corner[source->shape.corners[corner]];
    while (at != HORDE_NONE && source->appearances[at / 3].region != source->appearances[corner / 3].region) {
        at = source->next_corner[at];
    }
    return at == HORDE_NONE ? corner : at;
}

/* With no samples allocated yet, this only counts them. `numbers` has each corner's sample. */
static void sample_face(horde_surface *surface, const uint32_t *numbers, uint32_t face, float area) {
    static const float places[4][2] = {{0.5f, 0}, {0.5f, 0.5f}, {0, 0.5f}, {1.0f / 3, 1.0f / 3}};
    const horde_vec3_lanes *posed = surface->source->posed[0];
    const uint32_t *corners = &surface->faces.corners[3 * face];
    float large = surface->area * horde_min(LARGE_TRIANGLE, ABOVE_MEAN / (float)surface->live_count);
    float long_edge = horde_max(horde_min(large * LONG_EDGE, area * SLIVER), SHORT_EDGE * SHORT_EDGE);
    uint32_t first = surface->sample_count;
    for (int i = 0; i < 4; i++) {
        uint32_t from = corners[i % 3], to = corners[(i + 1) % 3];
        bool wanted =
            i == 3 ? area > large : from < to && horde_max_squared_distance(&posed[from], &posed[to]) > long_edge;
        if (wanted && surface->samples) {
            surface->samples[surface->sample_count].point = HORDE_NONE;
            horde_point_in_triangle(&surface->samples[surface->sample_count].lanes, posed, corners, places[i][0],
                                    places[i][1]);
        }
        surface->sample_count += wanted;
    }
    if (!surface->samples) {
        return;
    }
    /* A sample inside the face gets three times as much of its area as a corner does. */
    float fraction = (AREA_WEIGHT * area + EXPOSURE_WEIGHT * surface->source->exposures[face]) /
                     (3 + 3 * (float)(surface->sample_count - first));
    for (uint32_t i = 0; i < 3; i++) {
        horde_sample *sample = &surface->samples[numbers[3 * face + i]];
        sample->lanes = posed[corners[i]];
        sample->point = corners[i];
        add_area(surface, numbers[3 * face + i], face, fraction);
    }
    for (uint32_t sample = first; sample < surface->sample_count; sample++) {
        add_area(surface, sample, face, 3 * fraction);
    }
}

static float face_area(const horde_surface *surface, uint32_t face) {
    horde_facet facet;
    horde_facet_prepare(&facet, surface->source->posed[0], &surface->faces.corners[3 * face]);
    return horde_facet_area(&facet);
}

/* Returns how many samples the corners have. */
static uint32_t number_corners(const horde_source *source, uint32_t *numbers) {
    uint32_t count = 0;
    horde_fill_with_none(numbers, 3 * (size_t)source->shape.count);
    for (uint32_t corner = 0; corner < 3 * source->shape.count; corner++) {
        uint32_t *number = &numbers[leading_corner(source, corner)];
        *number = *number == HORDE_NONE ? count++ : *number;
        numbers[corner] = *number;
    }
    return count;
}

static void sample_faces(horde_surface *surface, const uint32_t *numbers, uint32_t at_corners) {
    surface->sample_count = at_corners;
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            sample_face(surface, numbers, face, face_area(surface, face));
        }
    }
}

bool horde_samples_create(horde_surface *surface, horde_scratch *scratch) {
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        surface->area += horde_surface_is_live(surface, face) ? face_area(surface, face) : 0;
    }
    uint32_t *numbers;
    if (!HORDE_ALLOC(scratch, numbers, 3 * (size_t)surface->faces.count)) {
        return false;
    }
    uint32_t at_corners = number_corners(surface->source, numbers);
    sample_faces(surface, numbers, at_corners);
    if (!HORDE_ALLOC(scratch, surface->samples, surface->sample_count)) {
        return false;
    }
    sample_faces(surface, numbers, at_corners);
    return horde_samples_reattach(surface);
}

typedef struct component {
    float area;
    uint32_t root;
} component;

static int larger_first(const void *first, const void *second) {
    const component *a = first, *b = second;
    return a->area != b->area ? (a->area < b->area) - (a->area > b->area) : (a->root > b->root) - (a->root < b->root);
}

/* Ranks each face by the area of its connected component; the largest has rank 0. */
static uint32_t *rank_faces(const horde_surface *surface, horde_scratch *scratch) {
    uint32_t point_count = surface->source->point_count, *parents = horde_sets_create(point_count, scratch),
             *root_ranks, *ranks;
    const uint32_t *corners = surface->faces.corners;
    component *components;
    HORDE_ALLOC(scratch, root_ranks, point_count);
    HORDE_ALLOC(scratch, components, point_count);
    HORDE_ALLOC(scratch, ranks, surface->faces.count);
    if (scratch->failed) {
        return NULL;
    }
    for (uint32_t corner = 0; corner < 3 * surface->faces.count; corner++) {
        if (corners[corner] != HORDE_NONE) {
            horde_sets_join(parents, corners[corner - corner % 3], corners[corner]);
        }
    }
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            ranks[face] = horde_sets_find(parents, corners[3 * face]);
            components[ranks[face]].area += face_area(surface, face) + HORDE_TINY;
        }
    }
    uint32_t count = 0;
    for (uint32_t point = 0; point < point_count; point++) {
        if (components[point].area > 0) {
            components[count++] = (component){components[point].area, point};
        }
    }
    qsort(components, count, sizeof *components, larger_first);
    for (uint32_t rank = 0; rank < count; rank++) {
        root_ranks[components[rank].root] = rank;
    }
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        ranks[face] = root_ranks[ranks[face]];
    }
    return ranks;
}

static float priority(const horde_surface *surface, const horde_sample *sample) {
    bool in_use = sample->point != HORDE_NONE && surface->valences[sample->point] > 0;
    return in_use ? HORDE_FAR : sample->largest;
}

/* Merges clusters of nearby samples. The one farthest from the face stays, and takes the others' area. */
static void thin_face(horde_surface *surface, uint32_t face, float squared_spacing) {
    const horde_vec3_lanes *centres[MAX_CLUSTERS];
    horde_sample *kept[MAX_CLUSTERS];
    uint32_t count = 0;
    for (uint32_t at = surface->first_sample[face]; at != HORDE_NONE; at = surface->samples[at].next) {
        horde_sample *sample = &surface->samples[at];
        uint32_t cluster = 0;
        while (cluster < count &&
               horde_max_squared_distance(centres[cluster], &sample->lanes) +
                       horde_source_mismatch(surface->source, sample->triangle, kept[cluster]->triangle) >
                   squared_spacing) {
            cluster++;
        }
        if (cluster < count) {
            horde_sample *loser = priority(surface, sample) > priority(surface, kept[cluster]) ? kept[cluster] : sample;
            kept[cluster] = loser == sample ? kept[cluster] : sample;
            kept[cluster]->area += loser->area;
            loser->importance = 0;
        } else if (count < MAX_CLUSTERS) {
            centres[count] = &sample->lanes;
            kept[count++] = sample;
        }
    }
}

/* An edit costs as much as its faces have samples, so without this every level would cost as much as the first. */
static void thin(horde_surface *surface) {
    float wanted = horde_max((float)surface->live_count * SAMPLES_PER_FACE, MIN_SAMPLES);
    for (uint32_t face = 0; face < surface->faces.count && (float)surface->sample_count > wanted; face++) {
        thin_face(surface, face, surface->area / wanted);
    }
    uint32_t count = 0;
    for (uint32_t sample = 0; sample < surface->sample_count; sample++) {
        if (surface->samples[sample].importance > 0) {
            surface->samples[count++] = surface->samples[sample];
        }
    }
    surface->sample_count = count;
}

/* Moves a sample to the nearest face, whose distances are in `squared`, unless its own is a better match. If neither
 * has its look, that is lost for good, and it takes the face's: an error that no edit can mend would mask the rest. */
static void choose_face(const horde_surface *surface, horde_sample *sample, uint32_t nearest, horde_lanes *squared) {
    const horde_source *source = surface->source;
    float mismatch = nearest == HORDE_NONE ? 0 : horde_source_mismatch(source, sample->triangle, nearest);
    if (mismatch > 0 && sample->face != HORDE_NONE && sample->face != nearest) {
        horde_facet facet;
        horde_lanes own;
        horde_facet_prepare(&facet, source->posed[0], &surface->faces.corners[3 * sample->face]);
        horde_facet_squared_distance(&facet, &sample->lanes, &own);
        if (horde_lanes_mean(&own) + horde_source_mismatch(source, sample->triangle, sample->face) <
            horde_lanes_mean(squared) + mismatch) {
            nearest = sample->face;
            *squared = own;
        }
    }
    sample->face = nearest;
    if (nearest != HORDE_NONE && horde_source_mismatch(source, sample->triangle, nearest) > 0) {
        sample->triangle = nearest;
    }
}

/* A sample falls back only on larger components. Otherwise two could both vanish, each counting on the other. */
static void find_faces(horde_surface *surface, const horde_tree *tree, uint32_t first, horde_lanes *squared) {
    float squared_error = surface->error * surface->error, close = CLOSE_ENOUGH * squared_error + 1e-9f;
    uint32_t fallback_hint = HORDE_NONE;
    for (uint32_t i = first; i < first + SAMPLES_PER_TASK && i < surface->sample_count; i++) {
        horde_sample *sample = &surface->samples[i];
        uint32_t rank_limit = sample->face == HORDE_NONE ? HORDE_NONE : tree->ranks[sample->face] + 1;
        horde_search nearest = {
            .enough = close, .slack = NEAREST_SLACK, .rank_limit = rank_limit, .triangle = sample->face};
        horde_tree_search(tree, &sample->lanes, &nearest);
        squared[i] = nearest.squared;
        choose_face(surface, sample, nearest.triangle, &squared[i]);
        horde_search larger = {.enough = close,
                               .slack = FALLBACK_SLACK,
                               .reach = surface->live_count > DENSE ? DENSE_REACH + 16 * squared_error : 0,
                               .rank_limit = sample->face == HORDE_NONE ? 0 : tree->ranks[sample->face],
                               .triangle = fallback_hint};
        horde_tree_search(tree, &sample->lanes, &larger);
        sample->fallback = larger.squared;
        fallback_hint = larger.triangle;
        if (larger.triangle != HORDE_NONE) {
            horde_lanes_add(&sample->fallback,
                            horde_source_mismatch(surface->source, sample->triangle, larger.triangle));
        }
    }
}

bool horde_samples_reattach(horde_surface *surface) {
    thin(surface);
    horde_scratch scratch = {0};
    horde_lanes *squared;
    HORDE_ALLOC(&scratch, squared, surface->sample_count);
    const horde_source *source = surface->source;
    horde_tree tree = {source->posed[0], surface->faces, source->work_limit, .ranks = rank_faces(surface, &scratch)};
    if (!scratch.failed && horde_tree_build(&tree, &scratch)) {
#pragma omp taskgroup
        for (uint32_t first = 0; first < surface->sample_count; first += SAMPLES_PER_TASK) {
#pragma omp task shared(tree)
            find_faces(surface, &tree, first, squared);
        }
        horde_fill_with_none(surface->first_sample, surface->faces.count);
        for (uint32_t sample = 0; sample < surface->sample_count; sample++) {
            horde_sample_attach(surface, sample, surface->samples[sample].face, &squared[sample]);
        }
    }
    horde_scratch_free(&scratch);
    return !scratch.failed;
}
