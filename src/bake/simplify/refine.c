/* Half-edge collapses tend to leave a mesh that lies inside the full one. This local search corrects that: a point
 * may move to a nearby vertex of the full mesh, and an edge may flip. It lowers a score of four terms, each scaled
 * to about 1 for the whole mesh: mean distance, peak distance, silhouette error and normal error. */
#include "bake/simplify/silhouette.h"

#include <cglm/vec3.h>

#define PEAK_WEIGHT 0.8f
#define PEAK_FLOOR 0.7f    /* distances below this fraction of the level's error all have the same peak score */
#define PEAK_FRACTION 0.6f /* of the largest squared distance: points above it get a wider search at the end */
#define ALIKE 0.3f         /* contrast */
#define COVERAGE_WEIGHT 30.0f
#define PIXEL_NOISE 0.03f        /* fraction of wrong pixels that is put down to the low resolution */
#define OVERFIT 0.08f            /* of the wrong pixels */
#define MAX_SILHOUETTE_GAIN 2.0f /* the most that one edit is assumed to gain, in average faces' silhouette scores */
#define AREA_TOLERANCE 0.02f     /* passes go on, with the coverage weight doubling, until the area is this close */
#define CEILING 1.5f             /* the factor by which those passes may raise the error */
#define CEILING_GROWTH 1.2f      /* squared, in each late pass */

enum {
    MAX_PASSES = 9,
    PEAK_PASSES = 2,
    LATE_PASS = 6,
    TRIALS = 6,
    PEAK_TRIALS = 16,
    DISTANT_TRIALS = 8,
    MAX_TRIALS = PEAK_TRIALS + DISTANT_TRIALS
};

typedef struct refiner {
    horde_surface *surface;
    horde_silhouette *silhouette;
    horde_patch *patch;
    float per_energy, per_pixel, per_area, squared_error; /* the scales of the terms */
    float largest;                                        /* squared, after the last pass */
    horde_coverage coverage;
    float *peaks;    /* the largest squared distance around each point */
    bool peaks_only; /* this pass is for the worst points alone */
    float ceiling;   /* squared: no gain in area is worth a greater distance */
    float coverage_weight;
    bool removed; /* the open patch's faces have been removed from the silhouette */
    uint32_t random;
} refiner;

typedef struct evaluation {
    float score, largest;
    horde_coverage coverage;
} evaluation;

static float peak_score(const refiner *state, float largest) {
    float ratio = largest / state->squared_error;
    return PEAK_WEIGHT * ratio * ratio * ratio * ratio;
}

/* The net gain in silhouette area, less an estimate of how much the edits overfit these particular views. */
static float net_area_gain(horde_coverage coverage) {
    return coverage.extra - coverage.missing - OVERFIT * (coverage.extra + coverage.missing);
}

/* Wrong pixels, plus the squared net change of area: in a crowd, that changes how dense the whole looks. */
static float silhouette_score(const refiner *state, horde_coverage coverage) {
    float area_gain = net_area_gain(coverage);
    return state->per_pixel * (coverage.missing + coverage.extra + state->coverage_weight * area_gain * area_gain);
}

/* The patch's area, weighted by how badly the available vertex normals match its faces. */
static float normal_score(const refiner *state) {
    const horde_source *source = state->surface->source;
    float sum = 0;
    for (uint32_t triangle = 0; triangle < state->patch->new_count; triangle++) {
        const uint32_t *corners = state->patch->corners[triangle];
        vec3 normal;
        horde_source_face_normal(source, corners, normal);
        float length = glm_vec3_norm(normal) + HORDE_TINY;
        for (int i = 0; i < 3; i++) {
            float product;
            horde_source_best_normal(source, corners[i], normal, &product);
            sum += (length - product) * (length - product) / length;
        }
    }
    return state->per_area * sum / 6;
}

static void set_removed(refiner *state, bool removed) {
    for (uint32_t old = 0; old < state->patch->old_count && removed != state->removed; old++) {
        horde_silhouette_change(state->silhouette, state->surface, state->patch->old_faces[old], !removed);
    }
    state->removed = removed;
}

/* Replaces `best` and returns true if the proposed edit scores lower. Cheap terms come first, assuming that the
 * silhouette gains at most `max_gain`. */
