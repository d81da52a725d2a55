/* Geometry in several poses at once. A lane is a pose; the loops over lanes have no branches, so they vectorise. */
#ifndef HORDE_BAKE_SIMPLIFY_LANES_H
#define HORDE_BAKE_SIMPLIFY_LANES_H

#include "bake/simplify/scratch.h"
#include "base/compiler.h"
#include "base/debug.h"
#include "base/multiversion.h"
#include "base/vector.h"

enum {
    HORDE_LANES = 16
};

/* Poses are scaled to a size of 1, so this is beyond any squared distance. */
#define HORDE_FAR 1e6f
#define HORDE_TINY 1e-20f
/* Subtracted, relatively, from squared distances, so that a point on a triangle gets exactly 0 and its search ends. */
#define HORDE_ROUNDING 5e-7f

/* Sanitizer checks on every float would prevent vectorisation, so functions that only loop over lanes are exempt. */
#define HORDE_LANEWISE HORDE_NO_SANITIZERS static inline

typedef struct horde_lanes {
    float of[HORDE_LANES];
} horde_lanes;

/* One point's position in each pose. */
typedef struct horde_vec3_lanes {
    _Alignas(HORDE_CACHE_LINE) float axes[3][HORDE_LANES];
} horde_vec3_lanes;

/* A triangle ABC, prepared for distance queries. */
typedef struct horde_facet {
    horde_vec3_lanes a, ab, ac;
    float ab_ab[HORDE_LANES], ab_ac[HORDE_LANES], ac_ac[HORDE_LANES];
    float over_ab[HORDE_LANES], over_ac[HORDE_LANES], over_bc[HORDE_LANES], over_determinant[HORDE_LANES];
} horde_facet;

/* Copies of horde_min and horde_max: GCC will not inline a sanitized function into an exempt one. */
HORDE_LANEWISE float horde_lane_min(float a, float b) {
    return a < b ? a : b;
}

HORDE_LANEWISE float horde_lane_max(float a, float b) {
    return a > b ? a : b;
}

HORDE_LANEWISE horde_lanes horde_lanes_all(float value) {
    horde_lanes lanes;
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        lanes.of[lane] = value;
    }
    return lanes;
}

/* These two reductions use a fixed order, so the result does not depend on the vector width. */
HORDE_LANEWISE float horde_lanes_mean(const horde_lanes *lanes) {
    float sums[4];
#pragma omp simd
    for (int i = 0; i < 4; i++) {
        sums[i] = (lanes->of[i] + lanes->of[i + 4]) + (lanes->of[i + 8] + lanes->of[i + 12]);
    }
    return ((sums[0] + sums[2]) + (sums[1] + sums[3])) / HORDE_LANES;
}

HORDE_LANEWISE float horde_lanes_largest(const horde_lanes *lanes) {
    float most[4];
#pragma omp simd
    for (int i = 0; i < 4; i++) {
        most[i] = horde_lane_max(horde_lane_max(lanes->of[i], lanes->of[i + 4]),
                                 horde_lane_max(lanes->of[i + 8], lanes->of[i + 12]));
    }
    return horde_lane_max(horde_lane_max(most[0], most[2]), horde_lane_max(most[1], most[3]));
}

HORDE_LANEWISE void horde_lanes_keep_min(horde_lanes *restrict lanes, const horde_lanes *restrict other) {
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        lanes->of[lane] = horde_lane_min(lanes->of[lane], other->of[lane]);
    }
}

HORDE_LANEWISE void horde_lanes_add(horde_lanes *lanes, float value) {
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        lanes->of[lane] += value;
    }
}

HORDE_LANEWISE float horde_lanes_dot(const horde_vec3_lanes *a, const horde_vec3_lanes *b, int lane) {
    return a->axes[0][lane] * b->axes[0][lane] + a->axes[1][lane] * b->axes[1][lane] +
           a->axes[2][lane] * b->axes[2][lane];
}

HORDE_LANEWISE void horde_lanes_subtract(horde_vec3_lanes *restrict result, const horde_vec3_lanes *a,
                                         const horde_vec3_lanes *b) {
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            result->axes[axis][lane] = a->axes[axis][lane] - b->axes[axis][lane];
        }
    }
}

HORDE_LANEWISE float horde_saturate(float value) {
    return horde_lane_min(horde_lane_max(value, 0), 1);
}

HORDE_LANEWISE float horde_facet_determinant(const horde_facet *facet, int lane) {
    return horde_lane_max(facet->ab_ab[lane] * facet->ac_ac[lane] - facet->ab_ac[lane] * facet->ab_ac[lane], 0);
}

/* The point A + s AB + t AC of a triangle. */
HORDE_LANEWISE void horde_lanes_mix(horde_vec3_lanes *restrict point, const horde_vec3_lanes *a,
                                    const horde_vec3_lanes *b, const horde_vec3_lanes *c, float s, float t) {
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            point->axes[axis][lane] =
                (1 - s - t) * a->axes[axis][lane] + s * b->axes[axis][lane] + t * c->axes[axis][lane];
        }
    }
}

static inline void horde_point_in_triangle(horde_vec3_lanes *restrict point, const horde_vec3_lanes *posed,
                                           const uint32_t *corners, float s, float t) {
    horde_lanes_mix(point, &posed[corners[0]], &posed[corners[1]], &posed[corners[2]], s, t);
}

