/* Animators' feet sink, skid and drag, so nothing here asks for exact contact. The feet are the limbs that reach the
 * ground and travel. They push in the direction in which they spend most of their time down, and the typical velocity
 * of the lowest one that pushes is the ground's. Lengths are fractions of the mesh's size. */
#include "bake/gait.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#define GROUND_REACH 0.04F /* a limb that comes this near the ground may be a foot */
#define CONTACT_BAND 0.02F /* a foot is down while it is this near its floor */
#define MAX_SINK 0.2F      /* a mesh that dips less than this below Y = 0 stands on Y = 0 */
#define MIN_STRIDE 0.04F
#define MIN_LIFT 0.003F /* less than this is noise */
#define MAX_RISE 0.03F  /* from start to end; more is a fall, a jump or getting up */
#define SLOW 0.25F      /* of a limb's mean speed: below it, a limb is turning round, and has no direction */
#define STILL 0.15F     /* of the ground's speed */
#define ALONG 0.9F      /* the least cosine between a push and the gait's direction; a slashing weapon has less */

typedef struct limb {
    const horde_contact *contacts;
    float floor; /* the height at which it is down */
    float lift, stride, mean_speed;
    vec2 push; /* its mean direction while low: of length 1 for a clean step, and 0 for a pendulum */
    bool reaches_ground, is_foot, propels;
} limb;

typedef struct gait {
    limb limbs[HORDE_MAX_LIMBS];
    uint32_t limb_count, sample_count;
    float ground;

    /* Of the two feet that alternate best. */
    bool alternates;
    float stride, cycles;

    vec2 back;       /* the direction in which planted feet move */
    float agreement; /* from 0 to 1: how clearly the feet push that way */

    vec2 move;   /* of the ground, in one sample */
    float slide; /* the median difference of a planted foot from `move`, relative to it */
    /* Fractions of the clip in which a foot pushes; and in which none does, while a foot or any limb stands still. */
    float pushing, foot_standing, standing;
} gait;

static float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1];
}

static float length(const float *a) {
    return sqrtf(dot(a, a));
}

