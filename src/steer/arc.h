/* Angles, and the arc that an instance follows between ticks. The C library's trigonometry differs from one platform to
 * the next, so these use only arithmetic that IEEE 754 fixes. None branches, so loops over them vectorise. */
#ifndef HORDE_STEER_ARC_H
#define HORDE_STEER_ARC_H

#include "base/vector.h"

#include <stdint.h>

#define HORDE_PI 3.14159265F
/* Agents keep angles in 16 bits, which wrap by themselves. This is one unit, in radians. */
#define HORDE_ANGLE_UNIT (HORDE_PI / 32768)
#define HORDE_QUARTER_TURN 16384

typedef struct horde_xz {
    float x, z;
} horde_xz;

static inline float horde_xz_length(horde_xz v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

static inline int32_t horde_round(float value) {
    return (int32_t)(value + copysignf(0.5F, value));
}

/* sin(a) / a to within 4e-6, for an angle within a quarter turn. */
static inline float horde_sinc(float a) {
    float s = a * a;
    return 1 + s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880))));
}

/* The way that a yaw faces: its sine and cosine. */
static inline horde_xz horde_heading(float yaw) {
    float half = (yaw - (float)horde_round(yaw * (0.5F / HORDE_PI)) * (2 * HORDE_PI)) / 2;
    float rest = HORDE_PI / 2 - fabsf(half);
    float sine = half * horde_sinc(half), cosine = rest * horde_sinc(rest);
    return (horde_xz){2 * sine * cosine, 1 - 2 * sine * sine};
}

/* The yaw that faces a direction, to within 1e-5. Abramowitz and Stegun, 4.4.47. */
static inline float horde_yaw_of(horde_xz way) {
    float x = fabsf(way.x), z = fabsf(way.z);
    float t = horde_min(x, z) / horde_max(horde_max(x, z), 1e-30F), s = t * t;
    float angle = t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    angle = x > z ? HORDE_PI / 2 - angle : angle;
    return copysignf(way.z < 0 ? HORDE_PI - angle : angle, way.x);
}

/* Turns a vector about Y, by the yaw that has this heading. */
static inline horde_xz horde_turn(horde_xz v, horde_xz heading) {
    return (horde_xz){v.x * heading.z + v.z * heading.x, v.z * heading.z - v.x * heading.x};
}

/* In two ticks an arc goes no further from its start than this many chords. */
#define HORDE_ARC_REACH 2.0F

typedef struct horde_arc_point {
    horde_xz offset;   /* from the arc's start */
    horde_xz velocity; /* a tick */
} horde_arc_point;

/* The arc covers `chord` and turns by `turn`, a quarter turn at most, in one tick. `ticks` may be any number. */
static inline horde_arc_point horde_arc_at(horde_xz chord, float turn, float ticks) {
    float half = turn * ticks / 2, stretch = 1 / horde_sinc(turn / 2);
    horde_xz so_far = horde_heading(half);
    /* The second term is what sin(a) / a is at 0. */
    float length = ticks * (so_far.x * half + 1e-20F) / (half * half + 1e-20F);
    horde_xz mean = horde_turn((horde_xz){chord.x * stretch, chord.z * stretch}, horde_heading(half - turn / 2));
    return (horde_arc_point){{mean.x * length, mean.z * length}, horde_turn(mean, so_far)};
}

#endif
