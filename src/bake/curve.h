/* A segment's source motion, sampled adaptively until linear interpolation between the samples approximates it. */
#ifndef HORDE_BAKE_CURVE_H
#define HORDE_BAKE_CURVE_H

#include "bake/segment.h"

typedef struct horde_curve {
    horde_track samples;
    horde_list order; /* uint32_t: the samples by time */
    float deviation;  /* estimated largest distance between the motion and that approximation */
} horde_curve;

/* Samples until `deviation` is about `precision` or less. Free the curve even on failure. */
horde_status horde_curve_sample(horde_evaluator *evaluator, const horde_segment *segment, float precision,
                                horde_curve *curve);
void horde_curve_free(horde_curve *curve);

static inline double horde_curve_time(const horde_curve *curve, size_t index) {
    return horde_track_time(&curve->samples, ((const uint32_t *)curve->order.items)[index]);
}

static inline const float *horde_curve_pose(const horde_curve *curve, size_t index) {
    return horde_track_pose(&curve->samples, ((const uint32_t *)curve->order.items)[index]);
}

/* How far sample `index` is in time from sample `from` to sample `to`, from 0 to 1. */
static inline float horde_curve_fraction(const horde_curve *curve, size_t from, size_t to, size_t index) {
    double start = horde_curve_time(curve, from);
    return (float)((horde_curve_time(curve, index) - start) / (horde_curve_time(curve, to) - start));
}

#endif
