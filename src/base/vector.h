/* The little arithmetic that the runtime and the renderer need. */
#ifndef HORDE_BASE_VECTOR_H
#define HORDE_BASE_VECTOR_H

#include <math.h>
#include <stdbool.h>

/* Unlike fminf and fmaxf, these compile to one instruction. */
static inline float horde_min(float a, float b) {
    return a < b ? a : b;
}

static inline float horde_max(float a, float b) {
    return a > b ? a : b;
}

/* A NaN becomes `low`. */
static inline float horde_clamp(float value, float low, float high) {
    return value > low ? horde_min(value, high) : low;
}

static inline float horde_dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float horde_length(const float v[3]) {
    return sqrtf(horde_dot(v, v));
}

static inline void horde_subtract(const float a[3], const float b[3], float result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = a[axis] - b[axis];
    }
}

static inline void horde_cross(const float a[3], const float b[3], float result[3]) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

/* Positions, velocities and scales stay below this, so that their products are finite. */
#define HORDE_MAX_MAGNITUDE 1e12F

/* False for NaN too. */
static inline bool horde_all_within(const float *values, int count, float low, float high) {
    bool within = true;
    for (int i = 0; i < count; i++) {
        within &= values[i] >= low && values[i] <= high;
    }
    return within;
}

static inline bool horde_all_finite(const float *values, int count) {
    return horde_all_within(values, count, -HORDE_MAX_MAGNITUDE, HORDE_MAX_MAGNITUDE);
}

#endif
