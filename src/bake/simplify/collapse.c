/* Greedy half-edge collapses, cheapest first. Bad collapses are penalised, never forbidden, so no topology can stall
 * it.
 *
 * A collapse costs the largest distance that it leaves, plus the fourth root of the energy that it adds (squared
 * distance times area, so the root is a length too). Lost area counts as energy, because it shrinks the silhouette.
 * Lost colours, crossed layers and covered spots count as distance. */
#include "bake/simplify/surface.h"

#define ENERGY_WEIGHT 2.5f
#define AREA_WEIGHT 0.1f
#define FOLD_WEIGHT 0.1f
#define VALENCE_WEIGHT 0.05f
#define ERROR_FLOOR 0.4f     /* errors below this fraction of the previous level's count as equal */
#define SLACK 1.2f           /* a point is evaluated again if its squared error has grown by this factor */
#define DENSE_TOLERANCE 5.0f /* multiplies the reverse error that is ignored in a dense mesh */
#define NO_COLLAPSE 100.0f

enum {
    MAX_TARGETS = 6,
    DENSE = 3000, /* faces */
    /* Above this many faces, only the few shortest edges are tried. */
    VERY_DENSE = 16000,
    FEW_TARGETS = 3,
    EVALUATION_TASKS = 8,
    /* Beyond this many faces at a point, triangles are slivers and every later edit there is slow. */
    HIGH_VALENCE = 10
};

/* How well a point's cost is known. It is refined lazily, when the point reaches the top of the heap. */
typedef enum cost_state {
    STALE,
    ONE_SIDED,
    TWO_SIDED
} cost_state;

typedef struct candidate {
    float cost;
    float largest; /* squared */
    uint32_t target;
    uint32_t evaluated_at; /* the number of faces when it was evaluated */
    cost_state accuracy;
    bool queued;
} candidate;

typedef struct collapser {
    horde_surface *surface;
    horde_patch *patch;
    candidate *candidates; /* one a point */
    uint32_t *heap, heap_size;
    float error_floor;   /* smaller errors count as this: the mesh has such errors already */
    float ignored_error; /* squared, and about that of a typical collapse: smaller ones are not worth a search */
} collapser;

static float cost_at(const collapser *state, uint32_t position) {
    return state->candidates[state->heap[position]].cost;
}

static void push(collapser *state, uint32_t point) {
    uint32_t position = state->heap_size++;
    for (; position > 0 && cost_at(state, (position - 1) / 2) > state->candidates[point].cost;
         position = (position - 1) / 2) {
        state->heap[position] = state->heap[(position - 1) / 2];
    }
    state->heap[position] = point;
    state->candidates[point].queued = true;
}

static uint32_t pop(collapser *state) {
    uint32_t top = state->heap[0], last = state->heap[--state->heap_size], position = 0;
    for (uint32_t child = 1; child < state->heap_size; child = 2 * position + 1) {
        child += child + 1 < state->heap_size && cost_at(state, child + 1) < cost_at(state, child);
        if (cost_at(state, child) >= state->candidates[last].cost) {
            break;
        }
        state->heap[position] = state->heap[child];
        position = child;
    }
    state->heap[position] = last;
    state->candidates[top].queued = false;
    return top;
}

static float square(float value) {
    return value * value;
}

static float with_reverse_error(const collapser *state, float largest) {
    float floor = horde_max(largest, state->ignored_error);
    float reverse_error = horde_patch_reverse_error(state->patch, state->surface, floor);
    return reverse_error > floor ? reverse_error : largest;
}

/* Makes `target` the best collapse if it is cheaper. */
static void try_target(collapser *state, uint32_t point, uint32_t target, candidate *best) {
    horde_patch *patch = state->patch;
    horde_patch_move(patch, state->surface, point, target);
    float removed = (float)(patch->old_count - patch->new_count) / 2;
    float lost_area = horde_max(patch->old_area - patch->new_area, 0);
    float extra_energy = AREA_WEIGHT * lost_area * square(state->error_floor) - patch->old_energy;
    float excess_valence =
        (float)(state->surface->valences[target] + 2 * patch->new_count) - (float)(patch->old_count + HIGH_VALENCE);
    float scale = 1 + FOLD_WEIGHT * (float)patch->folds + VALENCE_WEIGHT * horde_max(excess_valence, 0),
          cost_limit = best->cost / scale;
    horde_fit_error fit,
        limit = {square(cost_limit),
                 square(square((cost_limit - state->error_floor) / ENERGY_WEIGHT)) * removed - extra_energy};
    if (cost_limit <= state->error_floor || !horde_patch_fit(patch, state->surface, limit, &fit)) {
        return;
    }
    float energy_cost = ENERGY_WEIGHT * sqrtf(sqrtf(horde_max(fit.energy + extra_energy, 0) / removed));
    float largest = horde_max(fit.largest, square(state->error_floor));
    if (best->accuracy == TWO_SIDED && sqrtf(largest) + energy_cost < cost_limit) {
        largest = with_reverse_error(state, largest);
    }
    if (sqrtf(largest) + energy_cost < cost_limit) {
        best->cost = (sqrtf(largest) + energy_cost) * scale;
        best->largest = largest;
        best->target = target;
    }
}

