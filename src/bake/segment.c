#include "bake/segment.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEYS_PER_SEGMENT = 128,
    EVEN_SPANS_PER_SEGMENT = 64
};

static int compare_keys(const void *left, const void *right) {
    const horde_key_time *a = left;
    const horde_key_time *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* `times` and `keys` grow in step. */
static void add_keys(const horde_baked_clip *clip, const horde_rig_channel *channel, horde_list *times,
                     horde_list *keys) {
    for (uint32_t key = 0; key < channel->key_count; key++) {
        horde_key_time key_time = {channel->times[key] + 0.0F, false};
        if (key_time.time <= clip->start || key_time.time > clip->end) {
            continue;
        }
        uint32_t index = horde_list_intern(times, &key_time.time, 1);
        if (index == keys->count) {
            horde_list_add(keys, &key_time, 1);
        }
        if (times->failed || keys->failed) {
            return;
        }
        ((horde_key_time *)keys->items)[index].may_jump |= horde_may_jump(channel, key);
    }
}

static bool gather_keys(horde_job *job, const horde_skinned_mesh *skin, horde_segment *whole) {
    const horde_rig_clip *source = whole->clip->source;
    horde_list times = HORDE_LIST_OF(float);
    horde_list keys = HORDE_LIST_OF(horde_key_time);
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const horde_rig_channel *channel = &source->channels[i];
        if (channel->path == HORDE_RIG_WEIGHTS ? skin->weights.count > 0 : skin->moves_joint[channel->node]) {
            add_keys(whole->clip, channel, &times, &keys);
        }
    }
    horde_key_time *sorted = times.failed || keys.failed ? NULL : horde_job_allocate(job, keys.count, sizeof *sorted);
    if (sorted && keys.count) {
        memcpy(sorted, keys.items, keys.count * sizeof *sorted);
        qsort(sorted, keys.count, sizeof *sorted, compare_keys);
    }
    whole->keys = sorted;
    whole->key_count = keys.count;
    horde_list_free(&times);
    horde_list_free(&keys);
    return sorted != NULL;
}

size_t horde_key_after(const horde_segment *segment, double time) {
    size_t low = 0;
    for (size_t high = segment->key_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (segment->keys[middle].time <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void split_evenly(horde_segment segment, double frames_per_second, horde_list *segments) {
    const horde_baked_clip *clip = segment.clip;
    double spans = (clip->end - clip->start - 2 * horde_time_slack(clip, clip->end)) * frames_per_second;
    segment.clip_span_count = clip->end > clip->start ? (uint32_t)fmax(ceil(spans - 1e-3), 1) : 0;
    do {
        uint32_t left = segment.clip_span_count - segment.first_span;
        segment.span_count = left < EVEN_SPANS_PER_SEGMENT ? left : EVEN_SPANS_PER_SEGMENT;
        horde_list_add(segments, &segment, 1);
        segment.first_span += segment.span_count;
    } while (segment.first_span < segment.clip_span_count);
}

static bool jumps(horde_evaluator *evaluator, horde_key_time key_time, float min_jump) {
    return key_time.may_jump && horde_sample(&evaluator->sampler, key_time.time, HORDE_BEFORE, evaluator->poses[0]) &&
           horde_sample(&evaluator->sampler, key_time.time, HORDE_AFTER, evaluator->poses[1]) &&
           horde_pose_distance(evaluator, evaluator->poses[0], evaluator->poses[1], min_jump) > min_jump;
}

static void split_at_jumps(horde_evaluator *evaluator, horde_segment segment, float min_jump, horde_list *segments) {
    size_t length = 0;
    for (size_t i = 0; i < segment.key_count && segments->count <= segment.frames.max_poses; i++) {
        segment.ends_in_jump = jumps(evaluator, segment.keys[i], min_jump);
        bool is_long = ++length >= KEYS_PER_SEGMENT && segment.key_count - i > KEYS_PER_SEGMENT / 2;
        if (segment.ends_in_jump || is_long) {
            segment.end = segment.keys[i].time;
            horde_list_add(segments, &segment, 1);
            segment.start = segment.end;
            length = 0;
        }
    }
    segment.end = segment.clip->end;
    segment.ends_in_jump = false;
    horde_list_add(segments, &segment, 1);
}

horde_status horde_split_clip(horde_job *job, const horde_error_metric *metric, horde_baked_clip *clip, float min_jump,
                              horde_list *segments) {
    horde_segment whole = {
        .clip = clip, .start = clip->start, .end = clip->end, .frames = horde_track_make(metric->skin)};
    horde_evaluator evaluator;
    bool ok = horde_evaluator_init(&evaluator, metric, clip) && gather_keys(job, metric->skin, &whole);
    if (ok && job->desc.frames_per_second > 0) {
        split_evenly(whole, job->desc.frames_per_second, segments);
    } else if (ok) {
        split_at_jumps(&evaluator, whole, min_jump, segments);
    }
    horde_evaluator_free(&evaluator);
    return ok && !segments->failed ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}

horde_status horde_track_add(horde_track *track, double time, const float *pose) {
    if (track->times.count >= track->max_poses) {
        return HORDE_ERROR_LIMIT;
    }
    horde_list_add(&track->times, &time, 1);
    if (pose) {
        horde_list_add(&track->poses, pose, 1);
    } else {
        horde_list_grow(&track->poses, 1);
    }
    return track->times.failed || track->poses.failed ? HORDE_ERROR_MEMORY : HORDE_OK;
}

horde_status horde_track_sample(horde_track *track, horde_sampler *sampler, double time, horde_side side) {
    HORDE_TRY(horde_track_add(track, time, NULL));
    float *pose = horde_track_pose(track, track->poses.count - 1);
    return horde_sample(sampler, time, side, pose) ? HORDE_OK : HORDE_ERROR_FORMAT;
}

void horde_track_free(horde_track *track) {
    horde_list_free(&track->times);
    horde_list_free(&track->poses);
}
