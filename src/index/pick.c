/* Rays against the posed triangles: cells first, then each clip's box, and only then a pose. */
#include "index/queries.h"

enum {
    MAX_CANDIDATES = 64,
    STACK_SIZE = 32, /* this many in one place are taken for a stack */
    STACK_SPANS = 128,
    SPAN_TRIANGLES = 13
};

typedef struct candidate {
    uint32_t slot;
    float entry;
} candidate;

/* The triangles that the ray can hit, nearer than the best so far, in any pose between two frames. */
typedef struct span {
    uint32_t frames[2];
    uint32_t count; /* HORDE_NONE until it is filled in; above SPAN_TRIANGLES if there are too many */
    uint32_t triangles[SPAN_TRIANGLES];
} span;

/* Instances with one transform, such as those that wait at a spawn point. No box tells them apart, so each would need
 * all of its triangles posed. */
typedef struct stack {
    horde_affine matrix;
    uint64_t pieces;
    uint32_t votes; /* for this transform, less those for any other */
    span spans[STACK_SPANS];
} stack;

typedef struct ray {
    const horde_query *query;
    const float *origin;
    float axes[3][3]; /* of the ray's space: two across it, and then its direction */
    horde_hit hit;    /* the nearest so far; nothing beyond its distance matters */
    candidate candidates[MAX_CANDIDATES];
    uint32_t candidate_count;
    stack *stack;
} ray;

/* How far along the ray it enters the box; negative if it does not within `limit`. */
static float box_entry(const horde_bounds *box, const float origin[3], const float direction[3], float limit) {
    float enter = 0, leave = limit;
    for (int axis = 0; axis < 3; axis++) {
        float low = box->min[axis] - origin[axis], high = box->max[axis] - origin[axis];
        if (direction[axis] != 0) {
            enter = horde_max(enter, horde_min(low / direction[axis], high / direction[axis]));
            leave = horde_min(leave, horde_max(low / direction[axis], high / direction[axis]));
        } else if (low > 0 || high < 0) {
            return -1;
        }
    }
    return enter <= leave ? enter : -1;
}

/* Twice the signed area that an edge makes with the ray. The triangle across the edge gets exactly the opposite, so
 * no ray slips between the two. */
static float edge_area(const float *a, const float *b) {
    return a[0] * b[1] - b[0] * a[1];
}

/* The corners are in the ray's space. */
static void hit_triangle(ray *pick, float corners[3][3], horde_id id, uint32_t triangle) {
    const float *a = corners[0], *b = corners[1], *c = corners[2];
    float u = edge_area(b, c), v = edge_area(c, a), w = edge_area(a, b);
    if (horde_min(u, horde_min(v, w)) * horde_max(u, horde_max(v, w)) < 0 || u + v + w == 0) {
        return;
    }
    float distance = (u * a[2] + v * b[2] + w * c[2]) / (u + v + w);
    if (!(distance >= 0 && horde_is_better(distance, id, &pick->hit))) {
        return;
    }
    horde_hit *hit = &pick->hit;
    *hit = (horde_hit){id, distance, .triangle = triangle};
    float first[3], second[3], normal[3];
    horde_subtract(b, a, first);
    horde_subtract(c, a, second);
    horde_cross(first, second, normal);
    float scale = -copysignf(1, normal[2]) / horde_length(normal);
    for (int axis = 0; axis < 3; axis++) {
        const float column[3] = {pick->axes[0][axis], pick->axes[1][axis], pick->axes[2][axis]};
        hit->normal[axis] = horde_dot(column, normal) * scale;
        hit->position[axis] = pick->origin[axis] + pick->axes[2][axis] * hit->distance;
    }
}

/* Each corner moves in a straight line between the frames, so the box of both ends holds the triangle throughout. */
static bool may_hit(const ray *pick, float from[3][3], float to[3][3], float slack) {
    bool may = true;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            low = horde_min(low, horde_min(from[corner][axis], to[corner][axis]));
            high = horde_max(high, horde_max(from[corner][axis], to[corner][axis]));
        }
        may &= low - slack <= (axis == 2 ? pick->hit.distance : 0) && high + slack >= 0;
    }
    return may;
}

