#include "bake/simplify/tree.h"

#include <horde/horde.h>

/* Layers made from one mesh have their vertices and edges in line, so a ray must not slip between two triangles. */
#define EDGE_SLACK 1e-3f
#define BOX_SLACK 1e-5f

enum {
    LEAF_SIZE = 3,
    SPREAD_PROBES = 12,
    MAX_DEPTH = 64,
    /* A search gives up after this many leaves, which only a pile of coincident triangles needs. */
    MAX_LEAVES = 400,
    ENCLOSED_POSES = 2,
    LEAVES_PER_CHARGE = 16,
    STEPS_PER_LEAF = 100
};

typedef struct horde_tree_entry {
    float key;
    uint32_t triangle;
} tree_entry;

typedef struct horde_tree_node {
    horde_vec3_lanes low, high;
    uint32_t first, end, lowest_rank, depth;
    uint32_t children; /* the first of two, or 0 for a leaf */
} tree_node;

static uint32_t rank_of(const horde_tree *tree, uint32_t triangle) {
    return tree->ranks ? tree->ranks[triangle] : 0;
}

HORDE_LANEWISE void enclose(tree_node *restrict node, const horde_vec3_lanes *low, const horde_vec3_lanes *high) {
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            node->low.axes[axis][lane] = horde_lane_min(node->low.axes[axis][lane], low->axes[axis][lane]);
            node->high.axes[axis][lane] = horde_lane_max(node->high.axes[axis][lane], high->axes[axis][lane]);
        }
    }
}

static void enclose_triangles(const horde_tree *tree, tree_node *node, uint32_t stride) {
    node->low = node->high = tree->posed[tree->shape.corners[3 * tree->entries[node->first].triangle]];
    node->lowest_rank = HORDE_NONE;
    for (uint32_t i = node->first; i < node->end; i += stride) {
        uint32_t triangle = tree->entries[i].triangle, rank = rank_of(tree, triangle);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const horde_vec3_lanes *point = &tree->posed[tree->shape.corners[3 * triangle + corner]];
            enclose(node, point, point);
        }
        node->lowest_rank = rank < node->lowest_rank ? rank : node->lowest_rank;
    }
}

static float key_of(const horde_tree *tree, uint32_t triangle, int axis, int lane) {
    const uint32_t *corners = &tree->shape.corners[3 * triangle];
    return tree->posed[corners[0]].axes[axis][lane] + tree->posed[corners[1]].axes[axis][lane] +
           tree->posed[corners[2]].axes[axis][lane];
}

/* Splits along the widest axis of any pose, which separates limbs that touch in one pose only. The spatial midpoint
 * keeps limbs apart better than the median does. Returns where the second half begins. */
static uint32_t split(horde_tree *tree, tree_node *node) {
    enclose_triangles(tree, node, (node->end - node->first) / SPREAD_PROBES + 1);
    int widest_axis = 0, widest_lane = 0;
    float widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            float width = node->high.axes[axis][lane] - node->low.axes[axis][lane];
            if (width > widest) {
                widest = width;
                widest_axis = axis;
                widest_lane = lane;
            }
        }
    }
    tree_entry *entries = tree->entries;
    float low = HORDE_FAR, high = -HORDE_FAR;
    for (uint32_t i = node->first; i < node->end; i++) {
        entries[i].key = key_of(tree, entries[i].triangle, widest_axis, widest_lane);
        low = horde_min(low, entries[i].key);
        high = horde_max(high, entries[i].key);
    }
    uint32_t middle = node->first;
    for (uint32_t i = node->first; i < node->end; i++) {
        tree_entry entry = entries[i];
        if (entry.key < (low + high) / 2) {
            entries[i] = entries[middle];
            entries[middle++] = entry;
        }
    }
    return middle;
}

