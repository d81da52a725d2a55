/* Keyframe reduction: finds few frames that keep a segment within a tolerance.
 *
 * It improves on greedily taking the longest span in two ways. A span that ends just past a sharp turn shortens the
 * next, so a beam search continues from several of the farthest frames that n spans can reach. And a chord between
 * two exact poses errs only to the inside of the curve, so a frame may be offset to the outside: its chords then use
 * the tolerance on both sides, and are up to 1.4 times as long. */
#include "bake/curve.h"

#include <stdlib.h>
#include <string.h>

/* The fraction of the tolerance that is reserved for the error between samples. */
#define PRECISION 0.012F

/* Multiples of the error limit: how far a frame is offset, the error of the chord that it is offset from, and the
 * error of a chord at which the search stops looking further. */
#define OFFSET 0.98F
#define OUTWARD_BULGE 3.0F
#define HORIZON_BULGE 2.5F

enum {
    BEAM_WIDTH = 6
};

/* A frame that the search reached. */
typedef struct node {
    uint32_t sample;
    bool is_offset;
    uint32_t link; /* the previous node; once the path is chosen, the next one */
} node;

typedef struct beam {
    uint32_t first_node, count; /* the farthest comes first */
    float *poses;
} beam;

typedef struct search {
    horde_evaluator *evaluator;
    const horde_curve *curve;
    size_t floats; /* in a pose */
    uint32_t last; /* sample */
    float limit;
    horde_list nodes;
    uint32_t last_failure; /* the sample that last exceeded the limit, which is tested first */
} search;

/* One end of a span: a sample's time, with its exact or offset pose. */
typedef struct endpoint {
    uint32_t sample;
    const float *pose;
} endpoint;

static endpoint exact_end(const search *self, uint32_t sample) {
    return (endpoint){sample, horde_curve_pose(self->curve, sample)};
}

static float error_at(const search *self, endpoint from, endpoint to, uint32_t sample, float floor) {
    return horde_blend_error(self->evaluator, from.pose, to.pose,
                             horde_curve_fraction(self->curve, from.sample, to.sample, sample),
                             horde_curve_pose(self->curve, sample), floor);
}

static bool fails_at(const search *self, endpoint from, endpoint to, uint32_t sample) {
    return error_at(self, from, to, sample, self->limit) > self->limit;
}

static bool fits(search *self, endpoint from, endpoint to) {
    if (self->last_failure > from.sample && self->last_failure < to.sample &&
        fails_at(self, from, to, self->last_failure)) {
        return false;
    }
    /* Coarse to fine, which finds a fault soonest. */
    uint32_t step = 1;
    while (step * 2 < to.sample - from.sample) {
        step *= 2;
    }
    for (; step > 0; step /= 2) {
        for (uint32_t i = from.sample + step; i < to.sample; i += step * 2) {
            if (fails_at(self, from, to, i)) {
                self->last_failure = i;
                return false;
            }
        }
    }
    return true;
}

/* A sample beyond which no span from `from` is likely to fit. */
static uint32_t horizon(const search *self, uint32_t from) {
    float limit = self->limit * HORIZON_BULGE;
    uint32_t to = from + 1;
    while (to < self->last &&
           error_at(self, exact_end(self, from), exact_end(self, to + 1), (from + to + 1) / 2, limit) <= limit) {
        to++;
    }
    return to;
}

/* Offsets a sample's pose away from a chord around it of about a span's length. Returns false where the curve is too
 * straight. A segment's ends are never offset, so that loops close and STEP keys show their exact values. */
static bool find_offset_pose(const search *self, uint32_t sample, float *offset_pose) {
    uint32_t from = sample;
    uint32_t to = sample;
    float bulge = 0;
    double time = horde_curve_time(self->curve, sample);
    while (bulge < self->limit * OUTWARD_BULGE && from > 0 && to < self->last) {
        uint32_t grow = 1 + (to - from) / 4;
        from = from > grow ? from - grow : 0;
        to++;
        double until = 2 * time - horde_curve_time(self->curve, from);
        while (to < self->last && horde_curve_time(self->curve, to + 1) <= until) {
            to++;
        }
        bulge = error_at(self, exact_end(self, from), exact_end(self, to), sample, self->limit / 4);
    }
    if (bulge <= self->limit / 4) {
        return false;
    }
    const float *before = horde_curve_pose(self->curve, from);
    const float *after = horde_curve_pose(self->curve, to);
    const float *pose = horde_curve_pose(self->curve, sample);
    float fraction = horde_curve_fraction(self->curve, from, to, sample);
    for (size_t i = 0; i < self->floats; i++) {
        offset_pose[i] =
            pose[i] + ((pose[i] - before[i]) - (after[i] - before[i]) * fraction) * (OFFSET * self->limit / bulge);
    }
    /* Under morphs, points do not move in proportion to the pose. */
    return horde_pose_distance(self->evaluator, offset_pose, pose, self->limit) <= self->limit;
}

