/* Gives a simplified shape its materials and drawn vertices. The shape is rendered in the source's views, and each
 * pixel becomes a colour sample: a place on a face, and the colour that the full mesh shows there. UVs or vertex
 * colours are then fitted to the samples. */
#ifndef HORDE_BAKE_SIMPLIFY_ATTRIBUTES_H
#define HORDE_BAKE_SIMPLIFY_ATTRIBUTES_H

#include "bake/simplify/source.h"

/* An extra drawn vertex must remove this much colour error, over a face of average size. */
#define HORDE_VERTEX_COST 0.003f

typedef struct horde_color_sample {
    float weights[3]; /* of the face's corners */
    float color[4];
    float normal[3];   /* in the first pose */
    float importance;  /* 1 for a pixel; less for those added to faces that no view shows */
    uint32_t triangle; /* of the full mesh */
    uint32_t next;
} horde_color_sample;

typedef struct horde_attribute_fit {
    const horde_source *source;
    const horde_shape *shape;
    horde_color_sample *samples;
    uint32_t sample_count;
    uint32_t *first_sample; /* one a face */
    float vertex_cost;      /* HORDE_VERTEX_COST, in units of summed sample errors */

    uint32_t *materials; /* one a face, of the full mesh's */
    uint32_t *wedges;    /* three a face: the corners of the full mesh whose UVs it uses */
} horde_attribute_fit;

/* The mean squared difference of red, green and blue, after a square root that approximates sRGB. */
static inline float horde_color_error(const float *a, const float *b) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        float step = sqrtf(horde_max(a[i], 0)) - sqrtf(horde_max(b[i], 0));
        sum += step * step;
    }
    return sum / 3;
}

/* Collects the samples; false if out of memory. `error` is the shape's, as a fraction of the source's size. */
bool horde_fit_collect_samples(horde_attribute_fit *fit, float error, horde_scratch *scratch);
/* Chooses a face's material and wedges, and returns the colour error that they leave. */
float horde_fit_map_face(horde_attribute_fit *fit, uint32_t face);
/* Builds `mesh` from the shape; false if out of memory. The caller frees `mesh` even on failure. */
bool horde_fit_attributes(const horde_source *source, const horde_shape *shape, float error, horde_mesh *mesh);

#endif
