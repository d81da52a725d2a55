/* A segment is a time range of a clip whose frames are chosen independently. Splitting clips lets every core work on
 * one long clip, and keeps memory from growing with its length. */
#ifndef HORDE_BAKE_SEGMENT_H
#define HORDE_BAKE_SEGMENT_H

#include "bake/error_metric.h"

#include <float.h>
#include <math.h>

/* A time at which some channel has a key. Motion is smooth between two consecutive ones. */
typedef struct horde_key_time {
    float time;
    bool may_jump;
} horde_key_time;

/* Poses at rising times, in the source's seconds. */
typedef struct horde_track {
    horde_list times; /* double */
    horde_list poses;
    uint64_t max_poses;
} horde_track;

typedef struct horde_segment {
    horde_baked_clip *clip;
    const horde_key_time *keys; /* of the whole clip, after its start and up to its end */
    size_t key_count;
    double start, end;
    bool ends_in_jump;
    uint32_t first_span, span_count, clip_span_count; /* with even spacing */

    horde_track frames; /* the first is at `start` and the last at `end` */
    float error;
    horde_status status;
} horde_segment;

/* The rounding error to expect in a key's time, which was printed with six decimals and stored as a float. */
static inline double horde_time_slack(const horde_baked_clip *clip, double time) {
    return 1e-6 + (fabs(time) + fabs(clip->start)) * FLT_EPSILON / 2;
}

/* Splits a clip, and appends its segments to `segments`. With adaptive spacing, a discontinuity larger than
 * `min_jump` ends a segment, and splitting stops once there are more segments than the limit on frames. */
horde_status horde_split_clip(horde_job *job, const horde_error_metric *metric, horde_baked_clip *clip, float min_jump,
                              horde_list *segments);

/* The index of the first key that is later than `time`. */
size_t horde_key_after(const horde_segment *segment, double time);

static inline uint64_t horde_max_poses(const horde_skinned_mesh *skin) {
    uint64_t bytes = skin->work_limit->frame_bytes;
    uint64_t fit =
        (bytes < HORDE_MAX_POSE_BYTES ? bytes : HORDE_MAX_POSE_BYTES) / (horde_pose_floats(skin) * sizeof(float));
    return fit < HORDE_MAX_BAKED_FRAMES ? fit : HORDE_MAX_BAKED_FRAMES;
}

static inline horde_track horde_track_make(const horde_skinned_mesh *skin) {
    return (horde_track){
        HORDE_LIST_OF(double), {.item_size = horde_pose_floats(skin) * sizeof(float)}, horde_max_poses(skin)};
}

static inline double horde_track_time(const horde_track *track, size_t index) {
    return ((const double *)track->times.items)[index];
}

static inline float *horde_track_pose(const horde_track *track, size_t index) {
    return (float *)track->poses.items + index * (track->poses.item_size / sizeof(float));
}

/* These append a pose. They fail with HORDE_ERROR_MEMORY, HORDE_ERROR_LIMIT, or HORDE_ERROR_FORMAT if it is not
 * finite. */
horde_status horde_track_sample(horde_track *track, horde_sampler *sampler, double time, horde_side side);
horde_status horde_track_add(horde_track *track, double time, const float *pose);
void horde_track_free(horde_track *track);

/* These choose the segment's `frames`, at a fixed rate or as few as meet `tolerance`, and measure its `error`. */
horde_status horde_space_evenly(horde_evaluator *evaluator, horde_segment *segment);
horde_status horde_space_within(horde_evaluator *evaluator, horde_segment *segment, float tolerance);

#endif
