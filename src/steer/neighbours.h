/* Finds each agent's neighbours among the sorted bodies, for several agents at once. */
#ifndef HORDE_STEER_NEIGHBOURS_H
#define HORDE_STEER_NEIGHBOURS_H

#include "base/bits.h"
#include "steer/batch.h"

enum {
    HORDE_MAX_SPANS = 256,
    HORDE_SLIDE = 2 * HORDE_LANES,
    HORDE_MAX_CANDIDATES = 64 /* the bits of a word */
};

/* Where an agent with fewer neighbours than the others in its lanes has the rest. */
#define HORDE_NOWHERE 1e11F

typedef float horde_lane_floats[HORDE_LANES];

/* A row that a run of agents can see into. */
typedef struct horde_span {
    const horde_body *first, *row_end; /* `first` follows the lanes along the row */
    uint32_t size_class;
    float contact, range;  /* at which the largest of the two classes touch, and heed each other */
    float reach;           /* the range, and the slack in the row's order */
    float bodies_per_unit; /* more than can stand along it */
} horde_span;

/* Bodies of one class that are near some lane, and which are near each. */
typedef struct horde_candidates {
    const horde_body *bodies[HORDE_MAX_CANDIDATES + 1];
    uint64_t near[HORDE_LANES];
    uint32_t count;
} horde_candidates;

/* Each lane's first neighbour, then each one's second, and so on. */
typedef struct horde_neighbours {
    horde_lane_floats x[HORDE_MAX_CANDIDATES], z[HORDE_MAX_CANDIDATES];
    uint32_t rest[HORDE_MAX_CANDIDATES][HORDE_LANES]; /* the heading, radius and tag, from the lowest byte up */
    uint32_t count;
} horde_neighbours;

/* The first body whose X is not below `x`, or else the last. */
static inline const horde_body *horde_first_beyond(const horde_body *bodies, size_t count, float x) {
    while (count > 1) {
        size_t half = count / 2;
        bodies += half & (0 - (size_t)(bodies[half - 1].x < x));
        count -= half;
    }
    return bodies;
}

/* For a run of bodies in one row. The spans come class by class. */
static inline uint32_t horde_find_spans(const horde_world *world, const horde_body *run, uint32_t count,
                                        horde_span *spans) {
    float low = run->z, high = run->z;
    for (uint32_t i = 1; i < count; i++) {
        low = horde_min(low, run[i].z);
        high = horde_max(high, run[i].z);
    }
    const horde_size_class *own = &world->classes[horde_body_class(run)];
    uint32_t found = 0;
    for (uint32_t size_class = 0; size_class < HORDE_CLASSES; size_class++) {
        const horde_size_class *other = &world->classes[size_class];
        if (other->max_radius == 0) {
            continue;
        }
        horde_span span = {.size_class = size_class, .contact = own->max_radius + other->max_radius};
        span.range = span.contact + horde_steer_look_distance(world, own, other);
        span.reach = span.range + 2 * horde_sort_slack(world);
        span.bodies_per_unit = 0.5F / (other->rows_per_unit * other->min_radius * other->min_radius);
        uint32_t row = horde_body_row_at(world, size_class, low - span.range);
        uint32_t last = horde_body_row_at(world, size_class, high + span.range);
        for (; row <= last && found < HORDE_MAX_SPANS; row++) {
            const horde_body *bodies = world->sorted + world->row_starts[row];
            span.row_end = world->sorted + world->row_starts[row + 1];
            if (bodies < span.row_end) {
                span.first = horde_first_beyond(bodies, (size_t)(span.row_end - bodies), run->x - span.reach);
                spans[found++] = span;
            }
        }
    }
    return found;
}

/* The part of a span to look through. It also ends at the first body whose X is `high`. */
typedef struct horde_window {
    const horde_body *from, *to;
    float high;
} horde_window;

