#include "bake/frames.h"

#include "asset/asset.h"
#include "bake/skinning.h"

#include <stdatomic.h>

typedef struct framer {
    horde_job *job;
    const horde_gauge *gauge;
    horde_list stretches;
    float allowance; /* the tolerance in the asset's units, less rounding; 0 with even spacing */
    atomic_uint_least64_t frame_count;
} framer;

static float least_jump(const framer *self) {
    return self->allowance * 0.005F;
}

static horde_status too_many_frames(const framer *self) {
    return HORDE_JOB_FAIL(
        self->job, HORDE_ERROR_LIMIT,
        "the clips need more than the %llu frames that a model of its size with %u joints may have; bake "
        "fewer or shorter clips, or %s",
        (unsigned long long)horde_most_poses(self->gauge->body), self->gauge->body->joint_count,
        self->allowance > 0 ? "raise the tolerance" : "lower the frame rate");
}

/* A closed take shows its first frame in place of its last, which adds its gap to the error of its last span. */
static float closing_error(const horde_stretch *stretch) {
    bool is_last = stretch->span_count ? stretch->first_span + stretch->span_count == stretch->take_span_count
                                       : stretch->end == stretch->take->end && !stretch->ends_in_jump;
    return stretch->take->closed && is_last ? stretch->take->gap : 0;
}

static horde_status space_stretch(void *context, size_t index) {
    framer *self = context;
    horde_stretch *stretch = (horde_stretch *)self->stretches.items + index;
    horde_meter meter;
    horde_status status = horde_meter_init(&meter, self->gauge, stretch->take) ? HORDE_OK : HORDE_ERROR_MEMORY;
    if (status == HORDE_OK) {
        float tolerance = self->allowance - least_jump(self) - closing_error(stretch);
        status =
            self->allowance > 0 ? horde_space_within(&meter, stretch, tolerance) : horde_space_evenly(&meter, stretch);
    }
    horde_meter_free(&meter);
    stretch->error += closing_error(stretch);
    size_t spans = stretch->frames.times.count - (status == HORDE_OK);
    if (status == HORDE_OK && atomic_fetch_add(&self->frame_count, spans) > horde_most_poses(self->gauge->body)) {
        status = HORDE_ERROR_LIMIT;
    }
    return stretch->status = status;
}

static horde_status out_of_range(const horde_job *job, const horde_take *take) {
    return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "clip '%s' moves the model farther than %g units from the origin",
                          take->name, HORDE_MAX_COORDINATE);
}

static horde_status space_stretches(framer *self) {
    horde_stretch *stretches = self->stretches.items;
    size_t count = self->stretches.count;
    horde_status status = horde_job_run(self->job, count, space_stretch, self, 0.4F);
    HORDE_TRY(horde_job_spend(self->job, 0));
    for (size_t i = 0; i < count; i++) {
        if (stretches[i].status == HORDE_ERROR_FORMAT) {
            return out_of_range(self->job, stretches[i].take);
        }
    }
    return status == HORDE_ERROR_LIMIT ? too_many_frames(self) : status;
}

static void add_key(horde_frames *frames, const horde_take *take, double time) {
    horde_phase share = horde_phase_at(time - take->start, (float)(take->end - take->start));
    horde_list_add(&frames->keys, &share, 1);
}

/* A jump comes a hair early, so that a time which means its key shows the new value however it was rounded. */
static horde_status append_stretch(horde_frames *frames, const horde_stretch *stretch, bool after_jump) {
    horde_take *take = stretch->take;
    const horde_track *own = &stretch->frames;
    size_t count = own->times.count;
    bool continues = horde_frame_count(frames) > take->first_frame && !after_jump;
    for (size_t i = continues; i < count; i++) {
        double time = horde_track_time(own, i);
        bool on_jump = (i == 0 && after_jump) || (i + 1 == count && stretch->ends_in_jump);
        HORDE_TRY(horde_track_add(&frames->track, time, horde_track_pose(own, i)));
        add_key(frames, take, on_jump ? time - horde_time_slack(take, time) : time);
    }
    if (after_jump && count == 1) {
        HORDE_TRY(horde_track_add(&frames->track, take->end, horde_track_pose(own, 0)));
        add_key(frames, take, take->end);
    }
    take->error = fmaxf(take->error, stretch->error);
    return frames->keys.failed ? HORDE_ERROR_MEMORY : HORDE_OK;
}

static void finish_take(horde_frames *frames, horde_take *take) {
    horde_phase *keys = (horde_phase *)frames->keys.items + take->first_key;
    size_t count = frames->keys.count - take->first_key;
    keys[count - 1] = HORDE_PHASE_END;
    keys[0] = 0;
    for (size_t i = count - 1; i > 0; i--) {
        keys[i - 1] = keys[i - 1] < keys[i] ? keys[i - 1] : keys[i];
    }
    if (take->closed) {
        frames->track.times.count--;
        frames->track.poses.count--;
    }
    take->frame_count = horde_frame_count(frames) - take->first_frame;
}

