/* Point samples of the full mesh, each attached to its nearest face of the simplified one. */
#include "bake/simplify/surface.h"

/* A triangle is large if it exceeds this fraction of the total area, or this multiple of the mean. It then gets a
 * sample at its centre, as does an edge whose squared length is LONG_EDGE times that area. An even, dense mesh is
 * therefore sampled only at its vertices. */
#define LARGE_TRIANGLE 0.002f
#define ABOVE_MEAN 2.0f
#define LONG_EDGE 5.0f
#define SHORT_EDGE 0.025f /* of the size: shorter edges get no sample */
#define HIDDEN_IMPORTANCE 0.25f
#define CLOSE_ENOUGH 0.1f /* of the squared error: a sample this close to a face has no need of a better one */
/* Values of horde_search.slack. Searching for the fallback is slow, and an approximate answer is enough. */
#define NEAREST_SLACK 0.2f
#define FALLBACK_SLACK 2.0f
#define SAMPLES_PER_FACE 5.0f
#define MIN_SAMPLES 1000.0f

enum {
    SAMPLES_PER_TASK = 512,
    MAX_CLUSTERS = 64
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
    sample->face = face;
    sample->importance = horde_max(sample->importance, surface->source->visible[face] ? 1 : HIDDEN_IMPORTANCE);
}

/* With no samples allocated yet, this only counts them. */
static void sample_face(horde_surface *surface, uint32_t face, float area) {
    static const float places[4][2] = {{0.5f, 0}, {0.5f, 0.5f}, {0, 0.5f}, {1.0f / 3, 1.0f / 3}};
    const horde_vec3_lanes *posed = surface->source->posed[0];
    const uint32_t *corners = &surface->faces.corners[3 * face];
    float large = surface->area * horde_min(LARGE_TRIANGLE, ABOVE_MEAN / (float)surface->live_count);
    float long_edge = horde_max(large * LONG_EDGE, SHORT_EDGE * SHORT_EDGE);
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
    float fraction = area / (3 + 3 * (float)(surface->sample_count - first));
    for (int i = 0; i < 3; i++) {
        add_area(surface, corners[i], face, fraction);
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

static void sample_faces(horde_surface *surface) {
    surface->sample_count = surface->source->point_count;
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            sample_face(surface, face, face_area(surface, face));
        }
    }
}

bool horde_samples_create(horde_surface *surface, horde_scratch *scratch) {
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        surface->area += horde_surface_is_live(surface, face) ? face_area(surface, face) : 0;
    }
    sample_faces(surface);
    if (!HORDE_ALLOC(scratch, surface->samples, surface->sample_count)) {
        return false;
    }
    for (uint32_t point = 0; point < surface->source->point_count; point++) {
        surface->samples[point] =
            (horde_sample){.lanes = surface->source->posed[0][point], .point = point, .face = HORDE_NONE};
    }
    sample_faces(surface);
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

static uint32_t find_root(uint32_t *parents, uint32_t point) {
    while (parents[point] != point) {
        point = parents[point] = parents[parents[point]];
    }
    return point;
}

/* Ranks each face by the area of its connected component; the largest has rank 0. */
static uint32_t *rank_faces(const horde_surface *surface, horde_scratch *scratch) {
    uint32_t point_count = surface->source->point_count, *parents, *root_ranks, *ranks;
    const uint32_t *corners = surface->faces.corners;
    component *components;
    HORDE_ALLOC(scratch, parents, point_count);
    HORDE_ALLOC(scratch, root_ranks, point_count);
    HORDE_ALLOC(scratch, components, point_count);
    HORDE_ALLOC(scratch, ranks, surface->faces.count);
    if (scratch->failed) {
        return NULL;
    }
    for (uint32_t point = 0; point < point_count; point++) {
        parents[point] = point;
    }
    for (uint32_t corner = 0; corner < 3 * surface->faces.count; corner++) {
        if (corners[corner] != HORDE_NONE) {
            uint32_t root = find_root(parents, corners[corner - corner % 3]);
            parents[find_root(parents, corners[corner])] = root;
        }
    }
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            ranks[face] = find_root(parents, corners[3 * face]);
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
        while (cluster < count && horde_max_squared_distance(centres[cluster], &sample->lanes) > squared_spacing) {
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
        sample->face = nearest.triangle;
        squared[i] = nearest.squared;
        horde_search larger = {.enough = close,
                               .slack = FALLBACK_SLACK,
                               .rank_limit = sample->face == HORDE_NONE ? 0 : tree->ranks[sample->face],
                               .triangle = fallback_hint};
        horde_tree_search(tree, &sample->lanes, &larger);
        sample->fallback = larger.squared;
        fallback_hint = larger.triangle;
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
