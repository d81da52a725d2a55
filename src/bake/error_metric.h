/* The baker's error metric: the largest distance between two poses at any vertex, or at anything held in a socket. */
#ifndef HORDE_BAKE_ERROR_METRIC_H
#define HORDE_BAKE_ERROR_METRIC_H

#include "bake/sampler.h"

typedef struct horde_error_metric {
    const horde_skinned_mesh *skin;
    horde_list blocks, block_weights; /* points that share their joints, in SIMD blocks */
    horde_list morphed;               /* uint32_t: points with morph targets, which are measured one by one */
    uint64_t steps;                   /* the work of one measurement, not counting the blocks that it has to skin */
    horde_bounds *joint_bounds;       /* for each joint, the rest bounds of the points that it moves */
} horde_error_metric;

/* Free it even on failure. */
horde_status horde_error_metric_init(horde_job *job, const horde_skinned_mesh *skin, horde_error_metric *metric);
void horde_error_metric_free(horde_error_metric *metric);

/* One thread's scratch space for sampling a clip and comparing its poses. */
typedef struct horde_evaluator {
    const horde_error_metric *metric;
    horde_sampler sampler;
    float *poses[2]; /* for the caller's use */
    float *difference, *joint_error_bounds;
} horde_evaluator;

/* Free it even on failure. */
bool horde_evaluator_init(horde_evaluator *evaluator, const horde_error_metric *metric, const horde_baked_clip *clip);
void horde_evaluator_free(horde_evaluator *evaluator);

/* The largest distance between the pose `truth` and the interpolation of `from` and `to`, or `floor` if that is
 * more. A high floor is much faster, because joints whose bounds stay within it are skipped. */
float horde_blend_error(horde_evaluator *evaluator, const float *from, const float *to, float fraction,
                        const float *truth, float floor);

static inline float horde_pose_distance(horde_evaluator *evaluator, const float *a, const float *b, float floor) {
    return horde_blend_error(evaluator, a, a, 0, b, floor);
}

#endif