static int compare_floats(const void *left, const void *right) {
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Sorts the values. */
static float quantile(float *values, uint32_t count, float fraction) {
    qsort(values, count, sizeof *values, compare_floats);
    return values[(uint32_t)((float)count * fraction)];
}

static float find_ground(const horde_contacts *contacts) {
    float lowest[HORDE_MAX_CONTACT_SAMPLES];
    for (uint32_t t = 0; t < contacts->sample_count; t++) {
        lowest[t] = INFINITY;
        for (size_t i = 0; i < contacts->limb_count; i++) {
            lowest[t] = glm_min(lowest[t], contacts->items[i * contacts->sample_count + t].height);
        }
    }
    float low = quantile(lowest, contacts->sample_count, 0.25F);
    return low < 0 && low > -MAX_SINK ? 0 : low;
}

static float mean_rise(const horde_contacts *contacts) {
    float sum = 0;
    for (size_t i = 0; i < contacts->limb_count; i++) {
        const horde_contact *own = contacts->items + i * contacts->sample_count;
        sum += own[contacts->sample_count - 1].height - own[0].height;
    }
    return sum / (float)contacts->limb_count;
}

/* Of length 1, or less where the limb is slow. */
static void direction_at(const limb *self, uint32_t t, vec2 direction) {
    const float *move = self->contacts[t].move;
    glm_vec2_scale((float *)move, 1 / glm_max(length(move), self->mean_speed * SLOW), direction);
}

static void measure_stride(limb *self, uint32_t count) {
    vec2 position = {0};
    vec2 least = {0};
    vec2 most = {0};
    for (uint32_t t = 0; t < count; t++) {
        glm_vec2_add(position, (float *)self->contacts[t].move, position);
        glm_vec2_minv(least, position, least);
        glm_vec2_maxv(most, position, most);
        self->mean_speed += length(self->contacts[t].move) / (float)count;
    }
    self->stride = glm_vec2_distance(least, most);
}

/* Weighting by height finds the push of a foot that is lifted to return. Counting time, not distance, finds that of a
 * shuffle, whose feet return along the ground, but faster. */
static void measure_push(limb *self, uint32_t count) {
    float band = glm_clamp(self->lift / 2, MIN_LIFT, GROUND_REACH);
    float total = 0;
    for (uint32_t t = 0; t < count; t++) {
        float weight = glm_clamp_zo(1 - (self->contacts[t].height - self->floor) / band);
        vec2 direction;
        direction_at(self, t, direction);
        glm_vec2_muladds(direction, weight, self->push);
        total += weight;
    }
    glm_vec2_scale(self->push, 1 / total, self->push);
}

static limb measure_limb(const horde_contact *contacts, uint32_t count, float ground) {
    limb self = {.contacts = contacts};
    float heights[HORDE_MAX_CONTACT_SAMPLES];
    for (uint32_t t = 0; t < count; t++) {
        heights[t] = contacts[t].height;
        self.reaches_ground |= heights[t] < ground + GROUND_REACH;
    }
    if (self.reaches_ground) {
        self.floor = quantile(heights, count, 0.125F);
        self.lift = heights[count - 1] - self.floor;
        self.reaches_ground = self.floor < ground + GROUND_REACH;
        measure_stride(&self, count);
    }
    self.is_foot = self.reaches_ground && self.stride > MIN_STRIDE;
    if (self.is_foot) {
        measure_push(&self, count);
    }
    return self;
}

/* The fraction of the clip in which the two move in opposite directions. */
static float opposition(const limb *a, const limb *b, uint32_t count) {
    float sum = 0;
    for (uint32_t t = 0; t < count; t++) {
        vec2 directions[2];
        direction_at(a, t, directions[0]);
        direction_at(b, t, directions[1]);
        sum += glm_max(-dot(directions[0], directions[1]), 0);
    }
    return sum / (float)count;
}

/* Sets `back` to the principal axis of the feet's relative motion, with either sign. Returns false if they do not keep
 * to a line, as in a spin. */
static bool find_axis(gait *self, const limb *a, const limb *b) {
    vec2 apart[HORDE_MAX_CONTACT_SAMPLES];
    float xx = 0;
    float xz = 0;
    float zz = 0;
    for (uint32_t t = 0; t < self->sample_count; t++) {
        glm_vec2_sub((float *)a->contacts[t].move, (float *)b->contacts[t].move, apart[t]);
        xx += apart[t][0] * apart[t][0];
        xz += apart[t][0] * apart[t][1];
        zz += apart[t][1] * apart[t][1];
    }
    float angle = atan2f(2 * xz, xx - zz) / 2;
    glm_vec2_copy((vec2){cosf(angle), sinf(angle)}, self->back);
    float position = 0;
    float least = 0;
    float most = 0;
    float path = 0;
    for (uint32_t t = 0; t < self->sample_count; t++) {
        position += dot(apart[t], self->back);
        path += fabsf(dot(apart[t], self->back));
        least = glm_min(least, position);
        most = glm_max(most, position);
    }
    self->cycles = path / glm_max(2 * (most - least), FLT_MIN);
    return hypotf(2 * xz, xx - zz) > 0.9F * (xx + zz);
}

static void find_alternating_feet(gait *self) {
    const limb *end = self->limbs + self->limb_count;
    const limb *pair[2] = {NULL, NULL};
    float best = 0;
    for (const limb *a = self->limbs; a < end; a++) {
        for (const limb *b = a + 1; a->is_foot && b < end; b++) {
            float stride = glm_min(a->stride, b->stride);
            float opposed = b->is_foot && stride > best ? opposition(a, b, self->sample_count) : 0;
            if (opposed > 0.35F && opposed * stride > best) {
                best = opposed * stride;
                pair[0] = a;
                pair[1] = b;
            }
        }
    }
    if (!pair[0] || !find_axis(self, pair[0], pair[1])) {
        return;
    }
    self->stride = glm_min(pair[0]->stride, pair[1]->stride);
    self->alternates = true;
    for (uint32_t i = 0; i < self->limb_count; i++) {
        self->limbs[i].is_foot &= self->limbs[i].stride > 0.4F * self->stride;
    }
}

/* A foot that is lifted says more about the direction than one that is dragged. */
static void find_direction(gait *self) {
    vec2 push = {0};
    float total = FLT_MIN;
    for (limb *foot = self->limbs; foot < self->limbs + self->limb_count; foot++) {
        float weight = foot->is_foot ? glm_clamp(foot->lift, MIN_LIFT, 3 * CONTACT_BAND) * foot->stride : 0;
        glm_vec2_muladds(foot->push, weight, push);
        total += weight;
    }
    if (!self->alternates) {
        glm_vec2_normalize_to((vec2){push[0] / total, push[1] / total}, self->back);
    } else if (dot(push, self->back) < 0) {
        glm_vec2_negate(self->back);
    }
    self->agreement = dot(push, self->back) / total;
}

/* Stiff legs that swing like pendulums look the same played backwards, so they are taken to walk the way that glTF
 * faces, along +Z. Over several cycles, a balance is rather a dance that steps forth and back. */
static bool assume_forwards(gait *self) {
    if (!self->alternates || self->cycles > 1.3F || fabsf(self->back[1]) < 0.95F) {
        return false;
    }
    if (self->back[1] > 0) {
        glm_vec2_negate(self->back);
    }
    return true;
}

/* Where some feet clearly push, what only sways along the ground, such as a cape, has no say in the speed. */
static void choose_propelling_feet(gait *self) {
    float best = 0;
    for (uint32_t i = 0; i < self->limb_count; i++) {
        best = self->limbs[i].is_foot ? glm_max(best, dot(self->limbs[i].push, self->back)) : best;
    }
    for (limb *foot = self->limbs; foot < self->limbs + self->limb_count; foot++) {
        foot->propels = foot->is_foot && (best < 0.5F || dot(foot->push, self->back) > 0.15F * best);
    }
}

static bool is_down(const gait *self, const limb *which, uint32_t t) {
    return which->reaches_ground && which->contacts[t].height < glm_max(which->floor, self->ground) + CONTACT_BAND;
}

/* The lowest foot that is down and pushes, or NULL. Sinking into the ground does not make one lower. */
static const horde_contact *planted_at(const gait *self, uint32_t t) {
    const horde_contact *planted = NULL;
    float least = INFINITY;
    for (const limb *foot = self->limbs; foot < self->limbs + self->limb_count; foot++) {
        const horde_contact *contact = &foot->contacts[t];
        float height = contact->height - glm_min(foot->floor, self->ground);
        if (foot->propels && height < least && is_down(self, foot, t) &&
            dot(contact->move, self->back) > glm_max(foot->mean_speed * SLOW, length(contact->move) * ALONG)) {
            least = height;
            planted = contact;
        }
    }
    return planted;
}

/* The mean of the middle half by speed, which leaves out landing and lifting off. Returns false if no foot pushes. */
static bool measure_ground_move(gait *self) {
    const float *moves[HORDE_MAX_CONTACT_SAMPLES];
    float values[HORDE_MAX_CONTACT_SAMPLES];
    uint32_t count = 0;
    for (uint32_t t = 0; t < self->sample_count; t++) {
        const horde_contact *planted = planted_at(self, t);
        if (planted) {
            moves[count] = planted->move;
            values[count++] = dot(planted->move, self->back);
        }
    }
    if (count == 0) {
        return false;
    }
    float slowest = quantile(values, count, 0.25F);
    float fastest = values[count - 1 - count / 4];
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* The margin keeps rounding from choosing among equal speeds. */
        float speed = dot(moves[i], self->back);
        float weight = speed > slowest * 0.999F && speed < fastest * 1.001F ? 1 : 0;
        glm_vec2_muladds((float *)moves[i], weight, self->move);
        total += weight;
    }
    glm_vec2_scale(self->move, 1 / total, self->move);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = glm_vec2_distance((float *)moves[i], self->move);
    }
    self->slide = quantile(values, count, 0.5F) / length(self->move);
    self->pushing = (float)count / (float)self->sample_count;
    return true;
}