/* Returns the number of nodes. */
static uint32_t grow(horde_tree *tree) {
    uint32_t count = 1;
    for (tree_node *node = tree->nodes; node < tree->nodes + count; node++) {
        if (node->end - node->first <= LEAF_SIZE) {
            continue;
        }
        uint32_t middle = node->depth < MAX_DEPTH / 2 ? split(tree, node) : node->first;
        if (middle == node->first || middle == node->end) {
            middle = node->first + (node->end - node->first) / 2;
        }
        node->children = count;
        tree_node *left = &tree->nodes[count++], *right = &tree->nodes[count++];
        left->first = node->first;
        left->end = right->first = middle;
        right->end = node->end;
        left->depth = right->depth = node->depth + 1;
    }
    return count;
}

HORDE_MULTIVERSION(horde_tree_build)
bool horde_tree_build(horde_tree *tree, horde_scratch *scratch) {
    if (!HORDE_ALLOC(scratch, tree->entries, tree->shape.count)) {
        return false;
    }
    uint32_t used = 0;
    for (uint32_t triangle = 0; triangle < tree->shape.count; triangle++) {
        if (tree->shape.corners[3 * triangle] != HORDE_NONE) {
            tree->entries[used++].triangle = triangle;
        }
    }
    if (!HORDE_ALLOC(scratch, tree->nodes, 2 * (size_t)used + 1)) {
        return false;
    }
    tree->nodes[0].end = used;
    for (uint32_t index = used ? grow(tree) : 0; index-- > 0;) {
        tree_node *node = &tree->nodes[index];
        if (!node->children) {
            enclose_triangles(tree, node, 1);
            continue;
        }
        const tree_node *left = &tree->nodes[node->children], *right = left + 1;
        node->low = left->low;
        node->high = left->high;
        enclose(node, &right->low, &right->high);
        node->lowest_rank = left->lowest_rank < right->lowest_rank ? left->lowest_rank : right->lowest_rank;
    }
    return true;
}

typedef struct pending_node {
    horde_lanes squared;
    const tree_node *node;
} pending_node;

HORDE_LANEWISE void measure_box(const tree_node *node, const horde_vec3_lanes *point, pending_node *restrict pending) {
    pending->node = node;
    pending->squared = horde_lanes_all(0);
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            float at = point->axes[axis][lane];
            float gap =
                at - horde_lane_min(horde_lane_max(at, node->low.axes[axis][lane]), node->high.axes[axis][lane]);
            pending->squared.of[lane] += gap * gap;
        }
    }
}

HORDE_LANEWISE bool could_improve(const horde_lanes *box, const horde_search *search) {
    horde_lanes gain;
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        gain.of[lane] = search->squared.of[lane] - horde_lane_max(box->of[lane] * (1 + search->slack), search->enough);
    }
    return horde_lanes_largest(&gain) > 0;
}

/* Whether `box` is nearer than `other` on average, over the lanes that are still searching. */
HORDE_LANEWISE bool is_nearer(const horde_lanes *box, const horde_lanes *other, const horde_search *search) {
    horde_lanes lead;
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        float step = other->of[lane] - box->of[lane];
        lead.of[lane] = search->squared.of[lane] > search->enough ? step : 0;
    }
    return horde_lanes_mean(&lead) > 0;
}

/* Returns whether the search is over. */
static bool try_triangle(const horde_tree *tree, uint32_t triangle, const horde_vec3_lanes *point, horde_search *search,
                         float *least_mean) {
    if (rank_of(tree, triangle) >= search->rank_limit) {
        return false;
    }
    horde_facet facet;
    horde_lanes squared;
    horde_facet_prepare(&facet, tree->posed, &tree->shape.corners[3 * triangle]);
    horde_facet_squared_distance(&facet, point, &squared);
    horde_lanes_keep_min(&search->squared, &squared);
    float mean = horde_lanes_mean(&squared);
    if (mean < *least_mean) {
        *least_mean = mean;
        search->triangle = triangle;
    }
    return horde_lanes_largest(&search->squared) <= search->enough;
}

