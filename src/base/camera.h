/* What follows from a camera's matrices, the same for culling and for drawing. */
#ifndef HORDE_BASE_CAMERA_H
#define HORDE_BASE_CAMERA_H

#include "base/vector.h"

#include <horde/horde.h>

static inline void horde_multiply(const float a[16], const float b[16], float product[16]) {
    for (int i = 0; i < 16; i++) {
        int row = i % 4, column = i - row;
        product[i] =
            a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
    }
}

typedef struct horde_rows {
    float x[4], y[4], z[4], w[4];
} horde_rows;

static inline horde_rows horde_rows_of(const float matrix[16]) {
    horde_rows rows;
    for (size_t column = 0; column < 4; column++) {
        rows.x[column] = matrix[4 * column];
        rows.y[column] = matrix[4 * column + 1];
        rows.z[column] = matrix[4 * column + 2];
        rows.w[column] = matrix[4 * column + 3];
    }
    return rows;
}

/* Of projection * view. All is read from these, so it does not matter how a host splits the two. */
static inline horde_rows horde_clip_rows(const horde_camera *camera) {
    float product[16];
    horde_multiply(camera->projection, camera->view, product);
    return horde_rows_of(product);
}

static inline bool horde_is_perspective(const horde_rows *clip) {
    return horde_length(clip->w) > 0;
}

static inline float horde_quotient_or_zero(float dividend, float divisor) {
    return divisor != 0 ? dividend / divisor : 0;
}

/* A weighted sum of two rows, scaled to a normal of unit length; or all zero if it has none. */
static inline void horde_make_plane(float plane[4], const float a[4], float of_a, const float b[4], float of_b) {
    for (int i = 0; i < 4; i++) {
        plane[i] = of_a * a[i] + of_b * b[i];
    }
    float length = horde_length(plane);
    for (int i = 0; i < 4; i++) {
        plane[i] = horde_quotient_or_zero(plane[i], length);
    }
}

static inline void horde_where_planes_meet(const float a[4], const float b[4], const float c[4], float point[3]) {
    float bc[3], ca[3], ab[3];
    horde_cross(b, c, bc);
    horde_cross(c, a, ca);
    horde_cross(a, b, ab);
    for (int axis = 0; axis < 3; axis++) {
        float sum = a[3] * bc[axis] + b[3] * ca[axis] + c[3] * ab[axis];
        point[axis] = horde_quotient_or_zero(-sum, horde_dot(a, bc));
    }
}

/* Less the camera's origin. An orthographic camera's lines of sight never meet, so its view alone says. */
static inline void horde_camera_eye(const horde_camera *camera, float eye[3]) {
    horde_rows clip = horde_clip_rows(camera), view = horde_rows_of(camera->view);
    if (horde_is_perspective(&clip)) {
        horde_where_planes_meet(clip.x, clip.y, clip.w, eye);
    } else {
        horde_where_planes_meet(view.x, view.y, view.z, eye);
    }
}

#endif
