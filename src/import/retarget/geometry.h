/* Vectors and unit quaternions, by value. */
#ifndef HORDE_IMPORT_RETARGET_GEOMETRY_H
#define HORDE_IMPORT_RETARGET_GEOMETRY_H

#include "import/keys.h"

#include <cglm/struct.h>

#define X_AXIS ((vec3s){{1, 0, 0}})
#define Y_AXIS ((vec3s){{0, 1, 0}})
#define Z_AXIS ((vec3s){{0, 0, 1}})
#define NO_ROTATION ((versors){{0, 0, 0, 1}})
#define DEGREES(angle) ((angle)*GLM_PIf / 180)

static inline vec3s vector_of(const float *values) {
    return (vec3s){{values[0], values[1], values[2]}};
}

/* Zero for a vector with no length. */
static inline vec3s unit(vec3s vector) {
    float length = glms_vec3_norm(vector);
    return length > 1e-18F ? glms_vec3_divs(vector, length) : glms_vec3_zero();
}

static inline vec3s midpoint(vec3s a, vec3s b) {
    return glms_vec3_scale(glms_vec3_add(a, b), 0.5F);
}

/* The part of `vector` that is square to the unit vector `axis`. */
static inline vec3s flatten(vec3s vector, vec3s axis) {
    return glms_vec3_sub(vector, glms_vec3_scale(axis, glms_vec3_dot(vector, axis)));
}

static inline float vector_angle(vec3s a, vec3s b) {
    return atan2f(glms_vec3_norm(glms_vec3_cross(unit(a), unit(b))), glms_vec3_dot(unit(a), unit(b)));
}

/* The signed coordinate axis that is nearest in direction. */
static inline vec3s nearest_axis(vec3s vector) {
    vec3s size = glms_vec3_abs(vector), axis = glms_vec3_zero();
    int longest = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    axis.raw[longest] = copysignf(1, vector.raw[longest]);
    return axis;
}

static inline versors compose(versors outer, versors inner) {
    return glms_quat_mul(outer, inner);
}

static inline versors invert(versors rotation) {
    return glms_quat_conjugate(rotation);
}

static inline vec3s rotate(versors rotation, vec3s vector) {
    return glms_quat_rotatev(rotation, vector);
}

static inline float rotation_angle(versors a, versors b) {
    versors between = compose(invert(a), b);
    return 2 * atan2f(glms_vec3_norm(vector_of(between.raw)), fabsf(between.w));
}

static inline versors blend_rotations(versors from, versors to, float fraction) {
    versors result;
    horde_slerp(from.raw, to.raw, fraction, result.raw);
    return glms_quat_normalize(result);
}

/* Some unit vector that is square to the unit vector `axis`. */
static inline vec3s any_normal(vec3s axis) {
    return unit(flatten(fabsf(axis.x) < 0.9F ? X_AXIS : Y_AXIS, axis));
}

/* The least rotation that takes one direction to another; none if either is zero. */
static inline versors shortest_arc(vec3s from, vec3s to) {
    vec3s axis = glms_vec3_cross(unit(from), unit(to));
    float real = 1 + glms_vec3_dot(unit(from), unit(to));
    axis = real < 1e-6F ? any_normal(unit(from)) : axis;
    return glms_quat_normalize((versors){{axis.x, axis.y, axis.z, real}});
}

/* The rotation that takes Y to `y`, and X as near to `x` as that allows. */
static inline versors frame_of(vec3s y, vec3s x) {
    y = glms_vec3_norm2(unit(y)) > 0 ? unit(y) : Y_AXIS;
    x = flatten(unit(x), y);
    x = glms_vec3_norm2(x) > 1e-6F ? unit(x) : any_normal(y);
    mat3s axes;
    axes.col[0] = x;
    axes.col[1] = y;
    axes.col[2] = glms_vec3_cross(x, y);
    return glms_quat_normalize(glms_mat3_quat(axes));
}

/* The angle, within half a turn, by which `rotation` turns about the unit vector `axis`. */
static inline float twist_angle(versors rotation, vec3s axis) {
    float sine = glms_vec3_dot(vector_of(rotation.raw), axis);
    return 2 * atan2f(rotation.w < 0 ? -sine : sine, fabsf(rotation.w));
}

#endif