HORDE_ALWAYS_INLINE void descend(const horde_tree *tree, const horde_vec3_lanes *point, horde_search *search) {
    float least_mean = HORDE_FAR;
    uint32_t hint = search->triangle;
    search->triangle = HORDE_NONE;
    if (hint != HORDE_NONE && try_triangle(tree, hint, point, search, &least_mean)) {
        return;
    }
    pending_node stack[MAX_DEPTH];
    stack[0] = (pending_node){.node = tree->nodes};
    for (uint32_t depth = 1, leaves = 0; depth > 0 && leaves < MAX_LEAVES;) {
        pending_node *top = &stack[--depth];
        const tree_node *node = top->node;
        if (node->lowest_rank >= search->rank_limit || !could_improve(&top->squared, search)) {
            continue;
        }
        if (!node->children) {
            for (uint32_t i = node->first; i < node->end; i++) {
                uint32_t triangle = tree->entries[i].triangle;
                if (triangle != hint && try_triangle(tree, triangle, point, search, &least_mean)) {
                    return;
                }
            }
            if (++leaves % LEAVES_PER_CHARGE == 0 &&
                !horde_charge_work(tree->work_limit, (uint64_t)LEAVES_PER_CHARGE * STEPS_PER_LEAF)) {
                return;
            }
            continue;
        }
        HORDE_ASSERT(depth + 2 <= MAX_DEPTH);
        measure_box(&tree->nodes[node->children], point, &top[0]);
        measure_box(&tree->nodes[node->children + 1], point, &top[1]);
        if (is_nearer(&top[0].squared, &top[1].squared, search)) {
            pending_node nearer = top[0];
            top[0] = top[1];
            top[1] = nearer;
        }
        depth += 2;
    }
}

HORDE_MULTIVERSION(horde_tree_search)
void horde_tree_search(const horde_tree *tree, const horde_vec3_lanes *point, horde_search *search) {
    search->squared = horde_lanes_all(search->reach > 0 ? search->reach : HORDE_FAR);
    descend(tree, point, search);
    for (int lane = 0; search->reach > 0 && lane < HORDE_LANES; lane++) {
        search->squared.of[lane] = search->squared.of[lane] < search->reach ? search->squared.of[lane] : HORDE_FAR;
    }
}

float horde_tree_farthest(const horde_tree *tree, const horde_vec3_lanes *point, float floor, uint32_t *hint) {
    horde_search search = {.enough = floor, .rank_limit = HORDE_NONE, .triangle = *hint};
    horde_tree_search(tree, point, &search);
    *hint = search.triangle;
    return horde_max(floor, horde_lanes_largest(&search.squared));
}

HORDE_MULTIVERSION(horde_tree_triangle_within)
bool horde_tree_triangle_within(const horde_tree *tree, uint32_t triangle, const horde_vec3_lanes *const corners[3],
                                float limit) {
    horde_facet facet;
    horde_facet_prepare(&facet, tree->posed, &tree->shape.corners[3 * triangle]);
    for (int i = 0; i < 3; i++) {
        horde_lanes squared;
        horde_facet_squared_distance(&facet, corners[i], &squared);
        if (horde_lanes_largest(&squared) > limit) {
            return false;
        }
    }
    return true;
}

/* Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. */
float horde_ray_meets(const horde_ray *ray, const horde_vec3_lanes *posed, const uint32_t *corners) {
    float ab[3], ac[3], from_a[3], p[3], q[3];
    for (int axis = 0; axis < 3; axis++) {
        float a = posed[corners[0]].axes[axis][ray->lane];
        ab[axis] = posed[corners[1]].axes[axis][ray->lane] - a;
        ac[axis] = posed[corners[2]].axes[axis][ray->lane] - a;
        from_a[axis] = ray->origin[axis] - a;
    }
    horde_cross(ray->direction, ac, p);
    horde_cross(from_a, ab, q);
    float determinant = horde_dot(ab, p);
    if (fabsf(determinant) < HORDE_TINY) {
        return -HORDE_FAR;
    }
    float s = horde_dot(from_a, p) / determinant, t = horde_dot(ray->direction, q) / determinant;
    bool inside = s > -EDGE_SLACK && t > -EDGE_SLACK && s + t < 1 + EDGE_SLACK;
    return inside ? horde_dot(ac, q) / determinant : -HORDE_FAR;
}

