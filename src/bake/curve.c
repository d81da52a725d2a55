#include "bake/curve.h"

/* An interval's bulge is the error of interpolation at its midpoint. Halving a smooth arc leaves a quarter of it;
 * assuming a third allows for lopsided arcs. */
#define BULGE_LEFT (1.0F / 3)

enum {
    MAX_HALVINGS = 14
};

typedef struct subdivider {
    horde_evaluator *evaluator;
    horde_curve *curve;
    float bulge_limit;
    uint32_t min_halvings;
} subdivider;

static uint32_t last_in_order(const horde_curve *curve) {
    return ((const uint32_t *)curve->order.items)[curve->order.count - 1];
}

static horde_status sample(const subdivider *self, double time, horde_side side, uint32_t *index) {
    *index = (uint32_t)self->curve->samples.times.count;
    return horde_track_sample(&self->curve->samples, &self->evaluator->sampler, time, side);
}

/* The float rounding error of a pose's translations. Subdividing cannot bring a bulge below this. */
static float noise_in(const horde_skinned_mesh *skin, const float *pose) {
    float farthest = 0;
    for (size_t i = 0; i < skin->joints.count * 3; i++) {
        float distance = fabsf(pose[i / 3 * HORDE_MATRIX_FLOATS + 12 + i % 3]);
        farthest = distance > farthest ? distance : farthest;
    }
    return farthest * 8 * FLT_EPSILON;
}

/* Extends the curve to `time`, subdividing as needed. No key may lie strictly between. */
static horde_status extend_to(const subdivider *self, double time, horde_side side) {
    horde_curve *curve = self->curve;
    const horde_track *samples = &curve->samples;
    struct {
        uint32_t sample, halvings;
    } goals[MAX_HALVINGS + 1] = {{0}};
    HORDE_TRY(sample(self, time, side, &goals[0].sample));
    for (int top = 0; top >= 0 && !curve->order.failed;) {
        uint32_t from = last_in_order(curve);
        uint32_t to = goals[top].sample;
        uint32_t middle = 0;
        HORDE_TRY(sample(self, (horde_track_time(samples, from) + horde_track_time(samples, to)) / 2, side, &middle));
        float bulge = horde_blend_error(self->evaluator, horde_track_pose(samples, from), horde_track_pose(samples, to),
                                        0.5F, horde_track_pose(samples, middle), curve->deviation / BULGE_LEFT);
        bool bulges = bulge > self->bulge_limit &&
                      bulge > noise_in(self->evaluator->metric->skin, horde_track_pose(samples, middle));
        uint32_t halvings = ++goals[top].halvings;
        if (halvings < MAX_HALVINGS && (bulges || halvings < self->min_halvings)) {
            goals[++top].sample = middle;
            goals[top].halvings = halvings;
        } else {
            curve->deviation = fmaxf(curve->deviation, bulge * BULGE_LEFT);
            horde_list_add(&curve->order, (uint32_t[]){middle, to}, 2);
            top--;
        }
    }
    return curve->order.failed ? HORDE_ERROR_MEMORY : HORDE_OK;
}

static bool has_splines(const horde_rig_clip *clip) {
    bool any = false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        any |= clip->channels[i].interpolation == HORDE_RIG_CUBIC;
    }
    return any;
}

horde_status horde_curve_sample(horde_evaluator *evaluator, const horde_segment *segment, float precision,
                                horde_curve *curve) {
    *curve = (horde_curve){horde_track_make(evaluator->metric->skin), HORDE_LIST_OF(uint32_t), 0};
    /* An S-shaped spline passes through the middle of its chord. */
    subdivider self = {evaluator, curve, precision / BULGE_LEFT, has_splines(segment->clip->source) ? 2 : 1};
    uint32_t first = 0;
    HORDE_TRY(sample(&self, segment->start, HORDE_AFTER, &first));
    horde_list_add(&curve->order, &first, 1);
    for (size_t i = horde_key_after(segment, segment->start);
         i < segment->key_count && segment->keys[i].time < segment->end; i++) {
        HORDE_TRY(extend_to(&self, segment->keys[i].time, HORDE_AFTER));
    }
    if (segment->end > segment->start) {
        HORDE_TRY(extend_to(&self, segment->end, segment->ends_in_jump ? HORDE_BEFORE : HORDE_AFTER));
    }
    return curve->order.failed ? HORDE_ERROR_MEMORY : HORDE_OK;
}

void horde_curve_free(horde_curve *curve) {
    horde_track_free(&curve->samples);
    horde_list_free(&curve->order);
}
