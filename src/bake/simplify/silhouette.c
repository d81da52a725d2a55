/* Refinement redraws a few triangles in all 32 views for every edit that it tries, and needs coverage only. So this
 * does not use raster/raster.h: a row of a view is one word, and SIMD lanes run across the views. */
#include "bake/simplify/silhouette.h"

enum {
    COLUMNS = 32,
    ROWS = 32,
    LAYER_DIGITS = 5
};

typedef struct bitmap {
    uint32_t rows[ROWS][HORDE_VIEWS];
} bitmap;

typedef struct lane_point {
    float x[HORDE_VIEWS], y[HORDE_VIEWS]; /* in pixels, plus a half: truncating gives the first centre beyond */
    int low_row, high_row;
} lane_point;

struct horde_silhouette {
    const horde_source *source;
    lane_point *points; /* one a point */
    bitmap wanted;
    float wanted_count;
    bitmap layers[LAYER_DIGITS]; /* bit planes of a counter: how many faces cover each pixel */
};

typedef struct triangle_setup {
    const lane_point *corners[3];
    float slopes[3][HORDE_VIEWS];
    uint32_t shown[HORDE_VIEWS]; /* all ones, or none where it faces away */
    int first_row, end_row;
} triangle_setup;

/* Two 16-bit counts, which sum to the number of set bits. They have room to be added up over a whole bitmap. */
HORDE_LANEWISE uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0fu;
    return (bits + (bits >> 8)) & 0x00ff00ffu;
}

HORDE_LANEWISE void set_up_edges(triangle_setup *restrict shape, float least_area) {
    shape->first_row = ROWS;
    shape->end_row = 0;
    for (int i = 0; i < 3; i++) {
        const lane_point *from = shape->corners[i], *to = shape->corners[(i + 1) % 3];
        shape->first_row = from->low_row < shape->first_row ? from->low_row : shape->first_row;
        shape->end_row = from->high_row > shape->end_row ? from->high_row : shape->end_row;
#pragma omp simd
        for (int view = 0; view < HORDE_VIEWS; view++) {
            float rise = to->y[view] - from->y[view]; /* padded, so that a level edge has a modest slope */
            shape->slopes[i][view] = (to->x[view] - from->x[view]) / (rise + copysignf(1e-4f, rise));
        }
    }
    const lane_point *a = shape->corners[0], *b = shape->corners[1], *c = shape->corners[2];
#pragma omp simd
    for (int view = 0; view < HORDE_VIEWS; view++) {
        float area = (b->x[view] - a->x[view]) * (c->y[view] - a->y[view]) -
                     (b->y[view] - a->y[view]) * (c->x[view] - a->x[view]);
        shape->shown[view] = area > least_area ? UINT32_MAX : 0;
    }
}

static inline void set_up(triangle_setup *shape, const horde_silhouette *silhouette, const uint32_t *corners,
                          uint32_t origin) {
    for (int i = 0; i < 3; i++) {
        shape->corners[i] = &silhouette->points[corners[i]];
    }
    set_up_edges(shape, horde_source_double_sided(silhouette->source, origin) ? -HORDE_FAR : 0);
}

/* A mask of the pixels to the right of where an edge crosses the row. Two of a triangle's edges cross it or none, so
 * the XOR of all three masks is its coverage. */
HORDE_LANEWISE uint32_t beyond_edge(const triangle_setup *shape, int edge, int view, float y) {
    const lane_point *from = shape->corners[edge], *to = shape->corners[(edge + 1) % 3];
    float rise = y - from->y[view], x = from->x[view] + rise * shape->slopes[edge][view];
    uint32_t crosses = (rise > 0 ? UINT32_MAX : 0) ^ (y > to->y[view] ? UINT32_MAX : 0);
    return crosses << ((int)x & (COLUMNS - 1));
}

HORDE_LANEWISE void draw_row(const triangle_setup *shape, int row, uint32_t *restrict pixels) {
    float y = (float)(row + 1);
#pragma omp simd
    for (int view = 0; view < HORDE_VIEWS; view++) {
        pixels[view] |= shape->shown[view] & (beyond_edge(shape, 0, view, y) ^ beyond_edge(shape, 1, view, y) ^
                                              beyond_edge(shape, 2, view, y));
    }
}