static void fill_span(const ray *pick, const horde_poser *poser, float radius, span *between) {
    const horde_affine *matrix = &poser->matrix;
    float slack = 1e-4F * (radius + fabsf(matrix->rows[2][3]));
    horde_poser ends[2] = {*poser, *poser};
    ends[0].blend.weights[0] = ends[1].blend.weights[1] = 1;
    ends[0].blend.weights[1] = ends[1].blend.weights[0] = 0;
    *between = (span){.frames = {poser->blend.frames[0], poser->blend.frames[1]}};
    horde_triangles walk;
    for (horde_start_triangles(&walk, &ends[0]); between->count <= SPAN_TRIANGLES && horde_next_triangle(&walk);) {
        float corners[3][3];
        horde_pose_triangle(&ends[1], walk.number, corners);
        if (may_hit(pick, walk.corners, corners, slack) && between->count++ < SPAN_TRIANGLES) {
            between->triangles[between->count - 1] = walk.number;
        }
    }
}

/* NULL unless the instance is in a stack, and few of its triangles need posing. */
static const span *find_span(ray *pick, const horde_poser *poser, uint32_t slot) {
    stack *same = pick->stack;
    if (poser->masked || poser->blend.count != 2) {
        return NULL;
    }
    if (!same->votes) {
        same->matrix = poser->matrix;
        same->pieces = poser->pieces;
    }
    bool matches = same->pieces == poser->pieces;
    for (int i = 0; i < 12; i++) {
        matches &= same->matrix.rows[i / 4][i % 4] == poser->matrix.rows[i / 4][i % 4];
    }
    same->votes = matches ? same->votes + 1 : same->votes - (same->votes > 0);
    for (int i = 0; same->votes == STACK_SIZE && i < STACK_SPANS; i++) {
        same->spans[i].count = HORDE_NONE;
    }
    span *between = &same->spans[poser->blend.frames[0] % STACK_SPANS];
    if (!matches || same->votes < STACK_SIZE) {
        return NULL;
    }
    if (between->count == HORDE_NONE) {
        const horde_tables *tables = pick->query->tree->tables;
        fill_span(pick, poser, horde_record_radius(tables, &tables->records.items[slot]), between);
    }
    bool own = between->frames[0] == poser->blend.frames[0] && between->frames[1] == poser->blend.frames[1];
    return own && between->count <= SPAN_TRIANGLES ? between : NULL;
}

static void hit_pose(ray *pick, uint32_t slot) {
    const horde_playback *playback = pick->query->playback;
    horde_affine world = horde_instance_matrix(playback, slot), to_ray;
    for (int column = 0; column < 4; column++) {
        float axis[3] = {world.rows[0][column], world.rows[1][column], world.rows[2][column]};
        if (column == 3) {
            horde_subtract(axis, pick->origin, axis);
        }
        for (int row = 0; row < 3; row++) {
            to_ray.rows[row][column] = horde_dot(pick->axes[row], axis);
        }
    }
    horde_poser poser;
    horde_start_poser(&poser, playback, slot, &to_ray);
    horde_id id = horde_slot_id(playback, slot);
    const span *between = find_span(pick, &poser, slot);
    horde_triangles walk;
    if (between) {
        for (uint32_t i = 0; i < between->count; i++) {
            horde_pose_triangle(&poser, between->triangles[i], walk.corners);
            hit_triangle(pick, walk.corners, id, between->triangles[i]);
        }
        return;
    }
    for (horde_start_triangles(&walk, &poser); horde_next_triangle(&walk);) {
        hit_triangle(pick, walk.corners, id, walk.number);
    }
}

/* Nearest first, so that an early hit spares the rest their poses. */
static void hit_candidates(ray *pick) {
    while (pick->candidate_count) {
        candidate *nearest = pick->candidates, *last = &pick->candidates[--pick->candidate_count];
        for (candidate *each = nearest; each <= last; each++) {
            nearest = each->entry < nearest->entry ? each : nearest;
        }
        if (nearest->entry <= pick->hit.distance && horde_query_accepts(pick->query, nearest->slot)) {
            hit_pose(pick, nearest->slot);
        }
        *nearest = *last;
    }
}

