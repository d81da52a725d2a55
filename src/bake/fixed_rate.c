/* Frames at a fixed rate, and the error that they leave. */
#include "bake/segment.h"

enum {
    SAMPLES_PER_INTERVAL = 4 /* between two frames or keys */
};

/* Snaps a frame to a key that is within rounding of it, so that it shows a STEP key's new value. */
static double frame_time(const horde_segment *segment, uint32_t frame) {
    const horde_baked_clip *clip = segment->clip;
    if (frame == 0 || frame == segment->clip_span_count) {
        return frame ? clip->end : clip->start;
    }
    double span = (clip->end - clip->start) / segment->clip_span_count;
    double time = clip->start + span * frame;
    double slack = fmin(2 * horde_time_slack(clip, time), span / 4);
    size_t passed = horde_key_after(segment, time + slack);
    return passed && segment->keys[passed - 1].time >= time - slack ? segment->keys[passed - 1].time : time;
}

static void measure_at(horde_evaluator *evaluator, horde_segment *segment, size_t frame, double time, horde_side side) {
    const horde_track *frames = &segment->frames;
    double start = horde_track_time(frames, frame);
    float fraction = (float)((time - start) / (horde_track_time(frames, frame + 1) - start));
    horde_sample(&evaluator->sampler, time, side, evaluator->poses[0]);
    segment->error = horde_blend_error(evaluator, horde_track_pose(frames, frame), horde_track_pose(frames, frame + 1),
                                       fraction, evaluator->poses[0], segment->error);
}

static void measure_span(horde_evaluator *evaluator, horde_segment *segment, size_t frame) {
    double from = horde_track_time(&segment->frames, frame);
    double end = horde_track_time(&segment->frames, frame + 1);
    for (size_t i = horde_key_after(segment, from); from < end; i++) {
        bool on_key = i < segment->key_count && segment->keys[i].time <= end;
        double to = on_key ? segment->keys[i].time : end;
        for (int step = 1; step < SAMPLES_PER_INTERVAL; step++) {
            measure_at(evaluator, segment, frame, from + (to - from) * step / SAMPLES_PER_INTERVAL, HORDE_AFTER);
        }
        if (on_key && segment->keys[i].may_jump) {
            measure_at(evaluator, segment, frame, to, HORDE_BEFORE);
        }
        if (to < end) {
            measure_at(evaluator, segment, frame, to, HORDE_AFTER);
        }
        from = to;
    }
}

horde_status horde_space_evenly(horde_evaluator *evaluator, horde_segment *segment) {
    for (uint32_t i = 0; i <= segment->span_count; i++) {
        double time = frame_time(segment, segment->first_span + i);
        HORDE_TRY(horde_track_sample(&segment->frames, &evaluator->sampler, time, HORDE_AFTER));
    }
    for (uint32_t i = 0; i < segment->span_count; i++) {
        measure_span(evaluator, segment, i);
    }
    return HORDE_OK;
}
