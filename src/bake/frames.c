/* Chooses and samples the frames of all clips. */
#include "bake/skinning.h"
#include "bake/steps.h"

#include <stdatomic.h>

typedef struct frame_builder {
    horde_job *job;
    const horde_error_metric *metric;
    horde_list segments;
    float max_error; /* the tolerance in the asset's units, less rounding; 0 with even spacing */
    atomic_uint_least64_t frame_count;
} frame_builder;

static float min_jump(const frame_builder *self) {
    return self->max_error * 0.005F;
}

static horde_status too_many_frames(const frame_builder *self) {
    return HORDE_JOB_FAIL(
        self->job, HORDE_ERROR_LIMIT,
        "the clips need more than the %llu frames that a model of its size with %u joints may have; bake "
        "fewer or shorter clips, or %s",
        (unsigned long long)horde_max_poses(self->metric->skin), self->metric->skin->joint_count,
        self->max_error > 0 ? "raise the tolerance" : "lower the frame rate");
}

/* A closed clip shows its first frame in place of its last, so their distance adds to the error of its last span. */
static float closing_error(const horde_segment *segment) {
    bool is_last = segment->span_count ? segment->first_span + segment->span_count == segment->clip_span_count
                                       : segment->end == segment->clip->end && !segment->ends_in_jump;
    return segment->clip->closed && is_last ? segment->clip->gap : 0;
}

static horde_status space_segment(void *context, size_t index) {
    frame_builder *self = context;
    horde_segment *segment = (horde_segment *)self->segments.items + index;
    if (segment->frames.times.count) { /* foresee_work did it */
        return segment->status;
    }
    horde_evaluator evaluator;
    horde_status status = horde_evaluator_init(&evaluator, self->metric, segment->clip) ? HORDE_OK : HORDE_ERROR_MEMORY;
    if (status == HORDE_OK) {
        float tolerance = self->max_error - min_jump(self) - closing_error(segment);
        status = self->max_error > 0 ? horde_space_within(&evaluator, segment, tolerance)
                                     : horde_space_evenly(&evaluator, segment);
    }
    horde_evaluator_free(&evaluator);
    segment->error += closing_error(segment);
    size_t spans = segment->frames.times.count - (status == HORDE_OK);
    if (status == HORDE_OK && atomic_fetch_add(&self->frame_count, spans) > horde_max_poses(self->metric->skin)) {
        status = HORDE_ERROR_LIMIT;
    }
    return segment->status = status;
}

static horde_status out_of_range(const horde_job *job, const horde_baked_clip *clip) {
    return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "clip '%s' moves the model farther than %g units from the origin",
                          clip->name, HORDE_MAX_COORDINATE);
}

/* Gives up at once if the limit would be passed several times over, were all segments like the cheapest of a few. */
static horde_status foresee_work(frame_builder *self) {
    enum {
        PROBES = 4,
        MARGIN = 4,
        FEWEST_SEGMENTS = 64
    };
    const horde_work_limit *limit = &self->job->work_limit;
    size_t count = self->segments.count;
    if (count < FEWEST_SEGMENTS) {
        return HORDE_OK;
    }
    for (size_t i = 0; i < PROBES; i++) {
        uint64_t before = atomic_load(&limit->spent);
        horde_status status = space_segment(self, (2 * i + 1) * count / 2 / PROBES);
        if (status != HORDE_OK || atomic_load(&limit->spent) - before <= limit->steps / count * MARGIN) {
            return status == HORDE_ERROR_MEMORY ? HORDE_JOB_OUT_OF_MEMORY(self->job) : status;
        }
    }
    return horde_job_charge(self->job, limit->steps);
}

static horde_status space_segments(frame_builder *self) {
    horde_segment *segments = self->segments.items;
    size_t count = self->segments.count;
    horde_status status = foresee_work(self);
    status = status == HORDE_OK ? horde_job_run(self->job, count, space_segment, self, 0.4F) : status;
    HORDE_TRY(horde_job_charge(self->job, 0));
    for (size_t i = 0; i < count; i++) {
        if (segments[i].status == HORDE_ERROR_FORMAT) {
            return out_of_range(self->job, segments[i].clip);
        }
    }
    return status == HORDE_ERROR_LIMIT ? too_many_frames(self) : status;
}

static void add_key(horde_frames *frames, const horde_baked_clip *clip, double time) {
    horde_phase phase = horde_phase_at(time - clip->start, (float)(clip->end - clip->start));
    horde_list_add(&frames->keys, &phase, 1);
}

/* The key of a discontinuity is moved slightly early, so that a time rounded down from it still shows the new value. */
static horde_status append_segment(horde_frames *frames, const horde_segment *segment, bool after_jump) {
    horde_baked_clip *clip = segment->clip;
    const horde_track *own = &segment->frames;
    size_t count = own->times.count;
    bool continues = horde_frame_count(frames) > clip->first_frame && !after_jump;
    for (size_t i = continues; i < count; i++) {
        double time = horde_track_time(own, i);
        bool on_jump = (i == 0 && after_jump) || (i + 1 == count && segment->ends_in_jump);
        HORDE_TRY(horde_track_add(&frames->track, time, horde_track_pose(own, i)));
        add_key(frames, clip, on_jump ? time - horde_time_slack(clip, time) : time);
    }
    if (after_jump && count == 1) {
        HORDE_TRY(horde_track_add(&frames->track, clip->end, horde_track_pose(own, 0)));
        add_key(frames, clip, clip->end);
    }
    clip->error = fmaxf(clip->error, segment->error);
    return frames->keys.failed ? HORDE_ERROR_MEMORY : HORDE_OK;
}