static inline void horde_first_pose(const horde_vec3_lanes *point, float *position) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = point->axes[axis][0];
    }
}

/* The largest squared distance between two points, over the poses. */
HORDE_LANEWISE float horde_max_squared_distance(const horde_vec3_lanes *a, const horde_vec3_lanes *b) {
    horde_vec3_lanes step;
    horde_lanes squared;
    horde_lanes_subtract(&step, a, b);
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        squared.of[lane] = horde_lanes_dot(&step, &step, lane);
    }
    return horde_lanes_largest(&squared);
}

HORDE_LANEWISE void horde_facet_span(horde_facet *restrict facet, const horde_vec3_lanes *b,
                                     const horde_vec3_lanes *c) {
    horde_lanes_subtract(&facet->ab, b, &facet->a);
    horde_lanes_subtract(&facet->ac, c, &facet->a);
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        float ab_ab = facet->ab_ab[lane] = horde_lanes_dot(&facet->ab, &facet->ab, lane);
        float ab_ac = facet->ab_ac[lane] = horde_lanes_dot(&facet->ab, &facet->ac, lane);
        float ac_ac = facet->ac_ac[lane] = horde_lanes_dot(&facet->ac, &facet->ac, lane);
        facet->over_ab[lane] = 1 / (ab_ab + HORDE_TINY);
        facet->over_ac[lane] = 1 / (ac_ac + HORDE_TINY);
        facet->over_bc[lane] = 1 / horde_lane_max(ab_ab - 2 * ab_ac + ac_ac, HORDE_TINY);
        facet->over_determinant[lane] = 1 / (horde_facet_determinant(facet, lane) + HORDE_TINY);
    }
}

static inline void horde_facet_prepare(horde_facet *restrict facet, const horde_vec3_lanes *posed,
                                       const uint32_t *corners) {
    facet->a = posed[corners[0]];
    horde_facet_span(facet, &posed[corners[1]], &posed[corners[2]]);
}

/* The squared distance from a point to a triangle in each pose: the least over the nearest point on each edge, and
 * the point's projection clamped to the triangle. Each is computed relative to the distance to A, from dot products
 * alone. */
HORDE_LANEWISE void horde_facet_squared_distance(const horde_facet *facet, const horde_vec3_lanes *point,
                                                 horde_lanes *restrict result) {
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        float x = point->axes[0][lane] - facet->a.axes[0][lane];
        float y = point->axes[1][lane] - facet->a.axes[1][lane];
        float z = point->axes[2][lane] - facet->a.axes[2][lane];
        float on_ab = x * facet->ab.axes[0][lane] + y * facet->ab.axes[1][lane] + z * facet->ab.axes[2][lane];
        float on_ac = x * facet->ac.axes[0][lane] + y * facet->ac.axes[1][lane] + z * facet->ac.axes[2][lane];
        float ab_ab = facet->ab_ab[lane], ab_ac = facet->ab_ac[lane], ac_ac = facet->ac_ac[lane];

        float s = horde_saturate(on_ab * facet->over_ab[lane]), t = horde_saturate(on_ac * facet->over_ac[lane]);
        float least = horde_lane_min(s * (s * ab_ab - 2 * on_ab), t * (t * ac_ac - 2 * on_ac));

        float on_bc = on_ac - on_ab + (ab_ab - ab_ac);
        t = horde_saturate(on_bc * facet->over_bc[lane]);
        least = horde_lane_min(least, ab_ab - 2 * on_ab + t * (t * (ab_ab - 2 * ab_ac + ac_ac) - 2 * on_bc));

        s = horde_saturate((ac_ac * on_ab - ab_ac * on_ac) * facet->over_determinant[lane]);
        t = horde_lane_min(horde_lane_max((ab_ab * on_ac - ab_ac * on_ab) * facet->over_determinant[lane], 0), 1 - s);
        least = horde_lane_min(least, s * (s * ab_ab + 2 * (t * ab_ac - on_ab)) + t * (t * ac_ac - 2 * on_ac));
        result->of[lane] = horde_lane_max((x * x + y * y + z * z) * (1 - HORDE_ROUNDING) + least, 0);
    }
}

/* The triangle's area, averaged over the poses. */
HORDE_LANEWISE float horde_facet_area(const horde_facet *facet) {
    horde_lanes doubled;
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        doubled.of[lane] = sqrtf(horde_facet_determinant(facet, lane));
    }
    return horde_lanes_mean(&doubled) / 2;
}

/* Whether the dot product of two triangles' normals is negative, averaged over the poses. */
HORDE_LANEWISE bool horde_facets_face_apart(const horde_facet *first, const horde_facet *second) {
    horde_lanes agreement;
#pragma omp simd
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        agreement.of[lane] =
            horde_lanes_dot(&first->ab, &second->ab, lane) * horde_lanes_dot(&first->ac, &second->ac, lane) -
            horde_lanes_dot(&first->ab, &second->ac, lane) * horde_lanes_dot(&first->ac, &second->ab, lane);
    }
    return horde_lanes_mean(&agreement) < 0;
}

#endif
