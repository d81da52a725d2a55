/* The CPU triangle rasteriser, for sprites, exports and the baker. It finds the nearest triangle at each pixel, and
 * leaves shading to the caller. It is inline so that the baker can use it when libhorde is a shared library.
 *
 * It tests edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988) in fixed point, so the tests
 * are exact and neighbouring triangles leave no cracks. Pixel (x, y) is sampled at exactly (x, y). */
#ifndef HORDE_RASTER_RASTER_H
#define HORDE_RASTER_RASTER_H

#include "base/vector.h"

#include <horde/horde.h>

enum {
    HORDE_SUBPIXEL_BITS = 8,
    HORDE_SUBPIXELS = 1 << HORDE_SUBPIXEL_BITS,
    HORDE_RASTER_RANGE = 1 << 29, /* in subpixels; edge functions then fit 64 bits */
    HORDE_RASTER_BATCH = 256,     /* triangles */
    HORDE_RASTER_WIDE_BOX = 12,   /* pixels; above this, solving for a row's ends beats testing every pixel */
    HORDE_ALPHA_TEST_COST = 4     /* in samples */
};

typedef struct horde_raster_vertex {
    int32_t x, y;   /* in subpixels */
    float nearness; /* grows towards the eye */
} horde_raster_vertex;

typedef struct horde_raster_triangle {
    uint32_t points[3]; /* into the vertices; counter-clockwise from the front */
    uint32_t flags;     /* its material's: HORDE_MATERIAL_DOUBLE_SIDED and HORDE_MATERIAL_MASKED matter */
} horde_raster_triangle;

typedef struct horde_raster_pixel {
    float nearness;
    uint32_t triangle; /* or HORDE_NONE */
} horde_raster_pixel;

typedef struct horde_raster {
    horde_raster_vertex *vertices;
    horde_raster_triangle *triangles;
    horde_raster_pixel *pixels; /* [y * width + x] */
    uint32_t triangle_count, width, height;
    int64_t samples_left; /* counts down the pixels tested; drawing stops below 0, which bounds the time taken */
    /* Whether a masked triangle is opaque at a pixel. NULL means always. */
    bool (*alpha_test)(void *context, uint32_t triangle, uint32_t x, uint32_t y);
    void *context;
} horde_raster;

/* The barycentric weight of corner i at a pixel is horde_edge_at(edges, i, x, y) / area. */
typedef struct horde_edges {
    int64_t origin[3], step_x[3], step_y[3];
    int64_t area; /* doubled; negative for a back face */
} horde_edges;

/* Inclusive, and empty if `last` is less than `first`. */
typedef struct horde_span {
    int32_t first, last;
} horde_span;

/* `x` and `y` are in pixels. */
static inline horde_raster_vertex horde_raster_snap(float x, float y, float nearness) {
    return (horde_raster_vertex){
        (int32_t)lrintf(horde_clamp(x * HORDE_SUBPIXELS, -HORDE_RASTER_RANGE, HORDE_RASTER_RANGE)),
        (int32_t)lrintf(horde_clamp(y * HORDE_SUBPIXELS, -HORDE_RASTER_RANGE, HORDE_RASTER_RANGE)), nearness};
}

static inline void horde_set_edge(horde_edges *edges, int corner, horde_raster_vertex from, horde_raster_vertex to) {
    edges->origin[corner] = (int64_t)from.x * to.y - (int64_t)from.y * to.x;
    edges->step_x[corner] = (int64_t)(from.y - to.y) * HORDE_SUBPIXELS;
    edges->step_y[corner] = (int64_t)(to.x - from.x) * HORDE_SUBPIXELS;
}

static inline horde_edges horde_raster_edges(const horde_raster *raster, uint32_t triangle) {
    const uint32_t *points = raster->triangles[triangle].points;
    horde_edges edges;
    horde_set_edge(&edges, 0, raster->vertices[points[1]], raster->vertices[points[2]]);
    horde_set_edge(&edges, 1, raster->vertices[points[2]], raster->vertices[points[0]]);
    horde_set_edge(&edges, 2, raster->vertices[points[0]], raster->vertices[points[1]]);
    edges.area = edges.origin[0] + edges.origin[1] + edges.origin[2];
    return edges;
}

static inline int64_t horde_edge_at(const horde_edges *edges, int corner, int64_t x, int64_t y) {
    return edges->origin[corner] + x * edges->step_x[corner] + y * edges->step_y[corner];
}

/* The pixels, from 0 to size - 1, whose samples lie between the least and greatest of three coordinates. */
static inline horde_span horde_span_of(int32_t a, int32_t b, int32_t c, uint32_t size) {
    int32_t low = a < b ? a : b, high = a < b ? b : a;
    low = c < low ? c : low;
    high = c > high ? c : high;
    int32_t first = (low > 0 ? low + HORDE_SUBPIXELS - 1 : 0) >> HORDE_SUBPIXEL_BITS;
    int32_t last = ((high + HORDE_RASTER_RANGE) >> HORDE_SUBPIXEL_BITS) - (HORDE_RASTER_RANGE >> HORDE_SUBPIXEL_BITS);
    return (horde_span){first, last < (int32_t)size ? last : (int32_t)size - 1};
}

