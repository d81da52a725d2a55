/* A level's error: the two-sided Hausdorff distance to the full mesh, over all sampled poses. Only the maximum
 * matters, so most searches end at the first triangle tried.
 *
 * The farthest point is often inside a triangle whose corners are all close. So triangles are bisected until their
 * parts are too small to hide a greater distance, or lie close to a single triangle of the other mesh. */
#include "bake/simplify/source.h"

/* Fractions of squared distances: of the largest found so far, or for SMALL_PART of the mesh's size. */
#define NEAR_LARGEST 0.5f   /* a part with a corner beyond this is subdivided finely */
#define CLOSE_SPACING 0.05f /* the edge length at which such a part is fine enough */
#define SMALL_PART 0.0004f  /* other parts are not subdivided below this, however low the error */
#define NEGLIGIBLE 1e-9f

enum {
    MAX_HALVINGS = 12,
    MAX_PARTS = 1 << 20 /* of a whole mesh */
};

typedef struct sample {
    const horde_vec3_lanes *lanes;
    float squared;    /* its distance if that is near the largest, or 0 */
    uint32_t nearest; /* triangle of the other mesh */
} sample;

typedef struct part {
    sample corners[3]; /* the newest first */
    uint32_t halvings;
} part;

typedef struct measurement {
    const horde_vec3_lanes *posed;
    const horde_tree *target;
    float largest;   /* squared */
    bool from_level; /* to the full mesh */
    uint32_t max_halvings;
    sample *at_points;
} measurement;

static sample measure_point(measurement *state, const horde_vec3_lanes *point, uint32_t hint) {
    float floor = state->largest * NEAR_LARGEST;
    float squared = state->from_level ? horde_tree_farthest_outside(state->target, point, floor, &hint)
                                      : horde_tree_farthest(state->target, point, floor, &hint);
    state->largest = horde_max(state->largest, squared);
    return (sample){point, squared > floor ? squared : 0, hint};
}

/* The corner where the edge to halve begins, or -1 if there is no need. */
static int edge_to_halve(const measurement *state, const part *whole) {
    const horde_vec3_lanes *corners[3] = {whole->corners[0].lanes, whole->corners[1].lanes, whole->corners[2].lanes};
    float longest = 0, farthest = 0;
    int edge = 0;
    for (int i = 0; i < 3; i++) {
        float length = horde_max_squared_distance(corners[i], corners[(i + 1) % 3]);
        edge = length > longest ? i : edge;
        longest = horde_max(longest, length);
        farthest = horde_max(farthest, whole->corners[i].squared);
    }
    float spacing = farthest > state->largest * NEAR_LARGEST   ? state->largest * CLOSE_SPACING
                    : state->from_level && whole->halvings < 2 ? state->largest
                                                               : horde_max(state->largest, SMALL_PART);
    bool done = whole->halvings == state->max_halvings || longest <= spacing ||
                horde_tree_triangle_within(state->target, whole->corners[0].nearest, corners, state->largest);
    return done ? -1 : edge;
}

static void measure_triangle(measurement *state, const uint32_t *corners) {
    horde_vec3_lanes middles[MAX_HALVINGS];
    part stack[MAX_HALVINGS + 1];
    stack[0] =
        (part){.corners = {state->at_points[corners[0]], state->at_points[corners[1]], state->at_points[corners[2]]}};
    for (uint32_t depth = 1; depth > 0;) {
        part whole = stack[--depth];
        int edge = edge_to_halve(state, &whole);
        if (edge < 0) {
            continue;
        }
        sample from = whole.corners[edge], to = whole.corners[(edge + 1) % 3], tip = whole.corners[(edge + 2) % 3];
        horde_lanes_mix(&middles[whole.halvings], from.lanes, to.lanes, tip.lanes, 0.5f, 0);
        sample middle = measure_point(state, &middles[whole.halvings], whole.corners[0].nearest);
        stack[depth++] = (part){{middle, tip, from}, whole.halvings + 1};
        stack[depth++] = (part){{middle, to, tip}, whole.halvings + 1};
    }
}

/* The vertices come first: they soon raise the largest distance, which spares work on the rest. */
static void measure_from(measurement *state, const horde_source *source, const horde_shape *shape, const bool *wanted) {
    memset(state->at_points, 0, source->point_count * sizeof *state->at_points);
    uint32_t hint = HORDE_NONE;
    for (uint32_t corner = 0; corner < 3 * shape->count; corner++) {
        uint32_t point = shape->corners[corner];
        if (state->from_level) {
            state->at_points[point] = (sample){&state->posed[point], 0, source->first_corner[point] / 3};
        } else if (wanted[corner / 3]) {
            if (!state->at_points[point].lanes) {
                state->at_points[point] = measure_point(state, &state->posed[point], hint);
            }
            hint = state->at_points[point].nearest;
        }
    }
    state->max_halvings = MAX_HALVINGS;
    while (state->max_halvings > 1 && shape->count > (uint32_t)MAX_PARTS >> state->max_halvings) {
        state->max_halvings--;
    }
    for (uint32_t triangle = 0; triangle < shape->count && !horde_work_exceeded(source->work_limit); triangle++) {
        if (wanted[triangle]) {
            measure_triangle(state, &shape->corners[3 * triangle]);
        }
    }
}

HORDE_MULTIVERSION(horde_measure_shape)
bool horde_measure_shape(const horde_source *source, const horde_shape *shape, const bool *seen, float *distance) {
    measurement state = {.largest = NEGLIGIBLE};
    for (uint32_t block = 0; block < source->block_count; block++) {
        horde_scratch scratch = {0};
        horde_tree tree = {source->posed[block], *shape, .work_limit = source->work_limit};
        if (HORDE_ALLOC(&scratch, state.at_points, source->point_count) && horde_tree_build(&tree, &scratch)) {
            state.posed = source->posed[block];
            state.target = &tree;
            state.from_level = false;
            measure_from(&state, source, &source->shape, source->visible);
            state.target = &source->trees[block];
            state.from_level = true;
            measure_from(&state, source, shape, seen);
        }
        horde_scratch_free(&scratch);
        if (scratch.failed) {
            return false;
        }
    }
    *distance = sqrtf(state.largest);
    return true;
}