static const node *node_at(const search *self, uint32_t index) {
    return (const node *)self->nodes.items + index;
}

/* Adds a frame to `next` if a span from `current` reaches it. With a NULL `offset_pose`, the frame has the exact pose.
 */
static void try_frame(search *self, const beam *current, beam *next, uint32_t sample, const float *offset_pose) {
    endpoint to = offset_pose ? (endpoint){sample, offset_pose} : exact_end(self, sample);
    for (uint32_t i = 0; i < current->count; i++) {
        endpoint from = {node_at(self, current->first_node + i)->sample, current->poses + i * self->floats};
        if (fits(self, from, to)) {
            horde_list_add(&self->nodes, &(node){sample, offset_pose != NULL, current->first_node + i}, 1);
            memcpy(next->poses + next->count++ * self->floats, to.pose, self->floats * sizeof *to.pose);
            return;
        }
    }
}

static void advance(search *self, const beam *current, beam *next) {
    uint32_t farthest = node_at(self, current->first_node)->sample;
    float *offset_pose = self->evaluator->poses[0];
    next->first_node = (uint32_t)self->nodes.count;
    next->count = 0;
    for (uint32_t sample = horizon(self, farthest); sample > farthest && next->count < BEAM_WIDTH; sample--) {
        try_frame(self, current, next, sample, NULL);
        if (next->count < BEAM_WIDTH && find_offset_pose(self, sample, offset_pose)) {
            try_frame(self, current, next, sample, offset_pose);
        }
        if (sample == self->last && next->count) {
            return;
        }
    }
}

/* Returns the node at the last sample, or HORDE_NONE if memory runs out. */
static uint32_t find_path(search *self) {
    float *poses = calloc(self->floats * BEAM_WIDTH * 2, sizeof *poses);
    if (!poses) {
        return HORDE_NONE;
    }
    beam beams[2] = {{0, 1, poses}, {0, 0, poses + self->floats * BEAM_WIDTH}};
    memcpy(poses, horde_curve_pose(self->curve, 0), self->floats * sizeof *poses);
    horde_list_add(&self->nodes, &(node){0, false, HORDE_NONE}, 1);
    int turn = 0;
    for (; !self->nodes.failed && node_at(self, beams[turn].first_node)->sample < self->last; turn = !turn) {
        advance(self, &beams[turn], &beams[!turn]);
    }
    free(poses);
    return self->nodes.failed ? HORDE_NONE : beams[turn].first_node;
}

static horde_status keep_frames(search *self, uint32_t final, horde_segment *segment) {
    node *nodes = self->nodes.items;
    uint32_t first = HORDE_NONE;
    for (uint32_t at = final; at != HORDE_NONE;) {
        uint32_t previous = nodes[at].link;
        nodes[at].link = first;
        first = at;
        at = previous;
    }
    float error = 0;
    horde_track *frames = &segment->frames;
    for (uint32_t at = first, from = 0; at != HORDE_NONE; from = nodes[at].sample, at = nodes[at].link) {
        uint32_t sample = nodes[at].sample;
        HORDE_TRY(
            horde_track_add(frames, horde_curve_time(self->curve, sample), horde_curve_pose(self->curve, sample)));
        float *pose = horde_track_pose(frames, frames->times.count - 1);
        if (nodes[at].is_offset) {
            find_offset_pose(self, sample, pose);
        }
        for (uint32_t i = from + 1; i <= sample; i++) {
            error = error_at(self, (endpoint){from, pose - self->floats}, (endpoint){sample, pose}, i, error);
        }
    }
    segment->error = error + self->curve->deviation;
    return HORDE_OK;
}

/* Tightens the limit for subtle motion, such as breathing, which would vanish if it were smaller than the tolerance. */
static float limit_for_motion(const search *self, float tolerance) {
    float motion = tolerance * 0.75F;
    for (uint32_t i = 1; i <= self->last && motion < tolerance * 3; i++) {
        motion = horde_pose_distance(self->evaluator, exact_end(self, 0).pose, exact_end(self, i).pose, motion);
    }
    return fmaxf(fminf(tolerance, motion / 3) - self->curve->deviation, self->curve->deviation);
}

horde_status horde_space_within(horde_evaluator *evaluator, horde_segment *segment, float tolerance) {
    horde_curve curve;
    horde_status status = horde_curve_sample(evaluator, segment, tolerance * PRECISION, &curve);
    search self = {.evaluator = evaluator,
                   .curve = &curve,
                   .floats = horde_pose_floats(evaluator->metric->skin),
                   .last = (uint32_t)curve.order.count - 1,
                   .nodes = HORDE_LIST_OF(node)};
    if (status == HORDE_OK) {
        self.limit = limit_for_motion(&self, tolerance);
        uint32_t final = find_path(&self);
        status = final == HORDE_NONE ? (horde_status)HORDE_ERROR_MEMORY : keep_frames(&self, final, segment);
    }
    horde_list_free(&self.nodes);
    horde_curve_free(&curve);
    return status;
}