static bool try_edit(refiner *state, float max_gain, evaluation *best) {
    float score = normal_score(state), floor = PEAK_FLOOR * PEAK_FLOOR * state->squared_error;
    float max_score = best->score - silhouette_score(state, best->coverage) + max_gain - score;
    horde_fit_error fit, limit = {state->squared_error * sqrtf(sqrtf(horde_max(max_score, 0) / PEAK_WEIGHT)),
                                  (max_score - peak_score(state, floor)) / state->per_energy};
    if (limit.energy < 0 || !horde_patch_fit(state->patch, state->surface, limit, &fit)) {
        return false;
    }
    float largest = horde_max(fit.largest, floor);
    if (fit.energy * state->per_energy + peak_score(state, largest) > max_score) {
        return false;
    }
    set_removed(state, true);
    horde_coverage coverage = horde_silhouette_with(state->silhouette, state->patch);
    score += fit.energy * state->per_energy + silhouette_score(state, coverage);
    if (score + peak_score(state, largest) >= best->score) {
        return false;
    }
    largest = horde_patch_reverse_error(state->patch, state->surface, largest);
    score += peak_score(state, largest);
    if (score >= best->score || largest > horde_max(best->largest, state->ceiling)) {
        return false;
    }
    *best = (evaluation){score, largest, coverage};
    return true;
}

/* Scores the open patch as it is. */
static evaluation evaluate_unchanged(refiner *state, uint32_t point) {
    evaluation present = {.coverage = state->coverage};
    horde_fit_error fit;
    horde_patch_move(state->patch, state->surface, point, point);
    horde_patch_fit(state->patch, state->surface, (horde_fit_error){INFINITY, INFINITY}, &fit);
    float floor = horde_max(fit.largest, PEAK_FLOOR * PEAK_FLOOR * state->squared_error);
    present.largest = horde_patch_reverse_error(state->patch, state->surface, floor);
    present.score = silhouette_score(state, present.coverage) + normal_score(state) + fit.energy * state->per_energy +
                    peak_score(state, present.largest);
    return present;
}

static float max_silhouette_gain(const refiner *state) {
    return MAX_SILHOUETTE_GAIN * silhouette_score(state, state->coverage) / (float)state->surface->live_count;
}

static uint32_t next_random(refiner *state, uint32_t limit) {
    state->random = state->random * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)state->random * limit >> 32);
}

/* A vertex of another layer would take the point's faces through it, unless they look alike anyway. */
static bool is_available(const refiner *state, uint32_t vertex) {
    const horde_source *source = state->surface->source;
    uint32_t own = state->patch->old_faces[0], other = source->first_corner[vertex] / 3;
    return state->surface->valences[vertex] == 0 &&
           (source->components[own] == source->components[other] || horde_source_contrast(source, own, other) < ALIKE);
}

/* Picks unused vertices to move the point to: at random, favouring those near it and far from the simplified
 * surface. */
static uint32_t choose_trials(refiner *state, uint32_t point, uint32_t *trials) {
    const horde_surface *surface = state->surface;
    float keys[MAX_TRIALS + 1];
    uint32_t count = 0, wanted = state->peaks_only ? PEAK_TRIALS : TRIALS;
    for (uint32_t i = 0; i < state->patch->sample_count; i++) {
        const horde_sample *sample = &surface->samples[state->patch->samples[i]];
        uint32_t index = sample->point, place = count;
        if (index == HORDE_NONE || !is_available(state, index)) {
            continue;
        }
        float jitter = (float)next_random(state, 256) + 16;
        float key = jitter * jitter * (horde_surface_squared_distance(surface, index, point) + state->squared_error) /
                    (sample->largest + 0.1f * state->squared_error);
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
            trials[place] = trials[place - 1];
        }
        keys[place] = key;
        trials[place] = index;
        count += count < wanted;
    }
    /* When nothing nearby has restored the area, a vertex of another limb or piece may. */
    for (uint32_t i = 0; i < DISTANT_TRIALS && state->coverage_weight > COVERAGE_WEIGHT; i++) {
        uint32_t nearest = HORDE_NONE;
        float least = HORDE_FAR;
        for (uint32_t draw = 0; draw < 2 * (i + 1); draw++) {
            uint32_t distant = next_random(state, surface->source->point_count);
            float gap = horde_surface_squared_distance(surface, distant, point);
            if (gap < least && is_available(state, distant)) {
                least = gap;
                nearest = distant;
            }
        }
        trials[count] = nearest;
        count += nearest != HORDE_NONE;
    }
    return count;
}