static horde_status join_stretches(framer *self, horde_frames *frames) {
    horde_stretch *stretches = self->stretches.items;
    for (size_t i = 0; i < self->stretches.count; i++) {
        horde_take *take = stretches[i].take;
        bool is_first = i == 0 || stretches[i - 1].take != take;
        if (is_first) {
            take->first_frame = horde_frame_count(frames);
            take->first_key = (uint32_t)frames->keys.count;
        }
        horde_status status = append_stretch(frames, &stretches[i], !is_first && stretches[i - 1].ends_in_jump);
        if (status != HORDE_OK) {
            return status == HORDE_ERROR_LIMIT ? too_many_frames(self) : HORDE_JOB_OUT_OF_MEMORY(self->job);
        }
        horde_track_free(&stretches[i].frames);
        if (i + 1 == self->stretches.count || stretches[i + 1].take != take) {
            finish_take(frames, take);
        }
    }
    return HORDE_OK;
}

typedef struct extents {
    const horde_body *body;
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
    extent.in_range = horde_measure_pose(self->body, pose, &extent.bounds, &extent.radius);
    self->of_frame[frame] = extent;
    return HORDE_OK;
}

static horde_status measure_takes(horde_job *job, const horde_body *body, horde_takes *takes, horde_frames *frames) {
    extents self = {body, &frames->track, horde_job_allocate(job, horde_frame_count(frames), sizeof(struct extent))};
    if (!self.of_frame) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    HORDE_TRY(horde_job_run(job, horde_frame_count(frames), measure_frame, &self, 0.5F));
    frames->bounds = HORDE_EMPTY_BOUNDS;
    for (horde_take *take = takes->takes; take < takes->takes + takes->count; take++) {
        take->bounds = HORDE_EMPTY_BOUNDS;
        take->radius = 0;
        for (uint32_t i = 0; i < take->frame_count; i++) {
            const struct extent *extent = &self.of_frame[take->first_frame + i];
            if (!extent->in_range) {
                return out_of_range(job, take);
            }
            horde_bounds_add(&take->bounds, extent->bounds.min);
            horde_bounds_add(&take->bounds, extent->bounds.max);
            take->radius = fmaxf(take->radius, extent->radius);
        }
        horde_bounds_add(&frames->bounds, take->bounds.min);
        horde_bounds_add(&frames->bounds, take->bounds.max);
    }
    return HORDE_OK;
}

static horde_status make_frames(framer *self, horde_takes *takes, horde_frames *frames) {
    const horde_body *body = self->gauge->body;
    float closable =
        self->allowance > 0 ? fminf(self->allowance / 2, body->size * HORDE_SAME_POSE) : body->size * HORDE_SAME_POSE;
    double even_spans = 0;
    for (horde_take *take = takes->takes; take < takes->takes + takes->count; take++) {
        even_spans += (take->end - take->start) * self->job->desc.frames_per_second;
        if (even_spans > (double)horde_most_poses(body)) {
            return too_many_frames(self);
        }
        take->closed = take->loop && take->end > take->start && take->gap <= closable;
        take->error = 0;
        HORDE_TRY(horde_cut_take(self->job, self->gauge, take, least_jump(self), &self->stretches));
        HORDE_TRY(horde_job_spend(self->job, 0));
        if (self->stretches.count > horde_most_poses(body)) {
            return too_many_frames(self);
        }
    }
    HORDE_TRY(space_stretches(self));
    HORDE_TRY(join_stretches(self, frames));
    HORDE_TRY(horde_job_spend(self->job, horde_frame_count(frames) * body->steps_to_skin));
    return measure_takes(self->job, body, takes, frames);
}

horde_status horde_make_frames(horde_job *job, const horde_gauge *gauge, horde_takes *takes, float rounding,
                               horde_frames *frames) {
    horde_frames_free(frames);
    *frames = (horde_frames){.track = horde_track_make(gauge->body), .keys = HORDE_LIST_OF(horde_phase)};
    float tolerance = job->desc.tolerance / 100 * gauge->body->size;
    framer self = {job, gauge, HORDE_LIST_OF(horde_stretch), tolerance > 0 ? tolerance - rounding : 0, 0};
    horde_status status = make_frames(&self, takes, frames);
    for (size_t i = 0; i < self.stretches.count; i++) {
        horde_track_free(&((horde_stretch *)self.stretches.items)[i].frames);
    }
    horde_list_free(&self.stretches);
    return status;
}

void horde_frames_free(horde_frames *frames) {
    horde_track_free(&frames->track);
    horde_list_free(&frames->keys);
}