static void finish_clip(horde_frames *frames, horde_baked_clip *clip) {
    horde_phase *keys = (horde_phase *)frames->keys.items + clip->first_key;
    size_t count = frames->keys.count - clip->first_key;
    keys[count - 1] = HORDE_PHASE_END; /* NOLINT(clang-analyzer-core.NullDereference): every clip has a segment */
    keys[0] = 0;
    for (size_t i = count - 1; i > 0; i--) {
        keys[i - 1] = keys[i - 1] < keys[i] ? keys[i - 1] : keys[i];
    }
    if (clip->closed) {
        frames->track.times.count--;
        frames->track.poses.count--;
    }
    clip->frame_count = horde_frame_count(frames) - clip->first_frame;
}

static horde_status join_segments(frame_builder *self, horde_frames *frames) {
    horde_segment *segments = self->segments.items;
    for (size_t i = 0; i < self->segments.count; i++) {
        horde_baked_clip *clip = segments[i].clip;
        bool is_first = i == 0 || segments[i - 1].clip != clip;
        if (is_first) {
            clip->first_frame = horde_frame_count(frames);
            clip->first_key = (uint32_t)frames->keys.count;
        }
        horde_status status = append_segment(frames, &segments[i], !is_first && segments[i - 1].ends_in_jump);
        if (status != HORDE_OK) {
            return status == HORDE_ERROR_LIMIT ? too_many_frames(self) : HORDE_JOB_OUT_OF_MEMORY(self->job);
        }
        horde_track_free(&segments[i].frames);
        if (i + 1 == self->segments.count || segments[i + 1].clip != clip) {
            finish_clip(frames, clip);
        }
    }
    return HORDE_OK;
}

typedef struct extents {
    const horde_skinned_mesh *skin;
    const horde_track *track;
    struct extent {
        horde_bounds bounds;
        float radius;
        bool in_range;
    } * of_frame;
} extents;

static horde_status measure_frame(void *context, size_t frame) {
    const extents *self = context;
    const float *pose = horde_track_pose(self->track, frame);
    struct extent extent = {.bounds = HORDE_EMPTY_BOUNDS};
    extent.in_range = horde_measure_pose(self->skin, pose, &extent.bounds, &extent.radius);
    self->of_frame[frame] = extent;
    return HORDE_OK;
}

static horde_status measure_clips(horde_job *job, const horde_skinned_mesh *skin, horde_baked_clips *clips,
                                  horde_frames *frames) {
    extents self = {skin, &frames->track, horde_job_allocate(job, horde_frame_count(frames), sizeof(struct extent))};
    if (!self.of_frame) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    HORDE_TRY(horde_job_run(job, horde_frame_count(frames), measure_frame, &self, 0.5F));
    frames->bounds = HORDE_EMPTY_BOUNDS;
    for (horde_baked_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        clip->bounds = HORDE_EMPTY_BOUNDS;
        clip->radius = 0;
        for (uint32_t i = 0; i < clip->frame_count; i++) {
            const struct extent *extent = &self.of_frame[clip->first_frame + i];
            if (!extent->in_range) {
                return out_of_range(job, clip);
            }
            horde_bounds_add(&clip->bounds, extent->bounds.min);
            horde_bounds_add(&clip->bounds, extent->bounds.max);
            clip->radius = fmaxf(clip->radius, extent->radius);
        }
        horde_bounds_add(&frames->bounds, clip->bounds.min);
        horde_bounds_add(&frames->bounds, clip->bounds.max);
    }
    return HORDE_OK;
}

static horde_status make_frames(frame_builder *self, horde_baked_clips *clips, horde_frames *frames) {
    const horde_skinned_mesh *skin = self->metric->skin;
    float max_gap =
        self->max_error > 0 ? fminf(self->max_error / 2, skin->size * HORDE_SAME_POSE) : skin->size * HORDE_SAME_POSE;
    double even_spans = 0;
    for (horde_baked_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        even_spans += (clip->end - clip->start) * self->job->desc.frames_per_second;
        if (even_spans > (double)horde_max_poses(skin)) {
            return too_many_frames(self);
        }
        clip->closed = clip->loop && clip->end > clip->start && clip->gap <= max_gap;
        clip->error = 0;
        HORDE_TRY(horde_split_clip(self->job, self->metric, clip, min_jump(self), &self->segments));
        HORDE_TRY(horde_job_charge(self->job, 0));
        if (self->segments.count > horde_max_poses(skin)) {
            return too_many_frames(self);
        }
    }
    HORDE_TRY(space_segments(self));
    HORDE_TRY(join_segments(self, frames));
    HORDE_TRY(horde_job_charge(self->job, horde_frame_count(frames) * skin->steps_to_skin));
    return measure_clips(self->job, skin, clips, frames);
}

horde_status horde_make_frames(horde_baker *baker) {
    horde_frames_free(&baker->frames);
    baker->frames = (horde_frames){.track = horde_track_make(baker->metric.skin), .keys = HORDE_LIST_OF(horde_phase)};
    float tolerance = baker->job->desc.tolerance / 100 * baker->metric.skin->size;
    frame_builder self = {baker->job, &baker->metric, HORDE_LIST_OF(horde_segment),
                          tolerance > 0 ? tolerance - baker->rounding : 0, 0};
    horde_status status = make_frames(&self, &baker->clips, &baker->frames);
    for (size_t i = 0; i < self.segments.count; i++) {
        horde_track_free(&((horde_segment *)self.segments.items)[i].frames);
    }
    horde_list_free(&self.segments);
    return status;
}

void horde_frames_free(horde_frames *frames) {
    horde_track_free(&frames->track);
    horde_list_free(&frames->keys);
}