static void measure_standing(gait *self) {
    for (uint32_t t = 0; t < self->sample_count; t++) {
        if (planted_at(self, t)) {
            continue;
        }
        bool any_stands = false;
        bool foot_stands = false;
        for (const limb *which = self->limbs; which < self->limbs + self->limb_count; which++) {
            bool stands = is_down(self, which, t) && length(which->contacts[t].move) < length(self->move) * STILL;
            any_stands |= stands;
            foot_stands |= stands && which->propels;
        }
        self->standing += any_stands ? 1 / (float)self->sample_count : 0;
        self->foot_standing += foot_stands ? 1 / (float)self->sample_count : 0;
    }
}

/* Attacks and gestures move the feet too, so the shorter the stride, the cleaner the steps must be. */
static bool is_locomotion(const gait *self) {
    if (self->pushing < 0.15F || self->foot_standing > 0.25F) {
        return false;
    }
    if (!self->alternates) {
        /* Hops and wheels. With a limb that stands by, it is a kick or a scrape. */
        return self->slide < 0.15F && self->agreement > 0.8F && self->standing < 0.1F;
    }
    /* A limb that stands while no foot pushes is either dragged through a run's flight, or holds up a kick. */
    if (self->standing > 0.25F && self->agreement < 0.4F) {
        return false;
    }
    bool supported = self->pushing > 0.85F;
    bool strides = self->stride > 0.15F + 0.35F * self->slide;
    bool walks = supported && self->stride > 0.12F && self->slide < 0.5F && self->agreement > 0.3F;
    bool shuffles = self->slide < (supported ? 0.15F : 0.05F) && self->agreement > 0.1F;
    return strides || walks || shuffles;
}

bool horde_gait_velocity(const horde_contacts *contacts, float velocity[2]) {
    if (fabsf(mean_rise(contacts)) > MAX_RISE) {
        return false;
    }
    gait self = {
        .limb_count = contacts->limb_count, .sample_count = contacts->sample_count, .ground = find_ground(contacts)};
    for (size_t i = 0; i < self.limb_count; i++) {
        self.limbs[i] = measure_limb(contacts->items + i * self.sample_count, self.sample_count, self.ground);
    }
    find_alternating_feet(&self);
    find_direction(&self);
    if (self.agreement < 0.1F && !assume_forwards(&self)) {
        return false;
    }
    choose_propelling_feet(&self);
    if (!measure_ground_move(&self)) {
        return false;
    }
    measure_standing(&self);
    if (!is_locomotion(&self)) {
        return false;
    }
    glm_vec2_scale(self.move, (float)(-1 / contacts->interval), velocity);
    return true;
}