static bool meets_box(const tree_node *node, const horde_ray *ray, const float *inverse, float reach) {
    float enter = 0, leave = reach;
    for (int axis = 0; axis < 3; axis++) {
        float low = (node->low.axes[axis][ray->lane] - BOX_SLACK - ray->origin[axis]) * inverse[axis];
        float high = (node->high.axes[axis][ray->lane] + BOX_SLACK - ray->origin[axis]) * inverse[axis];
        enter = horde_max(enter, horde_min(low, high));
        leave = horde_min(leave, horde_max(low, high));
    }
    return enter <= leave;
}

uint32_t horde_tree_cast(const horde_tree *tree, const horde_ray *ray, float reach, horde_hit_choice wanted,
                         const uint32_t *groups, uint32_t skipped) {
    bool last = wanted == HORDE_LAST_HIT;
    float inverse[3], best = last ? 0 : reach;
    for (int axis = 0; axis < 3; axis++) {
        inverse[axis] = 1 / (ray->direction[axis] + copysignf(HORDE_TINY, ray->direction[axis]));
    }
    const tree_node *stack[MAX_DEPTH] = {tree->nodes};
    uint32_t found = HORDE_NONE;
    for (uint32_t depth = 1, leaves = 0;
         depth > 0 && leaves < MAX_LEAVES && (wanted != HORDE_ANY_HIT || found == HORDE_NONE);) {
        const tree_node *node = stack[--depth];
        if (!meets_box(node, ray, inverse, reach)) {
            continue;
        }
        if (node->children) {
            stack[depth++] = &tree->nodes[node->children];
            stack[depth++] = &tree->nodes[node->children + 1];
            continue;
        }
        leaves++;
        for (uint32_t i = node->first; i < node->end; i++) {
            uint32_t triangle = tree->entries[i].triangle;
            float distance = groups && groups[triangle] == skipped
                                 ? -HORDE_FAR
                                 : horde_ray_meets(ray, tree->posed, &tree->shape.corners[3 * triangle]);
            if (distance > 0 && distance < reach && (distance > best) == last) {
                best = distance;
                found = triangle;
            }
        }
    }
    return found;
}

static bool is_enclosed(const horde_tree *tree, const horde_vec3_lanes *point, int lane) {
    /* Two opposite tripods, turned so that no ray follows a model's axes. */
    static const float directions[3][3] = {
        {0.667f, 0.667f, -0.333f}, {-0.333f, 0.667f, 0.667f}, {0.667f, -0.333f, 0.667f}};
    for (int i = 0; i < 6; i++) {
        horde_ray ray = {.lane = lane};
        for (int axis = 0; axis < 3; axis++) {
            ray.origin[axis] = point->axes[axis][lane];
            ray.direction[axis] = i < 3 ? directions[i][axis] : -directions[i - 3][axis];
        }
        if (horde_tree_cast(tree, &ray, HORDE_FAR, HORDE_ANY_HIT, NULL, 0) == HORDE_NONE) {
            return false;
        }
    }
    return true;
}

/* Rays are slow, so once the point is inside in its worst few poses, it is taken to be so in all. */
float horde_tree_farthest_outside(const horde_tree *tree, const horde_vec3_lanes *point, float floor, uint32_t *hint) {
    horde_search search = {.enough = floor, .rank_limit = HORDE_NONE, .triangle = *hint};
    horde_tree_search(tree, point, &search);
    *hint = search.triangle;
    for (int tried = 0; tried < ENCLOSED_POSES; tried++) {
        int worst = 0;
        for (int lane = 1; lane < HORDE_LANES; lane++) {
            worst = search.squared.of[lane] > search.squared.of[worst] ? lane : worst;
        }
        if (search.squared.of[worst] <= floor || !is_enclosed(tree, point, worst)) {
            return horde_max(floor, search.squared.of[worst]);
        }
        search.squared.of[worst] = 0;
    }
    return floor;
}