/* Like box_entry, for the box of the instance's clip. */
static float clip_entry(const ray *pick, uint32_t slot) {
    const horde_playback *playback = pick->query->playback;
    const horde_asset *asset = playback->tables->asset;
    horde_affine matrix = horde_instance_matrix(playback, slot);
    bool fading = horde_record_fade(playback->tables, horde_slot_record(playback, slot));
    horde_bounds box =
        fading ? asset->info.bounds : horde_track_info(playback, playback->states.items[slot].track)->bounds;
    float reach = horde_mask_radius(playback->tables, slot);
    if (reach > 0) {
        box = (horde_bounds){{-reach, -reach, -reach}, {reach, reach, reach}};
    }
    float columns[4][3], local_origin[3], local_direction[3], *origin = columns[3];
    for (int i = 0; i < 12; i++) {
        columns[i / 3][i % 3] = matrix.rows[i % 3][i / 3];
    }
    horde_subtract(pick->origin, origin, origin);
    for (int axis = 0; axis < 3; axis++) {
        /* A row of the inverse, times the volume. An attached instance's matrix can have shear. */
        float across[3];
        horde_cross(columns[(axis + 1) % 3], columns[(axis + 2) % 3], across);
        float volume = horde_dot(across, columns[axis]);
        local_origin[axis] = horde_dot(across, origin) / volume;
        local_direction[axis] = horde_dot(across, pick->axes[2]) / volume;
        float slack = 1e-3F * asset->info.size + 1e-5F * horde_length(origin) * horde_length(across) / fabsf(volume);
        if (!(slack < HORDE_MAX_MAGNITUDE)) {
            return 0;
        }
        box.min[axis] -= slack;
        box.max[axis] += slack;
    }
    return box_entry(&box, local_origin, local_direction, pick->hit.distance);
}

static void pick_instance(ray *pick, uint32_t slot) {
    const horde_tables *tables = pick->query->tree->tables;
    const horde_record *record = &tables->records.items[slot];
    float origin[3], across[3];
    horde_slot_position(tables, slot, origin);
    horde_subtract(pick->origin, origin, origin);
    horde_cross(origin, pick->axes[2], across);
    if (horde_length(across) > 1.001F * horde_record_radius(tables, record)) {
        return;
    }
    float entry = clip_entry(pick, slot);
    if (entry >= 0) {
        pick->candidates[pick->candidate_count++] = (candidate){slot, entry};
    }
    if (pick->candidate_count == MAX_CANDIDATES) {
        hit_candidates(pick);
    }
}

static float gap_to(void *context, const horde_bounds *positions, float radius) {
    const ray *pick = context;
    horde_bounds box = horde_padded(positions, radius + 1e-5F * horde_length(pick->origin));
    float entry = box_entry(&box, pick->origin, pick->axes[2], INFINITY);
    return entry >= 0 ? entry * 0.9999F : NAN;
}

static void pick_cell(void *context, const horde_cell *cell) {
    ray *pick = context;
    const horde_tree *tree = pick->query->tree;
    horde_cell_prefetch(tree, cell, true);
    for (horde_chain chain = horde_chain_first(cell); chain.count; horde_chain_next(tree, &chain)) {
        for (uint32_t lane = 0; lane < chain.count; lane++) {
            pick_instance(pick, tree->blocks.items[chain.block].slots[lane]);
        }
    }
    hit_candidates(pick);
}

static void normalise(const float vector[3], float unit[3]) {
    float length = horde_length(vector);
    for (int axis = 0; axis < 3; axis++) {
        unit[axis] = vector[axis] / length;
    }
}

static void set_axes(ray *pick, const float direction[3]) {
    normalise(direction, pick->axes[2]);
    const float *along = pick->axes[2];
    normalise(fabsf(along[1]) < 0.7F ? (const float[]){along[2], 0, -along[0]}
                                     : (const float[]){0, along[2], -along[1]},
              pick->axes[0]);
    horde_cross(along, pick->axes[0], pick->axes[1]);
}

horde_hit horde_cast_ray(const horde_query *query, const float direction[3]) {
    stack same;
    same.votes = 0;
    ray pick = {.query = query, .origin = query->point, .hit.distance = query->distance, .stack = &same};
    set_axes(&pick, direction);
    horde_tree_visit(query->tree, &(horde_visitor){gap_to, pick_cell, &pick.hit.distance, query->layers, &pick});
    return pick.hit.id ? pick.hit : (horde_hit){0};
}