static void evaluate(collapser *state, uint32_t point, cost_state depth) {
    const horde_surface *surface = state->surface;
    horde_patch *patch = state->patch;
    candidate *best = &state->candidates[point];
    *best =
        (candidate){.cost = NO_COLLAPSE, .target = HORDE_NONE, .evaluated_at = surface->live_count, .accuracy = depth};
    if (!horde_patch_open(patch, surface, point, point)) {
        return;
    }
    /* The shortest edge is likely the cheapest, and a low cost found early cuts the other trials short. */
    uint32_t targets[2 * HORDE_MAX_PATCH], count = 0;
    float gaps[2 * HORDE_MAX_PATCH];
    for (uint32_t corner = 0; corner < 3 * patch->old_count; corner++) {
        uint32_t target = surface->faces.corners[3 * patch->old_faces[corner / 3] + corner % 3], place = 0;
        while (place < count && targets[place] != target) {
            place++;
        }
        if (target == point || place < count) {
            continue;
        }
        float gap = horde_surface_squared_distance(surface, point, target);
        for (count++; place > 0 && gaps[place - 1] > gap; place--) {
            gaps[place] = gaps[place - 1];
            targets[place] = targets[place - 1];
        }
        gaps[place] = gap;
        targets[place] = target;
    }
    uint32_t most = surface->live_count > VERY_DENSE ? FEW_TARGETS : MAX_TARGETS;
    for (uint32_t i = 0; i < count && i < most; i++) {
        try_target(state, point, targets[i], best);
    }
}

static void queue(collapser *state, uint32_t point) {
    if (state->candidates[point].target != HORDE_NONE) {
        push(state, point);
    }
}

static void reevaluate(collapser *state, uint32_t point, cost_state depth) {
    evaluate(state, point, depth);
    queue(state, point);
}

/* An evaluation writes only its patch and the point's own candidate, so points can be evaluated in parallel. */
static void evaluate_all(collapser *state, horde_patch *const *patches) {
    uint32_t point_count = state->surface->source->point_count;
#pragma omp taskgroup
    for (uint64_t task = 0; task < EVALUATION_TASKS; task++) {
        collapser own = *state;
        own.patch = patches[task];
#pragma omp task
        for (uint64_t point = task * point_count / EVALUATION_TASKS;
             point < (task + 1) * point_count / EVALUATION_TASKS; point++) {
            evaluate(&own, (uint32_t)point, ONE_SIDED);
        }
    }
    float roots = 0;
    for (uint32_t point = 0; point < point_count; point++) {
        queue(state, point);
        roots += state->candidates[point].queued ? sqrtf(sqrtf(state->candidates[point].largest)) : 0;
    }
    state->ignored_error = (state->surface->live_count > DENSE ? DENSE_TOLERANCE : 1) *
                           square(square(roots / ((float)state->heap_size + 1)));
}

static void mark_stale(collapser *state, uint32_t face) {
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        uint32_t point = state->surface->faces.corners[corner];
        state->candidates[point].accuracy = STALE;
        if (!state->candidates[point].queued) {
            push(state, point);
        }
    }
}

static void visit(collapser *state, uint32_t point) {
    horde_surface *surface = state->surface;
    horde_patch *patch = state->patch;
    const candidate *best = &state->candidates[point];
    if (best->accuracy == STALE || !horde_patch_open(patch, surface, point, point)) {
        reevaluate(state, point, ONE_SIDED);
        return;
    }
    horde_patch_move(patch, surface, point, best->target);
    /* A collapse further away can have moved samples here, or made a face that one of these triangles would
     * duplicate. */
    horde_fit_error fit;
    float tolerated = best->largest * SLACK;
    if (best->evaluated_at != surface->live_count &&
        !horde_patch_fit(patch, surface, (horde_fit_error){tolerated, INFINITY}, &fit)) {
        reevaluate(state, point, best->accuracy);
        return;
    }
    if (best->accuracy == ONE_SIDED && with_reverse_error(state, tolerated) > tolerated) {
        reevaluate(state, point, TWO_SIDED);
        return;
    }
    surface->error = horde_max(surface->error, sqrtf(best->largest));
    for (uint32_t old = 0; old < patch->old_count; old++) {
        mark_stale(state, patch->old_faces[old]);
    }
    horde_patch_apply(patch, surface);
}

bool horde_surface_collapse(horde_surface *surface, uint32_t target) {
    horde_scratch scratch = {0};
    uint32_t point_count = surface->source->point_count;
    horde_patch *patches[EVALUATION_TASKS];
    for (int task = 0; task < EVALUATION_TASKS; task++) {
        patches[task] = horde_patch_create(surface, &scratch);
    }
    collapser state = {.surface = surface, .patch = patches[0], .error_floor = surface->error * ERROR_FLOOR};
    HORDE_ALLOC(&scratch, state.candidates, point_count);
    HORDE_ALLOC(&scratch, state.heap, point_count);
    if (!scratch.failed) {
        evaluate_all(&state, patches);
        while (surface->live_count > target && state.heap_size > 0 &&
               !horde_work_exceeded(surface->source->work_limit)) {
            visit(&state, pop(&state));
        }
    }
    horde_scratch_free(&scratch);
    return !scratch.failed;
}