/* Moves a span along to the bodies from `first` to `last`. */
static inline horde_window horde_slide_span(horde_span *span, const horde_body *first, const horde_body *last) {
    float low = first->x - span->reach;
    const horde_body *from = span->first;
    /* It goes about as many bodies as there are lanes. A search of a fixed length has no branch to mispredict. */
    while (span->row_end - from > HORDE_SLIDE && from[HORDE_SLIDE - 1].x < low) {
        from += HORDE_SLIDE;
    }
    from = span->row_end - from > HORDE_SLIDE ? horde_first_beyond(from, HORDE_SLIDE, low)
                                              : horde_first_beyond(from, (size_t)(span->row_end - from), low);
    span->first = from;
    horde_window window = {from, span->row_end, last->x + span->reach};
    /* A pile would cost the square of its size. Looking at the nearest in order is enough to spread it. */
    ptrdiff_t length = window.to - from;
    float most = 4 * HORDE_LANES + (window.high - low) * span->bodies_per_unit;
    if ((float)length > most && from[(ptrdiff_t)most].x < window.high) {
        bool same_row = first >= from && first < window.to;
        ptrdiff_t middle = (same_row ? first : horde_first_beyond(from, (size_t)length, first->x)) - from;
        ptrdiff_t half = (ptrdiff_t)most / 2;
        window.to = from + (middle + half < length ? middle + half : length);
        window.from += middle > half ? middle - half : 0;
    }
    return window;
}

/* Adds a window's bodies to the candidates, until they are full. True if some are left in the window. */
static inline bool horde_add_candidates(horde_candidates *restrict candidates, horde_window *restrict window,
                                        float range, const float *restrict x, const float *restrict z) {
    const horde_body *body = window->from;
    uint32_t count = candidates->count;
    /* In words of 32 bits, which are as wide as the floats. */
    while (count < HORDE_MAX_CANDIDATES && body < window->to && body->x < window->high) {
        uint32_t near[HORDE_LANES] = {0}, shift = count / 32 * 32, bit = 1U << count % 32;
        /* GCC would vectorise this loop, and badly, if it could count it. */
        for (; bit && body < window->to && body->x < window->high; body++, bit <<= 1) {
            candidates->bodies[count++] = body;
            HORDE_LANE_LOOP
            for (int lane = 0; lane < HORDE_LANES; lane++) {
                float dx = body->x - x[lane], dz = body->z - z[lane], square = dx * dx + dz * dz;
                near[lane] |= bit & (0 - (uint32_t)((square < range * range) & (square > 0)));
            }
        }
        HORDE_LANE_LOOP
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            candidates->near[lane] |= (uint64_t)near[lane] << shift;
        }
    }
    window->from = body;
    candidates->count = count;
    return body < window->to && body->x < window->high;
}

/* Lists the neighbours among the candidates, which it empties. */
static inline void horde_list_neighbours(horde_candidates *restrict candidates, horde_neighbours *restrict neighbours) {
    static const horde_body nobody = {.x = HORDE_NOWHERE, .radius = 1};
    candidates->bodies[HORDE_MAX_CANDIDATES] = &nobody;
    uint32_t count = 0;
    for (int lane = 0; lane < HORDE_LANES; lane++) {
        uint32_t own = horde_count_bits(candidates->near[lane]);
        count = own > count ? own : count;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int lane = 0; lane < HORDE_LANES; lane++) {
            const horde_body *body = candidates->bodies[horde_lowest_bit(candidates->near[lane])];
            candidates->near[lane] &= candidates->near[lane] - 1;
            neighbours->x[i][lane] = body->x;
            neighbours->z[i][lane] = body->z;
            neighbours->rest[i][lane] = (uint32_t)(uint8_t)body->heading[0] | (uint32_t)(uint8_t)body->heading[1] << 8 |
                                        (uint32_t)body->radius << 16 | (uint32_t)body->tag << 24;
        }
    }
    neighbours->count = count;
    candidates->count = 0;
}

#endif