static inline void draw(bitmap *target, const horde_silhouette *silhouette, const uint32_t *corners, uint32_t origin) {
    triangle_setup shape;
    set_up(&shape, silhouette, corners, origin);
    for (int row = shape.first_row; row < shape.end_row; row++) {
        draw_row(&shape, row, target->rows[row]);
    }
}

HORDE_MULTIVERSION(horde_silhouette_create)
horde_silhouette *horde_silhouette_create(const horde_source *source, horde_scratch *scratch) {
    horde_silhouette *silhouette;
    if (!HORDE_ALLOC(scratch, silhouette, 1) || !HORDE_ALLOC(scratch, silhouette->points, source->point_count)) {
        return NULL;
    }
    silhouette->source = source;
    for (uint32_t point = 0; point < source->point_count; point++) {
        lane_point *place = &silhouette->points[point];
        place->low_row = ROWS;
        for (size_t view = 0; view < HORDE_VIEWS; view++) {
            const horde_projected *seen = &source->projected[view * source->point_count + point];
            place->x[view] = seen->x * COLUMNS + 0.5f;
            place->y[view] = seen->y * ROWS + 0.5f;
            int row = (int)place->y[view];
            place->low_row = row < place->low_row ? row : place->low_row;
            place->high_row = row > place->high_row ? row : place->high_row;
        }
    }
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        draw(&silhouette->wanted, silhouette, &source->shape.corners[3 * triangle], triangle);
    }
    silhouette->wanted_count = 1;
    silhouette->wanted_count += horde_silhouette_with(silhouette, NULL).missing;
    return silhouette;
}

HORDE_LANEWISE void count_digit(uint32_t *restrict digits, uint32_t *restrict carry, uint32_t carries_on) {
#pragma omp simd
    for (int view = 0; view < HORDE_VIEWS; view++) {
        digits[view] ^= carry[view];
        carry[view] &= digits[view] ^ carries_on;
    }
}

HORDE_MULTIVERSION(horde_silhouette_change)
void horde_silhouette_change(horde_silhouette *silhouette, const horde_surface *surface, uint32_t face, bool add) {
    triangle_setup shape;
    set_up(&shape, silhouette, &surface->faces.corners[3 * face], face);
    for (int row = shape.first_row; row < shape.end_row; row++) {
        uint32_t carry[HORDE_VIEWS] = {0};
        draw_row(&shape, row, carry);
        for (int digit = 0; digit < LAYER_DIGITS; digit++) {
            count_digit(silhouette->layers[digit].rows[row], carry, add ? UINT32_MAX : 0);
        }
    }
}

void horde_silhouette_reset(horde_silhouette *silhouette, const horde_surface *surface) {
    memset(silhouette->layers, 0, sizeof silhouette->layers);
    for (uint32_t face = 0; face < surface->faces.count; face++) {
        if (horde_surface_is_live(surface, face)) {
            horde_silhouette_change(silhouette, surface, face, true);
        }
    }
}

HORDE_LANEWISE horde_coverage compare(const horde_silhouette *silhouette, const bitmap *added) {
    uint32_t missing = 0, extra = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int view = 0; view < HORDE_VIEWS; view++) {
            uint32_t covered = added->rows[row][view], wanted = silhouette->wanted.rows[row][view];
            for (int digit = 0; digit < LAYER_DIGITS; digit++) {
                covered |= silhouette->layers[digit].rows[row][view];
            }
            missing += count_bits(wanted & ~covered);
            extra += count_bits(covered & ~wanted);
        }
    }
    missing = (missing & 0xffffu) + (missing >> 16);
    extra = (extra & 0xffffu) + (extra >> 16);
    return (horde_coverage){(float)missing / silhouette->wanted_count, (float)extra / silhouette->wanted_count};
}

HORDE_MULTIVERSION(horde_silhouette_with)
horde_coverage horde_silhouette_with(const horde_silhouette *silhouette, const horde_patch *patch) {
    bitmap added = {0};
    for (uint32_t triangle = 0; patch && triangle < patch->new_count; triangle++) {
        draw(&added, silhouette, patch->corners[triangle], patch->slots[triangle]);
    }
    return compare(silhouette, &added);
}