static void move_point(refiner *state, uint32_t point) {
    horde_surface *surface = state->surface;
    if (!horde_patch_open(state->patch, surface, point, point)) {
        return;
    }
    uint32_t trials[MAX_TRIALS + 1], count = choose_trials(state, point, trials), winner = point;
    float max_gain = max_silhouette_gain(state);
    evaluation best = evaluate_unchanged(state, point);
    for (uint32_t i = 0; i < count; i++) {
        horde_patch_move(state->patch, surface, point, trials[i]);
        winner = try_edit(state, max_gain, &best) ? trials[i] : winner;
    }
    if (winner != point) {
        horde_patch_move(state->patch, surface, point, winner);
        horde_patch_apply(state->patch, surface);
    }
    set_removed(state, false);
    state->coverage = best.coverage;
    state->peaks[point] = 0;
    state->peaks[winner] = best.largest;
}

static void flip_edge(refiner *state, uint32_t from, uint32_t to) {
    horde_surface *surface = state->surface;
    horde_patch *patch = state->patch;
    if (!horde_patch_open(patch, surface, from, to) || !horde_patch_flip(patch, surface, from, to) || patch->folds) {
        return;
    }
    /* Most flips fail on distance alone, which is cheaper to test than the silhouette. */
    float max_gain = max_silhouette_gain(state) / 3;
    horde_fit_error fit, limit = {state->squared_error, patch->old_energy + max_gain / state->per_energy};
    if (!horde_patch_fit(patch, surface, limit, &fit)) {
        return;
    }
    evaluation best = evaluate_unchanged(state, from);
    horde_patch_flip(patch, surface, from, to);
    if (try_edit(state, max_gain, &best)) {
        horde_patch_apply(patch, surface);
    }
    set_removed(state, false);
    state->coverage = best.coverage;
}

static void set_scales(refiner *state) {
    const horde_surface *surface = state->surface;
    float energy = 0, area = HORDE_TINY;
    for (uint32_t i = 0; i < surface->sample_count; i++) {
        energy += surface->samples[i].mean * surface->samples[i].area;
        area += surface->samples[i].area;
    }
    state->squared_error = surface->error * surface->error + 1e-10f;
    state->per_energy = 0.5f / (energy + 1e-10f * area);
    state->per_area = 1 / area;
    state->per_pixel = 1 / (state->coverage.missing + state->coverage.extra + PIXEL_NOISE);
}

static bool is_wanted(const refiner *state, uint32_t point) {
    return !state->peaks_only || state->peaks[point] > PEAK_FRACTION * state->largest;
}

static void run_pass(refiner *state) {
    horde_surface *surface = state->surface;
    const uint32_t *corners = surface->faces.corners;
    set_scales(state);
    for (uint32_t corner = 0; corner < 3 * surface->faces.count; corner++) {
        uint32_t from = corners[corner], to = corners[corner - corner % 3 + (corner + 1) % 3];
        if (from < to && is_wanted(state, from) && is_wanted(state, to)) {
            flip_edge(state, from, to);
        }
    }
    for (uint32_t corner = 0; corner < 3 * surface->faces.count; corner++) {
        if (corners[corner] != HORDE_NONE && surface->first_corner[corners[corner]] == corner &&
            is_wanted(state, corners[corner])) {
            move_point(state, corners[corner]);
        }
    }
    state->largest = 0;
    for (uint32_t point = 0; point < surface->source->point_count; point++) {
        state->largest = horde_max(state->largest, state->peaks[point]);
    }
    /* Never raised, or each pass would allow the next a larger error. */
    surface->error = horde_min(surface->error, sqrtf(state->largest));
}

static bool is_area_off(const refiner *state) {
    return fabsf(net_area_gain(state->coverage)) > AREA_TOLERANCE;
}

bool horde_surface_refine(horde_surface *surface, horde_silhouette *silhouette) {
    horde_scratch scratch = {0};
    refiner state = {.surface = surface,
                     .silhouette = silhouette,
                     .ceiling = surface->error * surface->error * CEILING * CEILING,
                     .coverage_weight = COVERAGE_WEIGHT,
                     .patch = horde_patch_create(surface, &scratch),
                     .random = surface->live_count};
    HORDE_ALLOC(&scratch, state.peaks, surface->source->point_count);
    if (!scratch.failed) {
        horde_silhouette_reset(silhouette, surface);
        state.coverage = horde_silhouette_with(silhouette, NULL);
        run_pass(&state);
        for (int pass = 1; pass < MAX_PASSES && is_area_off(&state); pass++) {
            state.coverage_weight *= 2;
            state.ceiling *= pass >= LATE_PASS ? CEILING_GROWTH : 1;
            run_pass(&state);
        }
        state.peaks_only = true;
        for (int pass = 0; pass < PEAK_PASSES; pass++) {
            run_pass(&state);
        }
        surface->error = sqrtf(state.largest);
    }
    horde_scratch_free(&scratch);
    return !scratch.failed;
}