/* Narrows a row's columns to about those inside the triangle, so that a sliver does not cost its bounding box. */
static inline horde_span horde_trim_row(const horde_edges *edges, horde_span columns, int32_t y) {
    float first = (float)columns.first, last = (float)columns.last;
    for (int i = 0; i < 3; i++) {
        if (edges->step_x[i] != 0) {
            float crossing = -(float)horde_edge_at(edges, i, 0, y) / (float)edges->step_x[i];
            bool is_left = (edges->step_x[i] > 0) == (edges->area > 0);
            first = is_left ? horde_clamp(crossing, first, last) : first;
            last = is_left ? last : horde_clamp(crossing + 0.5f, first, last); /* the half covers rounding */
        }
    }
    return (horde_span){(int32_t)first, (int32_t)last};
}

/* Most triangles are a few pixels, so mispredicted branches would cost more than the arithmetic that they save. */
static inline void horde_raster_fill(horde_raster *raster, uint32_t index, horde_span box, horde_span rows, bool masked,
                                     bool wide) {
    const uint32_t *points = raster->triangles[index].points;
    horde_edges edges = horde_raster_edges(raster, index);
    int64_t side = edges.area < 0 ? -1 : 1, samples = 0;
    float scale = 1 / (float)(edges.area * side);
    float base = raster->vertices[points[0]].nearness;
    float slope_b = (raster->vertices[points[1]].nearness - base) * scale;
    float slope_c = (raster->vertices[points[2]].nearness - base) * scale;
    size_t width = raster->width;
    for (int32_t y = rows.first; y <= rows.last; y++) {
        horde_span columns = wide ? horde_trim_row(&edges, box, y) : box;
        samples += columns.last - columns.first + 1;
        int64_t a = horde_edge_at(&edges, 0, columns.first, y) * side;
        int64_t b = horde_edge_at(&edges, 1, columns.first, y) * side;
        int64_t c = horde_edge_at(&edges, 2, columns.first, y) * side;
        horde_raster_pixel *row = &raster->pixels[(size_t)y * width];
        for (int32_t x = columns.first; x <= columns.last; x++) {
            horde_raster_pixel choices[2] = {row[x], {base + (float)b * slope_b + (float)c * slope_c, index}};
            bool shows = ((a | b | c) >= 0) & (choices[1].nearness > choices[0].nearness);
            if (masked && shows) {
                samples += HORDE_ALPHA_TEST_COST;
                shows = raster->alpha_test(raster->context, index, (uint32_t)x, (uint32_t)y);
            }
            row[x] = choices[shows];
            a += edges.step_x[0] * side;
            b += edges.step_x[1] * side;
            c += edges.step_x[2] * side;
        }
    }
    raster->samples_left -= samples;
}

/* Most triangles face away or miss every sample, unpredictably, so they are filtered out without branches. */
static inline void horde_raster_batch(horde_raster *raster, uint32_t first, uint32_t end) {
    const horde_raster_vertex *vertices = raster->vertices;
    uint32_t indices[HORDE_RASTER_BATCH], facing = 0, kept = 0;
    horde_span columns[HORDE_RASTER_BATCH], rows[HORDE_RASTER_BATCH];
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *points = raster->triangles[i].points;
        const horde_raster_vertex *a = &vertices[points[0]], *b = &vertices[points[1]], *c = &vertices[points[2]];
        int64_t area = (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
        indices[facing] = i;
        facing += raster->triangles[i].flags & HORDE_MATERIAL_DOUBLE_SIDED ? area != 0 : area > 0;
    }
    for (uint32_t i = 0; i < facing; i++) {
        const uint32_t *points = raster->triangles[indices[i]].points;
        const horde_raster_vertex *a = &vertices[points[0]], *b = &vertices[points[1]], *c = &vertices[points[2]];
        indices[kept] = indices[i];
        columns[kept] = horde_span_of(a->x, b->x, c->x, raster->width);
        rows[kept] = horde_span_of(a->y, b->y, c->y, raster->height);
        kept += ((columns[kept].last - columns[kept].first) | (rows[kept].last - rows[kept].first)) >= 0;
    }
    for (uint32_t i = 0; i < kept && raster->samples_left >= 0; i++) {
        bool masked = (raster->triangles[indices[i]].flags & HORDE_MATERIAL_MASKED) && raster->alpha_test;
        bool wide = columns[i].last - columns[i].first >= HORDE_RASTER_WIDE_BOX;
        if (masked || wide) {
            horde_raster_fill(raster, indices[i], columns[i], rows[i], masked, wide);
        } else { /* the constants give the usual case a loop of its own */
            horde_raster_fill(raster, indices[i], columns[i], rows[i], false, false);
        }
    }
}

static inline void horde_raster_clear(horde_raster *raster) {
    for (size_t i = 0, count = (size_t)raster->width * raster->height; i < count; i++) {
        raster->pixels[i] = (horde_raster_pixel){-INFINITY, HORDE_NONE};
    }
}

/* Draws over what is there. A sample on an edge is inside, and the first triangle wins a tie. */
static inline void horde_raster_draw_range(horde_raster *raster, uint32_t first, uint32_t end) {
    for (; first < end; first += HORDE_RASTER_BATCH) {
        horde_raster_batch(raster, first, end - first > HORDE_RASTER_BATCH ? first + HORDE_RASTER_BATCH : end);
    }
}

/* Clears the pixels and draws every triangle. */
static inline void horde_raster_draw(horde_raster *raster) {
    horde_raster_clear(raster);
    horde_raster_draw_range(raster, 0, raster->triangle_count);
}

#endif
